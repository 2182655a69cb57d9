/* One question to a language model: its turns and the tools that it calls, up to its answer. The
 * server keeps no conversation, so a question brings the earlier ones along. */
#pragma once

#include "server/assistant/tool.h"

typedef struct Chat Chat;

/* `request` has the `question`, and perhaps a `connection`'s id and a `history`. Checks the right
 * to use the model, and audits the question. Borrows what `caller` points at. */
Chat *chat_new(Caller caller, const json_t *request, GError **error);
void chat_free(Chat *chat);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chat, chat_free)

/* Each returns JSON as text, because a step holds rows. */

/* Works until there is news, and returns it as a line: {"step"}, and last {"answer"} or {"error"}.
 * After that, NULL. */
char *chat_next_line(Chat *chat);

/* Works to the end, and returns the answer with its `steps`. */
char *chat_finish(Chat *chat, GError **error);
