/* The jobs `test_connection` and `list_tables`. */
#include "worker/databases/session.h"
#include "worker/databases/table_name.h"
#include "worker/jobs/jobs.h"
#include "worker/mail/mail.h"
#include "worker/stores/model.h"
#include "worker/stores/store.h"
#include "worker/stores/web_client.h"

static const char *text_at(const json_t *row, size_t index)
{
    return json_string_value(json_array_get(row, index));
}

static char *test_store(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(Store) store = store_open(job, connection, NULL, error);
    return store != NULL ? store_test(store, error) : NULL;
}

static char *test_web_api(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(WebClient) client = web_client_new(job, "The API", connection, error);
    return client != NULL ? web_client_test(client, error) : NULL;
}

static char *test_database(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(Session) session = session_open_to_read(job, connection, error);
    TRY(session);
    const char *query = session->dialect->version_query;
    g_autoptr(json_t) rows = query != NULL ? session_rows(session, query, error) : json_array();
    TRY(rows);
    const char *version = text_at(json_array_get(rows, 0), 0);
    return g_strdup_printf("Connected to %s.", version != NULL ? version : session->dialect->name);
}

static json_t *test_connection(Job *job, GError **error)
{
    const json_t *connection = json_member(job->request, "connection");
    g_autofree char *detail =
        json_text_is(connection, "type", "http")   ? test_web_api(job, connection, error)
        : json_text_is(connection, "type", "smtp") ? mail_test(job, connection, error)
        : json_text_is(connection, "type", "llm")  ? model_test(job, connection, error)
        : store_is_connection(connection)          ? test_store(job, connection, error)
                                                   : test_database(job, connection, error);
    return detail != NULL ? json_pack("{so}", "detail", json_from_text(detail)) : NULL;
}

static json_t *list_tables(Job *job, GError **error)
{
    g_autoptr(Session) session =
        session_open_to_read(job, json_member(job->request, "connection"), error);
    TRY(session);
    g_autoptr(json_t) rows = session_rows(session, session->dialect->tables_query, error);
    TRY(rows);
    json_t *items = json_array();
    JSON_EACH (row, rows) {
        const char *schema = text_at(row, 0);
        const char *name = text_at(row, 1);
        g_autofree char *table = table_name_spell(session->dialect, schema, name);
        json_array_append_new(items, json_pack("{ss? ss ss ss}", "schema", schema, "name", name,
                                               "type", text_at(row, 2), "table", table));
    }
    return json_pack("{so}", "items", items);
}

const JobType test_connection_job = {.name = "test_connection", .perform = test_connection};
const JobType list_tables_job = {.name = "list_tables", .perform = list_tables};
