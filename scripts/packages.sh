#!/usr/bin/env bash
# usage: scripts/packages.sh GROUP...
# Installs those Debian 12 packages of each group that are missing, through sudo unless run as root.
set -euo pipefail

declare -A groups=(
  [build]="g++ cmake ninja-build pkgconf fuse3 libcli11-dev libdeflate-dev libfmt-dev libfuse3-dev libhwy-dev
           liblz4-dev liblzo2-dev libmspack-dev libsystemd-dev libutf8proc-dev libxxhash-dev libzip-dev
           libzstd-dev nlohmann-json3-dev zlib1g-dev"
  [package]="dpkg-dev file"
  [test]="libgmock-dev libgtest-dev libopenexr-dev libosmesa6-dev libpng-dev libssl-dev
          mandoc rsync systemd zsh"
  [sanitize]="clang-19 libclang-rt-19-dev llvm-19"
  [bench]="libbenchmark-dev"
  [lint]="clang-format-19 clang-tidy-19 flake8 git mandoc mypy python3-typeshed shellcheck"
)

wanted=()
for group in "${@:-?}"; do
  if [ -z "${groups[$group]:-}" ]; then
    echo "usage: scripts/packages.sh GROUP..., from: ${!groups[*]}" >&2
    exit 2
  fi
  read -ra names <<<"$(xargs <<<"${groups[$group]}")"
  wanted+=("${names[@]}")
done

if ! command -v apt-get >/dev/null; then
  echo "There is no apt here, so this assumes that you have your system's form of: ${wanted[*]}" >&2
  exit 0
fi

missing=()
for name in "${wanted[@]}"; do
  [[ $(dpkg-query -Wf '${Status}' "$name" 2>/dev/null) == *"ok installed"* ]] || missing+=("$name")
done
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Installing ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
[ "$(id -u)" -eq 0 ] || apt=(sudo "${apt[@]}")
# One unreachable third-party source fails the update, and need not stop us.
"${apt[@]}" update || true
"${apt[@]}" install -y --no-install-recommends "${missing[@]}"
