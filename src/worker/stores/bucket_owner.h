/* Whose the prefix is. One object under it names the only data folder that may write and sweep
 * there: the `owner` of the request's `store`.
 *
 * A clone of a whole disk has the same owner. So every sweep also leaves a new `seal` in that
 * object, and a catalog that does not know the last one has fallen behind another. */
#pragma once

#include "worker/stores/store.h"

/* Fails with ERROR_CONFLICT if the prefix is another's. It writes nothing. */
bool owner_check(Store *store, GError **error);

/* The same, but a prefix that has no owner and no snapshots' files is taken. */
bool owner_require(Store *store, GError **error);

/* The same, and leaves the seal `next` if it finds that one, `last` or none. If it finds another,
 * the error has "overtaken" attached. */
bool owner_reseal(Store *store, const char *last, const char *next, GError **error);

/* Takes the prefix, whoever has it. */
bool owner_claim(Store *store, GError **error);
