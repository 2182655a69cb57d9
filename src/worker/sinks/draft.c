#include "worker/sinks/draft.h"

#include "worker/formats/parquet_write.h"
#include "worker/sources/source.h"
#include "worker/stores/bucket.h"

json_t *draft_new(const json_t *columns, const json_t *sort_keys)
{
    return json_pack("{ss sO s[] si so}", "type", "snapshot", "columns", columns, "files", "rows",
                     0, "sort_keys", sort_keys != NULL ? json_share(sort_keys) : json_array());
}

void draft_add_file(json_t *draft, const json_t *file)
{
    json_array_append_new(json_member(draft, "files"), json_share(file));
    json_set_int(draft, "rows", json_int(draft, "rows") + json_int(file, "rows"));
}

void draft_add_order(Sql *sql, const json_t *sort_keys, bool reversed)
{
    JSON_EACH (key, sort_keys) {
        sql_separate(sql, key_index, ", ");
        sql_add(sql, "{name} {sql} NULLS {sql}", json_text(key, "column"),
                json_flag(key, "descending") != reversed ? "DESC" : "ASC",
                reversed ? "FIRST" : "LAST");
    }
}

bool draft_write_file(Job *job, json_t *draft, Relation *rows, bool sort, GError **error)
{
    g_autoptr(Sql) terms = sql_new(&duckdb_dialect);
    draft_add_order(terms, json_member(draft, "sort_keys"), false);
    const char *order = sort && terms->text->len > 0 ? sql_text(terms) : NULL;
    g_autofree char *path = job_new_path(job, ".parquet");
    int64_t count = 0;
    TRY(parquet_write(job, rows, order, path, &count, error));
    g_autoptr(json_t) file = json_pack("{ss sI sI}", "path", path, "rows", (json_int_t)count,
                                       "bytes", (json_int_t)file_size(path));
    draft_add_file(draft, file);
    return true;
}

Relation *draft_open_files(Job *job, const json_t *draft, size_t first, size_t count,
                           GError **error)
{
    g_autoptr(json_t) part = draft_new(json_member(draft, "columns"), NULL);
    for (size_t i = first; i < first + count; i++) {
        draft_add_file(part, json_array_get(json_member(draft, "files"), i));
    }
    return source_open(job, part, error);
}

Relation *draft_open(Job *job, const json_t *draft, GError **error)
{
    return draft_open_files(job, draft, 0, json_array_size(json_member(draft, "files")), error);
}

bool draft_sync(Job *job, const json_t *draft, GError **error)
{
    g_autoptr(json_t) added = json_array();
    JSON_EACH (file, json_member(draft, "files")) {
        const char *path = json_text(file, "path");
        if (path != NULL && g_str_has_prefix(path, job->folder)) {
            TRY(file_sync(path, error));
            json_array_append(added, file);
        }
    }
    return !bucket_takes_writes(job) || bucket_upload(job, added, error);
}
