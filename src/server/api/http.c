#include "server/api/http.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <microhttpd.h>
#include <poll.h>
#include <stdatomic.h>

#include "common/log.h"
#include "common/settings.h"
#include "common/text.h"
#include "server/api/crowd.h"
#include "server/api/route.h"
#include "server/api/web_app.h"
#include "server/catalog/spool.h"

enum {
    /* A client that is cut off in mid-request may never read why, so a refused body is still read
     * while it is within this many times MILLRACE_MAX_BODY. */
    DRAINED_BODIES = 4,
    STRANGERS_BODY = 64 << 10,
    /* Room for evicted connections, until their threads have ended. */
    SPARE_CONNECTIONS = 64,
};

struct Listener {
    const Core *core;
    Descriptor socket;
    bool is_local;
    struct MHD_Daemon *daemon;
    Crowd *crowd;
    atomic_bool is_closing;
};

typedef struct {
    Request request;
    int64_t began_at;
    GError *refusal;
    Descriptor spool;
    char *spool_path; /* removed unless the handler takes the file */
} Exchange;

static Visitor *visitor_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static void exchange_free(void *context, struct MHD_Connection *connection, void **state,
                          enum MHD_RequestTerminationCode reason)
{
    Exchange *exchange = g_steal_pointer(state);
    if (exchange == NULL) {
        return;
    }
    const Listener *listener = context;
    crowd_set_served(listener->crowd, visitor_of(connection), false);
    Request *request = &exchange->request;
    g_clear_pointer(&request->actor, actor_free);
    g_clear_pointer(&request->item, item_free);
    g_clear_pointer(&request->response, MHD_destroy_response);
    json_decref(request->token);
    json_decref(request->query);
    json_decref(request->body);
    json_decref(request->headers);
    g_byte_array_unref(request->bytes);
    g_free(request->name);
    g_free(request->spool_id);
    g_clear_error(&exchange->refusal);
    descriptor_close(&exchange->spool);
    if (exchange->spool_path != NULL) {
        g_unlink(exchange->spool_path);
    }
    g_free(exchange->spool_path);
    g_free(exchange);
}

static bool is_for_api(const Request *request)
{
    return g_str_has_prefix(request->path, "/api/") || g_str_equal(request->path, "/metrics");
}

static bool is_spooled(const Request *request)
{
    return request->route != NULL && request->route->body_handling == BODY_SPOOLED;
}

static bool check_size(const Request *request, int64_t size, GError **error)
{
    if (request->actor == NULL && size > STRANGERS_BODY) {
        return fail(error, ERROR_TOO_LARGE, "The request's body is too large for this route.");
    }
    int64_t most = is_spooled(request) ? settings()->max_upload : settings()->max_body;
    if (size <= most) {
        return true;
    }
    g_autofree char *limit = text_count(most, "byte");
    if (is_spooled(request)) {
        return fail(error, ERROR_TOO_LARGE, "The file is larger than %s (MILLRACE_MAX_UPLOAD).",
                    limit);
    }
    return fail(error, ERROR_TOO_LARGE,
                "The request's body is larger than %s (MILLRACE_MAX_BODY). Send it in parts, or "
                "upload it as a file.",
                limit);
}

static int64_t announced_size(const Request *request)
{
    const char *length = request_header(request, "Content-Length");
    return length != NULL ? g_ascii_strtoll(length, NULL, 10) : 0;
}

static bool open_spool(Exchange *exchange, GError **error)
{
    Request *request = &exchange->request;
    request->spool_id = spool_new_id();
    exchange->spool_path =
        spool_path(request->core->services.catalog, request->actor->id, request->spool_id);
    exchange->spool = open(exchange->spool_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    TRY(exchange->spool >= 0 || fail_errno(error, "Cannot store the upload"));
    return disk_require_room(exchange->spool_path, announced_size(request), error);
}

static bool admit(Listener *listener, Exchange *exchange, GError **error)
{
    Request *request = &exchange->request;
    if (listener->is_closing) {
        return fail(error, ERROR_UNAVAILABLE, "The server is stopping. Try again in a moment.");
    }
    TRY(!is_for_api(request) || route_admit(request, error));
    TRY(check_size(request, announced_size(request), error));
    if (request->actor != NULL) {
        crowd_set_served(listener->crowd, visitor_of(request->connection), true);
    }
    return !is_spooled(request) || open_spool(exchange, error);
}

static bool receive(Exchange *exchange, const char *bytes, size_t length, GError **error)
{
    Request *request = &exchange->request;
    TRY(check_size(request, request->size, error));
    if (is_spooled(request)) {
        return disk_require_room(exchange->spool_path, (int64_t)length, error) &&
               descriptor_write(exchange->spool, bytes, length, "the upload", error);
    }
    g_byte_array_append(request->bytes, (const guint8 *)bytes, (guint)length);
    return true;
}

/* Of the address, only the route is logged: the rest is the client's own text. */
static void note_answer(const Exchange *exchange, int status)
{
    const Request *request = &exchange->request;
    int64_t taken = g_get_monotonic_time() - exchange->began_at;
    metrics_count_request(request->core->metrics, status, (double)taken / G_USEC_PER_SEC);
    if (request->route != NULL && log_wants(LEVEL_DEBUG)) {
        g_autofree char *address = request_address(request);
        log_event(LEVEL_DEBUG, "request",
                  json_pack("{ss ss si sI ss* ss}", "method", request->route->method, "route",
                            request->route->path, "status", status, "milliseconds",
                            (json_int_t)(taken / G_TIME_SPAN_MILLISECOND), "user",
                            request->actor != NULL ? request->actor->name : NULL, "address",
                            address));
    }
}

static enum MHD_Result send_answer(Exchange *exchange, int status, const json_t *answer)
{
    Request *request = &exchange->request;
    note_answer(exchange, status);
    if (request->response == NULL) {
        char *text = json_to_text(answer);
        request->response =
            MHD_create_response_from_buffer_with_free_callback(strlen(text), text, g_free);
        request_add_header(request, "Content-Type", "application/json");
    }
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach (request->headers, name, value) {
        MHD_add_response_header(request->response, name, json_string_value(value));
    }
    return MHD_queue_response(request->connection, (unsigned)status, request->response);
}

static enum MHD_Result send_refusal(Exchange *exchange)
{
    Request *request = &exchange->request;
    const GError *error = exchange->refusal;
    if (error_code(error) == ERROR_INTERNAL) {
        g_warning("%s %s failed. %s", request->method,
                  request->route != NULL ? request->route->path : "", error->message);
    }
    if (error_code(error) == ERROR_UNAUTHENTICATED) {
        request_add_header(request, "WWW-Authenticate", "Bearer");
    }
    g_clear_pointer(&request->response, MHD_destroy_response);
    g_autoptr(json_t) answer = error_to_json(error);
    return send_answer(exchange, error_http_status(error), answer);
}

static enum MHD_Result perform(Exchange *exchange)
{
    Request *request = &exchange->request;
    g_autoptr(json_t) answer = NULL;
    if (exchange->refusal == NULL) {
        answer = is_for_api(request) ? route_perform(request, &exchange->refusal)
                                     : web_app_serve(request, &exchange->refusal);
    }
    if (answer == NULL) {
        return send_refusal(exchange);
    }
    g_clear_pointer(&exchange->spool_path, g_free);
    const Route *route = request->route;
    int usual = route != NULL && route->status ? route->status : 200;
    return send_answer(exchange, request->status ?: usual, answer);
}

static Exchange *exchange_new(const Listener *listener, struct MHD_Connection *connection,
                              const char *path, const char *method)
{
    Exchange *exchange = g_new0(Exchange, 1);
    exchange->began_at = g_get_monotonic_time();
    exchange->spool = -1;
    exchange->request = (Request){
        .core = listener->core,
        .connection = connection,
        .is_local = listener->is_local,
        .method = method,
        .path = path,
        .bytes = g_byte_array_new(),
        .headers =
            json_pack("{ss ss}", "Cache-Control", "no-store", "X-Content-Type-Options", "nosniff"),
    };
    return exchange;
}

/* Is called once with the headers, then with each part of the body, and then once more. */
static enum MHD_Result handle(void *context, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *bytes,
                              size_t *length, void **state)
{
    Exchange *exchange = *state;
    if (exchange == NULL) {
        exchange = *state = exchange_new(context, connection, path, method);
        Request *request = &exchange->request;
        bool can_drain = request_header(request, "Expect") == NULL &&
                         announced_size(request) / DRAINED_BODIES <= settings()->max_body;
        return admit(context, exchange, &exchange->refusal) || can_drain ? MHD_YES
                                                                         : perform(exchange);
    }
    if (*length == 0) {
        return perform(exchange);
    }
    exchange->request.size += (int64_t)*length;
    if (exchange->refusal == NULL) {
        receive(exchange, bytes, *length, &exchange->refusal);
    }
    *length = 0;
    int64_t most = is_spooled(&exchange->request) ? settings()->max_upload : 0;
    return (exchange->request.size - most) / DRAINED_BODIES <= settings()->max_body ? MHD_YES
                                                                                    : MHD_NO;
}

static void count_client(void *context, struct MHD_Connection *connection, void **visitor,
                         enum MHD_ConnectionNotificationCode event)
{
    Listener *listener = context;
    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        *visitor = crowd_enter(
            listener->crowd,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    } else {
        crowd_leave(listener->crowd, *visitor);
    }
}

Listener *listener_start(const Core *core, Descriptor socket, bool is_local, GError **error)
{
    g_autofree Listener *listener = g_new0(Listener, 1);
    listener->core = core;
    listener->socket = socket;
    listener->is_local = is_local;
    listener->crowd = crowd_new(core->metrics);
    listener->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        handle, listener, MHD_OPTION_LISTEN_SOCKET, socket, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)settings()->max_connections + SPARE_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_CONNECTION_MEMORY_LIMIT, (size_t)256 << 10,
        MHD_OPTION_NOTIFY_COMPLETED, exchange_free, listener, MHD_OPTION_NOTIFY_CONNECTION,
        count_client, listener, MHD_OPTION_END);
    if (listener->daemon == NULL) {
        crowd_free(listener->crowd);
        return fail_null(error, ERROR_INTERNAL, "The HTTP server cannot start.");
    }
    return g_steal_pointer(&listener);
}

bool listener_is_busy(const Listener *listener)
{
    struct pollfd waiting = {.fd = listener->socket, .events = POLLIN};
    return poll(&waiting, 1, 0) > 0 || !crowd_is_empty(listener->crowd);
}

void listener_finish(Listener *listener, int64_t deadline)
{
    listener->is_closing = true;
    while (crowd_is_being_served(listener->crowd) && g_get_monotonic_time() < deadline) {
        g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    }
}

void listener_stop(Listener *listener)
{
    MHD_stop_daemon(listener->daemon);
    crowd_free(listener->crowd);
    g_free(listener);
}
