/* The language model behind an `llm` connection, by the Chat Completions API. */
#pragma once

#include "worker/engine/job.h"

/* Sends a request, to which the connection's `model` is added. Returns the answer's first choice,
 * which has a `message`. */
json_t *model_complete(Job *job, const json_t *connection, const json_t *request, GError **error);

/* Proves the address, the key and the model's name, and says so in a sentence. It sends none of the
 * catalog. */
char *model_test(Job *job, const json_t *connection, GError **error);
