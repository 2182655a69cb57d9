#include "worker/sinks/in_bucket.h"

#include "worker/remote/snapshots.h"
#include "worker/sinks/draft.h"
#include "worker/stores/bucket.h"

enum {
    MOST_FOLDERS = 16, /* each takes a table to read; with more, an append rewrites them as one */
};

bool in_bucket_is_possible(Job *job, const Sink *sink)
{
    return job->remote->translator->dialect->computing->reads_snapshots &&
           bucket_takes_writes(job) && !json_flag(job->request, "dry_run");
}

static bool is_all_in_bucket(const json_t *snapshot)
{
    JSON_EACH (file, json_member(snapshot, "files")) {
        TRY(json_text(file, "key"));
    }
    return true;
}

static size_t count_folders(const json_t *snapshot)
{
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    JSON_EACH (file, json_member(snapshot, "files")) {
        g_hash_table_add(folders, g_path_get_dirname(json_text_or(file, "key", "")));
    }
    return g_hash_table_size(folders);
}

bool in_bucket_settle(Job *job, Sink *sink, const json_t *current, GError **error)
{
    g_autofree char *obstacle = NULL;
    TRY(remote_check_snapshot(job->remote, sink->input->columns, &obstacle, error));
    if (obstacle == NULL && current != NULL) {
        obstacle = !json_equal(json_member(current, "columns"), sink->input->columns)
                       ? g_strdup("their columns differ from the datasource's")
                   : !is_all_in_bucket(current)
                       ? g_strdup("the datasource is not in the bucket yet")
                       : NULL;
    }
    if (obstacle == NULL) {
        return true;
    }
    job_warn(job, NULL, 0, "The rows of \"%s\" passed through Millrace, because %s.",
             json_text_or(sink->plan, "target", ""), obstacle);
    return sink_fetch_input(job, sink, false, error);
}

json_t *in_bucket_write(Job *job, const Relation *rows, const json_t *sort_keys, GError **error)
{
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query, "FROM {name}{sql}", rows->name,
            json_array_size(sort_keys) > 0 ? " ORDER BY " : "");
    draft_add_order(query, sort_keys, false);
    g_autoptr(Relation) sorted = remote_define(job->remote, sql_text(query), NULL, true, error);
    g_autoptr(json_t) files =
        sorted != NULL ? remote_write_snapshot(job->remote, sorted, error) : NULL;
    TRY(files);
    json_t *draft = draft_new(rows->columns, sort_keys);
    JSON_EACH (file, files) {
        draft_add_file(draft, file);
    }
    return draft;
}

Relation *in_bucket_open(Job *job, const Sink *sink, const json_t *draft, GError **error)
{
    return sink->input->is_remote ? remote_open_snapshot(job->remote, draft, NULL, true, error)
                                  : draft_open(job, draft, error);
}

json_t *in_bucket_merge(Job *job, const json_t *held, const json_t *batch, const json_t *keys,
                        GError **error)
{
    const json_t *sort_keys = json_member(batch, "sort_keys");
    if (keys == NULL && json_array_size(sort_keys) == 0 && count_folders(held) < MOST_FOLDERS) {
        json_t *draft = draft_new(json_member(batch, "columns"), NULL);
        for (int i = 0; i < 2; i++) {
            JSON_EACH (file, json_member(i == 0 ? held : batch, "files")) {
                draft_add_file(draft, file);
            }
        }
        return draft;
    }
    g_autoptr(Relation) old = remote_open_snapshot(job->remote, held, NULL, true, error);
    g_autoptr(Relation) new =
        old ? remote_open_snapshot(job->remote, batch, NULL, true, error) : NULL;
    TRY(new);
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query, "FROM {name}", old->name);
    if (keys != NULL) {
        sql_add(query, " ANTI JOIN {name} USING ({names})", new->name, keys);
    }
    sql_add(query, " UNION ALL FROM {name}", new->name);
    g_autoptr(Relation) all = remote_define(job->remote, sql_text(query), NULL, false, error);
    return all != NULL ? in_bucket_write(job, all, sort_keys, error) : NULL;
}
