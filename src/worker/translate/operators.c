/* The operators of DuckDB's plan that read one input, or none. */
#include "worker/translate/expressions.h"
#include "worker/translate/functions.h"
#include "worker/translate/select.h"

Select *child_translate(Translator *translator, const json_t *operation, size_t index)
{
    return operator_translate(translator,
                              json_array_get(json_member(operation, "children"), index));
}

static Select *refuse(Translator *translator, const char *what)
{
    term_refuse(translator, "", "%s", what);
    return select_new(translator);
}

static Select *translate_scan(Translator *translator, const json_t *operation)
{
    const char *function = json_text_or(operation, "name", "");
    const Definition *definition = translator_find(translator, function);
    if (definition == NULL) {
        return refuse(translator, hold_printf(translator, "the table function %s", function));
    }
    g_ptr_array_add(translator->reads, (Definition *)definition);
    Select *select = select_from(translator, definition->name, &definition->table);
    const GPtrArray *columns = select->terms;
    select->terms = list_new(translator);
    JSON_EACH (wanted, json_member(operation, "column_indexes")) {
        /* With no column to read, the plan asks for one that no table has. */
        int64_t index = plan_number(wanted, "index");
        const Term *none = term_new(translator, (Term){.type = "BIGINT", .lack = "rowid"});
        g_ptr_array_add(select->terms, index < columns->len ? columns->pdata[index] : (Term *)none);
    }
    return select;
}

static Select *translate_nothing(Translator *translator, const json_t *operation)
{
    return select_new(translator);
}

static Select *translate_with(Translator *translator, const json_t *operation)
{
    g_hash_table_insert(translator->subplans,
                        GINT_TO_POINTER(plan_number(operation, "table_index")),
                        json_array_get(json_member(operation, "children"), 0));
    return child_translate(translator, operation, 1);
}

static Select *translate_with_table(Translator *translator, const json_t *operation)
{
    void *number = GINT_TO_POINTER(plan_number(operation, "cte_index"));
    return operator_translate(translator, g_hash_table_lookup(translator->subplans, number));
}

/* DuckDB plans a scalar subquery as its `first` row, with an error if it counts more. */
static bool is_scalar_subquery(const json_t *projection)
{
    const json_t *check = json_array_get(json_member(projection, "expressions"), 0);
    const json_t *refusal = json_array_get(json_member(check, "case_checks"), 0);
    const json_t *child = json_array_get(json_member(projection, "children"), 0);
    const json_t *aggregates = json_member(child, "expressions");
    return is_call_of(json_member(refusal, "then_expr"), "error") &&
           json_array_size(aggregates) == 2 &&
           json_text_is(json_array_get(aggregates, 0), "name", "first");
}

static Select *translate_scalar_subquery(Translator *translator, const json_t *projection)
{
    const json_t *aggregate = json_array_get(json_member(projection, "children"), 0);
    Select *select = select_flat(translator, child_translate(translator, aggregate, 0));
    TRY(select->terms->len > 0);
    const Term *value = select->terms->pdata[0];
    const Term *count =
        call_spell(translator, &(Call){"count_star", "BIGINT", list_new(translator)});
    select->terms = TERMS(translator, rewrite(translator,
                                              "CASE WHEN a > 1 THEN error('A subquery that stands "
                                              "for one value gave ' || a || ' rows.') ELSE b END",
                                              count, spell(translator, "min", value->type, value)));
    select->order = list_new(translator);
    return select_nest(translator, select);
}

static Select *translate_projection(Translator *translator, const json_t *operation)
{
    if (is_scalar_subquery(operation)) {
        return translate_scalar_subquery(translator, operation) ?: select_new(translator);
    }
    Select *select = child_translate(translator, operation, 0);
    const json_t *expressions = json_member(operation, "expressions");
    bool computes = false;
    JSON_EACH (expression, expressions) {
        computes = computes || !json_text_is(expression, "expression_class", "BOUND_REF");
    }
    if (computes && (select->is_projected || select->limit != NULL)) {
        select = select_nest(translator, select);
    }
    GPtrArray *terms = expressions_translate(translator, expressions, select->terms);
    JSON_EACH (expression, expressions) {
        Term named = *(const Term *)terms->pdata[expression_index];
        named.name = json_text_or(expression, "alias", named.name);
        terms->pdata[expression_index] = (Term *)term_new(translator, named);
        select->is_projected |= !named.is_column && named.place == NULL && named.lack == NULL;
    }
    select->terms = terms;
    return select;
}

static Select *translate_filter(Translator *translator, const json_t *operation)
{
    Select *select = select_flat(translator, child_translate(translator, operation, 0));
    JSON_EACH (condition, json_member(operation, "expressions")) {
        g_ptr_array_add(select->where,
                        (Term *)expression_translate(translator, condition, select->terms));
    }
    return select;
}

/* Groups `select` by `keys`, which become its terms. It returns the select that does, in which
 * `*columns` are the former terms. A key that is computed is first made a column, since an engine
 * may not know it again in the SELECT list. */
static Select *group_rows(Translator *translator, Select *select, const GPtrArray *keys,
                          GPtrArray **columns)
{
    guint width = select->terms->len;
    bool are_columns = true;
    for (guint i = 0; i < keys->len; i++) {
        const Term *key = keys->pdata[i];
        are_columns = are_columns && key->is_column;
        spell(translator, "key", key->type, key);
    }
    select->order = list_new(translator);
    g_ptr_array_extend(select->terms, (GPtrArray *)keys, NULL, NULL);
    select = are_columns ? select : select_nest(translator, select);
    *columns = select->terms;
    select->groups = list_new(translator);
    for (guint i = width; i < select->terms->len; i++) {
        g_ptr_array_add(select->groups, select->terms->pdata[i]);
    }
    select->terms = list_new(translator);
    g_ptr_array_extend(select->terms, select->groups, NULL, NULL);
    return select;
}

static Select *translate_aggregate(Translator *translator, const json_t *operation)
{
    if (json_array_size(json_member(operation, "grouping_sets")) > 1 ||
        json_member(operation, "grouping_functions") != NULL) {
        return refuse(translator, "ROLLUP, CUBE or GROUPING SETS");
    }
    Select *select = select_flat(translator, child_translate(translator, operation, 0));
    GPtrArray *keys =
        expressions_translate(translator, json_member(operation, "groups"), select->terms);
    if (keys->len == 0 && json_member(operation, "expressions") == NULL) {
        return select_new(translator); /* a HAVING alone makes one row of any number */
    }
    GPtrArray *columns = NULL;
    select = group_rows(translator, select, keys, &columns);
    JSON_EACH (aggregate, json_member(operation, "expressions")) {
        g_ptr_array_add(select->terms, (Term *)aggregate_translate(translator, aggregate, columns));
    }
    /* With no GROUP BY only its aggregates make it one row, and a projection might drop those. */
    return keys->len > 0 ? select : select_nest(translator, select);
}

static Select *translate_distinct(Translator *translator, const json_t *operation)
{
    Select *select = select_flat(translator, child_translate(translator, operation, 0));
    if (!json_text_is(operation, "distinct_type", "DISTINCT") ||
        json_array_size(json_member(operation, "distinct_targets")) != select->terms->len) {
        return refuse(translator, "DISTINCT ON, or DISTINCT with an order by other columns. Use a "
                                  "unique node");
    }
    GPtrArray *keys = list_new(translator);
    g_ptr_array_extend(keys, select->terms, NULL, NULL);
    GPtrArray *columns = NULL;
    return group_rows(translator, select, keys, &columns);
}

static Select *translate_window(Translator *translator, const json_t *operation)
{
    Select *select = select_flat(translator, child_translate(translator, operation, 0));
    JSON_EACH (window, json_member(operation, "expressions")) {
        const Term *term = window_translate(translator, window, select->terms, select->order);
        select->has_windows = select->has_windows || term->place == NULL;
        g_ptr_array_add(select->terms, (Term *)term);
    }
    return select;
}

static Select *translate_order(Translator *translator, const json_t *operation)
{
    Select *select = child_translate(translator, operation, 0);
    select = select->limit == NULL ? select : select_nest(translator, select);
    select->order =
        sort_keys_translate(translator, json_member(operation, "orders"), select->terms);
    sort_keys_sql(translator, select->order); /* so that a refusal names this step */
    return select;
}

/* The text of a LIMIT's or an OFFSET's number; NULL if it has none. */
static const char *limit_number(Translator *translator, const json_t *limit)
{
    if (json_text_is(limit, "type", "CONSTANT_VALUE")) {
        return hold_printf(translator, "%" G_GINT64_FORMAT, plan_number(limit, "constant_integer"));
    }
    if (json_text_is(limit, "type", "EXPRESSION_VALUE")) {
        const json_t *number = json_member(limit, "expression");
        return term_text(translator,
                         expression_translate(translator, number, list_new(translator)));
    }
    return NULL;
}

static Select *translate_limit(Translator *translator, const json_t *operation)
{
    const char *limit = limit_number(translator, json_member(operation, "limit_val"));
    const char *offset = limit_number(translator, json_member(operation, "offset_val"));
    if (limit == NULL) {
        return refuse(translator, "a LIMIT that is no number of rows, or an OFFSET alone");
    }
    Select *select = child_translate(translator, operation, 0);
    select = select->limit == NULL && select->groups == NULL && !select->has_windows
                 ? select
                 : select_nest(translator, select);
    select->limit = spell_clause(translator, offset != NULL ? "page" : "limit",
                                 SQL_PARTS("limit", limit, "offset", offset != NULL ? offset : ""));
    return select;
}

static const struct {
    const char *type;
    Select *(*translate)(Translator *translator, const json_t *operation);
    const char *members;
} operators[] = {
    {"LOGICAL_GET", translate_scan, "column_indexes returned_types names function_data extra_info"},
    {"LOGICAL_DUMMY_SCAN", translate_nothing, ""},
    {"LOGICAL_EXPRESSION_GET", values_translate, "expressions expr_types"},
    {"LOGICAL_MATERIALIZED_CTE", translate_with, ""},
    {"LOGICAL_CTE_REF", translate_with_table, "chunk_types bound_columns"},
    {"LOGICAL_PROJECTION", translate_projection, "expressions"},
    {"LOGICAL_FILTER", translate_filter, "expressions"},
    {"LOGICAL_AGGREGATE_AND_GROUP_BY", translate_aggregate,
     "expressions groups grouping_sets grouping_functions"},
    {"LOGICAL_DISTINCT", translate_distinct, "distinct_targets order_by"},
    {"LOGICAL_WINDOW", translate_window, "expressions"},
    {"LOGICAL_ORDER_BY", translate_order, "orders"},
    {"LOGICAL_LIMIT", translate_limit, "limit_val offset_val"},
    {"LOGICAL_UNNEST", unnest_translate, "expressions"},
    {"LOGICAL_COMPARISON_JOIN", join_translate, "conditions predicate"},
    {"LOGICAL_ANY_JOIN", join_translate, "condition"},
    {"LOGICAL_CROSS_PRODUCT", join_translate, ""},
    {"LOGICAL_UNION", set_operation_translate, ""},
    {"LOGICAL_EXCEPT", set_operation_translate, ""},
    {"LOGICAL_INTERSECT", set_operation_translate, ""},
};

Select *operator_translate(Translator *translator, const json_t *operation)
{
    const char *type = json_text_or(operation, "type", "LOGICAL_");
    for (size_t i = 0; i < G_N_ELEMENTS(operators) && translator->problem == NULL; i++) {
        if (g_str_equal(operators[i].type, type) &&
            plan_has_only(operation, operators[i].members)) {
            return operators[i].translate(translator, operation);
        }
    }
    if (g_str_equal(type, "LOGICAL_DELIM_JOIN")) {
        return refuse(translator, "a subquery that reads the outer query's columns. Use a join");
    }
    return refuse(translator,
                  g_strdelimit(hold(translator, g_strdup(type + strlen("LOGICAL_"))), "_", ' '));
}
