/* Rows from the user's own files. */
#include "cli/client/runs.h"
#include "cli/commands/commands.h"
#include "cli/documents/input.h"
#include "common/schema/shapes.h"

static char *datasource_path(const char *given, const char *file_name)
{
    int stem_length = g_str_has_suffix(given, "/") ? (int)strcspn(file_name, ".") : 0;
    return g_strdup_printf("%s%.*s", given, stem_length, file_name);
}

static bool import_file(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    json_t *options = invocation->options;
    if (json_member(options, "path") == NULL) {
        return fail(error, ERROR_USAGE, "Name the datasource to make: --as FOLDER/NAME");
    }
    g_autofree char *name = g_path_get_basename(g_str_equal(path, "-") ? "stdin.csv" : path);
    g_autofree char *target = datasource_path(json_text(options, "path"), name);
    g_autoptr(json_t) request = json_pack("{ss sO}", "path", target, "options", options);
    json_object_del(options, "path");
    for (const char *const *key = CHOICES("description", "dry_run"); *key != NULL; key++) {
        json_share_member(request, options, *key);
        json_object_del(options, *key);
    }

    int64_t size = 0;
    g_autoptr(InputFile) file = input_open(path, &size, error);
    TRY(file);
    json_t *run = client_import(invocation->client, file, size, name, request, error);
    return invocation_answer_run(invocation, run, error);
}

const Command import_command = {
    .name = "import",
    .arguments = "FILE",
    .summary = "Make a datasource of a file.",
    .description = "FILE may be - for stdin. How to read it is found from the file, and each guess "
                   "has an option. Importing onto an earlier upload replaces its rows.",
    .options = OPTIONS(
        {{"path", FIELD_TEXT,
          "The datasource to make, or FOLDER/ to name it after the file. Required."},
         "PATH",
         "as"},
        {{"description", FIELD_TEXT, "Its description."}, "TEXT"},
        {{"dry_run", FIELD_BOOLEAN, "Read and check the file, and say what would change."}}),
    .option_shape = &reading_options_shape,
    .examples = "millrace import targets.csv --as Sales/targets\n"
                "millrace import stock.csv --as Sales/stock --column-types sku=VARCHAR",
    .run = import_file,
};

/* Only to say where in the file a mistake is. */
static bool check_rows(const char *text, const char *name, GError **error)
{
    json_error_t problem;
    g_autoptr(json_t) rows = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &problem);
    if (rows == NULL) {
        return fail(error, ERROR_MALFORMED, "%s:%d: This is not one JSON array: %s.", name,
                    problem.line, problem.text);
    }
    return true;
}

static json_t *split_keys(const char *text)
{
    g_auto(GStrv) names = g_strsplit(text, ",", -1);
    json_t *keys = json_array();
    for (char **name = names; *name != NULL; name++) {
        json_array_append_new(keys, json_string(*name));
    }
    return keys;
}

static bool push_rows(Invocation *invocation, GError **error)
{
    g_autofree char *rows = input_read_text(invocation->arguments[1], error);
    TRY(rows != NULL && check_rows(rows, input_name(invocation->arguments[1]), error));
    json_t *options = invocation->options;
    const char *key = json_text(options, "idempotency_key");
    if (key != NULL && !g_regex_match_simple("\\A[ -~]+\\z", key, 0, 0)) {
        return fail(error, ERROR_USAGE, "--idempotency-key takes printable ASCII characters.");
    }
    g_autofree char *header = key != NULL ? g_strconcat("Idempotency-Key: ", key, NULL) : NULL;
    g_autoptr(json_t) settings = json_pack("{ss}", "mode", json_text_or(options, "mode", "append"));
    json_put(settings, "keys", split_keys(json_text_or(options, "keys", "")));

    /* The rows go unparsed, so that long numbers keep their digits. */
    g_autofree char *members = json_to_text(settings);
    g_autofree char *body = g_strconcat("{\"rows\":", rows, ",", members + 1, NULL);
    Call call = {"POST", "/api/datasources/{id}/rows", .text = body, .header = header};
    json_t *run = invocation_call_item(invocation, "datasource", &call, error);
    return invocation_answer_run(invocation, run, error);
}

const Command push_command = {
    .name = "push",
    .arguments = "PATH FILE",
    .summary = "Add rows to a written datasource.",
    .description = "FILE, or - for stdin, holds a JSON array of objects.",
    .options = OPTIONS(
        {{"mode", FIELD_CHOICE, "What becomes of the rows that it has; by default they stay.",
          .choices = CHOICES("append", "replace", "upsert")},
         "MODE"},
        {{"keys", FIELD_TEXT, "The columns that identify a row, for an upsert."}, "COLUMN,..."},
        {{"idempotency_key", FIELD_TEXT, "A second push with this text stores nothing."}, "TEXT"}),
    .examples = "echo '[{\"id\": 1, \"stars\": 5}]' | millrace push Sales/reviews -\n"
                "millrace push Sales/reviews today.json --mode upsert --keys id",
    .run = push_rows,
};
