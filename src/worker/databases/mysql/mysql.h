/* MySQL and MariaDB, through MariaDB Connector/C. Rows are read unbuffered in the binary protocol,
 * since the text of a FLOAT has only six digits, and written by LOAD DATA. */
#pragma once

#include <mysql.h>

#include "worker/databases/feed.h"

/* Where the client library puts a column's value. */
typedef struct {
    GString *bytes;
    unsigned long length;
    my_bool is_null;
} Slot;

/* A session's `state`. */
typedef struct {
    MYSQL *connection;
    char *authorities; /* their file, if the certificate is verified */
    unsigned long id;  /* on the server */
    int socket;
    int64_t silent_since;

    MYSQL_STMT *statement; /* that is being read */
    guint width;
    MYSQL_BIND *binds;
    Slot *slots;
    Cell *cells;
} Mysql;

extern const Dialect mysql_dialect;
extern const Dialect mariadb_dialect;

/* connection.c */

/* Fails with an error of the server's or the client library's. */
bool mysql_session_fail(Session *session, unsigned code, const char *message, GError **error);
bool mysql_session_execute(Session *session, const char *sql, GError **error);

/* reading.c */
bool mysql_session_start(Session *session, const char *query, const char *order, GPtrArray *columns,
                         GError **error);
bool mysql_session_fetch(Session *session, const Cell **row, GError **error);
void mysql_session_end_reading(Mysql *state);

/* loading.c */
bool mysql_session_load(Session *session, const Load *load, GError **error);

/* Has the connection answer every request for a local file with a refusal. */
void mysql_refuse_files(MYSQL *connection);

/* rules.c */
bool mysql_find_rules(Session *session, const char *table, GPtrArray *columns, GError **error);

/* types.c */

/* Gives the column its type, and the bind the form in which its decoder wants a value. */
void mysql_type_column(Column *column, const MYSQL_FIELD *field, MYSQL_BIND *bind);
