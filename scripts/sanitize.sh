#!/usr/bin/env bash
# Builds with AddressSanitizer and UBSan in build/sanitize, and runs tests against that build.
# A report from any process fails it, even where no test noticed.
# Usage: sanitize.sh [PYTEST ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."

export MILLRACE_BUILD=$PWD/build/sanitize
if [[ ! -f $MILLRACE_BUILD/build.ninja ]]; then
    cmake -S . -B "$MILLRACE_BUILD" -G Ninja -DCMAKE_C_FLAGS="-O0 -g1" -DBUILD_WEB=OFF \
        -DSANITIZE=address,undefined -DFAULT_POINTS=ON
fi
cmake --build "$MILLRACE_BUILD" --target all unit-tests

reports=$MILLRACE_BUILD/reports
export ASAN_OPTIONS=log_path=$reports/report
export UBSAN_OPTIONS=log_path=$reports/report:print_stacktrace=1
export G_SLICE=always-malloc

status=0
scripts/fail-on-reports.sh "$reports" \
    ctest --test-dir "$MILLRACE_BUILD" --parallel "$(nproc)" --output-on-failure || status=1
(($# > 0)) || set -- tests/e2e -m 'not slow and not release_only'
scripts/fail-on-reports.sh "$reports" \
    scripts/python.sh -m pytest --numprocesses auto "$@" || status=1
exit $status
