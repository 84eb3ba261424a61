#!/usr/bin/env bash
# Installs missing packages, builds Mandelscope and runs it with any arguments given.
set -euo pipefail
# shellcheck source=.ci/setup.sh
source "$(dirname "$0")/.ci/setup.sh"

{
    install_packages "${BUILD_PACKAGES[@]}" zenity
    build_project mandelscope
} >&2
exec "$BUILD_DIR/mandelscope" "$@"
