/* What readers have worked out, kept until the catalog next changes. It spares the queries of a
 * request that comes many times a second. */
#pragma once

#include "common/json.h"

typedef struct Memo Memo;

/* A state of the catalog, within one second of the clock. NO_EDITION matches none. */
typedef uint64_t Edition;
#define NO_EDITION 0

Memo *memo_new(void);
void memo_free(Memo *memo);

/* Ask before reading. */
Edition memo_edition(Memo *memo);

/* Call these around each commit. Between them nothing is found or kept. */
void memo_begin_change(Memo *memo);
void memo_end_change(Memo *memo);

/* A copy of what was kept in this edition, or NULL. */
json_t *memo_find(Memo *memo, Edition edition, const char *key);

/* Keeps a copy, unless the edition has passed. */
void memo_keep(Memo *memo, Edition edition, const char *key, const json_t *value);
