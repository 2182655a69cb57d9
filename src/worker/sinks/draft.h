/* A snapshot in the making: {"columns", "files", "rows", "sort_keys"}, in the form of a snapshot
 * source. Its new files are in the job's folder, or have a `key` in the bucket and no `path`; any
 * others are the current snapshot's. */
#pragma once

#include "worker/engine/relation.h"
#include "worker/sql/builder.h"

/* One with no files yet. `sort_keys` may be NULL. */
json_t *draft_new(const json_t *columns, const json_t *sort_keys);

/* Adds a file, {"path", "rows", "bytes"}, at its end. */
void draft_add_file(json_t *draft, const json_t *file);

/* Writes `rows`, which have the draft's columns, as its last file. With `sort` they
 * are put in the order of its sort keys first. */
bool draft_write_file(Job *job, json_t *draft, Relation *rows, bool sort, GError **error);

/* The rows of a draft or a snapshot: all, or those of `count` files from the `first` on. */
Relation *draft_open(Job *job, const json_t *draft, GError **error);
Relation *draft_open_files(Job *job, const json_t *draft, size_t first, size_t count,
                           GError **error);

/* Waits until its new files are on the disk, and in the bucket if that is the store. */
bool draft_sync(Job *job, const json_t *draft, GError **error);

/* Appends sort keys as the terms of an ORDER BY, or those of the very opposite order. */
void draft_add_order(Sql *sql, const json_t *sort_keys, bool reversed);
