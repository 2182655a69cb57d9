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

static json_t *test_store(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(Store) store = store_open(job, connection, NULL, error);
    TRY(store);
    g_autofree char *detail = store_test(store, error);
    TRY(detail);
    return json_pack("{so}", "detail", json_from_text(detail));
}

static json_t *test_mail(Job *job, const json_t *connection, GError **error)
{
    g_autofree char *detail = mail_test(job, connection, error);
    return detail != NULL ? json_pack("{ss}", "detail", detail) : NULL;
}

static json_t *test_web_api(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(WebClient) client = web_client_new(job, "The API", connection, error);
    TRY(client);
    g_autofree char *detail = web_client_test(client, error);
    TRY(detail);
    return json_pack("{so}", "detail", json_from_text(detail));
}

static json_t *test_connection(Job *job, GError **error)
{
    if (json_text_is(json_member(job->request, "connection"), "type", "http")) {
        return test_web_api(job, json_member(job->request, "connection"), error);
    }
    if (json_text_is(json_member(job->request, "connection"), "type", "smtp")) {
        return test_mail(job, json_member(job->request, "connection"), error);
    }
    if (json_text_is(json_member(job->request, "connection"), "type", "llm")) {
        return model_test(job, json_member(job->request, "connection"), error);
    }
    if (store_is_connection(json_member(job->request, "connection"))) {
        return test_store(job, json_member(job->request, "connection"), error);
    }
    g_autoptr(Session) session =
        session_open_to_read(job, json_member(job->request, "connection"), error);
    TRY(session);
    const char *query = session->dialect->version_query;
    g_autoptr(json_t) rows = query != NULL ? session_rows(session, query, error) : json_array();
    TRY(rows);
    const char *version = text_at(json_array_get(rows, 0), 0);
    g_autofree char *detail =
        g_strdup_printf("Connected to %s.", version != NULL ? version : session->dialect->name);
    return json_pack("{ss}", "detail", detail);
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
