/* Where the snapshots are, and moving them between the data folder and the bucket. */
#pragma once

#include "server/care/bucket_errand.h"

/* The API's Store. */
json_t *move_describe_store(const Services *services, GError **error);

/* A sentence if the snapshots are not all in the bucket that is set, in a list. */
json_t *move_advise(Transaction *transaction, GError **error);

/* Sends new files to that place from now on, and moves a batch of the others there. A file is
 * whole in its new place before the catalog points to it, and stays in the old one as if it had
 * been dropped. */
bool move_batch(BucketCaller caller, const Actor *actor, bool to_bucket, GError **error);

/* Makes this data folder the owner of the bucket's prefix. */
bool move_claim_bucket(BucketCaller caller, const Actor *actor, GError **error);
