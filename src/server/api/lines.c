/* An answer that is sent a line at a time, while the work goes on. */
#include <microhttpd.h>

#include "server/api/request.h"

enum {
    BLOCK_SIZE = 32 << 10,
};

typedef struct {
    LineSource source;
    struct MHD_Connection *connection;
    char *line;
    size_t length;
    size_t sent;
} Sending;

/* The time that it takes to make a line is not the client's silence. */
static bool make_line(Sending *sending)
{
    g_free(sending->line);
    MHD_set_connection_option(sending->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    sending->line = sending->source.next(sending->source.state);
    MHD_set_connection_option(sending->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                              (unsigned)IDLE_SECONDS);
    sending->length = sending->line != NULL ? strlen(sending->line) : 0;
    sending->sent = 0;
    return sending->line != NULL;
}

static ssize_t fill_block(void *state, uint64_t position, char *block, size_t room)
{
    Sending *sending = state;
    if (sending->sent == sending->length && !make_line(sending)) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    size_t count = MIN(room, sending->length - sending->sent);
    memcpy(block, sending->line + sending->sent, count);
    sending->sent += count;
    return (ssize_t)count;
}

static void sending_free(void *state)
{
    Sending *sending = state;
    sending->source.release(sending->source.state);
    g_free(sending->line);
    g_free(sending);
}

json_t *respond_with_lines(Request *request, LineSource source)
{
    Sending *sending = g_new(Sending, 1);
    *sending = (Sending){source, request->connection};
    request->response = MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_SIZE, fill_block,
                                                          sending, sending_free);
    request_add_header(request, "Content-Type", "application/x-ndjson");
    request_add_header(request, "X-Accel-Buffering", "no");
    return json_null();
}
