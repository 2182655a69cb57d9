/* Where the snapshots are kept. */
#include "server/api/answers.h"
#include "server/api/route.h"
#include "server/care/move.h"

#define PLACES .choices = CHOICES("bucket", "folder")

static const Shape store_shape = {
    .name = "Store",
    .fields = FIELDS(
        {"url", FIELD_TEXT, "The bucket and prefix that are set, if any.", OR_NULL},
        {"writes_to", FIELD_CHOICE, "Where new snapshots go.", PLACES, ALWAYS},
        {"folder_files", FIELD_INTEGER, "The snapshots' files in the data folder.", ALWAYS},
        {"folder_bytes", FIELD_INTEGER, "Their size.", ALWAYS},
        {"bucket_files", FIELD_INTEGER, "The snapshots' files in the bucket.", ALWAYS},
        {"bucket_bytes", FIELD_INTEGER, "Their size.", ALWAYS},
        {"earlier_runs", FIELD_INTEGER, "Runs that may still write to the other place.", ALWAYS},
        {"cache_bytes", FIELD_INTEGER, "The size of the cache.", ALWAYS},
        {"dropped_objects", FIELD_INTEGER, "Objects that are still to be removed.", ALWAYS},
        {"sweep_error", FIELD_TEXT, "Why the last sweep of the bucket failed, if it did.",
         OR_NULL}),
};

static const Shape move_shape = {
    .fields =
        FIELDS({"to", FIELD_CHOICE, "Where the snapshots are to be.", PLACES, .required = true}),
};

static json_t *get_store(Request *request, GError **error)
{
    return move_describe_store(&request->core->services, error);
}

static json_t *move_snapshots(Request *request, GError **error)
{
    BucketCaller caller = {&request->core->services, request_client(request)};
    TRY(move_batch(caller, request->actor, json_text_is(request->body, "to", "bucket"), error));
    return get_store(request, error);
}

static json_t *claim_bucket(Request *request, GError **error)
{
    BucketCaller caller = {&request->core->services, request_client(request), .is_hurried = true};
    TRY(move_claim_bucket(caller, request->actor, error));
    return get_store(request, error);
}

const Route store_routes[] = {
    {"GET", "/api/store", get_store, "Where the snapshots are.", ACCESS_ADMIN,
     .answer = &store_shape},
    {"POST", "/api/store/move", move_snapshots,
     "Moves a batch of the snapshots' files. Repeat it until none is left in the other place, and "
     "`earlier_runs` is 0.",
     ACCESS_ADMIN, .body = &move_shape, .answer = &store_shape},
    {"POST", "/api/store/claim", claim_bucket,
     "Takes the bucket's prefix from the data folder that owned it.", ACCESS_ADMIN,
     .answer = &store_shape},
    {0},
};
