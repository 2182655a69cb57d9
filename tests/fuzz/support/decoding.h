/* For the targets of the databases' decoders. */
#pragma once

#include "target.h"
#include "worker/databases/session.h"

/* Decodes a copy of the cell that has no byte to spare, as an import would. The column's type must
 * be one that the engine has, and what is stored must be a value of that type. Returns false
 * for a value that would become NULL. */
bool decode_checked(Column *column, Cell cell);

/* Reads a query's rows through the session's driver, and decodes them so. Returns whether there
 * were some, and nothing was refused. */
bool read_checked(Session *session);
