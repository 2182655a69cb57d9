#include "server/runs/records.h"

#include "common/schema/field.h"
#include "server/catalog/items.h"
#include "server/items/plan.h"
#include "server/runs/finding.h"
#include "server/runs/groups.h"

#define VISIBLE_RUNS                                                                               \
    "SELECT runs.id, item_id, item_kind,"                                                          \
    " coalesce(ltrim(folders.path || '/' || items.name, '/'), item_path) AS item_path,"            \
    " item_version, status, trigger, users.name AS user, dry_run, params, as_of, engine,"          \
    " runs.created_at, started_at, resume_at, finished_at, failure, warnings, inputs, outputs,"    \
    " needs, steps FROM runs JOIN users ON users.id = user_id" WHERE_RUN_IS_VISIBLE

#define WITHHELD "The details need VIEW on all that the run read, and CONNECT on its connections."

bool run_has_ended(const json_t *run)
{
    return json_member(run, "finished_at") != NULL;
}

static void withhold_values(json_t *run)
{
    json_t *failure = json_member(run, "failure");
    const char *code = json_text_or(failure, "code", "");
    if (failure != NULL &&
        !g_strv_contains(CHOICES("cancelled", "time_limit", "interrupted"), code)) {
        json_put(run, "failure",
                 json_pack("{ss ss}", "detail", "The run failed. " WITHHELD, "code", code));
    }
    JSON_EACH (warning, json_member(run, "warnings")) {
        json_set_text(warning, "message", "The run left a warning. " WITHHELD);
        json_set_text(warning, "column", NULL);
    }
    JSON_EACH (output, json_member(run, "outputs")) {
        json_object_del(output, "contract");
        json_object_del(output, "difference");
    }
    json_put(run, "params", json_object());
}

/* Follows a datasource that has moved since, and hides one that the actor may not view. */
static bool present_output(Transaction *transaction, const Actor *actor, json_t *output,
                           GError **error)
{
    if (actor->is_admin || !json_text_is(output, "type", "datasource")) {
        return true;
    }
    int64_t id = json_int(output, "datasource_id");
    g_autofree char *path = id != 0 ? item_last_path(transaction, id, error)
                                    : g_strdup(json_text_or(output, "target", ""));
    TRY(path);
    if (!actor_may_at(actor, path, RIGHT_VIEW)) {
        json_set_text(output, "target", NULL);
        json_object_del(output, "datasource_id");
        json_object_del(output, "contract");
    }
    return true;
}

static json_t *present_inputs(Transaction *transaction, const Actor *actor, const json_t *inputs,
                              GError **error)
{
    g_autoptr(json_t) shown = json_array();
    JSON_EACH (input, inputs) {
        int64_t id = json_int(input, "datasource");
        g_autofree char *path = item_last_path(transaction, id, error);
        TRY(path);
        if (actor_may_at(actor, path, RIGHT_VIEW)) {
            json_put(
                input, "datasource",
                json_pack("{sI ss ss}", "id", (json_int_t)id, "kind", "datasource", "path", path));
            json_array_append(shown, input);
        }
    }
    return g_steal_pointer(&shown);
}

static bool present(Transaction *transaction, const Actor *actor, json_t *run, GError **error)
{
    if (!needs_require(transaction, actor, json_member(run, "needs"), NULL)) {
        withhold_values(run);
    }
    JSON_EACH (output, json_member(run, "outputs")) {
        TRY(present_output(transaction, actor, output, error));
    }
    TRY(json_put(run, "inputs",
                 present_inputs(transaction, actor, json_member(run, "inputs"), error)));
    json_put(run, "item",
             json_pack("{sO? sO sO}", "id", json_member(run, "item_id"), "kind",
                       json_member(run, "item_kind"), "path", json_member(run, "item_path")));
    json_set_text(run, "error", json_text(json_member(run, "failure"), "detail"));
    json_put(run, "progress", json_null());
    for (const char *const *key = CHOICES("item_id", "item_kind", "item_path", "needs"); *key;
         key++) {
        json_object_del(run, *key);
    }
    return group_present(transaction, actor, run, error);
}

json_t *run_describe(Transaction *transaction, const Actor *actor, int64_t id, GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(actor);
    g_autoptr(json_t) run =
        catalog_row(transaction, SQL(VISIBLE_RUNS " AND runs.id = ?2", viewable, id), error);
    if (json_is_null(run)) {
        return fail_null(error, ERROR_NOT_FOUND, "There is no run %" G_GINT64_FORMAT ".", id);
    }
    TRY(run != NULL && present(transaction, actor, run, error));
    return g_steal_pointer(&run);
}

/* The key has the actor's rights, not its id, as they may be those of an earlier moment. */
json_t *run_poll(Transaction *transaction, const Actor *actor, int64_t id, GError **error)
{
    g_autofree char *rights = actor->is_admin ? g_strdup("all") : json_to_text(actor->grants);
    g_autofree char *key = g_strdup_printf("run %" G_GINT64_FORMAT " %s", id, rights);
    return catalog_recall(transaction, key)
               ?: catalog_remember(transaction, key, run_describe(transaction, actor, id, error));
}

json_t *run_describe_latest(Transaction *transaction, const Actor *actor, int64_t item_id,
                            GError **error)
{
    int64_t id = 0;
    TRY(catalog_number(
        transaction,
        SQL("SELECT id FROM runs WHERE item_id = ?1 AND NOT dry_run ORDER BY id DESC LIMIT 1",
            item_id),
        &id, error));
    return id != 0 ? run_describe(transaction, actor, id, error) : json_null();
}

json_t *runs_list(Transaction *transaction, const Actor *actor, const json_t *filter, Page page,
                  GError **error)
{
    g_autoptr(json_t) list = runs_find(transaction, actor, filter, page, error);
    JSON_EACH (id, json_member(list, "items")) {
        json_t *run = run_describe(transaction, actor, json_integer_value(id), error);
        TRY(run);
        json_array_set_new(json_member(list, "items"), id_index, run);
    }
    return g_steal_pointer(&list);
}
