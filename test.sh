#!/usr/bin/env bash
# Installs missing packages, builds everything and runs the tests. Arguments go to ctest.
set -euo pipefail
# shellcheck source=.ci/setup.sh
source "$(dirname "$0")/.ci/setup.sh"

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
build_project all
exec ctest --test-dir "$BUILD_DIR" --output-on-failure --no-tests=error --parallel "$(nproc)" "$@"
