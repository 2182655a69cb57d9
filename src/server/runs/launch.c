#include "server/runs/launch.h"

#include "server/access/audit.h"
#include "server/items/bind.h"
#include "server/items/destinations/destination.h"
#include "server/items/destinations/email.h"
#include "server/items/plan.h"
#include "server/items/targets.h"
#include "server/runs/groups.h"

static bool is_datasource_sink(const json_t *sink)
{
    return json_text_is(sink, "type", "datasource");
}

bool run_require_rights(Transaction *transaction, const Actor *actor, int64_t item_id,
                        const json_t *plan, GError **error)
{
    bool is_dry = json_flag(plan, "dry_run");
    if (item_id != 0) {
        g_autoptr(Item) item =
            item_require(transaction, actor, NULL, item_id, is_dry ? RIGHT_VIEW : RIGHT_RUN, error);
        TRY(item);
    }
    g_autoptr(json_t) needs = plan_needs(plan);
    TRY(needs_require(transaction, actor, needs, error));
    if (is_dry) {
        return true;
    }
    JSON_EACH (sink, json_member(plan, "sinks")) {
        TRY(!is_datasource_sink(sink) || target_require_right(transaction, actor, sink, error));
    }
    return plan_require_deliveries(transaction, actor, plan, error);
}

static bool refuse_overlap(Launch launch, GError **error)
{
    int64_t first = 0;
    TRY(catalog_number(launch.transaction,
                       SQL("SELECT id FROM runs WHERE status IN ('PENDING', 'STARTED', 'WAITING')"
                           " AND +item_id = ?1 AND exclusive",
                           launch.item->id),
                       &first, error));
    if (first == 0) {
        return true;
    }
    error_set(error, ERROR_ALREADY_RUNNING, NULL,
              "\"%s\" is already running, as run %" G_GINT64_FORMAT ". Wait for it, or cancel it.",
              launch.item->path, first);
    error_attach(error, "run_id", json_integer(first));
    return false;
}

/* A difference, or a broken rule after an append, shows rows that the target held. */
static json_t *list_needs(const json_t *plan, const json_t *request)
{
    json_t *needs = plan_needs(plan);
    JSON_EACH (sink, json_member(request, "sinks")) {
        json_t *target = json_member(sink, "datasource");
        if (json_is_integer(target) && (json_flag(plan, "dry_run") || sink_accumulates(sink))) {
            json_array_append(json_member(needs, "datasources"), target);
        }
    }
    return needs;
}

static json_t *list_params(const json_t *plan)
{
    json_t *values = json_object();
    const char *name = NULL;
    json_t *param = NULL;
    json_object_foreach (json_member(plan, "params"), name, param) {
        json_set_text(values, name, json_text(param, "value"));
    }
    return values;
}

static bool insert_run(Launch launch, const json_t *plan, const json_t *request,
                       const json_t *outputs, int64_t *run_id, GError **error)
{
    const Item *item = launch.item;
    const char *path = item ? item->path : json_text(json_array_get(outputs, 0), "target");
    g_autoptr(json_t) run =
        json_pack("{sO? ss ss sO? ss so so}", "id", item ? json_member(item->row, "id") : NULL,
                  "kind", item ? item->kind : datasource_kind.name, "path", path, "version",
                  item ? json_member(item->row, "version") : NULL, "trigger", launch.trigger,
                  "params", list_params(plan), "needs", list_needs(plan, request));
    if (json_member(plan, "item_version") != NULL) {
        json_set_int(run, "version", json_int(plan, "item_version"));
    }
    bool is_dry = json_flag(plan, "dry_run");
    TRY(catalog_number(
        launch.transaction,
        SQL("INSERT INTO runs (item_id, item_kind, item_path, item_version, trigger, params, needs,"
            " user_id, status, dry_run, exclusive, as_of, plan, outputs, warnings, created_at)"
            " VALUES (?1 ->> 'id', ?1 ->> 'kind', ?1 ->> 'path', ?1 ->> 'version',"
            " ?1 ->> 'trigger', ?1 -> 'params', ?1 -> 'needs', ?2, 'PENDING', ?3, ?4, ?5, ?6, ?7,"
            " coalesce(?6 -> 'warnings', '[]'), now(0)) RETURNING id",
            run, launch.actor->id, is_dry, json_flag(plan, "exclusive") && !is_dry,
            json_text(plan, "as_of"), plan, outputs),
        run_id, error));

    const json_t *audit = json_member(plan, "audit");
    g_autoptr(json_t) detail = json_pack("{sI}", "run_id", (json_int_t)*run_id);
    json_object_update(detail, json_member(audit, "detail"));
    AuditEntry entry = {json_text(audit, "action"), path, json_int(run, "id"), detail};
    return is_dry || audit_record(launch.transaction, launch.actor, entry, error);
}

/* A dry run goes ahead where a name is taken, to show what overwriting would change. */
static void claim_targets_or_warn(Launch launch, json_t *plan)
{
    JSON_EACH (sink, json_member(plan, "sinks")) {
        g_autoptr(GError) refusal = NULL;
        if (is_datasource_sink(sink) &&
            target_require_right(launch.transaction, launch.actor, sink, NULL) &&
            !target_claim(launch.transaction, sink, &refusal)) {
            plan_add_warning(plan,
                             json_sprintf("A real run would be refused. %s", refusal->message));
        }
    }
}

/* An input with no data is left to the run if it is being filled, or if an earlier step of its
 * group may fill it. Else binding in earnest refuses it, as the run would. */
static bool require_data(Launch launch, const json_t *plan, const json_t *request, GError **error)
{
    JSON_EACH (node, g_str_equal(launch.trigger, "group") ? NULL : json_member(request, "nodes")) {
        int64_t is_empty = 0;
        TRY(json_member(node, "source") != NULL || json_member(node, "datasource") == NULL ||
            catalog_number(launch.transaction,
                           SQL("SELECT NOT EXISTS (SELECT 1 FROM debts WHERE item_id = ?1)"
                               " AND NOT EXISTS (SELECT 1 FROM runs INDEXED BY runs_under_way"
                               " WHERE item_id = ?1 AND finished_at IS NULL)",
                               json_int(node, "datasource")),
                           &is_empty, error));
        if (is_empty) {
            g_autoptr(json_t) bound =
                plan_bind((Binder){launch.transaction, launch.vault, launch.actor}, plan, error);
            return bound != NULL;
        }
    }
    return true;
}

bool run_launch_plan(Launch launch, json_t *plan, int64_t *run_id, GError **error)
{
    Transaction *transaction = launch.transaction;
    const Item *item = launch.item;
    TRY(run_require_rights(transaction, launch.actor, item ? item->id : 0, plan, error));
    if (json_flag(plan, "dry_run")) {
        claim_targets_or_warn(launch, plan);
    } else {
        TRY(item == NULL || !json_flag(plan, "exclusive") || refuse_overlap(launch, error));
        JSON_EACH (sink, json_member(plan, "sinks")) {
            TRY(!is_datasource_sink(sink) || target_claim(transaction, sink, error));
        }
    }
    json_set_text(plan, "name", item != NULL ? item->name : NULL);
    Binder binder = {transaction, launch.vault, launch.actor, .is_check = true};
    g_autoptr(json_t) request = plan_bind(binder, plan, error);
    TRY(request != NULL && plan_require_reach(request, error));
    TRY(require_data(launch, plan, request, error));
    g_autoptr(json_t) outputs = destinations_launch(request, error);
    return outputs != NULL && insert_run(launch, plan, request, outputs, run_id, error);
}

bool run_launch(Launch launch, const json_t *options, int64_t *run_id, GError **error)
{
    const Kind *kind = kind_named(launch.item->kind);
    if (kind->plan == NULL) {
        return fail(error, ERROR_INVALID, "\"%s\" is a %s, which does not run.", launch.item->path,
                    kind->noun);
    }
    if (json_member(options, "publish_as") != NULL && kind != &flow_kind) {
        return fail_field(error, ERROR_INVALID, "publish_as",
                          "Only a flow can publish its last step under another name.");
    }
    g_autoptr(json_t) plan = kind->plan(launch.item, options, error);
    if (json_member(plan, "steps") != NULL) {
        return group_launch(launch, plan, options, run_id, error);
    }
    TRY(plan != NULL && plan_set_options(plan, options, error));
    const char *node = json_text(options, "send_to_me");
    if (node != NULL) {
        TRY(email_send_to_actor(launch.transaction, launch.actor, plan, node, error));
        launch.trigger = "send_to_me";
    }
    return run_launch_plan(launch, plan, run_id, error);
}
