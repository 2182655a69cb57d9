/* What a server has open, and lends to every request and run. */
#pragma once

#include "server/access/actor.h"
#include "server/access/vault.h"
#include "server/catalog/store.h"
#include "server/jobs/interactive.h"

typedef struct {
    Catalog *catalog;
    Vault *vault;
    Leases *leases;
    Store *store;
    Workers *workers;
    Desk *desk;
    Desk *bucket_desk; /* for the store's own jobs, so that they keep no query waiting */
    Desk *model_desk;  /* for models' turns, which are too slow to share seats with previews */

    /* Answers the saves that a transaction has noted in `changes`, before it is committed. It may
     * add to `warnings`, or refuse, and then `*culprit` is the item at fault. */
    bool (*review_saves)(Transaction *transaction, const Actor *actor, json_t *warnings,
                         int64_t *culprit, GError **error);
} Services;
