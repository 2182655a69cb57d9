/* A database's table: {connection, table, mode, keys, where, post_sql}.
 *
 * The database is not touched before the delivery, so a dry run needs no right to it. If it is the
 * flow's engine, the rows wait there in a table of the run's, and never leave it. */
#include "worker/remote/fetch.h"
#include "worker/remote/tables.h"
#include "worker/sinks/contract.h"
#include "worker/sinks/draft.h"
#include "worker/sinks/keys.h"
#include "worker/sinks/table_where.h"

static bool is_mode(const Sink *sink, const char *mode)
{
    return json_text_is(sink->plan, "mode", mode);
}

static bool fail_in_field(GError **error, const char *field)
{
    error_attach(error, "field", json_string(field));
    return false;
}

static json_t *resolve_keys(const Sink *sink, GError **error)
{
    json_t *keys = keys_resolve(sink->input, json_member(sink->plan, "keys"), error);
    TRY(keys != NULL || fail_in_field(error, "keys"));
    return keys;
}

/* An analysis may know no connection. */
static bool check_names(const Sink *sink, GError **error)
{
    const json_t *connection = json_member(sink->plan, "connection");
    if (json_text(connection, "type") == NULL) {
        return true;
    }
    const Database *database = database_of(connection, error);
    TRY(database);
    g_autoptr(TableName) table =
        table_name_parse(database->dialect, connection, json_text(sink->plan, "table"), error);
    return table != NULL && writer_check_names(database->dialect, sink->input->columns, error);
}

static bool check_table(Job *job, Sink *sink, GError **error)
{
    g_autoptr(json_t) keys = resolve_keys(sink, error);
    TRY(keys);
    const char *where = json_text(sink->plan, "where");
    Relation rows = *sink->input;
    rows.is_remote = sink_is_on_engine(job, sink);
    TRY(where == NULL ||
        table_where_check(job, where, is_mode(sink, "incremental") ? &rows : NULL, error) ||
        fail_in_field(error, "where"));
    return check_names(sink, error);
}

/* The rows are read several times. A file holds them in less memory than a kept relation. */
static Relation *store_rows(Job *job, Relation *rows, GError **error)
{
    g_autoptr(json_t) draft = draft_new(rows->columns, NULL);
    TRY(draft_write_file(job, draft, rows, false, error));
    return draft_open(job, draft, error);
}

static bool prepare_table(Job *job, Sink *sink, GError **error)
{
    sink->state = sink->input;
    if (sink->input->is_remote) {
        TRY(remote_store(job->remote, sink->input, error));
    } else if (!sink->input->is_kept) {
        sink->state = store_rows(job, sink->input, error);
        TRY(sink->state);
        job_defer(job, (GDestroyNotify)relation_free, sink->state);
    }
    const Relation *rows = sink->state;
    int64_t count = 0;
    TRY(fetch_count(job, rows, NULL, &count, error) && sink_admit_rows(sink, count, error));
    if (sink_is_skipped(sink)) {
        return true;
    }
    g_autoptr(json_t) keys = resolve_keys(sink, error);
    TRY(keys);
    TRY(!is_mode(sink, "upsert") || keys_require_unique(job, rows, keys, error));
    return contract_enforce(job, sink, rows, error);
}

static WriteMode write_mode(const Sink *sink)
{
    return json_array_size(json_member(sink->plan, "keys")) > 0 ? WRITE_UPSERT
           : is_mode(sink, "replace")                           ? WRITE_REPLACE
           : is_mode(sink, "recreate")                          ? WRITE_RECREATE
                                                                : WRITE_APPEND;
}

/* By now other outputs may have been written. */
static bool admit_matching_rows(Job *job, Sink *sink, const Relation *rows, GError **error)
{
    int64_t count = 0;
    TRY(fetch_count(job, rows, NULL, &count, error));
    if (sink_admit_rows(sink, count, NULL)) {
        return true;
    }
    json_set_int(sink->output, "rows", 0);
    return fail_field(error, ERROR_CONTRACT, "if_empty",
                      "No row of the result matches `where`, and if_empty is \"fail\". Check that "
                      "the inputs have new rows, or set it to \"write\" or \"skip\".");
}

static bool write_table(Job *job, Sink *sink, Target *target, GError **error)
{
    const char *where = json_text(sink->plan, "where");
    g_autoptr(json_t) keys = resolve_keys(sink, error);
    TRY(keys);
    g_autoptr(Relation) matching = NULL;
    g_autofree char *slice = NULL;
    if (is_mode(sink, "incremental")) {
        matching = table_where_filter(target, where, sink->state, error);
        TRY(matching != NULL || fail_in_field(error, "where"));
        TRY(admit_matching_rows(job, sink, matching, error));
        TRY(json_array_size(keys) == 0 || keys_require_unique(job, matching, keys, error));
    } else if (where != NULL) {
        slice = table_where_slice(target, where, error);
        TRY(slice != NULL || fail_in_field(error, "where"));
    }
    Change change = {
        .mode = write_mode(sink),
        .rows = matching != NULL ? matching : sink->state,
        .held = &remote_held_rows,
        .keys = keys,
        .slice = slice,
        .post_sql = json_text(sink->plan, "post_sql"),
        .count = json_int(sink->output, "rows"),
    };
    TRY(sink_is_skipped(sink) || writer_apply(target, &change, error));
    json_set_int(sink->output, "rows", change.count);
    return true;
}

static bool deliver_table(Job *job, Sink *sink, GError **error)
{
    job_set_phase(job, "waiting for the table");
    Session *engine = sink->input->is_remote ? job->remote->session : NULL;
    Target *target = target_open(job, json_member(sink->plan, "connection"), engine,
                                 json_text(sink->plan, "table"), error);
    TRY(target);
    bool is_written = write_table(job, sink, target, error);
    target_close(target);
    return is_written;
}

const SinkType table_sink = {
    .type = "table",
    .check = check_table,
    .takes_remote = sink_is_on_engine,
    .prepare = prepare_table,
    .deliver = deliver_table,
};
