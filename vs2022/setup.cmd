@echo off
rem Checks the prerequisites, enters Visual Studio's environment and configures a preset: MANDELSCOPE_PRESET,
rem or else "fast". Called by run.cmd and test.cmd.
if not defined MANDELSCOPE_PRESET set "MANDELSCOPE_PRESET=fast"

set "vswhere=%ProgramFiles(x86)%\Microsoft Visual Studio\Installer\vswhere.exe"
set "studio="
if not exist "%vswhere%" goto no_studio
set "found=%TEMP%\mandelscope-studio-%RANDOM%.txt"
"%vswhere%" -latest -products * -version "[17.0,18.0)" -property installationPath -requires Microsoft.VisualStudio.Component.VC.Tools.x86.x64 Microsoft.VisualStudio.Component.VC.CMake.Project >"%found%"
set /p studio=<"%found%"
del "%found%"
if not defined studio goto no_studio

rem vcvars64 points VCPKG_ROOT at Visual Studio's own copy. vcpkg.cmake chooses, and should see the user's.
set "vcpkg=%VCPKG_ROOT%"
call "%studio%\VC\Auxiliary\Build\vcvars64.bat" >nul
if errorlevel 1 exit /b 1
set "VCPKG_ROOT=%vcpkg%"

rem Naming the compiler picks up a toolkit that was installed since the last build.
set "cuda="
if exist "%CUDA_PATH%\bin\nvcc.exe" set cuda="-DCMAKE_CUDA_COMPILER:FILEPATH=%CUDA_PATH:\=/%/bin/nvcc.exe"
if not defined cuda echo The CUDA toolkit is missing, so this build uses the CPU alone. Get 12.6 or later from https://developer.nvidia.com/cuda-downloads

echo Configuring. The first time, vcpkg builds the libraries, which takes a while.
call cmake -S "%~dp0.." --preset %MANDELSCOPE_PRESET% %cuda%
exit /b %errorlevel%

:no_studio
echo Visual Studio 2022 is missing, or lacks the workload "Desktop development with C++" with its CMake tools. 1>&2
exit /b 1
