#include "worker/engine/cast.h"

#include "worker/engine/types.h"
#include "worker/sql/builder.h"

enum {
    DOUBLE_DIGITS = 15,
};

/* DuckDB reads a date or a time from the start of a text, and ignores much of what follows. */
#define DATE_PATTERN "-?\\d{4,}[-/]\\d\\d?[-/]\\d\\d?( \\(BC\\))?"
#define MIDNIGHT_PATTERN "([ T]00?:00(:00(\\.0*)?)?)?"
#define NO_OFFSET_PATTERN " ?(Z|UTC|[+-]00(:?00)?)?"

static bool is_exact_number(const DataType *type)
{
    return type->family == TYPE_INTEGER || type->family == TYPE_DECIMAL;
}

static bool is_signed(const DataType *integer)
{
    return integer->text[0] != 'U';
}

static bool is_safe(const DataType *from, const DataType *to)
{
    if (g_str_equal(from->text, to->text) || g_str_equal(to->text, "VARCHAR")) {
        return true;
    }
    if (from->family == TYPE_INTEGER && to->family == TYPE_INTEGER) {
        return to->whole_digits > from->whole_digits && (is_signed(to) || !is_signed(from));
    }
    if (is_exact_number(from) && to->family == TYPE_DECIMAL) {
        return to->whole_digits >= from->whole_digits && to->scale >= from->scale;
    }
    return g_str_equal(to->text, "DOUBLE") &&
           (from->family == TYPE_FLOAT ||
            (is_exact_number(from) && from->whole_digits + from->scale <= DOUBLE_DIGITS));
}

bool cast_is_safe(const char *from, const char *to)
{
    g_autoptr(DataType) from_type = type_parse(from);
    g_autoptr(DataType) to_type = type_parse(to);
    return is_safe(from_type, to_type);
}

/* A number's digits, without sign, point, exponent or the zeros around them. Rounding always
 * changes these, and another spelling never does. */
static char *significant_digits(const char *number)
{
    return sql_format("trim(regexp_replace(({sql})::VARCHAR, '[eE].*|[^0-9]', '', 'g'), '0')",
                      number);
}

/* A float is kept if it prints as the value again, to as many digits as the value has. */
static char *number_kept(const char *value, const char *result, const DataType *to)
{
    g_autofree char *digits = significant_digits(value);
    g_autofree char *printed =
        to->family != TYPE_FLOAT
            ? g_strdup(result)
            : sql_format("printf('%.' || least(greatest(length({sql}) - 1, 0), 800) || 'e', "
                         "({sql})::DOUBLE)",
                         digits, result);
    g_autofree char *printed_digits = significant_digits(printed);
    return sql_format("CASE WHEN ({sql})::VARCHAR = ({sql})::VARCHAR THEN true ELSE {sql} = {sql} "
                      "END",
                      value, result, digits, printed_digits);
}

char *cast_time_pattern(const char *type)
{
    g_autoptr(DataType) to = type_parse(type);
    g_autofree char *time =
        g_strdup_printf("\\d\\d?:\\d\\d?(:\\d\\d?(\\.\\d{0,%d}0*)?)?", to->scale);
    g_autofree char *form = to->family == TYPE_TIME ? g_strdup(time)
                            : to->family == TYPE_DATE
                                ? g_strdup(DATE_PATTERN MIDNIGHT_PATTERN)
                                : g_strconcat(DATE_PATTERN "([ T]", time, ")?", NULL);
    const char *zone = to->family == TYPE_INSTANT ? "([-+Z ].*)?" : NO_OFFSET_PATTERN;
    return g_strdup_printf("\\s*(-?infinity|%s%s)\\s*", form, zone);
}

static char *time_text_kept(const char *value, const DataType *to)
{
    g_autofree char *pattern = cast_time_pattern(to->text);
    return sql_format("regexp_full_match(({sql})::VARCHAR, '(?i)' || {text})", value, pattern);
}

static char *loses(const char *value, const char *result, const DataType *from, const DataType *to);

static const char *blob_as_text(const DataType *leaf)
{
    return leaf->family == TYPE_BLOB ? "VARCHAR" : NULL;
}

/* Straight from JSON, the string \x00 would be a BLOB of those four characters. */
static char *attempted(const char *value, const DataType *from, const DataType *to)
{
    g_autofree char *step = type_replace_leaves(to, blob_as_text);
    if (from->family != TYPE_JSON || !strstr(to->text, "BLOB")) {
        return sql_format("TRY_CAST({sql} AS {sql})", value, to->text);
    }
    return to->family == TYPE_BLOB
               ? sql_format("TRY_CAST(({sql}) ->> '$' AS BLOB)", value)
               : sql_format("TRY_CAST(TRY_CAST({sql} AS {sql}) AS {sql})", value, step, to->text);
}

static char *member_loses(const char *value, const DataType *from, const DataType *to)
{
    g_autofree char *result = attempted(value, from, to);
    return loses(value, result, from, to);
}

static char *elements_kept(const char *list, const DataType *from, const DataType *to)
{
    /* Each depth has a longer type, and so a variable of its own. */
    g_autofree char *element = g_strdup_printf("\"element %zu/\"", strlen(to->text));
    g_autofree char *lost = member_loses(element, from, to);
    return sql_format("NOT list_contains(list_transform({sql}, lambda {sql}: {sql}), true)", list,
                      element, lost);
}

static char *entries_kept(const char *map, const DataType *from, const DataType *to)
{
    g_autofree char *keys = sql_format("map_keys({sql})", map);
    g_autofree char *values = sql_format("map_values({sql})", map);
    g_autofree char *keys_kept = elements_kept(keys, type_member(from, 0), type_member(to, 0));
    g_autofree char *values_kept = elements_kept(values, type_member(from, 1), type_member(to, 1));
    return sql_format("{sql} AND {sql}", keys_kept, values_kept);
}

/* Members with no names match by position. */
static const DataType *matching_member(const DataType *from, guint index, const DataType *to)
{
    const char *name = type_member(from, index)->member_name;
    for (guint i = 0; i < to->members->len; i++) {
        const char *other = type_member(to, i)->member_name;
        if (name && other ? g_ascii_strcasecmp(name, other) == 0 : i == index) {
            return type_member(to, i);
        }
    }
    return NULL;
}

static char *members_kept(const char *value, const DataType *from, const DataType *to)
{
    g_autoptr(Sql) sql = sql_new(&duckdb_dialect);
    for (guint i = 0; i < from->members->len; i++) {
        const DataType *match = matching_member(from, i, to);
        g_autofree char *member =
            sql_format("struct_extract_at({sql}, {int})", value, (int64_t)i + 1);
        g_autofree char *lost = match != NULL ? member_loses(member, type_member(from, i), match)
                                              : sql_format("{sql} IS NOT NULL", member);
        sql_separate(sql, i, " AND ");
        sql_add(sql, "NOT ({sql})", lost);
    }
    return g_strdup(sql_text(sql));
}

static const char *as_text(const DataType *leaf)
{
    return "VARCHAR";
}

/* The text is first read as `to` with texts for its leaves, which rounds nothing. */
static char *nested_text_kept(const char *value, const DataType *to)
{
    g_autofree char *text = type_replace_leaves(to, as_text);
    g_autoptr(DataType) of_texts = type_parse(text);
    g_autofree char *parsed = sql_format("TRY_CAST({sql} AS {sql})", value, text);
    g_autofree char *lost = member_loses(parsed, of_texts, to);
    return sql_format("NOT {sql}", lost);
}

/* DuckDB passes over the members of a JSON object that the struct lacks. */
static char *json_members_kept(const char *value, const DataType *json, const DataType *to)
{
    g_autoptr(Sql) names = sql_new(&duckdb_dialect);
    g_autoptr(Sql) members = sql_new(&duckdb_dialect);
    for (guint i = 0; i < to->members->len; i++) {
        const char *name = type_member(to, i)->member_name;
        g_autofree char *member =
            sql_format("TRY_CAST({sql} AS MAP(VARCHAR, JSON))[{text}]", value, name);
        g_autofree char *lost = member_loses(member, json, type_member(to, i));
        sql_add(names, i > 0 ? ", {text}" : "{text}", name);
        sql_add(members, " AND NOT {sql}", lost);
    }
    return sql_format("list_has_all([{sql}], json_keys({sql})){sql}", sql_text(names), value,
                      sql_text(members));
}

/* A condition on a value and its result, neither of them NULL. */
static char *kept(const char *value, const char *result, const DataType *from, const DataType *to)
{
    bool from_text = from->family == TYPE_TEXT || from->family == TYPE_JSON;
    bool with_float = from->family == TYPE_FLOAT || to->family == TYPE_FLOAT;
    if (type_is_number(to->family) && (from_text || (type_is_number(from->family) && with_float))) {
        return number_kept(value, result, to);
    }
    if (from_text && (type_is_date(to->family) || to->family == TYPE_TIME)) {
        g_autofree char *text = sql_format("trim(({sql})::VARCHAR, '\"')", value);
        return time_text_kept(from->family == TYPE_JSON ? text : value, to);
    }
    if (from->family == TYPE_JSON && to->family == TYPE_STRUCT) {
        return json_members_kept(value, from, to);
    }
    if (from->family == TYPE_JSON && to->family == TYPE_LIST) {
        g_autofree char *list = sql_format("TRY_CAST({sql} AS JSON[])", value);
        return elements_kept(list, from, type_member(to, 0));
    }
    if (from_text) {
        return type_is_nested(to->family) ? nested_text_kept(value, to) : g_strdup("true");
    }
    if (from->family == TYPE_LIST && to->family == TYPE_LIST) {
        return elements_kept(value, type_member(from, 0), type_member(to, 0));
    }
    if (from->family == TYPE_MAP && to->family == TYPE_MAP) {
        return entries_kept(value, from, to);
    }
    if (from->family == TYPE_STRUCT && to->family == TYPE_STRUCT) {
        return members_kept(value, from, to);
    }
    return sql_format("TRY_CAST({sql} AS {sql}) IS NOT DISTINCT FROM {sql}", result, from->text,
                      value);
}

static char *loses(const char *value, const char *result, const DataType *from, const DataType *to)
{
    if (is_safe(from, to)) {
        return g_strdup("false");
    }
    g_autofree char *is_kept = kept(value, result, from, to);
    const char *json_null = from->family == TYPE_JSON ? "::VARCHAR, 'null'" : ", NULL";
    return sql_format("CASE WHEN nullif(({sql}){sql}) IS NULL THEN false WHEN {sql} IS NULL THEN "
                      "true ELSE NOT coalesce({sql}, false) END",
                      value, json_null, result, is_kept);
}

/* Between a float and a decimal, only the way through text gives 0.1 for 0.1. */
static char *converted(const char *value, const DataType *from, const DataType *to)
{
    bool through_text = (from->family == TYPE_FLOAT && is_exact_number(to)) ||
                        (from->family == TYPE_DECIMAL && to->family == TYPE_FLOAT);
    g_autofree char *given = sql_format("({sql}){sql}", value, through_text ? "::VARCHAR" : "");
    return attempted(given, from, to);
}

char *cast_loses(const char *value, const char *from, const char *to)
{
    g_autoptr(DataType) from_type = type_parse(from);
    g_autoptr(DataType) to_type = type_parse(to);
    g_autofree char *result = converted(value, from_type, to_type);
    return loses(value, result, from_type, to_type);
}

static char *cast_or(const char *value, const char *from, const char *to, const char *otherwise)
{
    g_autoptr(DataType) from_type = type_parse(from);
    g_autoptr(DataType) to_type = type_parse(to);
    if (is_safe(from_type, to_type)) {
        return g_str_equal(from, to) ? sql_format("({sql})", value)
                                     : sql_format("CAST({sql} AS {sql})", value, to);
    }
    g_autofree char *result = converted(value, from_type, to_type);
    g_autofree char *lost = loses(value, result, from_type, to_type);
    return sql_format("CASE WHEN {sql} THEN {sql} ELSE {sql} END", lost, otherwise, result);
}

char *cast_or_null(const char *value, const char *from, const char *to)
{
    return cast_or(value, from, to, "NULL");
}

char *cast_failure(const char *value, const char *to, const char *column)
{
    g_autofree char *before = g_strdup_printf("The column \"%s\" has the value \"", column);
    g_autofree char *after = g_strdup_printf(
        "\", which %s cannot hold exactly. Correct or round it, or choose another type.", to);
    return sql_format("error({text} || left(({sql})::VARCHAR, 200) || {text})", before, value,
                      after);
}

char *cast_or_fail(const char *value, const char *from, const char *to, const char *column)
{
    g_autofree char *failure = cast_failure(value, to, column);
    return cast_or(value, from, to, failure);
}

const Casts exact_casts = {cast_or_fail, cast_or_null, cast_loses};

static char *wider_number(const DataType *first, const DataType *second)
{
    if (first->family == TYPE_FLOAT || second->family == TYPE_FLOAT) {
        return g_strdup("DOUBLE");
    }
    if (first->family == TYPE_INTEGER && second->family == TYPE_INTEGER) {
        int digits = MAX(first->whole_digits, second->whole_digits);
        return g_strdup(digits <= 5 ? "INTEGER" : digits <= 10 ? "BIGINT" : "HUGEINT");
    }
    int scale = MAX(first->scale, second->scale);
    int width = MAX(first->whole_digits, second->whole_digits) + scale;
    return g_strdup_printf("DECIMAL(%d,%d)", MIN(width, DECIMAL_MOST_DIGITS), scale);
}

char *cast_wider_type(const char *first, const char *second)
{
    g_autoptr(DataType) one = type_parse(first);
    g_autoptr(DataType) other = type_parse(second);
    if (g_str_equal(first, second)) {
        return g_strdup(first);
    }
    if (type_is_number(one->family) && type_is_number(other->family)) {
        return is_safe(other, one)   ? g_strdup(first)
               : is_safe(one, other) ? g_strdup(second)
                                     : wider_number(one, other);
    }
    if (one->family == TYPE_TEXT && other->family == TYPE_TEXT) {
        return g_strdup("VARCHAR");
    }
    if (one->family == TYPE_LIST && other->family == TYPE_LIST) {
        g_autofree char *element =
            cast_wider_type(type_member(one, 0)->text, type_member(other, 0)->text);
        return element != NULL ? g_strconcat(element, "[]", NULL) : NULL;
    }
    if (one->family == TYPE_DATE || other->family == TYPE_DATE) {
        const DataType *rest = one->family == TYPE_DATE ? other : one;
        return rest->family == TYPE_TIMESTAMP ? g_strdup(rest->text) : NULL;
    }
    if (one->family == other->family &&
        (one->family == TYPE_TIMESTAMP || one->family == TYPE_TIME)) {
        return g_strdup(one->scale >= other->scale ? first : second);
    }
    return NULL;
}
