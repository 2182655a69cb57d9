/* The jobs that look after the bucket of snapshots. `objects` are files as a snapshot lists them.
 */
#include "worker/jobs/jobs.h"
#include "worker/stores/bucket.h"
#include "worker/stores/bucket_owner.h"

typedef struct {
    const char *area;
    json_t *sizes;
} Survey;

static bool note_object(void *state, const StoreEntry *entry, GError **error)
{
    Survey *survey = state;
    g_autofree char *key = g_strconcat(survey->area, "/", entry->path, NULL);
    json_set_int(survey->sizes, key, entry->bytes);
    return true;
}

/* With a `next_seal` it is part of a sweep, and only for the owner. Without, it changes nothing. */
static json_t *perform_list(Job *job, GError **error)
{
    g_autoptr(Store) store = bucket_open(job, error);
    TRY(store);
    const char *next_seal = json_text(job->request, "next_seal");
    TRY(next_seal == NULL ||
        owner_reseal(store, json_text(job->request, "seal"), next_seal, error));
    g_autoptr(json_t) sizes = json_object();
    Survey survey = {json_text(json_member(job->request, "store"), "area"), sizes};
    TRY(store_list(store, survey.area, STORE_ANY_DEPTH, note_object, &survey, error) ||
        bucket_blame(error));
    g_autoptr(GError) refusal = NULL;
    bool is_own = next_seal != NULL || owner_check(store, &refusal);
    return json_pack("{sO ss*}", "sizes", sizes, "refusal", is_own ? NULL : refusal->message);
}

static json_t *perform_remove(Job *job, GError **error)
{
    g_autoptr(Store) store = bucket_open(job, error);
    const char *seal = json_text(job->request, "seal");
    TRY(store != NULL && owner_reseal(store, seal, seal, error));
    g_autofree const char **keys = json_texts(json_member(job->request, "objects"), "key");
    TRY(store_delete(store, keys, error) || bucket_blame(error));
    return json_object();
}

/* With no objects, it proves that the bucket can be written to. */
static json_t *perform_upload(Job *job, GError **error)
{
    g_autoptr(json_t) files = json_deep_copy(json_member(job->request, "objects"));
    g_autoptr(Store) store = bucket_open(job, error);
    TRY(store != NULL && owner_require(store, error) && bucket_upload(job, files, error));
    return json_pack("{sO}", "objects", files);
}

static json_t *perform_fetch(Job *job, GError **error)
{
    return bucket_fetch(job, json_member(job->request, "objects"), error) ? json_object() : NULL;
}

static json_t *perform_download(Job *job, GError **error)
{
    g_autoptr(Store) store = bucket_open(job, error);
    g_autofree char *path = job_result_path(job);
    TRY(store != NULL && bucket_download(store, json_member(job->request, "object"), path, error));
    return json_object();
}

static json_t *perform_claim(Job *job, GError **error)
{
    g_autoptr(Store) store = bucket_open(job, error);
    return store != NULL && owner_claim(store, error) ? json_object() : NULL;
}

const JobType store_list_job = {.name = "store_list", .perform = perform_list};
const JobType store_remove_job = {.name = "store_remove", .perform = perform_remove};
const JobType store_upload_job = {.name = "store_upload", .perform = perform_upload};
const JobType store_fetch_job = {.name = "store_fetch", .perform = perform_fetch};
const JobType store_download_job = {.name = "store_download", .perform = perform_download};
const JobType store_claim_job = {.name = "store_claim", .perform = perform_claim};
