#include "worker/flow/columns.h"
#include "worker/flow/node.h"
#include "worker/flow/rows.h"

/* With the no-break and zero-width spaces that come along when text is pasted. */
#define SPACES                                                                                     \
    " \t\n\v\f\r\xC2\x85\u00A0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009"  \
    "\u200A"                                                                                       \
    "\u200B\u2028\u2029\u202F\u205F\u3000\uFEFF"

/* A word, with an English ending such as that of "joe's", or one character between words. */
#define WORD_OR_GAP "(?s)[\\pL\\pM\\pN]+(?:['’](?:s|t|d|m|ll|re|ve)\\b)?|."

static char *in_case(const char *text, const char *letter_case)
{
    if (letter_case == NULL) {
        return g_strdup(text);
    }
    if (g_str_equal(letter_case, "title")) {
        return sql_format("CASE WHEN {sql} = '' THEN '' ELSE list_aggregate(list_transform("
                          "regexp_extract_all(lower({sql}), {text}), lambda \"word/\": "
                          "upper(\"word/\"[1]) || \"word/\"[2:]), 'string_agg', '') END",
                          text, text, WORD_OR_GAP);
    }
    return sql_format(g_str_equal(letter_case, "upper") ? "upper({sql})" : "lower({sql})", text);
}

static bool compile_clean(Step *step, GError **error)
{
    g_autoptr(json_t) columns = columns_find(step, step->node, "", "columns", NULL, error);
    TRY(columns);
    if (step_is_remote(step) && json_text_is(step->node, "case", "title")) {
        return step_refuse(step, "case", "title case. Choose lower or upper", error);
    }
    g_autoptr(Projection) projection = projection_of(step->output->columns);
    JSON_EACH (column, columns) {
        TRY(column_require_text(column, error) ||
            fail_in_field(error, "columns[%zu]", column_index));
        g_autofree char *text = sql_format("CAST({name} AS VARCHAR)", column_name(column));
        g_autofree char *trimmed = sql_format("trim({sql}, {text})", text, SPACES);
        g_autofree char *cleaned =
            in_case(json_flag(step->node, "trim") ? trimmed : text, json_text(step->node, "case"));
        projection_set(projection, column_name(column), cleaned);
    }
    return rows_project(step, projection, error);
}

const NodeType clean_node = {.op = "clean", .compile = compile_clean};
