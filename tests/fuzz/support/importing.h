/* For the targets of the file formats. */
#pragma once

#include "target.h"

/* Takes a line of reading options, in JSON. Those that a document could not hold become none. */
json_t *input_take_options(Input *input);

/* Imports a file of this name and content, to its last row. Returns false if it is refused. */
bool import_checked(const char *name, Input content, const json_t *options);
