/* A folder of this machine. Whatever is opened is then asked where it really is, so that no link
 * leads out of the root, even one that is made meanwhile. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include "common/faults.h"
#include "worker/stores/driver.h"

enum {
    COPY_BYTES = 16 << 20,
    LOCK_POLL_MICROSECONDS = 20000,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(DIR, closedir)

typedef struct {
    Descriptor root;
    Descriptor lock;
} Local;

static char *descriptor_link(Descriptor descriptor)
{
    return g_strdup_printf("/proc/self/fd/%d", descriptor);
}

static char *real_path(Descriptor descriptor)
{
    g_autofree char *link = descriptor_link(descriptor);
    return g_file_read_link(link, NULL);
}

static bool is_inside(const Store *store, Descriptor descriptor)
{
    g_autofree char *path = real_path(descriptor);
    g_autofree char *place = g_strconcat(path != NULL ? path : "", "/", NULL);
    g_autofree char *root = g_build_path("/", store->address, "/", NULL);
    return path != NULL && g_str_has_prefix(place, root);
}

/* Like openat, but what lies outside the root is never opened: that is EXDEV. */
static Descriptor open_inside(const Store *store, Descriptor folder, const char *path, int flags)
{
    g_auto(Descriptor) place = openat(folder, *path != '\0' ? path : ".", O_PATH | O_CLOEXEC);
    if (place < 0) {
        return -1;
    }
    if (!is_inside(store, place)) {
        errno = EXDEV;
        return -1;
    }
    g_autofree char *link = descriptor_link(place);
    return open(link, flags | O_CLOEXEC | O_NONBLOCK);
}

static bool fail_at(const Store *store, const char *verb, const char *path, GError **error)
{
    int cause = errno;
    g_autofree char *address = store_locate(store, path);
    if (cause == EXDEV) {
        return fail(error, ERROR_FORBIDDEN, "%s goes through a link that leaves the folder %s.",
                    address, store->address);
    }
    return fail(error, cause == ENOSPC || cause == EDQUOT ? ERROR_DISK : ERROR_FILE,
                "Cannot %s %s: %s%s.", verb, address, g_strerror(cause),
                cause == ENOSPC ? ". Free some of that disk" : "");
}

static bool open_local(Store *store, GError **error)
{
    const char *root = json_text_or(store->connection, "root", "");
    Local *local = store->state = g_new(Local, 1);
    *local = (Local){-1, -1};
    local->root = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (local->root < 0 || (store->address = real_path(local->root)) == NULL) {
        return fail_field(error, ERROR_FILE, "root", "Cannot open the folder %s: %s.", root,
                          g_strerror(errno));
    }
    return true;
}

static void close_local(Store *store)
{
    Local *local = store->state;
    descriptor_close(&local->root);
    descriptor_close(&local->lock);
    g_free(local);
}

static char *test_local(Store *store, GError **error)
{
    return g_strdup_printf("The folder %s can be read%s.", store->address,
                           access(store->address, W_OK) == 0 ? " and written"
                                                             : ", but not written");
}

/* A link counts if it leads to a file inside the root. One to a folder could lead in a circle. */
static bool stat_entry(const Store *store, Descriptor folder, const char *name, struct stat *status)
{
    TRY(fstatat(folder, name, status, AT_SYMLINK_NOFOLLOW) == 0);
    if (!S_ISLNK(status->st_mode)) {
        return true;
    }
    g_auto(Descriptor) target = open_inside(store, folder, name, O_PATH);
    return target >= 0 && fstat(target, status) == 0 && S_ISREG(status->st_mode);
}

static bool list_below(Store *store, const Listing *listing, const char *below, int depth,
                       GError **error)
{
    TRY(job_check(store->job, error));
    const Local *local = store->state;
    g_autofree char *path = store_join(listing->folder, below);
    Descriptor folder = open_inside(store, local->root, path, O_RDONLY | O_DIRECTORY);
    if (folder < 0) {
        return errno == ENOENT || fail_at(store, "list", path, error);
    }
    g_autoptr(DIR) entries = fdopendir(folder);
    for (const struct dirent *each = NULL; errno = 0, (each = readdir(entries)) != NULL;) {
        struct stat status;
        if (g_str_equal(each->d_name, ".") || g_str_equal(each->d_name, "..") ||
            !stat_entry(store, folder, each->d_name, &status)) {
            continue;
        }
        g_autofree char *name = store_join(below, each->d_name);
        if (S_ISREG(status.st_mode)) {
            Instant time = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
            TRY(listing->visit(listing->state, &(StoreEntry){name, status.st_size, time}, error));
        } else if (S_ISDIR(status.st_mode) && depth < listing->depth) {
            TRY(list_below(store, listing, name, depth + 1, error));
        }
    }
    return errno == 0 || fail_at(store, "list", path, error);
}

static bool list_local(Store *store, const Listing *listing, GError **error)
{
    return list_below(store, listing, "", 1, error);
}

static bool copy_file(Store *store, const char *path, Descriptor from, Descriptor to,
                      GError **error)
{
    for (ssize_t copied = 1; copied > 0;) {
        TRY(job_check(store->job, error));
        copied = TEMP_FAILURE_RETRY(sendfile(to, from, NULL, COPY_BYTES));
        TRY(copied >= 0 || fail_at(store, "copy", path, error));
    }
    return true;
}

static bool get_local(Store *store, const char *path, Descriptor to, GError **error)
{
    const Local *local = store->state;
    g_auto(Descriptor) file = open_inside(store, local->root, path, O_RDONLY);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        return errno == ENOENT ? store_fail_missing(store, path, error)
                               : fail_at(store, "read", path, error);
    }
    if (!S_ISREG(status.st_mode)) {
        g_autofree char *address = store_locate(store, path);
        return fail(error, ERROR_FILE, "%s is not a plain file.", address);
    }
    TRY(disk_require_room(store->job->folder, status.st_size, error));
    return copy_file(store, path, file, to, error);
}

/* Opens the folder that `path` is in, making what is missing of it. Returns -1 on failure. */
static Descriptor make_parent(Store *store, const char *path, GError **error)
{
    const Local *local = store->state;
    g_auto(GStrv) parts = g_strsplit(path, "/", 0);
    Descriptor folder = open_inside(store, local->root, "", O_RDONLY | O_DIRECTORY);
    for (char **part = parts; part[1] != NULL && folder >= 0; part++) {
        g_auto(Descriptor) above = folder;
        bool is_made = mkdirat(above, *part, 0777) == 0;
        bool is_there = is_made ? fsync(above) == 0 : errno == EEXIST;
        folder = is_there ? open_inside(store, above, *part, O_RDONLY | O_DIRECTORY) : -1;
    }
    if (folder < 0) {
        fail_at(store, "write", path, error);
    }
    return folder;
}

static bool move_into_place(Descriptor folder, const char *hidden, const char *name, StoreMode mode)
{
    crash_point("worker.file_written");
    if (mode == STORE_REPLACE) {
        return renameat(folder, hidden, folder, name) == 0;
    }
    /* NFS cannot rename without replacing, but it can link. */
    return renameat2(folder, hidden, folder, name, RENAME_NOREPLACE) == 0 ||
           (errno == EINVAL && linkat(folder, hidden, folder, name, 0) == 0);
}

static bool put_local(Store *store, const char *path, Descriptor from, StoreMode mode,
                      GError **error)
{
    g_auto(Descriptor) folder = make_parent(store, path, error);
    TRY(folder >= 0);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(Descriptor) old = open_inside(store, folder, name, O_PATH);
    TRY(old >= 0 || errno == ENOENT || fail_at(store, "write", path, error));

    g_autofree char *hidden = store_hidden_name();
    g_auto(Descriptor) file = openat(folder, hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    TRY(file >= 0 || fail_at(store, "write", path, error));
    struct stat status;
    if (old >= 0 && fstat(old, &status) == 0) {
        (void)fchmod(file, status.st_mode & 0666);
    }
    bool is_stored = copy_file(store, path, from, file, error);
    if (is_stored && (fsync(file) != 0 || !move_into_place(folder, hidden, name, mode))) {
        is_stored = errno == EEXIST ? store_fail_taken(store, path, error)
                                    : fail_at(store, "write", path, error);
    }
    (void)unlinkat(folder, hidden, 0);
    return is_stored && (fsync(folder) == 0 || fail_at(store, "save", path, error));
}

static bool fill_folder(Store *store, const char *folder, const json_t *files, GError **error)
{
    const char *name = NULL;
    json_t *from = NULL;
    json_object_foreach ((json_t *)files, name, from) {
        g_autofree char *path = store_join(folder, name);
        TRY(store_put(store, path, json_string_value(from), STORE_NEW, error));
    }
    return true;
}

/* Afterwards `hidden` is the old folder, if there was one. */
static bool exchange_folders(Descriptor parent, const char *hidden, const char *name)
{
    struct stat old;
    if (fstatat(parent, name, &old, 0) != 0) {
        return renameat(parent, hidden, parent, name) == 0;
    }
    (void)fchmodat(parent, hidden, old.st_mode & ALLPERMS, 0);
    if (renameat2(parent, hidden, parent, name, RENAME_EXCHANGE) == 0) {
        return true;
    }
    /* NFS cannot exchange, so there the old folder steps aside, and comes back on a failure. */
    g_autofree char *aside = store_hidden_name();
    TRY(errno == EINVAL && renameat(parent, name, parent, aside) == 0);
    bool is_placed = renameat(parent, hidden, parent, name) == 0;
    (void)renameat(parent, aside, parent, is_placed ? hidden : name);
    return is_placed;
}

static bool put_local_folder(Store *store, const char *path, const json_t *files, GError **error)
{
    g_auto(Descriptor) parent = make_parent(store, path, error);
    TRY(parent >= 0);
    g_autofree char *above = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *hidden = store_hidden_name();
    g_autofree char *staging = store_join(above, hidden);
    bool is_stored = fill_folder(store, staging, files, error) &&
                     ((exchange_folders(parent, hidden, name) && fsync(parent) == 0) ||
                      fail_at(store, "write", path, error));

    g_autofree char *link = descriptor_link(parent);
    g_autofree char *unused = store_join(link, hidden);
    file_remove_tree(unused);
    return is_stored;
}

/* The lock is on the folder, because a put replaces the file. */
static bool lock_local(Store *store, const char *path, GError **error)
{
    Local *local = store->state;
    descriptor_close(&local->lock);
    local->lock = make_parent(store, path, error);
    TRY(local->lock >= 0);
    while (flock(local->lock, LOCK_EX | LOCK_NB) != 0) {
        TRY(errno == EWOULDBLOCK || fail_at(store, "lock", path, error));
        TRY(job_check(store->job, error));
        g_usleep(LOCK_POLL_MICROSECONDS);
    }
    return true;
}

const StoreDriver local_store = {
    .type = "local",
    .open = open_local,
    .close = close_local,
    .test = test_local,
    .list = list_local,
    .get = get_local,
    .put = put_local,
    .put_folder = put_local_folder,
    .lock = lock_local,
};
