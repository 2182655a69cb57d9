/* The job `model_turn`: one request to a language model. */
#include "worker/jobs/jobs.h"
#include "worker/stores/model.h"

static json_t *take_turn(Job *job, GError **error)
{
    return model_complete(job, json_member(job->request, "connection"),
                          json_member(job->request, "request"), error);
}

const JobType model_turn_job = {.name = "model_turn", .perform = take_turn};
