#!/usr/bin/env bash
# Runs a command, and fails if a sanitizer left a report in the folder, even where no test noticed.
# Usage: fail-on-reports.sh FOLDER COMMAND...
set -euo pipefail

reports=$1
shift
rm -rf "$reports"
mkdir "$reports"
status=0
"$@" || status=1
if [[ -n $(ls "$reports") ]]; then
    head --lines 60 "$reports"/* >&2
    echo "The sanitizers left reports in $reports." >&2
    status=1
fi
exit $status
