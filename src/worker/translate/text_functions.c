#include "worker/translate/casts.h"
#include "worker/translate/functions.h"
#include "worker/translate/patterns.h"

/* What DuckDB's trim takes for spaces: Unicode's category Zs. */
#define SPACES                                                                                     \
    " \u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200A\u202F\u205F"  \
    "\u3000"

/* The arguments from `first` on, each after the text `before`, and none that is NULL. */
static const Term *join_present(Translator *translator, const Call *call, guint first,
                                const Term *before)
{
    const Term *joined = NULL;
    for (guint i = first; i < call->arguments->len; i++) {
        const Term *part = cast_term(translator, call_argument(call, i), "VARCHAR", false);
        part = before != NULL ? rewrite(translator, "a || b", before, part) : part;
        if (term_text(translator, part) == NULL) {
            part = spell(translator, "coalesce", "VARCHAR", part, term_of_text(translator, ""));
        }
        joined = joined != NULL ? spell(translator, "||", "VARCHAR", joined, part) : part;
    }
    return joined;
}

static const Term *translate_concat(Translator *translator, const Call *call)
{
    TRY(kind_of(call->type) == 't');
    return join_present(translator, call, 0, NULL);
}

static const Term *translate_concat_ws(Translator *translator, const Call *call)
{
    const Term *separator = call_argument(call, 0);
    TRY(term_text(translator, separator) != NULL);
    return rewrite(translator, "substring(a, length(b) + 1)",
                   join_present(translator, call, 1, separator), separator);
}

/* A spelling is given the characters, and the pattern of a run of them at the ends in question. */
static const Term *translate_trim(Translator *translator, const Call *call)
{
    const char *characters = call->arguments->len > 1 ? call_constant(translator, call, 1) : SPACES;
    if (characters == NULL || characters[0] == '\0') {
        return term_refuse(translator, call->type, "%s of characters that are no constant",
                           call->name);
    }
    const char *class = pattern_of_characters(translator, characters);
    const char *start = hold_printf(translator, "^%s+", class);
    const char *end = hold_printf(translator, "%s+$", class);
    const char *runs = g_str_equal(call->name, "ltrim") ? start
                       : g_str_equal(call->name, "rtrim")
                           ? end
                           : hold_printf(translator, "%s|%s", start, end);
    return spell(translator, call->name, call->type, call_argument(call, 0),
                 term_of_text(translator, characters), term_of_text(translator, runs));
}

static const Term *translate_match(Translator *translator, const Call *call)
{
    TRY(call->arguments->len == 2);
    PatternUse use = g_str_equal(call->name, "regexp_matches") ? PATTERN_FOUND : PATTERN_WHOLE;
    return spell(translator, "matches", call->type, call_argument(call, 0),
                 pattern_translate(translator, call_argument(call, 1), use));
}

static const Term *translate_extract(Translator *translator, const Call *call)
{
    TRY(call->arguments->len <= 3 && kind_of(call->type) == 't');
    return rewrite(translator,
                   "CASE WHEN a IS NOT NULL THEN coalesce(regexp_extract_all(a, b, c::INTEGER)[1], "
                   "'') END",
                   call_argument(call, 0), call_argument(call, 1),
                   call_argument(call, 2) ?: term_of_number(translator, 0));
}

/* Engines differ in where they find an empty match next to another. */
static const Term *translate_replace(Translator *translator, const Call *call)
{
    bool is_global = g_strcmp0(call_constant(translator, call, 3), "g") == 0;
    TRY(call->arguments->len == 3 || is_global);
    const Term *pattern = call_argument(call, 1);
    const Term *translated = pattern_translate(translator, pattern, PATTERN_PARTS);
    const Term *is_empty = rewrite(translator, "regexp_full_match('', a)", pattern);
    if (g_strcmp0(term_text(translator, is_empty), "false") != 0) {
        return term_refuse(translator, call->type,
                           "replacing a regular expression that can match an empty text. Make it "
                           "match one character at least");
    }
    return spell(translator, is_global ? "replace_matches" : "replace_first_match", call->type,
                 call_argument(call, 0), translated,
                 replacement_translate(translator, call_argument(call, 2)));
}

const Special text_functions[] = {
    {"concat", translate_concat},
    {"concat_ws", translate_concat_ws},
    {"trim", translate_trim},
    {"ltrim", translate_trim},
    {"rtrim", translate_trim},
    {"regexp_matches", translate_match},
    {"regexp_full_match", translate_match},
    {"regexp_extract", translate_extract},
    {"regexp_replace", translate_replace},
    {NULL},
};
