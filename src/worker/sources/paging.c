#include "worker/sources/paging.h"

#include "common/source_templates.h"
#include "worker/formats/json_path.h"

Paging paging_new(Job *job, const json_t *source, WebClient *client)
{
    return (Paging){job, source, client,
                    .seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
}

void paging_clear(Paging *paging)
{
    g_free(paging->next);
    g_free(paging->url);
    g_free(paging->body);
    g_hash_table_unref(paging->seen);
}

static const json_t *rules_of(const Paging *paging)
{
    return json_member(paging->source, "paging");
}

static bool is_by(const Paging *paging, const char *type)
{
    return json_text_is(rules_of(paging), "type", type);
}

static bool is_counted(const Paging *paging)
{
    return is_by(paging, "page") || is_by(paging, "offset");
}

/* The parameters that ask for the next page. */
static json_t *page_parameters(const Paging *paging)
{
    const json_t *rules = rules_of(paging);
    const char *name = json_text(rules, "param");
    json_t *parameters = json_object();
    if (is_counted(paging)) {
        int64_t passed = is_by(paging, "page") ? paging->pages : paging->rows;
        json_set_int(parameters, name, json_int(rules, "first") + passed);
    } else if (is_by(paging, "cursor") && paging->next != NULL) {
        json_set_text(parameters, name, paging->next);
    }
    if (json_member(rules, "size") != NULL) {
        json_set_int(parameters, json_text(rules, "size_param"), json_int(rules, "size"));
    }
    return parameters;
}

static void append_parameters(GString *text, char first_mark, const json_t *parameters)
{
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)parameters, name, value) {
        g_autofree char *spelled = json_scalar_to_text(value);
        g_autofree char *key = g_uri_escape_string(name, "$", false);
        g_autofree char *escaped = http_escape(spelled ?: "");
        if (text->len > 0) {
            g_string_append_c(text, strchr(text->str, first_mark) != NULL ? '&' : first_mark);
        }
        g_string_append_printf(text, "%s=%s", key, escaped);
    }
}

/* `path` continues the connection's URL, whatever it looks like, so it cannot name another host. */
static char *make_url(const Paging *paging, const json_t *parameters, GError **error)
{
    const char *base = json_text(json_member(paging->source, "connection"), "url");
    const char *path = json_text_or(paging->source, "path", "");
    size_t base_length = strcspn(base, "?");
    size_t path_length = strcspn(path, "?");
    g_autofree char *base_part = g_strndup(base, base_length);
    g_autofree char *path_part = g_strndup(path, path_length);
    g_autofree char *joined = g_build_path("/", base_part, path_part, NULL);
    g_autoptr(GString) url = g_string_append(g_string_new(joined), base + base_length);
    if (path[path_length] == '?') {
        g_string_append_printf(url, "%c%s", base[base_length] ? '&' : '?', path + path_length + 1);
    }
    g_autoptr(json_t) query = json_object();
    json_object_update(query, json_member(paging->source, "query"));
    json_object_update(query, (json_t *)parameters);
    append_parameters(url, '?', query);
    return web_client_resolve(paging->client, url->str, error);
}

static void set_at_path(json_t *object, const char *path, json_t *value)
{
    g_auto(GStrv) names = g_strsplit(path, ".", 0);
    char **name = names;
    for (; name[0] != NULL && name[1] != NULL; name++) {
        if (!json_is_object(json_member(object, *name))) {
            json_object_set_new(object, *name, json_object());
        }
        object = json_member(object, *name);
    }
    json_object_set(object, *name, value);
}

static char *make_body(const char *body, json_t *parameters, GError **error)
{
    if (!source_body_is_json(body)) {
        GString *form = g_string_new(body);
        append_parameters(form, '&', parameters);
        return g_string_free(form, false);
    }
    g_autoptr(json_t) json = json_parse(body, strlen(body), "The source's body", error);
    TRY(json);
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (parameters, name, value) {
        set_at_path(json, name, value);
    }
    return json_to_text(json);
}

bool paging_prepare(Paging *paging, GError **error)
{
    g_clear_pointer(&paging->url, g_free);
    g_clear_pointer(&paging->body, g_free);
    g_autoptr(json_t) parameters = page_parameters(paging);
    const char *body = json_text(paging->source, "body");
    bool in_body = json_text_is(rules_of(paging), "in", "body");
    paging->body = in_body ? make_body(body ?: "{}", parameters, error) : g_strdup(body);
    TRY(!in_body || paging->body);
    paging->url = is_by(paging, "link") && paging->next != NULL
                      ? g_strdup(paging->next)
                      : make_url(paging, in_body ? NULL : parameters, error);
    return paging->url != NULL;
}

static bool refuse_loop(const Paging *paging, const char *symptom, GError **error)
{
    return fail_field(error, ERROR_REMOTE, "paging",
                      "The API's pages go in a circle: page %" G_GINT64_FORMAT " %s. Check the "
                      "names under paging against the API's documentation. If it repeats its last "
                      "page, set paging.total or paging.more.",
                      paging->pages + 1, symptom);
}

static char *checksum_of(const char *file)
{
    g_autoptr(GMappedFile) mapped = g_mapped_file_new(file, false, NULL);
    g_autoptr(GBytes) bytes = mapped ? g_mapped_file_get_bytes(mapped) : g_bytes_new(NULL, 0);
    return g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes);
}

bool paging_check(Paging *paging, long status, const char *file, GError **error)
{
    if (!is_counted(paging)) {
        return true;
    }
    /* Unless the API said that there is more, asking past the end may be a 404. */
    bool was_promised =
        json_member(rules_of(paging), "total") || json_member(rules_of(paging), "more");
    paging->is_done = status == 404 && paging->pages > 0 && !was_promised;
    return status / 100 != 2 || g_hash_table_add(paging->seen, checksum_of(file)) ||
           refuse_loop(paging, "is the same as an earlier one", error);
}

/* The value at the path that the rule `name` gives. A path that the first page lacks is suspect. */
static bool read_rule(Paging *paging, const char *name, const char *file, char **value,
                      GError **error)
{
    const char *path = json_text(rules_of(paging), name);
    bool is_there = true;
    TRY(path == NULL || file_size(file) == 0 ||
        json_path_read(paging->job, file, json_text(paging->source, "encoding"), path, value,
                       &is_there, error));
    if (!is_there && paging->pages == 0) {
        job_warn(paging->job, NULL, 0,
                 "The API's first page has no \"%s\". Check paging.%s, unless there is only one "
                 "page.",
                 path, name);
    }
    return true;
}

/* RFC 8288: <https://…>; rel="next" */
static char *next_in_link_header(WebClient *client)
{
    g_autofree char *links = web_client_header(client, "Link");
    g_autoptr(GRegex) next = g_regex_new(
        "<([^>]*)>[^<]*;\\s*rel\\s*=\\s*(\"[^\"]*\\bnext\\b|next\\b)", G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(next, links ?: "", 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static bool find_next(Paging *paging, const char *file, int64_t rows, GError **error)
{
    g_autofree char *next = NULL;
    TRY(read_rule(paging, "next", file, &next, error));
    if (json_member(rules_of(paging), "next") == NULL) {
        next = next_in_link_header(paging->client);
    }
    paging->is_done = next == NULL || *next == '\0' || g_str_equal(next, "false");
    if (paging->is_done) {
        return true;
    }
    g_free(paging->next);
    paging->next = is_by(paging, "link") ? web_client_resolve(paging->client, next, error)
                                         : g_steal_pointer(&next);
    TRY(paging->next);
    /* A feed that has nothing newer hands back the place that it was asked for. */
    paging->is_done = !g_hash_table_add(paging->seen, g_strdup(paging->next));
    return !paging->is_done || rows == 0 ||
           refuse_loop(paging, "leads to one that was read already", error);
}

static bool find_end(Paging *paging, const char *file, int64_t rows, GError **error)
{
    g_autofree char *more = NULL;
    g_autofree char *total = NULL;
    TRY(read_rule(paging, "more", file, &more, error));
    TRY(read_rule(paging, "total", file, &total, error));
    int64_t missing = total != NULL ? g_ascii_strtoll(total, NULL, 10) - paging->rows : 0;
    bool says_last = g_strcmp0(more, "false") == 0 || g_strcmp0(more, "0") == 0;
    paging->is_done =
        says_last || (total != NULL && missing <= 0) || (is_counted(paging) && rows == 0);
    TRY(paging->is_done || is_counted(paging) || find_next(paging, file, rows, error));
    if (paging->is_done && missing > 0) {
        job_warn(paging->job, NULL, missing,
                 "The API counts %s records, but its pages ended after %" G_GINT64_FORMAT ".",
                 total, paging->rows);
    }
    return true;
}

bool paging_advance(Paging *paging, const char *file, int64_t rows, GError **error)
{
    paging->rows += rows;
    if (rules_of(paging) != NULL) {
        TRY(find_end(paging, file, rows, error));
    } else {
        paging->is_done = true;
        g_autofree char *next = next_in_link_header(paging->client);
        if (next != NULL) {
            job_warn(paging->job, NULL, 0,
                     "The API links to a next page, which was not read. Set paging to the type "
                     "link.");
        }
    }
    paging->pages++;
    return true;
}
