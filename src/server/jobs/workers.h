/* Worker processes: one for each job, and a spare that is started before it is needed. */
#pragma once

#include "common/channel.h"
#include "server/catalog/catalog.h"

#define JOBS_AREA "jobs"

typedef struct Workers Workers;

/* Clears away the folders of earlier jobs. With `keeps_spare`, a worker is always kept started. */
Workers *workers_open(const Catalog *catalog, bool keeps_spare, GError **error);

/* Every Worker must have been freed. Waits for their processes. */
void workers_close(Workers *workers);

/* One job's process and folder. */
typedef struct Worker Worker;

/* Gives a worker its request, to which the `folder` is added. One that is marked
 * `background` leaves the spare to others. */
Worker *worker_start(Workers *workers, const json_t *request, GError **error);

/* Hangs up. The process is killed if it lingers, and its folder is removed. Does not wait. */
void worker_free(Worker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Worker, worker_free)

const char *worker_folder(const Worker *worker);

/* The worker's next event. If it has died, the error says how; at `deadline` it is ERROR_TIMEOUT.
 */
json_t *worker_receive(Worker *worker, int64_t deadline, GError **error);

bool worker_reply(Worker *worker, const json_t *reply, GError **error);

/* Asks it to stop. It answers with `failed` once it has. Any thread. */
void worker_cancel(Worker *worker);
