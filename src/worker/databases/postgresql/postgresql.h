/* PostgreSQL, through libpq. Rows travel by binary COPY. */
#pragma once

#include <libpq-fe.h>

#include "worker/databases/feed.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

/* The built-in types that have a counterpart. Their numbers never change. */
enum {
    OID_BOOL = 16,
    OID_BYTEA = 17,
    OID_CHAR = 18,
    OID_NAME = 19,
    OID_INT8 = 20,
    OID_INT2 = 21,
    OID_INT4 = 23,
    OID_TEXT = 25,
    OID_OID = 26,
    OID_JSON = 114,
    OID_FLOAT4 = 700,
    OID_FLOAT8 = 701,
    OID_MONEY = 790,
    OID_BPCHAR = 1042,
    OID_VARCHAR = 1043,
    OID_DATE = 1082,
    OID_TIME = 1083,
    OID_TIMESTAMP = 1114,
    OID_TIMESTAMPTZ = 1184,
    OID_INTERVAL = 1186,
    OID_TIMETZ = 1266,
    OID_NUMERIC = 1700,
    OID_UUID = 2950,
    OID_JSONB = 3802,
};

/* PostgreSQL counts from 2000-01-01, and DuckDB from 1970-01-01. */
#define EPOCH_DAYS 10957
#define EPOCH_MICROSECONDS (EPOCH_DAYS * G_TIME_SPAN_DAY)

/* A numeric is sent as groups of four decimal digits. */
enum {
    NUMERIC_GROUP_DIGITS = 4,
    NUMERIC_GROUP_BASE = 10000,
    NUMERIC_NEGATIVE = 0x4000,
};

/* The signature, the flags, and the length of an extension. */
#define COPY_HEADER "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0"
#define COPY_HEADER_BYTES (sizeof COPY_HEADER - 1)

typedef struct Ranges Ranges;

/* A session's `state`. */
typedef struct {
    PGconn *connection;
    PGcancel *canceller;

    char *before_query; /* with `after_query`, makes a COPY of it */
    char *after_query;
    Ranges *_Atomic ranges; /* if the rows come over several connections */
    enum {
        COPY_SENT,
        COPY_STARTED,
        COPY_FLOWING, /* its header has come */
    } step;
    char *message; /* the latest of the COPY */
    Cell *cells;
    guint width;
} Postgresql;

extern const Dialect postgresql_dialect;

/* connection.c */

/* libpq fills in whatever it is not told from the environment and the home folder, which hold the
 * credentials of whoever runs Millrace. */
void postgresql_forget_environment(Job *job);

/* Fails with the error of `result`, or if that is NULL of the connection. */
bool postgresql_fail(Session *session, const PGresult *result, GError **error);

/* Waits until all that was queued is sent. */
bool postgresql_flush(Session *session, GError **error);

/* Waits for more from the server. */
bool postgresql_receive(Session *session, GError **error);

/* The last result of the command that a PQsend… function, which returned `was_sent`, has started;
 * or the one that starts a COPY. */
PGresult *postgresql_result(Session *session, bool was_sent, GError **error);

/* reading.c */
bool postgresql_start(Session *session, const char *query, const char *order, GPtrArray *columns,
                      GError **error);
bool postgresql_fetch(Session *session, const Cell **row, GError **error);

/* Adds the query's columns, and notes how to have their values sent as the decoders expect. */
bool postgresql_plan_copy(Session *session, const char *query, GPtrArray *columns, GError **error);

/* Asks for the rows of a query that has the columns which were noted in `plan`. */
bool postgresql_send_copy(Session *session, const Postgresql *plan, const char *query,
                          GError **error);

/* The next row as it was sent, good until the next call. It has no bytes if none has arrived. */
bool postgresql_take_row(Session *session, Cell *message, bool *has_ended, GError **error);

/* Waits for more, after that has found none. */
bool postgresql_await_rows(Session *session, GError **error);

/* ranges.c */
bool postgresql_start_table(Session *session, const char *query, const char *table,
                            GPtrArray *columns, GError **error);

/* The next row as it was sent, good until the next call. It has no bytes after the last. */
bool ranges_next_row(Ranges *ranges, Cell *message, GError **error);

/* These cancel and close the connections that were opened beside the first. */
void ranges_cancel(const Ranges *ranges);
void ranges_free(Ranges *ranges);

/* loading.c */
bool postgresql_load(Session *session, const Load *load, GError **error);

/* encoders.c */

/* Puts the binary form of a value that is not NULL at `at`, and returns its end. */
typedef char *(*Encoder)(char *at, const Column *column, const Feed *feed, guint index, idx_t row);

enum {
    ENCODED_MOST_BYTES = 32 /* of any value, beside the bytes of a text */
};

/* NULL if the column must be sent as text. */
Encoder postgresql_encoder(const Column *column);

/* decoders.c */

/* Gives the column the type and the decoder of its `native_type`, or returns false for lack of one.
 * That of a numeric depends on its modifier, and is not set here. */
bool postgresql_set_counterpart(Column *column);
bool postgresql_decode_money(Column *column, idx_t row, Cell cell);
bool postgresql_decode_numeric(Column *column, idx_t row, Cell cell);

/* types.c */

/* Gives the column the type that stands for its `native_type` with this modifier. Returns false if
 * the server must send its values as text. */
bool postgresql_type_column(Column *column, int modifier);

static inline char *put_uint16(char *at, uint16_t value)
{
    value = GUINT16_TO_BE(value);
    return mempcpy(at, &value, sizeof value);
}

static inline char *put_uint32(char *at, uint32_t value)
{
    value = GUINT32_TO_BE(value);
    return mempcpy(at, &value, sizeof value);
}

static inline char *put_uint64(char *at, uint64_t value)
{
    value = GUINT64_TO_BE(value);
    return mempcpy(at, &value, sizeof value);
}

static inline uint16_t read_uint16(const char *bytes)
{
    uint16_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT16_FROM_BE(value);
}

static inline uint32_t read_uint32(const char *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT32_FROM_BE(value);
}

static inline uint64_t read_uint64(const char *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return GUINT64_FROM_BE(value);
}
