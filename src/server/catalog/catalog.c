#include "server/catalog/catalog.h"

#include "server/catalog/memo.h"
#include "server/catalog/migrate.h"

enum {
    MOST_IDLE_READERS = 32,
};

struct Catalog {
    char *folder;
    GAsyncQueue *idle_readers;
    GMutex writing;
    Sqlite *writer;
    Memo *memo;
};

struct Transaction {
    Catalog *catalog;
    Sqlite *sqlite;  /* NULL once it has ended */
    Edition edition; /* of a reader */
};

Catalog *catalog_open(const char *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, CATALOG_FILE, NULL);
    g_autoptr(Sqlite) writer = sqlite_open(path, true, error);
    TRY(writer);
    TRY(catalog_migrate(writer, error));
    TRY(sqlite_script(writer, "PRAGMA foreign_keys = ON", error));

    Catalog *catalog = g_new0(Catalog, 1);
    catalog->folder = g_strdup(folder);
    catalog->idle_readers = g_async_queue_new_full((GDestroyNotify)sqlite_close);
    catalog->writer = g_steal_pointer(&writer);
    g_mutex_init(&catalog->writing);
    catalog->memo = memo_new();
    return catalog;
}

void catalog_close(Catalog *catalog)
{
    g_async_queue_unref(catalog->idle_readers);
    sqlite_close(catalog->writer);
    g_mutex_clear(&catalog->writing);
    memo_free(catalog->memo);
    g_free(catalog->folder);
    g_free(catalog);
}

char *catalog_path(const Catalog *catalog, const char *area, const char *name)
{
    return g_build_filename(catalog->folder, area, name, NULL);
}

bool catalog_copy(const Catalog *catalog, const char *path, GError **error)
{
    g_autofree char *own_path = catalog_path(catalog, CATALOG_FILE, NULL);
    g_autoptr(Sqlite) reader = sqlite_open(own_path, false, error);
    TRY(reader);
    g_autoptr(json_t) rows = sqlite_query(reader, "VACUUM INTO ?1",
                                          (const Bound[]){bound_text(path), {BOUND_END}}, error);
    return rows != NULL;
}

static Transaction *transaction_new(Catalog *catalog, Sqlite *sqlite)
{
    Transaction *transaction = g_new0(Transaction, 1);
    transaction->catalog = catalog;
    transaction->sqlite = sqlite;
    return transaction;
}

Transaction *catalog_read(Catalog *catalog, GError **error)
{
    Sqlite *reader = g_async_queue_try_pop(catalog->idle_readers);
    if (reader == NULL) {
        g_autofree char *path = catalog_path(catalog, CATALOG_FILE, NULL);
        reader = sqlite_open(path, false, error);
        TRY(reader);
    }
    g_autoptr(Transaction) transaction = transaction_new(catalog, reader);
    transaction->edition = memo_edition(catalog->memo);
    TRY(catalog_run(transaction, SQL("BEGIN"), error));
    return g_steal_pointer(&transaction);
}

Transaction *catalog_begin(Catalog *catalog, GError **error)
{
    g_mutex_lock(&catalog->writing);
    g_autoptr(Transaction) transaction = transaction_new(catalog, catalog->writer);
    TRY(catalog_run(transaction, SQL("BEGIN IMMEDIATE"), error));
    return g_steal_pointer(&transaction);
}

static void transaction_end(Transaction *transaction)
{
    Catalog *catalog = transaction->catalog;
    Sqlite *sqlite = g_steal_pointer(&transaction->sqlite);
    if (sqlite == NULL) {
        return;
    }
    sqlite_roll_back(sqlite);
    if (sqlite == catalog->writer) {
        g_mutex_unlock(&catalog->writing);
    } else if (g_async_queue_length(catalog->idle_readers) < MOST_IDLE_READERS) {
        g_async_queue_push_front(catalog->idle_readers, sqlite); /* its caches are the warmest */
    } else {
        sqlite_close(sqlite);
    }
}

bool catalog_commit(Transaction *transaction, GError **error)
{
    Memo *memo = transaction->catalog->memo;
    memo_begin_change(memo);
    bool committed = catalog_run(transaction, SQL("COMMIT"), error);
    memo_end_change(memo);
    transaction_end(transaction);
    return committed;
}

void transaction_free(Transaction *transaction)
{
    transaction_end(transaction);
    g_free(transaction);
}

Catalog *transaction_catalog(const Transaction *transaction)
{
    return transaction->catalog;
}

json_t *catalog_recall(Transaction *transaction, const char *key)
{
    return memo_find(transaction->catalog->memo, transaction->edition, key);
}

json_t *catalog_remember(Transaction *transaction, const char *key, json_t *value)
{
    if (value != NULL) {
        memo_keep(transaction->catalog->memo, transaction->edition, key, value);
    }
    return value;
}

json_t *catalog_rows(Transaction *transaction, Query query, GError **error)
{
    return sqlite_query(transaction->sqlite, query.parts[0].text, &query.parts[1], error);
}

bool catalog_run(Transaction *transaction, Query query, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(transaction, query, error);
    return rows != NULL;
}

json_t *catalog_row(Transaction *transaction, Query query, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(transaction, query, error);
    TRY(rows);
    return json_array_size(rows) > 0 ? json_incref(json_array_get(rows, 0)) : json_null();
}

static json_t *first_value(json_t *row)
{
    return json_object_iter_value(json_object_iter(row));
}

json_t *catalog_values(Transaction *transaction, Query query, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(transaction, query, error);
    TRY(rows);
    json_t *values = json_array();
    JSON_EACH (row, rows) {
        json_array_append(values, first_value(row));
    }
    return values;
}

bool catalog_number(Transaction *transaction, Query query, int64_t *number, GError **error)
{
    g_autoptr(json_t) row = catalog_row(transaction, query, error);
    TRY(row);
    *number = json_integer_value(first_value(row));
    return true;
}

json_t *catalog_page(Transaction *transaction, Query query, Page page, GError **error)
{
    const char *sql = query.parts[0].text;
    Bound values[12] = {0};
    size_t count = 0;
    for (; query.parts[count + 1].type != BOUND_END; count++) {
        values[count] = query.parts[count + 1];
    }

    g_autofree char *counting = g_strdup_printf("SELECT count(*) AS total FROM (%s)", sql);
    g_autoptr(json_t) total = sqlite_query(transaction->sqlite, counting, values, error);
    TRY(total);

    values[count] = bound_integer(page.limit);
    values[count + 1] = bound_integer(page.offset);
    g_autofree char *paging =
        g_strdup_printf("%s LIMIT ?%zu OFFSET ?%zu", sql, count + 1, count + 2);
    json_t *items = sqlite_query(transaction->sqlite, paging, values, error);
    TRY(items);
    return json_pack("{so sO}", "items", items, "total", first_value(json_array_get(total, 0)));
}

bool catalog_change(Catalog *catalog, Query query, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_begin(catalog, error);
    TRY(transaction);
    TRY(catalog_run(transaction, query, error));
    return catalog_commit(transaction, error);
}
