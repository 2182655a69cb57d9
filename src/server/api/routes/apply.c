/* Many documents at once, in and out. */
#include "server/access/audit.h"
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/catalog/folders.h"
#include "server/catalog/paths.h"
#include "server/items/render.h"
#include "server/items/save.h"

static const Shape apply_shape = {
    .name = "Apply",
    .fields =
        FIELDS({"documents", FIELD_ANY, "Items' documents, in any order.", FIELD_LIST,
                .required = true, .may_be_empty = true},
               {"dry_run", FIELD_BOOLEAN, "Only says what would change.", .fallback = "false"},
               {"prune", FIELD_TEXT, "A folder whose other items are deleted."},
               {"versions", FIELD_INTEGER,
                "By path, the version that an item must still have; 0 if it must be new.",
                FIELD_MAP, .least = 0, .most = 1e15}),
};

static const Shape applied_item = {
    .name = "AppliedItem",
    .base = &item_ref_shape,
    .fields = FIELDS({"action", FIELD_CHOICE, "What was done.", ALWAYS,
                      .choices = CHOICES("created", "updated", "unchanged", "deleted")},
                     {"bindings", FIELD_TEXT, "Of a script: \"1 input table, 1 output table\"."}),
};

static const Shape applied_shape = {
    .name = "Applied",
    .fields = FIELDS({"items", FIELD_OBJECT, "Each item.", ALWAYS_LIST, .shape = &applied_item},
                     {"warnings", FIELD_TEXT, "What to know.", ALWAYS_LIST}),
};

static const Shape export_query = {
    .fields = FIELDS({"folder", FIELD_TEXT, "The folder; by default all but private ones."},
                     {"connections", FIELD_BOOLEAN, "With the connections.", .fallback = "true"}),
};

static const Shape exported_shape = {
    .name = "Exported",
    .fields = FIELDS(
        {"documents", FIELD_OBJECT,
         "By kind, then by path; with no secrets, and with `bindings` where a name needs them.",
         ALWAYS_LIST, .shape = &item_shape}),
};

static json_t *apply_documents(Request *request, GError **error)
{
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    JSON_EACH (document, json_member(request->body, "documents")) {
        Draft *draft = draft_new(NULL, document, error);
        TRY(draft != NULL || fail_in_document(error, document_index, json_text(document, "path")));
        g_ptr_array_add(drafts, draft);
        const json_t *expected = json_member(json_member(request->body, "versions"), draft->path);
        draft->version = json_integer_value(expected);
        draft->is_new = expected != NULL && draft->version == 0;
    }
    const char *given = json_text(request->body, "prune");
    g_autofree char *prune = given != NULL ? path_parse(given, error) : NULL;
    TRY(given == NULL || prune != NULL);

    Save save = {&request->core->services,
                 request->actor,
                 request_client(request),
                 drafts,
                 .is_apply = true,
                 .dry_run = json_flag(request->body, "dry_run"),
                 .prune = prune};
    json_t *outcome = items_save(&save, error);
    runner_wake(request->core->runner);
    return outcome;
}

static json_t *read_documents(const Request *request, const char *folder, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    int64_t id = 0;
    TRY(transaction != NULL && folder_find(transaction, folder, &id, error));
    g_autoptr(json_t) documents = items_export(transaction, request->actor, folder,
                                               json_flag(request->query, "connections"), error);
    TRY(documents);
    bool is_seen = folder[0] == '\0' || actor_may(request->actor, folder, RIGHT_VIEW) ||
                   json_array_size(documents) > 0;
    if (id == 0 || !is_seen) {
        return fail_null(error, ERROR_NOT_FOUND, "There is no folder \"%s\".", folder);
    }
    return g_steal_pointer(&documents);
}

static json_t *export_documents(Request *request, GError **error)
{
    g_autofree char *folder = path_parse(json_text_or(request->query, "folder", ""), error);
    TRY(folder);
    g_autoptr(json_t) documents = read_documents(request, folder, error);
    TRY(documents);
    TRY(audit_record_alone(request->core->services.catalog, request->actor,
                           (AuditEntry){"folder.export", folder}, error));
    return json_pack("{sO}", "documents", documents);
}

const Route apply_routes[] = {
    {"POST", "/api/apply", apply_documents, "Makes items equal to documents: all, or none.",
     .body = &apply_shape, .answer = &applied_shape},
    {"GET", "/api/export", export_documents, "The documents of a folder's items.",
     .query = &export_query, .answer = &exported_shape},
    {0},
};
