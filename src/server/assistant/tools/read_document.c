/* An item's document, for a model that is asked to explain or change it. */
#include "server/assistant/tool.h"
#include "server/catalog/paths.h"
#include "server/items/render.h"

static bool read_document(const Caller *caller, const json_t *arguments, Outcome *outcome,
                          GError **error)
{
    g_autofree char *path = path_parse_named(json_text(arguments, "path"), error);
    TRY(path);
    g_autoptr(Transaction) transaction = catalog_read(caller->services->catalog, error);
    g_autoptr(Item) item = NULL;
    TRY(transaction != NULL && item_find_at(transaction, path, &item, error));
    if (item == NULL || !actor_may(caller->actor, item->folder, RIGHT_VIEW)) {
        return fail(error, ERROR_NOT_FOUND, "There is no item \"%s\". Give its whole path.", path);
    }
    if (item_is(item, &connection_kind)) {
        /* Its address and its user are of no use to a model. */
        return outcome_tell(outcome, json_pack("{ss ss ss}", "kind", item->kind, "path", item->path,
                                               "type", json_text(item->document, "type")));
    }
    return outcome_tell(
        outcome, document_render(transaction, caller->actor, item->document, item->path, error));
}

const Tool read_document_tool = {
    .name = "read_document",
    .title = "Read a document",
    .description = "Gives the document that defines an item, such as a flow's nodes or a script's "
                   "code. Read it before you propose a change to that item.",
    .arguments = FIELDS({"path", FIELD_TEXT, "The item's path.", .required = true}),
    .is_for_chat = true,
    .quotes_values = true,
    .call = read_document,
};
