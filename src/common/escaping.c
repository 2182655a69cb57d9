#include "common/escaping.h"

#include <stdbool.h>

/* Control codes, and the marks that reorder the text around them. */
static bool is_unsafe(gunichar character)
{
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static bool is_layout(const char *at, const char *end)
{
    return *at == '\n' || *at == '\t' || (*at == '\r' && at + 1 < end && at[1] == '\n');
}

static void append_escaped(GString *escaped, gunichar character)
{
    if (character == '\n' || character == '\t' || character == '\r') {
        g_string_append(escaped, character == '\n' ? "\\n" : character == '\t' ? "\\t" : "\\r");
    } else {
        g_string_append_printf(escaped, "\\u%04x", character);
    }
}

char *terminal_escape(const char *text, gssize length, TextLayout layout)
{
    const char *end = text + (length < 0 ? strlen(text) : (size_t)length);
    GString *escaped = g_string_sized_new(end - text);
    for (const char *at = text; at < end;) {
        gunichar character = *at == '\0' ? 0 : g_utf8_get_char_validated(at, end - at);
        if (!g_unichar_validate(character)) {
            g_string_append_unichar(escaped, 0xFFFD);
            at++;
            continue;
        }
        if (is_unsafe(character) && !(layout == TEXT_LINES && is_layout(at, end))) {
            append_escaped(escaped, character);
        } else {
            g_string_append_unichar(escaped, character);
        }
        at = g_utf8_next_char(at);
    }
    return g_string_free(escaped, FALSE);
}
