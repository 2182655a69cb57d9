/* What a database's folder provides. Everything above it is written once, for all databases. */
#pragma once

#include <stdatomic.h>

#include "worker/databases/column.h"
#include "worker/sql/builder.h"

typedef struct Driver Driver;

/* What a user can do about an error. */
typedef enum {
    ADVICE_NONE,
    ADVICE_ADDRESS,
    ADVICE_SIGN_IN,
    ADVICE_DATABASE,
    ADVICE_CERTIFICATE,
    ADVICE_NO_TLS,
    ADVICE_TABLE,
    ADVICE_PRIVILEGE,
    ADVICE_READ_ONLY,
    ADVICE_DROPPED,
    ADVICE_DEPENDENTS,
    ADVICE_UNSUPPORTED,
} Advice;

/* One connection to a database. */
typedef struct {
    const Driver *driver;
    const Dialect *dialect; /* `connect` may put in one that suits the server better */
    Job *job;
    const json_t *connection; /* its document, with its secrets */
    void *state;              /* the driver's own */
    Advice advice;            /* of its latest failure */

    GMutex cancel_lock; /* is held while `cancel` runs */
    atomic_bool is_cancelled;
} Session;

/* Rows for a table. */
typedef struct {
    const char *table;        /* quoted */
    const char *names;        /* of the columns, quoted, with commas between */
    const GPtrArray *columns; /* as `start` describes them */
    const Relation *rows;     /* a column for each, of its type, or text if it has none */
} Load;

typedef enum {
    TRANSACTION_BEGIN,
    TRANSACTION_COMMIT,
    TRANSACTION_ROLL_BACK,
} TransactionStep;

/* A failure is reported with session_fail. One statement runs at a time. */
struct Driver {
    /* Sets `state`. No credential is used but those of the connection. */
    bool (*connect)(Session *session, GError **error);

    /* Undoes what was not committed. Also called after a `connect` that failed. */
    void (*close)(Session *session);

    /* Asks the server to stop the running statement, if any. From any thread, at most once. */
    void (*cancel)(Session *session);

    /* Runs a statement whose rows, if it has any, are not wanted. */
    bool (*execute)(Session *session, const char *sql, GError **error);
    bool executes_scripts; /* that may be several statements */

    /* NULL if the database has no transactions. */
    bool (*transact)(Session *session, TransactionStep step, GError **error);

    /* Starts a query, and adds to `columns` what its metadata says. `order` is "" or an ORDER BY
     * to follow the query, or what the driver wraps around it. */
    bool (*start)(Session *session, const char *query, const char *order, GPtrArray *columns,
                  GError **error);

    /* Optional. The same for a query that only selects columns FROM the quoted `table`, in a
     * session that was opened to read and will run nothing else. It may find a faster way. */
    bool (*start_table)(Session *session, const char *query, const char *table, GPtrArray *columns,
                        GError **error);

    /* The next row as a cell for each column, good until the next call; NULL after the last. */
    bool (*fetch)(Session *session, const Cell **row, GError **error);

    /* Optional. Gives the `columns` of the quoted `table` the rules that only its catalog tells. */
    bool (*find_rules)(Session *session, const char *table, GPtrArray *columns, GError **error);

    /* Inserts all the rows by the fastest way, or fails. None may be changed or left out. */
    bool (*load)(Session *session, const Load *load, GError **error);
};

/* A type of connection. databases.c lists them. */
typedef struct {
    const char *type;
    const Driver *driver;
    const Dialect *dialect;
} Database;

/* The database of a connection's document. */
const Database *database_of(const json_t *connection, GError **error);
