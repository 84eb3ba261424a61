# shellcheck shell=bash disable=SC2034 # the scripts that source this use its variables
# Installing and building on Debian or Ubuntu; sourced by run.sh, test.sh and the checks in this folder.

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
BUILD_DIR=${MANDELSCOPE_BUILD_DIR:-$ROOT/build}
CACHE=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/mandelscope # tools and libraries that the checks fetch

BUILD_PACKAGES=(
    build-essential cmake ninja-build pkg-config libsdl2-dev libglew-dev libgmp-dev libmpfr-dev libpng-dev
    zlib1g-dev libisal-dev libutf8proc-dev libopenexr-dev libimgui-dev libstb-dev libtomlplusplus-dev
    libjpeg-dev libcmocka-dev libgl1-mesa-dri fonts-inter ffmpeg file
)

TEST_PACKAGES=(locales xvfb xauth xdotool xclip pngcheck openexr openmpi-bin python3 python3-numpy)

fail() {
    echo "${0##*/}: $*" >&2
    exit 1
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "sudo is missing, so run this as root first: $*"
    fi
}

# Installs whichever of the named packages are missing; with none missing it needs no password or network.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so install the equivalents of these yourself: $*" >&2
        return
    fi
    local package missing=()
    for package; do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    echo "Installing ${missing[*]}"
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120)
    # An unrelated source that is out of reach must not stop us.
    as_root "${apt[@]}" update || true
    as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        fail "could not install: ${missing[*]}"
}

find_nvcc() {
    command -v "${CUDACXX:-nvcc}" || command -v /usr/local/cuda/bin/nvcc
}

has_nvidia_card() {
    grep -qsx 0x10de /sys/class/drm/card*/device/vendor || [[ -e /dev/nvidiactl || -e /usr/lib/wsl/lib/libcuda.so ]]
}

advise_on_cuda() {
    has_nvidia_card && ! find_nvcc >/dev/null || return 0
    cat >&2 <<'END'

This machine has an NVIDIA card but no CUDA toolkit, so Mandelscope is built for the CPU alone.
To use the card, install NVIDIA's driver and CUDA 12.6 or later from
    https://developer.nvidia.com/cuda-downloads
and run this command again.

END
}

# build_project TARGET
build_project() {
    local nvcc options=()
    # Naming the compiler picks up a toolkit that is off PATH, or was installed since the last build.
    if nvcc=$(find_nvcc); then
        options+=("-DCMAKE_CUDA_COMPILER=$nvcc")
    fi
    [[ -e $BUILD_DIR/CMakeCache.txt ]] || options+=(-G Ninja)
    cmake -S "$ROOT" -B "$BUILD_DIR" --log-level=WARNING "${options[@]}"
    cmake --build "$BUILD_DIR" --parallel "$(nproc)" --target "$1"
    advise_on_cuda
}
