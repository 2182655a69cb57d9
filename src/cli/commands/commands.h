/* What the files of commands share. table.c lists the commands. */
#pragma once

#include "cli/invocation.h"

#define PARAM_OPTION                                                                               \
    {                                                                                              \
        {"params", FIELD_TEXT, "Sets a param, which SQL reads as $NAME.", FIELD_MAP},              \
            "NAME=VALUE", "param"                                                                  \
    }
#define LIMIT_OPTION(help)                                                                         \
    {                                                                                              \
        {"limit", FIELD_INTEGER, help, .least = 1, .most = 1e9}, "N"                               \
    }
#define AS_OF_OPTION                                                                               \
    {                                                                                              \
        {"as_of", FIELD_INSTANT, "Run as if it were this instant or date."}, "INSTANT"             \
    }
