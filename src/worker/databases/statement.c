#include "worker/databases/statement.h"

#include "worker/databases/literal.h"

/* SQL Server needs nothing between two statements, so the words that start one are looked for. It
 * reserves them all, so none is a bare name. */
static const char *const other_statements[] = {
    "ALTER",    "BACKUP",   "BEGIN",    "BULK",        "CHECKPOINT", "COMMIT", "CREATE",
    "DBCC",     "DECLARE",  "DELETE",   "DENY",        "DROP",       "EXEC",   "EXECUTE",
    "GRANT",    "IF",       "INSERT",   "INTO",        "KILL",       "PRINT",  "RAISERROR",
    "RESTORE",  "REVOKE",   "ROLLBACK", "RECONFIGURE", "SAVE",       "SET",    "SETUSER",
    "SHUTDOWN", "TRUNCATE", "UPDATE",   "UPDATETEXT",  "WAITFOR",    "WHILE",  "WRITETEXT",
    "REVERT",   ";",        NULL,
};

/* These may also stand in the hints of a query, which are in brackets. */
static const char *const outer_statements[] = {"MERGE", "USE", NULL};
static const char *const set_operators[] = {"UNION", "ALL", "EXCEPT", "INTERSECT", NULL};

/* An import's query alone takes no params. */
static bool is_import(const Session *session)
{
    return json_member(session->job->request, "params") == NULL;
}

/* `sql` without what trails it, and with each $name as a typed and quoted literal: COPY and its
 * like take no parameters. */
static char *bind_params(Session *session, const char *sql, GError **error)
{
    g_autofree char *trimmed = tokens_trim(session->dialect, sql);
    g_autoptr(GString) bound = g_string_new(NULL);
    for (Token token = {.text = trimmed, .dialect = session->dialect}; token_next(&token);) {
        if (token.kind == TOKEN_PARAM && !g_ascii_isdigit(token.text[1]) && !is_import(session)) {
            g_autofree char *literal =
                literal_of_param(session->job, session->dialect, &token, error);
            TRY(literal);
            g_string_append_printf(bound, " %s ", literal);
        } else {
            g_string_append_len(bound, token.text, (gssize)token.length);
        }
    }
    return g_strdup(bound->str);
}

static bool is_followed_by(Token token, const char *word)
{
    return token_next_past_space(&token) && token_is(&token, word);
}

/* The bare query of a dialect with `takes_query_bare` must be one SELECT, perhaps after a WITH,
 * that has no INTO. Returns where that SELECT starts. */
static const char *find_select(const Dialect *dialect, const char *query, GError **error)
{
    const char *select = NULL;
    Token previous = {0};
    int depth = 0;
    for (Token token = {.text = query, .dialect = dialect}; token_next(&token);) {
        bool is_select = depth == 0 && token_is(&token, "SELECT");
        bool may_start = is_select || token_is(&token, "WITH") || token.kind == TOKEN_SPACE;
        if ((previous.text == NULL && !may_start) || token_is_any(&token, other_statements) ||
            (depth == 0 && token_is_any(&token, outer_statements) &&
             !is_followed_by(token, "JOIN")) ||
            (is_select && select != NULL && !token_is_any(&previous, set_operators))) {
            return fail_field_null(error, ERROR_INVALID, "query",
                                   "A query for %s must be one SELECT, or WITH … SELECT, without "
                                   "INTO. Take out \"%.*s\".",
                                   dialect->name, (int)token.length, token.text);
        }
        select = is_select && select == NULL ? token.text : select;
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
        previous = token.kind != TOKEN_SPACE ? token : previous;
    }
    return select != NULL ? select
                          : fail_field_null(error, ERROR_INVALID, "query",
                                            "The query has no SELECT. Write one.");
}

/* Whether it is plainly one SELECT, with an ORDER BY of its own. */
static bool is_sorted_select(const Dialect *dialect, const char *query)
{
    static const char *const doubtful[] = {"INTO", "UPDATE", "DELETE", ";", NULL};
    Token token = {.text = query, .dialect = dialect};
    TRY(is_followed_by(token, "SELECT") || is_followed_by(token, "WITH"));
    bool is_sorted = false;
    for (int depth = 0; token_next(&token);) {
        TRY(!token_is_any(&token, doubtful));
        is_sorted |= depth == 0 && token_is(&token, "ORDER") && is_followed_by(token, "BY");
        depth += (token.kind == TOKEN_OPEN) - (token.kind == TOKEN_CLOSE);
    }
    return is_sorted;
}

char *statement_select(Session *session, const char *query, bool will_grow, GError **error)
{
    const Dialect *dialect = session->dialect;
    g_autofree char *bound = bind_params(session, query, error);
    TRY(bound);
    if (!dialect->takes_query_bare) {
        /* MariaDB and Trino pass over the ORDER BY of a subquery. */
        bool stays_bare = !will_grow && !is_import(session) && is_sorted_select(dialect, bound);
        return sql_fill(stays_bare ? "{query}\n" : dialect->subquery, SQL_PARTS("query", bound));
    }
    const char *select = find_select(dialect, bound, error);
    TRY(select);
    if (!will_grow) {
        return g_steal_pointer(&bound);
    }
    g_autofree char *wrapped = sql_fill(dialect->subquery, SQL_PARTS("query", select));
    return g_strdup_printf("%.*s%s", (int)(select - bound), bound, wrapped);
}

static bool is_block(const Dialect *dialect, const char *script)
{
    const Token start = {.text = script, .dialect = dialect};
    return is_followed_by(start, "BEGIN") || is_followed_by(start, "DECLARE");
}

bool statement_run_script(Session *session, const char *script, GError **error)
{
    g_autofree char *bound = bind_params(session, script, error);
    TRY(bound);
    g_autofree char *closed = g_strconcat(bound, ";", NULL);
    if (session->driver->executes_scripts || session->dialect->has_batches ||
        is_block(session->dialect, bound)) {
        return bound[0] == '\0' || session_execute(session, closed, error);
    }
    const char *start = closed;
    for (Token token = {.text = closed, .dialect = session->dialect}; token_next(&token);) {
        if (token.kind == TOKEN_SEMICOLON) {
            g_autofree char *part = g_strndup(start, (size_t)(token.text - start));
            g_autofree char *statement = tokens_trim(session->dialect, part);
            TRY(statement[0] == '\0' || session_execute(session, statement, error));
            start = token.text + 1;
        }
    }
    return *start == '\0' || session_execute(session, start, error);
}
