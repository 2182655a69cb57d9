/* The SQLite catalog of a data folder, and transactions on it.
 *
 * Readers come from a pool and never wait. There is one writer, behind a mutex. Hold neither while
 * waiting for a worker or a client, and never begin a second write inside a first. */
#pragma once

#include "common/error.h"
#include "server/catalog/query.h"

#define CATALOG_FILE "catalog.db"

typedef struct Catalog Catalog;
typedef struct Transaction Transaction;

/* Opens or creates the catalog in `folder`, and migrates it. A newer format is refused. */
Catalog *catalog_open(const char *folder, GError **error);
void catalog_close(Catalog *catalog);

/* A path inside the data folder: `name` in its subfolder `area`, or the area if `name` is NULL. */
char *catalog_path(const Catalog *catalog, const char *area, const char *name);

/* Writes the catalog as it is now into a new file, while others go on changing it. */
bool catalog_copy(const Catalog *catalog, const char *path, GError **error);

/* One consistent view of the catalog. */
Transaction *catalog_read(Catalog *catalog, GError **error);

/* A change, which is undone unless it is committed. */
Transaction *catalog_begin(Catalog *catalog, GError **error);

/* Returns once the change is on the disk. After it, the transaction can only be freed. */
bool catalog_commit(Transaction *transaction, GError **error);

void transaction_free(Transaction *transaction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Transaction, transaction_free)

Catalog *transaction_catalog(const Transaction *transaction);

/* What a reader remembered under `key`, if the catalog has not changed since and the clock is still
 * in that second; else NULL. A writer recalls and remembers nothing. */
json_t *catalog_recall(Transaction *transaction, const char *key);

/* Returns `value`, which may be NULL. */
json_t *catalog_remember(Transaction *transaction, const char *key, json_t *value);

bool catalog_run(Transaction *transaction, Query query, GError **error);

/* An array with an object for each row. */
json_t *catalog_rows(Transaction *transaction, Query query, GError **error);

/* The first row; JSON null if there is none. */
json_t *catalog_row(Transaction *transaction, Query query, GError **error);

/* An array of each row's first value. */
json_t *catalog_values(Transaction *transaction, Query query, GError **error);

/* The first row's first value; 0 if there is none. */
bool catalog_number(Transaction *transaction, Query query, int64_t *number, GError **error);

typedef struct {
    int64_t limit;
    int64_t offset;
} Page;

#define PAGE_ALL ((Page){.limit = -1})

/* {"items": one page of the query's rows, "total": how many there are} */
json_t *catalog_page(Transaction *transaction, Query query, Page page, GError **error);

/* Runs one statement as a transaction of its own. */
bool catalog_change(Catalog *catalog, Query query, GError **error);
