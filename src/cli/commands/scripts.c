#include "cli/client/lookup.h"
#include "cli/client/runs.h"
#include "cli/commands/commands.h"
#include "cli/output/reports.h"
#include "cli/output/terminal.h"

static bool test_script(Invocation *invocation, GError **error)
{
    if (json_flag(invocation->options, "dry_run") && json_flag(invocation->options, "write_live")) {
        return fail(error, ERROR_USAGE, "Give --dry-run or --write-live, not both.");
    }
    Client *client = invocation->client;
    g_autoptr(json_t) item = lookup_item(client, invocation->arguments[0], "script", error);
    TRY(item);
    Call launch = {"POST", "/api/scripts/{id}/test", json_int(item, "id"),
                   .body = invocation->options};
    return invocation_answer_run(invocation, client_run(client, &launch, error), error);
}

const Command test_command = {
    .name = "test",
    .arguments = "PATH",
    .summary = "Run a script's draft.",
    .description = "A draft that writes needs --dry-run or --write-live.",
    .options =
        OPTIONS({{"dry_run", FIELD_BOOLEAN, "Say what it would change in its tables."}},
                {{"write_live", FIELD_BOOLEAN, "Let it write them."}}, PARAM_OPTION, AS_OF_OPTION),
    .examples = "millrace test 'Sample/Group companies' --dry-run",
    .run = test_script,
};

static bool publish_script(Invocation *invocation, GError **error)
{
    json_t *item = invocation_call_item(invocation, "script",
                                        CALL("POST", "/api/scripts/{id}/publish"), error);
    return invocation_confirm(invocation, item, "Version %" G_GINT64_FORMAT " of %s is published.",
                              json_int(item, "version"), json_text(item, "path"));
}

const Command publish_command = {
    .name = "publish",
    .arguments = "PATH",
    .summary = "Make a script's draft the version that runs.",
    .examples = "millrace publish 'Sample/Group companies'",
    .run = publish_script,
};

static void print_log(const json_t *log)
{
    const char *text = json_text_or(log, "text", "");
    print_data(text, strlen(text));
}

static bool show_log(Invocation *invocation, GError **error)
{
    int64_t id = 0;
    TRY(argument_number(invocation->arguments[0], "a run's id", &id, error));
    json_t *log = client_call(invocation->client, CALL("GET", "/api/runs/{id}/log", id), error);
    return invocation_answer(invocation, log, print_log);
}

const Command log_command = {
    .name = "log",
    .arguments = "ID",
    .summary = "Print what a run's script has printed.",
    .description = "`millrace runs` gives the ids.",
    .examples = "millrace log 1",
    .run = show_log,
};

static bool resume(Invocation *invocation, GError **error)
{
    int64_t id = 0;
    TRY(argument_number(invocation->arguments[0], "a run's id", &id, error));
    json_t *run = client_call(invocation->client, CALL("POST", "/api/runs/{id}/resume", id), error);
    return invocation_confirm(invocation, run, "Run %" G_GINT64_FORMAT " goes on.", id);
}

const Command resume_command = {
    .name = "resume",
    .arguments = "ID",
    .summary = "Let a script that waits go on now.",
    .description = "`millrace runs --status WAITING` gives the ids.",
    .examples = "millrace resume 1234",
    .run = resume,
};
