#include "worker/stores/http.h"

#include <curl/curl.h>
#include <unistd.h>

#include "common/settings.h"
#include "worker/engine/input_limits.h"

enum {
    ATTEMPTS = 5,
    FIRST_PAUSE_MICROSECONDS = 250000,
    POLL_MICROSECONDS = 50000,
    CONNECT_SECONDS = 20,
    TIDYING_SECONDS = 3,
    MOST_BODY_BYTES = 32 << 20,
    ROOM_CHECK_BYTES = 32 << 20,
};

typedef struct curl_slist HeaderList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeaderList, curl_slist_free_all)

struct Http {
    Job *job;
    const char *title;
    CURL *curl;
    char problem[CURL_ERROR_SIZE];
    bool has_connected;
    bool takes_any_size;

    const HttpRequest *request;
    GString *body;
    int64_t file_bytes;
    GError *error; /* why a callback stopped the transfer */
};

static long last_status(Http *http)
{
    long status = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static bool write_to_file(Http *http, const char *bytes, size_t count, GError **error)
{
    int64_t before = http->file_bytes;
    http->file_bytes += (int64_t)count;
    if (before == 0 || before / ROOM_CHECK_BYTES != http->file_bytes / ROOM_CHECK_BYTES) {
        TRY(disk_require_room(http->job->folder, (int64_t)count, error));
    }
    return (http->takes_any_size || limit_download(http->file_bytes, error)) &&
           descriptor_write(*http->request->to, bytes, count, "the download", error);
}

static size_t on_body(char *bytes, size_t size, size_t count, void *data)
{
    Http *http = data;
    if (http->request->to != NULL && last_status(http) / 100 == 2) {
        return write_to_file(http, bytes, count, &http->error) ? count : 0;
    }
    if (g_string_append_len(http->body, bytes, (gssize)count)->len > MOST_BODY_BYTES) {
        error_set(&http->error, ERROR_REMOTE, NULL, "%s: its answer does not end.", http->title);
        return 0;
    }
    return count;
}

static int on_progress(void *data, curl_off_t to_get, curl_off_t got, curl_off_t to_send,
                       curl_off_t sent)
{
    Http *http = data;
    return http->error != NULL ||
           (!http->request->tidies_up && !job_check(http->job, &http->error));
}

Http *http_new(Job *job, const char *title, const json_t *connection)
{
    Http *http = g_new(Http, 1);
    CURL *curl = curl_easy_init();
    *http = (Http){job, title, curl, .body = g_string_new(NULL)};
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Millrace/" MILLRACE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, http->problem);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)settings()->read_timeout);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, http);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, on_progress);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, http);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (json_text_is(connection, "tls", "trust")) {
        curl_easy_setopt(curl, CURLOPT_SSL_VERIFYPEER, 0L);
        curl_easy_setopt(curl, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    const char *authority = json_text(connection, "ca_cert");
    if (authority != NULL) {
        struct curl_blob blob = {(char *)authority, strlen(authority), CURL_BLOB_COPY};
        curl_easy_setopt(curl, CURLOPT_CAINFO_BLOB, &blob);
    }
    return http;
}

void http_free(Http *http)
{
    curl_easy_cleanup(http->curl);
    g_string_free(http->body, true);
    g_free(http);
}

void http_sign(Http *http, const char *region, const char *access_key, const char *secret_key)
{
    g_autofree char *scope = g_strdup_printf("aws:amz:%s:s3", region);
    curl_easy_setopt(http->curl, CURLOPT_AWS_SIGV4, scope);
    curl_easy_setopt(http->curl, CURLOPT_USERNAME, access_key);
    curl_easy_setopt(http->curl, CURLOPT_PASSWORD, secret_key);
}

void http_lift_size_limit(Http *http)
{
    http->takes_any_size = true;
}

static bool list_headers(const json_t *headers, HeaderList **list, GError **error)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)headers, name, value) {
        const char *text = json_string_value(value);
        if (!g_regex_match_simple("^[\\w!#$%&'*+.^`|~-]+\\z", name, G_REGEX_RAW, 0) ||
            strpbrk(text, "\r\n") != NULL) {
            return fail(error, ERROR_INVALID,
                        "The header \"%s\" has a line break in its value, or a name that HTTP does "
                        "not allow.",
                        name);
        }
        g_autofree char *line = g_strconcat(name, *text != '\0' ? ": " : ";", text, NULL);
        *list = curl_slist_append(*list, line);
    }
    return true;
}

static void prepare(Http *http, const HttpRequest *request, HeaderList *headers)
{
    CURL *curl = http->curl;
    http->request = request;
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body_length);
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
    curl_easy_setopt(curl, request->body != NULL ? CURLOPT_POST : CURLOPT_HTTPGET, 1L);
    curl_easy_setopt(curl, CURLOPT_NOBODY, (long)(g_strcmp0(request->method, "HEAD") == 0));
    curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request->method);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, request->accepts_gzip ? "gzip" : NULL);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, request->tidies_up ? (long)TIDYING_SECONDS : 0L);
}

static bool attempt(Http *http, CURLcode *result, GError **error)
{
    const Descriptor *to = http->request->to;
    if (to != NULL && (ftruncate(*to, 0) != 0 || lseek(*to, 0, SEEK_SET) != 0)) {
        return fail_errno(error, "Cannot write the download");
    }
    g_string_truncate(http->body, 0);
    http->file_bytes = 0;
    *http->problem = '\0';
    *result = curl_easy_perform(http->curl);
    http->has_connected |= *result == CURLE_OK;
    if (http->error != NULL) {
        g_propagate_error(error, g_steal_pointer(&http->error));
        return false;
    }
    return true;
}

static int64_t asked_wait(Http *http)
{
    curl_off_t seconds = 0;
    curl_easy_getinfo(http->curl, CURLINFO_RETRY_AFTER, &seconds);
    return seconds;
}

/* A server that was never reached is more likely misnamed than restarting. */
static bool may_pass(Http *http, CURLcode result)
{
    switch (result) {
    case CURLE_OK:
        return last_status(http) == 429 || (last_status(http) >= 500 && last_status(http) != 501);
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_SSL_CONNECT_ERROR:
        return http->has_connected;
    case CURLE_PARTIAL_FILE:
    case CURLE_GOT_NOTHING:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

static bool pause_before(Http *http, int attempts_made, GError **error)
{
    int64_t asked = asked_wait(http);
    if (asked > settings()->run_time_limit) {
        return fail(error, ERROR_REMOTE,
                    "%s: it answers %ld and asks to wait %ld seconds, which is longer than a run "
                    "may last. Try again then.",
                    http->title, last_status(http), (long)asked);
    }
    int64_t pause = MAX(asked * G_USEC_PER_SEC, FIRST_PAUSE_MICROSECONDS << (attempts_made - 1));
    for (int64_t end = g_get_monotonic_time() + pause; g_get_monotonic_time() < end;) {
        TRY(job_check(http->job, error));
        g_usleep(POLL_MICROSECONDS);
    }
    return true;
}

bool http_send(Http *http, const HttpRequest *request, HttpAnswer *answer, GError **error)
{
    g_autoptr(HeaderList) headers = NULL;
    TRY(list_headers(request->headers, &headers, error));
    prepare(http, request, headers);
    CURLcode result = CURLE_OK;
    for (int made = 1;; made++) {
        TRY(attempt(http, &result, error));
        bool is_put_off = request->longest_wait > 0 && asked_wait(http) > request->longest_wait;
        if (made == ATTEMPTS || is_put_off || request->tidies_up || !may_pass(http, result)) {
            break;
        }
        TRY(pause_before(http, made, error));
    }
    if (result != CURLE_OK) {
        g_autofree char *url = http_shown_url(request->url);
        return fail(error, ERROR_REMOTE, "%s: no whole answer from %s: %s.%s", http->title, url,
                    *http->problem != '\0' ? http->problem : curl_easy_strerror(result),
                    result == CURLE_PEER_FAILED_VERIFICATION
                        ? " If its certificate is from your own authority, give that as ca_cert."
                        : "");
    }
    *answer = (HttpAnswer){last_status(http), http->body};
    return true;
}

char *http_header(Http *http, const char *name)
{
    g_autoptr(GString) values = g_string_new(NULL);
    struct curl_header *header = NULL;
    size_t count = 0;
    for (; curl_easy_header(http->curl, name, count, CURLH_HEADER, -1, &header) == CURLHE_OK;
         count++) {
        g_string_append_printf(values, "%s%s", count > 0 ? ", " : "", header->value);
    }
    return count > 0 ? g_utf8_make_valid(values->str, -1) : NULL;
}

char *http_escape(const char *text)
{
    return g_uri_escape_string(text, NULL, false);
}

char *http_escape_path(const char *path)
{
    return g_uri_escape_string(path, "/", false);
}

char *http_shown_url(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    return uri != NULL ? g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY)
                       : g_strndup(url, strcspn(url, "?"));
}
