#include "server/server.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <gio/gunixsocketaddress.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "common/data_folder.h"
#include "common/settings.h"
#include "server/api/http.h"
#include "server/automation/automator.h"
#include "server/automation/review.h"
#include "server/care/keeper.h"
#include "server/care/restore.h"
#include "server/catalog/spool.h"

#define LOCK_FILE "millrace.lock"
#define TEMPORARY_MARK "temporary"

enum {
    DEFAULT_PORT = 8420,
    BACKLOG = 1024,
};

struct Server {
    Core core;
    Automator *automator;
    Keeper *keeper;
    Descriptor folder;
    Descriptor lock;
    char *socket_path; /* while it is ours */
    Listener *local;
    Listener *network;
};

/* Root could open it, but would leave files in it that the owner's server cannot use. */
static bool check_owner(Descriptor lock, const char *folder, GError **error)
{
    struct stat status;
    if (geteuid() == 0 && fstat(lock, &status) == 0 && status.st_uid != 0) {
        return fail(error, ERROR_FORBIDDEN,
                    "The data folder %s is another user's. Start its server, or run this as that "
                    "user: sudo -u '#%u' millrace …",
                    folder, status.st_uid);
    }
    return true;
}

static bool take_lock(Server *server, const char *folder, bool is_temporary, GError **error)
{
    server->lock = openat(server->folder, LOCK_FILE, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    TRY(server->lock >= 0 || fail_errno(error, "Cannot write to the data folder %s", folder));
    if (flock(server->lock, LOCK_EX | LOCK_NB) != 0) {
        TRY(errno == EWOULDBLOCK || fail_errno(error, "Cannot lock the data folder %s", folder));
        error_set(error, ERROR_IN_USE, NULL,
                  "Another millrace has the data folder %s open. Stop it, or give this one its own "
                  "with --data.",
                  folder);
        if (lseek(server->lock, 0, SEEK_END) > 0) {
            error_attach(error, TEMPORARY_MARK, json_true());
        }
        return false;
    }
    TRY(check_owner(server->lock, folder, error));
    /* The mark is the file's length, which takes no room on a full disk. */
    return ftruncate(server->lock, is_temporary ? 1 : 0) == 0 ||
           fail_errno(error, "Cannot write to the data folder %s", folder);
}

/* A new catalog would know none of the snapshots' files, and they would be swept. */
static bool check_catalog_is_there(const char *folder, GError **error)
{
    g_autofree char *catalog = g_build_filename(folder, CATALOG_FILE, NULL);
    g_autofree char *store = g_build_filename(folder, STORE_AREA, NULL);
    g_autoptr(GDir) files = file_size(catalog) <= 0 ? g_dir_open(store, 0, NULL) : NULL;
    if (files != NULL && g_dir_read_name(files) != NULL) {
        return fail(error, ERROR_CONFLICT,
                    "The data folder %s has snapshots, but has lost its " CATALOG_FILE ". Put that "
                    "back, or move the folder aside and restore a backup.",
                    folder);
    }
    return true;
}

static bool open_services(Services *services, const char *folder, GError **error)
{
    TRY(check_catalog_is_there(folder, error));
    TRY(services->catalog = catalog_open(folder, error));
    TRY(services->vault = vault_open(services->catalog, error));
    services->leases = leases_new();
    TRY(services->store = store_open(services->catalog, services->leases, error));
    TRY(spool_prepare(services->catalog, error));
    return true;
}

static GSocket *listen_at(GSocketAddress *address, GError **error)
{
    g_autoptr(GSocket) socket =
        g_socket_new(g_socket_address_get_family(address), G_SOCKET_TYPE_STREAM,
                     G_SOCKET_PROTOCOL_DEFAULT, error);
    TRY(socket);
    g_socket_set_listen_backlog(socket, BACKLOG);
    TRY(g_socket_bind(socket, address, TRUE, error) && g_socket_listen(socket, error));
    return g_steal_pointer(&socket);
}

static Listener *serve_on(Server *server, GSocket *socket, bool is_local, GError **error)
{
    Descriptor own = fcntl(g_socket_get_fd(socket), F_DUPFD_CLOEXEC, 0);
    TRY(own >= 0 || fail_errno(error, "Cannot listen"));
    return listener_start(&server->core, own, is_local, error);
}

static bool listen_locally(Server *server, GError **error)
{
    server->socket_path = data_folder_socket(server->folder);
    g_unlink(server->socket_path);
    g_autoptr(GSocketAddress) address = g_unix_socket_address_new(server->socket_path);
    /* Whoever can connect is the administrator, so the socket is never open to others. */
    mode_t mask = umask(0077);
    g_autoptr(GSocket) socket = listen_at(address, error);
    umask(mask);
    TRY(socket);
    server->local = serve_on(server, socket, true, error);
    return server->local != NULL;
}

static GSocket *listen_on_network(Server *server, const char *listen, GError **error)
{
    g_autoptr(GSocketConnectable) named = g_network_address_parse(listen, DEFAULT_PORT, error);
    TRY(named);
    g_autoptr(GSocketAddressEnumerator) addresses = g_socket_connectable_enumerate(named);
    g_autoptr(GSocketAddress) address = g_socket_address_enumerator_next(addresses, NULL, error);
    TRY(address);
    g_autoptr(GSocket) socket = listen_at(address, error);
    TRY(socket);
    g_autoptr(GSocketAddress) bound = g_socket_get_local_address(socket, error);
    TRY(bound);
    server->core.url = g_uri_join(
        G_URI_FLAGS_NONE, "http", NULL, g_network_address_get_hostname((GNetworkAddress *)named),
        g_inet_socket_address_get_port((GInetSocketAddress *)bound), "", NULL, NULL);
    return g_steal_pointer(&socket);
}

static bool start(Server *server, const char *data_folder, const char *listen, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(data_folder, NULL);
    server->folder = data_folder_open(folder, error);
    TRY(server->folder >= 0 && take_lock(server, folder, listen == NULL, error));
    g_autoptr(GSocket) socket = listen != NULL ? listen_on_network(server, listen, error) : NULL;
    TRY(listen == NULL || socket != NULL ||
        fail_within(error, "Cannot listen at %s; --listen HOST:PORT chooses another place. ",
                    listen));

    Core *core = &server->core;
    Services *services = &core->services;
    TRY(open_services(services, folder, error));
    TRY(services->workers = workers_open(services->catalog, listen != NULL, error));
    services->desk = desk_new(services->workers);
    services->bucket_desk = desk_new(services->workers);
    services->model_desk = desk_new(services->workers);
    core->doorman = doorman_new();
    core->metrics = metrics_new();
    TRY(core->runner = runner_start(services, error));
    services->review_saves = saves_review;
    TRY(server->automator = automator_start(services, core->runner, listen != NULL, error));
    TRY(server->keeper = keeper_start(services, listen != NULL, error));
    TRY(listen_locally(server, error));
    return socket == NULL || (server->network = serve_on(server, socket, false, error)) != NULL;
}

Server *server_start(const char *data_folder, const char *listen, GError **error)
{
    Server *server = g_new0(Server, 1);
    server->folder = -1;
    server->lock = -1;
    if (!start(server, data_folder, listen, error)) {
        server_stop(server);
        return NULL;
    }
    return server;
}

const char *server_url(const Server *server)
{
    return server->core.url;
}

static void await_idleness(Server *server)
{
    /* Twice in a row, since a client is not counted while it is being accepted. */
    int quiet = 0;
    for (int turn = 1; quiet < 2; turn = MIN(turn + 1, 50)) {
        g_usleep((gulong)turn * G_TIME_SPAN_MILLISECOND);
        bool is_idle = !listener_is_busy(server->local) && automator_is_idle(server->automator);
        quiet = is_idle ? quiet + 1 : 0;
    }
}

static void remove_socket(Server *server)
{
    g_autofree char *path = g_steal_pointer(&server->socket_path);
    if (path != NULL) {
        g_unlink(path);
    }
}

void server_drain(Server *server)
{
    keeper_await_first_sweep(server->keeper);
    await_idleness(server);
    remove_socket(server);
    await_idleness(server);
}

void server_stop(Server *server)
{
    Core *core = &server->core;
    int64_t deadline = g_get_monotonic_time() + settings()->drain_time * G_TIME_SPAN_SECOND;
    if (core->runner != NULL) {
        runner_drain(core->runner, deadline);
    }
    remove_socket(server);
    if (core->runner != NULL) {
        runner_stop(core->runner);
    }
    g_clear_pointer(&server->automator, automator_stop);
    if (server->network != NULL) {
        listener_finish(server->network, deadline);
        listener_finish(server->local, deadline);
    }
    g_clear_pointer(&server->network, listener_stop);
    g_clear_pointer(&server->local, listener_stop);
    g_clear_pointer(&server->keeper, keeper_stop);
    g_clear_pointer(&core->runner, runner_free);
    g_clear_pointer(&core->metrics, metrics_free);
    g_clear_pointer(&core->doorman, doorman_free);
    g_clear_pointer(&core->services.desk, desk_free);
    g_clear_pointer(&core->services.bucket_desk, desk_free);
    g_clear_pointer(&core->services.model_desk, desk_free);
    g_clear_pointer(&core->services.workers, workers_close);
    g_clear_pointer(&core->services.store, store_close);
    g_clear_pointer(&core->services.leases, leases_free);
    g_clear_pointer(&core->services.vault, vault_close);
    g_clear_pointer(&core->services.catalog, catalog_close);
    descriptor_close(&server->lock);
    descriptor_close(&server->folder);
    g_free(core->url);
    g_free(server);
}

json_t *server_restore(const char *data_folder, int backup, const char *name, GError **error)
{
    g_autofree char *folder = g_canonicalize_filename(data_folder, NULL);
    Server holder = {.folder = data_folder_open(folder, error), .lock = -1};
    json_t *report = holder.folder >= 0 && take_lock(&holder, folder, true, error)
                         ? restore_into(folder, backup, name, error)
                         : NULL;
    descriptor_close(&holder.lock);
    descriptor_close(&holder.folder);
    return report;
}
