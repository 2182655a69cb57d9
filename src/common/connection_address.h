/* The fields that say where a connection to files, a web API or a mail server leads. */
#pragma once

#include "common/json.h"

/* Refuses, by its field, one that is not written as it must be. It needs no secret and reaches no
 * server, so it serves when a connection is saved as well as when it is opened. */
bool connection_check_address(const json_t *connection, GError **error);
