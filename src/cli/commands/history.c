/* What was there before: versions of items, snapshots of data, and the audit log. */
#include "cli/client/lookup.h"
#include "cli/commands/commands.h"
#include "cli/output/reports.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "common/text.h"

enum {
    AUDIT_ENTRIES_SHOWN = 50,
};

static void print_versions(const json_t *list)
{
    table_print_objects(
        json_member(list, "items"),
        TABLE_COLUMNS({"version", "version"}, {"saved", "saved_at"}, {"by", "saved_by"}));
}

static void print_version(const json_t *version)
{
    yaml_print(json_member(version, "document"));
}

/* Calls the route of the version that the arguments name, with `suffix` after it. */
static json_t *call_version(Invocation *invocation, const char *method, const char *suffix,
                            GError **error)
{
    int64_t version = 0;
    TRY(argument_number(invocation->arguments[1], "a version", &version, error));
    g_autofree char *route =
        g_strdup_printf("/api/items/{id}/versions/%" G_GINT64_FORMAT "%s", version, suffix);
    return invocation_call_item(invocation, NULL, CALL(method, route), error);
}

static bool list_versions(Invocation *invocation, GError **error)
{
    if (invocation->arguments[1] != NULL) {
        return invocation_answer(invocation, call_version(invocation, "GET", "", error),
                                 print_version);
    }
    g_autoptr(json_t) item = lookup_item(invocation->client, invocation->arguments[0], NULL, error);
    TRY(item);
    Call call = {"GET", "/api/items/{id}/versions", json_int(item, "id")};
    return invocation_answer(invocation, client_list(invocation->client, &call, error),
                             print_versions);
}

const Command versions_command = {
    .name = "versions",
    .arguments = "PATH [VERSION]",
    .summary = "List an item's saved versions, or print one.",
    .examples = "millrace versions Sample/Revenue\n"
                "millrace versions Sample/Revenue 1",
    .run = list_versions,
};

static bool revert(Invocation *invocation, GError **error)
{
    json_t *item = call_version(invocation, "POST", "/restore", error);
    TRY(item);
    return invocation_confirm(invocation, item, "%s is as it was in version %s.",
                              json_text(item, "path"), invocation->arguments[1]);
}

const Command revert_command = {
    .name = "revert",
    .arguments = "PATH VERSION",
    .summary = "Restore a saved version of an item.",
    .description = "That is a save like any other, so it can be undone. For a datasource's rows, "
                   "see `millrace rollback`.",
    .examples = "millrace revert Sample/Revenue 1",
    .run = revert,
};

static void print_snapshots(const json_t *list)
{
    table_print_objects(json_member(list, "items"),
                        TABLE_COLUMNS({"snapshot", "id"}, {"made", "created_at"}, {"rows", "rows"},
                                      {"bytes", "bytes"}, {"run", "run_id"},
                                      {"current", "current"}));
    report_rest(list, "snapshot");
}

static bool list_snapshots(Invocation *invocation, GError **error)
{
    Client *client = invocation->client;
    g_autoptr(json_t) item = lookup_item(client, invocation->arguments[0], "datasource", error);
    TRY(item);
    Call call = {"GET", "/api/datasources/{id}/snapshots", json_int(item, "id")};
    return invocation_answer(invocation, client_list(client, &call, error), print_snapshots);
}

const Command snapshots_command = {
    .name = "snapshots",
    .arguments = "PATH",
    .summary = "List the snapshots that a datasource keeps.",
    .description = "`sql`, `view`, `diff` and `rollback` take their numbers.",
    .examples = "millrace snapshots Sample/revenue",
    .run = list_snapshots,
};

static bool compare_snapshots(Invocation *invocation, GError **error)
{
    Call call = {"GET", "/api/datasources/{id}/diff", .query = invocation->options};
    return invocation_answer(invocation,
                             invocation_call_item(invocation, "datasource", &call, error),
                             report_difference);
}

const Command diff_command = {
    .name = "diff",
    .arguments = "PATH",
    .summary = "Compare two snapshots of a datasource.",
    .description = "It shows the columns and the rows that differ, with examples.",
    .options = OPTIONS(
        {{"from", FIELD_INTEGER, "The older snapshot; by default the previous one."}, "SNAPSHOT"},
        {{"to", FIELD_INTEGER, "The newer snapshot; by default the current one."}, "SNAPSHOT"},
        {{"keys", FIELD_TEXT, "The columns that identify a row, to tell changed rows."},
         "COLUMN,..."}),
    .examples = "millrace diff Sample/revenue\n"
                "millrace diff Sample/revenue --keys channel,month",
    .run = compare_snapshots,
};

static bool roll_back(Invocation *invocation, GError **error)
{
    Call call = {"POST", "/api/datasources/{id}/rollback", .body = invocation->options};
    json_t *snapshot = invocation_call_item(invocation, "datasource", &call, error);
    g_autofree char *rows = text_count(json_int(snapshot, "rows"), "row");
    return invocation_confirm(invocation, snapshot, "%s is at snapshot %" G_GINT64_FORMAT ": %s.",
                              invocation->arguments[0], json_int(snapshot, "id"), rows);
}

const Command rollback_command = {
    .name = "rollback",
    .arguments = "PATH",
    .summary = "Make an earlier snapshot of a datasource current.",
    .options = OPTIONS({{"snapshot", FIELD_INTEGER, "The snapshot; by default the previous one."},
                        "SNAPSHOT",
                        "to"}),
    .examples = "millrace rollback Sample/revenue\n"
                "millrace rollback Sample/revenue --to 7",
    .run = roll_back,
};

static void print_audit(const json_t *list)
{
    table_print_objects(json_member(list, "items"),
                        TABLE_COLUMNS({"at", "at"}, {"user", "user"}, {"action", "action"},
                                      {"target", "target"}, {"detail", "detail"}));
    report_rest(list, "record");
}

static bool list_audit(Invocation *invocation, GError **error)
{
    json_t *query = invocation->options;
    if (json_member(query, "limit") == NULL && !invocation->wants_json) {
        json_set_int(query, "limit", AUDIT_ENTRIES_SHOWN);
    }
    json_t *list =
        client_list(invocation->client, CALL("GET", "/api/audit", .query = query), error);
    return invocation_answer(invocation, list, print_audit);
}

const Command audit_command = {
    .name = "audit",
    .summary = "List the audit log, newest first.",
    .options = OPTIONS({{"action", FIELD_TEXT, "Only actions that start with this."}, "ACTION"},
                       {{"user", FIELD_TEXT, "Only this user's."}, "NAME"},
                       LIMIT_OPTION("How many to list; by default 50, and with --json all.")),
    .examples = "millrace audit --limit 200\n"
                "millrace audit --action grant --user admin",
    .run = list_audit,
};
