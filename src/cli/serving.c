#include "cli/serving.h"

#include <gio/gio.h>

#include "cli/interrupt.h"
#include "cli/output/terminal.h"
#include "common/log.h"
#include "common/settings.h"
#include "server/server.h"

enum {
    RETRY_INTERVAL = 50 * G_TIME_SPAN_MILLISECOND,
    ATTEMPTS_AFTER_A_CRASH = 20,
    ATTEMPTS_BEFORE_A_NOTICE = 20,
};

/* Another command may have the folder for as long as its runs take. A server that was killed while
 * it started a worker leaves its lock and its port with that child, until the child's exec. */
static bool may_come_free(const GError *refusal, int attempt)
{
    bool is_held = error_code(refusal) == ERROR_IN_USE ||
                   g_error_matches(refusal, G_IO_ERROR, G_IO_ERROR_ADDRESS_IN_USE);
    return error_attachment(refusal, "temporary") != NULL ||
           (is_held && attempt < ATTEMPTS_AFTER_A_CRASH);
}

static Server *start_when_free(const char *data_folder, const char *listen, GError **error)
{
    for (int attempt = 1;; attempt++) {
        g_autoptr(GError) refusal = NULL;
        Server *server = server_start(data_folder, listen, &refusal);
        if (server != NULL) {
            return server;
        }
        if (!may_come_free(refusal, attempt) || interrupt_has_arrived()) {
            g_propagate_error(error, g_steal_pointer(&refusal));
            return NULL;
        }
        if (attempt == ATTEMPTS_BEFORE_A_NOTICE) {
            print_line(stderr, "Waiting for another command to finish with %s.", data_folder);
        }
        g_usleep(RETRY_INTERVAL);
    }
}

/* JSON null once an administrator has a password, and on a full disk. */
static json_t *first_link(Client *client, GError **error)
{
    g_autoptr(json_t) session = client_call(client, CALL("GET", "/api/session"), error);
    TRY(session);
    if (!json_flag(session, "needs_setup")) {
        return json_null();
    }
    int64_t admin = json_int(json_member(session, "user"), "id");
    json_t *link = client_call(client, CALL("POST", "/api/users/{id}/link", admin), error);
    if (link == NULL && error_code(*error) == ERROR_DISK) {
        g_warning("No link for the first password was made. %s", (*error)->message);
        g_clear_error(error);
        return json_null();
    }
    return link;
}

static bool announce(Invocation *invocation, const Server *server, GError **error)
{
    g_autoptr(json_t) link = first_link(invocation->client, error);
    client_disconnect(invocation->client);
    TRY(link);
    json_t *answer =
        json_pack("{ss ss?}", "url", server_url(server), "link", json_text(link, "url"));
    invocation_confirm(invocation, answer, "Millrace is serving at %s", server_url(server));
    if (json_is_object(link) && !invocation->wants_json) {
        print_line(stdout, "To sign in as \"admin\", choose a password at this one-time link:");
        print_line(stdout, "  %s", json_text(link, "url"));
    }
    fflush(stdout);
    return true;
}

bool serve_until_interrupted(Invocation *invocation, GError **error)
{
    const char *given = json_text_or(invocation->options, "listen", DEFAULT_LISTEN);
    bool is_port = given[strspn(given, "0123456789")] == '\0';
    g_autofree char *listen = g_strconcat(is_port ? DEFAULT_HOST ":" : "", given, NULL);
    client_disconnect(invocation->client);
    TRY(log_start(error));
    interrupt_catch();
    Server *server = start_when_free(invocation->address.data_folder, listen, error);
    TRY(server);
    log_event(LEVEL_INFO, "server.start",
              json_pack("{ss ss}", "version", MILLRACE_VERSION, "url", server_url(server)));
    bool is_announced = announce(invocation, server, error);
    if (is_announced) {
        interrupt_wait();
    }
    log_event(LEVEL_INFO, "server.drain",
              json_pack("{sI}", "seconds", (json_int_t)settings()->drain_time));
    server_stop(server);
    log_event(LEVEL_INFO, "server.stop", json_object());
    return is_announced;
}
