/* What can be said of a param's value without an engine. A param is {"value", "default", "type"},
 * as in a plan. */
#pragma once

#include "common/json.h"

/* What the default of a param with no `type` can read as. */
typedef struct {
    const char *pattern;
    const char *type; /* NULL for a number, which is typed by its digits as in SQL */
    const char *noun;
} ParamReading;

/* NULL if it is text, as a code such as 007 is. */
const ParamReading *param_reading(const json_t *param);

/* Refuses a value that does not read as the default does, or is plainly not of the param's type.
 * The engine has the last word on one that passes. */
bool param_check_value(const json_t *param, GError **error);
