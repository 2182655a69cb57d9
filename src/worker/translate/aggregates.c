/* Aggregates and window functions. */
#include "worker/translate/casts.h"
#include "worker/translate/expressions.h"
#include "worker/translate/functions.h"

static const char *const synonyms[][2] = {
    {"stddev", "stddev_samp"},
    {"variance", "var_samp"},
    {"mean", "avg"},
    {"quantile_cont", "median"},
};

/* The plan keeps a quantile's fraction apart from its arguments, as a decimal's digits. */
static bool is_of_the_middle(const json_t *expression)
{
    const json_t *quantiles = json_member(json_member(expression, "function_data"), "quantiles");
    const json_t *half = json_array_get(quantiles, 0);
    return json_array_size(quantiles) == 1 && json_text_is(half, "value", "5") &&
           plan_number(json_member(json_member(half, "type"), "type_info"), "scale") == 1;
}

static const char *aggregate_name(const json_t *expression)
{
    const char *name = json_text_or(expression, "name", "");
    const json_t *details = json_member(expression, "function_data");
    if (json_member(details, "quantiles") != NULL && !is_of_the_middle(expression)) {
        return "quantile";
    }
    if (g_str_equal(name, "quantile_disc")) {
        return json_flag(details, "desc") ? "upper_middle" : "lower_middle";
    }
    for (size_t i = 0; i < G_N_ELEMENTS(synonyms); i++) {
        if (g_str_equal(synonyms[i][0], name)) {
            return synonyms[i][1];
        }
    }
    return name;
}

static const Term *aggregate_as(Translator *translator, const Call *call, const char *name,
                                const char *type)
{
    Call other = *call;
    other.name = name;
    other.type = type;
    return call_spell(translator, &other);
}

/* Engines keep a decimal's scale in its mean, or have only an approximate median. */
static const Term *spell_aggregate(Translator *translator, const Call *call)
{
    const Term *value = call_argument(call, 0);
    bool is_number = value != NULL && strchr("ihnf", kind_of(value->type)) != NULL;
    if (g_str_equal(call->name, "avg") && is_number) {
        char kind = kind_of(value->type);
        const char *type = kind == 'f' ? value->type
                           : kind == 'n'
                               ? hold_printf(translator, "DECIMAL(38%s", strchr(value->type, ','))
                               : "HUGEINT";
        return rewrite(translator, "a / b", aggregate_as(translator, call, "sum", type),
                       aggregate_as(translator, call, "count", "BIGINT"));
    }
    if (g_str_equal(call->name, "count") && call->is_distinct) {
        return aggregate_as(translator, call,
                            has_clause(translator, "count distinct") ? "count distinct" : "count",
                            call->type);
    }
    if (g_str_equal(call->name, "median") && is_number && kind_of(call->type) == 'f') {
        return rewrite(translator, "a::DOUBLE * 0.5 + b::DOUBLE * 0.5",
                       aggregate_as(translator, call, "lower_middle", value->type),
                       aggregate_as(translator, call, "upper_middle", value->type));
    }
    if (value != NULL && value->place == NULL && value->lack == NULL &&
        g_str_equal(call->name, "sum") && kind_of(value->type) == 'b') {
        Call of_digits = *call;
        of_digits.arguments = TERMS(translator, cast_term(translator, value, "INTEGER", false));
        return call_spell(translator, &of_digits);
    }
    return call_spell(translator, call);
}

/* Not every engine has FILTER, but every aggregate here passes over NULL. */
static const Term *filter_and_spell(Translator *translator, Call call, const json_t *filter,
                                    const GPtrArray *columns)
{
    if (filter != NULL && call.arguments->len <= 1) {
        const Term *value = call_argument(&call, 0) ?: term_of_number(translator, 1);
        call.name = g_str_equal(call.name, "count_star") ? "count" : call.name;
        call.arguments =
            TERMS(translator, rewrite(translator, "CASE WHEN a THEN b END",
                                      expression_translate(translator, filter, columns), value));
    }
    return spell_aggregate(translator, &call);
}

const Term *aggregate_translate(Translator *translator, const json_t *expression,
                                const GPtrArray *columns)
{
    const Call call = {
        .name = aggregate_name(expression),
        .type = expression_type(translator, expression),
        .arguments =
            expressions_translate(translator, json_member(expression, "children"), columns),
        .is_distinct = json_text_is(expression, "aggregate_type", "DISTINCT"),
    };
    if (!plan_has_only(expression, "function_data filter order_bys")) {
        return term_refuse(translator, call.type, "this use of %s", call.name);
    }
    return filter_and_spell(translator, call, json_member(expression, "filter"), columns);
}

static const char *frame_bound(Translator *translator, const json_t *window, const char *key,
                               const GPtrArray *columns)
{
    const char *bound = json_text_or(window, key, "");
    if (g_str_has_prefix(bound, "UNBOUNDED")) {
        return g_str_has_suffix(bound, "PRECEDING") ? "UNBOUNDED PRECEDING" : "UNBOUNDED FOLLOWING";
    }
    if (g_str_equal(bound, "CURRENT_ROW_ROWS") || g_str_equal(bound, "CURRENT_ROW_RANGE")) {
        return "CURRENT ROW";
    }
    const json_t *distance = json_member(window, hold_printf(translator, "%s_expr", key));
    const char *rows =
        g_str_has_suffix(bound, "_ROWS")
            ? term_text(translator, expression_translate(translator, distance, columns))
            : NULL;
    if (rows == NULL) {
        return term_refuse(translator, "", "this window's frame. Use ROWS with a constant")->sql;
    }
    return hold_printf(translator, "%s %s", rows,
                       strstr(bound, "PRECEDING") != NULL ? "PRECEDING" : "FOLLOWING");
}

static bool counts_rows(const json_t *window)
{
    return g_str_has_suffix(json_text_or(window, "start", ""), "_ROWS") ||
           g_str_has_suffix(json_text_or(window, "end", ""), "_ROWS");
}

static const char *frame_sql(Translator *translator, const json_t *window, const GPtrArray *columns)
{
    if (json_text_is(window, "start", "UNBOUNDED_PRECEDING") &&
        json_text_is(window, "end", "CURRENT_ROW_RANGE")) {
        return "";
    }
    return hold_printf(translator, " %s BETWEEN %s AND %s", counts_rows(window) ? "ROWS" : "RANGE",
                       frame_bound(translator, window, "start", columns),
                       frame_bound(translator, window, "end", columns));
}

static const char *window_sql(Translator *translator, const json_t *window,
                              const GPtrArray *columns)
{
    GPtrArray *partitions = list_new(translator);
    JSON_EACH (partition, json_member(window, "partitions")) {
        const Term *term = expression_translate(translator, partition, columns);
        if (term->constant == NULL) {
            g_ptr_array_add(partitions, (Term *)spell(translator, "key", term->type, term));
        }
    }
    const GPtrArray *keys = sort_keys_translate(translator, json_member(window, "orders"), columns);
    const char *order =
        keys->len > 0 ? hold_printf(translator, "ORDER BY %s", sort_keys_sql(translator, keys))
        : json_member(window, "orders") != NULL
            ? spell_clause(translator, "any order", SQL_PARTS(NULL))
            : "";
    return partitions->len == 0 ? order
                                : hold_printf(translator, "PARTITION BY %s %s",
                                              terms_join(translator, partitions, ", "), order);
}

/* An offset of lag or lead is always given, and so is its default. */
static GPtrArray *window_arguments(Translator *translator, const json_t *window, const Call *call,
                                   const GPtrArray *columns)
{
    GPtrArray *arguments =
        expressions_translate(translator, json_member(window, "children"), columns);
    if (!g_str_equal(call->name, "lag") && !g_str_equal(call->name, "lead")) {
        return arguments;
    }
    const json_t *offset = json_member(window, "offset_expr");
    const json_t *fallback = json_member(window, "default_expr");
    const Term *rows = offset != NULL ? expression_translate(translator, offset, columns)
                                      : term_of_number(translator, 1);
    if (!g_ascii_isdigit((term_text(translator, rows) ?: "")[0])) {
        term_refuse(translator, "", "%s by an offset that is negative, or no constant", call->name);
    }
    const Term *none = cast_term(translator, term_of_text(translator, NULL), call->type, false);
    g_ptr_array_add(arguments, (Term *)rows);
    g_ptr_array_add(
        arguments, (Term *)(fallback ? expression_translate(translator, fallback, columns) : none));
    return arguments;
}

const Term *window_translate(Translator *translator, const json_t *expression,
                             const GPtrArray *columns, GPtrArray *order)
{
    const char *function = json_text_or(expression, "type", "WINDOW_") + strlen("WINDOW_");
    bool is_aggregate = g_str_equal(function, "AGGREGATE");
    Call call = {
        .name = is_aggregate ? aggregate_name(expression)
                             : hold(translator, g_ascii_strdown(function, -1)),
        .type = expression_type(translator, expression),
    };
    bool is_ordered = json_member(expression, "orders") != NULL;
    if (!is_ordered && g_str_equal(call.name, "row_number") &&
        json_member(expression, "partitions") == NULL) {
        return term_new(translator, (Term){.type = call.type, .place = order});
    }
    if (!is_ordered && (!is_aggregate || counts_rows(expression))) {
        return term_refuse(translator, call.type,
                           "%s over a window with no order, since it keeps none of its own. Give "
                           "the window an ORDER BY",
                           call.name);
    }
    if (json_flag(expression, "ignore_nulls") || json_flag(expression, "distinct") ||
        !json_text_is(expression, "exclude_clause", "NO_OTHER") ||
        !plan_has_only(expression, "function_data partitions orders filters start_expr end_expr "
                                   "offset_expr default_expr")) {
        return term_refuse(translator, call.type,
                           "%s with IGNORE NULLS, DISTINCT, EXCLUDE or an order of its own",
                           call.name);
    }
    call.arguments = window_arguments(translator, expression, &call, columns);
    call.window = window_sql(translator, expression, columns);
    call.frame = frame_sql(translator, expression, columns);
    return filter_and_spell(translator, call, json_member(expression, "filters"), columns);
}
