/* An incremental import reads some held rows again: those of the highest value, at least. To
 * replace them by themselves would rewrite their whole file at every refresh. */
#pragma once

#include "worker/sinks/merge.h"

/* If `batch` holds every row that it replaces, exactly as it is held, `fresh` becomes the draft of
 * its other rows, which can be appended. Otherwise that is left NULL. */
bool overlap_remove(Job *job, const json_t *held, const json_t *batch, Replaced replaced,
                    json_t **fresh, GError **error);
