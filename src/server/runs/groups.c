#include "server/runs/groups.h"

#include "common/text.h"
#include "server/items/plan.h"
#include "server/items/pushmail.h"
#include "server/items/runnable.h"
#include "server/runs/records.h"

#define PUSHMAIL_KIND "pushmail"

/* The group's options, with only the params that the item declares. */
static json_t *inherit_options(const json_t *plan, const Item *item)
{
    g_autoptr(json_t) own = kind_named(item->kind)->plan(item, NULL, NULL);
    json_t *params = json_object();
    const char *name = NULL;
    json_t *param = NULL;
    json_object_foreach (json_member(plan, "params"), name, param) {
        if (json_member(json_member(own, "params"), name) != NULL) {
            json_object_set(params, name, json_member(param, "value"));
        }
    }
    json_t *options = json_pack("{so}", "params", params);
    json_share_member(options, plan, "as_of");
    json_share_member(options, plan, "dry_run");
    json_share_member(options, plan, "full");
    return options;
}

bool group_set_apart(Transaction *transaction, int64_t run_id, const json_t *cell, GError **error)
{
    const char *kind = json_member(cell, "pushmail") != NULL ? PUSHMAIL_KIND : "cell";
    return catalog_run(
        transaction,
        SQL("UPDATE runs SET item_id = NULL, item_kind = ?2 WHERE id = ?1", run_id, kind), error);
}

static bool launch_pushmail(Launch launch, const json_t *group, const json_t *cell, int64_t *run_id,
                            GError **error)
{
    g_autoptr(json_t) plan = plan_new(group);
    for (const char *const *key = CHOICES("params", "as_of", "dry_run"); *key != NULL; key++) {
        json_share_member(plan, group, *key);
    }
    TRY(pushmail_plan(launch.transaction, json_member(cell, "pushmail"), plan, error));
    TRY(run_launch_plan(launch, plan, run_id, error));
    return group_set_apart(launch.transaction, *run_id, cell, error);
}

bool group_launch_cell(Launch launch, const json_t *plan, const json_t *cell, int64_t *run_id,
                       GError **error)
{
    launch.trigger = "group";
    if (json_member(cell, "pushmail") != NULL) {
        return launch_pushmail(launch, plan, cell, run_id, error);
    }
    g_autoptr(Item) item =
        item_load_to_run(launch.transaction, launch.actor, json_int(cell, "run"), error);
    TRY(item);
    Right right = json_flag(plan, "dry_run") ? RIGHT_VIEW : RIGHT_RUN;
    TRY(actor_require_on(launch.actor, item->path, right, "an item that it runs", error));
    g_autoptr(json_t) options = inherit_options(plan, item);
    launch.item = item;
    return run_launch(launch, options, run_id, error);
}

/* A run may give a value to a param that only a cell declares. */
static bool declare_cells_params(Launch launch, json_t *plan, json_t *given, GError **error)
{
    g_autoptr(json_t) names = catalog_values(launch.transaction,
                                             SQL("SELECT key FROM links JOIN items ON items.id = "
                                                 "target_id, json_each(document, '$.params')"
                                                 " WHERE item_id = ?1 AND role = 'runs'",
                                                 launch.item->id),
                                             error);
    TRY(names);
    json_t *params = json_member(plan, "params");
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (given, name, value) {
        if (json_member(params, name) == NULL && json_has_text(names, name)) {
            json_put(params, name, json_object());
        }
    }
    return true;
}

/* A cell whose item is running now will wait for its turn. */
static bool rehearse_cell(Launch launch, const json_t *plan, const json_t *cell, GError **error)
{
    TRY(catalog_run(launch.transaction, SQL("SAVEPOINT cell"), error));
    g_autoptr(GError) refusal = NULL;
    int64_t run_id = 0;
    group_launch_cell(launch, plan, cell, &run_id, &refusal);
    TRY(catalog_run(launch.transaction, SQL("ROLLBACK TO cell"), error));
    TRY(catalog_run(launch.transaction, SQL("RELEASE cell"), error));
    if (refusal != NULL && error_code(refusal) != ERROR_ALREADY_RUNNING) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return false;
    }
    return true;
}

bool group_launch(Launch launch, json_t *plan, const json_t *options, int64_t *run_id,
                  GError **error)
{
    if (json_member(options, "send_to_me") != NULL) {
        return fail_field(error, ERROR_INVALID, "send_to_me",
                          "Only a flow's email can be sent to you.");
    }
    TRY(declare_cells_params(launch, plan, json_member(options, "params"), error));
    TRY(plan_set_options(plan, options, error));
    json_share_member(plan, options, "full");
    g_autoptr(json_t) grid = json_array();
    JSON_EACH (step, json_member(plan, "steps")) {
        json_t *row = json_array();
        json_array_append_new(grid, row);
        JSON_EACH (cell, step) {
            TRY(rehearse_cell(launch, plan, cell, error) ||
                fail_in_cell(error, step_index, cell_index));
            json_array_append_new(row, json_pack("{sO*}", "item", json_member(cell, "run")));
        }
    }
    TRY(run_launch_plan(launch, plan, run_id, error));
    return catalog_run(launch.transaction,
                       SQL("UPDATE runs SET status = 'STARTED', started_at = now(0), steps = ?2"
                           " WHERE id = ?1",
                           *run_id, grid),
                       error);
}

bool group_end(Transaction *transaction, int64_t run_id, const GError *failure, GError **error)
{
    g_autoptr(json_t) described = failure != NULL ? error_to_json(failure) : NULL;
    return catalog_run(transaction,
                       SQL("UPDATE runs SET status = iif(?2 IS NULL, 'SUCCESS', 'FAILURE'),"
                           " failure = ?2, plan = NULL, finished_at = now(0) WHERE id = ?1",
                           run_id, described),
                       error);
}

/* The warnings themselves stay with the cell's run, whose own rights guard them. */
static void warn_of_cell(json_t *run, const json_t *cell, int64_t warning_count)
{
    const char *path = json_text(json_member(cell, "item"), "path");
    g_autofree char *name =
        path != NULL ? g_strdup_printf("\"%s\"", path) : g_strdup("The Pushmail");
    g_autofree char *count = text_count(warning_count, "warning");
    json_t *message = json_sprintf("%s left %s, in run %" G_GINT64_FORMAT ".", name, count,
                                   json_int(cell, "run_id"));
    json_array_append_new(json_member(run, "warnings"),
                          json_pack("{sn sn so}", "column", "count", "message", message));
}

static bool present_cell(Transaction *transaction, const Actor *actor, json_t *run, json_t *cell,
                         GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(actor);
    int64_t item_id = json_int(cell, "item");
    json_set_text(cell, "type", item_id != 0 ? "run" : PUSHMAIL_KIND);
    TRY(json_put(cell, "item",
                 catalog_row(transaction,
                             SQL("SELECT id, kind, path FROM placed_items WHERE id = ?1"
                                 " AND " SQL_MAY_VIEW("folder", "?2"),
                                 item_id, viewable),
                             error)));
    g_autoptr(json_t) own = catalog_row(
        transaction,
        SQL("SELECT status, json_array_length(warnings) AS warning_count FROM runs WHERE id = ?1",
            json_int(cell, "run_id")),
        error);
    TRY(own);
    json_set_text(cell, "status",
                  json_text_or(own, "status", run_has_ended(run) ? "SKIPPED" : "UPCOMING"));
    if (json_is_null(own) || (item_id != 0 && json_member(cell, "item") == NULL)) {
        json_put(cell, "run_id", json_null());
    } else if (json_int(own, "warning_count") > 0) {
        warn_of_cell(run, cell, json_int(own, "warning_count"));
    }
    return true;
}

/* The stored failure only points at the run that failed, which not everyone may see. */
static void explain_failure(Transaction *transaction, const Actor *actor, json_t *run)
{
    json_t *failure = json_member(run, "failure");
    g_autoptr(json_t) cause = run_describe(transaction, actor, json_int(failure, "run_id"), NULL);
    if (json_text(cause, "error") == NULL) {
        return;
    }
    const json_t *item = json_member(cause, "item");
    g_autofree char *name = json_text_is(item, "kind", PUSHMAIL_KIND)
                                ? g_strdup("The Pushmail")
                                : g_strdup_printf("\"%s\"", json_text(item, "path"));
    g_autofree char *detail =
        g_strdup_printf("%s %s: %s", json_text(failure, "detail"), name, json_text(cause, "error"));
    json_set_text(failure, "detail", detail);
    json_set_text(run, "error", detail);
}

bool group_present(Transaction *transaction, const Actor *actor, json_t *run, GError **error)
{
    const json_t *steps = json_member(run, "steps");
    if (steps == NULL) {
        json_object_del(run, "steps");
        return true;
    }
    size_t reached = 1;
    JSON_EACH (step, steps) {
        JSON_EACH (cell, step) {
            reached = json_member(cell, "run_id") != NULL ? step_index + 1 : reached;
            TRY(present_cell(transaction, actor, run, cell, error));
        }
    }
    size_t count = json_array_size(steps);
    if (!run_has_ended(run)) {
        json_put(run, "progress",
                 json_pack("{so si si}", "message", json_sprintf("step %zu of %zu", reached, count),
                           "rows", 0, "percent", (int)(100 * (reached - 1) / count)));
    }
    explain_failure(transaction, actor, run);
    return true;
}
