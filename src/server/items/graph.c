#include "server/items/graph.h"

#include "common/settings.h"
#include "common/text.h"
#include "server/items/plan.h"

bool graph_check_size(const json_t *nodes, GError **error)
{
    if ((int64_t)json_array_size(nodes) > settings()->max_nodes) {
        g_autofree char *most = text_count(settings()->max_nodes, "node");
        return fail_field(error, ERROR_LIMIT, "nodes",
                          "A flow has at most %s (MILLRACE_MAX_NODES). Split it in two.", most);
    }
    return true;
}

static bool is_output(const json_t *node)
{
    return json_text_is(node, "op", "output");
}

json_t *graph_spell_inputs(const json_t *nodes)
{
    json_t *spelled = nodes != NULL ? json_deep_copy(nodes) : json_array();
    const char *last = NULL;
    JSON_EACH (node, spelled) {
        if (json_member(node, "inputs") == NULL) {
            bool has_input = last != NULL && !json_text_is(node, "op", "source");
            json_object_set_new(node, "inputs", has_input ? json_pack("[s]", last) : json_array());
        }
        last = is_output(node) ? last : json_text(node, "id");
    }
    return spelled;
}

typedef struct {
    const json_t *nodes;
    json_t *by_id;
    json_t *faults;
    json_t *visited; /* by id: false while its inputs are being visited */
    GPtrArray *trail;
} Inspection;

G_GNUC_PRINTF(4, 5)
static void add_fault(Inspection *inspection, const json_t *node, const char *field,
                      const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    const char *id = json_text_or(node, "id", "");
    g_autoptr(GError) error = NULL;
    error_set(&error, ERROR_INVALID, field, "Node \"%s\", field \"%s\": %s", id, field, message);
    error_attach(&error, "node", json_from_text(id));
    json_array_append_new(inspection->faults, error_to_json(error));
}

static void check_inputs(Inspection *inspection, const json_t *node)
{
    const json_t *inputs = json_member(node, "inputs");
    if (is_output(node) && json_array_size(inputs) != 1) {
        add_fault(inspection, node, "inputs", "This output node takes one input, but has %zu.",
                  json_array_size(inputs));
    }
    JSON_EACH (input, inputs) {
        const char *id = json_string_value(input);
        const json_t *read = json_member(inspection->by_id, id);
        if (read == NULL) {
            g_autofree const char **ids = json_texts(inspection->nodes, "id");
            g_autofree char *advice = text_suggestion(id, ids);
            add_fault(inspection, node, "inputs", "There is no node \"%s\".%s", id, advice);
        } else if (is_output(read)) {
            add_fault(inspection, node, "inputs",
                      "\"%s\" is an output, and passes no rows on. Read its input instead.", id);
        }
    }
}

static void check_source(Inspection *inspection, const json_t *node)
{
    bool has_connection = json_member(node, "connection") != NULL;
    bool has_table = json_text_or(node, "table", "")[0] != '\0';
    if (!json_text_is(node, "op", "source") || json_flag(node, "broken")) {
        return;
    }
    if ((json_member(node, "datasource") != NULL) == (has_connection || has_table)) {
        add_fault(inspection, node, "datasource",
                  "A source reads either a `datasource`, or a `table` of a `connection`. Give one "
                  "of the two.");
    } else if (has_connection != has_table) {
        add_fault(inspection, node, has_table ? "connection" : "table",
                  "A live table needs both its `connection` and its `table`.");
    }
}

static void report_cycle(Inspection *inspection, const json_t *node)
{
    const GPtrArray *trail = inspection->trail;
    g_autoptr(GString) way = g_string_new(json_text(node, "id"));
    for (guint i = trail->len; i-- > 0;) {
        g_string_append_printf(way, " → %s", json_text(trail->pdata[i], "id"));
        if (trail->pdata[i] == node) {
            break;
        }
    }
    add_fault(inspection, node, "inputs", "The nodes form a cycle: %s. Remove one of those inputs.",
              way->str);
}

static void find_cycles(Inspection *inspection, const char *id)
{
    json_t *node = json_member(inspection->by_id, id);
    const json_t *is_done = json_member(inspection->visited, id);
    if (json_is_false(is_done)) {
        report_cycle(inspection, node);
    }
    if (node == NULL || is_done != NULL) {
        return;
    }
    json_set_flag(inspection->visited, id, false);
    g_ptr_array_add(inspection->trail, node);
    JSON_EACH (input, json_member(node, "inputs")) {
        find_cycles(inspection, json_string_value(input));
    }
    g_ptr_array_remove_index(inspection->trail, inspection->trail->len - 1);
    json_set_flag(inspection->visited, id, true);
}

static void check_target(Inspection *inspection, const json_t *node)
{
    const json_t *target = json_member(json_member(node, "to"), "datasource");
    JSON_EACH (other, target != NULL ? inspection->nodes : NULL) {
        if (other == node) {
            return;
        }
        if (json_equal(target, json_member(json_member(other, "to"), "datasource"))) {
            add_fault(inspection, node, "to.datasource",
                      "The node \"%s\" writes this datasource too. Combine their rows with a "
                      "union, or choose another name.",
                      json_text_or(other, "id", ""));
            return;
        }
    }
}

json_t *graph_faults(const json_t *nodes)
{
    g_autoptr(json_t) by_id = json_object();
    g_autoptr(json_t) visited = json_object();
    g_autoptr(GPtrArray) trail = g_ptr_array_new();
    Inspection inspection = {nodes, by_id, json_array(), visited, trail};
    JSON_EACH (node, nodes) {
        const char *id = json_text_or(node, "id", "");
        if (json_member(by_id, id) != NULL) {
            add_fault(&inspection, node, "id", "Another node has this id. Give each its own.");
        }
        json_object_set(by_id, id, node);
    }
    JSON_EACH (node, nodes) {
        check_inputs(&inspection, node);
        check_source(&inspection, node);
        check_target(&inspection, node);
        find_cycles(&inspection, json_text_or(node, "id", ""));
    }
    return inspection.faults;
}

static json_t *output_to_sink(const json_t *node)
{
    json_t *to = json_member(node, "to");
    json_t *sink = to != NULL ? json_copy(to) : json_object();
    json_set_text(sink, "node", json_text(node, "id"));
    json_object_set(sink, "input", json_array_get(json_member(node, "inputs"), 0));
    json_share_member(sink, node, "contract");
    json_share_member(sink, node, "if_empty");
    json_share_member(sink, node, "broken");
    return sink;
}

/* A view is its database's own query, so with no engine chosen that database is it. */
static void set_engine(json_t *plan, json_t *engine)
{
    json_t *of_view =
        json_member(json_find(json_member(plan, "sinks"), "type", "view"), "connection");
    if (engine != NULL || of_view != NULL) {
        json_put(plan, "engine",
                 json_pack("{sO sb}", "connection", engine != NULL ? engine : of_view,
                           "is_for_view", engine == NULL || json_equal(engine, of_view)));
    }
}

json_t *graph_to_plan(const json_t *document, EngineChoice choice)
{
    json_t *plan = plan_new(document);
    g_autoptr(json_t) nodes = graph_spell_inputs(json_member(document, "nodes"));
    JSON_EACH (node, nodes) {
        if (is_output(node)) {
            json_array_append_new(json_member(plan, "sinks"), output_to_sink(node));
        } else {
            json_array_append(json_member(plan, "nodes"), node);
        }
    }
    json_t *production =
        choice == ENGINE_PRODUCTION ? json_member(document, "production_engine") : NULL;
    set_engine(plan, production != NULL ? production : json_member(document, "engine"));
    return plan;
}

static void keep_with_inputs(const json_t *nodes, const char *id, json_t *kept)
{
    json_t *node = json_find(nodes, "id", id);
    if (node == NULL || json_member(kept, id) != NULL) {
        return;
    }
    json_object_set(kept, id, node);
    JSON_EACH (input, json_member(node, "inputs")) {
        keep_with_inputs(nodes, json_string_value(input), kept);
    }
}

/* The node whose rows those of `id` are: itself, or an output's input. */
static json_t *find_rows_of(const json_t *plan, const char *id, GError **error)
{
    const json_t *nodes = json_member(plan, "nodes");
    if (id == NULL && json_array_size(nodes) > 0) {
        return json_array_get(nodes, json_array_size(nodes) - 1);
    }
    id = id != NULL ? id : "";
    const json_t *sink = json_find(json_member(plan, "sinks"), "node", id);
    json_t *node = json_find(nodes, "id", sink != NULL ? json_text_or(sink, "input", "") : id);
    if (node != NULL) {
        return node;
    }
    if (sink != NULL) {
        return fail_field_null(error, ERROR_INVALID, "node",
                               "The output \"%s\" has no input. Connect one.", id);
    }
    g_autofree const char **ids = json_texts(nodes, "id");
    g_autofree char *advice = text_suggestion(id, ids);
    return fail_field_null(error, ERROR_INVALID, "node", "There is no node \"%s\".%s", id, advice);
}

bool graph_narrow(json_t *plan, const char *id, GError **error)
{
    json_t *last = find_rows_of(plan, id, error);
    TRY(last);
    g_autoptr(json_t) kept = json_object();
    keep_with_inputs(json_member(plan, "nodes"), json_text_or(last, "id", ""), kept);
    json_t *nodes = json_array();
    JSON_EACH (node, json_member(plan, "nodes")) {
        bool is_read = node != last && json_member(kept, json_text_or(node, "id", "")) != NULL;
        json_array_append(nodes, is_read ? node : NULL);
    }
    json_array_append(nodes, last);
    json_put(plan, "nodes", nodes);
    json_array_clear(json_member(plan, "sinks"));
    return true;
}
