#include "server/automation/debts.h"

#include "server/automation/holds.h"
#include "server/automation/rights.h"
#include "server/automation/triggers.h"
#include "server/items/origins/origin.h"
#include "server/runs/refusals.h"

/* An input that has changed this often meanwhile is a stream, and has no last change to wait for.
 */
#define MOST_CHANGES_WAITED "3"

bool debts_add_for_snapshot(Transaction *transaction, int64_t datasource_id, int64_t run_id,
                            GError **error)
{
    /* An automation that is held has its debt already. */
    return catalog_run(transaction,
                       SQL("INSERT INTO debts (item_id, input_id, run_id)"
                           " SELECT DISTINCT follower_id, ?1, nullif(?2, 0) FROM followers"
                           " JOIN items ON items.id = follower_id"
                           " LEFT JOIN triggers ON item_id = follower_id AND kind = 'automation'"
                           " WHERE datasource_id = ?1 AND off_reason IS NULL AND held_until IS NULL"
                           " AND document ->> 'paused' IS NOT TRUE",
                           datasource_id, run_id),
                       error);
}

bool debts_add_for_edit(Transaction *transaction, int64_t datasource_id, GError **error)
{
    return catalog_run(transaction,
                       SQL("INSERT INTO debts (item_id, is_forced) VALUES (?1, 1)", datasource_id),
                       error);
}

bool debts_renew_if_interrupted(Transaction *transaction, const json_t *run, bool *is_renewed,
                                GError **error)
{
    const json_t *outputs = json_member(run, "outputs");
    int64_t debtor = json_text_is(run, "trigger", "rebuild")      ? json_int(run, "item_id")
                     : json_text_is(run, "trigger", "automation") ? json_int(run, "trigger_id")
                                                                  : 0;
    *is_renewed = debtor != 0 && json_text_is(json_member(run, "failure"), "code", "interrupted") &&
                  json_find(outputs, "status", "written") == NULL &&
                  json_find(outputs, "status", "unknown") == NULL;
    return !*is_renewed || catalog_run(transaction,
                                       SQL("INSERT INTO debts (item_id, run_id, is_forced)"
                                           " SELECT id, ?2, 1 FROM items WHERE id = ?1",
                                           debtor, json_int(run, "id")),
                                       error);
}

/* A run that waits, a group and a held automation may take days, so nothing waits for them. */
static json_t *list_payable(Transaction *transaction, const Kind *kind, GError **error)
{
    return catalog_rows(
        transaction,
        SQL("WITH RECURSIVE running(id) AS (SELECT item_id FROM runs"
            "  WHERE status IN ('PENDING', 'STARTED') AND steps IS NULL AND NOT dry_run"
            "  AND item_id IS NOT NULL),"
            " reached(id, is_below) AS (SELECT id, 0 FROM running"
            "  UNION SELECT item_id, 0 FROM open_debts"
            "   WHERE coalesce(behind, '') NOT IN ('WAITING', 'STEPPING')"
            "  UNION SELECT follower_id, 1 FROM reached CROSS JOIN followers ON datasource_id = id"
            "  UNION SELECT target_id, 1 FROM reached CROSS JOIN links ON item_id = id"
            "   WHERE role IN ('writes', 'runs') AND target_id IS NOT NULL),"
            " owed AS (SELECT item_id, max(is_forced) AS is_forced,"
            "  iif(input_id IS NULL, 0, count(*)) AS changes"
            "  FROM open_debts WHERE behind IS NULL GROUP BY item_id, input_id)"
            " SELECT placed_items.*, max(is_forced) AS is_forced"
            " FROM owed CROSS JOIN placed_items ON id = item_id"
            " WHERE kind = ?1 AND id NOT IN running GROUP BY id"
            " HAVING max(changes) >= " MOST_CHANGES_WAITED
            "  OR id NOT IN (SELECT id FROM reached WHERE is_below) ORDER BY id",
            kind->name),
        error);
}

/* `run_id` is the run that pays it, or 0 if none does. */
static bool settle(Transaction *transaction, const Item *debtor, int64_t run_id, GError **error)
{
    TRY(catalog_run(transaction,
                    SQL("INSERT OR IGNORE INTO run_causes SELECT debts.run_id, runs.id"
                        " FROM debts JOIN runs ON runs.id = ?2"
                        " WHERE debts.item_id = ?1 AND debts.run_id IS NOT NULL",
                        debtor->id, run_id),
                    error));
    return catalog_run(transaction, SQL("DELETE FROM debts WHERE item_id = ?1", debtor->id), error);
}

/* It was built since, or an input was rolled back. What is below it may be behind all the same. */
static bool pass_on(Transaction *transaction, const Item *derived, int64_t built_by, GError **error)
{
    TRY(catalog_run(transaction,
                    SQL("INSERT INTO debts (item_id, run_id) SELECT DISTINCT follower_id, run_id"
                        " FROM debts JOIN followers ON datasource_id = item_id"
                        " WHERE item_id = ?1 AND follower_kind = 'datasource'",
                        derived->id),
                    error));
    return settle(transaction, derived, built_by, error);
}

/* Rebuilding it now would mix the old data of a failed rebuild with new data. */
static bool check_failure_above(Transaction *transaction, const Item *derived, int64_t *has_failure,
                                GError **error)
{
    return catalog_number(
        transaction,
        SQL("WITH RECURSIVE above(id) AS (SELECT ?1 UNION SELECT target_id"
            "  FROM above CROSS JOIN links ON item_id = id WHERE role = 'reads')"
            " SELECT 1 FROM above WHERE id <> ?1"
            " AND (SELECT has_moved FROM freshness WHERE datasource_id = id)"
            " AND EXISTS (SELECT 1 FROM links WHERE item_id = id AND role = 'reads')"
            " AND (SELECT status FROM runs WHERE item_id = above.id AND NOT dry_run"
            "  ORDER BY runs.id DESC LIMIT 1) IN ('FAILURE', 'CANCELLED')",
            derived->id),
        has_failure, error);
}

/* An input with neither data nor declared columns cannot be read yet. */
static bool check_empty_input(Transaction *transaction, const Item *derived, int64_t *has_empty,
                              GError **error)
{
    return catalog_number(
        transaction,
        SQL("SELECT 1 FROM links JOIN items ON items.id = target_id"
            " LEFT JOIN pointers ON datasource_id = target_id WHERE item_id = ?1 AND role = 'reads'"
            " AND snapshot_id IS NULL AND document -> '$.source.columns' IS NULL",
            derived->id),
        has_empty, error);
}

/* With the rights of its last editor, whom a refusal names: its readers may not know them. */
static bool launch_rebuild(Transaction *transaction, const Vault *vault, const Item *derived,
                           int64_t *run_id, GError **error)
{
    Attempt attempt = {transaction, vault, json_int(derived->row, "updated_by"), "rebuild",
                       derived};
    g_autoptr(GError) refusal = NULL;
    g_autoptr(Actor) editor = actor_load(transaction, attempt.user_id, &refusal);
    TRY(editor == NULL || rights_check_run(transaction, editor, derived->id, &refusal, error));
    if (refusal == NULL) {
        return run_launch_or_record(attempt, NULL, run_id, error);
    }
    g_autoptr(json_t) user = catalog_row(
        transaction, SQL("SELECT name FROM users WHERE id = ?1", attempt.user_id), error);
    TRY(user);
    g_autofree char *why =
        editor == NULL ? g_strdup("was deactivated")
                       : g_strdup_printf("no longer has the right %s that it takes",
                                         json_string_value(error_attachment(refusal, "right")));
    g_clear_error(&refusal);
    error_set(&refusal, ERROR_FORBIDDEN, NULL,
              "It is rebuilt with the rights of its last editor, %s, who %s. Save any change to "
              "it, such as to its description, to have it rebuilt with yours.",
              json_text(user, "name"), why);
    return run_record_refusal(attempt, refusal, run_id, error);
}

static bool pay_rebuild(Transaction *transaction, const Vault *vault, const Item *derived,
                        GError **error)
{
    g_autoptr(json_t) data = catalog_row(
        transaction,
        SQL("SELECT has_moved OR is_edited AS is_behind, run_id FROM freshness"
            " JOIN pointers USING (datasource_id) JOIN snapshots ON snapshots.id = snapshot_id"
            " WHERE freshness.datasource_id = ?1",
            derived->id),
        error);
    TRY(data);
    bool is_forced = json_int(derived->row, "is_forced") != 0;
    if (!is_forced && json_is_object(data) && !json_int(data, "is_behind")) {
        return pass_on(transaction, derived, json_int(data, "run_id"), error);
    }
    /* In each case it is owed again once that input gets a snapshot. */
    int64_t is_premature = origin_of(derived->document) != &derived_origin;
    TRY(is_premature || is_forced ||
        check_failure_above(transaction, derived, &is_premature, error));
    TRY(is_premature || json_is_object(data) ||
        check_empty_input(transaction, derived, &is_premature, error));
    int64_t run_id = 0;
    TRY(is_premature || launch_rebuild(transaction, vault, derived, &run_id, error));
    return settle(transaction, derived, run_id, error);
}

/* Whether the changes that set it off are still rebuilding something that its item reads. */
static bool check_inputs_rebuilding(Transaction *transaction, const Item *automation,
                                    int64_t *is_rebuilding, GError **error)
{
    return catalog_number(
        transaction,
        SQL("WITH RECURSIVE above(id) AS (SELECT ?1 UNION SELECT target_id"
            "  FROM above CROSS JOIN links ON item_id = id WHERE role IN ('reads', 'runs')),"
            " caused(id) AS (SELECT run_id FROM debts WHERE item_id = ?1"
            "  UNION SELECT run_id FROM caused CROSS JOIN run_causes ON cause_id = id)"
            " SELECT 1 FROM caused CROSS JOIN runs USING (id)"
            " WHERE trigger = 'rebuild' AND finished_at IS NULL AND item_id IN above",
            automation->id),
        is_rebuilding, error);
}

static bool pay_automation(Transaction *transaction, const Vault *vault, const Item *automation,
                           GError **error)
{
    int64_t is_on = 0;
    TRY(catalog_number(
        transaction,
        SQL("SELECT 1 FROM triggers WHERE item_id = ?1 AND off_reason IS NULL", automation->id),
        &is_on, error));
    if (!is_on || json_flag(automation->document, "paused")) {
        return settle(transaction, automation, 0, error);
    }
    int64_t is_early = 0;
    bool is_held = false;
    TRY(check_inputs_rebuilding(transaction, automation, &is_early, error));
    TRY(is_early || hold_if_at_limit(transaction, automation, &is_held, error));
    if (is_early || is_held) {
        return true;
    }
    Firing firing;
    TRY(trigger_fire(transaction, vault, automation, &firing, error));
    return firing.busy_id != 0 || settle(transaction, automation, firing.run_id, error);
}

typedef bool (*Payment)(Transaction *transaction, const Vault *vault, const Item *debtor,
                        GError **error);

/* Returns how many there were in `*count`. */
static bool pay_each(Transaction *transaction, const Vault *vault, const Kind *kind, Payment pay,
                     size_t *count, GError **error)
{
    g_autoptr(json_t) rows = list_payable(transaction, kind, error);
    TRY(rows);
    *count = json_array_size(rows);
    JSON_EACH (row, rows) {
        g_autoptr(Item) debtor = item_from_row(row);
        TRY(pay(transaction, vault, debtor, error));
    }
    return true;
}

bool debts_pay(Transaction *transaction, const Vault *vault, GError **error)
{
    TRY(holds_release(transaction, error));
    int64_t has_debts = 0;
    TRY(catalog_number(transaction, SQL("SELECT 1 FROM debts LIMIT 1"), &has_debts, error));
    if (!has_debts) {
        return true;
    }
    /* Automations come in a round of their own, once every rebuild that can run is under way. */
    size_t count = 0;
    TRY(pay_each(transaction, vault, &datasource_kind, pay_rebuild, &count, error));
    return count > 0 ||
           pay_each(transaction, vault, &automation_kind, pay_automation, &count, error);
}
