/* The editor's questions about a flow that is not saved, and may be unfinished. */
#include "common/schema/shapes.h"
#include "server/api/answers.h"
#include "server/api/looking.h"
#include "server/api/route.h"
#include "server/items/bind.h"
#include "server/items/destinations/destination.h"
#include "server/items/graph.h"
#include "server/items/plan.h"
#include "server/items/sketch.h"

static const Shape sketch_shape = {
    .name = "FlowSketch",
    .fields = FIELDS({"path", FIELD_TEXT, "Where the flow is or will be."},
                     {"nodes", FIELD_ANY, "Its nodes, which may have mistakes.", FIELD_LIST,
                      .required = true, .may_be_empty = true},
                     PARAMS_FIELD, ZONE_FIELD, AS_OF_FIELD,
                     ENGINE_FIELD("engine", "The database that computes it; by default DuckDB."),
                     {"node", FIELD_TEXT, "The node to look at; by default the last."}),
};

static const Shape sketch_page_shape = {
    .name = "FlowSketchPage",
    .base = &sketch_shape,
    .fields = FIELDS(PAGE_FIELDS),
};

static const Shape flow_check_shape = {
    .name = "FlowCheck",
    .fields =
        FIELDS({"columns", FIELD_ANY, "A list of columns for each node whose columns are known.",
                FIELD_MAP, ALWAYS},
               {"outputs", FIELD_OBJECT, "Where each output would go now.", ALWAYS_LIST,
                .shape = &run_output_shape},
               {"errors", FIELD_OBJECT, "Each mistake.", ALWAYS_LIST, .shape = &error_shape}),
};

static const Shape statement_shape = {
    .name = "FlowStatement",
    .fields =
        FIELDS({"node", FIELD_TEXT, "The output, or if there is none the node asked for.", ALWAYS},
               {"sql", FIELD_TEXT, "What gives its rows.", ALWAYS}),
};

static const Shape compiled_shape = {
    .name = "CompiledFlow",
    .fields = FIELDS({"engine", FIELD_TEXT, "The engine's type, such as duckdb or trino.", ALWAYS},
                     {"statements", FIELD_OBJECT, "One for each output.", ALWAYS_LIST,
                      .shape = &statement_shape}),
};

/* Adds the plan's mistakes to `faults`. */
static json_t *plan_sketch(const Request *request, Transaction *transaction, json_t *faults,
                           GError **error)
{
    g_autoptr(json_t) plan =
        sketch_to_plan(transaction, request->actor, request->body, faults, error);
    TRY(plan != NULL && plan_set_as_of(plan, json_text(request->body, "as_of"), error));
    return g_steal_pointer(&plan);
}

static json_t *bind_sketch(const Request *request, json_t *faults, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    g_autoptr(json_t) plan = plan_sketch(request, transaction, faults, error);
    TRY(plan);
    json_set_flag(plan, "use_data", true);
    Binder binder = {transaction, request->core->services.vault, request->actor, .is_check = true};
    return plan_bind(binder, plan, error);
}

/* The bound plan, with the worker's `result`. Adds every mistake to `faults`. */
static json_t *analyze_sketch(Request *request, bool compiles, json_t *faults, GError **error)
{
    const Services *services = &request->core->services;
    g_autoptr(Lease) lease = lease_begin(services->leases);
    g_autoptr(json_t) plan = bind_sketch(request, faults, error);
    TRY(plan);
    json_set_flag(plan, "compile", compiles);
    json_share_member(plan, request->body, "node");
    lease_narrow(lease, plan);
    g_autoptr(json_t) plans = json_pack("[O]", plan);
    g_autoptr(json_t) results =
        plans_analyze(services->desk, request_client(request), plans, error);
    TRY(results);
    const json_t *result = json_array_get(results, 0);
    json_array_extend(faults, json_member(result, "errors"));
    json_put(plan, "result", json_share(result));
    return g_steal_pointer(&plan);
}

static json_t *compile_flow(Request *request, GError **error)
{
    g_autoptr(json_t) faults = json_array();
    g_autoptr(json_t) plan = analyze_sketch(request, true, faults, error);
    TRY(plan != NULL &&
        (json_array_size(faults) == 0 || error_from_json(json_array_get(faults, 0), error)));
    const json_t *engine = json_member(json_member(plan, "engine"), "connection");
    return json_pack("{ss sO}", "engine", json_text_or(engine, "type", "duckdb"), "statements",
                     json_member(json_member(plan, "result"), "statements"));
}

static json_t *check_flow(Request *request, GError **error)
{
    g_autoptr(json_t) faults = json_array();
    g_autoptr(json_t) plan = analyze_sketch(request, false, faults, error);
    TRY(plan);
    const json_t *result = json_member(plan, "result");
    g_autofree char *name = g_path_get_basename(json_text_or(request->body, "path", "flow"));
    json_set_text(plan, "name", name);
    return json_pack("{sO so sO}", "columns", json_member(result, "columns"), "outputs",
                     destinations_foresee(plan, faults), "errors", faults);
}

/* Only the mistakes in what the node reads stand in the way. */
static json_t *plan_node(const Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    g_autoptr(json_t) faults = json_array();
    g_autoptr(json_t) plan = plan_sketch(request, transaction, faults, error);
    TRY(plan != NULL && graph_narrow(plan, json_text(request->body, "node"), error));
    JSON_EACH (fault, faults) {
        bool is_needed =
            json_find(json_member(plan, "nodes"), "id", json_text_or(fault, "node", ""));
        TRY(!is_needed || error_from_json(fault, error));
    }
    return g_steal_pointer(&plan);
}

static json_t *preview_node(Request *request, GError **error)
{
    return look_at_rows(request, plan_node(request, error), false, error);
}

static json_t *profile_node(Request *request, GError **error)
{
    return look_through(request, plan_node(request, error), "profile", NULL, error);
}

const Route flow_routes[] = {
    {"POST", "/api/flows/check", check_flow, "Each node's columns, and every mistake.",
     .only_reads = true, .body = &sketch_shape, .answer = &flow_check_shape},
    {"POST", "/api/flows/compile", compile_flow, "The SQL that its engine is given.",
     .only_reads = true, .body = &sketch_shape, .answer = &compiled_shape},
    {"POST", "/api/flows/preview", preview_node, "A page of a node's rows.", .only_reads = true,
     .body = &sketch_page_shape, .answer = &rows_shape},
    {"POST", "/api/flows/profile", profile_node, "A profile of a node's columns, on all rows.",
     .only_reads = true, .body = &sketch_shape, .answer = &profile_shape},
    {0},
};
