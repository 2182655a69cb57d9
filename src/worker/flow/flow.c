#include "worker/flow/flow.h"

#include "worker/flow/node.h"
#include "worker/remote/remote.h"

struct Flow {
    Job *job;
    const json_t *plan;
    FlowPurpose purpose;
    GHashTable *nodes; /* by id */
    GHashTable *steps; /* by id; NULL while a node's inputs are being added */
    GPtrArray *order;
    json_t *examined; /* NULL unless it is traced */
};

void flow_free(Flow *flow)
{
    g_hash_table_unref(flow->nodes);
    g_hash_table_unref(flow->steps);
    g_ptr_array_unref(flow->order);
    json_decref(flow->examined);
    g_free(flow);
}

const GPtrArray *flow_steps(const Flow *flow)
{
    return flow->order;
}

Step *flow_step(const Flow *flow, const char *id)
{
    return id != NULL ? g_hash_table_lookup(flow->steps, id) : NULL;
}

/* The step of a node, added after its inputs. NULL if the node is missing or reads itself, which
 * the server reports, and lets pass only in unfinished work. */
static Step *add_step(Flow *flow, const char *id)
{
    const json_t *node = id != NULL ? g_hash_table_lookup(flow->nodes, id) : NULL;
    if (node == NULL || g_hash_table_contains(flow->steps, id)) {
        return flow_step(flow, id);
    }
    g_hash_table_insert(flow->steps, (char *)id, NULL);
    Step *step = step_new(flow->job, node, node_type(json_text(node, "op")));
    step->examined = flow->examined;
    step->is_live = json_text_is(json_member(node, "source"), "type", "live_table");
    JSON_EACH (input_id, json_member(node, "inputs")) {
        Step *input = add_step(flow, json_string_value(input_id));
        if (input != NULL) {
            g_ptr_array_add(step->inputs, input);
            step->is_live = step->is_live || input->is_live;
        } else {
            step->type = NULL;
        }
    }
    if (json_flag(node, "broken")) {
        step->type = NULL;
    }
    g_hash_table_insert(flow->steps, (char *)id, step);
    g_ptr_array_add(flow->order, step);
    return step;
}

/* From the last step to the first, tells each what its readers need of it. */
static void pass_needs_back(Flow *flow)
{
    for (guint i = flow->order->len; i-- > 0;) {
        Step *step = flow->order->pdata[i];
        const NodeType *type = step->type;
        if (type == NULL) {
            continue;
        }
        bool may_read = json_flag(flow->plan, "use_data") &&
                        (!step->is_live || json_flag(flow->plan, "compile"));
        step->has_rows = step->has_rows || flow->purpose == FLOW_RUN ||
                         (may_read && type->needs_rows != NULL && type->needs_rows(step->node));
        for (guint j = 0; j < step->inputs->len; j++) {
            Step *input = step_input(step, j);
            input->readers++;
            input->has_rows = input->has_rows || step->has_rows;
            input->needs_order = input->needs_order || !type->ignores_order;
        }
    }
}

/* A table or a view has no order of rows, and another engine would sort them in vain. */
static bool is_in_database(const json_t *sink)
{
    return json_text_is(sink, "type", "table") || json_text_is(sink, "type", "view");
}

Flow *flow_new(Job *job, const json_t *plan, FlowPurpose purpose, GError **error)
{
    g_autoptr(Flow) flow = g_new0(Flow, 1);
    *flow = (Flow){
        .job = job,
        .plan = plan,
        .purpose = purpose,
        .nodes = g_hash_table_new(g_str_hash, g_str_equal),
        .steps = g_hash_table_new(g_str_hash, g_str_equal),
        .order = g_ptr_array_new_with_free_func((GDestroyNotify)step_free),
        .examined = purpose == FLOW_REHEARSE || json_flag(plan, "lineage") ? json_object() : NULL,
    };
    JSON_EACH (node, json_member(plan, "nodes")) {
        g_hash_table_insert(flow->nodes, (char *)json_text_or(node, "id", ""), node);
    }
    JSON_EACH (node, purpose == FLOW_CHECK ? json_member(plan, "nodes") : NULL) {
        add_step(flow, json_text(node, "id"));
    }
    JSON_EACH (sink, json_member(plan, "sinks")) {
        Step *input = add_step(flow, json_text(sink, "input"));
        if (input != NULL) {
            input->readers++;
            input->needs_order = input->needs_order || job->remote == NULL || !is_in_database(sink);
        } else if (purpose == FLOW_RUN) {
            return fail_null(error, ERROR_INVALID, "An output reads no node. Give it one input.");
        }
    }
    pass_needs_back(flow);
    return g_steal_pointer(&flow);
}

json_t *flow_examined(const Flow *flow)
{
    return flow->examined;
}

bool flow_lacks_fault(const GError *error)
{
    return error_code(error) == ERROR_QUERY && error_attachment(error, "field") == NULL;
}

bool flow_find_fault(Flow *flow, GError **error)
{
    TRY(flow_lacks_fault(*error) && flow->job->remote == NULL);
    for (guint i = 0; i < flow->order->len; i++) {
        const Step *step = flow->order->pdata[i];
        for (guint j = 0; step->has_rows && j < step->probes->len; j++) {
            const Probe *probe = step->probes->pdata[j];
            g_autofree char *query =
                sql_format("SELECT max(hash(COLUMNS(*))) FROM ({sql}\n)", probe->query);
            g_autoptr(GError) cause = NULL;
            if (!engine_execute(flow->job->engine, query, &cause)) {
                g_clear_error(error);
                g_propagate_error(error, g_steal_pointer(&cause));
                fail_in_field(error, "%s", probe->field);
                fail_in_step(error, step);
                return true;
            }
        }
    }
    return false;
}

static bool has_known_inputs(const Step *step)
{
    for (guint i = 0; i < step->inputs->len; i++) {
        TRY(step_input(step, i)->output);
    }
    return true;
}

static bool compile_step(Step *step, GError **error)
{
    TRY(node_check_inputs(step, error));
    if (!has_known_inputs(step)) {
        return step->type->check_alone == NULL || step->type->check_alone(step, error);
    }
    for (guint i = 0; i < step->inputs->len; i++) {
        step->weight += step_input(step, i)->weight;
        step->is_unsteady = step->is_unsteady || step_input(step, i)->is_unsteady;
    }
    step->output = step->inputs->len > 0 ? step_input(step, 0)->output : NULL;
    TRY(step->type->compile(step, error));
    bool is_shared = step->output != NULL && step->readers > 1;
    if (is_shared && step_is_remote(step) && step->has_rows && step->inputs->len > 0) {
        return remote_store(step->job->remote, step->output, error);
    }
    return !is_shared || step_keep(step, error);
}

bool flow_compile(Flow *flow, Step *step, GError **error)
{
    if (step->type != NULL && !compile_step(step, error)) {
        if (!flow_find_fault(flow, error)) {
            fail_in_step(error, step);
        }
        step->output = NULL;
        g_ptr_array_set_size(step->probes, 0);
        return false;
    }
    if (step->output == NULL && flow->purpose == FLOW_RUN) {
        error_set(error, ERROR_INVALID, NULL, "It is unfinished, or its input has no data yet.");
        return fail_in_step(error, step);
    }
    return true;
}

bool flow_compile_all(Flow *flow, GError **error)
{
    for (guint i = 0; i < flow->order->len; i++) {
        TRY(flow_compile(flow, flow->order->pdata[i], error));
    }
    return true;
}

bool flow_blame(Flow *flow, const json_t *sink, GError **error)
{
    const Step *input = flow_step(flow, json_text(sink, "input"));
    bool is_unnamed = json_flag(sink, "unnamed") || json_flag(input->node, "unnamed");
    if (flow->job->remote != NULL) {
        remote_blame(flow->job->remote, error);
    }
    if (flow->purpose == FLOW_RUN && flow_find_fault(flow, error)) {
        return false;
    }
    return fail_in_node(error, is_unnamed ? NULL : json_text(sink, "node"));
}
