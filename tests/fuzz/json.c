/* A line of reading options, then a file of JSON or JSON Lines. */
#include "support/importing.h"

bool fuzz_one(const char *bytes, size_t length)
{
    Input input = {bytes, bytes + length};
    g_autoptr(json_t) options = input_take_options(&input);
    return import_checked("table.json", input, options);
}
