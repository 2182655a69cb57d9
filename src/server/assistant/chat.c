#include "server/assistant/chat.h"

#include "common/settings.h"
#include "common/text.h"
#include "server/access/audit.h"
#include "server/assistant/messages.h"
#include "server/assistant/models.h"

struct Chat {
    Caller caller;
    json_t *connection;
    json_t *messages;
    int64_t turns;
    int64_t calls;

    json_t *reply; /* the model's last message; borrowed from `messages` */
    size_t next_call;

    json_t *answer; /* it grows, and is whole once it has its `text` */
    bool is_over;
};

void chat_free(Chat *chat)
{
    json_decref(chat->connection);
    json_decref(chat->messages);
    json_decref(chat->answer);
    g_free(chat);
}

static json_t *choose_model(const Caller *caller, int64_t id, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(caller->services->catalog, error);
    TRY(transaction);
    return model_choose(transaction, caller->services->vault, caller->actor, id, error);
}

Chat *chat_new(Caller caller, const json_t *request, GError **error)
{
    g_autoptr(Chat) chat = g_new0(Chat, 1);
    chat->connection = choose_model(&caller, json_int(request, "connection"), error);
    TRY(chat->connection);
    caller.model = json_text(chat->connection, "path");
    caller.descriptions_only = json_flag(chat->connection, "descriptions_only");
    chat->caller = caller;

    const char *question = json_text(request, "question");
    chat->messages = messages_open(&caller, json_member(request, "history"), question);
    chat->answer = json_pack("{sn s[]}", "proposal", "warnings");
    g_autoptr(json_t) detail = json_pack("{ss}", "question", question);
    AuditEntry entry = {"assistant.ask", caller.model, json_int(chat->connection, "id"), detail};
    TRY(audit_record_alone(caller.services->catalog, caller.actor, entry, error));
    return g_steal_pointer(&chat);
}

/* The object as text, with one more member whose value is JSON text already, unless that is NULL.
 */
static char *join_unparsed(const json_t *object, const char *key, const char *value)
{
    GString *text = g_string_new(NULL);
    g_autofree char *members = json_to_text(object);
    if (value == NULL) {
        g_string_append(text, members);
    } else {
        g_string_printf(text, "%.*s,\"%s\":%s}", (int)strlen(members) - 1, members, key, value);
    }
    /* In JSON, a line break is never inside a string. */
    return g_strdelimit(g_string_free(text, false), "\n", ' ');
}

static bool call_tool(Chat *chat, json_t *call, json_t *step, Outcome *outcome, GError **error)
{
    g_autoptr(GError) garbled = NULL;
    g_autoptr(json_t) arguments = call_take_arguments(call, &garbled);
    const Tool *tool = tool_find(&chat->caller, call_name(call), error);
    TRY(tool);
    json_set_text(step, "title", tool->title);
    if (arguments == NULL) {
        g_propagate_error(error, g_steal_pointer(&garbled));
        return false;
    }
    const Field *first = tool->arguments;
    json_object_set_new(step, first->type == FIELD_SQL ? "sql" : "subject",
                        json_string(json_text(arguments, first->name)));
    bool is_done = tool_call(tool, &chat->caller, arguments, outcome, error);
    if (tool == &propose_documents_tool) {
        json_object_set(chat->answer, "proposal", is_done ? outcome->proposal : json_null());
    }
    return is_done;
}

/* A call's mistake goes back to the model, which may mend it. Returns the step. */
static char *take_step(Chat *chat, json_t *call)
{
    g_autofree char *name = text_excerpt(call_name(call), 100);
    g_autoptr(json_t) step = json_pack("{ss ss}", "tool", name, "title", "Call an unknown tool");
    g_auto(Outcome) outcome = {0};
    g_autoptr(GError) error = NULL;
    bool is_done = call_tool(chat, call, step, &outcome, &error);
    g_autofree char *complaint = is_done ? NULL : g_strconcat("Error: ", error->message, NULL);
    messages_add_result(chat->messages, call, complaint ?: outcome.text);

    const GError *shown = error ?: outcome.hidden_error;
    json_set_text(step, "error", shown != NULL ? shown->message : NULL);
    return join_unparsed(step, "result", outcome.rows);
}

static bool accept_answer(Chat *chat, const json_t *choice, GError **error)
{
    g_autofree char *text = reply_text(chat->reply);
    if (*text == '\0' && chat->calls == 0) {
        return fail(error, ERROR_REMOTE, "The model's answer is empty. Ask again, in other words.");
    }
    json_t *warnings = json_member(chat->answer, "warnings");
    if (json_text_is(choice, "finish_reason", "length") ||
        json_text_is(choice, "finish_reason", "content_filter")) {
        json_array_append_new(warnings,
                              json_sprintf("The model's server cut the answer short (%s).",
                                           json_text(choice, "finish_reason")));
    }
    if (chat->turns == settings()->assistant_turns) {
        json_array_append_new(warnings, json_string("The model had used all its turns "
                                                    "(MILLRACE_ASSISTANT_TURNS), and had to answer "
                                                    "with what it had."));
    }
    json_set_text(chat->answer, "text", text);
    return true;
}

static bool refuse_more(int64_t most, const char *noun, const char *setting, GError **error)
{
    g_autofree char *count = text_count(most, noun);
    return fail(error, ERROR_LIMIT,
                "The model came to no answer in %s (%s). Ask for less at a time, or name the "
                "datasources to use.",
                count, setting);
}

static bool take_turn(Chat *chat, GError **error)
{
    bool may_call = ++chat->turns < settings()->assistant_turns;
    g_autoptr(json_t) choice =
        model_ask(&chat->caller, chat->connection, chat->messages, may_call, error);
    TRY(choice);
    chat->reply = json_member(choice, "message");
    chat->next_call = 0;
    messages_add_reply(chat->messages, chat->reply);

    size_t calls = json_array_size(json_member(chat->reply, "tool_calls"));
    if (calls == 0) {
        return accept_answer(chat, choice, error);
    }
    chat->calls += (int64_t)calls;
    TRY(may_call || refuse_more(chat->turns, "turn", "MILLRACE_ASSISTANT_TURNS", error));
    return chat->calls <= settings()->assistant_calls ||
           refuse_more(settings()->assistant_calls, "tool call", "MILLRACE_ASSISTANT_CALLS", error);
}

static json_t *waiting_call(const Chat *chat)
{
    return json_array_get(json_member(chat->reply, "tool_calls"), chat->next_call);
}

/* Leaves `*step` NULL once the model has answered. */
static bool advance(Chat *chat, char **step, GError **error)
{
    TRY(waiting_call(chat) != NULL || take_turn(chat, error));
    json_t *call = waiting_call(chat);
    if (call != NULL) {
        chat->next_call++;
        *step = take_step(chat, call);
    }
    return true;
}

char *chat_next_line(Chat *chat)
{
    TRY(!chat->is_over);
    g_autofree char *step = NULL;
    g_autoptr(GError) error = NULL;
    bool is_well = advance(chat, &step, &error);
    if (step != NULL) {
        return g_strdup_printf("{\"step\":%s}\n", step);
    }
    chat->is_over = true;
    g_autoptr(json_t) end = is_well ? json_pack("{sO}", "answer", chat->answer)
                                    : json_pack("{so}", "error", error_to_json(error));
    g_autofree char *text = json_to_text(end);
    return g_strconcat(text, "\n", NULL);
}

char *chat_finish(Chat *chat, GError **error)
{
    g_autoptr(GString) steps = g_string_new("[");
    while (json_member(chat->answer, "text") == NULL) {
        g_autofree char *step = NULL;
        TRY(advance(chat, &step, error));
        g_string_append_printf(steps, "%s%s", step && steps->len > 1 ? "," : "", step ?: "");
    }
    return join_unparsed(chat->answer, "steps", g_string_append_c(steps, ']')->str);
}
