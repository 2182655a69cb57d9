/* Checks documents as a dry run of `apply` does, and sets them beside what the catalog has now. */
#include "common/yaml_writer.h"
#include "server/assistant/line_difference.h"
#include "server/assistant/tool.h"
#include "server/items/render.h"
#include "server/items/save.h"

/* A connection says where secrets and rows go. The others would escape the check or the
 * difference. */
static bool check_proposable(const Draft *draft, GError **error)
{
    if (draft->kind == &connection_kind) {
        return fail(error, ERROR_INVALID,
                    "A connection cannot be proposed. The user must make or change it.");
    }
    return (draft->renamed_from == NULL && draft->bindings == NULL &&
            !json_flag(draft->document, "unfinished")) ||
           fail(error, ERROR_INVALID,
                "A proposal may not have renamed_from, bindings or unfinished.");
}

static bool add_drafts(GPtrArray *drafts, const json_t *documents, GError **error)
{
    JSON_EACH (document, documents) {
        g_autoptr(Draft) draft = draft_new(NULL, document, error);
        TRY((draft != NULL && check_proposable(draft, error)) ||
            fail_in_document(error, document_index, json_text(document, "path")));
        g_ptr_array_add(drafts, g_steal_pointer(&draft));
    }
    return true;
}

/* Adds the draft's document and version to the proposal, and its `lines` to its entry there. */
static bool compare(Transaction *transaction, const Actor *actor, const Draft *draft,
                    json_t *proposal, GError **error)
{
    g_autoptr(Item) item = NULL;
    TRY(item_find_at(transaction, draft->path, &item, error));
    g_autoptr(json_t) before =
        item ? document_render(transaction, actor, item->document, item->path, error) : NULL;
    TRY(item == NULL || before != NULL);
    json_t *after = document_render(transaction, actor, draft->document, draft->path, error);
    TRY(after);
    json_array_append_new(json_member(proposal, "documents"), after);
    json_set_int(json_member(proposal, "versions"), draft->path, item != NULL ? item->version : 0);

    g_autofree char *old_text = before != NULL ? yaml_write(before) : g_strdup("");
    g_autofree char *new_text = yaml_write(after);
    return json_put(json_find(json_member(proposal, "items"), "path", draft->path), "lines",
                    line_difference(old_text, new_text));
}

static json_t *draw_up(const Caller *caller, const GPtrArray *drafts, const json_t *report,
                       GError **error)
{
    g_autoptr(json_t) proposal = json_pack("{s[] s{}}", "documents", "versions");
    json_object_update_new(proposal, json_deep_copy(report));
    JSON_EACH (item, json_member(proposal, "items")) {
        json_put(item, "lines", json_array());
    }
    g_autoptr(Transaction) transaction = catalog_read(caller->services->catalog, error);
    TRY(transaction);
    for (guint i = 0; i < drafts->len; i++) {
        TRY(compare(transaction, caller->actor, drafts->pdata[i], proposal, error));
    }
    return g_steal_pointer(&proposal);
}

static bool propose(const Caller *caller, const json_t *arguments, Outcome *outcome, GError **error)
{
    g_autoptr(GPtrArray) drafts = g_ptr_array_new_with_free_func((GDestroyNotify)draft_free);
    TRY(add_drafts(drafts, json_member(arguments, "documents"), error));
    Save save = {caller->services, caller->actor,    caller->client,
                 drafts,           .is_apply = true, .dry_run = true};
    g_autoptr(json_t) report = items_save(&save, error);
    TRY(report);
    JSON_EACH (item, json_member(report, "items")) {
        json_object_del(item, "id"); /* a new item's was rolled back */
    }
    outcome->proposal = draw_up(caller, drafts, report, error);
    TRY(outcome->proposal);
    json_set_text(report, "note",
                  "The documents are valid. Nothing has changed: the user sees them, and may apply "
                  "them. Say briefly what they would do.");
    return outcome_tell(outcome, g_steal_pointer(&report));
}

const Tool propose_documents_tool = {
    .name = "propose_documents",
    .title = "Check a proposal",
    .description =
        "Checks documents that make or replace items, and shows them to the user, who alone can "
        "apply them. If it reports a mistake, mend that and call it again. Each call takes the "
        "place of the one before, so give all the documents at once, each one whole. A table that "
        "keeps itself up to date is a datasource whose source is derived.",
    .arguments =
        FIELDS({"documents", FIELD_ANY, "Objects with the fields that describe_fields lists.",
                FIELD_LIST, .required = true}),
    .is_for_chat = true,
    .call = propose,
};
