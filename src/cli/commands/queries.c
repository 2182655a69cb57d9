/* Looking at rows. */
#include "cli/client/lookup.h"
#include "cli/commands/commands.h"
#include "cli/documents/input.h"
#include "cli/output/destination.h"
#include "cli/output/reports.h"
#include "cli/output/table.h"
#include "cli/output/terminal.h"
#include "common/settings.h"

enum {
    TABLE_ROWS = 1000,
    PREVIEW_ROWS = 20,
};

static const char *const formats[] = {"table", "csv", "json", "parquet", "xlsx", NULL};

#define RESULT_OPTIONS                                                                             \
    {{"format", FIELD_CHOICE, "By default what --output's name says, or else table.",              \
      .choices = formats},                                                                         \
     "FORMAT"},                                                                                    \
        {{"output", FIELD_TEXT, "Write to this file."}, "FILE", .letter = 'o'},                    \
        {{"for_spreadsheet", FIELD_BOOLEAN,                                                        \
          "In CSV, put ' before text that would be a formula."}},                                  \
        LIMIT_OPTION("The most rows that a table shows.")

/* The two ways to ask for one result. */
typedef struct {
    const char *page_route;
    const char *export_route;
    int64_t id;
    int64_t usual_rows;
} Result;

static const char *choose_format(const json_t *options, GError **error)
{
    const char *output = json_text(options, "output");
    if (json_member(options, "format") != NULL || output == NULL || g_str_equal(output, "-")) {
        return json_text_or(options, "format", "table");
    }
    const char *extension = strrchr(output, '.');
    for (const char *const *format = formats; extension != NULL && *format != NULL; format++) {
        if (g_ascii_strcasecmp(extension + 1, *format) == 0) {
            return *format;
        }
    }
    return fail_null(error, ERROR_USAGE, "The name \"%s\" tells no format. Add --format csv.",
                     output);
}

static bool print_page(Invocation *invocation, Result result, json_t *request, FILE *stream,
                       GError **error)
{
    Call call = {"POST", result.page_route, result.id, .body = request};
    if (invocation->wants_json) {
        TRY(client_download(invocation->client, &call, stream, error));
        fputs(is_terminal(stream) ? "" : "\n", stream);
        return true;
    }
    if (json_member(request, "limit") == NULL) {
        json_set_int(request, "limit", MIN(result.usual_rows, settings()->query_rows));
    }
    g_autoptr(json_t) page = client_call(invocation->client, &call, error);
    TRY(page);
    report_rows(stream, page);
    return true;
}

/* Sends the options that are not about the result's form as the request. */
static bool print_result(Invocation *invocation, Result result, GError **error)
{
    const json_t *options = invocation->options;
    const char *format = choose_format(options, error);
    TRY(format);
    bool is_table = g_str_equal(format, "table");
    if (!is_table && json_member(options, "limit") != NULL) {
        return fail(error, ERROR_USAGE, "--limit is for a table; %s has the whole result.", format);
    }
    g_autoptr(json_t) request = json_deep_copy(options);
    json_object_del(request, "format");
    json_object_del(request, "output");
    json_object_del(request, "for_spreadsheet");

    g_auto(Destination) destination = {0};
    TRY(destination_open(&destination, json_text(options, "output"), error));
    if (is_table) {
        TRY(print_page(invocation, result, request, destination.stream, error));
        return destination_finish(&destination, error);
    }
    if (g_strv_contains(CHOICES("parquet", "xlsx"), format) && is_terminal(destination.stream)) {
        return fail(error, ERROR_USAGE, "%s is not text. Add --output FILE.", format);
    }
    json_set_text(request, "format", format);
    json_set_flag(request, "for_spreadsheet", json_flag(options, "for_spreadsheet"));
    Call call = {"POST", result.export_route, result.id, .body = request};
    TRY(client_download(invocation->client, &call, destination.stream, error));
    g_autoptr(json_t) answer = client_download_warnings(invocation->client);
    report_warnings(answer);
    return destination_finish(&destination, error);
}

static bool query(Invocation *invocation, GError **error)
{
    const char *argument = invocation->arguments[0];
    g_autofree char *sql =
        g_str_equal(argument, "-") ? input_read_text("-", error) : g_strdup(argument);
    TRY(sql);
    json_set_text(invocation->options, "sql", sql);
    return print_result(invocation, (Result){"/api/query", "/api/query/export", 0, TABLE_ROWS},
                        error);
}

const Command sql_command = {
    .name = "sql",
    .arguments = "QUERY",
    .summary = "Query the catalog.",
    .description = "QUERY is one SELECT, or - for stdin. A datasource is a table: orders, or "
                   "\"Sample/orders\" where several have that name. A table shows the first 1,000 "
                   "rows, and every other format has them all.",
    .options = OPTIONS(
        RESULT_OPTIONS, PARAM_OPTION,
        {{"folder", FIELD_TEXT, "Look for a table's name in this folder first."}, "FOLDER"},
        {{"connection", FIELD_TEXT, "Have this connection's database run the query."}, "PATH"},
        {{"snapshots", FIELD_TEXT, "Read an earlier snapshot of a datasource.", FIELD_MAP},
         "PATH=SNAPSHOT",
         "snapshot"}),
    .examples = "millrace sql 'SELECT depot, count(*) FROM orders GROUP BY ALL'\n"
                "millrace sql 'FROM \"Sample/revenue\"' --output revenue.csv",
    .run = query,
};

static bool view(Invocation *invocation, GError **error)
{
    g_autoptr(json_t) item = lookup_item(invocation->client, invocation->arguments[0], NULL, error);
    TRY(item);
    Result result = {"/api/items/{id}/view", "/api/items/{id}/export", json_int(item, "id"),
                     PREVIEW_ROWS};
    return print_result(invocation, result, error);
}

const Command view_command = {
    .name = "view",
    .arguments = "PATH",
    .summary = "Show the rows of a datasource, a saved view or a SQL script.",
    .description = "A table shows the first 20 rows, and every other format has them all. "
                   "A SQL script's target is not written.",
    .options = OPTIONS(RESULT_OPTIONS, PARAM_OPTION,
                       {{"snapshot", FIELD_INTEGER, "Read an earlier snapshot."}, "SNAPSHOT"}),
    .examples = "millrace view Sample/orders\n"
                "millrace view 'Sample/Revenue by channel' --output channels.csv",
    .run = view,
};

static bool preview(Invocation *invocation, GError **error)
{
    g_autoptr(json_t) flow =
        lookup_item(invocation->client, invocation->arguments[0], "flow", error);
    TRY(flow);
    Result result = {"/api/flows/{id}/preview", NULL, json_int(flow, "id"), PREVIEW_ROWS};
    return print_result(invocation, result, error);
}

#define NODE_OPTION                                                                                \
    {                                                                                              \
        {"node", FIELD_TEXT, "The id of a flow's node; by default the last."}, "NODE"              \
    }

const Command preview_command = {
    .name = "preview",
    .arguments = "PATH",
    .summary = "Show the first rows at a node of a flow.",
    .description = "They are computed from all the data, and nothing is written.",
    .options = OPTIONS(NODE_OPTION, PARAM_OPTION, LIMIT_OPTION("How many rows; by default 20.")),
    .examples = "millrace preview Sample/Revenue\n"
                "millrace preview 'Sample/Clean sales' --node lines --limit 5",
    .run = preview,
};

static void print_profile(const json_t *profile)
{
    table_print_objects(json_member(profile, "columns"),
                        TABLE_COLUMNS({"column", "name"}, {"type", "type"}, {"nulls", "nulls"},
                                      {"distinct", "distinct"}, {"min", "min"}, {"max", "max"},
                                      {"mean", "mean"}));
    report_facts(profile, TABLE_COLUMNS({"Rows", "rows"}));
}

static bool profile(Invocation *invocation, GError **error)
{
    Call call = {"POST", "/api/items/{id}/profile", .body = invocation->options};
    return invocation_answer(invocation, invocation_call_item(invocation, NULL, &call, error),
                             print_profile);
}

const Command profile_command = {
    .name = "profile",
    .arguments = "PATH",
    .summary = "Sum up each column of a datasource or a flow's node.",
    .description = "It counts nulls and distinct values, and finds the range, in all the data.",
    .options = OPTIONS(NODE_OPTION, PARAM_OPTION),
    .examples = "millrace profile Sample/order_lines",
    .run = profile,
};
