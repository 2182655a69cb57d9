/* Asking whether a connection works, and whether data keeps its contract. */
#include "cli/client/lookup.h"
#include "cli/commands/commands.h"
#include "cli/output/reports.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "common/text.h"

static void print_findings(const json_t *report)
{
    const json_t *rules = json_member(report, "rules");
    if (json_array_size(rules) == 0) {
        print_line(stdout, "It has no contract. --propose suggests one.");
        return;
    }
    size_t kept = 0;
    JSON_EACH (rule, rules) {
        kept += json_flag(rule, "passed");
    }
    report_broken_rules(report);
    g_autofree char *count = text_count((int64_t)json_array_size(rules), "rule");
    print_line(stdout, "The data keeps %zu of %s.", kept, count);
}

static bool check_contract(Invocation *invocation, const json_t *item, GError **error)
{
    Call call = {"POST", "/api/datasources/{id}/contract/check", json_int(item, "id")};
    json_t *report = client_call(invocation->client, &call, error);
    bool has_passed = json_flag(report, "passed");
    TRY(invocation_answer(invocation, report, print_findings));
    return has_passed ||
           fail(error, ERROR_CONTRACT, "%s breaks its contract.", json_text(item, "path"));
}

static bool check(Invocation *invocation, GError **error)
{
    if (json_flag(invocation->options, "propose")) {
        Call call = {"GET", "/api/datasources/{id}/contract/proposal"};
        return invocation_answer(
            invocation, invocation_call_item(invocation, "datasource", &call, error), yaml_print);
    }
    Client *client = invocation->client;
    g_autoptr(json_t) item = lookup_item(client, invocation->arguments[0], NULL, error);
    TRY(item);
    if (json_text_is(item, "kind", "datasource")) {
        return check_contract(invocation, item, error);
    }
    if (!json_text_is(item, "kind", "connection")) {
        return fail(
            error, ERROR_INVALID,
            "\"%s\" is no datasource or connection. To try it, use `millrace run --dry-run`.",
            json_text(item, "path"));
    }
    json_t *answer = client_call(
        client, CALL("POST", "/api/connections/{id}/test", json_int(item, "id")), error);
    return invocation_confirm(invocation, answer, "%s works. %s", json_text(item, "path"),
                              json_text_or(answer, "detail", ""));
}

const Command check_command = {
    .name = "check",
    .arguments = "PATH",
    .summary = "Check a datasource's contract, or test a connection.",
    .options =
        OPTIONS({{"propose", FIELD_BOOLEAN, "Print a contract that the current data keeps."}}),
    .examples = "millrace check Sample/orders\n"
                "millrace check Sample/products --propose\n"
                "millrace check Sales/erp",
    .run = check,
};

static void print_tables(const json_t *list)
{
    table_print_objects(json_member(list, "items"),
                        TABLE_COLUMNS({"table", "table"}, {"type", "type"}));
    report_rest(list, "table");
}

static bool list_tables(Invocation *invocation, GError **error)
{
    Client *client = invocation->client;
    g_autoptr(json_t) item = lookup_item(client, invocation->arguments[0], "connection", error);
    TRY(item);
    Call call = {"GET", "/api/connections/{id}/tables", json_int(item, "id")};
    return invocation_answer(invocation, client_list(client, &call, error), print_tables);
}

const Command tables_command = {
    .name = "tables",
    .arguments = "CONNECTION",
    .summary = "List a database's tables and views.",
    .description = "Each is spelled as an import's `table` takes it.",
    .examples = "millrace tables Sales/erp",
    .run = list_tables,
};
