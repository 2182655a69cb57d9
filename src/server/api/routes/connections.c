/* Trying a connection, and asking it what it holds. */
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/catalog/paths.h"
#include "server/items/bind.h"
#include "server/items/draft.h"

static const Shape test_result_shape = {
    .name = "ConnectionTest",
    .fields = FIELDS({"detail", FIELD_TEXT, "What answered.", ALWAYS}),
};

static const Shape table_shape = {
    .name = "Table",
    .fields = FIELDS({"schema", FIELD_TEXT, "Its schema.", OR_NULL},
                     {"name", FIELD_TEXT, "Its name.", ALWAYS},
                     {"type", FIELD_TEXT, "table or view.", ALWAYS},
                     {"table", FIELD_TEXT, "How to write it as a `table`.", ALWAYS}),
};

/* Takes the connection, which may be NULL for a failure. */
static json_t *ask(const Request *request, const char *job, json_t *connection, GError **error)
{
    TRY(connection);
    g_autoptr(json_t) message = json_pack("{ss so}", "job", job, "connection", connection);
    return desk_ask(request->core->services.desk, (Errand){message, request_client(request)}, NULL,
                    error);
}

static json_t *bind_saved(const Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    Binder binder = {transaction, request->core->services.vault, request->actor};
    return connection_bind(binder, request->id, error);
}

/* It takes the rights that saving it would. With an `id`, that item's secrets stand in. */
static json_t *bind_unsaved(const Request *request, const Draft *draft, GError **error)
{
    const Actor *actor = request->actor;
    g_autofree char *folder = path_folder(draft->path);
    TRY(actor_require(actor, folder, RIGHT_EDIT, "try a connection there", error));
    TRY(connection_kind.check_place(actor, draft->document, folder, error));

    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    int64_t id = json_int(request->body, "id");
    g_autoptr(Item) saved =
        id != 0 ? item_require(transaction, actor, &connection_kind, id, RIGHT_EDIT, error) : NULL;
    TRY(id == 0 ||
        (saved && connection_kind.check_place(actor, saved->document, saved->folder, error)));
    const Vault *vault = request->core->services.vault;
    g_autoptr(json_t) changes = draft_secret_changes(draft, vault, transaction, saved, error);
    TRY(changes);
    json_t *connection = vault_read(vault, transaction, id, error);
    TRY(connection);
    const char *field = NULL;
    json_t *secret = NULL;
    json_object_foreach (changes, field, secret) {
        json_object_set(connection, field, json_string_length(secret) > 0 ? secret : json_null());
    }
    json_object_update(connection, draft->document);
    json_set_text(connection, "path", draft->path);
    return connection;
}

static json_t *test_unsaved(Request *request, GError **error)
{
    g_autoptr(Draft) draft = draft_new(&connection_kind, request->body, error);
    TRY(draft);
    return ask(request, "test_connection", bind_unsaved(request, draft, error), error);
}

static json_t *test_saved(Request *request, GError **error)
{
    return ask(request, "test_connection", bind_saved(request, error), error);
}

static json_t *list_tables(Request *request, GError **error)
{
    g_autoptr(json_t) result = ask(request, "list_tables", bind_saved(request, error), error);
    TRY(result);
    return request_page_of(request, json_member(result, "items"));
}

const Route connection_routes[] = {
    {"POST", "/api/connections/test", test_unsaved,
     "Tries a connection's document. With its `id`, the stored secrets are used.",
     .kind = &connection_kind, .body = &item_shape, BODY_DOCUMENT, .answer = &test_result_shape},
    {"POST", "/api/{items}/{id}/test", test_saved, "Tries a connection.", .kind = &connection_kind,
     .right = RIGHT_CONNECT, .only_reads = true, .answer = &test_result_shape},
    {"GET", "/api/{items}/{id}/tables", list_tables, "Lists a database's tables and views.",
     .kind = &connection_kind, .right = RIGHT_CONNECT, .answer = &table_shape, .is_list = true},
    {0},
};
