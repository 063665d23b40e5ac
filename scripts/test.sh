#!/usr/bin/env bash
# usage: scripts/test.sh [release|asan|tsan] [CTEST_ARGUMENT...]
# Installs the packages that the tests need, builds everything and runs the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

preset=release
if [[ ${1:--} != -* ]]; then
  preset=$1
  shift
fi
case $preset in
  release) scripts/packages.sh build package test ;;
  asan | tsan) scripts/packages.sh build package test sanitize ;;
  *)
    echo "usage: scripts/test.sh [release|asan|tsan] [CTEST_ARGUMENT...]" >&2
    exit 2
    ;;
esac

cmake --preset "$preset" -DMIPFS_TESTS=ON
cmake --build --preset "$preset"
ctest --preset "$preset" --parallel "$(nproc)" "$@"
