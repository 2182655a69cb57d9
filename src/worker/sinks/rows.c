/* A page of rows: {offset, limit, strict, count}. */
#include "worker/sinks/rows.h"

#include "common/settings.h"
#include "common/text.h"
#include "worker/formats/json_write.h"
#include "worker/remote/fetch.h"
#include "worker/sinks/sink.h"
#include "worker/sql/builder.h"

static JsonFile *begin_result(Job *job, const Relation *relation, GError **error)
{
    g_autofree char *path = job_result_path(job);
    g_autoptr(JsonFile) file = json_file_create(job, path, error);
    TRY(file);
    g_autofree char *columns = json_to_text(relation->columns);
    g_autofree char *opening = g_strconcat("{\"columns\":", columns, ",\"rows\":", NULL);
    TRY(json_file_add_text(file, opening, error));
    return g_steal_pointer(&file);
}

static bool end_result(Job *job, JsonFile *file, const json_t *members, GError **error)
{
    g_autoptr(json_t) rest = json_deep_copy(members);
    json_object_set(rest, "warnings", job->warnings);
    json_object_set(rest, "detected", job->detected);
    g_autofree char *text = json_to_text(rest);
    text[0] = ',';
    return json_file_add_text(file, text, error);
}

bool rows_write_result(Job *job, const Relation *relation, const json_t *members, GError **error)
{
    g_autoptr(JsonFile) file = begin_result(job, relation, error);
    TRY(file);
    g_autofree char *query = sql_format("FROM {name}", relation->name);
    int64_t rows = 0;
    TRY(json_file_add_rows(file, query, relation->columns, ROWS_AS_ARRAYS, INT64_MAX, &rows,
                           error));
    return end_result(job, file, members, error);
}

static bool refuse_more_than(int64_t limit, GError **error)
{
    g_autofree char *most = text_count(limit, "row");
    return fail(error, ERROR_LIMIT,
                "The result has more than %s (MILLRACE_QUERY_ROWS). Add a LIMIT, ask for it a page "
                "at a time, or export it.",
                most);
}

static bool prepare_rows(Job *job, Sink *sink, GError **error)
{
    int64_t offset = json_int(sink->plan, "offset");
    int64_t limit =
        json_member(sink->plan, "limit") ? json_int(sink->plan, "limit") : settings()->query_rows;
    bool wants_total = json_flag(sink->plan, "count");
    TRY(!(wants_total && sink->input->is_stream) || relation_keep(job, sink->input, error));

    g_autoptr(JsonFile) file = begin_result(job, sink->input, error);
    TRY(file);
    g_autofree char *wanted = relation_page(sink->input, offset, limit + 1);
    g_autofree char *page = fetch_query(job, sink->input, wanted, error);
    TRY(page);
    int64_t rows = 0;
    TRY(json_file_add_rows(file, page, sink->input->columns, ROWS_AS_ARRAYS, limit, &rows, error));
    bool is_truncated = rows > limit;
    TRY(!(is_truncated && json_flag(sink->plan, "strict")) || refuse_more_than(limit, error));

    g_autoptr(json_t) members = json_pack("{sb}", "truncated", is_truncated);
    if (wants_total) {
        int64_t total = offset + rows;
        bool saw_the_end = !is_truncated && (rows > 0 || offset == 0);
        TRY(saw_the_end || fetch_count(job, sink->input, NULL, &total, error));
        json_set_int(members, "total", total);
    }
    json_set_int(sink->output, "rows", MIN(rows, limit));
    return end_result(job, file, members, error);
}

static bool always(Job *job, const Sink *sink)
{
    return true;
}

const SinkType rows_sink = {.type = "rows", .takes_remote = always, .prepare = prepare_rows};
