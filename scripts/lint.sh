#!/usr/bin/env bash
# usage: scripts/lint.sh [FILE...]
# Checks the format and lints the given C++ files, or all code. Needs a configured build/.
set -euo pipefail
cd "$(dirname "$0")/.."

tracked() { git ls-files --cached --others --exclude-standard -- "$@"; }

if [ $# -eq 0 ]; then
  tracked '*.sh' .ci/run | xargs shellcheck
  mapfile -t files < <(tracked '*.cpp' '*.hpp')
else
  files=("$@")
fi
clang-format-19 --dry-run --Werror "${files[@]}"
printf '%s\n' "${files[@]}" | sed -n '/\.cpp$/p' |
  xargs -r -n 1 -P "${JOBS:-$(nproc)}" clang-tidy-19 -p build --quiet --extra-arg=-fno-caret-diagnostics
