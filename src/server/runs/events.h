/* The form of what a run's worker tells the server. docs/architecture.md lists the events. */
#pragma once

#include "common/json.h"

/* Fails unless the event has all that the server reads of it. `outputs` are the run's. */
bool event_check(const json_t *event, const json_t *outputs, GError **error);
