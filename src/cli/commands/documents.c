#include "cli/documents/documents.h"
#include "cli/commands/commands.h"
#include "cli/documents/export_folder.h"
#include "cli/output/reports.h"
#include "cli/output/terminal.h"
#include "common/text.h"

static void print_actions(const json_t *answer)
{
    JSON_EACH (item, json_member(answer, "items")) {
        print_line(stdout, "%-9s  %-10s  %s", json_text(item, "action"), json_text(item, "kind"),
                   json_text(item, "path"));
        if (json_text(item, "bindings") != NULL) {
            print_line(stdout, "%23sBindings: %s", "", json_text(item, "bindings"));
        }
    }
    report_warnings(answer);
}

static bool apply(Invocation *invocation, GError **error)
{
    g_autoptr(json_t) set = json_array();
    for (char **path = invocation->arguments; *path != NULL; path++) {
        TRY(documents_add_path(set, *path, error));
    }
    json_t *request = invocation->options;
    if (json_array_size(set) == 0) {
        /* More likely a wrong folder or a broken pipe than a wish to delete everything. */
        if (json_member(request, "prune") != NULL) {
            return fail(error, ERROR_INVALID,
                        "There are no documents, so --prune would delete every item. "
                        "To do that, use `millrace rm --recursive`.");
        }
        print_line(stderr, "There are no documents to apply.");
    }
    json_object_set_new(request, "documents", documents_values(set));
    json_t *answer =
        client_call(invocation->client, CALL("POST", "/api/apply", .body = request), error);
    TRY(invocation_answer(invocation, answer, print_actions) || documents_locate_error(set, error));
    if (json_flag(request, "dry_run")) {
        print_line(stderr, "This was a dry run: nothing was changed.");
    }
    return true;
}

const Command apply_command = {
    .name = "apply",
    .arguments = "FILE...",
    .summary = "Make items equal to YAML or JSON documents.",
    .description = "FILE may be a folder of such files, or - for stdin. The documents may come in "
                   "any order, and all are applied or none. Missing folders are made, and an "
                   "omitted secret is kept. Nothing is run.",
    .options = OPTIONS(
        {{"dry_run", FIELD_BOOLEAN, "Check the documents, and say what would change."}},
        {{"prune", FIELD_TEXT, "Delete this folder's items that no document names."}, "FOLDER"}),
    .examples = "millrace apply revenue.yaml\n"
                "millrace apply catalog/ --prune Sales --dry-run",
    .run = apply,
};

static void print_documents(const json_t *answer)
{
    JSON_EACH (document, json_member(answer, "documents")) {
        fputs(document_index > 0 ? "---\n" : "", stdout);
        yaml_print(document);
    }
}

static bool export(Invocation *invocation, GError **error)
{
    g_autoptr(json_t) query =
        json_pack("{ss* sb}", "folder", invocation->arguments[0], "connections",
                  !json_flag(invocation->options, "no_connections"));
    g_autoptr(json_t) answer =
        client_call(invocation->client, CALL("GET", "/api/export", .query = query), error);
    TRY(answer);
    const char *folder = json_text(invocation->options, "dir");
    if (folder == NULL) {
        return invocation_answer(invocation, json_incref(answer), print_documents);
    }
    const json_t *documents = json_member(answer, "documents");
    TRY(export_folder_write(folder, documents, error));
    g_autofree char *count = text_count((int64_t)json_array_size(documents), "document");
    return invocation_confirm(invocation, json_incref(answer), "Wrote %s under %s.", count, folder);
}

const Command export_command = {
    .name = "export",
    .arguments = "[FOLDER]",
    .summary = "Print items as YAML documents.",
    .description = "They come in a stable order, with no secrets and no rows. Applying them "
                   "changes nothing.",
    .options =
        OPTIONS({{"dir", FIELD_TEXT, "Write a file for each item under this folder."}, "DIR"},
                {{"no_connections", FIELD_BOOLEAN, "Leave the connections out."}}),
    .examples = "millrace export Sample\n"
                "millrace export --dir catalog/ --no-connections",
    .run = export,
};
