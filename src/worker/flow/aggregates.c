#include "worker/flow/aggregates.h"

#include <float.h>

#include "common/text.h"
#include "worker/engine/types.h"
#include "worker/flow/columns.h"

typedef enum {
    TAKES_ANY,
    TAKES_NUMBERS,
    TAKES_TRUTHS_TOO, /* true counts as 1 */
    TAKES_TIMES_TOO,
} Takes;

typedef struct {
    const char *name;
    const char *pattern;
    Takes takes;
    bool is_middle; /* its result is as large as the values, and may be a DOUBLE */
} Aggregate;

static const Aggregate aggregates[] = {
    {"sum", "sum({sql})", TAKES_TRUTHS_TOO},
    {"avg", "avg({sql})", TAKES_TIMES_TOO, .is_middle = true},
    {"min", "min({sql})", TAKES_ANY},
    {"max", "max({sql})", TAKES_ANY},
    {"count", "count({sql})", TAKES_ANY},
    {"count_distinct", "count(DISTINCT {sql})", TAKES_ANY},
    {"median", "median({sql})", TAKES_TIMES_TOO, .is_middle = true},
    {"stddev", "stddev_samp({sql})", TAKES_NUMBERS},
    {"variance", "var_samp({sql})", TAKES_NUMBERS},
};

static const Aggregate *find_aggregate(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(aggregates); i++) {
        if (g_strcmp0(aggregates[i].name, name) == 0) {
            return &aggregates[i];
        }
    }
    return NULL;
}

static bool takes_type(Takes takes, const DataType *type)
{
    bool is_time = type_is_date(type->family) || type->family == TYPE_TIME ||
                   g_str_equal(type->text, "INTERVAL");
    return takes == TAKES_ANY || type_is_number(type->family) ||
           (takes == TAKES_TRUTHS_TOO && type->family == TYPE_BOOLEAN) ||
           (takes == TAKES_TIMES_TOO && is_time);
}

/* DuckDB's own cuts the mean of the two middle values to the column's scale. */
static char *decimal_median(const char *value, const DataType *type)
{
    int64_t scale = type->scale;
    int64_t width = MIN(type->whole_digits + scale + 1, DECIMAL_MOST_DIGITS);
    return sql_format("CAST((CAST(quantile_disc({sql}, 0.5) AS DECIMAL(38, {int})) + "
                      "quantile_disc({sql}, -0.5)) * 0.5 AS DECIMAL({int}, {int}))",
                      value, scale, value, width, scale + 1);
}

char *aggregate_sql(const char *function, const json_t *column, GError **error)
{
    const Aggregate *aggregate = find_aggregate(function);
    if (aggregate == NULL) {
        return fail_null(error, ERROR_INVALID, "There is no function \"%s\".", function);
    }
    if (column == NULL) {
        return g_str_equal(function, "count")
                   ? g_strdup("count(*)")
                   : fail_null(error, ERROR_INVALID, "Name the column to take the %s of.",
                               function);
    }
    g_autoptr(DataType) type = type_parse(column_type(column));
    if (!takes_type(aggregate->takes, type)) {
        return fail_null(error, ERROR_INVALID,
                         "The column \"%s\" is %s, and %s needs numbers. Cast it first, or choose "
                         "another function.",
                         column_name(column), type->text, function);
    }

    g_autofree char *value = column_sql(column);
    if (g_str_equal(function, "median") && type->family == TYPE_DECIMAL) {
        return decimal_median(value, type);
    }
    if (g_str_equal(function, "sum") && g_str_equal(type->text, "UHUGEINT")) {
        return sql_format("sum(CAST({sql} AS HUGEINT))", value); /* else it is a DOUBLE */
    }
    return sql_format(aggregate->pattern, value);
}

bool aggregate_warn_of_digits(Step *step, const char *function, const json_t *column,
                              const char *name, GError **error)
{
    const Aggregate *aggregate = find_aggregate(function);
    if (aggregate == NULL || !aggregate->is_middle) {
        return true;
    }
    g_autoptr(DataType) type = type_parse(column_type(column));
    bool is_exact = type->family == TYPE_INTEGER || type->family == TYPE_DECIMAL;
    const json_t *result = relation_find_column(step->output, name);
    if (!is_exact || type->whole_digits + type->scale <= DBL_DIG ||
        type_family(column_type(result)) != TYPE_FLOAT) {
        return true;
    }

    g_autofree char *is_large =
        sql_format("abs({name}) >= 1e{int}", name, (int64_t)DBL_DIG - type->scale);
    int64_t large = 0;
    TRY(step_keep(step, error));
    TRY(step_count(step, is_large, &large, error));
    if (large > 0) {
        g_autofree char *count = text_count(large, "group");
        step_warn(step, column_name(column), large,
                  "The %s of \"%s\" is a DOUBLE, which in %s has fewer digits than the column. "
                  "Its sum and count are exact.",
                  function, column_name(column), count);
    }
    return true;
}

void aggregate_add_grouping(Sql *sql, const json_t *columns, bool is_sorted)
{
    if (json_array_size(columns) == 0) {
        return;
    }
    sql_add(sql, " GROUP BY ");
    columns_add_names(sql, columns);
    JSON_EACH (column, is_sorted ? columns : NULL) {
        sql_add(sql, "{sql} {name} NULLS LAST", column_index == 0 ? " ORDER BY" : ",",
                column_name(column));
    }
}
