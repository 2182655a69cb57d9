/* A worker's job, with no server. */
#pragma once

#include "worker/engine/job.h"

/* A job from which the last input's files and state are gone. Borrowed until the next call. */
Job *job_for_input(void);
