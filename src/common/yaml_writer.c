#include "common/yaml_writer.h"

#include <yaml.h>

#include "common/escaping.h"

enum {
    LONGEST_ONE_LINE_COLLECTION = 80,
};

/* What some reader, of YAML 1.1 or 1.2, takes for a null, a boolean, a number, a date or a merge.
 */
#define NOT_READ_AS_TEXT                                                                           \
    "^(|~|null|true|false|yes|no|on|off|<<|=|[-+]?\\.(inf|nan)|[-+]?\\.?[0-9_][0-9a-fox_.:+-]*|"   \
    "\\d{4}-\\d\\d?-\\d\\d?[t\\s].*)$"

typedef struct {
    yaml_emitter_t emitter;
    GRegex *not_read_as_text;
} Writer;

static void write_value(Writer *writer, const json_t *value, bool is_top);

static void write_scalar(Writer *writer, const char *text, yaml_scalar_style_t style)
{
    yaml_event_t event;
    yaml_scalar_event_initialize(&event, NULL, NULL, (const yaml_char_t *)text, -1, 1, 1, style);
    yaml_emitter_emit(&writer->emitter, &event);
}

/* libyaml turns to quotes by itself where the style that is asked for cannot hold the text. */
static void write_text(Writer *writer, const char *text)
{
    g_autofree char *escaped = terminal_escape(text, -1, TEXT_LINES);
    bool is_printable = g_str_equal(escaped, text);
    yaml_scalar_style_t style = YAML_PLAIN_SCALAR_STYLE;
    if (is_printable && strchr(text, '\n') != NULL) {
        style = YAML_LITERAL_SCALAR_STYLE;
    } else if (!is_printable || g_regex_match(writer->not_read_as_text, text, 0, NULL) ||
               text[0] == '\'' || (strchr(text, '\'') && strpbrk(text, "\"\\") == NULL)) {
        style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    }
    write_scalar(writer, text, style);
}

/* YAML 1.1 reads 1e+20 as text, and 1.0e+20 as a number. */
static void write_number(Writer *writer, const json_t *value)
{
    g_autofree char *spelling = json_scalar_to_text(value);
    g_autoptr(GString) text = g_string_new(spelling != NULL ? spelling : "null");
    if (json_is_real(value) && strchr(text->str, '.') == NULL) {
        g_string_replace(text, "e", ".0e", 1);
    }
    write_scalar(writer, text->str, YAML_PLAIN_SCALAR_STYLE);
}

static bool fits_one_line(const json_t *collection)
{
    g_autofree char *text = json_to_text(collection);
    bool is_list_of_mappings = json_is_object(json_array_get(collection, 0));
    return strlen(text) <= LONGEST_ONE_LINE_COLLECTION && strstr(text, "\\n") == NULL &&
           !is_list_of_mappings;
}

static void write_sequence(Writer *writer, const json_t *array, bool is_on_one_line)
{
    yaml_event_t event;
    yaml_sequence_start_event_initialize(&event, NULL, NULL, 1,
                                         is_on_one_line ? YAML_FLOW_SEQUENCE_STYLE
                                                        : YAML_BLOCK_SEQUENCE_STYLE);
    yaml_emitter_emit(&writer->emitter, &event);
    JSON_EACH (element, array) {
        write_value(writer, element, false);
    }
    yaml_sequence_end_event_initialize(&event);
    yaml_emitter_emit(&writer->emitter, &event);
}

static void write_mapping(Writer *writer, const json_t *object, bool is_on_one_line)
{
    yaml_event_t event;
    yaml_mapping_start_event_initialize(
        &event, NULL, NULL, 1, is_on_one_line ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    yaml_emitter_emit(&writer->emitter, &event);
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach ((json_t *)object, key, member) {
        write_text(writer, key);
        write_value(writer, member, false);
    }
    yaml_mapping_end_event_initialize(&event);
    yaml_emitter_emit(&writer->emitter, &event);
}

static void write_value(Writer *writer, const json_t *value, bool is_top)
{
    if (json_is_object(value)) {
        write_mapping(writer, value, !is_top && fits_one_line(value));
    } else if (json_is_array(value)) {
        write_sequence(writer, value, !is_top && fits_one_line(value));
    } else if (json_is_string(value)) {
        write_text(writer, json_string_value(value));
    } else {
        write_number(writer, value);
    }
}

static int append_output(void *text, unsigned char *bytes, size_t length)
{
    g_string_append_len(text, (const char *)bytes, (gssize)length);
    return 1;
}

char *yaml_write(const json_t *value)
{
    g_autoptr(GRegex) not_read_as_text =
        g_regex_new(NOT_READ_AS_TEXT, G_REGEX_CASELESS | G_REGEX_DOLLAR_ENDONLY, 0, NULL);
    Writer writer = {.not_read_as_text = not_read_as_text};
    GString *text = g_string_new(NULL);
    yaml_emitter_initialize(&writer.emitter);
    yaml_emitter_set_output(&writer.emitter, append_output, text);
    yaml_emitter_set_unicode(&writer.emitter, 1);
    yaml_emitter_set_width(&writer.emitter, -1);

    yaml_event_t event;
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&writer.emitter, &event);
    yaml_document_start_event_initialize(&event, NULL, NULL, NULL, 1);
    yaml_emitter_emit(&writer.emitter, &event);
    write_value(&writer, value, true);
    yaml_document_end_event_initialize(&event, 1);
    yaml_emitter_emit(&writer.emitter, &event);
    yaml_emitter_delete(&writer.emitter);
    return g_string_free(text, FALSE);
}
