/* The job `analyze`: each node's columns, and every mistake that does not follow from another. */
#include "worker/engine/params.h"
#include "worker/flow/flow.h"
#include "worker/flow/lineage.h"
#include "worker/flow/statements.h"
#include "worker/jobs/jobs.h"
#include "worker/remote/remote.h"
#include "worker/sinks/sink.h"

static void collect_error(json_t *errors, GError **error)
{
    if (*error != NULL) {
        json_array_append_new(errors, error_to_json(*error));
        g_clear_error(error);
    }
}

static bool check_sink(Job *job, Flow *flow, const json_t *plan, json_t *columns, GError **error)
{
    const Step *input = flow_step(flow, json_text(plan, "input"));
    if (input == NULL || input->output == NULL || json_flag(plan, "broken")) {
        return true;
    }
    if (json_text(plan, "node") != NULL) {
        json_object_set(columns, json_text(plan, "node"), input->output->columns);
    }
    const SinkType *type = sink_type(plan, error);
    TRY(type);
    g_autoptr(json_t) output = json_object();
    Sink sink = {.plan = plan, .input = input->output, .output = output};
    return type->check == NULL || type->check(job, &sink, error) || flow_blame(flow, plan, error);
}

static json_t *trace_sinks(const Flow *flow, const json_t *sinks)
{
    json_t *lineage = json_array();
    JSON_EACH (sink, sinks) {
        const Step *input = flow_step(flow, json_text(sink, "input"));
        bool is_known = input != NULL && input->output != NULL;
        json_t *entry =
            json_pack("{so}", "columns", is_known ? lineage_to_json(input->output) : json_null());
        json_share_member(entry, sink, "node");
        json_array_append_new(lineage, entry);
    }
    return lineage;
}

static json_t *analyze_plan(Job *job, const json_t *plan)
{
    json_t *columns = json_object();
    json_t *errors = json_array();
    g_autoptr(GError) error = NULL;
    params_define(job, plan, &error);
    collect_error(errors, &error);

    JobMark before_engine = job_mark(job);
    remote_begin(job, plan, false, &error);
    collect_error(errors, &error);

    g_autoptr(Flow) flow = flow_new(job, plan, FLOW_CHECK, NULL);
    const GPtrArray *steps = flow_steps(flow);
    for (guint i = 0; i < steps->len; i++) {
        Step *step = steps->pdata[i];
        if (flow_compile(flow, step, &error) && step->output != NULL) {
            json_object_set(columns, step_id(step), step->output->columns);
        }
        collect_error(errors, &error);
    }
    JSON_EACH (sink, json_member(plan, "sinks")) {
        check_sink(job, flow, sink, columns, &error);
        collect_error(errors, &error);
    }
    json_t *result = json_pack("{so so}", "columns", columns, "errors", errors);
    if (json_flag(plan, "lineage")) {
        json_object_set_new(result, "lineage", trace_sinks(flow, json_member(plan, "sinks")));
    }
    if (json_flag(plan, "compile") && json_array_size(errors) == 0) {
        json_put(result, "statements", flow_statements(job, flow, plan, &error));
        collect_error(errors, &error);
    }
    job_release_between(job, before_engine, job_mark(job));
    return result;
}

static json_t *perform_analyze(Job *job, GError **error)
{
    g_autoptr(json_t) results = json_array();
    JSON_EACH (plan, json_member(job->request, "plans")) {
        json_array_append_new(results, analyze_plan(job, plan));
        TRY(job_check(job, error));
    }
    return json_pack("{sO}", "results", results);
}

const JobType analyze_job = {.name = "analyze", .perform = perform_analyze};
