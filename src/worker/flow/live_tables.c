#include "worker/flow/live_tables.h"

#include "worker/engine/bound_plan.h"
#include "worker/flow/flow.h"

static json_t *live_source(const json_t *node)
{
    json_t *source = json_member(node, "source");
    return json_text_is(source, "type", "live_table") ? source : NULL;
}

/* Another engine reads its tables itself. */
static bool has_live_tables(const json_t *plan)
{
    TRY(json_member(plan, "engine") == NULL);
    JSON_EACH (node, json_member(plan, "nodes")) {
        if (live_source(node) != NULL) {
            return true;
        }
    }
    return false;
}

static void use_all(json_t *used, const Step *step)
{
    if (step != NULL && step->output != NULL) {
        json_object_update_new(used, origins_of_table(step->output->origins, 0));
    }
}

/* A step that cannot be compiled without rows, as after a pivot, may use all that it reads. A
 * mistake is left for the run to report, but a table that cannot be read need not be tried again.
 */
static bool rehearse(Flow *flow, json_t *used, GError **error)
{
    const GPtrArray *steps = flow_steps(flow);
    for (guint i = 0; i < steps->len; i++) {
        Step *step = steps->pdata[i];
        g_autoptr(GError) mistake = NULL;
        bool is_compiled = flow_compile(flow, step, live_source(step->node) ? error : &mistake);
        TRY(is_compiled || live_source(step->node) == NULL);
        bool is_unknown = !is_compiled || (step->output == NULL && step->made->len == 0);
        for (guint j = 0; is_unknown && j < step->inputs->len; j++) {
            use_all(used, step_input(step, j));
        }
    }
    return true;
}

static void list_wanted(const Step *step, const json_t *used)
{
    json_t *source = live_source(step->node);
    json_t *wanted = json_array();
    JSON_EACH (column, step->output->columns) {
        json_t *origin = json_array_get(step->output->origins, column_index);
        if (json_member(used, json_object_iter_key(json_object_iter(origin))) != NULL) {
            json_array_append(wanted, json_member(column, "name"));
        }
    }
    json_object_set(source, "columns", step->output->columns);
    json_object_set_new(source, "wanted", wanted);
}

json_t *live_tables_narrow(Job *job, const json_t *plan, GError **error)
{
    if (!has_live_tables(plan)) {
        return json_share(plan);
    }
    g_autoptr(json_t) narrowed = json_deep_copy(plan);
    g_autoptr(Flow) flow = flow_new(job, narrowed, FLOW_REHEARSE, NULL);
    json_t *used = flow_examined(flow);
    size_t warnings = json_array_size(job->warnings);
    TRY(rehearse(flow, used, error));
    job_drop_warnings_after(job, warnings);

    JSON_EACH (sink, json_member(narrowed, "sinks")) {
        use_all(used, flow_step(flow, json_text(sink, "input")));
    }
    JSON_EACH (node, json_member(narrowed, "nodes")) {
        const Step *step = flow_step(flow, json_text(node, "id"));
        if (step != NULL && step->output != NULL && live_source(node) != NULL) {
            list_wanted(step, used);
        }
    }
    return g_steal_pointer(&narrowed);
}

bool live_tables_blame(Job *job, const json_t *plan, GError **error)
{
    int64_t received = job_rows_received(job);
    if (!flow_lacks_fault(*error) || received == 0 || !has_live_tables(plan)) {
        return false;
    }
    g_autoptr(json_t) limited = json_deep_copy(plan);
    JSON_EACH (node, json_member(limited, "nodes")) {
        if (live_source(node) != NULL) {
            json_set_int(live_source(node), "limit", received);
        }
    }
    size_t warnings = json_array_size(job->warnings);
    JobMark before = job_mark(job);
    g_autoptr(Flow) flow = flow_new(job, limited, FLOW_RUN, NULL);
    g_autoptr(GError) cause = NULL;
    if (flow_compile_all(flow, &cause)) {
        flow_find_fault(flow, error);
    } else if (error_code(cause) == ERROR_QUERY) {
        g_clear_error(error);
        g_propagate_error(error, g_steal_pointer(&cause));
    }
    job_release_between(job, before, job_mark(job));
    job_drop_warnings_after(job, warnings);
    return false;
}
