#!/usr/bin/env bash
# usage: scripts/fuzz.sh [SECONDS [TARGET...]]
# Fuzzes the given targets, or all, for SECONDS each (300). JOBS of them run at once (1).
# Each keeps its corpus, its log and what it found in build-fuzz/runs/TARGET.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-300}
targets=("${@:2}")

cmake --preset fuzz >/dev/null
cmake --build --preset fuzz
if [ ${#targets[@]} -eq 0 ]; then mapfile -t targets < <(build-fuzz/tests/fuzzer); fi

fuzz() {
  local run=build-fuzz/runs/$2
  mkdir -p "$run/corpus"
  if MIPFS_FUZZ_TARGET=$2 MIPFS_FUZZ_SEEDS=$run/corpus build-fuzz/tests/fuzzer "$run/corpus" \
    -max_total_time="$1" -max_len=65536 -timeout=25 -malloc_limit_mb=256 -artifact_prefix="$run/" \
    >"$run/log" 2>&1; then
    echo "$2: $(tail -n 1 "$run/log")"
  else
    echo "$2: FAILED, see $run/log"
    return 1
  fi
}
export -f fuzz
printf '%s\n' "${targets[@]}" | xargs -n 1 -P "${JOBS:-1}" bash -c 'fuzz "$@"' fuzz "$seconds"
