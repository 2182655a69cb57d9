/* A line of "OID:MODIFIER " for each column, then the first message of a binary COPY: its header
 * and a row. */
#include "worker/databases/postgresql/postgresql.h"
#include "support/decoding.h"

static Input types;
static Input message;
static bool asks_of_money;

STAND_IN(int, PQsendQuery)(PGconn *connection, const char *query)
{
    asks_of_money = true;
    return 1;
}

STAND_IN(int, PQsendQueryParams)
(PGconn *connection, const char *query, int count, const Oid *oids, const char *const *values,
 const int *lengths, const int *formats, int format)
{
    return 1;
}

STAND_IN(PGresult *, postgresql_result)(Session *session, bool was_sent, GError **error)
{
    PGresult *result = PQmakeEmptyPGresult(NULL, PGRES_TUPLES_OK);
    if (asks_of_money) {
        asks_of_money = false;
        PQsetResultAttrs(result, 2, (PGresAttDesc[]){{"scale"}, {"has_comma"}});
        PQsetvalue(result, 0, 0, "2", 1);
        return result;
    }
    g_autoptr(GArray) fields = g_array_new(FALSE, FALSE, sizeof(PGresAttDesc));
    for (Input rest = types; !input_is_spent(&rest);) {
        PGresAttDesc field = {"", .typid = (Oid)input_take_number(&rest, ':')};
        field.atttypmod = (int)input_take_number(&rest, ' ');
        g_array_append_val(fields, field);
    }
    PQsetResultAttrs(result, (int)fields->len, (PGresAttDesc *)fields->data);
    return result;
}

STAND_IN(int, PQgetCopyData)(PGconn *connection, char **buffer, int is_async)
{
    int length = (int)(message.end - message.next);
    *buffer = g_memdup2(message.next, length);
    message.next = message.end;
    return length > 0 ? length : -1;
}

bool fuzz_one(const char *bytes, size_t length)
{
    message = (Input){bytes, bytes + length};
    types = input_take_until(&message, '\n');
    g_autoptr(json_t) connection = json_pack("{ss}", "type", "postgresql");
    const Database *database = database_of(connection, NULL);
    Session session = {database->driver, database->dialect, .state = g_new0(Postgresql, 1)};
    bool is_read = read_checked(&session);
    session.driver->close(&session);
    return is_read;
}
