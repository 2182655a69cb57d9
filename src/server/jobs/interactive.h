/* Jobs that someone is waiting for: queries, previews, checks and connection tests. They are not
 * runs, leave no record, and do not wait in the runs' queue. */
#pragma once

#include "server/jobs/workers.h"

/* Lets MILLRACE_INTERACTIVE_WORKERS of them work at once. */
typedef struct Desk Desk;
Desk *desk_new(Workers *workers);
void desk_free(Desk *desk);

typedef struct {
    const json_t *request;
    Descriptor client;  /* the job is cancelled if this socket's peer goes away */
    bool is_export;     /* it has a run's time limit, not a query's */
    int64_t time_limit; /* or, if set, this many seconds */
} Errand;

/* Returns the job's `result`. With `file`, also opens the result file that it wrote. */
json_t *desk_ask(Desk *desk, Errand errand, Descriptor *file, GError **error);
