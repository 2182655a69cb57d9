#include "worker/formats/parquet_write.h"

#include "common/settings.h"
#include "worker/engine/types.h"
#include "worker/formats/copy_out.h"
#include "worker/sql/builder.h"

/* Bloom filters would wait in memory until the end of the file. PARQUET_VERSION v2 is a third
 * smaller, but Trino, pyarrow and nanoparquet each refuse or misread some of its columns. A fixed
 * DICTIONARY_SIZE_LIMIT would be quicker, but give even a few rows a dictionary, in which 0.0 and
 * -0.0 are one. */
#define OPTIONS                                                                                    \
    "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, WRITE_BLOOM_FILTER false, "            \
    "ROW_GROUP_SIZE {int}"

enum {
    ROW_GROUP_BYTES = 16 << 20,
    VECTOR_ROWS = 2048, /* the engine writes row groups in multiples of this */
    TEXT_BYTES = 64,
    LIST_LENGTH = 4,
};

static const char *stored_leaf(const DataType *leaf)
{
    if (g_str_has_suffix(leaf->text, "HUGEINT")) {
        return "DECIMAL(38,0)";
    }
    bool is_text =
        g_str_equal(leaf->text, "INTERVAL") || g_str_equal(leaf->text, "TIME WITH TIME ZONE");
    return is_text ? "VARCHAR" : NULL;
}

bool parquet_check_columns(const json_t *columns, GError **error)
{
    JSON_EACH (column, columns) {
        g_autoptr(DataType) type = type_parse(json_text(column, "type"));
        if (type_has_unnamed_members(type)) {
            return fail(error, ERROR_INVALID,
                        "The column \"%s\" is a %s, whose members have no names. Name them, as in "
                        "{'a': 1, 'b': 2}.",
                        json_text(column, "name"), type->text);
        }
    }
    return true;
}

static void add_stored_column(Sql *sql, const char *name, const DataType *type)
{
    g_autofree char *stored = type_replace_leaves(type, stored_leaf);
    if (g_str_equal(stored, type->text)) {
        sql_add(sql, "{name}", name);
        return;
    }
    g_autofree char *value = sql_format("TRY_CAST({name} AS {sql})", name, stored);
    g_autofree char *before = g_strdup_printf("The column \"%s\" has the value ", name);
    sql_add(sql,
            "CASE WHEN TRY_CAST({sql} AS {sql}) IS NOT DISTINCT FROM {name} THEN {sql} ELSE "
            "error({text} || left({name}::VARCHAR, 200) || {text}) END AS {name}",
            value, type->text, name, value, before, name,
            ", which is too large to store exactly. Cast the column to VARCHAR.", name);
}

/* What a value is likely to take in memory. */
static int64_t value_bytes(const DataType *type)
{
    int64_t members = 0;
    for (guint i = 0; i < type->members->len; i++) {
        members += value_bytes(type_member(type, i));
    }
    switch (type->family) {
    case TYPE_LIST:
    case TYPE_MAP:
        return MIN(TEXT_BYTES + LIST_LENGTH * members, ROW_GROUP_BYTES);
    case TYPE_STRUCT:
    case TYPE_UNION:
        return members;
    case TYPE_TEXT:
    case TYPE_JSON:
    case TYPE_BLOB:
    case TYPE_OTHER:
        return TEXT_BYTES;
    default:
        return sizeof(int64_t);
    }
}

/* Each thread holds a whole row group in memory, and then its encoded form. */
static int64_t row_group_bytes(void)
{
    return MIN(ROW_GROUP_BYTES, settings()->run_memory / 32);
}

static int64_t row_group_rows(const json_t *columns)
{
    int64_t row_bytes = 1;
    JSON_EACH (column, columns) {
        g_autoptr(DataType) type = type_parse(json_text(column, "type"));
        row_bytes += value_bytes(type);
    }
    int64_t rows = MIN(row_group_bytes() / row_bytes, settings()->row_group_rows);
    return MAX(rows - rows % VECTOR_ROWS, VECTOR_ROWS);
}

static char *select_stored(const Relation *relation, const char *order)
{
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    JSON_EACH (column, relation->columns) {
        g_autoptr(DataType) type = type_parse(json_text(column, "type"));
        sql_add(query, column_index == 0 ? "SELECT " : ", ");
        add_stored_column(query, json_text(column, "name"), type);
    }
    sql_add(query, order != NULL ? " FROM (FROM {name} ORDER BY {sql})" : " FROM {name}",
            relation->name, order);
    return g_strdup(sql_text(query));
}

bool parquet_write(Job *job, Relation *relation, const char *order, const char *path, int64_t *rows,
                   GError **error)
{
    TRY(parquet_check_columns(relation->columns, error));
    TRY(order == NULL || !relation->is_stream || relation_keep(job, relation, error));
    g_autofree char *query = select_stored(relation, order);
    int64_t group_rows = row_group_rows(relation->columns);

    /* Texts may be far longer than was guessed. DuckDB ends a row group by its real size only if it
     * need not keep the order, which a single scan keeps anyway. */
    if (copy_out_begin_one_scan(job, relation)) {
        g_autofree char *options =
            sql_format(OPTIONS ", ROW_GROUP_SIZE_BYTES {int}", group_rows, 2 * row_group_bytes());
        TRY(copy_out(job, query, path, options, rows, error));
        return copy_out_end_one_scan(job, error);
    }

    g_autofree char *options = sql_format(OPTIONS, group_rows);
    g_autoptr(GError) problem = NULL;
    if (copy_out(job, query, path, options, rows, &problem)) {
        return true;
    }
    if (error_code(problem) != ERROR_LIMIT || relation->is_stream || group_rows == VECTOR_ROWS) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return false;
    }
    g_autofree char *in_less_memory = sql_format(OPTIONS, (int64_t)VECTOR_ROWS);
    return copy_out(job, query, path, in_less_memory, rows, error);
}
