#include "worker/sinks/sink.h"

#include "worker/formats/json_write.h"
#include "worker/remote/fetch.h"
#include "worker/remote/remote.h"

extern const SinkType attachment_sink;
extern const SinkType chart_sink;
extern const SinkType compare_sink;
extern const SinkType contract_check_sink;
extern const SinkType contract_proposal_sink;
extern const SinkType datasource_sink;
extern const SinkType download_sink;
extern const SinkType email_sink;
extern const SinkType file_sink;
extern const SinkType profile_sink;
extern const SinkType rows_sink;
extern const SinkType table_sink;
extern const SinkType view_sink;

static const SinkType *const sink_types[] = {
    &attachment_sink,
    &chart_sink,
    &compare_sink,
    &contract_check_sink,
    &contract_proposal_sink,
    &datasource_sink,
    &download_sink,
    &email_sink,
    &file_sink,
    &profile_sink,
    &rows_sink,
    &table_sink,
    &view_sink,
    NULL,
};

const SinkType *sink_type(const json_t *plan, GError **error)
{
    for (const SinkType *const *each = sink_types; *each != NULL; each++) {
        if (json_text_is(plan, "type", (*each)->type)) {
            return *each;
        }
    }
    return fail_null(error, ERROR_INTERNAL, "This worker knows no sink of the type \"%s\".",
                     json_text_or(plan, "type", ""));
}

bool sink_admit_rows(Sink *sink, int64_t rows, GError **error)
{
    if (rows == 0 && json_text_is(sink->plan, "if_empty", "fail")) {
        return fail_field(error, ERROR_CONTRACT, "if_empty",
                          "The result is empty, and if_empty is \"fail\", so nothing was written. "
                          "Check the filters and the inputs, or set it to \"write\" or \"skip\".");
    }
    bool is_skipped = rows == 0 && json_text_is(sink->plan, "if_empty", "skip");
    json_set_text(sink->output, "status", is_skipped ? "skipped" : "prepared");
    json_set_int(sink->output, "rows", rows);
    return true;
}

bool sink_is_skipped(const Sink *sink)
{
    return json_text_is(sink->output, "status", "skipped");
}

bool sink_fetch_input(Job *job, Sink *sink, bool as_stream, GError **error)
{
    Relation *rows = fetch_relation(job, sink->input, as_stream, error);
    TRY(rows);
    job_defer(job, (GDestroyNotify)relation_free, rows);
    sink->input = rows;
    return true;
}

bool sink_is_on_engine(Job *job, const Sink *sink)
{
    return remote_is_connection(job, json_member(sink->plan, "connection"));
}

bool sink_write_result(Job *job, const json_t *result, GError **error)
{
    g_autofree char *path = job_result_path(job);
    g_autoptr(JsonFile) file = json_file_create(job, path, error);
    TRY(file);
    g_autofree char *text = json_to_text(result);
    return json_file_add_text(file, text, error);
}
