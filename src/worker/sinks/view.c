/* A database's view of the flow's own query: {connection, view}. The server makes that connection
 * the flow's engine. */
#include "worker/remote/fetch.h"
#include "worker/remote/tables.h"
#include "worker/sinks/contract.h"

static char *view_statement(Job *job, const Sink *sink, GError **error)
{
    if (!sink_is_on_engine(job, sink) ||
        job->remote->translator->dialect->computing->view == NULL) {
        return fail_field_null(
            error, ERROR_INVALID, "connection",
            "A view's connection must be the flow's engine. Choose the same for both.");
    }
    return remote_view_statement(job->remote, sink->input, json_text(sink->plan, "view"), error);
}

static bool check_view(Job *job, Sink *sink, GError **error)
{
    g_autofree char *statement = view_statement(job, sink, error);
    return statement != NULL;
}

static bool prepare_view(Job *job, Sink *sink, GError **error)
{
    int64_t rows = 0;
    TRY(fetch_count(job, sink->input, NULL, &rows, error) && sink_admit_rows(sink, rows, error));
    return sink_is_skipped(sink) || contract_enforce(job, sink, sink->input, error);
}

static bool deliver_view(Job *job, Sink *sink, GError **error)
{
    job_set_phase(job, "replacing the view");
    return remote_replace_view(job->remote, sink->input, json_text(sink->plan, "view"), error);
}

const SinkType view_sink = {
    .type = "view",
    .check = check_view,
    .takes_remote = sink_is_on_engine,
    .statement = view_statement,
    .prepare = prepare_view,
    .deliver = deliver_view,
};
