/* A bucket of Amazon S3, or of any server with its API. Only the connection's own keys are used. */
#include "worker/stores/s3_request.h"
#include "worker/stores/s3_upload.h"

enum {
    KEYS_A_DELETE = 1000,
};

static char *bucket_url(const Store *store, const char *region)
{
    const char *given = json_text(store->connection, "endpoint");
    g_autofree char *endpoint = given != NULL
                                    ? g_strndup(given, strlen(given) - g_str_has_suffix(given, "/"))
                                    : g_strdup_printf("https://s3.%s.amazonaws.com", region);
    if (store->bucket == NULL) {
        return g_steal_pointer(&endpoint);
    }
    /* No certificate covers a host name with the further dots of such a bucket. */
    const char *usual = given != NULL || strchr(store->bucket, '.') ? "path" : "host";
    if (g_str_equal(json_text_or(store->connection, "addressing", usual), "path")) {
        return g_strconcat(endpoint, "/", store->bucket, NULL);
    }
    const char *host = strstr(endpoint, "://") + strlen("://");
    return g_strdup_printf("%.*s%s.%s", (int)(host - endpoint), endpoint, store->bucket, host);
}

static bool open_bucket(Store *store, GError **error)
{
    const json_t *connection = store->connection;
    Bucket *bucket = store->state = g_new(Bucket, 1);
    *bucket = (Bucket){http_new(store->job, "S3", connection)};
    const char *region = json_text_or(connection, "region", "us-east-1");
    if (store->bucket != NULL &&
        !g_regex_match_simple("^[A-Za-z0-9][\\w.-]*\\z", store->bucket, 0, 0)) {
        return fail_field(error, ERROR_INVALID, "bucket",
                          "Write the bucket as its name alone, such as my-bucket.");
    }
    bucket->url = bucket_url(store, region);
    store->address = g_strconcat("s3://", store->bucket, NULL);
    if (json_text(connection, "access_key") != NULL) {
        http_sign(bucket->http, region, json_text(connection, "access_key"),
                  json_text_or(connection, "secret_key", ""));
    }
    return true;
}

static void close_bucket(Store *store)
{
    Bucket *bucket = store->state;
    http_free(bucket->http);
    g_free(bucket->url);
    g_free(bucket);
}

static bool require_bucket(const Store *store, GError **error)
{
    return store->bucket != NULL ||
           fail_field(error, ERROR_INVALID, "bucket",
                      "The S3 connection has no bucket of its own. Set bucket here or there.");
}

static bool require_listing(const S3Answer *answer, const char *element, GError **error)
{
    return json_member(answer->xml, element) != NULL ||
           fail_field(error, ERROR_REMOTE, "endpoint",
                      "S3: the server answers, but not as S3 does. Check the endpoint's port.");
}

static char *test_bucket(Store *store, GError **error)
{
    g_auto(S3Answer) answer = {0};
    S3Request request = {.query = store->bucket != NULL ? "list-type=2&max-keys=1" : NULL};
    TRY(s3_send(store, &request, &answer, error));
    TRY(require_listing(&answer, store->bucket != NULL ? "IsTruncated" : "Buckets", error));
    return store->bucket != NULL ? g_strdup_printf("The bucket %s can be listed.", store->bucket)
                                 : g_strdup("The keys are accepted.");
}

static int count_slashes(const char *path)
{
    int count = 0;
    for (; *path != '\0'; path++) {
        count += *path == '/';
    }
    return count;
}

static bool visit_page(const Store *store, const json_t *page, const char *prefix,
                       const Listing *listing, GError **error)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    bool is_escaped = g_str_equal(s3_text(page, "EncodingType"), "url");
    JSON_EACH (object, json_member(page, "Contents")) {
        g_autofree char *spelled = g_strdup(s3_text(object, "Key"));
        g_autofree char *key = is_escaped
                                   ? g_uri_unescape_string(g_strdelimit(spelled, "+", ' '), "")
                                   : g_strdup(spelled);
        /* A key that ends in a slash is how consoles keep an empty folder. */
        if (key == NULL || !g_str_has_prefix(key, prefix) ||
            (g_str_has_suffix(key, "/") && !store->lists_folders)) {
            continue;
        }
        StoreEntry entry = {key + strlen(prefix),
                            g_ascii_strtoll(s3_text(object, "Size"), NULL, 10)};
        TRY(instant_parse(s3_text(object, "LastModified"), utc, &entry.modified_at, error));
        TRY(count_slashes(entry.path) >= listing->depth ||
            listing->visit(listing->state, &entry, error));
    }
    return true;
}

static bool list_bucket(Store *store, const Listing *listing, GError **error)
{
    TRY(require_bucket(store, error));
    g_autofree char *prefix = g_strconcat(listing->folder, *listing->folder ? "/" : "", NULL);
    g_autofree char *escaped = http_escape(prefix);
    g_autofree char *token = NULL;
    for (;;) {
        g_autoptr(GString) query = g_string_new(NULL);
        if (token != NULL) {
            g_string_printf(query, "continuation-token=%s&", token);
        }
        g_string_append_printf(query, "%sencoding-type=url&list-type=2&prefix=%s",
                               listing->depth == 1 ? "delimiter=%2F&" : "", escaped);
        g_auto(S3Answer) answer = {0};
        TRY(s3_send(store, &(S3Request){.query = query->str}, &answer, error));
        TRY(require_listing(&answer, "IsTruncated", error));
        TRY(visit_page(store, answer.xml, prefix, listing, error));
        if (!g_str_equal(s3_text(answer.xml, "IsTruncated"), "true")) {
            return true;
        }
        TRY(require_listing(&answer, "NextContinuationToken", error));
        g_free(token);
        token = http_escape(s3_text(answer.xml, "NextContinuationToken"));
    }
}

static bool get_object(Store *store, const char *key, Descriptor to, GError **error)
{
    g_auto(S3Answer) answer = {0};
    return require_bucket(store, error) &&
           s3_send(store, &(S3Request){{.to = &to}, key}, &answer, error);
}

static bool put_object(Store *store, const char *key, Descriptor from, StoreMode mode,
                       GError **error)
{
    return require_bucket(store, error) && s3_upload(store, key, from, mode, error);
}

static bool remove_objects(Store *store, const char *const *keys, GError **error)
{
    TRY(require_bucket(store, error));
    while (*keys != NULL) {
        g_autoptr(GString) list = g_string_new("<Delete><Quiet>true</Quiet>");
        for (int count = 0; count < KEYS_A_DELETE && *keys != NULL; count++, keys++) {
            g_autofree char *entry =
                g_markup_printf_escaped("<Object><Key>%s</Key></Object>", *keys);
            g_string_append(list, entry);
        }
        g_string_replace(g_string_append(list, "</Delete>"), "\r", "&#13;", 0);
        S3Request request = {{"POST", .body = list->str, .body_length = list->len},
                             .query = "delete=",
                             .content_type = "application/xml"};
        g_auto(S3Answer) answer = {0};
        TRY(s3_send(store, &request, &answer, error));
        const json_t *problem = json_array_get(json_member(answer.xml, "Error"), 0);
        if (problem != NULL) {
            return fail(error, ERROR_REMOTE, "S3: %s (%s, removing %s/%s)",
                        s3_text(problem, "Message"), s3_text(problem, "Code"), store->address,
                        s3_text(problem, "Key"));
        }
    }
    return true;
}

const StoreDriver s3_store = {
    .type = "s3",
    .has_keys = true,
    .open = open_bucket,
    .close = close_bucket,
    .test = test_bucket,
    .list = list_bucket,
    .get = get_object,
    .put = put_object,
    .remove = remove_objects,
};
