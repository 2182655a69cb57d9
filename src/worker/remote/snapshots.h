/* Snapshots that Trino reads and writes in the bucket, through tables of its hive connector that
 * point at their folders. */
#pragma once

#include "worker/remote/remote.h"

/* A snapshot or a draft. Without `has_rows` no table is made, and its path stands for one. */
Relation *remote_open_snapshot(Remote *remote, const json_t *snapshot, const char *label,
                               bool has_rows, GError **error);

/* Leaves `*obstacle` NULL if the engine can write rows of these columns as a snapshot. Else it
 * ends the sentence "The rows passed through Millrace, because …". */
bool remote_check_snapshot(Remote *remote, const json_t *columns, char **obstacle, GError **error);

/* Writes the rows, in their order, and returns the files: [{"key", "rows", "bytes"}]. */
json_t *remote_write_snapshot(Remote *remote, const Relation *rows, GError **error);
