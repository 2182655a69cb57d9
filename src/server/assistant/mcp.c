#include "server/assistant/mcp.h"

#include "common/settings.h"
#include "common/text.h"

#define CURRENT_VERSION "2026-07-28"
#define LAST_HANDSHAKE_VERSION "2025-11-25"
#define BATCHING_VERSION "2025-03-26" /* also that of a request with no version header */
#define META(name) "io.modelcontextprotocol/" name

enum {
    RPC_PARSE_ERROR = -32700,
    RPC_INVALID_REQUEST = -32600,
    RPC_METHOD_NOT_FOUND = -32601,
    RPC_INVALID_PARAMS = -32602,
    RPC_HEADER_MISMATCH = -32020,
    RPC_UNSUPPORTED_VERSION = -32022,

    CACHE_MILLISECONDS = 3600000,
};

static const char *const handshake_versions[] = {LAST_HANDSHAKE_VERSION, "2025-06-18",
                                                 BATCHING_VERSION, NULL};

typedef struct {
    const McpPost *post;
    const char *method;
    const json_t *params;
    bool is_current; /* of CURRENT_VERSION */

    /* Once it is refused. */
    int status;
    json_t *error;
} Message;

/* Takes `text`. Returns false. */
static bool refuse(Message *message, int status, int code, json_t *text)
{
    message->status = status;
    message->error = json_pack("{si so}", "code", code, "message", text);
    return false;
}

static json_t *list_versions(void)
{
    json_t *versions = json_pack("[s]", CURRENT_VERSION);
    for (const char *const *version = handshake_versions; *version != NULL; version++) {
        json_array_append_new(versions, json_string(*version));
    }
    return versions;
}

static json_t *server_identity(void)
{
    return json_pack("{ss ss ss}", "name", "millrace", "title", "Millrace", "version",
                     MILLRACE_VERSION);
}

static json_t *introduction(void)
{
    return json_pack("{s{s{}} ss}", "capabilities", "tools", "instructions", tool_instructions);
}

static json_t *discover(Message *message)
{
    json_t *result = introduction();
    json_put(result, "supportedVersions", list_versions());
    return result;
}

static json_t *initialize(Message *message)
{
    const char *asked = json_text_or(message->params, "protocolVersion", "");
    json_t *result = introduction();
    json_set_text(result, "protocolVersion",
                  g_strv_contains(handshake_versions, asked) ? asked : LAST_HANDSHAKE_VERSION);
    json_put(result, "serverInfo", server_identity());
    return result;
}

static json_t *ping(Message *message)
{
    return json_object();
}

static json_t *list_tools(Message *message)
{
    g_autofree const Tool **offered = tools_offered(&message->post->caller);
    json_t *listed = json_array();
    for (const Tool **tool = offered; *tool != NULL; tool++) {
        json_array_append_new(listed,
                              json_pack("{ss ss ss so s{sb sb}}", "name", (*tool)->name, "title",
                                        (*tool)->title, "description", (*tool)->description,
                                        "inputSchema", tool_schema(*tool), "annotations",
                                        "readOnlyHint", true, "openWorldHint", false));
    }
    return json_pack("{so}", "tools", listed);
}

/* A tool's own failure is a result, which the model reads and can act on. */
static json_t *call_tool(Message *message)
{
    const Caller *caller = &message->post->caller;
    g_autoptr(GError) error = NULL;
    const Tool *tool = tool_find(caller, json_text_or(message->params, "name", ""), &error);
    TRY(tool != NULL || refuse(message, 200, RPC_INVALID_PARAMS, json_from_text(error->message)));
    g_autoptr(json_t) arguments =
        json_share(json_member(message->params, "arguments")) ?: json_object();
    g_auto(Outcome) outcome = {0};
    bool is_done = tool_call(tool, caller, arguments, &outcome, &error);
    return json_pack("{s[{ss so}] sb}", "content", "type", "text", "text",
                     json_from_text(is_done ? outcome.text : error->message), "isError", !is_done);
}

typedef struct {
    const char *name;
    json_t *(*answer)(Message *message);
    bool is_current;
    bool is_earlier;
    bool is_cacheable;
} Method;

static const Method methods[] = {
    {"server/discover", discover, .is_current = true, .is_cacheable = true},
    {"initialize", initialize, .is_earlier = true},
    {"ping", ping, .is_earlier = true},
    {"tools/list", list_tools, .is_current = true, .is_earlier = true, .is_cacheable = true},
    {"tools/call", call_tool, .is_current = true, .is_earlier = true},
    {0},
};

static bool refuse_version(Message *message, const char *version)
{
    refuse(message, 400, RPC_UNSUPPORTED_VERSION, json_string("Unsupported protocol version."));
    json_put(
        message->error, "data",
        json_pack("{so so}", "supported", list_versions(), "requested", json_from_text(version)));
    return false;
}

static bool require_header(Message *message, const char *name, const char *given,
                           const char *expected)
{
    return g_strcmp0(given, expected) == 0 ||
           refuse(message, 400, RPC_HEADER_MISMATCH,
                  json_sprintf("The header %s is missing, or differs from the body.", name));
}

/* The header may spell it as =?base64?…?= */
static bool require_name_header(Message *message)
{
    const char *name = json_text_or(message->params, "name", "");
    g_autofree char *base64 = g_base64_encode((const guchar *)name, strlen(name));
    g_autofree char *encoded = g_strdup_printf("=?base64?%s?=", base64);
    const char *given = message->post->name_header;
    return g_strcmp0(given, encoded) == 0 || require_header(message, "Mcp-Name", given, name);
}

static bool require_meta(Message *message, bool is_there, const char *key)
{
    return is_there || refuse(message, 400, RPC_INVALID_PARAMS,
                              json_sprintf("The request's params._meta lacks %s.", key));
}

/* Finds the message's revision, and checks what that asks of every request. */
static bool admit(Message *message)
{
    const McpPost *post = message->post;
    const json_t *meta = json_member(message->params, "_meta");
    const char *version = json_text(meta, META("protocolVersion"));
    const char *header = post->version_header;
    if (version == NULL && g_strcmp0(header, CURRENT_VERSION) != 0) {
        return header == NULL || g_strv_contains(handshake_versions, header) ||
               g_str_equal(message->method, "initialize") || refuse_version(message, header);
    }
    TRY(require_meta(message, version != NULL, META("protocolVersion")));
    TRY(require_header(message, "MCP-Protocol-Version", header, version));
    if (g_strcmp0(version, CURRENT_VERSION) != 0) {
        return g_strv_contains(handshake_versions, version) || refuse_version(message, version);
    }
    message->is_current = true;
    TRY(require_meta(message, json_is_object(json_member(meta, META("clientCapabilities"))),
                     META("clientCapabilities")));
    TRY(require_header(message, "Mcp-Method", post->method_header, message->method));
    return !g_str_equal(message->method, "tools/call") || require_name_header(message);
}

static const Method *find_method(Message *message)
{
    for (const Method *method = methods; method->name != NULL; method++) {
        if (g_str_equal(method->name, message->method) &&
            (message->is_current ? method->is_current : method->is_earlier)) {
            return method;
        }
    }
    /* To an earlier client, 404 would mean that its session has ended. */
    g_autofree char *name = text_excerpt(message->method, 100);
    refuse(message, message->is_current ? 404 : 200, RPC_METHOD_NOT_FOUND,
           json_sprintf("There is no method \"%s\". This server has only tools.", name));
    return NULL;
}

static json_t *perform(Message *message)
{
    const Method *method = admit(message) ? find_method(message) : NULL;
    json_t *result = method != NULL ? method->answer(message) : NULL;
    if (result != NULL && message->is_current) {
        json_set_text(result, "resultType", "complete");
        json_put(result, "_meta", json_pack("{so}", META("serverInfo"), server_identity()));
        if (method->is_cacheable) {
            json_set_int(result, "ttlMs", CACHE_MILLISECONDS);
            json_set_text(result, "cacheScope", "private");
        }
    }
    return result;
}

static McpReply reply_unreadable(int code, const char *text)
{
    return (McpReply){400, json_pack("{ss s{si so}}", "jsonrpc", "2.0", "error", "code", code,
                                     "message", json_from_text(text))};
}

static McpReply serve_message(const McpPost *post, const json_t *json)
{
    json_t *id = json_object_get(json, "id");
    Message message = {post, json_text(json, "method"), json_member(json, "params"), .status = 200};
    if (!json_text_is(json, "jsonrpc", "2.0") || message.method == NULL ||
        (id != NULL && !json_is_string(id) && !json_is_integer(id))) {
        return reply_unreadable(
            RPC_INVALID_REQUEST,
            "Send a JSON-RPC 2.0 request, with a method, and text or an integer "
            "as its id.");
    }
    if (id == NULL) {
        return (McpReply){202}; /* a notification */
    }
    json_t *result = perform(&message);
    return (McpReply){message.status, json_pack("{ss sO so* so*}", "jsonrpc", "2.0", "id", id,
                                                "result", result, "error", message.error)};
}

static McpReply serve_batch(const McpPost *post, const json_t *batch)
{
    if (!g_str_equal(post->version_header ?: BATCHING_VERSION, BATCHING_VERSION) ||
        (int64_t)json_array_size(batch) > settings()->assistant_calls) {
        return reply_unreadable(RPC_INVALID_REQUEST,
                                "Send one message at a time. Only revision " BATCHING_VERSION
                                " has batches, of at most MILLRACE_ASSISTANT_CALLS.");
    }
    g_autoptr(json_t) replies = json_array();
    JSON_EACH (json, batch) {
        json_array_append_new(replies, serve_message(post, json).body);
    }
    return json_array_size(replies) > 0 ? (McpReply){200, json_incref(replies)} : (McpReply){202};
}

McpReply mcp_serve(const McpPost *post)
{
    g_autoptr(GError) error = NULL;
    const char *text = post->body->len > 0 ? (const char *)post->body->data : "";
    g_autoptr(json_t) json = json_parse(text, post->body->len, "The request's body", &error);
    if (json == NULL) {
        return reply_unreadable(RPC_PARSE_ERROR, error->message);
    }
    return json_array_size(json) > 0 ? serve_batch(post, json) : serve_message(post, json);
}
