/* In the place of the server of a database that speaks HTTP. Nothing is sent anywhere. */
#pragma once

#include "target.h"

/* Reads a query's rows from a database of this type, as read_checked does. The server's answers are
 * the parts of the input between form feeds. One that starts with "!" has the status 500. */
bool read_from_answers(const char *type, Input input);
