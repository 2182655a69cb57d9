#include "server/care/backup.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/care/doctor.h"
#include "server/catalog/spool.h"
#include "server/catalog/sqlite.h"

enum {
    CHUNK_SIZE = 256 << 10,
};

struct Backup {
    const Catalog *catalog;
    BucketCaller caller;
    Lease *lease;
    json_t *files; /* those after the catalog */
    size_t next;
    Descriptor file; /* the one that is being added */

    struct archive *archive;
    GByteArray *ready; /* what the library has written, and nobody has read yet */
    bool has_ended;
    char chunk[CHUNK_SIZE];
};

static la_ssize_t keep_bytes(struct archive *archive, void *ready, const void *bytes, size_t length)
{
    g_byte_array_append(ready, bytes, (guint)length);
    return (la_ssize_t)length;
}

static bool fail_archive(const Backup *backup, GError **error)
{
    return fail(error, ERROR_INTERNAL, "The backup cannot be made: %s.",
                archive_error_string(backup->archive));
}

static bool refuse(const char *file, const char *fault, GError **error)
{
    return fail(error, ERROR_CONFLICT,
                "No backup was made, because the file %s %s. `millrace doctor` tells more.", file,
                fault);
}

static bool check_files(const Backup *backup, GError **error)
{
    g_autoptr(json_t) listing = NULL;
    JSON_EACH (file, backup->files) {
        const char *key = json_text(file, "key");
        if (key != NULL && listing == NULL) {
            listing = bucket_list(backup->caller, error);
            TRY(listing != NULL || fail_within(error, "No backup was made. "));
        }
        const char *path = json_text(file, "path");
        const char *fault = key != NULL ? bucket_file_fault(listing, file)
                                        : snapshot_file_fault(path, json_int(file, "bytes"));
        TRY(fault == NULL || refuse(key != NULL ? key : path, fault, error));
    }
    return true;
}

static bool list_files(Backup *backup, const char *copy_path, GError **error)
{
    g_autoptr(Sqlite) copy = sqlite_open(copy_path, true, error);
    TRY(copy);
    backup->files = sqlite_query(copy,
                                 "SELECT DISTINCT name, bytes, key, '" STORE_AREA
                                 "/' || name AS entry FROM snapshot_files",
                                 NULL, error);
    TRY(backup->files);
    g_autoptr(json_t) held = json_pack("{s[]}", "files");
    JSON_EACH (file, backup->files) {
        const char *area = json_text(file, "key") != NULL ? CACHE_AREA : STORE_AREA;
        g_autofree char *path = catalog_path(backup->catalog, area, json_text(file, "name"));
        json_set_text(file, "path", path);
        json_array_append(json_member(held, "files"), json_member(file, "path"));
    }
    lease_narrow(backup->lease, held);
    return check_files(backup, error) &&
           sqlite_script(
               copy,
               "PRAGMA journal_mode = OFF;"
               "UPDATE snapshot_files SET key = NULL WHERE key IS NOT NULL;"
               "DELETE FROM dropped_objects; DELETE FROM dropped_files; DELETE FROM bucket",
               error);
}

/* Once it is open, a copy in the cache may be evicted. */
static bool open_file(Backup *backup, const json_t *file, GError **error)
{
    const char *path = json_text(file, "path");
    backup->file = open(path, O_RDONLY | O_CLOEXEC);
    if (json_text(file, "key") == NULL) {
        return backup->file >= 0 || fail_errno(error, "Cannot read %s", path);
    }
    struct stat status;
    if (backup->file >= 0 && fstat(backup->file, &status) == 0 &&
        status.st_size == json_int(file, "bytes")) {
        return true;
    }
    descriptor_close(&backup->file);
    json_t *request = json_pack("{ss sO}", "job", "store_download", "object", file);
    g_autoptr(json_t) result = bucket_ask(backup->caller, request, &backup->file, error);
    return result != NULL;
}

/* `file` has the `entry` that it is to be, its `path`, and perhaps a `key` and `bytes`. */
static bool begin_entry(Backup *backup, const json_t *file, GError **error)
{
    TRY(open_file(backup, file, error));
    struct stat status;
    TRY(fstat(backup->file, &status) == 0 ||
        fail_errno(error, "Cannot read a file for the backup"));
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, json_text(file, "entry"));
    archive_entry_set_mode(entry, AE_IFREG | 0600);
    archive_entry_set_size(entry, status.st_size);
    archive_entry_set_mtime(entry, status.st_mtime, 0);
    int outcome = archive_write_header(backup->archive, entry);
    archive_entry_free(entry);
    return outcome == ARCHIVE_OK || fail_archive(backup, error);
}

static json_t *describe_file(const char *entry, const char *path)
{
    return json_pack("{ss so}", "entry", entry, "path", json_from_text(path));
}

static bool begin_with_catalog(Backup *backup, GError **error)
{
    /* In the spool, so that a copy which a crash leaves behind is swept. */
    g_autofree char *id = spool_new_id();
    g_autofree char *copy = spool_path(backup->catalog, 0, id);
    g_autoptr(json_t) file = describe_file(CATALOG_FILE, copy);
    bool has_begun = catalog_copy(backup->catalog, copy, error) &&
                     list_files(backup, copy, error) && begin_entry(backup, file, error);
    unlink(copy);
    return has_begun;
}

Backup *backup_begin(BucketCaller caller, bool with_key, GError **error)
{
    const Services *services = caller.services;
    g_autoptr(Backup) backup = g_new0(Backup, 1);
    backup->catalog = services->catalog;
    backup->lease = lease_begin(services->leases);
    lease_forgo_cache(backup->lease);
    backup->caller = caller;
    backup->file = -1;
    backup->ready = g_byte_array_new();

    /* Parquet is compressed already. */
    backup->archive = archive_write_new();
    archive_write_set_format_zip(backup->archive);
    archive_write_zip_set_compression_store(backup->archive);
    archive_write_set_bytes_per_block(backup->archive, 0);
    TRY(archive_write_open(backup->archive, backup->ready, NULL, keep_bytes, NULL) == ARCHIVE_OK ||
        fail_archive(backup, error));
    TRY(begin_with_catalog(backup, error));
    if (with_key) {
        g_autofree char *key = catalog_path(services->catalog, VAULT_KEY_FILE, NULL);
        json_array_insert_new(backup->files, 0, describe_file(VAULT_KEY_FILE, key));
    }
    return g_steal_pointer(&backup);
}

static bool advance(Backup *backup, GError **error)
{
    ssize_t length = read(backup->file, backup->chunk, sizeof backup->chunk);
    TRY(length >= 0 || fail_errno(error, "Cannot read a file for the backup"));
    if (length > 0) {
        return archive_write_data(backup->archive, backup->chunk, length) == length ||
               fail_archive(backup, error);
    }
    descriptor_close(&backup->file);
    const json_t *file = json_array_get(backup->files, backup->next++);
    if (file == NULL) {
        backup->has_ended = true;
        return archive_write_close(backup->archive) == ARCHIVE_OK || fail_archive(backup, error);
    }
    return begin_entry(backup, file, error);
}

bool backup_read(Backup *backup, void *buffer, size_t room, size_t *length, GError **error)
{
    while (backup->ready->len < room && !backup->has_ended) {
        TRY(advance(backup, error));
    }
    *length = MIN(room, backup->ready->len);
    memcpy(buffer, backup->ready->data, *length);
    g_byte_array_remove_range(backup->ready, 0, (guint)*length);
    return true;
}

void backup_free(Backup *backup)
{
    archive_write_free(backup->archive);
    g_byte_array_unref(backup->ready);
    descriptor_close(&backup->file);
    json_decref(backup->files);
    lease_end(backup->lease);
    g_free(backup);
}
