#include "decoding.h"

#include "worker/databases/numbers.h"

/* A leak is reported each time that GLib's own table grows. */
STAND_IN(const char *, g_intern_string)(const char *text)
{
    static GStringChunk *texts;
    texts = texts != NULL ? texts : g_string_chunk_new(BUFSIZ);
    return g_string_chunk_insert_const(texts, text);
}

/* Borrowed. Asking the engine is slow, so its answers are kept. */
static duckdb_logical_type type_named(const char *name)
{
    static GHashTable *known;
    static Job job;
    if (known == NULL) {
        known = g_hash_table_new(g_str_hash, g_str_equal);
        job.engine = engine_open(NULL);
    }
    if (!g_hash_table_contains(known, name)) {
        g_autoptr(GError) error = NULL;
        g_autoptr(json_t) columns = json_pack("[{ss}]", "type", name);
        g_autoptr(GPtrArray) types = stream_column_types(&job, columns, &error);
        g_assert_no_error(error);
        g_hash_table_insert(known, g_strdup(name), g_ptr_array_steal_index(types, 0));
    }
    return g_hash_table_lookup(known, name);
}

static void check_stored(const Column *column, duckdb_logical_type type)
{
    if (duckdb_get_type_id(type) == DUCKDB_TYPE_DECIMAL) {
        __int128 digits = column_load_decimal(column, column->values, 0);
        __int128 limit = power_of_ten(duckdb_decimal_width(type));
        g_assert_true(digits < limit && digits > -limit);
    } else if (duckdb_get_type_id(type) == DUCKDB_TYPE_BOOLEAN) {
        g_assert_cmpint(*(const guchar *)column->values, <=, 1);
    } else if (duckdb_get_type_id(type) == DUCKDB_TYPE_TIME) {
        g_assert_cmpuint(*(const uint64_t *)column->values, <=, G_TIME_SPAN_DAY);
    }
}

bool decode_checked(Column *column, Cell cell)
{
    if (cell.bytes == NULL) {
        return true;
    }
    /* One byte in front, since no bytes at all would be a NULL. */
    g_autofree char *copy = g_malloc(1 + cell.length);
    cell.bytes = memcpy(copy + 1, cell.bytes, cell.length);
    if (column->type == NULL) {
        Number measured;
        return number_parse(cell, &measured);
    }
    duckdb_logical_type type = type_named(column->type);
    column->vector = duckdb_create_vector(type, 1);
    column->values = duckdb_vector_get_data(column->vector);
    bool fits = column->decode(column, 0, cell);
    if (fits) {
        check_stored(column, type);
    }
    duckdb_destroy_vector(&column->vector);
    return fits;
}

bool read_checked(Session *session)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) columns = columns_new();
    bool is_read = session->driver->start(session, "SELECT 1", "", columns, &error);
    bool has_rows = false;
    bool fits = true;
    const Cell *row = NULL;
    while (is_read && (is_read = session->driver->fetch(session, &row, &error)) && row != NULL) {
        has_rows = true;
        for (guint i = 0; i < columns->len; i++) {
            fits &= decode_checked(columns->pdata[i], row[i]);
        }
    }
    expect_outcome(is_read, error);
    return is_read && has_rows && fits;
}
