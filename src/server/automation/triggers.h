/* A trigger is an item's schedule, or an automation. Its document says what it does, and its row of
 * `triggers` whose rights it has and how it stands. */
#pragma once

#include "server/access/vault.h"
#include "server/items/kind.h"

/* The part of a document that has `params`, `notify` and `paused`; NULL if it has no trigger, or if
 * `document` is NULL. Borrowed. */
json_t *trigger_settings(const json_t *document);

/* "schedule" or "automation": the `trigger` of its runs, and the start of its audit actions. */
const char *trigger_noun(const Item *item);

/* Gives it an owner, and switches it on. */
bool trigger_arm(Transaction *transaction, int64_t owner_id, const Item *item, GError **error);

typedef struct {
    const char *reason; /* for whoever may view the item */
    const char *detail; /* for its owner and administrators; may be NULL */
} Explanation;

bool trigger_switch_off(Transaction *transaction, const Item *item, Explanation why,
                        GError **error);

#define TRIGGER_SUSPENDED "The installation was restored from a backup."

/* For a catalog that was restored from a backup: switches every trigger off that is on, and forgets
 * what automations and notices were owed. */
bool triggers_suspend(Transaction *transaction, GError **error);

/* Switches those on again, each with the owner that it had. No missed slot is made up for. Returns
 * their items as {"id", "kind", "path"}. */
json_t *triggers_resume(Transaction *transaction, const Actor *actor, GError **error);

/* Records "schedule.<event>" or "automation.<event>" in the audit log. Takes `detail`. `actor` is
 * NULL for what happens by itself. */
bool trigger_audit(Transaction *transaction, const Actor *actor, const Item *item,
                   const char *event, json_t *detail, GError **error);

typedef struct {
    int64_t id;
    char *obstacle; /* why it cannot run as them, as the `reason` of an Explanation; or NULL */
    char *detail;
} Owner;

void owner_clear(Owner *owner);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Owner, owner_clear)

bool trigger_judge_owner(Transaction *transaction, const Item *item, Owner *owner, GError **error);

typedef struct {
    int64_t run_id;  /* a run that was refused is recorded as failed; 0 if there is none at all */
    int64_t busy_id; /* the run that was in the way; or 0 */
} Firing;

/* Launches what it runs, as its owner. If they may no longer do that, switches it off instead. */
bool trigger_fire(Transaction *transaction, const Vault *vault, const Item *item, Firing *firing,
                  GError **error);
