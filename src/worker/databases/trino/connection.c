#include "worker/databases/trino/trino.h"

enum {
    INSERT_BYTES = 500000, /* the server takes a million characters, unless it is told otherwise */
    PLAIN_PORT = 8080,
    BUSY_MICROSECONDS = 100000,
    MOST_BUSY_ANSWERS = 100,
};

static const AdviceRule advice_by_name[] = {
    {"TABLE_NOT_FOUND", ADVICE_TABLE},
    {"SCHEMA_NOT_FOUND", ADVICE_TABLE},
    {"CATALOG_NOT_FOUND", ADVICE_DATABASE},
    {"MISSING_CATALOG_NAME", ADVICE_DATABASE},
    {"PERMISSION_DENIED", ADVICE_PRIVILEGE},
    {"NOT_SUPPORTED", ADVICE_UNSUPPORTED},
    {"", ADVICE_NONE},
};

/* Only the path of the next page is taken, so that the password goes to no other host. */
static void set_next_route(Session *session, const char *address)
{
    Trino *state = session->state;
    g_autoptr(GUri) uri = address != NULL ? g_uri_parse(address, G_URI_FLAGS_ENCODED, NULL) : NULL;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&session->cancel_lock);
    g_free(state->next_route);
    state->next_route =
        address == NULL ? NULL
                        : g_strconcat("/", uri ? g_path_skip_root(g_uri_get_path(uri)) : "", NULL);
}

/* The protocol asks for another try after 502, 503 and 504. */
static bool request_page(Session *session, const char *route, const char *sql, GError **error)
{
    Trino *state = session->state;
    WebApi *api = state->api;
    for (int tries = 1;; tries++) {
        web_api_send(api, route, sql, sql != NULL ? strlen(sql) : 0);
        TRY(web_api_receive_all(api, error));
        if (api->status < 502 || api->status > 504 || tries == MOST_BUSY_ANSWERS) {
            break;
        }
        g_usleep(BUSY_MICROSECONDS);
    }
    TRY(api->status == 200 || web_api_fail_status(api, error));
    json_decref(state->page);
    state->page = trino_parse_page(api->body, &state->rows, error);
    TRY(state->page);
    set_next_route(session, json_text(state->page, "nextUri"));
    const json_t *done = json_member(json_member(state->page, "stats"), "progressPercentage");
    job_set_percent(session->job,
                    state->next_route != NULL ? (int)CLAMP(json_number_value(done), 0, 100) : 0);
    const json_t *problem = json_member(state->page, "error");
    return problem == NULL ||
           session_fail(session, json_text_or(problem, "message", "the statement failed"),
                        advice_find(advice_by_name, json_text_or(problem, "errorName", "")), error);
}

static bool next_page(Session *session, int64_t silent_since, GError **error)
{
    TRY(session_check(session, silent_since, error));
    return request_page(session, ((Trino *)session->state)->next_route, NULL, error);
}

static bool execute(Session *session, const char *sql, GError **error)
{
    const Trino *state = session->state;
    int64_t start = g_get_monotonic_time();
    TRY(request_page(session, "/v1/statement", sql, error));
    while (state->next_route != NULL) {
        TRY(next_page(session, start, error));
    }
    return true;
}

static void cancel_statement(Session *session)
{
    const Trino *state = session->state;
    if (state->next_route != NULL) {
        web_api_send_aside(state->api, "DELETE", state->next_route, NULL);
    }
}

static bool run_until_columns(Session *session, const char *query, const char *order,
                              GError **error)
{
    const Trino *state = session->state;
    int64_t start = g_get_monotonic_time();
    g_autofree char *ordered = g_strconcat(query, order, NULL);
    TRY(request_page(session, "/v1/statement", ordered, error));
    while (json_member(state->page, "columns") == NULL && state->next_route != NULL) {
        TRY(next_page(session, start, error));
    }
    return true;
}

/* The types come with the first rows at the latest. If one needs a conversion, it starts again. */
static bool start(Session *session, const char *query, const char *order, GPtrArray *columns,
                  GError **error)
{
    Trino *state = session->state;
    TRY(run_until_columns(session, query, order, error));
    bool is_readable = true;
    g_autoptr(Sql) converted = sql_new(session->dialect);
    JSON_EACH (described, json_member(state->page, "columns")) {
        Column *column = columns_add(columns, json_text_or(described, "name", ""));
        is_readable &= trino_type_column(column, json_text_or(described, "type", ""));
        g_autofree char *name = sql_name(session->dialect, column->name);
        g_autofree char *selected = column_selected(column, name);
        sql_add(converted, described_index == 0 ? "SELECT {sql}" : ", {sql}", selected);
    }
    state->width = columns->len;
    if (is_readable) {
        return true;
    }
    cancel_statement(session);
    sql_add(converted, " FROM ({sql})", query);
    return run_until_columns(session, sql_text(converted), order, error);
}

static bool fetch(Session *session, const Cell **row, GError **error)
{
    Trino *state = session->state;
    int64_t silent_since = g_get_monotonic_time();
    for (*row = NULL; *row == NULL && (state->rows != NULL || state->next_route != NULL);) {
        if (state->rows == NULL) {
            TRY(next_page(session, silent_since, error));
        } else if (!trino_split_row(&state->rows, state->cells) ||
                   (state->rows != NULL && state->cells->len != state->width)) {
            return session_fail(session, "the server sent a malformed row", ADVICE_NONE, error);
        } else if (state->rows != NULL) {
            *row = &g_array_index(state->cells, Cell, 0);
        }
    }
    return true;
}

static bool load_rows(Session *session, const Load *load, GError **error)
{
    return feed_insert_literals(session, load, INSERT_BYTES, execute, error);
}

static bool connect_to_server(Session *session, GError **error)
{
    const json_t *connection = session->connection;
    Trino *state = session->state = g_new0(Trino, 1);
    state->cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    TRY(session_require(session, "user", error));
    state->api = web_api_new(session, json_text(connection, "user"), PLAIN_PORT, error);
    TRY(state->api);
    const char *const headers[][2] = {
        {"X-Trino-User", json_text(connection, "user")},
        {"X-Trino-Catalog", json_text(connection, "database")},
        {"X-Trino-Schema", json_text(connection, "schema")},
        {"X-Trino-Source", "millrace"},
        {"X-Trino-Time-Zone", "UTC"},
        {"X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME"}, /* or it cuts to milliseconds */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(headers); i++) {
        if (headers[i][1] != NULL) {
            web_api_add_header(state->api, headers[i][0], headers[i][1]);
        }
    }
    return true;
}

/* A query whose page came while it was being cancelled is still running. */
static void close_connection(Session *session)
{
    Trino *state = session->state;
    cancel_statement(session);
    g_clear_pointer(&state->api, web_api_free);
    json_decref(state->page);
    g_array_unref(state->cells);
    g_free(state->next_route);
    g_free(state);
}

static const Driver trino_driver = {
    .connect = connect_to_server,
    .close = close_connection,
    .cancel = cancel_statement,
    .execute = execute,
    .start = start,
    .fetch = fetch,
    .load = load_rows,
};

const Database trino_database = {"trino", &trino_driver, &trino_dialect};
