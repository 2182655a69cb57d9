#!/usr/bin/env bash
# Builds the server with ThreadSanitizer in build/threads, and runs end-to-end tests against it. Its
# workers are those of the ordinary build, since the sanitizer cannot see DuckDB's locks.
# Usage: sanitize-threads.sh [PYTEST ARGUMENT...]
set -euo pipefail
cd "$(dirname "$0")/.."

export MILLRACE_BUILD=$PWD/build/threads
if [[ ! -f $MILLRACE_BUILD/build.ninja ]]; then
    cmake -S . -B "$MILLRACE_BUILD" -G Ninja -DCMAKE_C_FLAGS="-O1 -g1" -DBUILD_WEB=OFF \
        -DSANITIZE=thread
fi
cmake --build "$MILLRACE_BUILD" --target millrace
cp --remove-destination build/millrace-worker "$MILLRACE_BUILD"

export TSAN_OPTIONS=log_path=$MILLRACE_BUILD/reports/report
TSAN_OPTIONS+=:suppressions=$PWD/tests/threads/suppressions.txt
export G_SLICE=always-malloc

# The areas in which the server does more than hand a job to a worker.
areas=(access api assistant automation catalog cli faults operations runs storage)
(($# > 0)) || set -- "${areas[@]/#/tests/e2e/}"
scripts/fail-on-reports.sh "$MILLRACE_BUILD/reports" \
    scripts/python.sh -m pytest --numprocesses auto -m 'not slow and not release_only' "$@"
