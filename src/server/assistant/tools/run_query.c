/* One bounded query on the catalog. Its result stays the text that the worker wrote, so no number
 * is ever parsed here. */
#include <sys/stat.h>
#include <unistd.h>

#include "common/settings.h"
#include "server/access/audit.h"
#include "server/assistant/tool.h"
#include "server/items/bind.h"
#include "server/items/plan.h"
#include "server/items/tables.h"

static bool audit_query(const Caller *caller, const char *sql, GError **error)
{
    g_autoptr(json_t) detail = json_pack("{ss}", "sql", sql);
    AuditEntry entry = {caller->model != NULL ? "assistant.query" : "mcp.query", caller->model,
                        .detail = detail};
    return audit_record_alone(caller->services->catalog, caller->actor, entry, error);
}

static json_t *plan_query(const Caller *caller, const char *sql, GError **error)
{
    g_autoptr(json_t) queries = json_pack("[s]", sql);
    g_autoptr(json_t) parsed = tables_parse(caller->services->desk, caller->client, queries, error);
    TRY(parsed);
    const json_t *tables = tables_parsed(json_array_get(parsed, 0), error);
    TRY(tables);
    g_autoptr(Transaction) transaction = catalog_read(caller->services->catalog, error);
    TRY(transaction);
    g_autoptr(json_t) bindings =
        tables_bind((TableScope){transaction, caller->actor}, tables, error);
    TRY(bindings);
    json_t *plan = plan_new(NULL);
    plan_add_query(plan, sql, bindings);
    return plan;
}

static char *read_result(Descriptor file, GError **error)
{
    struct stat status;
    TRY(fstat(file, &status) == 0 || fail_errno(error, "Cannot read the result"));
    TRY(tool_check_size(status.st_size, error));
    g_autofree char *text = g_malloc0((size_t)status.st_size + 1);
    TRY(read(file, text, (size_t)status.st_size) == status.st_size ||
        fail_errno(error, "Cannot read the result"));
    return g_steal_pointer(&text);
}

static char *fetch_rows(const Caller *caller, json_t *plan, GError **error)
{
    json_set_int(plan_add_sink(plan, "rows"), "limit",
                 MIN(settings()->assistant_rows, settings()->query_rows));
    g_auto(Descriptor) file = -1;
    g_autoptr(json_t) output = plan_ask(caller->services, caller->actor, plan,
                                        (Errand){.client = caller->client}, &file, error);
    return output != NULL ? read_result(file, error) : NULL;
}

static json_t *bind_for_check(const Caller *caller, const json_t *plan, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(caller->services->catalog, error);
    TRY(transaction);
    Binder binder = {transaction, caller->services->vault, caller->actor, .is_check = true};
    return plan_bind(binder, plan, error);
}

/* A check reads no rows, so neither the columns nor an error can quote one. */
static json_t *describe_result(const Caller *caller, const json_t *plan, GError **error)
{
    g_autoptr(json_t) plans = json_pack("[o]", bind_for_check(caller, plan, error));
    TRY(plans);
    g_autoptr(json_t) results = plans_analyze(caller->services->desk, caller->client, plans, error);
    TRY(results);
    const json_t *result = json_array_get(results, 0);
    const json_t *fault = json_array_get(json_member(result, "errors"), 0);
    TRY(fault == NULL || error_from_json(fault, error));

    const json_t *nodes = json_member(plan, "nodes");
    const char *last = json_text(json_array_get(nodes, json_array_size(nodes) - 1), "id");
    return json_pack("{sO* ss}", "columns", json_member(json_member(result, "columns"), last),
                     "note", "The user is shown the result. You are not.");
}

static bool run(const Caller *caller, const json_t *arguments, Outcome *outcome, GError **error)
{
    const char *sql = json_text(arguments, "sql");
    TRY(audit_query(caller, sql, error));
    g_autoptr(json_t) plan = plan_query(caller, sql, error);
    TRY(plan);
    if (caller->descriptions_only) {
        /* Even whether it then fails would tell something of the rows. */
        TRY(outcome_tell(outcome, describe_result(caller, plan, error)));
        outcome->rows = fetch_rows(caller, plan, &outcome->hidden_error);
        return true;
    }
    outcome->rows = fetch_rows(caller, plan, error);
    outcome->text = g_strdup(outcome->rows);
    return outcome->rows != NULL;
}

const Tool run_query_tool = {
    .name = "run_query",
    .title = "Run a query",
    .description = "Runs one SELECT in DuckDB's dialect. A table is a datasource's path in double "
                   "quotes, as in FROM \"Sales/orders\". Only the first rows come back, and "
                   "`truncated` says if there are more, so filter and aggregate in the query. "
                   "Decimals and very large integers come as strings, with every digit.",
    .arguments = FIELDS({"sql", FIELD_SQL, "The query.", .required = true}),
    .call = run,
};
