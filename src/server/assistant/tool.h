/* What a model may call, over MCP or in the chat. tools/ has a file for each. None changes
 * anything, and each sees only what its caller may view. */
#pragma once

#include "common/schema/field.h"
#include "server/jobs/services.h"

typedef struct {
    const Services *services;
    const Actor *actor;
    Descriptor client;
    const char *model; /* in the chat, the path of the `llm` connection; NULL over MCP */

    /* Nothing that the model is told may hold a value of the data, not even an error. */
    bool descriptions_only;
} Caller;

typedef struct {
    char *text; /* for the model */

    /* For the user. */
    char *rows; /* a query's result, as the JSON that the worker wrote */
    GError *hidden_error;
    json_t *proposal;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* Makes this JSON the text. Takes it, and is false if it is NULL. */
bool outcome_tell(Outcome *outcome, json_t *answer);

typedef struct {
    const char *name;
    const char *title;       /* for people */
    const char *description; /* for models */
    const Field *arguments;  /* the first says what a call is about */
    bool is_for_chat;        /* MCP does not offer it */
    bool quotes_values;      /* it is not offered with `descriptions_only` */

    /* The model is told the error of a failure. */
    bool (*call)(const Caller *caller, const json_t *arguments, Outcome *outcome, GError **error);
} Tool;

extern const Tool describe_datasource_tool;
extern const Tool describe_fields_tool;
extern const Tool propose_documents_tool;
extern const Tool read_document_tool;
extern const Tool run_query_tool;
extern const Tool search_catalog_tool;

/* How to use the tools that MCP and the chat share. */
extern const char tool_instructions[];

/* Those that are offered to the caller, always in one order. Ends with NULL; free it with g_free.
 */
const Tool **tools_offered(const Caller *caller);

/* The offered tool of this name. */
const Tool *tool_find(const Caller *caller, const char *name, GError **error);

/* The JSON Schema of its arguments. */
json_t *tool_schema(const Tool *tool);

/* Validates the arguments, and calls it. */
bool tool_call(const Tool *tool, const Caller *caller, const json_t *arguments, Outcome *outcome,
               GError **error);

/* Fails with ERROR_LIMIT if a tool's answer of this size is too long for a model. */
bool tool_check_size(int64_t bytes, GError **error);
