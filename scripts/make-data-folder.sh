#!/usr/bin/env bash
# Makes a data folder with every kind of item, source, connection and destination, and with people,
# rights, history and runs. Run this at a release's tag, and a later release can test its migrations
# on the folder. No connection is opened.
# Usage: make-data-folder.sh FOLDER
set -euo pipefail

build=${MILLRACE_BUILD:-$(dirname "$0")/../build}
millrace() {
    "$build/millrace" --data "$folder" "$@"
}
folder=$1

millrace demo --no-serve
millrace environment add plain /usr/bin/python3 --time-limit 60
millrace apply "$(dirname "$0")/data-folder.yaml"
echo '[{"id": 1, "stars": 5}]' | millrace push Other/reviews - --idempotency-key first
echo '[{"id": 2, "stars": 3}]' | millrace push Other/reviews -
millrace mv Other/invoices Other/sales_invoices
echo '{kind: sql_script, path: Other/Count reviews, sql: SELECT 1 AS n}' | millrace apply -
millrace revert 'Other/Count reviews' 1
millrace run 'Other/Count reviews'
millrace run Other/Failing || true
millrace rm Other/Failing

millrace user add analyst --email analyst@example.com
millrace group set finance analyst
millrace grant Sample finance run
millrace grant Other analyst connect
millrace token analyst --read-only
