#include "worker/databases/postgresql/postgresql.h"

enum {
    GATHERING_MICROSECONDS = 1000
};

/* A cast to text is not always what psql shows, but concat is. It only loses the NULLs, and
 * IS NULL would also be true of a row of them. */
static const char as_text[] = "CASE WHEN num_nulls(c{int}) = 0 THEN concat(c{int}) END";

static PGresult *describe(Session *session, const char *query, GError **error)
{
    PGconn *connection = ((Postgresql *)session->state)->connection;
    g_autoptr(PGresult) prepared =
        postgresql_result(session, PQsendPrepare(connection, "", query, 0, NULL), error);
    TRY(prepared);
    return postgresql_result(session, PQsendDescribePrepared(connection, ""), error);
}

/* The server's locale says how many digits money has after the point, and what that point is. */
static bool type_money(Session *session, Column *column, GError **error)
{
    enum {
        MONEY_DIGITS = 19
    };
    PGconn *connection = ((Postgresql *)session->state)->connection;
    const char *query = "SELECT scale(0::money::numeric), 0::money::text LIKE '%0,0%'";
    g_autoptr(PGresult) result = postgresql_result(session, PQsendQuery(connection, query), error);
    TRY(result);
    int scale = (int)g_ascii_strtoll(PQgetvalue(result, 0, 0), NULL, 10);
    column_set_decimal(column, MONEY_DIGITS, scale, postgresql_decode_money);
    if (g_str_equal(PQgetvalue(result, 0, 1), "t")) {
        column->text = "replace({value}::VARCHAR, '.', ',')";
    }
    return true;
}

bool postgresql_plan_copy(Session *session, const char *query, GPtrArray *columns, GError **error)
{
    Postgresql *state = session->state;
    g_autoptr(PGresult) description = describe(session, query, error);
    TRY(description);
    g_autoptr(Sql) values = sql_new(&postgresql_dialect);
    g_autoptr(Sql) aliases = sql_new(&postgresql_dialect);
    for (int i = 0; i < PQnfields(description); i++) {
        Column *column = columns_add(columns, PQfname(description, i));
        column->native_type = (int)PQftype(description, i);
        bool is_binary = postgresql_type_column(column, PQfmod(description, i));
        TRY(column->native_type != OID_MONEY || type_money(session, column, error));
        sql_separate(values, (size_t)i, ", ");
        sql_add(values, is_binary ? "c{int}" : as_text, (int64_t)i, (int64_t)i);
        sql_add(aliases, "{sql}c{int}", i > 0 ? ", " : "", (int64_t)i);
    }
    TRY(columns->len > 0 || session_fail(session, "the result has no columns", ADVICE_NONE, error));
    g_free(state->before_query);
    g_free(state->after_query);
    state->before_query = sql_format("COPY (SELECT {sql} FROM (", sql_text(values));
    state->after_query = sql_format(") AS _c({sql})) TO STDOUT (FORMAT binary)", sql_text(aliases));
    state->width = columns->len;
    state->cells = g_renew(Cell, state->cells, columns->len);
    return true;
}

/* The server holds back the start of its answer until it has rows, so this does not wait for it. */
bool postgresql_send_copy(Session *session, const Postgresql *plan, const char *query,
                          GError **error)
{
    Postgresql *state = session->state;
    g_autofree char *copy = g_strconcat(plan->before_query, query, plan->after_query, NULL);
    state->step = COPY_SENT;
    if (!PQsendQueryParams(state->connection, copy, 0, NULL, NULL, NULL, NULL, 0)) {
        return postgresql_fail(session, NULL, error);
    }
    return postgresql_flush(session, error);
}

bool postgresql_start(Session *session, const char *query, const char *order, GPtrArray *columns,
                      GError **error)
{
    g_autofree char *ordered = g_strconcat(query, order, NULL);
    TRY(postgresql_plan_copy(session, ordered, columns, error));
    return postgresql_send_copy(session, session->state, ordered, error);
}

static bool fail_malformed(Session *session, GError **error)
{
    return session_fail(session, "the server sent a malformed row", ADVICE_NONE, error);
}

/* Gives a length of 0 if none has arrived, and below 0 once the COPY has ended well. */
static bool take_message(Session *session, int *length, GError **error)
{
    Postgresql *state = session->state;
    *length = 0;
    if (state->step == COPY_SENT) {
        if (PQconsumeInput(state->connection) && PQisBusy(state->connection)) {
            return true;
        }
        g_autoptr(PGresult) start = postgresql_result(session, true, error);
        TRY(start);
        state->step = COPY_STARTED;
    }
    g_clear_pointer(&state->message, PQfreemem);
    *length = PQgetCopyData(state->connection, &state->message, true);
    if (*length == 0) {
        PQconsumeInput(state->connection);
        *length = PQgetCopyData(state->connection, &state->message, true);
    }
    if (*length < 0) {
        g_autoptr(PGresult) result = postgresql_result(session, *length == -1, error);
        TRY(result);
    }
    return true;
}

/* The protocol promises one message for each row. The header comes with the first. */
bool postgresql_take_row(Session *session, Cell *message, bool *has_ended, GError **error)
{
    Postgresql *state = session->state;
    do {
        int length = 0;
        TRY(take_message(session, &length, error));
        *has_ended = length < 0;
        if (length <= 0) {
            *message = (Cell){0};
            return true;
        }
        size_t skipped = state->step == COPY_STARTED ? COPY_HEADER_BYTES : 0;
        state->step = COPY_FLOWING;
        TRY((size_t)length >= skipped + sizeof(uint16_t) || fail_malformed(session, error));
        *message = (Cell){state->message + skipped, (size_t)length - skipped};
    } while (read_uint16(message->bytes) == UINT16_MAX);
    return true;
}

/* The server sends every 8 kB, and would spend its time waking this thread for each. */
bool postgresql_await_rows(Session *session, GError **error)
{
    Postgresql *state = session->state;
    if (state->step == COPY_FLOWING) {
        g_usleep(GATHERING_MICROSECONDS);
    }
    return postgresql_receive(session, error);
}

static bool next_row(Session *session, Cell *message, GError **error)
{
    for (bool has_ended = false;;) {
        TRY(postgresql_take_row(session, message, &has_ended, error));
        if (message->bytes != NULL || has_ended) {
            return true;
        }
        TRY(postgresql_await_rows(session, error));
    }
}

static bool split_row(Postgresql *state, const char *at, const char *end)
{
    TRY(read_uint16(at) == state->width);
    at += sizeof(uint16_t);
    for (guint i = 0; i < state->width; i++) {
        TRY(end - at >= (ptrdiff_t)sizeof(int32_t));
        int32_t length = (int32_t)read_uint32(at);
        at += sizeof(int32_t);
        TRY(length <= end - at);
        state->cells[i] = length >= 0 ? (Cell){at, (size_t)length} : (Cell){0};
        at += state->cells[i].length;
    }
    return at == end;
}

bool postgresql_fetch(Session *session, const Cell **row, GError **error)
{
    Postgresql *state = session->state;
    Ranges *ranges = state->ranges;
    Cell message = {0};
    TRY(ranges != NULL ? ranges_next_row(ranges, &message, error)
                       : next_row(session, &message, error));
    *row = message.bytes != NULL ? state->cells : NULL;
    return *row == NULL || split_row(state, message.bytes, message.bytes + message.length) ||
           fail_malformed(session, error);
}
