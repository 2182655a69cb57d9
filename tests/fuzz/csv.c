/* A line of reading options, then a CSV file. */
#include "support/importing.h"

bool fuzz_one(const char *bytes, size_t length)
{
    Input input = {bytes, bytes + length};
    g_autoptr(json_t) options = input_take_options(&input);
    return import_checked("table.csv", input, options);
}
