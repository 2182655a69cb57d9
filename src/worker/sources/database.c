/* A table or a query of a database. Of a table, `only` names the columns to read, and `no_rows`
 * asks for their types alone. */
#include "worker/databases/literal.h"
#include "worker/databases/reader.h"
#include "worker/databases/statement.h"
#include "worker/databases/table_name.h"
#include "worker/engine/cast.h"
#include "worker/sources/incremental.h"
#include "worker/sources/source.h"

static TableName *parse_table(const Session *session, const json_t *source, GError **error)
{
    return table_name_parse(session->dialect, session->connection,
                            json_text_or(source, "table", ""), error);
}

static char *select_all(Session *session, const json_t *source, bool will_grow, GError **error)
{
    if (json_text(source, "query") != NULL) {
        return statement_select(session, json_text(source, "query"), will_grow, error);
    }
    g_autoptr(TableName) table = parse_table(session, source, error);
    TRY(table);
    const json_t *names = json_member(source, "only");
    g_autoptr(Sql) sql = sql_new(session->dialect);
    if (json_array_size(names) > 0) {
        sql_add(sql, "SELECT {names}", names);
    } else {
        sql_add(sql, "SELECT {sql}", names == NULL ? "*" : "'' AS only_counted");
    }
    sql_add(sql, " FROM {sql}{sql}", table->sql,
            json_flag(source, "no_rows") ? " WHERE 1 = 0" : "");
    return g_strdup(sql_text(sql));
}

/* The name of a column as the database last sent it, or else as it was written. */
static char *quote_column(const Dialect *dialect, const json_t *source, const char *name)
{
    JSON_EACH (column, json_member(json_member(source, "held"), "columns")) {
        if (g_ascii_strcasecmp(json_text(column, "name"), name) == 0) {
            return sql_name(dialect, json_text(column, "name"));
        }
    }
    return sql_name(dialect, name);
}

static char *select_wanted(Session *session, const json_t *source, const char *bound,
                           GError **error)
{
    const json_t *incremental = json_member(source, "incremental");
    bool will_grow = bound != NULL || json_array_size(json_member(source, "order_by")) > 0;
    g_autofree char *select = select_all(session, source, will_grow, error);
    if (select == NULL || bound == NULL) {
        return g_steal_pointer(&select);
    }
    g_autofree char *literal = literal_compute(session->job, session->dialect, bound, error);
    TRY(literal);
    g_autofree char *column =
        quote_column(session->dialect, source, json_text(incremental, "column"));
    g_autofree char *range = incremental_range(column, literal);
    return g_strconcat(select, " WHERE ", range, NULL);
}

static void add_order(Sql *sql, const json_t *keys)
{
    JSON_EACH (key, keys) {
        g_autofree char *column = sql_name(sql->dialect, json_text(key, "column"));
        const char *direction = json_flag(key, "descending") ? "DESC" : "ASC";
        g_autofree char *term =
            sql_fill(sql->dialect->sort_key, SQL_PARTS("column", column, "direction", direction));
        sql_add(sql, key_index == 0 ? " ORDER BY {sql}" : ", {sql}", term);
    }
}

static char *cast_column(Job *job, const json_t *column, const char *wanted, GError **error)
{
    const char *name = json_text(column, "name");
    g_autofree char *type = engine_type(job->engine, wanted, error);
    TRY(type);
    g_autofree char *value = sql_format("{name}", name);
    g_autofree char *cast = cast_or_fail(value, json_text(column, "type"), type, name);
    return sql_format("{sql} AS {name}", cast, name);
}

static Relation *cast_columns(Job *job, const Relation *rows, json_t *column_types, GError **error)
{
    g_autoptr(Sql) casts = sql_new(&duckdb_dialect);
    const char *name = NULL;
    json_t *type = NULL;
    json_object_foreach (column_types, name, type) {
        const json_t *column = relation_column(rows, name, error);
        g_autofree char *cast =
            column != NULL ? cast_column(job, column, json_string_value(type), error) : NULL;
        TRY(cast != NULL || fail_within(error, "`column_types`: "));
        sql_separate(casts, casts->text->len, ", ");
        sql_add(casts, "{sql}", cast);
    }
    g_autofree char *query =
        sql_format("SELECT * REPLACE ({sql}) FROM {name}", sql_text(casts), rows->name);
    Relation *typed = relation_new(job, query, error);
    TRY(typed);
    typed->is_stream = true;
    typed->is_one_scan = rows->is_one_scan;
    return typed;
}

/* A look at one page of the rows needs no more of them, but one to tell whether others follow. */
static int64_t rows_needed(const json_t *request)
{
    const json_t *sinks = json_member(request, "sinks");
    const json_t *page = json_array_get(sinks, 0);
    bool is_one_page = json_array_size(json_member(request, "nodes")) == 1 &&
                       json_array_size(sinks) == 1 && json_text_is(page, "type", "rows") &&
                       json_member(page, "limit") != NULL && !json_flag(page, "count");
    return is_one_page ? json_int(page, "offset") + json_int(page, "limit") + 1 : 0;
}

static Relation *open_database(Job *job, const json_t *source, GError **error)
{
    Session *session = session_open_to_read(job, json_member(source, "connection"), error);
    TRY(session);
    job_defer(job, (GDestroyNotify)session_close, session);

    g_autofree char *bound = NULL;
    TRY(incremental_find_bound(job, json_member(source, "incremental"), json_member(source, "held"),
                               &bound, error));
    g_autofree char *query = select_wanted(session, source, bound, error);
    TRY(query);
    g_autoptr(Sql) order = sql_new(session->dialect);
    add_order(order, json_member(source, "order_by"));

    json_t *column_types = json_member(source, "column_types");
    ReadOptions options = {
        .order = sql_text(order),
        .held_columns = json_member(json_member(source, "held"), "columns"),
        .column_types = column_types,
        .limit = json_int(source, "limit") ?: rows_needed(job->request),
    };
    g_autoptr(TableName) table = NULL;
    if (json_text(source, "query") == NULL && !json_flag(source, "no_rows") && bound == NULL &&
        options.order[0] == '\0' && options.limit == 0) {
        table = parse_table(session, source, error);
        TRY(table);
        options.table = table->sql;
    }
    g_autoptr(Relation) rows = reader_open(session, query, &options, error);
    TRY(rows);
    return json_object_size(column_types) > 0 ? cast_columns(job, rows, column_types, error)
                                              : g_steal_pointer(&rows);
}

const SourceType database_source = {.type = "database", .open = open_database};
