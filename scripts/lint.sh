#!/usr/bin/env bash
# usage: scripts/lint.sh [FILE...]
# Checks the format and lints the given C++ files, or all code. Needs a configured build/.
set -euo pipefail
cd "$(dirname "$0")/.."

tracked() { git ls-files --cached --others --exclude-standard -- "$@"; }

if [ $# -eq 0 ]; then
  tracked '*.sh' '*.bash' .ci/run | xargs shellcheck
  # Debian's own Python, which finds Debian's stubs whatever comes first on PATH.
  tracked '*.py' | xargs /usr/bin/python3 -m flake8 --max-line-length=120
  tracked '*.py' | xargs /usr/bin/python3 -m mypy --strict --cache-dir=build/mypy
  mandoc -Tlint -Wwarning cli/mipfs.1
  mapfile -t files < <(tracked '*.cpp' '*.hpp')
else
  files=("$@")
fi
clang-format-19 --dry-run --Werror "${files[@]}"
printf '%s\n' "${files[@]}" | sed -n '/\.cpp$/p' |
  xargs -r -n 1 -P "${JOBS:-$(nproc)}" clang-tidy-19 -p build --quiet --extra-arg=-fno-caret-diagnostics
