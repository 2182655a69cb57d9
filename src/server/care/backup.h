/* A consistent copy of a live installation, as a ZIP archive that is laid out like a data folder.
 * It is made while it is read, so only the catalog's copy takes room on the server, and one file
 * at a time of those that come from the bucket. The copy knows of no bucket. */
#pragma once

#include "server/care/bucket_errand.h"

typedef struct Backup Backup;

/* Copies the catalog, and leases the files that the copy lists. Fails if one of them is damaged. */
Backup *backup_begin(BucketCaller caller, bool with_key, GError **error);

/* Gives the archive's next bytes. `*length` is 0 at its end. */
bool backup_read(Backup *backup, void *buffer, size_t room, size_t *length, GError **error);

void backup_free(Backup *backup);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backup, backup_free)
