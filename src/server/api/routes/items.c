/* Items of every kind, and their versions. */
#include "server/api/routes/items.h"

#include "server/api/answers.h"
#include "server/api/presenting.h"
#include "server/api/route.h"
#include "server/automation/setting.h"
#include "server/catalog/paths.h"
#include "server/items/origins/origin.h"
#include "server/items/removal.h"
#include "server/items/render.h"
#include "server/items/save.h"
#include "server/runs/launch.h"

static const Shape items_query = {
    .fields = FIELDS({"folder", FIELD_TEXT, "Only those in this folder."},
                     {"recursive", FIELD_BOOLEAN, "And in the folders below it."},
                     {"path", FIELD_TEXT, "Only the one at this path."},
                     {"kind", FIELD_TEXT, "Only those of these kinds.", FIELD_LIST},
                     {"search", FIELD_TEXT, "Only those whose path or descriptions hold this."}),
};

static const Shape deletion_shape = {
    .name = "Deletion",
    .fields = FIELDS({"deleted", FIELD_OBJECT, "The item.", ALWAYS, .shape = &item_ref_shape},
                     {"read_by", FIELD_OBJECT, "What read it, and now cannot run.", ALWAYS_LIST,
                      .shape = &item_ref_shape}),
};

static const Shape version_shape = {
    .name = "Version",
    .fields =
        FIELDS({"version", FIELD_INTEGER, "Its number.", ALWAYS},
               {"saved_at", FIELD_INSTANT, "When it was saved.", ALWAYS},
               {"saved_by", FIELD_TEXT, "By whom.", ALWAYS},
               {"document", FIELD_OBJECT, "What was saved; not in a list.", .shape = &item_shape}),
};

static bool parse_if_given(const json_t *query, const char *key, char **path, GError **error)
{
    const char *text = json_text(query, key);
    return text == NULL || (*path = path_parse(text, error)) != NULL;
}

static json_t *find_items(const Request *request, Transaction *transaction, GError **error)
{
    const json_t *query = request->query;
    g_autofree char *folder = NULL;
    g_autofree char *path = NULL;
    TRY(parse_if_given(query, "folder", &folder, error) &&
        parse_if_given(query, "path", &path, error));
    g_autoptr(json_t) wanted_kinds = request->kind != NULL ? json_pack("[s]", request->kind->name)
                                                           : json_share(json_member(query, "kind"));
    JSON_EACH (kind, wanted_kinds) {
        TRY(kind_require(json_string_value(kind), error));
    }
    g_autoptr(json_t) viewable = actor_viewable(request->actor);
    g_autofree char *path_start = path != NULL ? path_folder(path) : NULL;

    /* The folders come first, so that those which are not wanted cost nothing for their items. */
    return catalog_page(
        transaction,
        SQL("SELECT items.id FROM folders CROSS JOIN items INDEXED BY items_in_order"
            " ON folder_id = folders.id WHERE (?1 IS NULL OR path = ?1"
            " OR ?2 AND (?1 = '' OR is_within(path, ?1))) AND (?3 IS NULL OR path = ?3)"
            " AND (?4 IS NULL OR name = ?4)"
            " AND (?5 IS NULL OR kind IN (SELECT value FROM json_each(?5)))"
            " AND (?6 IS NULL OR +items.id IN"
            " (SELECT item_id FROM item_words WHERE instr(words, fold(?6))))"
            " AND " SQL_MAY_VIEW("folders.path",
                                 "?7") " ORDER BY path, name COLLATE NOCASE, items.id",
            folder, json_flag(query, "recursive"), path_start,
            path != NULL ? path_name(path) : NULL, wanted_kinds, json_text(query, "search"),
            viewable),
        request_page(request), error);
}

static json_t *list_items(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    g_autoptr(json_t) list = find_items(request, transaction, error);
    JSON_EACH (row, json_member(list, "items")) {
        g_autoptr(Item) item = item_load(transaction, json_int(row, "id"), error);
        TRY(item);
        json_t *presented = present_item(request, transaction, item, error);
        TRY(presented);
        json_array_set_new(json_member(list, "items"), row_index, presented);
    }
    return g_steal_pointer(&list);
}

static json_t *get_item(Request *request, GError **error)
{
    return present_item_by_id(request, request->id, error);
}

static bool start_first_refresh(const Save *save, Transaction *transaction, const Item *item,
                                GError **error)
{
    if (!item_is(item, &datasource_kind) || !origin_of(item->document)->is_import) {
        return true;
    }
    int64_t run_id = 0;
    Launch launch = {transaction, save->services->vault, save->actor, "manual", item};
    return run_launch(launch, NULL, &run_id, error);
}

json_t *request_save(Request *request, Draft *draft, GError **error)
{
    TRY(draft);
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    g_ptr_array_add(drafts, draft);
    Save save = {&request->core->services, request->actor, request_client(request), drafts,
                 .on_create = start_first_refresh};
    g_autoptr(json_t) outcome = items_save(&save, error);
    TRY(outcome);
    runner_wake(request->core->runner);
    return present_item_by_id(
        request, json_int(json_array_get(json_member(outcome, "items"), 0), "id"), error);
}

static json_t *create_item(Request *request, GError **error)
{
    return request_save(request, draft_new(request->kind, request->body, error), error);
}

static json_t *change_schedule(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_begin(request, error);
    TRY(transaction);
    g_autoptr(Item) item = request_item(request, transaction, error);
    TRY(item != NULL && schedule_patch(transaction, request->actor, item, request->body, error));
    TRY(catalog_commit(transaction, error));
    runner_wake(request->core->runner);
    return present_item_by_id(request, item->id, error);
}

static json_t *change_item(Request *request, GError **error)
{
    if (patch_is_only_schedule(request->body)) {
        return change_schedule(request, error);
    }
    g_autofree char *purpose = g_strdup_printf("change \"%s\"", request->item->name);
    TRY(actor_require(request->actor, request->item->folder, RIGHT_EDIT, purpose, error));
    return request_save(request, draft_patched(request->item, request->body, error), error);
}

static json_t *delete_item(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_begin(request, error);
    TRY(transaction);
    g_autoptr(Item) item = request_item(request, transaction, error);
    TRY(item);
    json_t *deletion =
        commit_with(transaction, item_delete(transaction, request->actor, item, error), error);
    runner_wake(request->core->runner);
    return deletion;
}

static json_t *list_versions(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    return catalog_page(transaction,
                        SQL("SELECT version, saved_at, name AS saved_by FROM item_versions"
                            " JOIN users ON id = saved_by WHERE item_id = ?1 ORDER BY version DESC",
                            request->id),
                        request_page(request), error);
}

static json_t *read_version(const Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    json_t *version =
        catalog_row(transaction,
                    SQL("SELECT version, saved_at, name AS saved_by, path, document, bindings FROM "
                        "item_versions"
                        " JOIN users ON id = saved_by WHERE item_id = ?1 AND version = ?2",
                        request->id, request->version),
                    error);
    if (json_is_null(version)) {
        return fail_null(error, ERROR_NOT_FOUND, "\"%s\" has no version %" G_GINT64_FORMAT ".",
                         request->item->path, request->version);
    }
    return version;
}

static json_t *get_version(Request *request, GError **error)
{
    g_autoptr(json_t) version = read_version(request, error);
    TRY(version);
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    const char *then = json_text(version, "path");
    const char *path = actor_may_at(request->actor, then, RIGHT_VIEW) ? then : request->item->path;
    TRY(json_put(version, "document",
                 document_render(transaction, request->actor, json_member(version, "document"),
                                 path, error)));
    json_object_del(version, "path");
    json_object_del(version, "bindings");
    return g_steal_pointer(&version);
}

static json_t *restore_version(Request *request, GError **error)
{
    g_autoptr(json_t) version = read_version(request, error);
    TRY(version);
    return request_save(request, draft_restored(request->item, version, error), error);
}

const Route item_routes[] = {
    {"GET", "/api/{items}", list_items, "Lists items.", .query = &items_query,
     .answer = &item_shape, .is_list = true},
    {"POST", "/api/{items}", create_item, "Creates an item. An import starts its first refresh.",
     .body = &item_shape, BODY_DOCUMENT, .status = 201, .answer = &item_shape},
    {"GET", "/api/{items}/{id}", get_item, "One item.", .answer = &item_shape},
    {"PATCH", "/api/{items}/{id}", change_item,
     "Replaces the members given; null removes one. A stale `version` gets 409. It takes EDIT, but "
     "for the `schedule` alone RUN.",
     .body = &item_shape, BODY_DOCUMENT, .answer = &item_shape},
    {"DELETE", "/api/{items}/{id}", delete_item, "Deletes an item.", .right = RIGHT_EDIT,
     .answer = &deletion_shape},
    {"GET", "/api/{items}/{id}/versions", list_versions, "Lists its versions, newest first.",
     .answer = &version_shape, .is_list = true},
    {"GET", "/api/{items}/{id}/versions/{version}", get_version, "One version.",
     .answer = &version_shape},
    {"POST", "/api/{items}/{id}/versions/{version}/restore", restore_version,
     "Saves an earlier version as the next.", .right = RIGHT_EDIT, .answer = &item_shape},
    {0},
};
