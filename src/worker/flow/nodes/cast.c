#include "worker/engine/cast.h"
#include "common/date_format.h"
#include "common/text.h"
#include "worker/engine/types.h"
#include "worker/flow/columns.h"
#include "worker/flow/node.h"
#include "worker/flow/rows.h"
#include "worker/remote/fetch.h"

/* One column's conversion, as SQL. */
typedef struct {
    char *or_null;
    char *or_fail;
    char *loses; /* a condition; NULL if no value can be lost */
} Conversion;

static void conversion_clear(Conversion *conversion)
{
    g_free(conversion->or_null);
    g_free(conversion->or_fail);
    g_free(conversion->loses);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conversion, conversion_clear)

static bool is_date_or_time(TypeFamily family)
{
    return type_is_date(family) || family == TYPE_TIME;
}

static Conversion convert_plainly(const Casts *casts, const json_t *column, const char *to)
{
    g_autofree char *value = column_sql(column);
    const char *from = column_type(column);
    return (Conversion){
        .or_null = casts->or_null(value, from, to),
        .or_fail = casts->or_fail(value, from, to, column_name(column)),
        .loses = cast_is_safe(from, to) ? NULL : casts->loses(value, from, to),
    };
}

static Conversion print_in_format(const json_t *column, const char *pattern)
{
    const char *day = type_family(column_type(column)) == TYPE_TIME ? "DATE '1970-01-01' + " : "";
    char *printed = sql_format("strftime({sql}{name}, {text})", day, column_name(column), pattern);
    return (Conversion){.or_null = printed, .or_fail = g_strdup(printed)};
}

static Conversion read_in_format(const Step *step, const json_t *column, const char *to,
                                 const char *format, const char *pattern)
{
    g_autofree char *text = sql_format("CAST({name} AS VARCHAR)", column_name(column));
    g_autofree char *read = sql_format("try_strptime({sql}, {text})", text, pattern);
    g_autofree char *typed = type_family(to) == TYPE_TIME
                                 ? sql_format("CAST({sql} AS {sql})", read, to)
                                 : step_casts(step)->or_null(read, "TIMESTAMP", to);

    /* DuckDB would take 1/2/26 for a day of the year 26. */
    g_autofree char *has_year =
        strstr(pattern, "%Y") != NULL && !step_is_remote(step)
            ? sql_format("(year({sql}) >= 1000 OR contains({sql}, strftime({sql}, '%Y')))", read,
                         text, read)
            : g_strdup("true");
    g_autofree char *advice = g_strdup_printf(
        "\", which is no %s in the format %s. Correct one of them, or set on_error to set_null.",
        to, format);

    Conversion conversion = {.or_null =
                                 sql_format("CASE WHEN {sql} THEN {sql} END", has_year, typed)};
    conversion.loses =
        sql_format("({sql} IS NOT NULL AND {sql} IS NULL)", text, conversion.or_null);
    conversion.or_fail =
        sql_format("CASE WHEN {sql} THEN error('The column \"' || {text} || '\" has the value \"' "
                   "|| left({sql}, 200) || {text}) ELSE {sql} END",
                   conversion.loses, column_name(column), text, advice, conversion.or_null);
    return conversion;
}

static bool convert_by_format(const Step *step, const json_t *column, const char *to,
                              const char *format, Conversion *conversion, GError **error)
{
    g_autofree char *pattern = date_format_to_strptime(format, error);
    TRY(pattern);
    TypeFamily from = type_family(column_type(column));
    if ((from == TYPE_TEXT || from == TYPE_INTEGER) && is_date_or_time(type_family(to))) {
        *conversion = read_in_format(step, column, to, format, pattern);
    } else if (is_date_or_time(from) && g_str_equal(to, "VARCHAR")) {
        *conversion = print_in_format(column, pattern);
    } else {
        return fail(error, ERROR_INVALID,
                    "A format turns text into a date or a time, or back, and this is from %s to "
                    "%s. Remove it.",
                    column_type(column), to);
    }
    return true;
}

/* `losses` has the `name`, new `type` and `condition` of each column that may lose values. All are
 * counted in one reading. */
static bool warn_of_nulls(Step *step, const json_t *losses, GError **error)
{
    if (!step->has_rows || json_array_size(losses) == 0) {
        return true;
    }
    TRY(step_settle(step, error));
    g_autoptr(Sql) values = step_sql(step);
    JSON_EACH (loss, losses) {
        sql_separate(values, loss_index, ", ");
        sql_add(values, "CASE WHEN {sql} THEN {name} END AS \"lost {int}/\"",
                json_text(loss, "condition"), column_name(loss), (int64_t)loss_index);
    }
    g_autofree char *query =
        sql_format("SELECT count(COLUMNS(*)), min(COLUMNS(*)) FROM (SELECT {sql} FROM {name})",
                   sql_text(values), step->output->name);
    g_autoptr(json_t) rows = fetch_rows(step->job, step->output, query, error);
    TRY(rows);
    const json_t *row = json_array_get(rows, 0);
    JSON_EACH (loss, losses) {
        int64_t lost =
            g_ascii_strtoll(json_string_value(json_array_get(row, loss_index)), NULL, 10);
        if (lost > 0) {
            const json_t *example = json_array_get(row, json_array_size(losses) + loss_index);
            g_autofree char *excerpt = text_excerpt(json_string_value(example), 80);
            g_autofree char *count = text_count(lost, "value");
            step_warn(step, column_name(loss), lost,
                      "%s of \"%s\" could not be converted to %s and became null, such as \"%s\".",
                      count, column_name(loss), column_type(loss), excerpt);
        }
    }
    return true;
}

static char *read_type(Step *step, size_t index, GError **error)
{
    const json_t *casting = json_array_get(json_member(step->node, "columns"), index);
    char *type = engine_type(step->job->engine, json_text(casting, "type"), error);
    TRY(type != NULL || fail_in_field(error, "columns[%zu].type", index));
    return type;
}

static bool cast_column(Step *step, size_t index, const json_t *column, Projection *projection,
                        json_t *losses, GError **error)
{
    g_autofree char *to = read_type(step, index, error);
    TRY(to);
    const json_t *casting = json_array_get(json_member(step->node, "columns"), index);
    const char *format = json_text_or(casting, "format", "");
    g_auto(Conversion) conversion =
        format[0] ? (Conversion){0} : convert_plainly(step_casts(step), column, to);
    TRY(format[0] == '\0' || convert_by_format(step, column, to, format, &conversion, error) ||
        fail_in_field(error, "columns[%zu].format", index));

    bool sets_null = json_text_is(step->node, "on_error", "set_null");
    const char *value = sets_null ? conversion.or_null : conversion.or_fail;
    g_autofree char *field = g_strdup_printf("columns[%zu].type", index);
    step_probe(step, field, value);
    projection_set(projection, column_name(column), value);
    if (sets_null && conversion.loses != NULL) {
        json_array_append_new(losses, json_pack("{ss ss ss}", "name", column_name(column), "type",
                                                to, "condition", conversion.loses));
    }
    return true;
}

static bool compile_cast(Step *step, GError **error)
{
    g_autoptr(json_t) columns = columns_find(step, step->node, "", "columns", "name", error);
    TRY(columns);
    g_autoptr(Projection) projection = projection_of(step->output->columns);
    g_autoptr(json_t) losses = json_array();
    JSON_EACH (column, columns) {
        TRY(cast_column(step, column_index, column, projection, losses, error));
    }
    return warn_of_nulls(step, losses, error) && rows_project(step, projection, error);
}

static bool check_cast(Step *step, GError **error)
{
    JSON_EACH (casting, json_member(step->node, "columns")) {
        g_autofree char *type = read_type(step, casting_index, error);
        TRY(type);
        const char *format = json_text_or(casting, "format", "");
        g_autoptr(GArray) pieces = format[0] != '\0' ? date_format_parse(format, error) : NULL;
        TRY(format[0] == '\0' || pieces != NULL ||
            fail_in_field(error, "columns[%zu].format", casting_index));
    }
    return true;
}

const NodeType cast_node = {.op = "cast", .compile = compile_cast, .check_alone = check_cast};
