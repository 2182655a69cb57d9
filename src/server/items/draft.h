/* A document on its way to being saved: checked against its field table, but not yet against the
 * catalog. */
#pragma once

#include "server/access/vault.h"
#include "server/items/kind.h"

typedef struct {
    const Kind *kind;
    char *path;
    char *renamed_from; /* or NULL */
    json_t *document;   /* in normal form, less its path and secrets */
    json_t *secrets;    /* those that were given, by field */
    json_t *bindings;   /* {"reads", "writes"}: paths that were given for names; or NULL */

    int64_t id;      /* the item that it changes; 0 for the one at its path, or a new one */
    int64_t version; /* the version that it was made from; 0 for any */
    bool is_new;     /* even in an apply, its path must be free */
    json_t *tables;  /* the names that its SQL or code reads, once that is parsed */
    json_t *earlier; /* {"document", "bindings"} of the version that it restores; or NULL */
} Draft;

/* `kind` may be NULL if the input names its own. The members that the API adds are ignored. */
Draft *draft_new(const Kind *kind, const json_t *input, GError **error);

/* An item with the members of `patch` replaced, or where they are null removed. A `source` that
 * leaves out its `type` changes only the members that it has. */
Draft *draft_patched(const Item *item, const json_t *patch, GError **error);

/* An item as it was in another version, at its present path. */
Draft *draft_restored(const Item *item, const json_t *version, GError **error);

/* Fails with ERROR_STALE_VERSION if it was made from another version than the item's. */
bool draft_require_current(const Draft *draft, const Item *item, GError **error);

void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* The changes to make to the stored secrets of `before`, which may be NULL: by field, and empty to
 * remove one. Refuses to keep a secret for another address than it was given for. */
json_t *draft_secret_changes(const Draft *draft, const Vault *vault, Transaction *transaction,
                             const Item *before, GError **error);
