/* Writes JSON values as the YAML that a person would. */
#pragma once

#include "common/json.h"

/* One document. Any YAML reader gets the same value back, with the same types. */
char *yaml_write(const json_t *value);
