#include "worker/sinks/table_where.h"

#include "worker/databases/fitting.h"
#include "worker/databases/literal.h"
#include "worker/engine/types.h"
#include "worker/engine/user_sql.h"
#include "worker/remote/remote.h"

#define TARGET "$target"

static const char *const aggregates[] = {
    "min",     "max",     "count",  "sum",    "avg",     "median",   "list", "array_agg",
    "arg_max", "arg_min", "max_by", "min_by", "bool_or", "bool_and", NULL,
};

/* A call such as max($target.updated_at). */
typedef struct {
    GString *sql;         /* with each $target. left out */
    json_t *columns;      /* the names that followed those */
    const char *pushable; /* "min" or "max", if it is that of a bare column */
} Call;

static void call_clear(Call *call)
{
    if (call->sql != NULL) {
        g_string_free(call->sql, TRUE);
    }
    json_decref(call->columns);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)

/* What stands between the quotes of a name or a string; or a bare word. */
static char *unquote(const Token *token)
{
    if (token->kind == TOKEN_WORD || token->length < 2) {
        return g_strndup(token->text, token->length);
    }
    GString *text = g_string_new_len(token->text + 1, (gssize)token->length - 2);
    const char quotes[] = {token->text[0], token->text[0], '\0'};
    g_string_replace(text, quotes, quotes + 1, 0);
    return g_string_free(text, FALSE);
}

/* If an aggregate that reads the target starts at `start`, moves that to its last token. */
static bool read_call(Token *start, Call *call)
{
    Token token = *start;
    TRY(token_is_any(&token, aggregates) && token_next_past_space(&token) && token_is(&token, "("));
    call->sql = g_string_new_len(start->text, token.text + 1 - start->text);
    call->columns = json_array();
    int words = 0;
    for (int depth = 1; depth > 0; words += token.kind != TOKEN_SPACE) {
        TRY(token_next(&token));
        if (token_is(&token, TARGET)) {
            TRY(token_next_past_space(&token) && token_is(&token, ".") &&
                token_next_past_space(&token));
            g_autofree char *name = unquote(&token);
            json_array_append_new(call->columns, json_from_text(name));
        }
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        g_string_append_len(call->sql, token.text, (gssize)token.length);
    }
    TRY(json_array_size(call->columns) > 0);
    if (words == 2) {
        call->pushable = token_is(start, "min") ? "min" : token_is(start, "max") ? "max" : NULL;
    }
    *start = token;
    return true;
}

/* Where only the catalog tells an instant from a timestamp, it is read as its time in UTC. */
static Relation *with_instants(const Target *target, const Relation *rows, GError **error)
{
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    JSON_EACH (own, rows->columns) {
        const char *name = json_text(own, "name");
        const Column *column = fitting_find_column(target->columns, name);
        bool lost_zone = column != NULL && g_strcmp0(column->type, INSTANT_TYPE) == 0 &&
                         json_text_is(own, "type", "TIMESTAMP");
        sql_add(query, own_index == 0 ? "SELECT " : ", ");
        sql_add(query, lost_zone ? "timezone('UTC', {name}) AS {name}" : "{name}", name, name);
    }
    sql_add(query, " FROM {name}", rows->name);
    return relation_new(target->session->job, sql_text(query), error);
}

/* The database finds the least or the greatest of numbers and times. All else is computed here, as
 * the rest of `where` is, so that a collation cannot make the two disagree. */
static Relation *fetch_columns(Target *target, const Call *call, GError **error)
{
    g_autoptr(json_t) fetched = json_array();
    g_autoptr(Sql) list = sql_new(target->session->dialect);
    g_autoptr(GPtrArray) columns =
        fitting_find_columns(target->columns, call->columns, target->table->sql, error);
    TRY(columns);
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        TypeFamily family = column->type != NULL ? type_family(column->type) : TYPE_DECIMAL;
        if (call->pushable != NULL && (type_is_number(family) || type_is_date(family))) {
            sql_add(list, "{sql}(t.{name}) AS {name}", call->pushable, column->name, column->name);
        } else if (!json_has_text(fetched, column->name)) {
            sql_separate(list, json_array_size(fetched), ", ");
            sql_add(list, "{name}", column->name);
            json_array_append_new(fetched, json_string(column->name));
        }
    }
    target_set_mark(target, "fetched", sql_text(list));
    g_autoptr(Relation) rows = target_query(target, "SELECT {fetched} FROM {table} t", error);
    return rows != NULL && target->writing->zoned != NULL ? with_instants(target, rows, error)
                                                          : g_steal_pointer(&rows);
}

/* DuckDB's SQL for the call's value. */
static char *compute_call(Target *target, const Call *call, GError **error)
{
    Job *job = target->session->job;
    g_autoptr(UserSql) checked = user_expression(job, call->sql->str, error);
    TRY(checked);
    g_autoptr(Relation) rows = fetch_columns(target, call, error);
    TRY(rows);
    g_autofree char *query = sql_format("SELECT {sql} FROM {name}", checked->sql, rows->name);
    g_autoptr(json_t) columns = engine_describe(job->engine, query, error);
    g_autofree char *value = NULL;
    TRY(columns && engine_value(job->engine, query, &value, error));
    if (value == NULL) {
        job_warn(job, NULL, 0, "In `where`, %s of the table %s is NULL, which no row matches.",
                 call->sql->str, target->table->sql);
    }
    return sql_format("CAST({text} AS {sql})", value,
                      json_text(json_array_get(columns, 0), "type"));
}

/* Names and strings are quoted as everywhere in a flow, whatever the database's way is. */
static char *translate(Job *job, const Token *token, const Dialect *dialect, GError **error)
{
    if (dialect != NULL && token->kind == TOKEN_PARAM) {
        return literal_of_param(job, dialect, token, error);
    }
    if (dialect == NULL || (token->text[0] != '\'' && token->text[0] != '"')) {
        return g_strndup(token->text, token->length);
    }
    g_autofree char *text = unquote(token);
    return token->kind == TOKEN_NAME ? sql_name(dialect, text) : sql_string(dialect, text);
}

/* `where` with each call's value in its place: for `dialect`, or if that is NULL still as a user's
 * SQL. With no `target` the values are NULL. */
static char *resolve(Job *job, Target *target, const char *where, const Dialect *dialect,
                     GError **error)
{
    g_autoptr(GString) resolved = g_string_new(NULL);
    for (Token token = {.text = where}; token_next(&token);) {
        g_auto(Call) call = {0};
        g_autofree char *part = NULL;
        if (read_call(&token, &call)) {
            g_autofree char *value = target ? compute_call(target, &call, error) : g_strdup("NULL");
            TRY(value);
            part = dialect ? literal_compute(job, dialect, value, error) : g_steal_pointer(&value);
        } else if (token_is(&token, TARGET)) {
            error_set(error, ERROR_INVALID, NULL,
                      "$target.column must stand inside an aggregate, as in "
                      "updated_at > max($target.updated_at).");
        } else {
            part = translate(job, &token, dialect, error);
        }
        TRY(part);
        g_string_append(resolved, part);
    }
    return g_strdup(resolved->str);
}

static Relation *filter(Job *job, const char *condition, const Relation *rows, GError **error)
{
    g_autoptr(UserSql) checked = user_expression(job, condition, error);
    TRY(checked);
    g_autofree char *query = sql_format("FROM {name} WHERE {sql}", rows->name, checked->sql);
    return rows->is_remote ? remote_define(job->remote, query, NULL, false, error)
                           : relation_new(job, query, error);
}

bool table_where_check(Job *job, const char *where, const Relation *rows, GError **error)
{
    g_autofree char *resolved = resolve(job, NULL, where, NULL, error);
    TRY(resolved);
    g_autoptr(Relation) tried = rows != NULL ? filter(job, resolved, rows, error) : NULL;
    return rows == NULL || tried != NULL;
}

static char *resolve_for(Target *target, const char *where, const Dialect *dialect, GError **error)
{
    Token token = {.text = where};
    while (token_next(&token) && !token_is(&token, TARGET)) {
    }
    if (*token.text != '\0') {
        const char *probe = target->columns != NULL ? target->writing->first_row : NULL;
        g_autoptr(json_t) first = target_texts(target, probe, error);
        TRY(first);
        where = json_array_size(first) > 0 ? where : "1 = 1";
    }
    return resolve(target->session->job, target, where, dialect, error);
}

Relation *table_where_filter(Target *target, const char *where, const Relation *rows,
                             GError **error)
{
    g_autofree char *resolved = resolve_for(target, where, NULL, error);
    return resolved != NULL ? filter(target->session->job, resolved, rows, error) : NULL;
}

char *table_where_slice(Target *target, const char *where, GError **error)
{
    g_autofree char *resolved = resolve_for(target, where, target->session->dialect, error);
    return resolved != NULL ? g_strconcat("(", resolved, "\n)", NULL) : NULL;
}
