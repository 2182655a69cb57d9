/* ClickHouse's answers: its version, a query's types, then the rows as RowBinary. */
#include "support/answers.h"

bool fuzz_one(const char *bytes, size_t length)
{
    return read_from_answers("clickhouse", (Input){bytes, bytes + length});
}
