/* What the server would change with no warning, and only its catalog tells. An ENUM or a SET takes
 * a number for a position and any case for its own, a SET sorts its members, and a generated column
 * passes over what it is given. */
#include "common/text.h"
#include "worker/databases/mysql/mysql.h"

enum {
    SHOWN_CHARACTERS = 200
};

/* Appends a pattern for the quoted member that starts at `at`, and returns what follows it. The
 * catalog's escapes, which are \\, \0, \n and \r, mean the same in a pattern. */
static const char *add_member(GString *pattern, const char *at)
{
    for (at++; *at != '\0' && (*at != '\'' || *++at == '\''); at++) {
        if (*at == '\\' && at[1] == '0') {
            g_string_append(pattern, "\\x00");
            at++;
        } else if (*at == '\\' && at[1] != '\0') {
            g_string_append_len(pattern, at++, 2);
        } else if (*at == '?') {
            /* The catalog shows every character of four bytes so. */
            g_string_append(pattern, "[?\\x{10000}-\\x{10FFFF}]");
        } else {
            g_string_append_printf(pattern, g_ascii_ispunct(*at) ? "\\%c" : "%c", *at);
        }
    }
    return at;
}

/* `declared` is such as enum('a','it''s'). */
static ValueRule members_rule(const char *declared, bool is_set)
{
    g_autoptr(GString) pattern = g_string_new(NULL);
    for (const char *at = strchr(declared, '\''); at != NULL; at = strchr(at, '\'')) {
        g_string_append(pattern, is_set || pattern->len == 0 ? "(?:" : "|(?:");
        at = add_member(pattern, at);
        g_string_append(pattern, is_set ? ",)?" : ")");
    }
    g_autofree char *condition =
        sql_format(is_set ? "{sql} = '' OR regexp_full_match({sql} || ',', {text})"
                          : "{sql} IS NULL OR regexp_full_match({sql}, {text})",
                   "{value}", "{value}", pattern->str);
    g_autofree char *shown = text_excerpt(declared, SHOWN_CHARACTERS);
    g_autofree char *breach = g_strdup_printf(
        "the table's %s would not keep as it is. Spell it as the table does%s, or change the "
        "column",
        shown, is_set ? ", in that order" : "");
    return (ValueRule){g_intern_string(condition), g_intern_string(breach)};
}

/* `row` has a column's name, type, nullability, key, default and extras. */
static void set_rule(Column *column, const json_t *row)
{
    const char *declared = json_string_value(json_array_get(row, 1));
    const char *extras = json_string_value(json_array_get(row, 5));
    bool is_set = column->native_type == MYSQL_TYPE_SET;
    if (extras != NULL && g_regex_match_simple("VIRTUAL|STORED|PERSISTENT", extras, 0, 0)) {
        column->rule = (ValueRule){"false", "the table would replace, as it computes that column "
                                            "itself. Drop the column in the flow"};
    } else if (declared != NULL && (is_set || column->native_type == MYSQL_TYPE_ENUM)) {
        column->rule = members_rule(declared, is_set);
    }
}

bool mysql_find_rules(Session *session, const char *table, GPtrArray *columns, GError **error)
{
    g_autofree char *query = g_strconcat("SHOW COLUMNS FROM ", table, NULL);
    g_autoptr(json_t) rows = session_rows(session, query, error);
    TRY(rows);
    JSON_EACH (row, rows) {
        for (guint i = 0; i < columns->len; i++) {
            Column *column = columns->pdata[i];
            if (g_strcmp0(json_string_value(json_array_get(row, 0)), column->name) == 0) {
                set_rule(column, row);
            }
        }
    }
    return true;
}
