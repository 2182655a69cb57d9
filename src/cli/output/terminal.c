#include "cli/output/terminal.h"

#include <unistd.h>

#include "common/yaml_writer.h"

static size_t character_width(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    if (g_unichar_iszerowidth(character)) {
        return 0;
    }
    return g_unichar_iswide(character) ? 2 : 1;
}

size_t terminal_width_of(const char *text)
{
    size_t width = 0;
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        width += character_width(at);
    }
    return width;
}

char *terminal_fit(const char *text, size_t width)
{
    if (terminal_width_of(text) <= width) {
        return g_strdup(text);
    }
    const char *end = text;
    for (size_t used = 0; (used += character_width(end)) < width;) {
        end = g_utf8_next_char(end);
    }
    return g_strdup_printf("%.*s…", (int)(end - text), text);
}

bool is_terminal(FILE *stream)
{
    return isatty(fileno(stream)) == 1;
}

void print_text(FILE *stream, const char *text, TextLayout layout)
{
    if (stream == stderr) {
        fflush(stdout); /* keeps the order where both go to one file */
    }
    g_autofree char *escaped = terminal_escape(text, -1, layout);
    fputs(escaped, stream);
}

void print_line(FILE *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    print_text(stream, line, TEXT_INLINE);
    fputc('\n', stream);
}

void print_data(const char *bytes, size_t length)
{
    if (is_terminal(stdout)) {
        g_autofree char *escaped = terminal_escape(bytes, (gssize)length, TEXT_LINES);
        fputs(escaped, stdout);
    } else {
        fwrite(bytes, 1, length, stdout);
    }
}

void yaml_print(const json_t *value)
{
    g_autofree char *text = yaml_write(value);
    print_data(text, strlen(text));
}
