#include <errmsg.h>
#include <mysqld_error.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/settings.h"
#include "worker/databases/mysql/mysql.h"

enum {
    LARGEST_PACKET = 1 << 30
};

/* The others would sign in as whoever runs Millrace, or ask at its terminal. */
#define SIGN_IN_METHODS                                                                            \
    "mysql_native_password,caching_sha2_password,sha256_password,client_ed25519,parsec,"           \
    "mysql_clear_password"

static Advice advise(unsigned code, const char *message)
{
    switch (code) {
    case ER_ACCESS_DENIED_ERROR:
        return ADVICE_SIGN_IN;
    case ER_BAD_DB_ERROR:
    case ER_NO_DB_ERROR:
        return ADVICE_DATABASE;
    case ER_NO_SUCH_TABLE:
        return ADVICE_TABLE;
    case ER_DBACCESS_DENIED_ERROR:
    case ER_TABLEACCESS_DENIED_ERROR:
    case ER_COLUMNACCESS_DENIED_ERROR:
        return ADVICE_PRIVILEGE;
    case ER_CANT_EXECUTE_IN_READ_ONLY_TRANSACTION:
        return ADVICE_READ_ONLY;
    case CR_CONNECTION_ERROR:
    case CR_CONN_HOST_ERROR:
    case CR_UNKNOWN_HOST:
        return ADVICE_ADDRESS;
    case CR_SSL_CONNECTION_ERROR:
        return strstr(message, "does not support") != NULL ? ADVICE_NO_TLS : ADVICE_CERTIFICATE;
    case CR_SERVER_GONE_ERROR:
    case CR_SERVER_LOST:
        return ADVICE_DROPPED;
    default:
        return ADVICE_NONE;
    }
}

/* The library reports its read timeout as a lost connection. */
bool mysql_session_fail(Session *session, unsigned code, const char *message, GError **error)
{
    const Mysql *state = session->state;
    TRY(code != CR_SERVER_LOST || session_check(session, state->silent_since, error));
    return session_fail(session, message, advise(code, message), error);
}

static bool fail_on(Session *session, MYSQL *connection, GError **error)
{
    return mysql_session_fail(session, mysql_errno(connection), mysql_error(connection), error);
}

bool mysql_session_execute(Session *session, const char *sql, GError **error)
{
    Mysql *state = session->state;
    state->silent_since = g_get_monotonic_time();
    int status = mysql_real_query(state->connection, sql, strlen(sql));
    while (status == 0) {
        mysql_free_result(mysql_store_result(state->connection));
        TRY(mysql_errno(state->connection) == 0 || fail_on(session, state->connection, error));
        if (!mysql_more_results(state->connection)) {
            return true;
        }
        status = mysql_next_result(state->connection);
    }
    return fail_on(session, state->connection, error);
}

static bool open_connection(const Session *session, MYSQL *connection, unsigned connect_seconds,
                            unsigned silent_seconds)
{
    const json_t *document = session->connection;
    const char *authorities = ((const Mysql *)session->state)->authorities;
    my_bool verifies = (my_bool)(authorities != NULL);
    my_bool encrypts = (my_bool)(verifies || json_text_is(document, "tls", "trust"));
    mysql_optionsv(connection, MYSQL_OPT_PROTOCOL, &(unsigned){MYSQL_PROTOCOL_TCP});
    mysql_optionsv(connection, MYSQL_OPT_SSL_ENFORCE, &encrypts);
    mysql_optionsv(connection, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &verifies);
    if (verifies) {
        mysql_optionsv(connection, MYSQL_OPT_SSL_CA, authorities);
    }
    mysql_optionsv(connection, MARIADB_OPT_RESTRICTED_AUTH, SIGN_IN_METHODS);
    mysql_optionsv(connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    mysql_optionsv(connection, MYSQL_OPT_CONNECT_TIMEOUT, &connect_seconds);
    mysql_optionsv(connection, MYSQL_OPT_READ_TIMEOUT, &silent_seconds);
    mysql_optionsv(connection, MYSQL_OPT_WRITE_TIMEOUT, &silent_seconds);
    mysql_optionsv(connection, MYSQL_OPT_MAX_ALLOWED_PACKET, &(size_t){LARGEST_PACKET});
    mysql_optionsv(connection, MYSQL_OPT_LOCAL_INFILE, &(unsigned){1});
    mysql_refuse_files(connection);
    return mysql_real_connect(connection, json_text(document, "host"), json_text(document, "user"),
                              json_text_or(document, "password", ""),
                              json_text(document, "database"), (unsigned)json_int(document, "port"),
                              NULL, CLIENT_MULTI_STATEMENTS) != NULL;
}

static bool connect_to_server(Session *session, GError **error)
{
    Mysql *state = session->state = g_new0(Mysql, 1);
    state->silent_since = g_get_monotonic_time();
    state->connection = mysql_init(NULL);
    TRY(session_require(session, "user", error));
    if (json_text_is(session->connection, "tls", "verify")) {
        state->authorities = session_authorities_file(session, error);
        TRY(state->authorities);
    }
    /* The library counts milliseconds in an int. */
    unsigned patience = (unsigned)MIN(settings()->read_timeout, INT32_MAX / 1000);
    TRY(open_connection(session, state->connection, CONNECT_SECONDS, patience) ||
        fail_on(session, state->connection, error));
    state->id = mysql_thread_id(state->connection);
    state->socket = dup(mysql_get_socket(state->connection));
    if (json_text_is(session->connection, "tls", "trust") &&
        mysql_get_ssl_cipher(state->connection) == NULL) {
        return session_fail(session, "the server does not support TLS", ADVICE_NO_TLS, error);
    }
    return true;
}

static void close_connection(Session *session)
{
    Mysql *state = session->state;
    if (state->statement != NULL) {
        shutdown(state->socket, SHUT_RDWR); /* or else all its rows would be read first */
    }
    mysql_session_end_reading(state);
    mysql_close(state->connection);
    if (state->socket > 0) {
        close(state->socket);
    }
    g_free(state->authorities);
    g_free(state);
}

static void cancel_statement(Session *session)
{
    const Mysql *state = session->state;
    MYSQL *other = mysql_init(NULL);
    g_autofree char *kill = g_strdup_printf("KILL %lu", state->id);
    if (open_connection(session, other, CANCEL_SECONDS, CANCEL_SECONDS)) {
        mysql_query(other, kill);
    }
    mysql_close(other);
    shutdown(state->socket, SHUT_RDWR);
}

static const Driver mysql_driver = {
    .connect = connect_to_server,
    .close = close_connection,
    .cancel = cancel_statement,
    .execute = mysql_session_execute,
    .executes_scripts = true,
    .transact = session_transact_by_sql,
    .start = mysql_session_start,
    .fetch = mysql_session_fetch,
    .find_rules = mysql_find_rules,
    .load = mysql_session_load,
};

const Database mysql_database = {"mysql", &mysql_driver, &mysql_dialect};
const Database mariadb_database = {"mariadb", &mysql_driver, &mariadb_dialect};
