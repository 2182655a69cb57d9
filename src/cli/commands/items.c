#include "cli/client/lookup.h"
#include "cli/commands/commands.h"
#include "cli/output/reports.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"

static void print_items(const json_t *list)
{
    table_print_objects(json_member(list, "items"),
                        TABLE_COLUMNS({"path", "path"}, {"kind", "kind"}, {"source", "source.type"},
                                      {"rows", "state.snapshot.rows"},
                                      {"last run", "state.last_run.status"}));
    report_rest(list, "item");
}

static void print_folders(const json_t *list)
{
    table_name_top_folder(json_member(list, "items"), "path");
    table_print_objects(json_member(list, "items"),
                        TABLE_COLUMNS({"path", "path"}, {"your rights", "rights"}));
}

static bool narrow_to(Client *client, const char *path, json_t *query, GError **error)
{
    g_autoptr(json_t) folder = lookup_folder(client, path, error);
    TRY(folder);
    if (json_is_object(folder)) {
        json_set_text(query, "folder", path);
        return true;
    }
    g_autoptr(json_t) item = lookup_item(client, path, NULL, NULL);
    json_share_member(query, item, "path");
    return item != NULL ||
           fail(error, ERROR_NOT_FOUND,
                "There is no folder \"%s\". `millrace ls --folders` lists them.", path);
}

static bool list_items(Invocation *invocation, GError **error)
{
    json_t *query = invocation->options;
    if (json_flag(query, "folders")) {
        json_t *folders = client_list(invocation->client, CALL("GET", "/api/folders"), error);
        return invocation_answer(invocation, folders, print_folders);
    }
    json_set_flag(query, "recursive", true);
    if (invocation->arguments[0] != NULL) {
        TRY(narrow_to(invocation->client, invocation->arguments[0], query, error));
    }
    json_t *list =
        client_list(invocation->client, CALL("GET", "/api/items", .query = query), error);
    return invocation_answer(invocation, list, print_items);
}

const Command ls_command = {
    .name = "ls",
    .arguments = "[FOLDER]",
    .summary = "List items.",
    .description = "With FOLDER, those in it and below it.",
    .options = OPTIONS({{"kind", FIELD_TEXT, "Only one kind, such as datasource or flow."}, "KIND"},
                       {{"search", FIELD_TEXT, "Only items that mention this text."}, "TEXT"},
                       {{"folders", FIELD_BOOLEAN, "List every folder instead."}}),
    .examples = "millrace ls\n"
                "millrace ls Sample --kind flow",
    .run = list_items,
};

static void print_item(const json_t *item)
{
    g_autoptr(json_t) document = json_copy((json_t *)item);
    json_object_del(document, "id");
    json_object_del(document, "version");
    json_object_del(document, "state");
    yaml_print(document);

    putchar('\n');
    report_facts(
        item, TABLE_COLUMNS({"Id", "id"}, {"Version", "version"},
                            {"Published version", "state.script.published_version"},
                            {"Bindings", "state.script.bindings"}, {"Changed", "state.updated_at"},
                            {"By", "state.updated_by"}, {"Secrets set", "state.secrets"},
                            {"Reads", "state.reads"}, {"Writes", "state.writes"},
                            {"Written by", "state.written_by"}, {"Read by", "state.read_by"},
                            {"Run by", "state.run_by"}, {"Last run", "state.last_run.status"},
                            {"Error", "state.last_run.error"}, {"Rows", "state.snapshot.rows"},
                            {"Data from", "state.snapshot.created_at"}));
    report_freshness(item);
    report_trigger(item);
    const json_t *state = json_member(item, "state");
    const json_t *columns = json_member(json_member(state, "snapshot"), "columns");
    fputs(columns != NULL ? "\n" : "", stdout);
    table_print_objects(columns, TABLE_COLUMNS({"column", "name"}, {"type", "type"}));
    report_warnings(state);
}

static bool show(Invocation *invocation, GError **error)
{
    json_t *item = lookup_item(invocation->client, invocation->arguments[0], NULL, error);
    return invocation_answer(invocation, item, print_item);
}

const Command show_command = {
    .name = "show",
    .arguments = "PATH",
    .summary = "Show an item: its document, its state and its columns.",
    .description = "Wherever a command takes an item's PATH, its id will do.",
    .examples = "millrace show Sample/orders",
    .run = show,
};
