#include "worker/engine/messages.h"

#include "common/text.h"

/* What is taken out of DuckDB's words, or said better, in this order. */
static const struct {
    const char *pattern;
    const char *replacement;
} rewordings[] = {
    {"^[A-Za-z ]*? Error: ", ""},
    {"(?s)\\n+LINE \\d+: .*", ""},
    {"(?s)^No function matches the given name and argument types '(.*?)\\((.*?)\\)'\\..*",
     "The function or operator \\1 does not take (\\2). Cast a value to another type, as in "
     "CAST(price AS DOUBLE)."},
    {"(?s)\\s*Candidate functions:.*", ""},
    {"(?s)^Scalar Function with name `.*", "A name goes in double quotes, not in backticks."},
    {"(?s)^Scalar Function with name (row_number|rank|dense_rank|ntile|lag|lead) does not.*",
     "The function \\1 needs a window, as in \\1(…) OVER (ORDER BY day)."},
    {"(?s)^(?:Scalar|Aggregate|Table) Function with name (.*?) does not exist!",
     "There is no function \\1."},
    {"(?s)^Type with name (.*?) does not exist!", "There is no type \\1."},
    {"(?s)^(.* is not in the catalog), but it exists in the .*", "\\1."},
    {"^(?:STDDEV|VAR)_?(?:SAMP|POP) is out of range!",
     "A standard deviation or a variance met NaN, an infinity or too large a number. Leave such "
     "rows out first, as with isfinite(price)."},
    {"(?s)Stack Trace:.*", ""},
    {"\"?step \\d+/\"?\\.?", ""},
    {"(,\\s*)?\"millrace \\w+/\"", ""},
    {"^Referenced table (\".*?\") not found!\\s*Candidate tables:\\s*$",
     "There is no table or column \\1. If a column's name has a dot, put it in double quotes."},
    {"(?s)\\s*Use \"SET .*", ""},
    {"\"(\\$\\w+)\"\\(\\)", "\\1"},
    {"\\b(INTEGER|STRING)_LITERAL\\b", "\\1"},
    {" when casting from source column (.*)$", " in the column \\1."},
    {"(?<=to |of |type )INT8\\b", "TINYINT"},
    {"(?<=to |of |type )INT16\\b", "SMALLINT"},
    {"(?<=to |of |type )INT32\\b", "INTEGER"},
    {"(?<=to |of |type )INT64\\b", "BIGINT"},
    {"(?<=to |of |type )INT128\\b", "HUGEINT"},
    {"\\s*\\n\\s*", " "},
};

static char *reword(const char *message)
{
    char *text = text_excerpt(message, 4000);
    for (size_t i = 0; i < G_N_ELEMENTS(rewordings); i++) {
        g_autoptr(GRegex) regex = g_regex_new(rewordings[i].pattern, 0, 0, NULL);
        g_autofree char *before = text;
        text = g_regex_replace(regex, before, -1, 0, rewordings[i].replacement, 0, NULL);
    }
    return g_strstrip(text);
}

static bool refuse_column(const char *name, const char *const *candidates, GError **error)
{
    const char *nearest = text_nearest(name, candidates);
    if (nearest != NULL) {
        return fail(error, ERROR_QUERY, "There is no column \"%s\". Did you mean \"%s\"?", name,
                    nearest);
    }
    return fail(error, ERROR_QUERY,
                "There is no column \"%s\". If it is meant as text, put it in single quotes.",
                name);
}

bool messages_suggest_column(const char *const *names, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(?|There is no column \"(.*)\"\\. If it |Column "
                                               "\"(.*)\" (?:does not exist on|in \\w+ list))",
                                               (*error)->message, 0, 0);
    if (g_strv_length(parts) > 1 && !g_strv_contains(names, parts[1])) {
        g_clear_error(error);
        refuse_column(parts[1], names, error);
    }
    return false;
}

bool messages_refuse_depth(GError **error)
{
    return fail(error, ERROR_LIMIT,
                "The SQL chains more operations than the engine can take. Take it apart into "
                "steps, or use IN in the place of many ORs.");
}

bool messages_explain(const char *message, GError **error)
{
    if (strstr(message, "Max expression depth") != NULL) {
        return messages_refuse_depth(error);
    }
    if (strstr(message, "No space left") || strstr(message, "max_temp_directory_size")) {
        return fail(error, ERROR_DISK,
                    "The run needs more disk than there is, or than MILLRACE_RUN_SPILL allows. "
                    "Free some space, or raise that setting.");
    }
    if (g_str_has_prefix(message, "Out of Memory")) {
        return fail(error, ERROR_LIMIT,
                    "The run needs more memory than MILLRACE_RUN_MEMORY allows, for a step that "
                    "cannot spill to disk. Raise that setting, or work on fewer rows.");
    }
    g_autofree char *words = reword(message);
    if (g_str_has_prefix(message, "INTERNAL Error") || g_str_has_prefix(message, "FATAL Error")) {
        return fail(error, ERROR_INTERNAL, "DuckDB met a fault of its own: %s", words);
    }
    g_auto(GStrv) parts = g_regex_split_simple(
        "^(?:Referenced column|.* does not have a column named) \"(.*?)\""
        "(?: (?:was )?not found[^!]*!?)?(?: Candidate bindings:[ :]*(?:\"(.*)\")?)?$",
        words, 0, 0);
    if (g_strv_length(parts) > 1) {
        g_auto(GStrv) candidates = g_strsplit(parts[2] != NULL ? parts[2] : "", "\", \"", -1);
        return refuse_column(parts[1], (const char *const *)candidates, error);
    }
    return fail(error, ERROR_QUERY, "%s", words);
}
