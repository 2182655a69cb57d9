/* What differs between two texts, line by line. */
#pragma once

#include "common/json.h"

/* Every line of both, in order, as {"change": "same", "removed" or "added", "text"}. */
json_t *line_difference(const char *before, const char *after);
