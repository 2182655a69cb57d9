/* Asking a language model. */
#include "cli/commands/commands.h"
#include "cli/output/destination.h"
#include "cli/output/reports.h"
#include "cli/output/terminal.h"
#include "common/yaml_writer.h"

static void print_paragraph(const char *text)
{
    print_text(stdout, text, TEXT_LINES);
    fputs("\n\n", stdout);
}

static void print_step(const json_t *step)
{
    if (json_member(step, "result") != NULL) {
        print_paragraph(json_text(step, "sql"));
        table_print_rows(stdout, json_member(step, "result"));
        bool is_cut = json_flag(json_member(step, "result"), "truncated");
        fputs(is_cut ? "(and more rows)\n\n" : "\n", stdout);
    } else if (json_text(step, "error") != NULL) {
        print_line(stderr, "%s: %s", json_text(step, "title"), json_text(step, "error"));
    }
}

static void print_difference(const json_t *item)
{
    print_line(stdout, "\nThe %s %s would be %s.", json_text(item, "kind"), json_text(item, "path"),
               json_text(item, "action"));
    JSON_EACH (line, json_member(item, "lines")) {
        bool is_added = json_text_is(line, "change", "added");
        print_line(stdout, "%c %s",
                   is_added                                  ? '+'
                   : json_text_is(line, "change", "removed") ? '-'
                                                             : ' ',
                   json_text(line, "text"));
    }
}

static void print_answer(const json_t *answer)
{
    JSON_EACH (step, json_member(answer, "steps")) {
        print_step(step);
    }
    print_text(stdout, json_text(answer, "text"), TEXT_LINES);
    fputs("\n", stdout);
    const json_t *proposal = json_member(answer, "proposal");
    JSON_EACH (item, json_member(proposal, "items")) {
        print_difference(item);
    }
    report_warnings(answer);
    report_warnings(proposal);
}

static bool write_documents(const char *path, const json_t *documents, GError **error)
{
    g_auto(Destination) destination = {0};
    TRY(destination_open(&destination, path, error));
    JSON_EACH (document, documents) {
        g_autofree char *text = yaml_write(document);
        fprintf(destination.stream, "%s%s", document_index > 0 ? "---\n" : "", text);
    }
    return destination_finish(&destination, error);
}

static bool ask(Invocation *invocation, GError **error)
{
    const char *output = json_text(invocation->options, "output");
    g_autoptr(json_t) request =
        json_pack("{so}", "question", json_from_text(invocation->arguments[0]));
    json_share_member(request, invocation->options, "connection");
    Call call = {"POST", "/api/assistant/ask", .body = request};
    if (invocation->wants_json) {
        return output == NULL ? client_download(invocation->client, &call, stdout, error)
                              : fail(error, ERROR_USAGE,
                                     "With --json the documents are in the answer. Leave "
                                     "--output out.");
    }
    g_autoptr(json_t) answer = client_call(invocation->client, &call, error);
    TRY(answer);
    print_answer(answer);

    const json_t *documents = json_member(json_member(answer, "proposal"), "documents");
    if (documents != NULL && output != NULL) {
        TRY(write_documents(output, documents, error));
        print_line(stderr, "Nothing was changed. To accept this: millrace apply %s", output);
    } else if (documents != NULL) {
        print_line(stderr, "Nothing was changed. --output FILE keeps a proposal for `apply`.");
    }
    return true;
}

const Command ask_command = {
    .name = "ask",
    .arguments = "QUESTION",
    .summary = "Ask a language model about the data, or to build something.",
    .description =
        "It needs a connection of the type llm. It prints the model's queries with their "
        "rows, its answer, and how what it proposes differs from the catalog. It changes "
        "nothing.",
    .options = OPTIONS(
        {{"connection", FIELD_TEXT, "The model's connection, if there are several."}, "PATH"},
        {{"output", FIELD_TEXT, "Write the proposed documents to this file."},
         "FILE",
         .letter = 'o'}),
    .examples = "millrace ask 'Which channel had the most revenue?'\n"
                "millrace ask 'Make a table of orders by depot' --output proposal.yaml",
    .run = ask,
};
