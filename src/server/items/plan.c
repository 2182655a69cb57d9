#include "server/items/plan.h"

#include "common/clock.h"
#include "common/params.h"
#include "common/schema/shapes.h"
#include "common/settings.h"
#include "common/text.h"
#include "server/catalog/items.h"

static void set_value(json_t *param, const json_t *value)
{
    g_autofree char *text = json_scalar_to_text(value);
    json_set_text(param, "value", text);
}

json_t *plan_new(const json_t *document)
{
    json_t *declared = json_member(document, "params");
    json_t *params = declared != NULL ? json_deep_copy(declared) : json_object();
    const char *name = NULL;
    json_t *param = NULL;
    json_object_foreach (params, name, param) {
        set_value(param, json_member(param, "default"));
    }
    return json_pack("{s[] s[] so ss}", "nodes", "sinks", "params", params, "zone",
                     json_text_or(document, "zone", settings()->timezone));
}

static json_t *last_node_id(const json_t *plan)
{
    const json_t *nodes = json_member(plan, "nodes");
    return json_member(json_array_get(nodes, json_array_size(nodes) - 1), "id");
}

static json_t *plan_add_node(json_t *plan, const char *op)
{
    json_t *nodes = json_member(plan, "nodes");
    json_t *input = g_str_equal(op, "source") ? NULL : last_node_id(plan);
    /* No table can have this id, since no path has two slashes in a row. */
    json_t *id = json_sprintf("//%zu", json_array_size(nodes));
    json_t *node =
        json_pack("{so ss sb s[O*]}", "id", id, "op", op, "unnamed", true, "inputs", input);
    json_array_append_new(nodes, node);
    return node;
}

json_t *plan_add_datasource(json_t *plan, int64_t id)
{
    json_t *node = plan_add_node(plan, "source");
    json_set_int(node, "datasource", id);
    return node;
}

json_t *plan_add_sink(json_t *plan, const char *type)
{
    json_t *sink =
        json_pack("{ss sO* sb}", "type", type, "input", last_node_id(plan), "unnamed", 1);
    json_array_append_new(json_member(plan, "sinks"), sink);
    return sink;
}

void plan_add_source(json_t *plan, json_t *source)
{
    json_object_set_new(plan_add_node(plan, "source"), "source", source);
}

void plan_add_query(json_t *plan, const char *sql, const json_t *bindings)
{
    json_t *inputs = json_array();
    const char *name = NULL;
    json_t *id = NULL;
    json_object_foreach ((json_t *)bindings, name, id) {
        json_set_text(plan_add_datasource(plan, json_integer_value(id)), "id", name);
        json_array_append_new(inputs, json_string(name));
    }
    json_t *node = plan_add_node(plan, "sql");
    json_set_text(node, "sql", sql);
    json_object_set_new(node, "inputs", inputs);
}

void plan_add_remote_query(json_t *plan, const char *sql, const json_t *connection)
{
    plan_add_source(
        plan, json_pack("{ss sO ss}", "type", "database", "connection", connection, "query", sql));
}

void plan_add_view(json_t *plan, const json_t *view)
{
    g_autoptr(json_t) chosen = json_object();
    for (const Field *field = view_shape.fields; field->name != NULL; field++) {
        json_share_member(chosen, view, field->name);
    }
    if (json_object_size(chosen) > 0) {
        json_object_update(plan_add_node(plan, "view"), chosen);
    }
}

void plan_set_audit(json_t *plan, const char *action, json_t *detail)
{
    json_object_set_new(plan, "audit", json_pack("{ss so*}", "action", action, "detail", detail));
}

void plan_add_warning(json_t *plan, json_t *message)
{
    if (json_member(plan, "warnings") == NULL) {
        json_put(plan, "warnings", json_array());
    }
    json_array_append_new(json_member(plan, "warnings"),
                          json_pack("{sn sn so}", "column", "count", "message", message));
}

static bool refuse_unknown_param(json_t *params, const char *name, GError **error)
{
    g_autofree const char **names = g_new0(const char *, json_object_size(params) + 1);
    size_t count = 0;
    for (void *at = json_object_iter(params); at != NULL; at = json_object_iter_next(params, at)) {
        names[count++] = json_object_iter_key(at);
    }
    g_autofree char *advice = text_suggestion(name, names);
    return fail_field(error, ERROR_INVALID, "params", "There is no param \"%s\".%s", name,
                      count > 0 ? advice : " Declare it under `params`.");
}

static bool set_params(json_t *params, json_t *given, GError **error)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (given, name, value) {
        TRY(json_member(params, name) != NULL || refuse_unknown_param(params, name, error));
        set_value(json_member(params, name), value);
    }
    json_object_foreach (params, name, value) {
        if (json_member(value, "value") == NULL) {
            return fail_field(error, ERROR_INVALID, "params",
                              "The param \"%s\" has no default. Give it a value.", name);
        }
        if (!param_check_value(value, error)) {
            error_attach(error, "field", json_sprintf("params.%s", name));
            return fail_within(error, "The param \"%s\": ", name);
        }
    }
    return true;
}

bool plan_set_options(json_t *plan, const json_t *options, GError **error)
{
    TRY(set_params(json_member(plan, "params"), json_member(options, "params"), error));
    json_set_flag(plan, "dry_run", json_flag(options, "dry_run"));
    return plan_set_as_of(plan, json_text(options, "as_of"), error);
}

bool plan_set_as_of(json_t *plan, const char *as_of, GError **error)
{
    if (as_of == NULL) {
        return true;
    }
    g_autoptr(GTimeZone) zone = zone_open(json_text(plan, "zone"), error);
    TRY(zone);
    Instant instant = 0;
    if (!instant_parse(as_of, zone, &instant, error)) {
        error_attach(error, "field", json_string("as_of"));
        return false;
    }
    g_autofree char *text = instant_to_text(instant);
    json_set_text(plan, "as_of", text);
    return true;
}

static void add_if_connected(json_t *users, json_t *candidate)
{
    if (json_member(candidate, "connection") != NULL) {
        json_array_append(users, candidate);
    }
}

json_t *plan_connection_users(const json_t *plan, bool delivering)
{
    json_t *users = json_array();
    add_if_connected(users, delivering ? NULL : json_member(plan, "engine"));
    JSON_EACH (step, json_member(plan, delivering ? "sinks" : "nodes")) {
        add_if_connected(users, step);
        add_if_connected(users, json_member(step, delivering ? "copy_to" : "source"));
    }
    return users;
}

static json_t *connection_ids(const json_t *plan, bool delivering)
{
    g_autoptr(json_t) users = plan_connection_users(plan, delivering);
    json_t *ids = json_array();
    JSON_EACH (user, users) {
        json_array_append(ids, json_member(user, "connection"));
    }
    return ids;
}

json_t *plan_needs(const json_t *plan)
{
    json_t *datasources = json_array();
    JSON_EACH (node, json_member(plan, "nodes")) {
        json_array_append(datasources, json_member(node, "datasource"));
    }
    return json_pack("{so so}", "datasources", datasources, "connections",
                     connection_ids(plan, false));
}

static bool require_on_each(Transaction *transaction, const Actor *actor, const json_t *ids,
                            Right right, const char *what, GError **error)
{
    JSON_EACH (id, actor->is_admin ? NULL : ids) {
        g_autofree char *path = item_last_path(transaction, json_integer_value(id), error);
        TRY(path != NULL && actor_require_on(actor, path, right, what, error));
    }
    return true;
}

bool needs_require(Transaction *transaction, const Actor *actor, const json_t *needs,
                   GError **error)
{
    TRY(require_on_each(transaction, actor, json_member(needs, "datasources"), RIGHT_VIEW,
                        "a datasource that it reads", error));
    return require_on_each(transaction, actor, json_member(needs, "connections"), RIGHT_CONNECT,
                           "a connection that it reads", error);
}

bool plan_require_deliveries(Transaction *transaction, const Actor *actor, const json_t *plan,
                             GError **error)
{
    g_autoptr(json_t) ids = connection_ids(plan, true);
    return require_on_each(transaction, actor, ids, RIGHT_CONNECT,
                           "a connection that it delivers to", error);
}
