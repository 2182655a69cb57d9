/* Removes the objects that no snapshot lists from the bucket. */
#pragma once

#include "server/care/bucket_errand.h"

/* Does nothing unless a sweep is due: once an hour, and once a grace period while there may be
 * something to remove. How it went is kept in the catalog. One thread at a time. */
bool sweep_if_due(BucketCaller caller, GError **error);
