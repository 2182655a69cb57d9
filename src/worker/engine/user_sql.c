#include "worker/engine/user_sql.h"

#include "common/settings.h"
#include "common/text.h"
#include "worker/engine/confinement.h"
#include "worker/engine/messages.h"
#include "worker/engine/params.h"
#include "worker/sql/builder.h"
#include "worker/sql/tokens.h"

void user_sql_free(UserSql *user_sql)
{
    g_free(user_sql->sql);
    json_decref(user_sql->tables);
    json_decref(user_sql->columns);
    g_free(user_sql);
}

static bool check_nesting(const char *text, GError **error)
{
    int64_t depth = 0;
    for (Token token = {.text = text}; token_next(&token);) {
        if (token.kind == TOKEN_OPEN && ++depth > settings()->max_nesting) {
            return fail(error, ERROR_LIMIT,
                        "The SQL is nested more than %" G_GINT64_FORMAT
                        " deep (MILLRACE_MAX_NESTING). Take it apart into steps.",
                        settings()->max_nesting);
        }
        depth -= token.kind == TOKEN_CLOSE ? 1 : 0;
    }
    return true;
}

/* The first token that is no space or comment; of no length if there is none. */
static Token first_token(const char *text)
{
    Token token = {.text = text};
    return token_next_past_space(&token) ? token : (Token){.text = ""};
}

/* The text less the semicolons around it, with each `$name` as the call that gives its value. It is
 * this that is parsed, so that what was confined is what runs. */
static char *make_runnable(Job *job, const char *text, GError **error)
{
    TRY(check_nesting(text, error));
    Token first = first_token(text);
    g_autofree char *trimmed = tokens_trim(NULL, token_is(&first, ";") ? first.text + 1 : text);
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    for (Token token = {.text = trimmed}; token_next(&token);) {
        if (token.kind == TOKEN_PARAM && !g_ascii_isdigit(token.text[1])) {
            g_autofree char *name = g_strndup(token.text + 1, token.length - 1);
            TRY(params_add_use(job, sql, name, error));
        } else {
            g_string_append_len(sql->text, token.text, (gssize)token.length);
        }
    }
    return g_strdup(sql_text(sql));
}

static bool has_word(const char *text, const char *word)
{
    for (Token token = {.text = text}; token_next(&token);) {
        if (token_is(&token, word)) {
            return true;
        }
    }
    return false;
}

/* " (line 3)" for a text of several lines. `position` counts characters. */
static char *describe_position(const char *text, const char *position)
{
    if (position == NULL || strchr(text, '\n') == NULL) {
        return g_strdup("");
    }
    int line = 1;
    for (int64_t left = g_ascii_strtoll(position, NULL, 10); left > 0 && *text != '\0'; left--) {
        line += *text == '\n' ? 1 : 0;
        text = g_utf8_next_char(text);
    }
    return g_strdup_printf(" (line %d)", line);
}

static bool refuse_statement(const char *text, const json_t *answer, GError **error)
{
    const char *message = json_text_or(answer, "error_message", "");
    if (strstr(message, "Max expression depth") || strstr(message, "memory exhausted")) {
        return messages_refuse_depth(error);
    }
    if (!g_str_has_prefix(message, "Only SELECT")) {
        g_autofree char *position = describe_position(text, json_text(answer, "position"));
        g_autofree char *excerpt = text_excerpt(message, 300);
        const char *stop = position[0] == '\0' && g_str_has_suffix(excerpt, ".") ? "" : ".";
        return fail(error, ERROR_INVALID, "The SQL cannot be read: %s%s%s", excerpt, position,
                    stop);
    }
    if (has_word(text, "pivot") || has_word(text, "pivot_wider")) {
        return fail(error, ERROR_INVALID,
                    "PIVOT needs its values listed, as in ON year IN (2025, 2026). A flow's pivot "
                    "node finds them itself.");
    }
    return fail(error, ERROR_INVALID, "Only one SELECT is allowed here: SQL can only read.");
}

/* DuckDB's tree of each statement. */
static json_t *parse_statements(Job *job, const char *text, GError **error)
{
    g_autofree char *call =
        sql_format("json_serialize_sql({text}, skip_null := true, skip_empty := true)", text);
    g_autoptr(json_t) answer = engine_tree(job->engine, call, error);
    TRY(answer);
    TRY(!json_flag(answer, "error") || refuse_statement(text, answer, error));
    json_t *statements = json_member(answer, "statements");
    return statements != NULL ? json_incref(statements) : json_array();
}

static UserSql *confine(const char *runnable, const json_t *tree, GError **error)
{
    g_autoptr(UserSql) checked = g_new0(UserSql, 1);
    checked->tables = json_array();
    checked->columns = json_array();
    TRY(confinement_check(tree, checked, error));
    checked->sql = g_strdup(runnable);
    return g_steal_pointer(&checked);
}

UserSql *user_query(Job *job, const char *text, GError **error)
{
    g_autofree char *runnable = make_runnable(job, text, error);
    TRY(runnable);
    g_autoptr(json_t) statements = parse_statements(job, runnable, error);
    TRY(statements);
    if (json_array_size(statements) == 0) {
        return fail_null(error, ERROR_INVALID, "The SQL is empty. Write one SELECT.");
    }
    if (json_array_size(statements) > 1) {
        return fail_null(error, ERROR_INVALID,
                         "Only one SELECT is allowed here, and this is %zu statements.",
                         json_array_size(statements));
    }
    /* DESCRIBE and SUMMARIZE can stand within another statement only as a subquery. */
    Token first = first_token(runnable);
    bool is_description = token_is(&first, "describe") || token_is(&first, "desc") ||
                          token_is(&first, "show") || token_is(&first, "summarize");
    g_autofree char *query =
        is_description ? sql_format("FROM ({sql}\n)", runnable) : g_strdup(runnable);
    return confine(query, json_array_get(statements, 0), error);
}

/* The one expression of `SELECT expression`, if the statement has nothing else. */
static const json_t *only_expression(const json_t *statement, GError **error)
{
    const json_t *select = json_member(statement, "node");
    const json_t *list = json_member(select, "select_list");
    bool is_bare = json_object_size(select) == 4 && /* `type`, and these: */
                   json_array_size(list) == 1 &&
                   json_text_is(json_member(select, "from_table"), "type", "EMPTY") &&
                   json_text_is(select, "aggregate_handling", "STANDARD_HANDLING");
    if (!is_bare) {
        return fail_null(error, ERROR_INVALID,
                         "This must be one expression, such as price * 2, with no list and no "
                         "clause after it.");
    }
    const char *alias = json_text(json_array_get(list, 0), "alias");
    if (alias != NULL) {
        return fail_null(error, ERROR_INVALID,
                         "This must be one expression, but \"%s\" follows it. If a column's name "
                         "has a space, put it in double quotes.",
                         alias);
    }
    return json_array_get(list, 0);
}

UserSql *user_expression(Job *job, const char *text, GError **error)
{
    g_autofree char *runnable = make_runnable(job, text, error);
    TRY(runnable);
    if (runnable[0] == '\0') {
        return fail_null(error, ERROR_INVALID,
                         "The expression is empty. Write one, such as price * 2.");
    }
    if (has_word(runnable, ";")) {
        return fail_null(error, ERROR_INVALID,
                         "This must be one expression, but a second statement follows the \";\".");
    }
    g_autofree char *select = g_strconcat("SELECT ", runnable, NULL);
    g_autoptr(json_t) statements = parse_statements(job, select, error);
    TRY(statements);
    const json_t *tree = only_expression(json_array_get(statements, 0), error);
    TRY(tree);
    g_autoptr(UserSql) checked = confine(runnable, tree, error);
    TRY(checked);

    if (json_array_size(checked->tables) > 0) {
        return fail_null(error, ERROR_INVALID,
                         "An expression cannot read the table \"%s\". Join it, or use a query.",
                         json_string_value(json_array_get(checked->tables, 0)));
    }
    if (checked->has_unnest) {
        return fail_null(error, ERROR_INVALID,
                         "An expression must give one value for each row. To make more rows, use a "
                         "split node or a query.");
    }
    if (checked->has_star && checked->may_reorder) {
        /* The rows are numbered to keep their order, and the star would take the number in. */
        return fail_null(
            error, ERROR_INVALID,
            "COLUMNS(…) cannot share an expression with a window, a subquery or a long "
            "IN. Compute one of them as a column first.");
    }
    g_autofree char *bare = checked->sql;
    checked->sql = sql_format("({sql}\n)", bare);
    return g_steal_pointer(&checked);
}
