#include <poll.h>

#include "worker/databases/postgresql/postgresql.h"

/* Has the server notice that a killed worker has gone, where it can. */
static const char watch_client[] = "SET client_connection_check_interval = 1000";

static const AdviceRule advice_by_state[] = {
    {"42P01", ADVICE_TABLE},     {"3F000", ADVICE_TABLE},      {"42501", ADVICE_PRIVILEGE},
    {"25006", ADVICE_READ_ONLY}, {"2BP01", ADVICE_DEPENDENTS}, {"57P0", ADVICE_DROPPED},
    {"", ADVICE_NONE},
};

/* libpq gives no SQLSTATE for a connection that fails. */
static const AdviceRule advice_by_words[] = {
    {"password", ADVICE_SIGN_IN},
    {"role \"", ADVICE_SIGN_IN},
    {"FATAL:  database \"", ADVICE_DATABASE},
    {"does not support SSL", ADVICE_NO_TLS},
    {"certificate", ADVICE_CERTIFICATE},
    {"FATAL: ", ADVICE_NONE},
    {"", ADVICE_ADDRESS},
};

bool postgresql_fail(Session *session, const PGresult *result, GError **error)
{
    const Postgresql *state = session->state;
    const char *code = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (code == NULL) {
        return session_fail(session, PQerrorMessage(state->connection), ADVICE_DROPPED, error);
    }
    Advice advice = advice_find(advice_by_state, code);
    const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
    const char *hint = PQresultErrorField(result, PG_DIAG_MESSAGE_HINT);
    g_autoptr(GString) message = g_string_new(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    if (detail != NULL) {
        g_string_append_printf(message, ": %s", detail);
    }
    if (hint != NULL && advice == ADVICE_NONE) {
        g_string_append_printf(message, "%s %s", g_str_has_suffix(message->str, ".") ? "" : ".",
                               hint);
    }
    return session_fail(session, message->str, advice, error);
}

/* A lost connection is left for the next result to report, after the server's last words. */
static bool wait_and_read(Session *session, short events, GError **error)
{
    PGconn *connection = ((Postgresql *)session->state)->connection;
    if (PQstatus(connection) == CONNECTION_BAD) {
        return postgresql_fail(session, NULL, error);
    }
    TRY(session_wait(session, PQsocket(connection), events, error));
    PQconsumeInput(connection);
    return true;
}

bool postgresql_flush(Session *session, GError **error)
{
    const Postgresql *state = session->state;
    while (PQflush(state->connection) == 1) {
        TRY(wait_and_read(session, POLLIN | POLLOUT, error));
    }
    return true;
}

bool postgresql_receive(Session *session, GError **error)
{
    return wait_and_read(session, POLLIN, error);
}

static bool is_failure(const PGresult *result)
{
    ExecStatusType status = PQresultStatus(result);
    return status == PGRES_FATAL_ERROR || status == PGRES_BAD_RESPONSE;
}

PGresult *postgresql_result(Session *session, bool was_sent, GError **error)
{
    PGconn *connection = ((Postgresql *)session->state)->connection;
    TRY(was_sent || postgresql_fail(session, NULL, error));
    TRY(postgresql_flush(session, error));
    g_autoptr(PGresult) last = NULL;
    for (;;) {
        while (PQisBusy(connection) && PQstatus(connection) != CONNECTION_BAD) {
            TRY(postgresql_receive(session, error));
        }
        g_autoptr(PGresult) result = PQgetResult(connection);
        if (result == NULL) {
            TRY(last != NULL || postgresql_fail(session, NULL, error));
            TRY(!is_failure(last) || postgresql_fail(session, last, error));
            return g_steal_pointer(&last);
        }
        ExecStatusType status = PQresultStatus(result);
        if (status == PGRES_COPY_IN || status == PGRES_COPY_OUT) {
            return g_steal_pointer(&result);
        }
        if (last == NULL || !is_failure(last)) {
            PQclear(last);
            last = g_steal_pointer(&result);
        }
    }
}

static bool execute(Session *session, const char *sql, GError **error)
{
    const Postgresql *state = session->state;
    g_autoptr(PGresult) result =
        postgresql_result(session, PQsendQuery(state->connection, sql), error);
    return result != NULL;
}

void postgresql_forget_environment(Job *job)
{
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name != NULL; name++) {
        if (g_str_has_prefix(*name, "PG")) {
            g_unsetenv(*name);
        }
    }
    g_autofree char *no_file = job_new_path(job, ".absent");
    const char *const files[] = {"PGPASSFILE", "PGSSLROOTCERT", "PGSSLCERT", "PGSSLKEY",
                                 "PGSSLCRL"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        g_setenv(files[i], no_file, TRUE);
    }
    g_setenv("KRB5CCNAME", "MEMORY:none", TRUE);
    g_setenv("KRB5_CLIENT_KTNAME", "MEMORY:none", TRUE);
}

static PGconn *open_connection(Session *session, const char *authorities)
{
    const json_t *document = session->connection;
    g_autofree char *port = json_scalar_to_text(json_member(document, "port"));
    g_autofree char *patience = g_strdup_printf("%d", CONNECT_SECONDS);
    const char *const options[][2] = {
        {"host", json_text(document, "host")},
        {"port", port},
        {"dbname", json_text(document, "database")},
        {"user", json_text(document, "user")},
        {"password", json_text(document, "password")},
        {"sslmode", authorities != NULL                      ? "verify-full"
                    : json_text_is(document, "tls", "trust") ? "require"
                                                             : "disable"},
        {"sslrootcert", authorities},
        {"gssencmode", "disable"},
        {"client_encoding", "UTF8"},
        {"application_name", "millrace"},
        {"connect_timeout", patience},
        {"keepalives_idle", "60"},
    };
    const char *keywords[G_N_ELEMENTS(options) + 1] = {0};
    const char *values[G_N_ELEMENTS(options) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        keywords[i] = options[i][0];
        values[i] = options[i][1];
    }
    postgresql_forget_environment(session->job);
    return PQconnectdbParams(keywords, values, false);
}

static void ignore_notice(void *data, const char *message)
{
}

static bool connect_to_server(Session *session, GError **error)
{
    Postgresql *state = session->state = g_new0(Postgresql, 1);
    TRY(session_require(session, "user", error));
    g_autofree char *authorities = NULL;
    if (json_text_is(session->connection, "tls", "verify")) {
        authorities = session_authorities_file(session, error);
        TRY(authorities);
    }
    state->connection = open_connection(session, authorities);
    if (PQstatus(state->connection) != CONNECTION_OK) {
        const char *message = PQerrorMessage(state->connection);
        return session_fail(session, message, advice_find(advice_by_words, message), error);
    }
    state->canceller = PQgetCancel(state->connection);
    PQsetNoticeProcessor(state->connection, ignore_notice, NULL);
    PQsetnonblocking(state->connection, true);
    execute(session, watch_client, NULL);
    return true;
}

static void close_connection(Session *session)
{
    Postgresql *state = session->state;
    if (state->ranges != NULL) {
        ranges_free(state->ranges);
    }
    PQfreeCancel(state->canceller);
    PQfinish(state->connection);
    PQfreemem(state->message);
    g_free(state->before_query);
    g_free(state->after_query);
    g_free(state->cells);
    g_free(state);
}

static void cancel_statement(Session *session)
{
    const Postgresql *state = session->state;
    char ignored[256];
    PQcancel(state->canceller, ignored, sizeof ignored);
    if (state->ranges != NULL) {
        ranges_cancel(state->ranges);
    }
}

static const Driver postgresql_driver = {
    .connect = connect_to_server,
    .close = close_connection,
    .cancel = cancel_statement,
    .execute = execute,
    .executes_scripts = true,
    .transact = session_transact_by_sql,
    .start = postgresql_start,
    .start_table = postgresql_start_table,
    .fetch = postgresql_fetch,
    .load = postgresql_load,
};

const Database postgresql_database = {"postgresql", &postgresql_driver, &postgresql_dialect};
