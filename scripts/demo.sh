#!/usr/bin/env bash
# usage: scripts/demo.sh [SOURCE]
# Builds mipfs, mounts a made-up game install (or SOURCE) at build/demo/textures and shows what is there.
set -euo pipefail

source=${1:-}
[ ! -e "$source" ] || source=$(realpath -- "$source")
cd "$(dirname "$0")/.."
scripts/setup.sh

mipfs=$PWD/build/mipfs
textures=$PWD/build/demo/textures
"$mipfs" unmount --lazy "$textures" 2>/dev/null || true # an earlier demo

if [ -z "$source" ]; then
  source=$PWD/build/demo/game
  cmake --build --preset release --target write_sample
  build/write_sample "$source"
fi

echo
if ! "$mipfs" mount "$source" "$textures"; then
  printf 'Without a mount, you can still run:\n  %q extract %q out --view png\n' "$mipfs" "$source" >&2
  exit 1
fi

printf '\n%s holds:\n' "$textures"
ls -p "$textures"
printf '\nThe first rows of catalog.tsv:\n'
awk -F'\t' 'NR > 31 { exit } NR > 1 { printf "  %-58s %9s  %-6s %s\n", $1, $2 "x" $3, $7, $8 }' \
  "$textures/catalog.tsv"

picture=$(find "$textures/png" -type f -print -quit)
printf '\nBrowse them, open one, and unmount when you are done:\n'
printf '  xdg-open %q\n' "$textures/png" "${picture:-$textures/problems.tsv}"
printf '  %q unmount %q\n' "$mipfs" "$textures"
