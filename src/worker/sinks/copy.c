#include "worker/sinks/copy.h"

#include <unistd.h>

#include "worker/formats/parquet_write.h"
#include "worker/sinks/draft.h"
#include "worker/sinks/outgoing.h"
#include "worker/stores/bucket.h"

/* A file that Trino wrote may have a column more, and its names in lower case. */
static bool has_own_names(Job *job, const json_t *draft, const char *file)
{
    g_autofree char *query =
        sql_format("FROM read_parquet({text}, hive_partitioning = false)", file);
    g_autoptr(json_t) stored = engine_describe(job->engine, query, NULL);
    g_autofree const char **stored_names = json_texts(stored, "name");
    g_autofree const char **names = json_texts(json_member(draft, "columns"), "name");
    return g_strv_equal(stored_names, names);
}

static bool write_copy(Job *job, const json_t *draft, const char *path, GError **error)
{
    const json_t *files = json_member(draft, "files");
    TRY(bucket_fetch(job, files, error));
    const char *first = json_text(json_array_get(files, 0), "path");
    if (json_array_size(files) == 1 && has_own_names(job, draft, first) && link(first, path) == 0) {
        return true;
    }
    g_autoptr(Relation) rows = draft_open(job, draft, error);
    int64_t count = 0;
    return rows != NULL && parquet_write(job, rows, NULL, path, &count, error);
}

bool copy_prepare(Job *job, Sink *sink, const json_t *draft, GError **error)
{
    const json_t *copy_to = json_member(sink->plan, "copy_to");
    if (copy_to == NULL) {
        return true;
    }
    json_t *file = sink->state = outgoing_resolve(job, delivery_resolve_copy, copy_to, error);
    TRY(file);
    json_t *report = json_pack("{ss}", "status", "not_written");
    json_object_set_new(sink->output, "copy", report);
    delivery_report_file(report, file, NULL);
    g_autofree char *path = job_new_path(job, ".outgoing");
    json_set_text(file, "prepared", path);
    return json_flag(job->request, "dry_run") || write_copy(job, draft, path, error);
}

static bool put_copy(Job *job, const json_t *file, GError **error)
{
    g_autoptr(Store) store =
        store_open(job, json_member(file, "connection"), json_text(file, "bucket"), error);
    return store != NULL && store_put(store, json_text(file, "path"), json_text(file, "prepared"),
                                      STORE_REPLACE, error);
}

bool copy_deliver(Job *job, Sink *sink, GError **error)
{
    const json_t *file = sink->state;
    if (file == NULL) {
        return true;
    }
    job_set_phase(job, "sending");
    json_t *report = json_member(sink->output, "copy");
    g_autoptr(GError) problem = NULL;
    if (put_copy(job, file, &problem)) {
        json_set_text(report, "status", "written");
        json_set_int(report, "bytes", file_size(json_text(file, "prepared")));
        return true;
    }
    TRY(job_check(job, error));
    json_set_text(report, "status", "failed");
    job_warn(job, NULL, 0, "The datasource was written, but its copy to %s was not. %s",
             json_text(report, "target"), problem->message);
    return true;
}
