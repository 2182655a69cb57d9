#include "worker/stores/model.h"

#include "common/settings.h"
#include "worker/stores/web_client.h"

#define TITLE "The model"

static WebClient *open_client(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(json_t) as_http = json_copy((json_t *)connection);
    if (json_text(connection, "api_key") != NULL) {
        json_set_text(as_http, "auth", "bearer");
        json_set_text(as_http, "token", json_text(connection, "api_key"));
    }
    return web_client_new(job, TITLE, as_http, error);
}

/* A query, such as Azure's api-version, stays at the end. */
static char *completions_url(const char *base)
{
    int length = (int)strcspn(base, "?");
    const char *query = base + length;
    while (length > 0 && base[length - 1] == '/') {
        length--;
    }
    return g_strdup_printf("%.*s/chat/completions%s", length, base, query);
}

static json_t *read_choice(const char *url, const HttpAnswer *answer, GError **error)
{
    g_autoptr(json_t) completion = json_loadb(answer->body->str, answer->body->len, 0, NULL);
    json_t *choice = json_array_get(json_member(completion, "choices"), 0);
    if (!json_is_object(json_member(choice, "message"))) {
        g_autofree char *shown = http_shown_url(url);
        return fail_null(error, ERROR_REMOTE,
                         TITLE
                         ": %s answers with no chat completion. Check that the connection's "
                         "url is the base of an OpenAI-compatible API, which often ends in /v1.",
                         shown);
    }
    return json_incref(choice);
}

json_t *model_complete(Job *job, const json_t *connection, const json_t *request, GError **error)
{
    g_autoptr(WebClient) client = open_client(job, connection, error);
    TRY(client);
    g_autoptr(json_t) named = json_copy((json_t *)request);
    json_share_member(named, connection, "model");
    g_autofree char *body = json_to_text(named);
    g_autofree char *url = completions_url(json_text(connection, "url"));
    g_autoptr(json_t) headers =
        json_pack("{ss ss}", "Content-Type", "application/json", "Accept", "application/json");

    /* There are up to four waits, and they must leave time for the answer. */
    HttpRequest post = {"POST",       url,
                        headers,      body,
                        strlen(body), .longest_wait = MAX(settings()->assistant_time_limit / 6, 1)};
    HttpAnswer answer;
    TRY(web_client_send(client, &post, &answer, error));
    TRY(web_client_require_success(client, &answer, error));
    return read_choice(url, &answer, error);
}

/* It offers a tool, since a server refuses that for a model which cannot call one. */
char *model_test(Job *job, const json_t *connection, GError **error)
{
    g_autoptr(json_t) request =
        json_pack("{s[{ss ss}] s[{ss s{ss ss s{ss s{}}}}]}", "messages", "role", "user", "content",
                  "Reply with OK.", "tools", "type", "function", "function", "name", "ping",
                  "description", "Does nothing.", "parameters", "type", "object", "properties");
    g_autoptr(json_t) choice = model_complete(job, connection, request, error);
    TRY(choice);
    return g_strdup_printf("The model %s answers.", json_text(connection, "model"));
}
