#include "worker/formats/text_file.h"

#include <zlib.h>

#include "worker/engine/input_limits.h"

enum {
    BLOCK_BYTES = 128 << 10,
    LONGEST_CHARACTER = 4,
};

struct TextDecoder {
    Job *job;
    gzFile file;
    const char *encoding;
    GIConv converter; /* NULL for UTF-8 */
    GString *window;
    int64_t bytes_read;
    bool has_begun;
    bool is_at_end;
    size_t waiting; /* bytes at the start of `block` that are not decoded yet */
    char block[BLOCK_BYTES];
};

TextFile *text_file_open(Job *job, const char *path, const char *encoding, GError **error)
{
    g_autoptr(TextFile) file = g_new0(TextFile, 1);
    TextDecoder *decoder = file->decoder = g_malloc(sizeof *decoder);
    memset(decoder, 0, offsetof(TextDecoder, block));
    decoder->job = job;
    decoder->encoding = encoding != NULL ? encoding : "UTF-8";
    decoder->window = g_string_new(NULL);
    file->next = file->end = decoder->window->str;

    if (g_ascii_strcasecmp(decoder->encoding, "UTF-8") != 0) {
        /* After a slash, iconv takes orders such as //IGNORE. */
        bool is_name = g_regex_match_simple("^\\w[\\w.:-]*$", encoding, 0, 0);
        GIConv converter = is_name ? g_iconv_open("UTF-8", encoding) : NULL;
        if (converter == NULL || (intptr_t)converter == -1) {
            return fail_field_null(error, ERROR_INVALID, "encoding",
                                   "There is no encoding \"%s\". Use one such as utf-8, "
                                   "windows-1252, iso-8859-15 or utf-16.",
                                   encoding);
        }
        decoder->converter = converter;
    }
    if ((decoder->file = gzopen(path, "rbe")) == NULL) {
        error_set_errno(error, "The file cannot be opened");
        return NULL;
    }
    return g_steal_pointer(&file);
}

void text_file_close(TextFile *file)
{
    g_clear_pointer(&file->decoder->file, gzclose);
    g_clear_pointer(&file->decoder->converter, g_iconv_close);
    g_string_free(file->decoder->window, true);
    g_free(file->decoder);
    g_free(file);
}

static bool read_block(TextDecoder *decoder, GError **error)
{
    TRY(job_check(decoder->job, error));
    unsigned room = BLOCK_BYTES - (unsigned)decoder->waiting;
    int count = gzread(decoder->file, decoder->block + decoder->waiting, room);
    int problem = Z_OK;
    gzerror(decoder->file, &problem);
    if (problem == Z_ERRNO) {
        return fail_errno(error, "The file cannot be read");
    }
    if (problem != Z_OK) {
        return fail(error, ERROR_FILE, "The gzip file is %s. Save or send it again.",
                    problem == Z_BUF_ERROR ? "cut short" : "damaged");
    }
    decoder->waiting += (size_t)count;
    decoder->bytes_read += count;
    decoder->is_at_end = (unsigned)count < room;
    return gzdirect(decoder->file) || limit_unpacked(decoder->bytes_read, error);
}

/* Moves the whole characters at the block's start to the window. */
static void decode_block(TextDecoder *decoder)
{
    char *rest = decoder->block;
    GString *window = decoder->window;
    if (decoder->converter == NULL) {
        g_utf8_validate_len(decoder->block, decoder->waiting, (const char **)&rest);
        g_string_append_len(window, decoder->block, rest - decoder->block);
        decoder->waiting -= (size_t)(rest - decoder->block);
    } else {
        size_t room = (decoder->waiting + 1) * LONGEST_CHARACTER;
        char *out = g_string_set_size(window, window->len + room)->str + window->len - room;
        g_iconv(decoder->converter, &rest, &decoder->waiting, &out, &room);
        if (decoder->is_at_end) {
            g_iconv(decoder->converter, NULL, NULL, &out, &room);
        }
        g_string_truncate(window, window->len - room);
    }
    memmove(decoder->block, rest, decoder->waiting);
}

static bool refuse_bytes(const TextDecoder *decoder, int64_t line, GError **error)
{
    for (size_t i = 0; i < decoder->window->len; i++) {
        line += decoder->window->str[i] == '\n';
    }
    if (decoder->block[0] == '\0') {
        return fail_field(error, ERROR_FILE, "encoding",
                          "Line %" G_GINT64_FORMAT
                          " has a NUL byte. Set encoding to utf-16 if the file was saved in that, "
                          "or else remove the byte.",
                          line);
    }
    return fail_field(error, ERROR_FILE, "encoding",
                      "Line %" G_GINT64_FORMAT " has the byte 0x%02X, which is not %s text. Set "
                      "encoding to the one that the file was saved in, such as windows-1252 or "
                      "utf-16.",
                      line, (guchar)decoder->block[0], decoder->encoding);
}

bool text_file_extend(TextFile *file, int64_t line, GError **error)
{
    TextDecoder *decoder = file->decoder;
    GString *window = g_string_erase(decoder->window, 0, file->next - decoder->window->str);
    file->next = window->str;
    file->end = window->str + window->len;
    TRY(limit_record(window->len, "line", line, error));

    /* Doubling keeps a reader that starts its record again from taking quadratic time. */
    for (size_t wanted = 2 * window->len + 1; window->len < wanted && !decoder->is_at_end;) {
        TRY(read_block(decoder, error));
        decode_block(decoder);
        if (decoder->waiting >= (decoder->is_at_end ? 1 : LONGEST_CHARACTER)) {
            return refuse_bytes(decoder, line, error);
        }
    }
    bool has_mark = !decoder->has_begun && g_str_has_prefix(window->str, BYTE_ORDER_MARK);
    decoder->has_begun = true;
    file->next = window->str + (has_mark ? strlen(BYTE_ORDER_MARK) : 0);
    file->end = window->str + window->len;
    file->is_last = decoder->is_at_end;
    return true;
}

bool text_file_start_at(TextFile *file, int64_t offset, GError **error)
{
    TextDecoder *decoder = file->decoder;
    decoder->bytes_read = offset;
    decoder->has_begun = true;
    return (gzdirect(decoder->file) && gzseek(decoder->file, offset, SEEK_SET) == offset) ||
           fail_errno(error, "The file cannot be read");
}

int64_t text_file_offset(const TextFile *file)
{
    const TextDecoder *decoder = file->decoder;
    return decoder->bytes_read - (int64_t)decoder->waiting - (file->end - file->next);
}
