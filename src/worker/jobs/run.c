/* The job `run`: from sources through nodes to sinks. */
#include "common/faults.h"
#include "worker/engine/params.h"
#include "worker/flow/flow.h"
#include "worker/flow/live_tables.h"
#include "worker/jobs/jobs.h"
#include "worker/remote/remote.h"
#include "worker/scripts/script.h"
#include "worker/sinks/sink.h"

typedef struct {
    json_t *plan;
    Flow *flow;
    JobMark before_sources;
    JobMark after_sources;
    Sink *sinks;
    const SinkType **types;
    size_t count;
} Run;

static void run_free(void *data)
{
    Run *run = data;
    for (size_t i = 0; i < run->count; i++) {
        json_decref(run->sinks[i].output);
    }
    g_clear_pointer(&run->flow, flow_free);
    json_decref(run->plan);
    g_free(run->sinks);
    g_free(run->types);
    g_free(run);
}

static bool compile_flow(Job *job, Run *run, GError **error)
{
    run->flow = flow_new(job, run->plan, FLOW_RUN, error);
    TRY(run->flow);
    run->before_sources = job_mark(job);
    bool is_compiled = flow_compile_all(run->flow, error);
    run->after_sources = job_mark(job);
    return is_compiled;
}

static bool check_sinks(Job *job, Run *run, GError **error)
{
    const json_t *plans = json_member(run->plan, "sinks");
    run->count = json_array_size(plans);
    run->sinks = g_new0(Sink, run->count);
    run->types = g_new0(const SinkType *, run->count);
    for (size_t i = 0; i < run->count; i++) {
        const json_t *plan = json_array_get(plans, i);
        const SinkType *type = run->types[i] = sink_type(plan, error);
        TRY(type);
        Sink *sink = &run->sinks[i];
        sink->plan = plan;
        sink->input = flow_step(run->flow, json_text(plan, "input"))->output;
        sink->output = json_object();
        json_share_member(sink->output, plan, "node");
        TRY(type->check == NULL || type->check(job, sink, error) ||
            flow_blame(run->flow, plan, error));
    }
    return true;
}

static bool prepare_sinks(Job *job, Run *run, GError **error)
{
    for (size_t i = 0; i < run->count; i++) {
        Sink *sink = &run->sinks[i];
        sink->earlier_state = i > 0 ? run->sinks[i - 1].state : NULL;
        const SinkType *type = run->types[i];
        bool stays =
            !sink->input->is_remote || (type->takes_remote && type->takes_remote(job, sink));
        bool is_here = stays || sink_fetch_input(job, sink, run->count == 1, error);
        TRY((is_here && type->prepare(job, sink, error)) ||
            flow_blame(run->flow, sink->plan, error));
        TRY(fault_point("worker.first_prepared", error));
    }
    return true;
}

static bool tell_server(Job *job, const char *event, const Sink *sink, GError **error)
{
    g_autoptr(json_t) message = json_pack("{ss sO}", "event", event, "output", sink->output);
    json_share_member(message, sink->plan, "node");
    g_autoptr(json_t) reply = job_ask(job, message, error);
    return reply != NULL;
}

/* Has the server switch the datasources, then delivers what it asks for. */
static bool commit_and_deliver(Job *job, Run *run, GError **error)
{
    json_t *outputs = json_array();
    for (size_t i = 0; i < run->count; i++) {
        json_array_append(outputs, run->sinks[i].output);
    }
    g_autoptr(json_t) prepared =
        json_pack("{ss so sO}", "event", "prepared", "outputs", outputs, "warnings", job->warnings);
    g_autoptr(json_t) reply = job_ask(job, prepared, error);
    TRY(reply);

    for (size_t i = 0; i < run->count; i++) {
        Sink *sink = &run->sinks[i];
        const char *node = json_text_or(sink->plan, "node", "");
        if (run->types[i]->deliver != NULL && json_has_text(json_member(reply, "deliver"), node)) {
            TRY(tell_server(job, "delivering", sink, error));
            TRY(fault_point("worker.delivering", error));
            TRY(run->types[i]->deliver(job, sink, error) ||
                flow_blame(run->flow, sink->plan, error));
            crash_point("worker.delivered");
            TRY(tell_server(job, "delivered", sink, error));
        }
    }
    return true;
}

static json_t *compute(Job *job, Run *run, const json_t *plan, GError **error)
{
    run->plan = live_tables_narrow(job, plan, error);
    TRY(run->plan);
    bool is_prepared = compile_flow(job, run, error) && check_sinks(job, run, error) &&
                       prepare_sinks(job, run, error);

    /* A database's read locks would stop a delivery to the very table that was read. */
    job_release_between(job, run->before_sources, run->after_sources);
    TRY(is_prepared || live_tables_blame(job, run->plan, error));
    if (job->remote != NULL) {
        remote_stop_reading(job->remote);
    }
    if (json_flag(job->request, "interactive") && run->count > 0) {
        return json_incref(run->sinks[0].output);
    }
    TRY(commit_and_deliver(job, run, error));
    return json_pack("{sO*}", "pause", json_member(plan, "pause"));
}

static json_t *perform_run(Job *job, GError **error)
{
    const json_t *plan =
        json_member(job->request, "script") ? script_perform(job, error) : job->request;
    TRY(plan);

    /* What sources and sinks defer may still refer to the run, so it is released after them. */
    Run *run = g_new0(Run, 1);
    job_defer(job, run_free, run);

    TRY(params_define(job, job->request, error));
    JobMark before_engine = job_mark(job);
    TRY(remote_begin(job, plan, !json_flag(job->request, "interactive"), error));
    json_t *result = compute(job, run, plan, error);
    if (job->remote != NULL) {
        /* Its tables go before the run is said to have ended. */
        job_release_between(job, before_engine, job_mark(job));
    }
    return result;
}

const JobType run_job = {.name = "run", .perform = perform_run};
