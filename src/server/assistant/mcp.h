/* The Model Context Protocol over Streamable HTTP. A request that has the `_meta` of revision
 * 2026-07-28 is served by that, and any other by the revisions that begin with `initialize`.
 * Neither way keeps a session, and every answer is plain JSON. */
#pragma once

#include "server/assistant/tool.h"

/* One POST. A header that it lacks is NULL. */
typedef struct {
    Caller caller;
    const GByteArray *body;
    const char *version_header;
    const char *method_header;
    const char *name_header;
} McpPost;

typedef struct {
    int status;
    json_t *body; /* the receiver's; NULL for none */
} McpReply;

McpReply mcp_serve(const McpPost *post);
