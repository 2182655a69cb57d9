/* DuckDB's regular expressions (RE2) in another engine's syntax, as far as all mean the same. */
#pragma once

#include "worker/translate/term.h"

typedef enum {
    PATTERN_FOUND, /* all that matters is whether it matches somewhere */
    PATTERN_WHOLE, /* or the whole text */
    PATTERN_PARTS, /* it matters what it matches; the whole match becomes the first group */
} PatternUse;

/* `pattern` must be a constant. */
const Term *pattern_translate(Translator *translator, const Term *pattern, PatternUse use);

/* A constant replacement, for a pattern of PATTERN_PARTS. */
const Term *replacement_translate(Translator *translator, const Term *replacement);

/* RE2's class of these characters. */
const char *pattern_of_characters(Translator *translator, const char *characters);
