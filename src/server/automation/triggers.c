#include "server/automation/triggers.h"

#include "server/access/audit.h"
#include "server/automation/notices.h"
#include "server/automation/rights.h"
#include "server/automation/schedules.h"
#include "server/runs/refusals.h"

json_t *trigger_settings(const json_t *document)
{
    return json_text_is(document, "kind", automation_kind.name) ? (json_t *)document
                                                                : json_member(document, "schedule");
}

const char *trigger_noun(const Item *item)
{
    return item_is(item, &automation_kind) ? "automation" : "schedule";
}

bool trigger_arm(Transaction *transaction, int64_t owner_id, const Item *item, GError **error)
{
    /* If the clock was set back, the slots that have fired stay settled. */
    TRY(catalog_run(transaction,
                    SQL("INSERT INTO triggers (item_id, owner_id, settled_until)"
                        " VALUES (?1, ?2, now(0)) ON CONFLICT DO UPDATE SET owner_id = ?2,"
                        " settled_until = max(now(0), coalesce(last_slot, '')), off_reason = NULL,"
                        " off_detail = NULL, held_until = NULL, notice_error = NULL",
                        item->id, owner_id),
                    error));
    return item_is(item, &automation_kind) || schedule_plan(transaction, item, error);
}

bool trigger_audit(Transaction *transaction, const Actor *actor, const Item *item,
                   const char *event, json_t *detail, GError **error)
{
    g_autoptr(json_t) taken = detail;
    g_autofree char *action = g_strconcat(trigger_noun(item), ".", event, NULL);
    return audit_record(transaction, actor, (AuditEntry){action, item->path, item->id, taken},
                        error);
}

bool trigger_switch_off(Transaction *transaction, const Item *item, Explanation why, GError **error)
{
    TRY(catalog_run(transaction,
                    SQL("UPDATE triggers SET off_reason = ?2, off_detail = ?3, next_at = NULL,"
                        " held_until = NULL WHERE item_id = ?1",
                        item->id, why.reason, why.detail),
                    error));
    g_autofree char *whole = g_strjoin(" ", why.reason, why.detail, NULL);
    TRY(notices_add(transaction, item, "was switched off", whole, error));
    return trigger_audit(transaction, NULL, item, "switch_off", json_pack("{ss}", "reason", whole),
                         error);
}

bool triggers_suspend(Transaction *transaction, GError **error)
{
    TRY(catalog_run(transaction, SQL("DELETE FROM notices"), error));
    TRY(catalog_run(transaction, SQL("DELETE FROM changes WHERE type = 'run'"), error));
    TRY(catalog_run(
        transaction,
        SQL("DELETE FROM debts WHERE item_id IN (SELECT id FROM items WHERE kind = 'automation')"),
        error));
    return catalog_run(transaction,
                       SQL("UPDATE triggers SET off_reason = ?1, next_at = NULL, held_until = NULL,"
                           " off_detail = '`millrace enable --restored` switches all on again.'"
                           " WHERE off_reason IS NULL",
                           TRIGGER_SUSPENDED),
                       error);
}

json_t *triggers_resume(Transaction *transaction, const Actor *actor, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(
        transaction,
        SQL("SELECT placed_items.*, owner_id FROM triggers JOIN placed_items ON id = item_id"
            " WHERE off_reason = ?1 ORDER BY path",
            TRIGGER_SUSPENDED),
        error);
    TRY(rows);
    g_autoptr(json_t) resumed = json_array();
    JSON_EACH (row, rows) {
        g_autoptr(Item) item = item_from_row(row);
        TRY(trigger_arm(transaction, json_int(row, "owner_id"), item, error));
        TRY(trigger_audit(transaction, actor, item, "switch_on", NULL, error));
        json_array_append_new(resumed, item_to_reference(item));
    }
    return g_steal_pointer(&resumed);
}

void owner_clear(Owner *owner)
{
    g_clear_pointer(&owner->obstacle, g_free);
    g_clear_pointer(&owner->detail, g_free);
}

bool trigger_judge_owner(Transaction *transaction, const Item *item, Owner *owner, GError **error)
{
    g_autoptr(json_t) user =
        catalog_row(transaction,
                    SQL("SELECT id, name, active FROM triggers JOIN users ON users.id = owner_id"
                        " WHERE item_id = ?1",
                        item->id),
                    error);
    TRY(user);
    owner->id = json_int(user, "id");
    const char *name = json_text(user, "name");
    if (!json_flag(user, "active")) {
        owner->obstacle = g_strdup_printf("Its owner, %s, was deactivated.", name);
        return true;
    }
    g_autoptr(Actor) actor = actor_load(transaction, owner->id, error);
    g_autoptr(GError) refusal = NULL;
    TRY(actor != NULL && rights_check_trigger(transaction, actor, item->id, &refusal, error));
    if (refusal != NULL) {
        owner->obstacle =
            g_strdup_printf("Its owner, %s, no longer has the right %s that it takes.", name,
                            json_string_value(error_attachment(refusal, "right")));
        const char *path = json_string_value(error_attachment(refusal, "path"));
        owner->detail = actor_may_at(actor, path, RIGHT_VIEW)
                            ? g_strdup_printf("That is on the folder of \"%s\".", path)
                            : NULL;
    }
    return true;
}

bool trigger_fire(Transaction *transaction, const Vault *vault, const Item *item, Firing *firing,
                  GError **error)
{
    *firing = (Firing){0};
    g_auto(Owner) owner = {0};
    TRY(trigger_judge_owner(transaction, item, &owner, error));
    if (owner.obstacle != NULL) {
        return trigger_switch_off(transaction, item, (Explanation){owner.obstacle, owner.detail},
                                  error);
    }
    g_autoptr(Item) target = NULL;
    TRY(item_find(transaction, json_int(item->document, "run") ?: item->id, &target, error));
    if (target == NULL) {
        return trigger_switch_off(transaction, item, (Explanation){"What it runs was deleted."},
                                  error);
    }
    TRY(catalog_number(transaction,
                       SQL("SELECT id FROM runs INDEXED BY runs_under_way WHERE item_id = ?1"
                           " AND finished_at IS NULL AND NOT dry_run",
                           target->id),
                       &firing->busy_id, error));
    if (firing->busy_id != 0) {
        return true;
    }
    g_autoptr(json_t) options = json_object();
    json_share_member(options, trigger_settings(item->document), "params");
    Attempt attempt = {transaction, vault, owner.id, trigger_noun(item), target};
    TRY(run_launch_or_record(attempt, options, &firing->run_id, error));
    return catalog_run(
        transaction, SQL("UPDATE runs SET trigger_id = ?2 WHERE id = ?1", firing->run_id, item->id),
        error);
}
