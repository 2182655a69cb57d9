#!/usr/bin/env bash
# Builds the libFuzzer targets of tests/fuzz in build/fuzz, and runs each for FUZZ_SECONDS. What a
# target has learnt stays in build/fuzz/corpus, and an input that breaks it in build/fuzz/findings.
# Usage: fuzz.sh [TARGET...]
set -euo pipefail
cd "$(dirname "$0")/.."

build=build/fuzz
if [[ ! -f $build/build.ninja ]]; then
    cmake -S . -B $build -G Ninja -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS="-O1 -g1" \
        -DBUILD_WEB=OFF -DSANITIZE=address,undefined -DFUZZ=ON
fi
cmake --build $build --target fuzz-targets

export G_SLICE=always-malloc UBSAN_OPTIONS=print_stacktrace=1
(($# > 0)) || set -- tests/fuzz/seeds/*
status=0
for target in "${@##*/}"; do
    mkdir -p "$build/corpus/$target" $build/findings
    echo "Fuzzing $target"
    if "$build/tests/fuzz/fuzz_$target" -max_total_time="${FUZZ_SECONDS:-60}" -max_len=4096 \
        -timeout=60 -artifact_prefix="$build/findings/$target-" \
        "$build/corpus/$target" "tests/fuzz/seeds/$target" 2>"$build/$target.log"; then
        tail --lines 1 "$build/$target.log"
    else
        tail --lines 60 "$build/$target.log" >&2
        status=1
    fi
done
exit $status
