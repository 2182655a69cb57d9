/* A datasource's snapshot: Parquet files, read as the logical types of its `columns`. */
#include "worker/sources/source.h"
#include "worker/sql/builder.h"
#include "worker/stores/bucket.h"

/* The folder of a file may have any name: hive partitioning would take x=9 for a column. */
#define READ_OPTIONS "hive_partitioning = false"

static void add_columns(Sql *sql, const json_t *columns)
{
    JSON_EACH (column, columns) {
        const char *name = json_text(column, "name");
        sql_separate(sql, column_index, ", ");
        sql_add(sql, "CAST({name} AS {sql}) AS {name}", name, json_text(column, "type"), name);
    }
}

static char *select_rows(const json_t *source)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    sql_add(sql, "SELECT ");
    add_columns(sql, json_member(source, "columns"));
    sql_add(sql, " FROM read_parquet([");
    JSON_EACH (file, json_member(source, "files")) {
        sql_separate(sql, file_index, ", ");
        sql_add(sql, "{text}", json_text(file, "path"));
    }
    sql_add(sql, "], " READ_OPTIONS ")");
    return g_strdup(sql_text(sql));
}

/* The reader knows each row's place in its file, and skips to the places that are asked for. */
static char *select_numbered_rows(const json_t *source)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    int64_t rows_before = 0;
    JSON_EACH (file, json_member(source, "files")) {
        sql_separate(sql, file_index, " UNION ALL ");
        sql_add(sql, "SELECT ");
        add_columns(sql, json_member(source, "columns"));
        sql_add(sql, ", file_row_number + {int} AS {name}", rows_before, ROW_NUMBER);
        sql_add(sql, " FROM read_parquet({text}, " READ_OPTIONS ")", json_text(file, "path"));
        rows_before += json_int(file, "rows");
    }
    return g_strdup(sql_text(sql));
}

static Relation *open_snapshot(Job *job, const json_t *source, GError **error)
{
    const json_t *columns = json_member(source, "columns");
    if (json_array_size(columns) == 0) {
        return fail_null(
            error, ERROR_INVALID,
            "The datasource \"%s\" has no columns yet. Write or push rows to it first.",
            json_text_or(source, "path", ""));
    }
    if (json_array_size(json_member(source, "files")) == 0) {
        return relation_new_empty(job, columns, error);
    }

    TRY(bucket_fetch(job, json_member(source, "files"), error));
    g_autofree char *query = select_rows(source);
    Relation *relation = relation_new_known(job, query, columns, error);
    TRY(relation);
    relation->is_kept = true;
    if (relation_find_column(relation, "file_row_number") == NULL) {
        relation->numbered = select_numbered_rows(source);
    }
    return relation;
}

const SourceType snapshot_source = {.type = "snapshot", .open = open_snapshot};
