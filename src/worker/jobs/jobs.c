#include "worker/jobs/jobs.h"

extern const JobType run_job, parse_job, analyze_job;
extern const JobType test_connection_job, list_tables_job, notice_job, model_turn_job;
extern const JobType store_list_job, store_remove_job, store_upload_job, store_fetch_job;
extern const JobType store_download_job, store_claim_job;

static const JobType *const job_types[] = {
    &run_job,          &parse_job,
    &analyze_job,      &test_connection_job,
    &list_tables_job,  &notice_job,
    &model_turn_job,   &store_list_job,
    &store_remove_job, &store_upload_job,
    &store_fetch_job,  &store_download_job,
    &store_claim_job,  NULL,
};

json_t *job_perform(Job *job, GError **error)
{
    TRY(engine_confine(job->engine, job->folder, json_member(job->request, "files"),
                       json_text_or(job->request, "zone", "UTC"), error));
    for (const JobType *const *each = job_types; *each != NULL; each++) {
        if (json_text_is(job->request, "job", (*each)->name)) {
            return (*each)->perform(job, error);
        }
    }
    return fail_null(error, ERROR_INTERNAL, "This worker knows no job \"%s\".",
                     json_text_or(job->request, "job", ""));
}
