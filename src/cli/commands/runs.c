#include "cli/client/runs.h"
#include "cli/client/lookup.h"
#include "cli/commands/commands.h"
#include "cli/output/reports.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"

enum {
    RUNS_SHOWN = 20,
};

static bool run_item(Invocation *invocation, GError **error)
{
    g_autoptr(json_t) item = lookup_item(invocation->client, invocation->arguments[0], NULL, error);
    TRY(item);
    Call launch = {"POST", "/api/items/{id}/run-now", json_int(item, "id"),
                   .body = invocation->options};
    return invocation_answer_run(invocation, client_run(invocation->client, &launch, error), error);
}

const Command run_command = {
    .name = "run",
    .arguments = "PATH",
    .summary = "Run a flow, a script or a group, or refresh a datasource.",
    .description = "It waits for the run, and for the rebuilds and automations that it sets off, "
                   "and says what was written. Ctrl-C cancels.",
    .options = OPTIONS(
        {{"dry_run", FIELD_BOOLEAN, "Compute and check everything, and say what would change."}},
        {{"full", FIELD_BOOLEAN, "Read all of an incremental import again."}}, PARAM_OPTION,
        AS_OF_OPTION,
        {{"send_to_me", FIELD_TEXT, "Mail this email output to you alone, and write nothing."},
         "NODE"},
        {{"engine", FIELD_CHOICE, "With `editor`, leave a flow's production engine aside.",
          .choices = CHOICES("production", "editor")},
         "WHICH"},
        {{"publish_as", FIELD_TEXT, "Publish the last step of a flow with no Output node."},
         "PATH",
         "as"}),
    .examples = "millrace run 'Sample/Revenue'\n"
                "millrace run 'Sample/Top products' --param top=5 --dry-run",
    .run = run_item,
};

static void print_runs(const json_t *list)
{
    JSON_EACH (run, json_member(list, "items")) {
        size_t count = json_array_size(json_member(run, "warnings"));
        json_put(run, "warning_count", count > 0 ? json_integer((json_int_t)count) : json_null());
    }
    table_print_objects(json_member(list, "items"),
                        TABLE_COLUMNS({"run", "id"}, {"item", "item.path"}, {"status", "status"},
                                      {"started", "started_at"}, {"finished", "finished_at"},
                                      {"by", "user"}, {"warnings", "warning_count"},
                                      {"error", "error"}));
    report_rest(list, "run");
}

static void print_run(const json_t *run)
{
    report_facts(run,
                 TABLE_COLUMNS({"Run", "id"}, {"Item", "item.path"}, {"Status", "status"},
                               {"Progress", "progress.message"}, {"By", "user"},
                               {"Trigger", "trigger"}, {"As of", "as_of"}, {"Params", "params"},
                               {"Started", "started_at"}, {"Waits until", "resume_at"},
                               {"Finished", "finished_at"}, {"Error", "error"}));
    JSON_EACH (input, json_member(run, "inputs")) {
        print_line(stdout, "Read %s, snapshot %" G_GINT64_FORMAT,
                   json_text_or(json_member(input, "datasource"), "path", "a datasource"),
                   json_int(input, "snapshot"));
    }
    JSON_EACH (step, json_member(run, "steps")) {
        JSON_EACH (cell, step) {
            const char *other = json_text_is(cell, "type", "pushmail") ? "Pushmail" : "an item";
            print_line(stdout, "Step %zu: %s: %s", step_index + 1,
                       json_text_or(json_member(cell, "item"), "path", other),
                       json_text(cell, "status"));
        }
    }
    report_run(run);
}

static bool list_runs(Invocation *invocation, GError **error)
{
    Client *client = invocation->client;
    json_t *query = invocation->options;
    if (json_member(query, "id") != NULL) {
        Call call = {"GET", "/api/runs/{id}", json_int(query, "id")};
        return invocation_answer(invocation, client_call(client, &call, error), print_run);
    }
    if (invocation->arguments[0] != NULL) {
        g_autoptr(json_t) item = lookup_item(client, invocation->arguments[0], NULL, error);
        TRY(item);
        json_set_int(query, "item", json_int(item, "id"));
    }
    if (json_member(query, "limit") == NULL && !invocation->wants_json) {
        json_set_int(query, "limit", RUNS_SHOWN);
    }
    return invocation_answer(invocation,
                             client_list(client, CALL("GET", "/api/runs", .query = query), error),
                             print_runs);
}

const Command runs_command = {
    .name = "runs",
    .arguments = "[PATH]",
    .summary = "List runs, newest first.",
    .description = "With PATH, those of one item.",
    .options = OPTIONS(
        {{"status", FIELD_TEXT, "Only such runs: active, or a list such as FAILURE,CANCELLED."},
         "STATUS"},
        LIMIT_OPTION("How many to list; by default 20, and with --json all."),
        {{"id", FIELD_INTEGER, "Show the record of this run alone."}, "ID"}),
    .examples = "millrace runs --status FAILURE\n"
                "millrace runs Sample/Revenue\n"
                "millrace runs --id 1",
    .run = list_runs,
};

static bool cancel(Invocation *invocation, GError **error)
{
    int64_t id = 0;
    TRY(argument_number(invocation->arguments[0], "a run's id", &id, error));
    json_t *run = client_run(invocation->client, CALL("POST", "/api/runs/{id}/cancel", id), error);
    const char *ending = json_text_is(run, "status", "CANCELLED")
                             ? "was cancelled"
                             : "ended before it could be cancelled";
    return invocation_confirm(invocation, run, "Run %" G_GINT64_FORMAT " %s.", id, ending);
}

const Command cancel_command = {
    .name = "cancel",
    .arguments = "ID",
    .summary = "Cancel a run, and wait until it has stopped.",
    .description = "`millrace runs --status active` gives the ids.",
    .examples = "millrace cancel 1234",
    .run = cancel,
};
