/* A large table, read over several connections that share one snapshot. They take its ranges of
 * pages in turn, and the rows are given range by range, so the order is that of a single scan. */
#include "common/settings.h"
#include "worker/databases/postgresql/postgresql.h"

enum {
    FIRST_VERSION = 140000, /* that reads a range of pages without the rest */
    RANGE_PAGES = 1024,
    FEWEST_RANGES = 4,
    PARCEL_BYTES = 64 << 10,
    AHEAD_BYTES = 8 << 20, /* of each connection: about one range */
};

/* The lock comes before the snapshot, to which a table that was rewritten in between would seem
 * empty. A connection that is ahead of the others idles until its rows are taken. */
static const char begin[] = "ROLLBACK; START TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY;"
                            "SET LOCAL enable_tidscan = on;"
                            "SET LOCAL idle_in_transaction_session_timeout = 0;"
                            "LOCK TABLE {sql} IN ACCESS SHARE MODE {sql}";

/* No row unless the table is a plain one, which the user may lock. */
static const char pages_query[] =
    "SELECT pg_relation_size(c.oid) / current_setting('block_size')::int "
    "FROM pg_class c JOIN pg_am a ON a.oid = relam WHERE c.oid = to_regclass({text}) "
    "AND relkind = 'r' AND amname = 'heap' AND NOT relhassubclass AND NOT relrowsecurity "
    "AND has_table_privilege(c.oid, 'SELECT')";

/* Rows of one range, each after its length. */
typedef struct {
    GString *bytes;
    bool ends_range;
} Parcel;

typedef struct {
    Session *session;
    int64_t range; /* that it is receiving */
    GQueue parcels;
    size_t held_bytes;
} Lane;

struct Ranges {
    char *query;
    int64_t count;
    Lane *lanes; /* the first has the session that owns all this */
    int64_t lane_count;

    int64_t current; /* the range whose rows are being given */
    Parcel *parcel;
    size_t offset;
};

static void parcel_free(void *data)
{
    Parcel *parcel = data;
    g_string_free(parcel->bytes, TRUE);
    g_free(parcel);
}

void ranges_free(Ranges *ranges)
{
    for (int64_t i = 0; i < ranges->lane_count; i++) {
        g_queue_clear_full(&ranges->lanes[i].parcels, parcel_free);
        if (i > 0) {
            session_close(ranges->lanes[i].session);
        }
    }
    g_clear_pointer(&ranges->parcel, parcel_free);
    g_free(ranges->lanes);
    g_free(ranges->query);
    g_free(ranges);
}

void ranges_cancel(const Ranges *ranges)
{
    for (int64_t i = 1; i < ranges->lane_count; i++) {
        session_cancel(ranges->lanes[i].session);
    }
}

/* Gives NULL if the query has no row. */
static bool ask(Session *session, const char *query, char **value, GError **error)
{
    PGconn *connection = ((Postgresql *)session->state)->connection;
    g_autoptr(PGresult) result = postgresql_result(session, PQsendQuery(connection, query), error);
    TRY(result);
    *value = PQntuples(result) > 0 ? g_strdup(PQgetvalue(result, 0, 0)) : NULL;
    return true;
}

/* Gives 0 for what is no plain table. */
static bool count_ranges(Session *session, const char *table, int64_t *count, GError **error)
{
    g_autoptr(Sql) query = sql_new(session->dialect);
    sql_add(query, pages_query, table);
    g_autofree char *pages = NULL;
    TRY(ask(session, sql_text(query), &pages, error));
    *count = pages != NULL ? (g_ascii_strtoll(pages, NULL, 10) + RANGE_PAGES - 1) / RANGE_PAGES : 0;
    return true;
}

/* Leaves `snapshot` NULL if the table is better read at once. */
static bool export_snapshot(Session *session, const char *table, int64_t *count, char **snapshot,
                            GError **error)
{
    TRY(count_ranges(session, table, count, error));
    if (*count < FEWEST_RANGES) {
        return true;
    }
    g_autofree char *start = sql_format(begin, table, "");
    TRY(session_execute(session, start, error));
    TRY(count_ranges(session, table, count, error)); /* it may have changed before the lock */
    return *count < FEWEST_RANGES || ask(session, "SELECT pg_export_snapshot()", snapshot, error);
}

/* NULL if the server will not have one more. It must not wait for the lock: that would be behind
 * someone who is waiting for the first connection's. */
static Session *join_snapshot(const Session *first, const char *table, const char *snapshot)
{
    g_autoptr(Session) session = session_open_to_read(first->job, first->connection, NULL);
    g_autofree char *start = sql_format(begin, table, "NOWAIT");
    g_autofree char *join = sql_format("{sql}; SET TRANSACTION SNAPSHOT {text}", start, snapshot);
    TRY(session != NULL && session_execute(session, join, NULL));
    return g_steal_pointer(&session);
}

static Ranges *ranges_new(Session *first, const char *table, const char *snapshot, int64_t count)
{
    int64_t most = MIN(settings()->import_connections, count);
    Ranges *ranges = g_new(Ranges, 1);
    *ranges = (Ranges){.count = count, .lanes = g_new0(Lane, most)};
    for (Session *session = first; session != NULL;) {
        ranges->lanes[ranges->lane_count] = (Lane){session, .range = ranges->lane_count};
        ranges->lane_count++;
        session = ranges->lane_count < most ? join_snapshot(first, table, snapshot) : NULL;
    }
    return ranges;
}

/* With no range left, it lets go of the snapshot and the lock. */
static bool request_range(const Ranges *ranges, const Lane *lane, GError **error)
{
    if (lane->range >= ranges->count) {
        return session_transact(lane->session, TRANSACTION_COMMIT, error);
    }
    g_autoptr(Sql) query = sql_new(&postgresql_dialect);
    sql_add(query, "{sql} WHERE ctid >= '({int},0)'", ranges->query, lane->range * RANGE_PAGES);
    if (lane->range + 1 < ranges->count) {
        sql_add(query, " AND ctid < '({int},0)'", (lane->range + 1) * RANGE_PAGES);
    }
    const Postgresql *first = ranges->lanes[0].session->state;
    return postgresql_send_copy(lane->session, first, sql_text(query), error);
}

bool postgresql_start_table(Session *session, const char *query, const char *table,
                            GPtrArray *columns, GError **error)
{
    Postgresql *state = session->state;
    int64_t count = 0;
    g_autofree char *snapshot = NULL;
    if (settings()->import_connections > 1 && PQserverVersion(state->connection) >= FIRST_VERSION) {
        g_autoptr(GError) problem = NULL;
        /* Another database that speaks this protocol may refuse any of that. */
        if (!export_snapshot(session, table, &count, &snapshot, &problem) &&
            !session_execute(session, "ROLLBACK; START TRANSACTION READ ONLY", NULL)) {
            g_propagate_error(error, g_steal_pointer(&problem));
            return false;
        }
    }
    if (snapshot == NULL) {
        return postgresql_start(session, query, "", columns, error);
    }
    TRY(postgresql_plan_copy(session, query, columns, error));
    Ranges *ranges = ranges_new(session, table, snapshot, count);
    ranges->query = g_strdup(query);
    ranges->count = ranges->lane_count > 1 ? count : 1;
    state->ranges = ranges;
    for (int64_t i = 0; i < ranges->lane_count; i++) {
        TRY(request_range(ranges, &ranges->lanes[i], error));
    }
    return true;
}

static Parcel *open_parcel(Lane *lane)
{
    Parcel *parcel = g_queue_peek_tail(&lane->parcels);
    if (parcel == NULL || parcel->ends_range || parcel->bytes->len >= PARCEL_BYTES) {
        parcel = g_new0(Parcel, 1);
        parcel->bytes = g_string_sized_new(PARCEL_BYTES);
        g_queue_push_tail(&lane->parcels, parcel);
    }
    return parcel;
}

/* Takes what has arrived, so that the server can go on. */
static bool collect(const Ranges *ranges, Lane *lane, GError **error)
{
    while (lane->range < ranges->count && lane->held_bytes < AHEAD_BYTES) {
        Cell message = {0};
        bool has_ended = false;
        TRY(postgresql_take_row(lane->session, &message, &has_ended, error));
        if (has_ended) {
            open_parcel(lane)->ends_range = true;
            lane->range += ranges->lane_count;
            return request_range(ranges, lane, error);
        }
        if (message.bytes == NULL) {
            break;
        }
        GString *bytes = open_parcel(lane)->bytes;
        g_string_append_len(bytes, (const char *)&message.length, sizeof message.length);
        g_string_append_len(bytes, message.bytes, (gssize)message.length);
        lane->held_bytes += sizeof message.length + message.length;
    }
    return true;
}

/* Leaves `parcel` NULL after the last. */
static bool take_parcel(Ranges *ranges, GError **error)
{
    ranges->current += ranges->parcel != NULL && ranges->parcel->ends_range;
    ranges->offset = 0;
    g_clear_pointer(&ranges->parcel, parcel_free);
    Lane *lane = &ranges->lanes[ranges->current % ranges->lane_count];
    while (ranges->current < ranges->count) {
        for (int64_t i = 0; i < ranges->lane_count; i++) {
            TRY(collect(ranges, &ranges->lanes[i], error));
        }
        ranges->parcel = g_queue_pop_head(&lane->parcels);
        if (ranges->parcel != NULL) {
            lane->held_bytes -= ranges->parcel->bytes->len;
            break;
        }
        TRY(postgresql_await_rows(lane->session, error));
    }
    return true;
}

bool ranges_next_row(Ranges *ranges, Cell *message, GError **error)
{
    *message = (Cell){0};
    while (ranges->parcel == NULL || ranges->offset == ranges->parcel->bytes->len) {
        TRY(take_parcel(ranges, error));
        if (ranges->parcel == NULL) {
            return true;
        }
    }
    const char *at = ranges->parcel->bytes->str + ranges->offset;
    memcpy(&message->length, at, sizeof message->length);
    message->bytes = at + sizeof message->length;
    ranges->offset += sizeof message->length + message->length;
    return true;
}
