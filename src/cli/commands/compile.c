/* The SQL that a flow's engine is given. */
#include "cli/client/lookup.h"
#include "cli/commands/commands.h"
#include "cli/output/terminal.h"

static void print_statements(const json_t *compiled)
{
    JSON_EACH (statement, json_member(compiled, "statements")) {
        g_autofree char *node = g_strdup(json_text(statement, "node"));
        g_auto(GStrv) lines = g_strsplit(json_text(statement, "sql"), "\n", 0);
        if (statement_index > 0) {
            print_line(stdout, "%s", "");
        }
        print_line(stdout, "-- %s, on %s", g_strdelimit(node, "\r\n", ' '),
                   json_text(compiled, "engine"));
        for (char **line = lines; *line != NULL; line++) {
            print_line(stdout, "%s%s", *line, line[1] == NULL ? ";" : "");
        }
    }
}

static bool compile(Invocation *invocation, GError **error)
{
    g_autoptr(json_t) flow =
        lookup_item(invocation->client, invocation->arguments[0], "flow", error);
    TRY(flow);
    g_autoptr(json_t) sketch = json_object();
    for (const char *const *key = CHOICES("path", "nodes", "params", "zone"); *key != NULL; key++) {
        json_share_member(sketch, flow, *key);
    }
    const json_t *engine = json_member(invocation->options, "engine")
                               ?: json_member(flow, "production_engine") ?: json_member(flow, "engine");
    if (engine != NULL && g_strcmp0(json_string_value(engine), "duckdb") != 0) {
        json_put(sketch, "engine", json_share(engine));
    }
    Call call = {"POST", "/api/flows/compile", .body = sketch};
    return invocation_answer(invocation, client_call(invocation->client, &call, error),
                             print_statements);
}

const Command compile_command = {
    .name = "compile",
    .arguments = "PATH",
    .summary = "Print the SQL of a flow's outputs.",
    .description = "It is that of the flow's production engine, unless another is named. What that "
                   "engine would compute differently from DuckDB is refused.",
    .options = OPTIONS({{"engine", FIELD_TEXT, "A connection's path, or duckdb."}, "ENGINE"}),
    .examples = "millrace compile Sample/Revenue\n"
                "millrace compile Sales/Revenue --engine Sales/trino",
    .run = compile,
};
