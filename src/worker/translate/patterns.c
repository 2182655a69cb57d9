#include "worker/translate/patterns.h"

enum {
    MOST_REPEATS = 255, /* PostgreSQL's limit */
};

typedef struct {
    const RegexSyntax *syntax;
    const char *at;
    GString *result;
    bool has_choices; /* which text it matches depends on the order in which those are tried */
} Reading;

/* Other engines take the digits and letters of every script for these. */
static const char *class_members(char letter)
{
    switch (g_ascii_tolower(letter)) {
    case 'd':
        return "0-9";
    case 'w':
        return "0-9A-Za-z_";
    case 's':
        return " \\t\\n\\f\\r";
    default:
        return NULL;
    }
}

/* Each `read_` function starts at its sign and ends after it, or is false if it is not portable. */
static bool read_escape(Reading *reading, bool is_in_class)
{
    char letter = reading->at[1];
    const char *members = class_members(letter);
    if (members != NULL && is_in_class) {
        TRY(g_ascii_islower(letter));
        g_string_append(reading->result, members);
    } else if (members != NULL) {
        g_string_append_printf(reading->result, "[%s%s]", g_ascii_isupper(letter) ? "^" : "",
                               members);
    } else {
        TRY(g_ascii_ispunct(letter) || (letter != '\0' && strchr(" tnfr", letter) != NULL));
        g_string_append_len(reading->result, reading->at, 2);
    }
    reading->at += 2;
    return true;
}

static bool read_class(Reading *reading)
{
    size_t opening = reading->at[1] == '^' ? 2 : 1;
    g_string_append_len(reading->result, reading->at, (gssize)opening);
    const char *first = reading->at += opening;
    while (*reading->at != ']' || reading->at == first) {
        TRY(*reading->at != '\0' && !g_str_has_prefix(reading->at, "[:"));
        if (*reading->at == '\\') {
            TRY(read_escape(reading, true));
            continue;
        }
        g_string_append(reading->result, strchr("[]&", *reading->at) != NULL ? "\\" : "");
        g_string_append_c(reading->result, *reading->at++);
    }
    g_string_append_c(reading->result, *reading->at++);
    return true;
}

static bool read_repeat(Reading *reading)
{
    const char *start = reading->at;
    char *end = (char *)start;
    if (*start == '{') {
        TRY(g_ascii_isdigit(start[1]) && g_ascii_strtoll(start + 1, &end, 10) <= MOST_REPEATS);
        TRY(*end != ',' || g_ascii_strtoll(end + 1, &end, 10) <= MOST_REPEATS);
        TRY(*end == '}');
    }
    bool is_lazy = end[1] == '?';
    GString *result = reading->result;
    bool is_of_group = g_str_has_suffix(result->str, ")") && !g_str_has_suffix(result->str, "\\)");
    reading->has_choices = reading->has_choices || is_lazy || is_of_group;
    g_string_append_len(result, start, end + 1 - start);
    g_string_append(result, is_lazy && !reading->syntax->prefers_longest ? "?" : "");
    reading->at = end + (is_lazy ? 2 : 1);
    return true;
}

static bool read_piece(Reading *reading)
{
    switch (*reading->at) {
    case '\\':
        return read_escape(reading, false);
    case '[':
        return read_class(reading);
    case '*':
    case '+':
    case '?':
    case '{':
        return read_repeat(reading);
    case '.':
    case '$':
        g_string_append(reading->result, *reading->at++ == '.' ? "[^\\n]" : reading->syntax->end);
        return true;
    default:
        if (g_str_has_prefix(reading->at, "(?")) {
            TRY(reading->at[2] == ':' && !reading->syntax->has_only_groups);
            g_string_append(reading->result, "(?:");
            reading->at += strlen("(?:");
            return true;
        }
        reading->has_choices = reading->has_choices || *reading->at == '|';
        g_string_append_c(reading->result, *reading->at++);
        return true;
    }
}

const Term *pattern_translate(Translator *translator, const Term *pattern, PatternUse use)
{
    const char *text = term_text(translator, pattern);
    if (text == NULL) {
        return term_refuse(translator, "VARCHAR", "a regular expression that is no constant");
    }
    const RegexSyntax *syntax = &translator->dialect->computing->regex;
    g_autoptr(GString) result = g_string_new(syntax->start);
    g_string_append(result, use == PATTERN_WHOLE ? "^(" : use == PATTERN_PARTS ? "(" : "");
    Reading reading = {syntax, text, result};
    while (*reading.at != '\0') {
        if (!read_piece(&reading)) {
            g_autofree char *rest =
                g_utf8_substring(reading.at, 0, MIN(g_utf8_strlen(reading.at, -1), 4));
            return term_refuse(translator, "VARCHAR", "\"%s\" in the regular expression %s", rest,
                               text);
        }
    }
    if (use == PATTERN_PARTS && reading.has_choices && syntax->prefers_longest) {
        return term_refuse(translator, "VARCHAR",
                           "the regular expression %s, which has a |, a lazy repeat or a repeated "
                           "group. Write it without those",
                           text);
    }
    g_string_append(result, use == PATTERN_FOUND ? "" : ")");
    g_string_append(result, use == PATTERN_WHOLE ? syntax->end : "");
    return term_of_text(translator, result->str);
}

const Term *replacement_translate(Translator *translator, const Term *replacement)
{
    const char *at = term_text(translator, replacement);
    const char *reference = translator->dialect->computing->regex.reference;
    g_autoptr(GString) result = g_string_new(NULL);
    for (; at != NULL && *at != '\0'; at++) {
        if (*at != '\\') {
            g_string_append(result, *at == *reference ? "\\" : "");
            g_string_append_c(result, *at);
        } else if (*++at == '\\') {
            g_string_append(result, "\\\\");
        } else if (*at >= '0' && *at < '9' && !g_ascii_isdigit(at[1])) {
            g_string_append_printf(result, "%s%c", reference, *at + 1);
        } else {
            at = NULL;
            break;
        }
    }
    return at != NULL ? term_of_text(translator, result->str)
                      : term_refuse(translator, "VARCHAR", "this replacement");
}

const char *pattern_of_characters(Translator *translator, const char *characters)
{
    GString *class = g_string_new("[");
    for (; *characters != '\0'; characters++) {
        g_string_append(class, g_ascii_ispunct(*characters) ? "\\" : "");
        g_string_append_c(class, *characters);
    }
    g_string_append_c(class, ']');
    return hold(translator, g_string_free(class, FALSE));
}
