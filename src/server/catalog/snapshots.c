#include "server/catalog/snapshots.h"

#include "server/catalog/store.h"

#define DESCRIBED_SNAPSHOTS                                                                        \
    "SELECT id, rows, columns, sort_keys, run_id, created_at, contract,"                           \
    " (SELECT count(*) FROM snapshot_files WHERE snapshot_id = id) AS files,"                      \
    " (SELECT coalesce(sum(bytes), 0) FROM snapshot_files WHERE snapshot_id = id) AS bytes,"       \
    " EXISTS (SELECT 1 FROM pointers WHERE snapshot_id = id) AS current FROM snapshots"

bool pointer_read(Transaction *transaction, int64_t datasource_id, Pointer *pointer, GError **error)
{
    g_autoptr(json_t) row = catalog_row(
        transaction, SQL("SELECT * FROM pointers WHERE datasource_id = ?1", datasource_id), error);
    TRY(row);
    *pointer = (Pointer){
        .snapshot_id = json_int(row, "snapshot_id"),
        .write_order = json_int(row, "write_order"),
        .writer_id = json_int(row, "writer_id"),
        .is_placeholder = json_is_object(row) && json_member(row, "snapshot_id") == NULL,
    };
    return true;
}

bool pointer_write(Transaction *transaction, int64_t datasource_id, Pointer pointer, GError **error)
{
    return catalog_run(
        transaction,
        SQL("INSERT OR REPLACE INTO pointers VALUES (?1, nullif(?2, 0), ?3, nullif(?4, 0))",
            datasource_id, pointer.snapshot_id, pointer.write_order, pointer.writer_id),
        error);
}

bool write_order_next(Transaction *transaction, int64_t *order, GError **error)
{
    return catalog_number(
        transaction,
        SQL("UPDATE counters SET value = value + 1 WHERE name = 'write_order' RETURNING value"),
        order, error);
}

bool snapshot_insert(Transaction *transaction, int64_t datasource_id, int64_t run_id,
                     const json_t *snapshot, int64_t *id, GError **error)
{
    TRY(catalog_number(
        transaction,
        SQL("INSERT INTO snapshots (datasource_id, run_id, rows, columns, sort_keys, contract,"
            " origin, created_at) VALUES (?1, ?2, ?3, ?4, coalesce(?5, '[]'), ?6, ?7, now(0))"
            " RETURNING id",
            datasource_id, run_id, json_int(snapshot, "rows"), json_member(snapshot, "columns"),
            json_member(snapshot, "sort_keys"), json_member(snapshot, "contract"),
            json_member(snapshot, "origin")),
        id, error));
    /* A kept file may have been moved since the run began. */
    JSON_EACH (file, json_member(snapshot, "files")) {
        TRY(catalog_run(transaction,
                        SQL("INSERT INTO snapshot_files SELECT ?1, ?2, ?3, ?4, ?5,"
                            " iif(count(*) > 0, max(key), ?6) FROM snapshot_files WHERE name = ?3",
                            *id, (int64_t)file_index, json_text(file, "name"),
                            json_int(file, "rows"), json_int(file, "bytes"),
                            json_text(file, "key")),
                        error));
    }
    return true;
}

bool snapshots_prune(Transaction *transaction, int64_t datasource_id, int64_t keep, GError **error)
{
    return catalog_run(
        transaction,
        SQL("DELETE FROM snapshots WHERE id IN (SELECT id FROM snapshots WHERE datasource_id = ?1"
            " ORDER BY id DESC LIMIT -1 OFFSET ?2)"
            " AND NOT EXISTS (SELECT 1 FROM pointers WHERE snapshot_id = id)",
            datasource_id, keep),
        error);
}

static void finish_description(json_t *snapshot)
{
    json_set_flag(snapshot, "current", json_int(snapshot, "current") != 0);
}

json_t *snapshot_describe(Transaction *transaction, int64_t datasource_id, int64_t id,
                          GError **error)
{
    json_t *snapshot = catalog_row(
        transaction,
        SQL(DESCRIBED_SNAPSHOTS " WHERE datasource_id = ?1 AND id = ?2", datasource_id, id), error);
    finish_description(snapshot);
    return snapshot;
}

json_t *snapshots_list(Transaction *transaction, int64_t datasource_id, Page page, GError **error)
{
    json_t *list = catalog_page(
        transaction,
        SQL(DESCRIBED_SNAPSHOTS " WHERE datasource_id = ?1 ORDER BY id DESC", datasource_id), page,
        error);
    JSON_EACH (snapshot, json_member(list, "items")) {
        finish_description(snapshot);
    }
    return list;
}

bool snapshot_before(Transaction *transaction, int64_t datasource_id, int64_t id, int64_t *previous,
                     GError **error)
{
    return catalog_number(transaction,
                          SQL("SELECT max(id) FROM snapshots WHERE datasource_id = ?1 AND id < ?2",
                              datasource_id, id),
                          previous, error);
}

json_t *snapshot_to_source(Transaction *transaction, int64_t id, GError **error)
{
    g_autoptr(json_t) source =
        catalog_row(transaction,
                    SQL("SELECT 'snapshot' AS type, snapshots.id, path, columns, rows, sort_keys,"
                        " origin, snapshots.created_at FROM snapshots"
                        " JOIN placed_items ON placed_items.id = datasource_id"
                        " WHERE snapshots.id = ?1",
                        id),
                    error);
    TRY(source);
    g_autofree char *store = catalog_path(transaction_catalog(transaction), STORE_AREA, NULL);
    g_autofree char *cache = catalog_path(transaction_catalog(transaction), CACHE_AREA, NULL);
    json_t *files = catalog_rows(transaction,
                                 SQL("SELECT iif(key IS NULL, ?2, ?3) || '/' || name AS path,"
                                     " rows, bytes, key"
                                     " FROM snapshot_files WHERE snapshot_id = ?1"
                                     " ORDER BY position",
                                     id, store, cache),
                                 error);
    TRY(files);
    json_object_set_new(source, "files", files);
    return g_steal_pointer(&source);
}
