#include "worker/engine/engine.h"

#include <stdatomic.h>

#include "common/files.h"
#include "common/settings.h"
#include "worker/engine/messages.h"
#include "worker/sql/builder.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_result, duckdb_destroy_result)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_pending_result, duckdb_destroy_pending)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_extracted_statements, duckdb_destroy_extracted)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_config, duckdb_destroy_config)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(duckdb_prepared_statement, duckdb_destroy_prepare)

enum {
    UNCOUNTED_BYTES = 256 << 20,
    THREAD_BYTES = 200 << 20,
};

struct Engine {
    duckdb_database database;
    duckdb_connection connection;
    atomic_bool interrupted;
    GError *_Atomic blamed;
    json_t *types; /* what engine_type has answered */
};

static const char *const fixed_options[][2] = {
    {"autoinstall_known_extensions", "false"}, {"autoload_known_extensions", "false"},
    {"allow_community_extensions", "false"},   {"default_null_order", "nulls_last"},
    {"enable_external_file_cache", "false"}, /* the system caches local files already */
};

static bool set_option(Engine *engine, const char *name, const char *value, GError **error)
{
    g_autofree char *sql = sql_format("SET {name} = {text}", name, value);
    return engine_execute(engine, sql, error);
}

/* Late materialization copies an expression into each later use of its column, so that a chain of
 * steps under a LIMIT takes memory without bound. The other three came with 1.5, where they crash
 * or change results in silence; an older version refuses their names, and keeps the first list. */
static void disable_optimizers(Engine *engine)
{
    set_option(engine, "disabled_optimizers", "late_materialization", NULL);
    set_option(engine, "disabled_optimizers",
               "late_materialization,top_n_window_elimination,window_self_join,common_subplan",
               NULL);
}

/* DuckDB's limit counts neither the program itself nor what its allocator has freed and not yet
 * given back, which in a large sort is as much again. */
static int64_t engine_memory(void)
{
    int64_t whole = settings()->run_memory;
    return whole - MIN(whole / 2, UNCOUNTED_BYTES + whole / 8);
}

/* With less than its share for each thread, a sort fails instead of spilling. */
static bool limit_threads(Engine *engine, GError **error)
{
    g_autofree char *sql = sql_format("SET threads = least(current_setting('threads'), {int})",
                                      MAX(engine_memory() / THREAD_BYTES, 1));
    return engine_execute(engine, sql, error);
}

Engine *engine_open(GError **error)
{
    g_auto(duckdb_config) config = NULL;
    duckdb_create_config(&config);
    for (size_t i = 0; i < G_N_ELEMENTS(fixed_options); i++) {
        duckdb_set_config(config, fixed_options[i][0], fixed_options[i][1]);
    }
    g_autofree char *memory = g_strdup_printf("%" G_GINT64_FORMAT "B", engine_memory());
    duckdb_set_config(config, "memory_limit", memory);

    g_autoptr(Engine) engine = g_new0(Engine, 1);
    engine->types = json_object();
    g_autofree char *problem = NULL;
    if (duckdb_open_ext(NULL, &engine->database, config, &problem) != DuckDBSuccess ||
        duckdb_connect(engine->database, &engine->connection) != DuckDBSuccess) {
        return fail_null(error, ERROR_INTERNAL, "DuckDB cannot start: %s",
                         problem != NULL ? problem : "it gives no connection.");
    }
    TRY(engine_execute(engine, "SET enable_progress_bar = true", error));
    TRY(engine_execute(engine, "SET enable_progress_bar_print = false", error));
    /* Or each step of a flow would read the footers of its sources again, to be bound. The cache
     * may miss that a file was rewritten, so a job gives each Parquet file a path of its own. */
    TRY(set_option(engine, "parquet_metadata_cache", "true", error));
    TRY(limit_threads(engine, error));
    disable_optimizers(engine);
    return g_steal_pointer(&engine);
}

void engine_close(Engine *engine)
{
    duckdb_disconnect(&engine->connection);
    duckdb_close(&engine->database);
    g_autoptr(GError) blamed = engine->blamed;
    json_decref(engine->types);
    g_free(engine);
}

static bool allow_only(Engine *engine, const char *folder, const json_t *files, GError **error)
{
    g_autoptr(Sql) paths = sql_new(&duckdb_dialect);
    sql_add(paths, "SET allowed_paths = [");
    JSON_EACH (file, files) {
        sql_separate(paths, file_index, ", ");
        sql_add(paths, "{text}", json_string_value(file));
    }
    sql_add(paths, "]");
    TRY(engine_execute(engine, sql_text(paths), error));

    g_autofree char *folders = sql_format("SET allowed_directories = [{text}]", folder);
    TRY(engine_execute(engine, folders, error));
    /* For copy_out, which does without it where DuckDB is older than 1.5. */
    engine_execute(engine, "SET allowed_configs = ['preserve_insertion_order']", NULL);
    TRY(set_option(engine, "enable_external_access", "false", error));
    return set_option(engine, "lock_configuration", "true", error);
}

bool engine_confine(Engine *engine, const char *folder, const json_t *files, const char *zone,
                    GError **error)
{
    g_autofree char *spill_folder = g_build_filename(folder, "spill", NULL);
    int64_t spill = CLAMP(disk_room(folder), 0, settings()->run_spill);
    g_autofree char *spill_size = g_strdup_printf("%" G_GINT64_FORMAT "B", spill);
    TRY(set_option(engine, "temp_directory", spill_folder, error));
    TRY(set_option(engine, "max_temp_directory_size", spill_size, error));
    TRY(set_option(engine, "TimeZone", zone, error));
    return allow_only(engine, folder, files, error);
}

duckdb_connection engine_connection(Engine *engine)
{
    return engine->connection;
}

bool engine_fail(Engine *engine, const char *message, GError **error)
{
    g_autoptr(GError) blamed = atomic_exchange(&engine->blamed, NULL);
    if (engine->interrupted) {
        return fail(error, ERROR_CANCELLED, "The job was cancelled.");
    }
    if (blamed != NULL) {
        g_propagate_error(error, g_steal_pointer(&blamed));
        return false;
    }
    return messages_explain(message, error);
}

/* Left to itself, DuckDB spins in this thread while another has the only task, as in an import.
 * The pause grows with the statement's age, so that a short one is not held up. */
static bool work_until_ready(duckdb_pending_result pending)
{
    enum {
        LONGEST_PAUSE = 2000,
        AGE_PER_PAUSE = 100,
    };
    int64_t start = g_get_monotonic_time();
    duckdb_pending_state state = DUCKDB_PENDING_RESULT_NOT_READY;
    while (state != DUCKDB_PENDING_RESULT_READY && state != DUCKDB_PENDING_ERROR) {
        state = duckdb_pending_execute_task(pending);
        int64_t pause = MIN((g_get_monotonic_time() - start) / AGE_PER_PAUSE, LONGEST_PAUSE);
        if (state == DUCKDB_PENDING_NO_TASKS_AVAILABLE && pause > 0) {
            g_usleep((gulong)pause);
        }
    }
    return state == DUCKDB_PENDING_RESULT_READY;
}

/* Preparing, unlike duckdb_query, takes one statement only. */
static bool run(Engine *engine, const char *sql, duckdb_result *result, GError **error)
{
    if (engine->interrupted) {
        return engine_fail(engine, "", error);
    }
    g_auto(duckdb_prepared_statement) statement = NULL;
    if (duckdb_prepare(engine->connection, sql, &statement) != DuckDBSuccess) {
        return engine_fail(engine, duckdb_prepare_error(statement), error);
    }
    g_auto(duckdb_pending_result) pending = NULL;
    if (duckdb_pending_prepared(statement, &pending) != DuckDBSuccess ||
        !work_until_ready(pending)) {
        return engine_fail(engine, duckdb_pending_error(pending), error);
    }
    if (duckdb_execute_pending(pending, result) != DuckDBSuccess) {
        return engine_fail(engine, duckdb_result_error(result), error);
    }
    return true;
}

bool engine_execute(Engine *engine, const char *sql, GError **error)
{
    g_auto(duckdb_result) result = {0};
    return run(engine, sql, &result, error);
}

bool engine_count(Engine *engine, const char *sql, int64_t *count, GError **error)
{
    g_auto(duckdb_result) result = {0};
    TRY(run(engine, sql, &result, error));
    *count = duckdb_value_int64(&result, 0, 0);
    return true;
}

static json_t *text_at(duckdb_vector vector, idx_t row)
{
    if (!duckdb_validity_row_is_valid(duckdb_vector_get_validity(vector), row)) {
        return json_null();
    }
    duckdb_string_t *string = (duckdb_string_t *)duckdb_vector_get_data(vector) + row;
    g_autofree char *text =
        g_utf8_make_valid(duckdb_string_t_data(string), duckdb_string_t_length(*string));
    return json_string(text);
}

/* Every column of `result` must be a text. */
static json_t *texts_of(duckdb_result result)
{
    json_t *rows = json_array();
    for (duckdb_data_chunk chunk = NULL; (chunk = duckdb_fetch_chunk(result)) != NULL;) {
        for (idx_t row = 0; row < duckdb_data_chunk_get_size(chunk); row++) {
            json_t *values = json_array();
            for (idx_t column = 0; column < duckdb_data_chunk_get_column_count(chunk); column++) {
                duckdb_vector vector = duckdb_data_chunk_get_vector(chunk, column);
                json_array_append_new(values, text_at(vector, row));
            }
            json_array_append_new(rows, values);
        }
        duckdb_destroy_data_chunk(&chunk);
    }
    return rows;
}

json_t *engine_rows(Engine *engine, const char *query, GError **error)
{
    g_autofree char *as_text = sql_format("SELECT COLUMNS(*)::VARCHAR FROM ({sql}\n)", query);
    g_auto(duckdb_result) result = {0};
    TRY(run(engine, as_text, &result, error));
    return texts_of(result);
}

bool engine_value(Engine *engine, const char *query, char **value, GError **error)
{
    g_autoptr(json_t) rows = engine_rows(engine, query, error);
    TRY(rows);
    *value = g_strdup(json_string_value(json_array_get(json_array_get(rows, 0), 0)));
    return true;
}

json_t *engine_tree(Engine *engine, const char *call, GError **error)
{
    g_autofree char *query = sql_format("SELECT {sql}", call);
    g_autofree char *text = NULL;
    TRY(engine_value(engine, query, &text, error));

    /* Within a string these names would have a backslash before their second quote. */
    g_autoptr(GRegex) number = g_regex_new(
        "\"(value|upper|lower)\":(-?([0-9][-+.0-9eE]*|Infinity|NaN))", G_REGEX_RAW, 0, NULL);
    g_autofree char *readable = g_regex_replace(number, text, -1, 0, "\"\\1\":\"\\2\"", 0, NULL);
    json_t *tree = json_loads(readable, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, NULL);
    TRY(tree != NULL || messages_refuse_depth(error));
    return tree;
}

struct Cursor {
    Engine *engine;
    duckdb_prepared_statement statement;
    duckdb_result result;
    duckdb_data_chunk chunk;
};

Cursor *cursor_open(Engine *engine, const char *query, GError **error)
{
    g_autoptr(Cursor) cursor = g_new0(Cursor, 1);
    cursor->engine = engine;
    TRY(duckdb_prepare(engine->connection, query, &cursor->statement) == DuckDBSuccess ||
        engine_fail(engine, duckdb_prepare_error(cursor->statement), error));
    TRY(duckdb_execute_prepared_streaming(cursor->statement, &cursor->result) == DuckDBSuccess ||
        engine_fail(engine, duckdb_result_error(&cursor->result), error));
    return g_steal_pointer(&cursor);
}

bool cursor_next(Cursor *cursor, duckdb_data_chunk *chunk, GError **error)
{
    duckdb_destroy_data_chunk(&cursor->chunk);
    *chunk = cursor->chunk = duckdb_fetch_chunk(cursor->result);
    const char *problem = *chunk == NULL ? duckdb_result_error(&cursor->result) : NULL;
    return problem == NULL || engine_fail(cursor->engine, problem, error);
}

void cursor_free(Cursor *cursor)
{
    duckdb_destroy_data_chunk(&cursor->chunk);
    duckdb_destroy_result(&cursor->result);
    duckdb_destroy_prepare(&cursor->statement);
    g_free(cursor);
}

bool engine_each_chunk(Engine *engine, const char *query, ChunkVisitor visit, void *state,
                       GError **error)
{
    g_autoptr(Cursor) cursor = cursor_open(engine, query, error);
    TRY(cursor);
    duckdb_data_chunk chunk = NULL;
    do {
        TRY(cursor_next(cursor, &chunk, error));
        TRY(chunk == NULL || visit(state, chunk, error));
    } while (chunk != NULL);
    return true;
}

/* A prepared statement that reads a file is bound a second time when it is executed. */
static bool run_unprepared(Engine *engine, const char *sql, duckdb_result *result, GError **error)
{
    g_auto(duckdb_extracted_statements) statements = NULL;
    if (engine->interrupted ||
        duckdb_extract_statements(engine->connection, sql, &statements) != 1) {
        return run(engine, sql, result, error); /* which says what is wrong */
    }
    return duckdb_query(engine->connection, sql, result) == DuckDBSuccess ||
           engine_fail(engine, duckdb_result_error(result), error);
}

json_t *engine_describe(Engine *engine, const char *query, GError **error)
{
    g_autofree char *description = sql_format("DESCRIBE ({sql}\n)", query);
    g_auto(duckdb_result) result = {0};
    TRY(run_unprepared(engine, description, &result, error));

    g_autoptr(json_t) rows = texts_of(result);
    json_t *columns = json_array();
    JSON_EACH (row, rows) {
        json_array_append_new(columns, json_pack("{sO sO}", "name", json_array_get(row, 0), "type",
                                                 json_array_get(row, 1)));
    }
    return columns;
}

char *engine_type(Engine *engine, const char *type, GError **error)
{
    if (json_text(engine->types, type) != NULL) {
        return g_strdup(json_text(engine->types, type));
    }
    /* json_transform reads the type from a string, so the user's text is never SQL. */
    g_autofree char *query =
        sql_format("SELECT typeof(json_transform('null', to_json({text})::VARCHAR))", type);
    g_autoptr(json_t) rows = engine_rows(engine, query, NULL);
    if (rows == NULL) {
        return fail_null(error, ERROR_INVALID,
                         "\"%s\" is not a type. Use one such as VARCHAR, BIGINT, DECIMAL(12,2), "
                         "DOUBLE, BOOLEAN, DATE or TIMESTAMP.",
                         type);
    }
    json_t *spelled = json_array_get(json_array_get(rows, 0), 0);
    json_object_set(engine->types, type, spelled);
    return g_strdup(json_string_value(spelled));
}

void engine_blame(Engine *engine, const GError *cause)
{
    GError *none = NULL;
    GError *copy = g_error_copy(cause);
    if (!atomic_compare_exchange_strong(&engine->blamed, &none, copy)) {
        g_error_free(copy);
    }
}

void engine_interrupt(Engine *engine)
{
    engine->interrupted = true;
    duckdb_interrupt(engine->connection);
}

double engine_progress(Engine *engine)
{
    return duckdb_query_progress(engine->connection).percentage;
}

json_t *engine_identity(void)
{
    return json_pack("{ss ss}", "name", "duckdb", "version", duckdb_library_version());
}
