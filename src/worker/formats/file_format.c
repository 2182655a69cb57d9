#include "worker/formats/file_format.h"

#include <fcntl.h>
#include <unistd.h>

#include "common/files.h"
#include "worker/formats/cell.h"

#define COMPOUND_FILE "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1"

enum {
    HEAD_BYTES = 512,
    SECTOR_BYTES = 4096,
};

const char *const format_names[] = {"csv", "xlsx", "parquet", "json", "jsonl", NULL};

static const struct {
    const char *pattern;
    Format format;
} endings[] = {
    {"\\.(csv|tsv|tab)(\\.gz)?$", FORMAT_CSV},
    {"\\.(xlsx|xlsm|xls)$", FORMAT_XLSX},
    {"\\.(parquet|pq)$", FORMAT_PARQUET},
    {"\\.json(\\.gz)?$", FORMAT_JSON},
    {"\\.(jsonl|ndjson)(\\.gz)?$", FORMAT_JSON_LINES},
};

static bool starts_with(Span head, const char *prefix)
{
    return span_take(&head, prefix);
}

/* Both an old workbook and a protected one are compound files. The second lists this stream in the
 * first sector of its directory. */
static bool refuse_compound_file(Descriptor file, const guchar *head, GError **error)
{
    static const char stream[] = "E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e";
    uint32_t directory = 0;
    memcpy(&directory, head + 48, sizeof directory);
    off_t offset = ((off_t)GUINT32_FROM_LE(directory) + 1) * (head[30] == 12 ? 4096 : 512);
    char sector[SECTOR_BYTES];
    ssize_t length = pread(file, sector, sizeof sector, offset);
    if (length > 0 && memmem(sector, (size_t)length, stream, sizeof stream) != NULL) {
        return fail(error, ERROR_FILE,
                    "The workbook is protected by a password. Open it, remove the password, and "
                    "save it again as .xlsx.");
    }
    return fail(error, ERROR_FILE,
                "This is an old .xls workbook, or one that is protected by a password. Open it, "
                "and save it as .xlsx with no password.");
}

static Format guess_text_format(const char *name, Span head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        if (g_regex_match_simple(endings[i].pattern, name, G_REGEX_CASELESS, 0)) {
            return endings[i].format;
        }
    }
    bool is_json = g_regex_match_simple("^(\xEF\xBB\xBF)?\\s*(\\{\\s*[\"}]|\\[\\s*[][{])",
                                        head.start, G_REGEX_RAW, 0);
    return is_json ? FORMAT_JSON : FORMAT_CSV;
}

bool file_format_find(const char *path, const char *name, const char *option, FileFormat *found,
                      GError **error)
{
    g_auto(Descriptor) file = open(path, O_RDONLY | O_CLOEXEC);
    char bytes[HEAD_BYTES + 1] = {0};
    ssize_t length = file >= 0 ? read(file, bytes, HEAD_BYTES) : -1;
    if (length < 0) {
        return fail_errno(error, "The file cannot be read");
    }
    Span head = {bytes, bytes + length};
    if (starts_with(head, COMPOUND_FILE)) {
        return refuse_compound_file(file, (const guchar *)bytes, error);
    }
    found->is_gzip = starts_with(head, "\x1F\x8B");
    found->format = starts_with(head, "PK\3\4")     ? FORMAT_XLSX
                    : starts_with(head, "PAR1\x15") ? FORMAT_PARQUET
                                                    : guess_text_format(name, head);
    for (Format format = 0; option != NULL && format_names[format] != NULL; format++) {
        found->format = g_str_equal(option, format_names[format]) ? format : found->format;
    }
    found->format = length == 0 ? FORMAT_CSV : found->format;
    bool is_page = g_regex_match_simple("^(\xEF\xBB\xBF)?\\s*(<(!doctype|html|\\?xml|table)|%PDF-)",
                                        bytes, G_REGEX_RAW | G_REGEX_CASELESS, 0);
    if (is_page && option == NULL) {
        return fail(error, ERROR_FILE,
                    "This is a web page, XML or PDF, and not a table. Save it as CSV, xlsx, "
                    "Parquet or JSON.");
    }
    if (found->format == FORMAT_XLSX && !starts_with(head, "PK")) {
        return fail_field(error, ERROR_FILE, "format",
                          "This is no workbook. If it is text under a workbook's name, as some "
                          "programs export it, set format to csv.");
    }
    return true;
}
