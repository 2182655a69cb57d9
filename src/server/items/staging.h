/* One attempt at a save, inside a transaction. Only the files that save items use it. */
#pragma once

#include "server/items/save.h"

typedef struct {
    const Draft *draft;
    Item *before; /* NULL if it is new */
    int64_t id;
    bool is_reworked;        /* more than its path and description changed */
    bool may_change_columns; /* of its own data, or of what it writes */
    const char *action;
} Entry;

typedef struct {
    const Save *save;
    Transaction *transaction;
    Entry *entries; /* one for each draft */
    size_t count;
    json_t *others; /* what else was created or deleted, as the answer lists it */
    json_t *warnings;
} Staging;

bool staging_fail(const Staging *staging, const Entry *entry, GError **error);
void staging_note(Staging *staging, const Item *item, const char *action);

/* placing.c: finds or makes each draft's item, and moves it to its path. */
bool staging_place(Staging *staging, GError **error);

/* placeholders.c: makes the empty datasources that stand in for writers' first runs. */
bool staging_make_placeholders(Staging *staging, GError **error);

/* storing.c: resolves each draft's references, and stores it if it differs. */
bool staging_store(Staging *staging, GError **error);

/* pruning.c: deletes what else the folder holds. */
bool staging_prune(Staging *staging, GError **error);
