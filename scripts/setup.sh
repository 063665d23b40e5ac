#!/usr/bin/env bash
# usage: scripts/setup.sh
# Installs the packages that mipfs needs and builds build/mipfs, optimised. It leaves the tests out.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/packages.sh build package
[ -f build/build.ninja ] || cmake --preset release -DMIPFS_TESTS=OFF --log-level=WARNING
cmake --build --preset release --target mipfs
echo "Built $PWD/build/mipfs"
