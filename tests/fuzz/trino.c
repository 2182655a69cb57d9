/* Trino's pages: their types, rows and errors. */
#include "support/answers.h"

bool fuzz_one(const char *bytes, size_t length)
{
    return read_from_answers("trino", (Input){bytes, bytes + length});
}
