#include "worker/sinks/partitions.h"

#include "common/settings.h"
#include "common/text.h"
#include "worker/engine/types.h"
#include "worker/formats/file_write.h"
#include "worker/sinks/contract.h"
#include "worker/sinks/keys.h"
#include "worker/sql/builder.h"

#define NULL_FOLDER "__HIVE_DEFAULT_PARTITION__"
#define PARTITION "partition number/"
/* What lies under column=value/, or is such a marker as _SUCCESS. */
#define TREE_ENTRY "^([^/=]+=[^/]*/|_[A-Z]+$|\\.[^/]*$)"

enum {
    LONGEST_KEY = 1024,
    LONGEST_FOLDER_NAME = 255,
};

#define refuse(error, code, ...) fail_field(error, code, "partition_by", __VA_ARGS__)

static json_t *resolve_columns(const Sink *sink, GError **error)
{
    json_t *names = keys_resolve(sink->input, json_member(sink->plan, "partition_by"), error);
    if (names == NULL) {
        error_attach(error, "field", json_string("partition_by"));
    }
    return names;
}

bool partitions_check(const Sink *sink, GError **error)
{
    g_autoptr(json_t) names = resolve_columns(sink, error);
    TRY(names);
    JSON_EACH (name, names) {
        const json_t *column = relation_find_column(sink->input, json_string_value(name));
        if (type_is_nested(type_family(json_text(column, "type")))) {
            return refuse(error, ERROR_INVALID,
                          "\"%s\" is a %s, which cannot name a folder. Choose another column.",
                          json_text(column, "name"), json_text(column, "type"));
        }
    }
    return json_array_size(names) < json_array_size(sink->input->columns) ||
           refuse(error, ERROR_INVALID,
                  "Every column is a partition column, so the files would hold none. Name fewer.");
}

/* The distinct values as text, each with its number from 0. Refuses too many. */
static Relation *find_partitions(Job *job, const Relation *input, const json_t *names,
                                 int64_t *count, GError **error)
{
    g_autofree char *query =
        sql_format("SELECT *, row_number() OVER (ORDER BY {names}) - 1 AS {name} FROM (SELECT "
                   "DISTINCT COLUMNS(*)::VARCHAR FROM (SELECT {names} FROM {name}))",
                   names, PARTITION, names, input->name);
    g_autoptr(Relation) partitions = relation_new(job, query, error);
    TRY(partitions && relation_keep(job, partitions, error));
    TRY(relation_count(job, partitions, count, error));
    if (*count > settings()->max_partitions) {
        g_autofree char *found = text_count(*count, "partition");
        g_autofree char *limit = text_number(settings()->max_partitions);
        return fail_field_null(error, ERROR_LIMIT, "partition_by",
                               "The result has %s; the limit is %s (MILLRACE_MAX_PARTITIONS). "
                               "Partition by a column with fewer values, such as a month.",
                               found, limit);
    }
    return g_steal_pointer(&partitions);
}

/* The other columns and the partition's number, stored in that order, so that reading one
 * partition passes over the rest. */
static Relation *sort_by_partition(Job *job, const Relation *input, const Relation *partitions,
                                   const json_t *names, GError **error)
{
    g_autofree char *numbered = relation_numbered(input);
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query,
            "SELECT own.* EXCLUDE ({names}, {name}), {name} FROM ({sql}) AS own JOIN {name} ",
            names, ROW_NUMBER, PARTITION, numbered, partitions->name);
    JSON_EACH (name, names) {
        sql_add(query, "{sql} own.{name}::VARCHAR IS NOT DISTINCT FROM {name}.{name} ",
                name_index == 0 ? "ON" : "AND", json_string_value(name), partitions->name,
                json_string_value(name));
    }
    sql_add(query, "ORDER BY {name}, own.{name}", PARTITION, ROW_NUMBER);
    g_autoptr(Relation) sorted = relation_new(job, sql_text(query), error);
    TRY(sorted && relation_keep(job, sorted, error));
    return g_steal_pointer(&sorted);
}

/* Each partition's values, percent-encoded. */
static json_t *list_values(Job *job, const Relation *partitions, GError **error)
{
    g_autofree char *query =
        sql_format("SELECT url_encode(COLUMNS(* EXCLUDE ({name}))) FROM {name} ORDER BY {name}",
                   PARTITION, partitions->name, PARTITION);
    return engine_rows(job->engine, query, error);
}

static bool is_too_long(const json_t *file, const char *path)
{
    if (json_text_or(file, "bucket", "")[0] != '\0') {
        return strlen(json_text(file, "path")) + 1 + strlen(path) > LONGEST_KEY;
    }
    g_auto(GStrv) names = g_strsplit(path, "/", 0);
    char **name = names;
    while (*name != NULL && strlen(*name) <= LONGEST_FOLDER_NAME) {
        name++;
    }
    return *name != NULL;
}

/* Its path from the tree's folder. The name is the same at each run, so that the new file takes the
 * old one's place and no reader sees a row twice. */
static char *name_partition(const json_t *file, const json_t *names, const json_t *values,
                            GError **error)
{
    g_autoptr(GString) path = g_string_new(NULL);
    JSON_EACH (name, names) {
        const char *value = json_string_value(json_array_get(values, name_index));
        if (g_strcmp0(value, NULL_FOLDER) == 0) {
            TRY(refuse(error, ERROR_INVALID,
                       "\"%s\" has the text " NULL_FOLDER ", which readers would take for NULL. "
                       "Replace it.",
                       json_string_value(name)));
        }
        g_string_append_uri_escaped(path, json_string_value(name), NULL, FALSE);
        g_string_append_printf(path, "=%s/", value != NULL ? value : NULL_FOLDER);
    }
    g_string_append_printf(path, "part-0.%s", json_text(file, "format"));
    if (is_too_long(file, path->str)) {
        g_autofree char *excerpt = text_excerpt(path->str, 60);
        TRY(refuse(error, ERROR_LIMIT,
                   "The path of the partition %s is too long: S3 allows 1,024 bytes for a key, and "
                   "a disk 255 for a folder's name. Partition by shorter values.",
                   excerpt));
    }
    return g_strdup(path->str);
}

static char *write_partition(Job *job, const Relation *sorted, size_t number, const json_t *file,
                             GError **error)
{
    g_autofree char *query =
        sql_format("SELECT * EXCLUDE ({name}) FROM {name} WHERE {name} = {int}", PARTITION,
                   sorted->name, PARTITION, (int64_t)number);
    g_autoptr(Relation) partition = relation_new(job, query, error);
    g_autofree char *path = job_new_path(job, ".outgoing");
    int64_t rows = 0;
    TRY(partition && file_write(job, partition, file, path, &rows, error));
    return g_steal_pointer(&path);
}

/* Makes `prepared` in `file` an object of each partition's name and its local path. */
static bool write_partitions(Job *job, Sink *sink, json_t *file, GError **error)
{
    g_autoptr(json_t) names = resolve_columns(sink, error);
    int64_t count = 0;
    g_autoptr(Relation) partitions = find_partitions(job, sink->input, names, &count, error);
    TRY(partitions);
    g_autoptr(json_t) all_values = list_values(job, partitions, error);
    TRY(all_values);
    g_autoptr(Relation) sorted = sort_by_partition(job, sink->input, partitions, names, error);
    TRY(sorted);

    json_object_set_new(file, "prepared", json_object());
    int64_t bytes = 0;
    JSON_EACH (values, all_values) {
        g_autofree char *name = name_partition(file, names, values, error);
        TRY(name);
        g_autofree char *path = write_partition(job, sorted, values_index, file, error);
        TRY(path);
        json_set_text(json_member(file, "prepared"), name, path);
        bytes += file_size(path);
    }
    json_set_int(sink->output, "files", count);
    json_set_int(sink->output, "bytes", bytes);
    return true;
}

bool partitions_prepare(Job *job, Sink *sink, json_t *file, GError **error)
{
    int64_t rows = 0;
    TRY(relation_keep(job, sink->input, error) && relation_count(job, sink->input, &rows, error));
    TRY(sink_admit_rows(sink, rows, error));
    if (sink_is_skipped(sink)) {
        return true;
    }
    if (rows == 0) {
        return refuse(error, ERROR_CONTRACT,
                      "The result has no rows, and so no partitions: writing it would only delete "
                      "all under \"%s\". Check the inputs, or set if_empty to \"skip\".",
                      json_text(file, "path"));
    }
    return contract_enforce(job, sink, sink->input, error) &&
           write_partitions(job, sink, file, error);
}

typedef struct {
    const json_t *file;
    GPtrArray *paths;
} Stale;

static bool note_if_stale(void *data, const StoreEntry *entry, GError **error)
{
    Stale *stale = data;
    if (json_member(json_member(stale->file, "prepared"), entry->path) == NULL) {
        g_ptr_array_add(stale->paths,
                        g_strconcat(json_text(stale->file, "path"), "/", entry->path, NULL));
    }
    return true;
}

/* Returns the paths of the files that the run does not write, with a NULL at their end. */
static GPtrArray *find_stale(Store *store, const json_t *file, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, true);
    Stale stale = {file, paths};
    TRY(store_list(store, json_text(file, "path"), STORE_ANY_DEPTH, note_if_stale, &stale, error));
    return g_steal_pointer(&paths);
}

/* On a disk, a mistyped path may be a folder that people keep their own files in. */
static bool replace_folder(Store *store, const json_t *file, json_t *output, GError **error)
{
    const char *folder = json_text(file, "path");
    g_autoptr(GPtrArray) stale = find_stale(store, file, error);
    TRY(stale);
    for (guint i = 0; i < stale->len; i++) {
        const char *within = (const char *)stale->pdata[i] + strlen(folder) + 1;
        if (!g_regex_match_simple(TREE_ENTRY, within, G_REGEX_RAW, 0)) {
            g_autofree char *address = store_locate(store, stale->pdata[i]);
            return fail_field(error, ERROR_CONFLICT, "path",
                              "Partitions replace all that is in their folder, and %s is no "
                              "partition. Move it, or give them a folder of their own.",
                              address);
        }
    }
    TRY(store_put_folder(store, folder, json_member(file, "prepared"), error));
    json_set_int(output, "removed", stale->len);
    return true;
}

static bool replace_objects(Store *store, const json_t *file, json_t *output, GError **error)
{
    json_t *prepared = json_member(file, "prepared");
    size_t written = 0;
    const char *name = NULL;
    json_t *local = NULL;
    json_object_foreach (prepared, name, local) {
        g_autofree char *path = g_strconcat(json_text(file, "path"), "/", name, NULL);
        if (!store_put(store, path, json_string_value(local), STORE_REPLACE, error)) {
            return written > 0 &&
                   fail_within(error, "Only %zu of %zu partitions were replaced; run again. ",
                               written, json_object_size(prepared));
        }
        written++;
    }
    g_autoptr(GPtrArray) stale = find_stale(store, file, error);
    TRY((stale != NULL && store_delete(store, (const char *const *)stale->pdata, error)) ||
        fail_within(error, "The partitions were written, but older files remain beside them. "));
    json_set_int(output, "removed", stale->len);
    return true;
}

bool partitions_deliver(Store *store, const json_t *file, json_t *output, GError **error)
{
    return store_puts_folders(store) ? replace_folder(store, file, output, error)
                                     : replace_objects(store, file, output, error);
}
