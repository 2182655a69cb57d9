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
    Lease *lease;
    json_t *names; /* of the entries after the catalog's, which are also their paths */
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

static bool begin_entry(Backup *backup, const char *name, const char *path, GError **error)
{
    struct stat status;
    backup->file = open(path, O_RDONLY | O_CLOEXEC);
    if (backup->file < 0 || fstat(backup->file, &status) != 0) {
        return fail_errno(error, "Cannot read %s", path);
    }
    struct archive_entry *entry = archive_entry_new();
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0600);
    archive_entry_set_size(entry, status.st_size);
    archive_entry_set_mtime(entry, status.st_mtime, 0);
    int outcome = archive_write_header(backup->archive, entry);
    archive_entry_free(entry);
    return outcome == ARCHIVE_OK || fail_archive(backup, error);
}

static bool list_files(Backup *backup, const char *copy_path, GError **error)
{
    g_autoptr(Sqlite) copy = sqlite_open(copy_path, false, error);
    TRY(copy);
    g_autoptr(json_t) files =
        sqlite_query(copy, "SELECT DISTINCT name, bytes FROM snapshot_files", NULL, error);
    TRY(files);
    g_autoptr(json_t) paths = json_array();
    JSON_EACH (file, files) {
        g_autofree char *path = catalog_path(backup->catalog, STORE_AREA, json_text(file, "name"));
        const char *fault = snapshot_file_fault(path, json_int(file, "bytes"));
        if (fault != NULL) {
            return fail(error, ERROR_CONFLICT,
                        "No backup was made, because the file %s %s. `millrace doctor` tells more.",
                        path, fault);
        }
        json_array_append_new(paths, json_from_text(path));
        json_array_append_new(backup->names,
                              json_sprintf(STORE_AREA "/%s", json_text(file, "name")));
    }
    g_autoptr(json_t) held = json_pack("{sO}", "files", paths);
    lease_narrow(backup->lease, held);
    return true;
}

static bool begin_with_catalog(Backup *backup, GError **error)
{
    /* In the spool, so that a copy which a crash leaves behind is swept. */
    g_autofree char *id = spool_new_id();
    g_autofree char *copy = spool_path(backup->catalog, 0, id);
    bool has_begun = catalog_copy(backup->catalog, copy, error) &&
                     list_files(backup, copy, error) &&
                     begin_entry(backup, CATALOG_FILE, copy, error);
    unlink(copy);
    return has_begun;
}

Backup *backup_begin(const Services *services, bool with_key, GError **error)
{
    g_autoptr(Backup) backup = g_new0(Backup, 1);
    backup->catalog = services->catalog;
    backup->lease = lease_begin(services->leases);
    backup->names = with_key ? json_pack("[s]", VAULT_KEY_FILE) : json_array();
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
    const char *name = json_string_value(json_array_get(backup->names, backup->next++));
    if (name == NULL) {
        backup->has_ended = true;
        return archive_write_close(backup->archive) == ARCHIVE_OK || fail_archive(backup, error);
    }
    g_autofree char *path = catalog_path(backup->catalog, name, NULL);
    return begin_entry(backup, name, path, error);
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
    json_decref(backup->names);
    lease_end(backup->lease);
    g_free(backup);
}
