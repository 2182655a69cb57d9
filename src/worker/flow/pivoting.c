/* A pivot takes two steps: one row for each cell, and then those rows spread over columns. The
 * data is read once, however many values there are. */
#include "worker/flow/pivoting.h"

#include "common/settings.h"
#include "common/text.h"
#include "worker/engine/constant.h"
#include "worker/flow/aggregates.h"
#include "worker/flow/columns.h"
#include "worker/flow/projection.h"
#include "worker/remote/fetch.h"

#define CELL "millrace cell/"

typedef struct {
    Step *step;
    const json_t *fields;
    const char *place;
    const char *function; /* NULL if a cell may have one row only */
    json_t *by;
    const json_t *column;
    const json_t *value;
    json_t *headings; /* [{"name", "sql"}]: a new column, and its value of `column` as text */
} Pivot;

static void pivot_clear(Pivot *pivot)
{
    json_decref(pivot->by);
    json_decref(pivot->headings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pivot, pivot_clear)

bool pivoting_needs_rows(const json_t *pivot)
{
    return pivot != NULL && json_array_size(json_member(pivot, "values")) == 0;
}

static bool find_columns(Pivot *pivot, GError **error)
{
    pivot->by = columns_find(pivot->step, pivot->fields, pivot->place, "by", NULL, error);
    TRY(pivot->by);
    pivot->column = column_find(pivot->step, pivot->fields, pivot->place, "column", error);
    TRY(pivot->column);
    if (columns_have(pivot->by, pivot->column)) {
        error_set(
            error, ERROR_INVALID, NULL,
            "The column \"%s\" cannot make both the rows and the columns. Take it out of `by`.",
            column_name(pivot->column));
        return fail_in_field(error, "%scolumn", pivot->place);
    }
    pivot->value = column_find(pivot->step, pivot->fields, pivot->place, "value", error);
    return pivot->value != NULL;
}

static void add_heading(Pivot *pivot, const char *text, const char *constant)
{
    const char *name = text == NULL ? "(null)" : text[0] == '\0' ? "(empty)" : text;
    g_autofree char *as_text = sql_format("CAST({sql} AS VARCHAR)", constant);
    json_array_append_new(pivot->headings, json_pack("{ss ss}", "name", name, "sql", as_text));
}

static bool read_listed_headings(Pivot *pivot, GError **error)
{
    JSON_EACH (value, json_member(pivot->fields, "values")) {
        g_autofree char *text = json_scalar_to_text(value);
        g_autofree char *constant =
            constant_of_type(pivot->step->job->engine, text, column_type(pivot->column), error);
        TRY(constant != NULL || fail_in_field(error, "%svalues[%zu]", pivot->place, value_index));
        add_heading(pivot, text, constant);
    }
    return true;
}

static bool find_headings(Pivot *pivot, GError **error)
{
    Step *step = pivot->step;
    TRY(step_keep(step, error));
    int64_t room = settings()->max_columns - (int64_t)json_array_size(pivot->by);
    g_autofree char *query =
        sql_format("SELECT DISTINCT {name} FROM {name} ORDER BY 1 NULLS LAST LIMIT {int}",
                   column_name(pivot->column), step->output->name, room + 1);
    g_autoptr(json_t) rows = fetch_rows(step->job, step->output, query, error);
    TRY(rows);
    if ((int64_t)json_array_size(rows) > room) {
        g_autofree char *limit = text_count(settings()->max_columns, "column");
        error_set(error, ERROR_LIMIT, NULL,
                  "The values of \"%s\" would make more than %s (MILLRACE_MAX_COLUMNS). Filter the "
                  "rows first, or list the `values` that you want.",
                  column_name(pivot->column), limit);
        return fail_in_field(error, "%scolumn", pivot->place);
    }
    JSON_EACH (row, rows) {
        const char *text = json_string_value(json_array_get(row, 0));
        g_autofree char *constant = sql_format("{text}", text);
        add_heading(pivot, text, constant);
    }
    return true;
}

/* A cell's one value. A second is an error, unless no listed column would show it. */
static char *only_value(const Pivot *pivot, const json_t *keys)
{
    g_autoptr(Sql) sql = step_sql(pivot->step);
    sql_add(sql, "CASE WHEN count(*) > 1");
    JSON_EACH (heading, pivot->headings) {
        if (heading_index == 0) {
            sql_add(sql, " AND CAST({name} AS VARCHAR) IN (", column_name(pivot->column));
        }
        sql_add(sql, "{sql}{sql}", json_text(heading, "sql"),
                heading_index + 1 < json_array_size(pivot->headings) ? ", " : ")");
    }
    g_autofree char *row = columns_describe_row(keys);
    sql_add(sql,
            " THEN error(count(*) || ' rows have ' || {sql} || ', and a cell holds one value. "
            "Choose a `func` to combine them.') ELSE min({name}) END",
            row, column_name(pivot->value));
    return g_strdup(sql_text(sql));
}

static bool define_cells(Pivot *pivot, GError **error)
{
    Step *step = pivot->step;
    g_autoptr(json_t) keys = json_copy(pivot->by);
    json_array_append_new(keys, json_share(pivot->column));
    g_autofree char *cell = pivot->function != NULL
                                ? aggregate_sql(pivot->function, pivot->value, error)
                                : only_value(pivot, keys);
    TRY(cell != NULL || fail_in_field(error, "%svalue", pivot->place));

    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    columns_add_names(sql, keys);
    sql_add(sql, ", {sql} AS {name} FROM {name}", cell, CELL, step->output->name);
    aggregate_add_grouping(sql, keys, false);
    g_autofree char *field = g_strconcat(pivot->place, "func", NULL);
    step_probe_query(step, field, sql_text(sql));
    TRY(step_define(step, sql, error));
    return aggregate_warn_of_digits(step, pivot->function, pivot->value, CELL, error);
}

static bool refuse_heading(const Pivot *pivot, const char *name, GError **error)
{
    error_set(error, ERROR_INVALID, NULL,
              "The value \"%s\" cannot name a column, because another has that name, in this case "
              "or another. Clean the values of \"%s\" first, or rename the other column.",
              name, column_name(pivot->column));
    return fail_in_field(error, "%s%s", pivot->place,
                         pivoting_needs_rows(pivot->fields) ? "column" : "values");
}

static bool spread_cells(Pivot *pivot, GError **error)
{
    Step *step = pivot->step;
    bool is_count = pivot->function != NULL && g_str_has_prefix(pivot->function, "count");
    g_autoptr(Projection) projection = projection_of(pivot->by);
    JSON_EACH (heading, pivot->headings) {
        g_autofree char *cell = sql_format(
            "coalesce(min(CASE WHEN CAST({name} AS VARCHAR) IS NOT DISTINCT FROM {sql} THEN "
            "{name} END), {sql})",
            column_name(pivot->column), json_text(heading, "sql"), CELL, is_count ? "0" : "NULL");
        const char *name = json_text(heading, "name");
        TRY(projection_add(projection, name, cell, NULL) || refuse_heading(pivot, name, error));
    }
    if (projection_size(projection) == 0) {
        error_set(error, ERROR_INVALID, NULL,
                  "There are no rows, so the result would have no columns. List the `values`.");
        return fail_in_field(error, "%svalues", pivot->place);
    }

    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    projection_print(projection, sql);
    sql_add(sql, " FROM {name}", step->output->name);
    aggregate_add_grouping(sql, pivot->by, step->needs_order);
    return step_define(step, sql, error);
}

bool pivoting_define(Step *step, const json_t *fields, const char *place, GError **error)
{
    g_auto(Pivot) pivot = {
        .step = step,
        .fields = fields,
        .place = place,
        .function = json_text(fields, "func"),
        .headings = json_array(),
    };
    TRY(find_columns(&pivot, error));
    TRY(read_listed_headings(&pivot, error));
    TRY(define_cells(&pivot, error));
    if (pivoting_needs_rows(fields)) {
        if (!step->has_rows) {
            step->output = NULL;
            return true;
        }
        TRY(find_headings(&pivot, error));
    }
    return spread_cells(&pivot, error);
}
