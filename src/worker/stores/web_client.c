#include "worker/stores/web_client.h"

#include "common/connection_address.h"
#include "common/text.h"

#define URI_FLAGS (G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_SCHEME_NORMALIZE)

enum {
    MOST_REDIRECTS = 10,
    EXCERPT_LENGTH = 300,
};

struct WebClient {
    const char *title;
    json_t *connection;
    Http *http;
    GUri *origin;
    const char *header; /* the one with the credentials, or NULL */
    char *credentials;  /* its value; NULL until a token was fetched */
    char *url;          /* of the last request */
};

static const char *required(const WebClient *client, const char *field, GError **error)
{
    const char *value = json_text(client->connection, field);
    return value != NULL ? value
                         : fail_field_null(error, ERROR_INVALID, field,
                                           "The connection needs its %s to sign in.", field);
}

static char *basic_credentials(const char *user, const char *password)
{
    g_autofree char *pair = g_strconcat(user, ":", password, NULL);
    g_autofree char *encoded = g_base64_encode((const guchar *)pair, strlen(pair));
    return g_strconcat("Basic ", encoded, NULL);
}

static bool set_credentials(WebClient *client, GError **error)
{
    const json_t *connection = client->connection;
    const char *auth = json_text_or(connection, "auth", "none");
    client->header = g_str_equal(auth, "none") ? NULL : "Authorization";
    if (g_str_equal(auth, "basic")) {
        TRY(required(client, "user", error));
        client->credentials = basic_credentials(json_text(connection, "user"),
                                                json_text_or(connection, "password", ""));
    } else if (g_str_equal(auth, "bearer") || g_str_equal(auth, "header")) {
        TRY(required(client, "token", error));
        bool is_bearer = g_str_equal(auth, "bearer");
        g_autofree char *token = g_strstrip(g_strdup(json_text(connection, "token")));
        client->credentials = g_strconcat(is_bearer ? "Bearer " : "", token, NULL);
        client->header = is_bearer ? "Authorization" : required(client, "header", error);
        TRY(client->header);
    } else if (g_str_equal(auth, "oauth2")) {
        return required(client, "token_url", error) && required(client, "client_id", error) &&
               required(client, "client_secret", error);
    }
    return true;
}

WebClient *web_client_new(Job *job, const char *title, const json_t *connection, GError **error)
{
    TRY(connection_check_address(connection, error));
    const char *url = json_text_or(connection, "url", "");
    g_autoptr(WebClient) client = g_new(WebClient, 1);
    *client = (WebClient){title, json_share(connection), http_new(job, title, connection),
                          g_uri_parse(url, URI_FLAGS, NULL), .url = g_strdup(url)};
    if (client->origin == NULL) {
        return fail_field_null(error, ERROR_INVALID, "url",
                               "The connection's url is no web address. Check its host and port.");
    }
    TRY(set_credentials(client, error));
    return g_steal_pointer(&client);
}

void web_client_free(WebClient *client)
{
    json_decref(client->connection);
    http_free(client->http);
    g_clear_pointer(&client->origin, g_uri_unref);
    g_free(client->credentials);
    g_free(client->url);
    g_free(client);
}

static bool is_own_origin(const WebClient *client, const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, URI_FLAGS, NULL);
    return uri != NULL && g_uri_get_host(uri) != NULL && g_uri_get_userinfo(uri) == NULL &&
           g_str_equal(g_uri_get_scheme(uri), g_uri_get_scheme(client->origin)) &&
           g_ascii_strcasecmp(g_uri_get_host(uri), g_uri_get_host(client->origin)) == 0 &&
           g_uri_get_port(uri) == g_uri_get_port(client->origin);
}

/* What a refusal says: the message of the usual JSON forms, or else its start. */
static char *server_words(const WebClient *client, const HttpAnswer *answer)
{
    g_autoptr(json_t) json = json_loadb(answer->body->str, answer->body->len, 0, NULL);
    const char *message = json_text(json_member(json, "error"), "message")
                              ?: json_text(json, "error_description") ?: answer->body->str;
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_autoptr(GString) words = g_string_new(g_strstrip(g_strdelimit(valid, "\r\n\t", ' ')));

    /* Some servers quote the credentials that they refuse. */
    const char *space = client->credentials != NULL ? strchr(client->credentials, ' ') : NULL;
    const char *secrets[] = {space != NULL ? space + 1 : client->credentials,
                             json_text(client->connection, "password"),
                             json_text(client->connection, "client_secret")};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        if (secrets[i] != NULL && *secrets[i] != '\0') {
            g_string_replace(words, secrets[i], "(secret)", 0);
        }
    }
    return text_excerpt(words->str, EXCERPT_LENGTH);
}

static bool ask_for_token(WebClient *client, bool in_body, HttpAnswer *answer, GError **error)
{
    g_autofree char *id = http_escape(json_text(client->connection, "client_id"));
    g_autofree char *secret = http_escape(json_text(client->connection, "client_secret"));
    g_autofree char *scope = http_escape(json_text_or(client->connection, "scope", ""));
    g_autoptr(GString) form = g_string_new("grant_type=client_credentials");
    g_autoptr(json_t) headers = json_pack("{ss}", "Accept", "application/json");
    if (*scope != '\0') {
        g_string_append_printf(form, "&scope=%s", scope);
    }
    if (in_body) {
        g_string_append_printf(form, "&client_id=%s&client_secret=%s", id, secret);
    } else {
        g_autofree char *basic = basic_credentials(id, secret);
        json_set_text(headers, "Authorization", basic);
    }
    HttpRequest request = {"POST", json_text(client->connection, "token_url"), headers, form->str,
                           form->len};
    return http_send(client->http, &request, answer, error);
}

/* RFC 6749, 2.3.1, has two places for the client's secret, and many servers know only one. */
static bool fetch_token(WebClient *client, GError **error)
{
    HttpAnswer answer;
    TRY(ask_for_token(client, true, &answer, error));
    g_autofree char *words = server_words(client, &answer);
    long status = answer.status;
    TRY((status != 400 && status != 401) || ask_for_token(client, false, &answer, error));
    g_autoptr(json_t) json = json_loadb(answer.body->str, answer.body->len, 0, NULL);
    const char *token = json_text(json, "access_token");
    if (answer.status != 200 || token == NULL) {
        return fail(error, ERROR_REMOTE,
                    "%s: signing in gave %ld and no access token: %s Check client_id, "
                    "client_secret and the address to sign in at.",
                    client->title, status, status == 200 ? "" : words);
    }
    g_free(client->credentials);
    client->credentials = g_strconcat("Bearer ", token, NULL);
    return true;
}

static bool send_once(WebClient *client, HttpRequest request, HttpAnswer *answer, GError **error)
{
    g_autoptr(json_t) headers = json_object();
    if (is_own_origin(client, client->url)) {
        json_object_update(headers, (json_t *)request.headers);
        if (client->header != NULL) {
            json_set_text(headers, client->header, client->credentials);
        }
    } else {
        json_share_member(headers, request.headers, "Accept");
        json_share_member(headers, request.headers, "Content-Type");
    }
    request.url = client->url;
    request.headers = headers;
    return http_send(client->http, &request, answer, error);
}

static bool send_signed_in(WebClient *client, HttpRequest request, HttpAnswer *answer,
                           GError **error)
{
    bool has_tokens = json_text_is(client->connection, "auth", "oauth2");
    bool is_fresh = has_tokens && client->credentials == NULL;
    TRY(!is_fresh || fetch_token(client, error));
    TRY(send_once(client, request, answer, error));
    bool may_have_expired =
        answer->status == 401 && has_tokens && !is_fresh && is_own_origin(client, client->url);
    return !may_have_expired ||
           (fetch_token(client, error) && send_once(client, request, answer, error));
}

char *web_client_resolve(const WebClient *client, const char *link, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(
        link,
        G_URI_RESERVED_CHARS_GENERIC_DELIMITERS G_URI_RESERVED_CHARS_SUBCOMPONENT_DELIMITERS "%",
        false);
    g_autofree char *url = g_uri_resolve_relative(client->url, escaped, URI_FLAGS, NULL);
    bool was_secure = g_str_has_prefix(client->url, "https:");
    if (url == NULL || !g_regex_match_simple(was_secure ? "^https://" : "^https?://", url, 0, 0)) {
        g_autofree char *shown = http_shown_url(escaped);
        return fail_null(error, ERROR_REMOTE, "%s: it points to %s, which is no %s address.",
                         client->title, shown, was_secure ? "https" : "web");
    }
    return g_steal_pointer(&url);
}

static bool is_redirect(long status)
{
    return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

bool web_client_send(WebClient *client, const HttpRequest *request, HttpAnswer *answer,
                     GError **error)
{
    HttpRequest current = *request;
    char *url = g_strdup(request->url);
    for (int redirects = 0;; redirects++) {
        g_free(client->url);
        client->url = url;
        TRY(send_signed_in(client, current, answer, error));
        g_autofree char *location = http_header(client->http, "Location");
        if (!is_redirect(answer->status) || location == NULL) {
            return true;
        }
        if (redirects == MOST_REDIRECTS) {
            g_autofree char *shown = http_shown_url(request->url);
            return fail(error, ERROR_REMOTE, "%s: %s redirects more than %d times.", client->title,
                        shown, MOST_REDIRECTS);
        }
        TRY(url = web_client_resolve(client, location, error));
        if (answer->status == 302 || answer->status == 303) {
            current.method = current.body = NULL;
            current.body_length = 0;
        }
    }
}

bool web_client_require_success(WebClient *client, const HttpAnswer *answer, GError **error)
{
    if (answer->status / 100 == 2) {
        return true;
    }
    g_autofree char *url = http_shown_url(client->url);
    g_autofree char *words = server_words(client, answer);
    bool is_refusal = answer->status == 401 || answer->status == 403;
    return fail(error, ERROR_REMOTE, "%s: %s answers %ld%s%s%s", client->title, url, answer->status,
                *words != '\0' ? ": " : ".", words,
                !is_refusal ? ""
                : is_own_origin(client, client->url)
                    ? " Check the connection's credentials, and what they may read."
                    : " That is not the connection's own origin, so it got no credentials.");
}

char *web_client_header(WebClient *client, const char *name)
{
    return http_header(client->http, name);
}

char *web_client_test(WebClient *client, GError **error)
{
    const char *url = json_text(client->connection, "url");
    HttpAnswer answer;
    TRY(web_client_send(client, &(HttpRequest){.url = url}, &answer, error));
    bool is_bad = answer.status == 401 || answer.status == 403 || answer.status >= 500;
    TRY(!is_bad || web_client_require_success(client, &answer, error));
    g_autofree char *shown = http_shown_url(url);
    return g_strdup_printf("%s answers with the status %ld.", shown, answer.status);
}
