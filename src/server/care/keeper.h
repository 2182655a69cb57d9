/* Looks after the bucket's store by itself: one thread sweeps it, and one trims its cache. */
#pragma once

#include "server/jobs/services.h"

typedef struct Keeper Keeper;

/* It starts no thread where no bucket is set. */
Keeper *keeper_start(const Services *services, bool is_serving, GError **error);

/* Waits for the sweep that was due at the start, which a command's own core would cut short. */
void keeper_await_first_sweep(Keeper *keeper);

/* Cancels a sweep, and leaves the cache within its bound. */
void keeper_stop(Keeper *keeper);
