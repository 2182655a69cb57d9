/* The functions that take more than a Spelling, because what to write depends on a constant
 * argument or on how many there are. */
#pragma once

#include "worker/translate/spelling.h"

typedef struct {
    const char *name;

    /* NULL leaves the call to its Spelling. */
    const Term *(*translate)(Translator *translator, const Call *call);
} Special;

/* Each ends with an entry that has no name. */
extern const Special text_functions[];
extern const Special time_functions[];

/* An argument, or NULL if there are fewer. */
const Term *call_argument(const Call *call, guint index);

/* The text of an argument that is a constant, or NULL. */
const char *call_constant(Translator *translator, const Call *call, guint index);

/* Whether this expression of the plan is a call of that function. */
bool is_call_of(const json_t *expression, const char *name);

/* A call of error(), where a value of `type` is expected. */
const Term *failure_translate(Translator *translator, const json_t *expression, const char *type,
                              const GPtrArray *columns);
