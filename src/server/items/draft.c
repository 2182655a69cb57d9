#include "server/items/draft.h"

#include "common/clock.h"
#include "common/schema/validate.h"
#include "server/catalog/paths.h"
#include "server/items/bindings.h"
#include "server/items/code.h"

void draft_free(Draft *draft)
{
    g_free(draft->path);
    g_free(draft->renamed_from);
    json_decref(draft->document);
    json_decref(draft->secrets);
    json_decref(draft->bindings);
    json_decref(draft->tables);
    json_decref(draft->earlier);
    g_free(draft);
}

/* Moves a member of the document into `*path`. */
static bool take_path(json_t *document, const char *key, char **path, GError **error)
{
    if (json_text(document, key) == NULL) {
        return true;
    }
    *path = path_parse_named(json_text(document, key), error);
    error_attach(error, "field", json_string(key));
    json_object_del(document, key);
    return *path != NULL;
}

static json_t *take_secrets(json_t *document)
{
    json_t *secrets = json_object();
    g_autoptr(GPtrArray) fields = shape_fields(&item_shape, document);
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = fields->pdata[i];
        if (field->type == FIELD_SECRET) {
            json_share_member(secrets, document, field->name);
            json_object_del(document, field->name);
        }
    }
    return secrets;
}

static bool check_zone(const json_t *document, GError **error)
{
    if (json_text(document, "zone") == NULL) {
        return true;
    }
    g_autoptr(GTimeZone) zone = zone_open(json_text(document, "zone"), error);
    error_attach(error, "field", json_string("zone"));
    return zone != NULL;
}

static json_t *validate(const Kind *kind, const json_t *input, GError **error)
{
    g_autoptr(json_t) given = json_copy((json_t *)input);
    json_object_del(given, "id");
    json_object_del(given, "version");
    json_object_del(given, "state");
    json_object_del(given, "bindings");
    if (kind != NULL && json_member(given, "kind") == NULL) {
        json_set_text(given, "kind", kind->name);
    }
    if (kind != NULL && json_is_object(given) && !json_text_is(given, "kind", kind->name)) {
        return fail_field_null(error, ERROR_INVALID, "kind", "The field \"kind\" must be \"%s\".",
                               kind->name);
    }
    g_autoptr(json_t) document = shape_validate(&item_shape, given, VALIDATE_UNFINISHED, error);
    TRY(document);
    if (json_flag(document, "unfinished") && json_text(document, "path") != NULL) {
        return g_steal_pointer(&document);
    }
    return shape_validate(&item_shape, given, VALIDATE_WHOLE, error);
}

Draft *draft_new(const Kind *kind, const json_t *input, GError **error)
{
    g_autoptr(Draft) draft = g_new0(Draft, 1);
    json_t *document = draft->document = validate(kind, input, error);
    TRY(document);
    draft->kind = kind_named(json_text(document, "kind"));
    draft->secrets = take_secrets(document);
    TRY(take_path(document, "path", &draft->path, error));
    TRY(take_path(document, "renamed_from", &draft->renamed_from, error));
    TRY(check_zone(document, error));
    TRY(bindings_read(draft, input, error));
    if (json_text_is(document, "description", "")) {
        json_object_del(document, "description");
    }
    for (const char *const *flag = CHOICES("unfinished", "draft"); *flag != NULL; flag++) {
        if (!json_flag(document, *flag)) {
            json_object_del(document, *flag);
        }
    }
    TRY(draft->kind != &script_kind || code_scan(draft, error));
    return g_steal_pointer(&draft);
}

static bool read_version(const json_t *patch, int64_t *version, GError **error)
{
    g_autofree char *text = json_scalar_to_text(json_member(patch, "version"));
    return json_member(patch, "version") == NULL ||
           (text != NULL && g_ascii_string_to_signed(text, 10, 1, INT64_MAX, version, NULL)) ||
           fail_field(error, ERROR_INVALID, "version",
                      "The field \"version\" must be the version that this change was made from.");
}

/* A stored path of digits alone would read as an id. */
static bool guard_path(const Field *field, json_t *value, const char *place, json_t **replacement,
                       void *context, GError **error)
{
    if (field->type == FIELD_REFERENCE && json_is_string(value)) {
        *replacement = json_sprintf("/%s", json_string_value(value));
    }
    return true;
}

static json_t *stored_as_input(const json_t *document, const char *path)
{
    json_t *input = json_deep_copy(document);
    shape_walk(&item_shape, input, guard_path, NULL, NULL);
    json_set_text(input, "path", path);
    return input;
}

Draft *draft_patched(const Item *item, const json_t *patch, GError **error)
{
    int64_t version = 0;
    TRY(read_version(patch, &version, error));
    g_autoptr(json_t) input = stored_as_input(item->document, item->path);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach ((json_t *)patch, key, value) {
        json_t *stored = json_object_get(input, key);
        bool is_partial = json_is_object(value) && json_member(value, "type") == NULL;
        if (is_partial && g_str_equal(key, "source")) {
            json_object_update(stored, value);
        } else if (json_is_null(value) && stored != NULL) {
            json_object_del(input, key);
        } else {
            json_object_set(input, key, value);
        }
    }
    Draft *draft = draft_new(kind_named(item->kind), input, error);
    TRY(draft);
    draft->id = item->id;
    draft->version = version != 0 ? version : item->version;
    return draft;
}

Draft *draft_restored(const Item *item, const json_t *version, GError **error)
{
    g_autoptr(json_t) input = stored_as_input(json_member(version, "document"), item->path);
    Draft *draft = draft_new(kind_named(item->kind), input, error);
    TRY(draft);
    draft->id = item->id;
    draft->earlier = json_share(version);
    return draft;
}

bool draft_require_current(const Draft *draft, const Item *item, GError **error)
{
    return draft->version == 0 || draft->version == item->version ||
           fail_field(error, ERROR_STALE_VERSION, "version",
                      "\"%s\" was saved again since you read version %" G_GINT64_FORMAT
                      ". Read version %" G_GINT64_FORMAT ", and make your change to that.",
                      item->path, draft->version, item->version);
}

static const char *changed_address(const GPtrArray *fields, const json_t *now, const json_t *then)
{
    if (g_strcmp0(json_text(now, "type"), json_text(then, "type")) != 0) {
        return "type";
    }
    for (guint i = 0; i < fields->len; i++) {
        const Field *field = fields->pdata[i];
        const json_t *value = json_member(now, field->name);
        const json_t *earlier = json_member(then, field->name);
        if (field->is_address && value != earlier && !json_equal(value, earlier)) {
            return field->name;
        }
    }
    return NULL;
}

static bool has_field(const GPtrArray *fields, const char *name)
{
    for (guint i = 0; i < fields->len; i++) {
        if (g_str_equal(((const Field *)fields->pdata[i])->name, name)) {
            return true;
        }
    }
    return false;
}

json_t *draft_secret_changes(const Draft *draft, const Vault *vault, Transaction *transaction,
                             const Item *before, GError **error)
{
    g_autoptr(json_t) stored = vault_read(vault, transaction, before ? before->id : 0, error);
    TRY(stored);
    g_autoptr(GPtrArray) fields = shape_fields(&item_shape, draft->document);
    g_autoptr(json_t) changes = json_object();
    const char *name = NULL;
    json_t *secret = NULL;
    json_object_foreach (draft->secrets, name, secret) {
        if (!g_str_equal(json_string_value(secret), json_text_or(stored, name, ""))) {
            json_object_set(changes, name, secret);
        }
    }
    const char *moved = before ? changed_address(fields, draft->document, before->document) : NULL;
    json_object_foreach (stored, name, secret) {
        if (!has_field(fields, name)) {
            json_set_text(changes, name, "");
        } else if (moved != NULL && json_member(draft->secrets, name) == NULL) {
            return fail_field_null(error, ERROR_INVALID, name,
                                   "The connection's %s has changed, so its %s must be given "
                                   "again. A stored secret is not sent to another address.",
                                   moved, name);
        }
    }
    return g_steal_pointer(&changes);
}
