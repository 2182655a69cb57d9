/* A graph of nodes, from sources to outputs. */
#include "common/schema/shapes.h"
#include "server/catalog/paths.h"
#include "server/items/graph.h"
#include "server/items/kind.h"
#include "server/items/plan.h"

const Shape flow_shape = {
    .name = "Flow",
    .tag_value = "flow",
    .title = "Flow",
    .fields = FIELDS(
        PARAMS_FIELD, ZONE_FIELD, SCHEDULE_FIELD,
        ENGINE_FIELD("engine", "The database that computes it; by default Millrace's own DuckDB."),
        ENGINE_FIELD(
            "production_engine",
            "Computes it for run-now, schedules and groups, while the editor uses `engine`."),
        {"unfinished", FIELD_BOOLEAN, "Saves it unchecked. It cannot run meanwhile.",
         .editor = "hidden"},
        {"nodes", FIELD_OBJECT, "Its steps.", FIELD_LIST, .required = true, .shape = &node_shape}),
};

static bool check_views(const json_t *document, GError **error)
{
    g_autoptr(json_t) plan = graph_to_plan(document, ENGINE_PRODUCTION);
    const json_t *engine = json_member(json_member(plan, "engine"), "connection");
    JSON_EACH (sink, json_member(plan, "sinks")) {
        if (json_text_is(sink, "type", "view") &&
            !json_equal(json_member(sink, "connection"), engine)) {
            return fail_field(error, ERROR_INVALID, "nodes",
                              "The output \"%s\" is a view, which its own database computes, and "
                              "the flow has another engine. Move it to a flow of its own.",
                              json_text(sink, "node"));
        }
    }
    return true;
}

static bool check_flow(const Change *change, GError **error)
{
    TRY(graph_check_size(json_member(change->document, "nodes"), error));
    if (json_flag(change->document, "unfinished")) {
        return true;
    }
    g_autoptr(json_t) nodes = graph_spell_inputs(json_member(change->document, "nodes"));
    g_autoptr(json_t) faults = graph_faults(nodes);
    TRY(json_array_size(faults) == 0 || error_from_json(json_array_get(faults, 0), error));
    return check_views(change->document, error);
}

static json_t *outline_flow(const Item *item)
{
    return json_flag(item->document, "unfinished")
               ? NULL
               : graph_to_plan(item->document, ENGINE_PRODUCTION);
}

static json_t *outline_finished(const Item *item, EngineChoice choice, GError **error)
{
    if (json_flag(item->document, "unfinished")) {
        return fail_null(error, ERROR_INVALID,
                         "\"%s\" was saved unfinished. Finish it, and save it again.", item->path);
    }
    return graph_to_plan(item->document, choice);
}

static bool publish_last_step(json_t *plan, const char *wanted, GError **error)
{
    bool has_outputs = json_array_size(json_member(plan, "sinks")) > 0;
    if (wanted == NULL) {
        return has_outputs || fail(error, ERROR_INVALID,
                                   "This flow has no Output node. Add one, or give a name to "
                                   "publish its last step as (`--as`, or `publish_as`).");
    }
    if (has_outputs) {
        return fail_field(error, ERROR_INVALID, "publish_as",
                          "This flow has Output nodes, which say where it writes. Only a flow "
                          "without any can publish its last step.");
    }
    g_autofree char *path = path_parse_named(wanted, error);
    TRY(path);
    json_t *sink = plan_add_sink(plan, "datasource");
    json_set_text(sink, "datasource", path);
    json_set_text(sink, "mode", "replace");
    return true;
}

static json_t *plan_flow(const Item *item, const json_t *options, GError **error)
{
    EngineChoice choice =
        json_text_is(options, "engine", "editor") ? ENGINE_EDITOR : ENGINE_PRODUCTION;
    g_autoptr(json_t) plan = outline_finished(item, choice, error);
    TRY(plan != NULL && publish_last_step(plan, json_text(options, "publish_as"), error));
    JSON_EACH (sink, json_member(plan, "sinks")) {
        json_set_int(sink, "writer", item->id);
    }
    plan_set_audit(plan, "flow.run", NULL);
    return g_steal_pointer(&plan);
}

static json_t *plan_flow_rows(const Item *item, const json_t *options, GError **error)
{
    g_autoptr(json_t) plan = outline_finished(item, ENGINE_EDITOR, error);
    TRY(plan != NULL && graph_narrow(plan, json_text(options, "node"), error));
    return g_steal_pointer(&plan);
}

const Kind flow_kind = {
    .name = "flow",
    .noun = "flow",
    .route = "flows",
    .shape = &flow_shape,
    .check_change = check_flow,
    .outline = outline_flow,
    .plan = plan_flow,
    .rows = plan_flow_rows,
};
