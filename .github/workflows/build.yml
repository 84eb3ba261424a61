name: Build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  windows:
    runs-on: windows-2022
    timeout-minutes: 150
    env:
      MANDELSCOPE_PRESET: release
      VCPKG_DEFAULT_BINARY_CACHE: ${{ github.workspace }}\out\vcpkg-cache
    steps:
      - uses: actions/checkout@v4

      - name: Install CUDA 12.6
        run: |
          $installer = "$env:RUNNER_TEMP\cuda.exe"
          Invoke-WebRequest -OutFile $installer https://developer.download.nvidia.com/compute/cuda/12.6.3/network_installers/cuda_12.6.3_windows_network.exe
          Start-Process -Wait $installer '-s nvcc_12.6 cudart_12.6 thrust_12.6 nvtx_12.6'
          $cuda = "$env:ProgramFiles\NVIDIA GPU Computing Toolkit\CUDA\v12.6"
          & "$cuda\bin\nvcc.exe" --version
          "CUDA_PATH=$cuda" >> $env:GITHUB_ENV

      - name: Make the libraries' cache
        run: New-Item -ItemType Directory -Force $env:VCPKG_DEFAULT_BINARY_CACHE

      - uses: actions/cache@v4
        with:
          path: out/vcpkg-cache
          key: vcpkg-${{ hashFiles('vcpkg.json') }}

      - name: Build and test
        shell: cmd
        run: vs2022\test.cmd

      - name: Pack
        run: cpack --config out/release/CPackConfig.cmake -B out/package

      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: out/package/*.zip
          if-no-files-found: error

  debian:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: ./test.sh
