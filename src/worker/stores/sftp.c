/* An SFTP server. A relative path starts at the login folder. */
#include <fcntl.h>

#include "worker/stores/driver.h"
#include "worker/stores/sftp_packets.h"
#include "worker/stores/ssh_login.h"

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(sftp_attributes, sftp_attributes_free, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(sftp_dir, sftp_closedir, NULL)
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(sftp_file, sftp_close, NULL)

typedef struct {
    ssh_session ssh;
    sftp_session sftp;
} Server;

static sftp_session session_of(const Store *store)
{
    return ((Server *)store->state)->sftp;
}

static bool fail_with(const Store *store, int status, const char *verb, const char *path,
                      GError **error)
{
    static const char *const reasons[] = {
        [SSH_FX_NO_SUCH_FILE] = "there is no such file or folder",
        [SSH_FX_PERMISSION_DENIED] = "permission denied",
        [SSH_FX_FAILURE] = "it fails, as for a full disk or a folder of that name",
        [SSH_FX_BAD_MESSAGE] = "the server does not take the request or the name",
        [SSH_FX_CONNECTION_LOST] = "the connection was lost",
        [SSH_FX_OP_UNSUPPORTED] = "the server cannot do that",
    };
    const Server *server = store->state;
    status = ssh_is_connected(server->ssh) ? status : SSH_FX_CONNECTION_LOST;
    const char *reason = (size_t)status < G_N_ELEMENTS(reasons) ? reasons[status] : NULL;
    g_autofree char *address = store_locate(store, path);
    return fail(error, ERROR_REMOTE, "SFTP: cannot %s %s: %s.", verb, address,
                reason ?: ssh_get_error(server->ssh));
}

static bool fail_at(const Store *store, const char *verb, const char *path, GError **error)
{
    return fail_with(store, sftp_get_error(session_of(store)), verb, path, error);
}

/* libssh keeps the last status that it got, even if the connection broke since. */
static bool was_missing(const Store *store)
{
    const Server *server = store->state;
    return sftp_get_error(server->sftp) == SSH_FX_NO_SUCH_FILE && ssh_is_connected(server->ssh) &&
           !ssh_channel_is_eof(server->sftp->channel);
}

static bool open_server(Store *store, GError **error)
{
    Server *server = store->state = g_new(Server, 1);
    *server = (Server){ssh_new()};
    store->address = g_strconcat("sftp://", json_text(store->connection, "host"), NULL);
    TRY(ssh_login(server->ssh, store->connection, error));
    server->sftp = sftp_new(server->ssh);
    return (server->sftp != NULL && sftp_init(server->sftp) == SSH_OK) ||
           fail(error, ERROR_REMOTE, "SFTP: the login works, but the server gives no SFTP: %s",
                ssh_get_error(server->ssh));
}

static void close_server(Store *store)
{
    Server *server = store->state;
    g_clear_pointer(&server->sftp, sftp_free);
    ssh_disconnect(server->ssh);
    ssh_free(server->ssh);
    g_free(server);
}

static char *test_server(Store *store, GError **error)
{
    g_autofree char *home = sftp_canonicalize_path(session_of(store), ".");
    TRY(home != NULL || fail_at(store, "find", "", error));
    return g_strdup_printf("Logged in. Relative paths start at %s.", home);
}

static bool list_below(Store *store, const Listing *listing, const char *below, int depth,
                       GError **error);

/* A link counts if it leads to a file. One to a folder could lead in a circle. */
static bool visit_entry(Store *store, const Listing *listing, const char *name,
                        sftp_attributes entry, int depth, GError **error)
{
    if (entry->type == SSH_FILEXFER_TYPE_DIRECTORY) {
        return depth >= listing->depth || list_below(store, listing, name, depth + 1, error);
    }
    g_auto(sftp_attributes) target = NULL;
    if (entry->type != SSH_FILEXFER_TYPE_REGULAR) {
        g_autofree char *path = store_join(listing->folder, name);
        entry = target = sftp_stat(session_of(store), path);
    }
    if (entry == NULL || entry->type != SSH_FILEXFER_TYPE_REGULAR) {
        return true;
    }
    StoreEntry file = {name, (int64_t)entry->size, (Instant)entry->mtime * G_USEC_PER_SEC};
    return listing->visit(listing->state, &file, error);
}

static bool list_below(Store *store, const Listing *listing, const char *below, int depth,
                       GError **error)
{
    g_autofree char *path = store_join(listing->folder, below);
    g_auto(sftp_dir) folder = sftp_opendir(session_of(store), *path != '\0' ? path : ".");
    if (folder == NULL) {
        return was_missing(store) || fail_at(store, "list", path, error);
    }
    for (;;) {
        TRY(job_check(store->job, error));
        g_auto(sftp_attributes) entry = sftp_readdir(session_of(store), folder);
        if (entry == NULL) {
            return sftp_dir_eof(folder) || fail_at(store, "list", path, error);
        }
        g_autofree char *name = store_join(below, entry->name);
        TRY(g_str_equal(entry->name, ".") || g_str_equal(entry->name, "..") ||
            visit_entry(store, listing, name, entry, depth, error));
    }
}

static bool list_server(Store *store, const Listing *listing, GError **error)
{
    return list_below(store, listing, "", 1, error);
}

static bool get_file(Store *store, const char *path, Descriptor to, GError **error)
{
    g_auto(sftp_file) file = sftp_open(session_of(store), path, O_RDONLY, 0);
    if (file == NULL) {
        return was_missing(store) ? store_fail_missing(store, path, error)
                                  : fail_at(store, "read", path, error);
    }
    int status = SSH_FX_OK;
    TRY(sftp_download(store->job, file, to, &status, error));
    return status == SSH_FX_OK || fail_with(store, status, "read", path, error);
}

static bool exists(const Store *store, const char *path)
{
    g_auto(sftp_attributes) attributes = sftp_stat(session_of(store), path);
    return attributes != NULL;
}

static bool make_folder(const Store *store, const char *folder, GError **error)
{
    if (g_str_equal(folder, ".") || g_str_equal(folder, "/") || exists(store, folder)) {
        return true;
    }
    g_autofree char *parent = g_path_get_dirname(folder);
    TRY(make_folder(store, parent, error));
    if (sftp_mkdir(session_of(store), folder, 0777) == SSH_OK) {
        return true;
    }
    int status = sftp_get_error(session_of(store));
    return exists(store, folder) || fail_with(store, status, "make the folder", folder, error);
}

static bool write_hidden(Store *store, const char *path, const char *hidden, Descriptor from,
                         GError **error)
{
    sftp_session sftp = session_of(store);
    g_auto(sftp_file) file = sftp_open(sftp, hidden, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    TRY(file != NULL || fail_at(store, "write", path, error));
    int status = SSH_FX_OK;
    TRY(sftp_upload(store->job, file, from, &status, error));
    TRY(status == SSH_FX_OK || fail_with(store, status, "write", path, error));
    if (sftp_extension_supported(sftp, "fsync@openssh.com", "1") && sftp_fsync(file) != 0 &&
        sftp_get_error(sftp) == SSH_FX_FAILURE) {
        return fail_at(store, "save", path, error);
    }
    return sftp_close(g_steal_pointer(&file)) == SSH_OK || fail_at(store, "write", path, error);
}

static char *hidden_beside(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = store_hidden_name();
    return store_join(folder, name);
}

/* A plain rename may not replace. So the old file steps aside, and comes back on a failure. */
static bool replace_in_steps(Store *store, const char *hidden, const char *path, GError **error)
{
    sftp_session sftp = session_of(store);
    g_auto(sftp_attributes) old = sftp_stat(sftp, path);
    if (old != NULL && old->type == SSH_FILEXFER_TYPE_DIRECTORY) {
        return fail_with(store, SSH_FX_FAILURE, "replace", path, error);
    }
    g_autofree char *aside = hidden_beside(path);
    TRY(old == NULL || sftp_rename(sftp, path, aside) == SSH_OK ||
        fail_at(store, "replace", path, error));
    if (sftp_rename(sftp, hidden, path) == SSH_OK) {
        (void)(old != NULL && sftp_unlink(sftp, aside));
        return true;
    }
    fail_at(store, "write", path, error);
    if (old != NULL && sftp_rename(sftp, aside, path) != SSH_OK) {
        g_prefix_error(error, "The old file is now named %s. ", aside);
    }
    return false;
}

static bool move_into_place(Store *store, const char *hidden, const char *path, StoreMode mode,
                            GError **error)
{
    sftp_session sftp = session_of(store);
    if (mode == STORE_REPLACE) {
        return sftp_rename_over(sftp, hidden, path) == SSH_FX_OK ||
               replace_in_steps(store, hidden, path, error);
    }
    if (!exists(store, path) && sftp_rename(sftp, hidden, path) == SSH_OK) {
        return true;
    }
    int status = sftp_get_error(sftp);
    return exists(store, path) ? store_fail_taken(store, path, error)
                               : fail_with(store, status, "write", path, error);
}

static bool put_file(Store *store, const char *path, Descriptor from, StoreMode mode,
                     GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    TRY(make_folder(store, folder, error));
    g_autofree char *hidden = hidden_beside(path);
    if (write_hidden(store, path, hidden, from, error) &&
        move_into_place(store, hidden, path, mode, error)) {
        return true;
    }
    sftp_unlink(session_of(store), hidden);
    return false;
}

const StoreDriver sftp_store = {
    .type = "sftp",
    .takes_any_path = true,
    .open = open_server,
    .close = close_server,
    .test = test_server,
    .list = list_server,
    .get = get_file,
    .put = put_file,
};
