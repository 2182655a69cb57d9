/* A connection to any database. Cancelling the job cancels its statement on the server. */
#pragma once

#include "worker/databases/driver.h"

#define PREPARING_PHASE "the database is preparing the data"

enum {
    CONNECT_SECONDS = 20,
    CANCEL_SECONDS = 2,
};

/* Borrows `connection`. */
Session *session_open(Job *job, const json_t *connection, GError **error);

/* The same, in a read-only transaction where the database has those. */
Session *session_open_to_read(Job *job, const json_t *connection, GError **error);

/* One that outlasts the job's cancelling, to remove what the job made. NULL if it cannot connect.
 */
Session *session_open_to_tidy(Job *job, const json_t *connection);

void session_close(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_close)

/* Does nothing if `sql` is NULL, as an optional statement of a dialect may be. */
bool session_execute(Session *session, const char *sql, GError **error);

/* Does nothing where the database has no transactions. */
bool session_transact(Session *session, TransactionStep step, GError **error);

/* A small result, whose columns are all text, as an array of arrays. */
json_t *session_rows(Session *session, const char *query, GError **error);

/* The Columns of a table, whose name is quoted. */
GPtrArray *session_describe(Session *session, const char *table, GError **error);

/* Stops the statement on the server and fails every wait, for good. Any thread. */
void session_cancel(Session *session);

/* For drivers */

/* A `transact` that runs the standard statements. */
bool session_transact_by_sql(Session *session, TransactionStep step, GError **error);

typedef struct {
    const char *sign; /* "" in the last rule */
    Advice advice;
} AdviceRule;

/* The advice of the first rule whose sign is in `text`, an error's code or message. */
Advice advice_find(const AdviceRule *rules, const char *text);

/* Fails with "<database>: <its message>. <advice>", or as cancelled if that is the cause. */
bool session_fail(Session *session, const char *message, Advice advice, GError **error);

/* Fails if the session was cancelled. Cancels it and fails if the server has been silent for
 * MILLRACE_READ_TIMEOUT, since that time of g_get_monotonic_time. */
bool session_check(Session *session, int64_t silent_since, GError **error);

/* Waits for poll's `events` on the server's socket, checking as above. */
bool session_wait(Session *session, int socket, short events, GError **error);

/* The file of the authorities to verify the server against: `ca_cert`, or else the system's. */
char *session_authorities_file(Session *session, GError **error);

/* Refuses a connection that lacks this field, where a client library would find its own. */
bool session_require(const Session *session, const char *field, GError **error);
