/* The tree of folders. */
#include "server/catalog/folders.h"

#include "server/access/audit.h"
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/automation/review.h"
#include "server/catalog/changes.h"
#include "server/catalog/paths.h"
#include "server/items/links.h"

static const Shape folder_request_shape = {
    .name = "FolderRequest",
    .fields = FIELDS({"path", FIELD_TEXT, "Its path, as Folder/Subfolder.", .required = true}),
};

static const Shape folder_shape = {
    .name = "Folder",
    .fields = FIELDS({"id", FIELD_INTEGER, "Its id.", ALWAYS},
                     {"parent_id", FIELD_INTEGER, "Null for the top folder.", OR_NULL},
                     {"name", FIELD_TEXT, "The last part of its path.", ALWAYS},
                     {"path", FIELD_TEXT, "\"\" for the top folder.", ALWAYS},
                     {"rights", FIELD_TEXT,
                      "The caller's. None on a folder that only leads to one.", ALWAYS_LIST}),
};

static json_t *present(const Actor *actor, json_t *folder)
{
    const char *path = json_text(folder, "path");
    if (path != NULL) {
        json_set_text(folder, "name", path_name(path));
        json_put(folder, "rights", actor_rights(actor, path));
    }
    return folder;
}

/* One sees the folders that one may view, and those that lead to them. */
#define VISIBLE_FOLDERS                                                                            \
    "SELECT id, parent_id, path FROM folders WHERE (folders.path = '' OR ?1 IS NULL"               \
    " OR EXISTS (SELECT 1 FROM json_each(?1) WHERE is_within(folders.path, value)"                 \
    " OR is_within(value, folders.path)))"

static json_t *list_folders(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    g_autoptr(json_t) viewable = actor_viewable(request->actor);
    json_t *list = catalog_page(transaction, SQL(VISIBLE_FOLDERS " ORDER BY path", viewable),
                                request_page(request), error);
    JSON_EACH (folder, json_member(list, "items")) {
        present(request->actor, folder);
    }
    return list;
}

static json_t *describe(Transaction *transaction, const Actor *actor, int64_t id, GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(actor);
    json_t *folder =
        catalog_row(transaction, SQL(VISIBLE_FOLDERS " AND id = ?2", viewable, id), error);
    if (json_is_null(folder)) {
        return fail_null(error, ERROR_NOT_FOUND, "There is no folder %" G_GINT64_FORMAT ".", id);
    }
    return present(actor, folder);
}

static json_t *get_folder(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    return transaction != NULL ? describe(transaction, request->actor, request->id, error) : NULL;
}

static bool require_parent(const Request *request, const char *path, GError **error)
{
    g_autofree char *parent = path_folder(path);
    return actor_require(request->actor, parent, RIGHT_EDIT,
                         "create, move or delete a folder in it", error);
}

static char *wanted_path(const Request *request, GError **error)
{
    g_autofree char *path = path_parse_named(json_text_or(request->body, "path", ""), error);
    error_attach(error, "field", json_string("path"));
    TRY(path != NULL && require_parent(request, path, error));
    return g_steal_pointer(&path);
}

static json_t *create_folder(Request *request, GError **error)
{
    g_autofree char *path = wanted_path(request, error);
    TRY(path);
    g_autoptr(Transaction) transaction = request_begin(request, error);
    int64_t id = 0;
    TRY(transaction != NULL && folder_refuse_if_taken(transaction, path, error));
    TRY(folder_make(transaction, path, &id, error));
    TRY(audit_record(transaction, request->actor, (AuditEntry){"folder.create", path}, error));
    return commit_with(transaction, describe(transaction, request->actor, id, error), error);
}

/* Moving a folder moves its items, so it takes what moving each of them would. */
static bool check_contents(const Request *request, Transaction *transaction, const char *from,
                           const char *to, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(
        transaction,
        SQL("SELECT kind, folder, document FROM placed_items WHERE is_within(folder, ?1)", from),
        error);
    TRY(rows);
    JSON_EACH (row, rows) {
        const Kind *kind = kind_named(json_text(row, "kind"));
        const json_t *document = json_member(row, "document");
        TRY(kind->check_place == NULL ||
            (kind->check_place(request->actor, document, json_text(row, "folder"), error) &&
             kind->check_place(request->actor, document, to, error)));
    }
    return true;
}

static json_t *move_folder(Request *request, GError **error)
{
    g_autofree char *to = wanted_path(request, error);
    TRY(to);
    g_autoptr(Transaction) transaction = request_begin(request, error);
    TRY(transaction);
    g_autoptr(json_t) folder = describe(transaction, request->actor, request->id, error);
    const char *from = json_text(folder, "path");
    TRY(folder != NULL && require_parent(request, from, error));
    if (g_str_equal(from, to)) {
        return g_steal_pointer(&folder);
    }
    TRY(check_contents(request, transaction, from, to, error));
    TRY(folder_move(transaction, from, to, error));
    TRY(writers_follow_folder(transaction, from, to, error));
    TRY(changes_note_folder_move(transaction, to, error));
    int64_t culprit = 0;
    TRY(saves_review(transaction, request->actor, NULL, &culprit, error));
    g_autoptr(json_t) detail = json_pack("{ss}", "from", from);
    TRY(audit_record(transaction, request->actor, (AuditEntry){"folder.move", to, .detail = detail},
                     error));
    json_t *moved =
        commit_with(transaction, describe(transaction, request->actor, request->id, error), error);
    runner_wake(request->core->runner);
    return moved;
}

static json_t *delete_folder(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_begin(request, error);
    TRY(transaction);
    g_autoptr(json_t) folder = describe(transaction, request->actor, request->id, error);
    const char *path = json_text(folder, "path");
    TRY(folder != NULL && require_parent(request, path, error));
    TRY(folder_delete(transaction, path, error));
    TRY(audit_record(transaction, request->actor, (AuditEntry){"folder.delete", path}, error));
    return commit_with(transaction, g_steal_pointer(&folder), error);
}

const Route folder_routes[] = {
    {"GET", "/api/folders", list_folders, "Lists the folders.", .answer = &folder_shape,
     .is_list = true},
    {"POST", "/api/folders", create_folder, "Makes a folder, and those above it.",
     .body = &folder_request_shape, .status = 201, .answer = &folder_shape},
    {"GET", "/api/folders/{id}", get_folder, "One folder.", .answer = &folder_shape},
    {"PATCH", "/api/folders/{id}", move_folder, "Renames or moves a folder, with all in it.",
     .body = &folder_request_shape, .answer = &folder_shape},
    {"DELETE", "/api/folders/{id}", delete_folder, "Deletes a folder that holds no item.",
     .answer = &folder_shape},
    {0},
};
