/* A conversation as the Chat Completions API spells it. */
#pragma once

#include "server/assistant/tool.h"

/* The instructions, the earlier exchanges, and the question. `history` may be NULL. */
json_t *messages_open(const Caller *caller, const json_t *history, const char *question);

/* Adds what the model said. Each of its calls gets an id if it has none. */
void messages_add_reply(json_t *messages, json_t *reply);

void messages_add_result(json_t *messages, const json_t *call, const char *text);

/* The words of a model's message, which may be none. */
char *reply_text(const json_t *reply);

const char *call_name(const json_t *call);

/* A call's arguments. Where they are no JSON object they are emptied in `call`, since many servers
 * refuse a conversation that holds such. */
json_t *call_take_arguments(json_t *call, GError **error);
