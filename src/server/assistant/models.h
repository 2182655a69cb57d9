/* The `llm` connections that someone may use, and a turn of the model behind one. */
#pragma once

#include "server/assistant/tool.h"

/* Those on which the actor has CONNECT: {"id", "path", "model", "host", "descriptions_only"}. */
json_t *models_list(Transaction *transaction, const Actor *actor, GError **error);

/* One of them as a worker needs it, with its `id`. With an `id` of 0, there must be only one. */
json_t *model_choose(Transaction *transaction, const Vault *vault, const Actor *actor, int64_t id,
                     GError **error);

/* Has a worker send the messages, with the caller's tools. Unless `may_call`, the model is told to
 * answer in words. Returns its `message` and `finish_reason`. */
json_t *model_ask(const Caller *caller, const json_t *connection, const json_t *messages,
                  bool may_call, GError **error);
