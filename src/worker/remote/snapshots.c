#include "worker/remote/snapshots.h"

#include "worker/stores/bucket.h"

#define CREATE_IN_FOLDER                                                                           \
    "CREATE TABLE {table} {definitions}WITH (format = 'PARQUET', external_location = {folder}"

/* One bucket makes one file, which is the only way to have the connector keep an order. */
#define IN_ORDER                                                                                   \
    ", bucket_count = 1, bucketed_by = ARRAY['" PLACE_COLUMN                                       \
    "'], sorted_by = ARRAY['" PLACE_COLUMN "']"

#define READ_KINDS "bihnrftdszy"
#define WRITTEN_KINDS "bihnrftdsy"

/* The connector puts names in lower case, and DuckDB overlooks that only in ASCII. */
static bool is_hive_name(const char *name)
{
    g_autofree char *ascii = g_ascii_strdown(name, -1);
    g_autofree char *lower = g_utf8_strdown(name, -1);
    return g_str_equal(ascii, lower) && !g_str_equal(lower, PLACE_COLUMN) &&
           !g_regex_match_simple("^[\\s$]|,|\\s$", name, 0, 0);
}

static char *address_of(const Remote *remote, const char *key)
{
    const json_t *store = json_member(remote->job->request, "store");
    return g_strdup_printf("s3://%s/%s", json_text(store, "bucket"), key);
}

/* The connector has no instants, and reads an unsigned number's highest bit as a sign. */
static json_t *describe_columns(Remote *remote, const json_t *columns, Sql *definitions)
{
    json_t *described = json_deep_copy(columns);
    JSON_EACH (column, described) {
        const char *name = json_text(column, "name");
        const char *type = json_text(column, "type");
        bool is_instant = kind_of(type) == 'z';
        if (!is_hive_name(name)) {
            json_set_text(column, "lack", "has a name that Hive's tables cannot");
        } else if (strchr(READ_KINDS, kind_of(type)) != NULL && !g_str_equal(type, "UINTEGER") &&
                   !g_str_equal(type, "UBIGINT")) {
            sql_separate(definitions, definitions->text->len, ", ");
            sql_add(definitions, "{name} {sql}", name,
                    type_in_engine(remote->translator, is_instant ? "TIMESTAMP" : type));
            g_autoptr(Sql) value = sql_new(definitions->dialect);
            sql_add(value, is_instant ? "with_timezone(t.{name}, 'UTC')" : "t.{name}", name);
            json_set_text(column, "value", sql_text(value));
        }
    }
    return described;
}

/* The addresses of the files, by that of their folder. */
static json_t *group_by_folder(const Remote *remote, const json_t *snapshot, GError **error)
{
    g_autoptr(json_t) folders = json_object();
    JSON_EACH (file, json_member(snapshot, "files")) {
        if (json_text(file, "key") == NULL) {
            return fail_null(error, ERROR_INVALID,
                             "Trino cannot read \"%s\", which is in no bucket.",
                             json_text_or(snapshot, "path", ""));
        }
        g_autofree char *address = address_of(remote, json_text(file, "key"));
        g_autofree char *folder = g_strndup(address, (gsize)(strrchr(address, '/') - address));
        if (json_member(folders, folder) == NULL) {
            json_put(folders, folder, json_array());
        }
        json_array_append_new(json_member(folders, folder), json_string(address));
    }
    return g_steal_pointer(&folders);
}

/* The query of a folder's files. One that is gone must not pass for having no rows. */
static char *open_folder(Remote *remote, const char *folder, const json_t *files,
                         const char *definitions, GError **error)
{
    g_autofree char *table = remote_name_table(remote, error);
    TRY(table);
    g_autofree char *location = sql_string(remote->translator->dialect, folder);
    g_autofree char *listed = g_strdup_printf("(%s) ", definitions);
    TRY(remote_execute(remote, CREATE_IN_FOLDER ")",
                       SQL_PARTS("table", table, "definitions", listed, "folder", location),
                       error));
    g_autoptr(Sql) query = sql_new(remote->translator->dialect);
    sql_add(query, "(SELECT * FROM {sql} WHERE \"$path\" IN (", table);
    JSON_EACH (file, files) {
        sql_add(query, file_index > 0 ? ", {text}" : "{text}", json_string_value(file));
    }
    sql_add(query, "))");
    return g_strdup(sql_text(query));
}

static bool open_folders(Remote *remote, const json_t *snapshot, const char *definitions,
                         GPtrArray *tables, GError **error)
{
    g_autoptr(json_t) folders = group_by_folder(remote, snapshot, error);
    TRY(folders);
    const char *folder = NULL;
    json_t *files = NULL;
    json_object_foreach (folders, folder, files) {
        char *table = open_folder(remote, folder, files, definitions, error);
        TRY(table);
        g_ptr_array_add(tables, table);
    }
    return true;
}

/* Trino takes a folder that it cannot find for an empty one, so the rows are counted. That reads
 * only the files' footers. */
static bool check_rows(Remote *remote, const json_t *snapshot, const GPtrArray *tables,
                       GError **error)
{
    g_autoptr(Sql) query = sql_new(remote->translator->dialect);
    sql_add(query, "SELECT 0");
    for (guint i = 0; i < tables->len; i++) {
        sql_add(query, " + (SELECT count(*) FROM {sql})", (const char *)tables->pdata[i]);
    }
    g_autoptr(json_t) rows = session_rows(remote->session, sql_text(query), error);
    TRY(rows);
    const char *count = json_string_value(json_array_get(json_array_get(rows, 0), 0));
    return g_ascii_strtoll(count, NULL, 10) == json_int(snapshot, "rows") ||
           fail(error, ERROR_REMOTE,
                "Trino finds %s of the %" G_GINT64_FORMAT " rows of \"%s\". Check that its catalog "
                "reads the same S3 server as Millrace, and run `millrace doctor`.",
                count, json_int(snapshot, "rows"), json_text_or(snapshot, "path", "the result"));
}

Relation *remote_open_snapshot(Remote *remote, const json_t *snapshot, const char *label,
                               bool has_rows, GError **error)
{
    const Dialect *dialect = remote->translator->dialect;
    g_autoptr(Sql) definitions = sql_new(dialect);
    g_autoptr(json_t) columns =
        describe_columns(remote, json_member(snapshot, "columns"), definitions);
    if (json_array_size(json_member(snapshot, "files")) == 0 || definitions->text->len == 0) {
        g_autofree char *row = relation_null_row(json_member(snapshot, "columns"));
        g_autofree char *no_rows = g_strconcat(row, " LIMIT 0", NULL);
        return remote_define(remote, no_rows, label, false, error);
    }
    g_autoptr(GPtrArray) tables = g_ptr_array_new_with_free_func(g_free);
    if (has_rows) {
        TRY(open_folders(remote, snapshot, sql_text(definitions), tables, error));
        TRY(check_rows(remote, snapshot, tables, error));
    } else {
        g_ptr_array_add(tables, sql_name(dialect, json_text_or(snapshot, "path", "")));
    }
    Definition *definition = translate_tables(remote->translator, tables, columns, label, error);
    return remote_stand_in(remote, definition, columns, error);
}

static bool is_hive(Remote *remote, bool *is, GError **error)
{
    Session *session = remote_session(remote, error);
    TRY(session);
    g_autoptr(json_t) rows =
        session_rows(session,
                     "SELECT catalog_name FROM system.metadata.catalogs WHERE "
                     "catalog_name = current_catalog AND connector_name = 'hive'",
                     error);
    *is = json_array_size(rows) > 0;
    return rows != NULL;
}

bool remote_check_snapshot(Remote *remote, const json_t *columns, char **obstacle, GError **error)
{
    JSON_EACH (column, columns) {
        const char *name = json_text(column, "name");
        const char *type = json_text(column, "type");
        if (!is_hive_name(name) || strchr(WRITTEN_KINDS, kind_of(type)) == NULL) {
            *obstacle = is_hive_name(name)
                            ? g_strdup_printf("Trino cannot write the %s column \"%s\"", type, name)
                            : g_strdup_printf("Trino cannot name a column \"%s\"", name);
            return true;
        }
    }
    bool has_hive = false;
    TRY(is_hive(remote, &has_hive, error));
    *obstacle = has_hive ? NULL : g_strdup("the connection's catalog is not of the hive connector");
    return true;
}

static json_t *list_written(Remote *remote, const char *table, GError **error)
{
    g_autofree char *query = g_strdup_printf(
        "SELECT \"$path\", count(*), \"$file_size\" FROM %s GROUP BY 1, 3 ORDER BY 1", table);
    g_autoptr(json_t) rows = session_rows(remote->session, query, error);
    TRY(rows);
    g_autofree char *root = address_of(remote, "");
    json_t *files = json_array();
    JSON_EACH (row, rows) {
        const char *address = json_string_value(json_array_get(row, 0));
        json_int_t count = g_ascii_strtoll(json_string_value(json_array_get(row, 1)), NULL, 10);
        json_int_t bytes = g_ascii_strtoll(json_string_value(json_array_get(row, 2)), NULL, 10);
        const char *key = g_str_has_prefix(address, root) ? address + strlen(root) : address;
        json_array_append_new(files,
                              json_pack("{ss sI sI}", "key", key, "rows", count, "bytes", bytes));
    }
    return files;
}

typedef struct {
    const json_t *files;
    size_t found;
} Search;

static bool count_if_written(void *state, const StoreEntry *entry, GError **error)
{
    Search *search = state;
    JSON_EACH (file, search->files) {
        const char *name = strrchr(json_text(file, "key"), '/');
        search->found +=
            g_str_equal(name + 1, entry->path) && json_int(file, "bytes") == entry->bytes;
    }
    return true;
}

/* Trino has its own address and keys for the bucket, which might lead to another server. */
static bool check_written(Job *job, const char *folder, const json_t *files, GError **error)
{
    g_autoptr(Store) store = bucket_open(job, error);
    Search search = {files};
    TRY(store != NULL &&
        (store_list(store, folder, 1, count_if_written, &search, error) || bucket_blame(error)));
    return search.found == json_array_size(files) ||
           fail(error, ERROR_REMOTE,
                "The files that Trino wrote are not in the snapshots' bucket. Check that its "
                "catalog uses the same S3 server as Millrace.");
}

json_t *remote_write_snapshot(Remote *remote, const Relation *rows, GError **error)
{
    g_autoptr(json_t) names = relation_names(rows);
    Statement statement;
    TRY(remote_statement(remote, rows, STATEMENT_PLACED, names, &statement, error));
    g_autofree char *folder = bucket_new_folder(remote->job, error);
    g_autofree char *table = folder != NULL ? remote_name_table(remote, error) : NULL;
    TRY(table);
    g_autofree char *address = address_of(remote, folder);
    g_autofree char *location = sql_string(remote->translator->dialect, address);
    job_set_phase(remote->job, PREPARING_PHASE);
    TRY(remote_execute(remote, CREATE_IN_FOLDER "{order}) AS\n{query}",
                       SQL_PARTS("table", table, "definitions", "", "folder", location, "order",
                                 statement.is_placed ? IN_ORDER : "", "query", statement.query),
                       error));
    g_autoptr(json_t) files = list_written(remote, table, error);
    TRY(files != NULL && check_written(remote->job, folder, files, error));
    return g_steal_pointer(&files);
}
