#include "cli/client/lookup.h"

#include "common/text.h"
#include "server/catalog/paths.h"

/* The usual slips are a typing mistake, and a name without its folder. */
static char *advice_on_missing(Client *client, const char *reference)
{
    g_autoptr(json_t) folder = lookup_folder(client, reference, NULL);
    if (json_is_object(folder)) {
        return g_strdup(" It is a folder, whose items `millrace ls` lists.");
    }
    g_autoptr(json_t) list = client_list(client, CALL("GET", "/api/items?recursive=true"), NULL);
    g_autofree const char **paths = json_texts(json_member(list, "items"), "path");
    const char *meant = NULL;
    for (const char **path = paths; *path != NULL && meant == NULL; path++) {
        meant = g_ascii_strcasecmp(path_name(*path), path_name(reference)) == 0 ? *path : NULL;
    }
    meant = meant != NULL ? meant : text_nearest(reference, paths);
    return meant != NULL ? g_strdup_printf(" Did you mean \"%s\"?", meant)
                         : g_strdup(" `millrace ls` lists them.");
}

static json_t *fetch_item(Client *client, const char *reference, GError **error)
{
    int64_t id = 0;
    if (g_ascii_string_to_signed(reference, 10, 1, INT64_MAX, &id, NULL)) {
        return client_call(client, CALL("GET", "/api/items/{id}", id), error);
    }
    g_autoptr(json_t) query = json_pack("{ss}", "path", reference);
    g_autoptr(json_t) list = client_call(client, CALL("GET", "/api/items", .query = query), error);
    TRY(list);
    json_t *item = json_array_get(json_member(list, "items"), 0);
    if (item == NULL || reference[0] == '\0') {
        g_autofree char *advice = advice_on_missing(client, reference);
        return fail_null(error, ERROR_NOT_FOUND, "There is no item \"%s\".%s", reference, advice);
    }
    return json_incref(item);
}

json_t *lookup_item(Client *client, const char *reference, const char *kind, GError **error)
{
    g_autoptr(json_t) item = fetch_item(client, reference, error);
    TRY(item);
    if (kind != NULL && !json_text_is(item, "kind", kind)) {
        return fail_null(error, ERROR_INVALID,
                         "This command takes a %s, and the kind of \"%s\" is %s.", kind,
                         json_text(item, "path"), json_text(item, "kind"));
    }
    return g_steal_pointer(&item);
}

json_t *lookup_named(Client *client, const char *route, const char *noun, const char *name,
                     GError **error)
{
    g_autoptr(json_t) list = client_list(client, CALL("GET", route), error);
    TRY(list);
    json_t *entry = json_find(json_member(list, "items"), "name", name);
    if (entry == NULL) {
        g_autofree const char **names = json_texts(json_member(list, "items"), "name");
        g_autofree char *advice = text_suggestion(name, names);
        return fail_null(error, ERROR_NOT_FOUND, "There is no %s \"%s\".%s", noun, name, advice);
    }
    return json_incref(entry);
}

json_t *lookup_folder(Client *client, const char *path, GError **error)
{
    g_autofree char *wanted = path_parse(path, error);
    TRY(wanted);
    g_autoptr(json_t) list = client_list(client, CALL("GET", "/api/folders"), error);
    TRY(list);
    json_t *folder = json_find(json_member(list, "items"), "path", wanted);
    return folder != NULL ? json_incref(folder) : json_null();
}
