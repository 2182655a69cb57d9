#include "server/catalog/sqlite.h"

#include <sqlite3.h>

#include "common/clock.h"
#include "common/error.h"
#include "server/catalog/paths.h"

enum {
    BUSY_MILLISECONDS = 10000,
};

struct Sqlite {
    sqlite3 *database;
    GHashTable *statements; /* by their SQL */
};

static bool fail_sqlite(const Sqlite *sqlite, GError **error)
{
    if (sqlite3_errcode(sqlite->database) == SQLITE_FULL) {
        return fail(error, ERROR_DISK, "The catalog cannot be saved: the disk is full.");
    }
    return fail(error, ERROR_INTERNAL, "The catalog failed: %s.", sqlite3_errmsg(sqlite->database));
}

static const char *text_argument(sqlite3_value *value)
{
    const char *text = (const char *)sqlite3_value_text(value);
    return text != NULL ? text : "";
}

static void function_now(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    Instant instant = clock_now() + sqlite3_value_int64(arguments[0]) * G_USEC_PER_SEC;
    sqlite3_result_text(context, instant_to_text(instant), -1, g_free);
}

static void function_fold(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const char *text = text_argument(arguments[0]);
    char *folded = g_str_is_ascii(text) ? g_ascii_strdown(text, -1) : g_utf8_casefold(text, -1);
    sqlite3_result_text(context, folded, -1, g_free);
}

static void function_is_within(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    const char *path = text_argument(arguments[0]);
    sqlite3_result_int(context, path_is_within(path, text_argument(arguments[1])));
}

static void finalize_statement(void *statement)
{
    sqlite3_finalize(statement);
}

/* Counting its memory would have every allocation of every connection take one lock. */
static void *configure_library(void *unused)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
    return NULL;
}

Sqlite *sqlite_open(const char *path, bool writes, GError **error)
{
    static GOnce configured = G_ONCE_INIT;
    g_once(&configured, configure_library, NULL);
    g_autoptr(Sqlite) sqlite = g_new0(Sqlite, 1);
    sqlite->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize_statement);
    int flags = writes ? SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE : SQLITE_OPEN_READONLY;
    if (sqlite3_open_v2(path, &sqlite->database, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK) {
        fail_sqlite(sqlite, error);
        return NULL;
    }
    sqlite3 *database = sqlite->database;
    sqlite3_busy_timeout(database, BUSY_MILLISECONDS);
    sqlite3_create_function(database, "now", 1, SQLITE_UTF8, NULL, function_now, NULL, NULL);
    sqlite3_create_function(database, "fold", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, NULL,
                            function_fold, NULL, NULL);
    sqlite3_create_function(database, "is_within", 2, SQLITE_UTF8, NULL, function_is_within, NULL,
                            NULL);
    return g_steal_pointer(&sqlite);
}

void sqlite_close(Sqlite *sqlite)
{
    g_hash_table_unref(sqlite->statements);
    sqlite3_close(sqlite->database);
    g_free(sqlite);
}

bool sqlite_script(Sqlite *sqlite, const char *sql, GError **error)
{
    return sqlite3_exec(sqlite->database, sql, NULL, NULL, NULL) == SQLITE_OK ||
           fail_sqlite(sqlite, error);
}

void sqlite_roll_back(Sqlite *sqlite)
{
    if (!sqlite3_get_autocommit(sqlite->database)) {
        json_decref(sqlite_query(sqlite, "ROLLBACK", NULL, NULL));
    }
}

static sqlite3_stmt *prepare(Sqlite *sqlite, const char *sql, GError **error)
{
    sqlite3_stmt *statement = g_hash_table_lookup(sqlite->statements, sql);
    if (statement != NULL) {
        return statement;
    }
    if (sqlite3_prepare_v3(sqlite->database, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement,
                           NULL) != SQLITE_OK) {
        fail_sqlite(sqlite, error);
        return NULL;
    }
    g_hash_table_insert(sqlite->statements, g_strdup(sql), statement);
    return statement;
}

static void bind(sqlite3_stmt *statement, int place, const Bound *value)
{
    if (value->type == BOUND_INTEGER) {
        sqlite3_bind_int64(statement, place, value->integer);
    } else if (value->type == BOUND_TEXT) {
        sqlite3_bind_text(statement, place, value->text, -1, SQLITE_STATIC);
    } else if (value->json != NULL && !json_is_null(value->json)) {
        sqlite3_bind_text(statement, place, json_to_text(value->json), -1, g_free);
    }
}

static bool is_declared(sqlite3_stmt *statement, int column, const char *type)
{
    return g_strcmp0(sqlite3_column_decltype(statement, column), type) == 0;
}

static json_t *read_value(sqlite3_stmt *statement, int column)
{
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return json_null();
    case SQLITE_INTEGER:
        if (is_declared(statement, column, "BOOLEAN")) {
            return json_boolean(sqlite3_column_int(statement, column));
        }
        return json_integer(sqlite3_column_int64(statement, column));
    default:
        break;
    }
    const char *text = (const char *)sqlite3_column_text(statement, column);
    if (is_declared(statement, column, "JSON TEXT")) {
        return json_loads(text, JSON_DECODE_ANY, NULL);
    }
    return json_from_text(text);
}

static json_t *read_row(sqlite3_stmt *statement)
{
    json_t *row = json_object();
    for (int column = 0; column < sqlite3_column_count(statement); column++) {
        json_object_set_new_nocheck(row, sqlite3_column_name(statement, column),
                                    read_value(statement, column));
    }
    return row;
}

json_t *sqlite_query(Sqlite *sqlite, const char *sql, const Bound *values, GError **error)
{
    sqlite3_stmt *statement = prepare(sqlite, sql, error);
    TRY(statement);
    for (int i = 0; values != NULL && values[i].type != BOUND_END; i++) {
        bind(statement, i + 1, &values[i]);
    }

    g_autoptr(json_t) rows = json_array();
    int step = SQLITE_OK;
    while ((step = sqlite3_step(statement)) == SQLITE_ROW) {
        json_array_append_new(rows, read_row(statement));
    }
    bool succeeded = step == SQLITE_DONE || fail_sqlite(sqlite, error);
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return succeeded ? g_steal_pointer(&rows) : NULL;
}
