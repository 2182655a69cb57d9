/* The tools for AI clients, and the chat that uses the same. */
#include "common/settings.h"
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/assistant/chat.h"
#include "server/assistant/mcp.h"
#include "server/assistant/models.h"
#include "server/items/references.h"

static const Shape mcp_message_shape = {
    .name = "McpMessage",
    .help = "A JSON-RPC 2.0 message of the Model Context Protocol.",
};

static const Shape model_shape = {
    .name = "Model",
    .fields = FIELDS({"id", FIELD_INTEGER, "Its connection's id.", ALWAYS},
                     {"path", FIELD_TEXT, "That connection's path.", ALWAYS},
                     {"model", FIELD_TEXT, "Its name.", ALWAYS},
                     {"host", FIELD_TEXT, "Where questions are sent.", ALWAYS},
                     {"descriptions_only", FIELD_BOOLEAN, "It is never sent rows.", ALWAYS}),
};

static const Shape exchange_shape = {
    .name = "ChatExchange",
    .fields = FIELDS({"question", FIELD_TEXT, "What was asked.", .required = true},
                     {"answer", FIELD_TEXT, "The answer's text."},
                     {"queries", FIELD_SQL, "The SQL behind it.", FIELD_LIST},
                     {"documents", FIELD_ANY, "What it proposed.", FIELD_LIST}),
};

static const Shape question_shape = {
    .name = "ChatQuestion",
    .fields = FIELDS(
        {"question", FIELD_TEXT, "What to find out, or to build.", .required = true},
        {"connection", FIELD_REFERENCE,
         "The model; by default the only one that the caller may use.", .kind = "connection",
         .role = ROLE_READS_FROM, .choices = CHOICES("llm")},
        {"history", FIELD_OBJECT, "The conversation so far.", FIELD_LIST, .shape = &exchange_shape},
        {"stream", FIELD_BOOLEAN,
         "Answer with JSON lines: each {\"step\"} when it is done, then {\"answer\"} or "
         "{\"error\"}."}),
};

static const Shape step_shape = {
    .name = "ChatStep",
    .fields = FIELDS({"tool", FIELD_TEXT, "The tool that the model called.", ALWAYS},
                     {"title", FIELD_TEXT, "The same in words.", ALWAYS},
                     {"subject", FIELD_TEXT, "The words, the path or the kind that it asked for."},
                     {"sql", FIELD_TEXT, "Its query."},
                     {"result", FIELD_OBJECT, "That query's first rows.", .shape = &rows_shape},
                     {"error", FIELD_TEXT, "Why it failed.", OR_NULL}),
};

static const Shape line_shape = {
    .name = "ProposedLine",
    .fields = FIELDS({"change", FIELD_CHOICE, "What would become of it.", ALWAYS,
                      .choices = CHOICES("same", "removed", "added")},
                     {"text", FIELD_TEXT, "A line of the document, as YAML.", ALWAYS}),
};

static const Shape proposed_item_shape = {
    .name = "ProposedItem",
    .fields = FIELDS({"kind", FIELD_TEXT, "Its kind.", ALWAYS},
                     {"path", FIELD_TEXT, "Its folder and name.", ALWAYS},
                     {"action", FIELD_CHOICE, "What applying would do.", ALWAYS,
                      .choices = CHOICES("created", "updated", "unchanged")},
                     {"bindings", FIELD_TEXT, "Of a script: \"1 input table, 1 output table\"."},
                     {"lines", FIELD_OBJECT, "The difference.", ALWAYS_LIST, .shape = &line_shape}),
};

static const Shape proposal_shape = {
    .name = "Proposal",
    .help = "To accept it, send its `documents` and `versions` to /api/apply.",
    .fields = FIELDS(
        {"documents", FIELD_ANY, "The checked documents.", ALWAYS_LIST},
        {"versions", FIELD_INTEGER, "By path, what they were compared with.", FIELD_MAP, ALWAYS},
        {"items", FIELD_OBJECT, "What would change.", ALWAYS_LIST, .shape = &proposed_item_shape},
        {"warnings", FIELD_TEXT, "What to know.", ALWAYS_LIST}),
};

static const Shape answer_shape = {
    .name = "ChatAnswer",
    .fields = FIELDS(
        {"text", FIELD_TEXT, "The model's words, which nothing has checked.", ALWAYS},
        {"steps", FIELD_OBJECT, "Its calls; in a stream they came before.", FIELD_LIST,
         .shape = &step_shape},
        {"proposal", FIELD_OBJECT, "What it proposes to build.", OR_NULL, .shape = &proposal_shape},
        {"warnings", FIELD_TEXT, "What to know.", ALWAYS_LIST}),
};

static Caller caller_of(const Request *request)
{
    return (Caller){&request->core->services, request->actor, request_client(request)};
}

/* Takes `text`. */
static json_t *respond_with_json_text(Request *request, char *text)
{
    TRY(text);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    return respond_with_bytes(request, bytes, "application/json");
}

static bool is_origin_of(const char *origin, const char *url)
{
    size_t length = strlen(origin);
    return url != NULL && length > 0 && g_ascii_strncasecmp(url, origin, length) == 0 &&
           (url[length] == '\0' || url[length] == '/');
}

/* The Host header is no guide, since a page that rebinds its own name controls that too. */
static bool check_origin(const Request *request, GError **error)
{
    const char *origin = request_header(request, "Origin");
    return origin == NULL || is_origin_of(origin, settings()->public_url) ||
           is_origin_of(origin, request->core->url) ||
           fail(
               error, ERROR_FORBIDDEN,
               "A page of another origin may not use MCP. If this is the server's own address, set "
               "MILLRACE_PUBLIC_URL to it.");
}

static json_t *serve_mcp(Request *request, GError **error)
{
    TRY(check_origin(request, error));
    McpReply reply = mcp_serve(&(McpPost){
        caller_of(request), request->bytes, request_header(request, "MCP-Protocol-Version"),
        request_header(request, "Mcp-Method"), request_header(request, "Mcp-Name")});
    request->status = reply.status;
    return reply.body ?: respond_with_json_text(request, g_strdup(""));
}

static json_t *list_models(Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    TRY(transaction);
    g_autoptr(json_t) models = models_list(transaction, request->actor, error);
    return models != NULL ? request_page_of(request, models) : NULL;
}

static bool resolve_connection(const Request *request, GError **error)
{
    g_autoptr(Transaction) transaction = request_read(request, error);
    return transaction != NULL && references_resolve((Resolver){transaction, request->actor},
                                                     &question_shape, request->body, error);
}

static char *next_line(void *chat)
{
    return chat_next_line(chat);
}

static json_t *ask(Request *request, GError **error)
{
    TRY(resolve_connection(request, error));
    g_autoptr(Chat) chat = chat_new(caller_of(request), request->body, error);
    TRY(chat);
    if (json_flag(request->body, "stream")) {
        return respond_with_lines(
            request, (LineSource){next_line, g_steal_pointer(&chat), (GDestroyNotify)chat_free});
    }
    return respond_with_json_text(request, chat_finish(chat, error));
}

const Route assistant_routes[] = {
    {"POST", "/api/mcp", serve_mcp, "The Model Context Protocol, over Streamable HTTP.",
     .only_reads = true, .body = &mcp_message_shape, BODY_UNPARSED, .answer = &mcp_message_shape},
    {"GET", "/api/assistant/models", list_models, "Lists the models that the caller may use.",
     .answer = &model_shape, .is_list = true},
    {"POST", "/api/assistant/ask", ask, "Puts a question to a model. It changes nothing.",
     .only_reads = true, .body = &question_shape, .answer = &answer_shape},
    {0},
};
