#include "server/assistant/line_difference.h"

#include "common/error.h"

enum {
    /* Texts that need a larger table are shown as wholly replaced, but for a common start. */
    MOST_CELLS = 16 << 20,
};

typedef struct {
    char **lines;
    size_t count;
} Lines;

static void lines_clear(Lines *lines)
{
    g_strfreev(lines->lines);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lines, lines_clear)

static Lines split_lines(const char *text)
{
    char **lines = g_strsplit(text, "\n", -1);
    return (Lines){lines, g_strv_length(lines) - (g_str_has_suffix(text, "\n") ? 1 : 0)};
}

/* Cell i, j: the length of the longest common subsequence of the lines from i and from j on. */
static uint16_t *count_common(Lines earlier, Lines later)
{
    size_t width = later.count + 1;
    TRY((earlier.count + 1) * width <= MOST_CELLS);
    uint16_t *common = g_new0(uint16_t, (earlier.count + 1) * width);
    for (size_t i = earlier.count; i-- > 0;) {
        for (size_t j = later.count; j-- > 0;) {
            uint16_t *cell = &common[i * width + j];
            *cell = g_str_equal(earlier.lines[i], later.lines[j]) ? cell[width + 1] + 1
                                                                  : MAX(cell[width], cell[1]);
        }
    }
    return common;
}

static void add_line(json_t *difference, const char *change, const char *text)
{
    json_array_append_new(difference, json_pack("{ss ss}", "change", change, "text", text));
}

json_t *line_difference(const char *before, const char *after)
{
    g_auto(Lines) earlier = split_lines(before);
    g_auto(Lines) later = split_lines(after);
    g_autofree uint16_t *common = count_common(earlier, later);
    size_t width = later.count + 1;
    json_t *difference = json_array();
    for (size_t i = 0, j = 0; i < earlier.count || j < later.count;) {
        bool has_both = i < earlier.count && j < later.count;
        bool is_better_added =
            has_both && common && common[i * width + j + 1] > common[(i + 1) * width + j];
        if (has_both && g_str_equal(earlier.lines[i], later.lines[j])) {
            add_line(difference, "same", earlier.lines[i++]);
            j++;
        } else if (i == earlier.count || is_better_added) {
            add_line(difference, "added", later.lines[j++]);
        } else {
            add_line(difference, "removed", earlier.lines[i++]);
        }
    }
    return difference;
}
