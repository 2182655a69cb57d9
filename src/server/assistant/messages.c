#include "server/assistant/messages.h"

#include "common/clock.h"
#include "common/settings.h"
#include "server/catalog/paths.h"

static const char chat_instructions[] =
    "You are the assistant of Millrace. The user sees each query that you run, with its rows, so "
    "answer in a few plain sentences, in the user's language. Write no tables, links or HTML. "
    "Never make up a figure.\n\n"
    "You can change nothing. When asked to build or change something, call describe_fields for its "
    "kind, and then propose_documents. Put a new item in the folder of its data. A Python script "
    "names its tables by markers:\n"
    "import millrace\n"
    "rows = millrace.query(\"SELECT * FROM {{ ref('Sales/orders') }}\").rows()  # dicts\n"
    "millrace.write(\"{{ write('Sales/copy') }}\", rows)";

static const char blind_instructions[] =
    "\n\nYou are never shown rows: run_query tells you only the result's columns, and shows its "
    "rows to the user. Run the query that answers the question, and say how to read its result.";

static void add_message(json_t *messages, const char *role, const char *text)
{
    json_array_append_new(messages,
                          json_pack("{ss so}", "role", role, "content", json_from_text(text)));
}

static char *instruct(const Caller *caller)
{
    g_autoptr(GTimeZone) zone = zone_open(settings()->timezone, NULL);
    g_autoptr(GDateTime) now = instant_in_zone(clock_now(), zone);
    g_autofree char *today = g_date_time_format(now, "%F");
    return g_strdup_printf("%s\n\n%s%s\n\nToday is %s. The user may always make items in the "
                           "folder " PRIVATE_FOLDER "/%s.",
                           tool_instructions, chat_instructions,
                           caller->descriptions_only ? blind_instructions : "", today,
                           caller->actor->name);
}

/* Takes `arguments`. */
static void add_earlier_call(json_t *messages, const Tool *tool, json_t *arguments,
                             const char *result)
{
    g_autoptr(json_t) owned = arguments;
    g_autofree char *text = json_to_text(owned);
    g_autoptr(json_t) reply = json_pack("{sn s[{s{ss ss}}]}", "content", "tool_calls", "function",
                                        "name", tool->name, "arguments", text);
    messages_add_reply(messages, reply);
    messages_add_result(messages, json_array_get(json_member(reply, "tool_calls"), 0), result);
}

static void add_exchange(json_t *messages, const json_t *exchange)
{
    add_message(messages, "user", json_text(exchange, "question"));
    JSON_EACH (sql, json_member(exchange, "queries")) {
        add_earlier_call(messages, &run_query_tool, json_pack("{sO}", "sql", sql),
                         "The user saw the result, which is not kept.");
    }
    json_t *documents = json_member(exchange, "documents");
    if (json_array_size(documents) > 0) {
        add_earlier_call(messages, &propose_documents_tool,
                         json_pack("{sO}", "documents", documents),
                         "The user saw the documents, and may have applied them.");
    }
    add_message(messages, "assistant", json_text_or(exchange, "answer", "Done."));
}

json_t *messages_open(const Caller *caller, const json_t *history, const char *question)
{
    json_t *messages = json_array();
    g_autofree char *instructions = instruct(caller);
    add_message(messages, "system", instructions);
    JSON_EACH (exchange, history) {
        add_exchange(messages, exchange);
    }
    add_message(messages, "user", question);
    return messages;
}

/* The reply's other members stay, as some servers need a model's reasoning back. */
void messages_add_reply(json_t *messages, json_t *reply)
{
    json_set_text(reply, "role", "assistant");
    JSON_EACH (call, json_member(reply, "tool_calls")) {
        json_set_text(call, "type", "function");
        if (*json_text_or(call, "id", "") == '\0') {
            /* Some servers take nothing but nine letters and digits. */
            json_put(call, "id",
                     json_sprintf("c%05zu%03zu", json_array_size(messages), call_index));
        }
    }
    json_array_append(messages, reply);
}

void messages_add_result(json_t *messages, const json_t *call, const char *text)
{
    json_array_append_new(messages,
                          json_pack("{ss ss? so}", "role", "tool", "tool_call_id",
                                    json_text(call, "id"), "content", json_from_text(text)));
}

char *reply_text(const json_t *reply)
{
    GString *text = g_string_new(json_text(reply, "content") ?: json_text(reply, "refusal"));
    JSON_EACH (part, json_member(reply, "content")) {
        g_string_append(text, json_text_or(part, "text", ""));
    }
    return g_strstrip(g_string_free(text, false));
}

const char *call_name(const json_t *call)
{
    return json_text_or(json_member(call, "function"), "name", "");
}

json_t *call_take_arguments(json_t *call, GError **error)
{
    json_t *function = json_member(call, "function");
    json_t *given = json_member(function, "arguments");
    g_autofree char *text =
        json_is_object(given) ? json_to_text(given) : g_strdup(json_string_value(given));
    json_t *arguments = text == NULL || *text == '\0'
                            ? json_object()
                            : json_parse(text, strlen(text), "The text of the arguments", error);
    json_set_text(function, "arguments", json_object_size(arguments) > 0 ? text : "{}");
    return arguments;
}
