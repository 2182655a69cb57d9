/* Snapshots, and each datasource's pointer to its current one. */
#pragma once

#include "server/catalog/catalog.h"

typedef struct {
    int64_t snapshot_id; /* 0: it has no data */
    int64_t write_order; /* of the write that set it */
    int64_t writer_id;   /* the item whose run that was */
    bool is_placeholder; /* it only stands in for its writer's first run */
} Pointer;

bool pointer_read(Transaction *transaction, int64_t datasource_id, Pointer *pointer,
                  GError **error);
bool pointer_write(Transaction *transaction, int64_t datasource_id, Pointer pointer,
                   GError **error);

/* A number above that of every write that has started. */
bool write_order_next(Transaction *transaction, int64_t *order, GError **error);

/* Stores the `snapshot` of a worker's output, whose files are in the store and have a `name`.
 * It may also have `contract` and `origin`. */
bool snapshot_insert(Transaction *transaction, int64_t datasource_id, int64_t run_id,
                     const json_t *snapshot, int64_t *id, GError **error);

/* Drops all but the newest `keep` and the current one. Their files go later. */
bool snapshots_prune(Transaction *transaction, int64_t datasource_id, int64_t keep, GError **error);

/* A snapshot as the API shows it; JSON null if the datasource has none of this id. */
json_t *snapshot_describe(Transaction *transaction, int64_t datasource_id, int64_t id,
                          GError **error);

/* The same for all that are kept, newest first. */
json_t *snapshots_list(Transaction *transaction, int64_t datasource_id, Page page, GError **error);

/* `*previous` is the newest that is older than `id`, or 0. */
bool snapshot_before(Transaction *transaction, int64_t datasource_id, int64_t id, int64_t *previous,
                     GError **error);

/* A snapshot as a worker's source, with the paths and the keys of its files. */
json_t *snapshot_to_source(Transaction *transaction, int64_t id, GError **error);
