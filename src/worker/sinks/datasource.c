/* A datasource's next snapshot: {mode, keys, order_by, sorted, current, copy_to}.
 *
 * The input is read once, straight into a Parquet file. Every check reads the files, so what was
 * checked is what is published. */
#include "worker/formats/parquet_write.h"
#include "worker/sinks/contract.h"
#include "worker/sinks/copy.h"
#include "worker/sinks/difference.h"
#include "worker/sinks/draft.h"
#include "worker/sinks/in_bucket.h"
#include "worker/sinks/keys.h"
#include "worker/sinks/merge.h"
#include "worker/sinks/overlap.h"
#include "worker/sources/incremental.h"

static bool is_upsert(const Sink *sink)
{
    return json_text_is(sink->plan, "mode", "upsert");
}

static bool fail_in_field(GError **error, const char *field)
{
    error_attach(error, "field", json_string(field));
    return false;
}

/* `order_by`, with each column as the input spells it. */
static json_t *resolve_sort_keys(const Sink *sink, GError **error)
{
    g_autoptr(json_t) sort_keys = json_array();
    JSON_EACH (key, json_member(sink->plan, "order_by")) {
        const json_t *column = relation_column(sink->input, json_text(key, "column"), error);
        TRY(column != NULL || fail_in_field(error, "order_by"));
        json_array_append_new(sort_keys, json_pack("{ss sb}", "column", json_text(column, "name"),
                                                   "descending", json_flag(key, "descending")));
    }
    return g_steal_pointer(&sort_keys);
}

static json_t *resolve_keys(const Sink *sink, GError **error)
{
    json_t *keys = keys_resolve(sink->input, json_member(sink->plan, "keys"), error);
    TRY(keys != NULL || fail_in_field(error, "keys"));
    return keys;
}

static bool check_datasource(Job *job, Sink *sink, GError **error)
{
    TRY(parquet_check_columns(sink->input->columns, error));
    g_autoptr(json_t) sort_keys = resolve_sort_keys(sink, error);
    TRY(sort_keys);
    g_autoptr(json_t) keys = resolve_keys(sink, error);
    TRY(keys);
    if (is_upsert(sink) && json_array_size(keys) == 0) {
        return fail_field(error, ERROR_INVALID, "keys",
                          "An upsert needs keys: the columns that identify a row.");
    }
    return true;
}

/* NULL if there is none, or if it has no columns yet. */
static const json_t *current_snapshot(const Sink *sink)
{
    const json_t *current = json_member(sink->plan, "current");
    return json_array_size(json_member(current, "columns")) > 0 ? current : NULL;
}

/* The snapshot that the rows are added to, or NULL. */
static const json_t *accumulated(const Sink *sink)
{
    bool accumulates = is_upsert(sink) || json_text_is(sink->plan, "mode", "append");
    return accumulates ? current_snapshot(sink) : NULL;
}

static json_t *write_batch(Job *job, const Sink *sink, GError **error)
{
    g_autoptr(json_t) sort_keys = resolve_sort_keys(sink, error);
    TRY(sort_keys);
    if (sink->input->is_remote) {
        return in_bucket_write(job, sink->input, sort_keys, error);
    }
    g_autoptr(json_t) batch = draft_new(sink->input->columns, sort_keys);
    TRY(draft_write_file(job, batch, sink->input, !json_flag(sink->plan, "sorted"), error));
    return g_steal_pointer(&batch);
}

/* The batch holds the rows from the same bound on, or with no bound all of them. */
static json_t *apply_increment(Job *job, const Sink *sink, const json_t *batch, GError **error)
{
    const json_t *incremental = json_member(sink->plan, "incremental");
    g_autoptr(Relation) rows = draft_open(job, batch, error);
    TRY(rows && incremental_check_rows(job, incremental, rows, error));
    g_autoptr(json_t) keys = keys_resolve(rows, json_member(incremental, "keys"), error);
    TRY(keys);
    TRY(json_array_size(keys) == 0 || keys_require_unique(job, rows, keys, error));

    const json_t *held = current_snapshot(sink);
    g_autofree char *bound = NULL;
    TRY(incremental_find_bound(job, incremental, held, &bound, error));
    if (bound == NULL) {
        return json_share(batch);
    }
    g_autofree char *column = sql_format("{name}", json_text(incremental, "column"));
    g_autofree char *range = incremental_range(column, bound);
    Replaced replaced = json_array_size(keys) > 0 ? (Replaced){keys} : (Replaced){.range = range};
    g_autoptr(json_t) fresh = NULL;
    TRY(overlap_remove(job, held, batch, replaced, &fresh, error));
    return fresh != NULL ? merge_batch(job, held, fresh, (Replaced){0}, error)
                         : merge_batch(job, held, batch, replaced, error);
}

static json_t *apply_mode(Job *job, const Sink *sink, const json_t *batch, const json_t *keys,
                          GError **error)
{
    if (json_member(sink->plan, "incremental") != NULL) {
        return apply_increment(job, sink, batch, error);
    }
    if (is_upsert(sink)) {
        g_autoptr(Relation) rows = in_bucket_open(job, sink, batch, error);
        TRY(rows && keys_require_unique(job, rows, keys, error));
    }
    const json_t *held = accumulated(sink);
    if (held == NULL) {
        return json_share(batch);
    }
    bool replaces = is_upsert(sink) || json_flag(sink->plan, "replaces_keys");
    Replaced replaced = {.keys = replaces ? keys : NULL};
    return sink->input->is_remote ? in_bucket_merge(job, held, batch, replaced.keys, error)
                                  : merge_batch(job, held, batch, replaced, error);
}

static bool report_difference(Job *job, Sink *sink, const Relation *after, const json_t *keys,
                              GError **error)
{
    g_autoptr(Relation) before = NULL;
    if (current_snapshot(sink) != NULL) {
        before = draft_open(job, current_snapshot(sink), error);
        TRY(before);
    }
    json_t *difference = difference_find(job, before, after, keys, error);
    TRY(difference);
    json_object_set_new(sink->output, "difference", difference);
    return true;
}

static bool prepare_datasource(Job *job, Sink *sink, GError **error)
{
    TRY(!sink->input->is_remote || in_bucket_settle(job, sink, accumulated(sink), error));
    g_autoptr(json_t) batch = write_batch(job, sink, error);
    TRY(batch && sink_admit_rows(sink, json_int(batch, "rows"), error));
    if (sink_is_skipped(sink)) {
        return true;
    }
    g_autoptr(json_t) keys = resolve_keys(sink, error);
    TRY(keys);
    g_autoptr(json_t) draft = apply_mode(job, sink, batch, keys, error);
    TRY(draft);
    json_object_set(sink->output, "snapshot", draft);

    /* Opening the draft fetches the files that it keeps. */
    bool is_dry = json_flag(job->request, "dry_run");
    g_autoptr(Relation) rows = NULL;
    if (is_dry || json_array_size(json_member(sink->plan, "contract")) > 0) {
        rows = in_bucket_open(job, sink, draft, error);
        TRY(rows && contract_enforce(job, sink, rows, error));
    }
    TRY(copy_prepare(job, sink, draft, error));
    if (is_dry) {
        return report_difference(job, sink, rows, keys, error);
    }
    job_set_phase(job, "saving");
    return draft_sync(job, draft, error);
}

const SinkType datasource_sink = {
    .type = "datasource",
    .check = check_datasource,
    .takes_remote = in_bucket_is_possible,
    .prepare = prepare_datasource,
    .deliver = copy_deliver,
};
