/* The operators of DuckDB's plan that put rows side by side, or one after another. */
#include "worker/translate/casts.h"
#include "worker/translate/expressions.h"
#include "worker/translate/functions.h"
#include "worker/translate/select.h"

static const Term *join_condition(Translator *translator, const json_t *join, const Select *left,
                                  const Select *right, const GPtrArray *both)
{
    GPtrArray *conditions = list_new(translator);
    JSON_EACH (pair, json_member(join, "conditions")) {
        const Term *one = expression_translate(translator, json_member(pair, "left"), left->terms);
        const Term *other =
            expression_translate(translator, json_member(pair, "right"), right->terms);
        g_ptr_array_add(conditions, (Term *)compare_terms(translator, json_text(pair, "comparison"),
                                                          one, other));
    }
    const json_t *rest = json_member(join, "condition") ?: json_member(join, "predicate");
    if (rest != NULL) {
        g_ptr_array_add(conditions, (Term *)expression_translate(translator, rest, both));
    }
    return combine_conditions(translator, "AND", conditions);
}

/* `value IN (subquery)`, which the plan has as a join that adds the answer as a column. */
static Select *translate_mark(Translator *translator, const json_t *join)
{
    Select *left = select_flat(translator, child_translate(translator, join, 0));
    Select *right = select_flat(translator, child_translate(translator, join, 1));
    const json_t *pair = json_array_get(json_member(join, "conditions"), 0);
    if (json_array_size(json_member(join, "conditions")) != 1 ||
        !json_text_is(pair, "comparison", "COMPARE_EQUAL")) {
        term_refuse(translator, "", "ANY, ALL, or IN with several columns");
        return left;
    }
    const Term *value = expression_translate(translator, json_member(pair, "left"), left->terms);
    const Term *listed = expression_translate(translator, json_member(pair, "right"), right->terms);
    const char *query = select_print(translator, right, term_sql(translator, listed));
    const Term *list = term_computed(translator, listed->type, query);
    g_ptr_array_add(left->terms, (Term *)spell(translator, "IN (SELECT)", "BOOLEAN", value, list));
    left->is_projected = true;
    return left;
}

Select *join_translate(Translator *translator, const json_t *operation)
{
    const char *type = json_text_or(operation, "join_type", "CROSS");
    if (g_str_equal(type, "MARK")) {
        return translate_mark(translator, operation);
    }
    Select *left = select_bare(translator, child_translate(translator, operation, 0));
    Select *right = select_bare(translator, child_translate(translator, operation, 1));
    Select *joined = select_new(translator);
    g_ptr_array_extend(joined->terms, left->terms, NULL, NULL);
    g_ptr_array_extend(joined->terms, right->terms, NULL, NULL);
    const Term *condition = join_condition(translator, operation, left, right, joined->terms);
    const char *name =
        hold_printf(translator, "%s JOIN", g_str_equal(type, "OUTER") ? "FULL" : type);
    joined->from = spell_clause(translator, name,
                                SQL_PARTS("left", left->from, "right", right->from, "condition",
                                          term_sql(translator, condition)));
    if (!g_str_equal(type, "SEMI") && !g_str_equal(type, "ANTI")) {
        return joined;
    }
    joined->terms = left->terms;
    return select_nest(translator, joined); /* its FROM may end in a WHERE */
}

/* Gives each branch its number as a last term, and then the sort keys of them all, which are NULL
 * in the others. Returns those keys, by which the rows of one branch come before the next's. */
static GPtrArray *add_branch_order(Translator *translator, const GPtrArray *branches)
{
    GPtrArray *keys = list_new(translator);
    g_ptr_array_add(keys, hold(translator, g_new0(SortKey, 1)));
    for (guint i = 0; i < branches->len; i++) {
        g_ptr_array_add(((Select *)branches->pdata[i])->terms,
                        (Term *)term_of_number(translator, i));
    }
    for (guint owner = 0; owner < branches->len; owner++) {
        const GPtrArray *own = ((const Select *)branches->pdata[owner])->order;
        for (guint k = 0; k < own->len; k++) {
            const SortKey *key = own->pdata[k];
            const Term *none =
                cast_term(translator, term_of_text(translator, NULL), key->term->type, false);
            for (guint i = 0; i < branches->len; i++) {
                g_ptr_array_add(((Select *)branches->pdata[i])->terms,
                                (Term *)(i == owner ? key->term : none));
            }
            g_ptr_array_add(keys, hold(translator, g_memdup2(key, sizeof *key)));
        }
    }
    return keys;
}

/* The branches as one table, in which the last terms of each are the sort `keys`. */
static Select *stack_branches(Translator *translator, const GPtrArray *branches, const char *word,
                              GPtrArray *keys)
{
    g_autoptr(GString) sql = g_string_new("(\n");
    Table first = {list_new(translator), keys};
    for (guint i = 0; i < branches->len; i++) {
        Select *branch = branches->pdata[i];
        for (guint j = 0; j < branch->terms->len; j++) {
            const Term *term = branch->terms->pdata[j];
            Term typed = *spell(translator, "result", term->type, term);
            typed.name = term->name;
            branch->terms->pdata[j] = (Term *)term_new(translator, typed);
        }
        branch->order = list_new(translator);
        Table table;
        const char *query = sql_indented(translator, select_export(translator, branch, &table));
        g_string_append(sql, i > 0 ? hold_printf(translator, "  %s\n", word) : "");
        g_string_append_printf(sql, "%s\n", query);
        first.columns = i == 0 ? table.columns : first.columns;
    }
    for (guint k = keys->len; k-- > 0 && first.columns->len > 0;) {
        ((SortKey *)keys->pdata[k])->term =
            g_ptr_array_steal_index(first.columns, first.columns->len - 1);
    }
    return translator->problem != NULL
               ? select_new(translator)
               : select_from(translator, hold_printf(translator, "%s)", sql->str), &first);
}

Select *set_operation_translate(Translator *translator, const json_t *operation)
{
    const char *name =
        hold_printf(translator, "%s%s", json_text(operation, "type") + strlen("LOGICAL_"),
                    json_flag(operation, "setop_all") ? " ALL" : "");
    GPtrArray *branches = list_new(translator);
    JSON_EACH (child, json_member(operation, "children")) {
        Select *branch = operator_translate(translator, child);
        g_ptr_array_add(branches, branch->limit != NULL ? select_nest(translator, branch) : branch);
    }
    bool is_ordered = translator->keeps_order && g_str_equal(name, "UNION ALL");
    return stack_branches(translator, branches, spell_clause(translator, name, SQL_PARTS(NULL)),
                          is_ordered ? add_branch_order(translator, branches)
                                     : list_new(translator));
}

Select *values_translate(Translator *translator, const json_t *operation)
{
    GPtrArray *rows = list_new(translator);
    JSON_EACH (values, json_member(operation, "expressions")) {
        Select *row = select_new(translator);
        row->terms = expressions_translate(translator, values, list_new(translator));
        g_ptr_array_add(rows, row);
    }
    return stack_branches(translator, rows, "UNION ALL", add_branch_order(translator, rows));
}

/* The rows that one row makes follow each other, if the rows have an order at all. */
static void order_within_row(Translator *translator, Select *select, const Term *position)
{
    if (select->order->len > 0) {
        GPtrArray *order = list_new(translator);
        g_ptr_array_extend(order, select->order, NULL, NULL);
        g_ptr_array_add(order, hold(translator, g_memdup2(&(SortKey){position}, sizeof(SortKey))));
        select->order = order;
    }
}

/* Lists that are written out, of one length, as the unpivot node has them. */
static Select *unnest_values(Translator *translator, Select *select, const json_t *unnests)
{
    const json_t *first = json_member(json_member(json_array_get(unnests, 0), "child"), "children");
    GPtrArray *numbers = list_new(translator);
    for (size_t i = 0; i < json_array_size(first); i++) {
        g_ptr_array_add(numbers, select_new(translator));
    }
    const Select *counter =
        stack_branches(translator, numbers, "UNION ALL", add_branch_order(translator, numbers));
    TRY(translator->problem == NULL);
    const Term *position = ((const SortKey *)counter->order->pdata[0])->term;
    JSON_EACH (unnest, unnests) {
        const json_t *list = json_member(unnest, "child");
        const json_t *elements = json_member(list, "children");
        TRY(is_call_of(list, "list_value") && json_array_size(elements) == numbers->len);
        g_autoptr(GString) sql = g_string_new(NULL);
        JSON_EACH (element, elements) {
            const Term *value = expression_translate(translator, element, select->terms);
            g_string_append_printf(sql, " WHEN %s = %zu THEN %s", position->sql, element_index,
                                   term_sql(translator, value));
        }
        g_ptr_array_add(select->terms,
                        (Term *)term_computed(translator, expression_type(translator, unnest),
                                              hold_printf(translator, "CASE%s END", sql->str)));
    }
    select->from = hold_printf(translator, "%s\nCROSS JOIN %s", select->from, counter->from);
    order_within_row(translator, select, position);
    return select;
}

/* A text's parts. The split node gives a NULL text one row, by `coalesce(parts, [NULL])`. */
static Select *unnest_parts(Translator *translator, Select *select, const json_t *list)
{
    const json_t *choices = json_member(list, "children");
    bool keeps_nulls =
        json_text_is(list, "type", "OPERATOR_COALESCE") && json_array_size(choices) == 2;
    const json_t *split = keeps_nulls ? json_array_get(choices, 0) : list;
    TRY(is_call_of(split, "string_split"));
    TRY(!keeps_nulls ||
        g_strcmp0(term_text(translator, expression_translate(translator, json_array_get(choices, 1),
                                                             select->terms)),
                  "[NULL]") == 0);
    const Call call = {.arguments = expressions_translate(
                           translator, json_member(split, "children"), select->terms)};
    const Term *text = call_argument(&call, 0);
    TRY((call_constant(translator, &call, 1) ?: "")[0] != '\0');

    const char *const *parts = SQL_PARTS(
        "text", term_sql(translator, rewrite(translator, "coalesce(a, '')", text)), "separator",
        term_sql(translator, call_argument(&call, 1)), "alias", alias_new(translator));
    select->from =
        hold_printf(translator, "%s\n%s", select->from, spell_clause(translator, "parts", parts));
    const Term *part =
        term_computed(translator, "VARCHAR", spell_clause(translator, "part", parts));
    g_ptr_array_add(select->terms,
                    (Term *)rewrite(translator, "CASE WHEN a IS NOT NULL THEN b END", text, part));
    if (!keeps_nulls) {
        g_ptr_array_add(select->where, (Term *)spell(translator, "IS NOT NULL", "BOOLEAN", text));
    }
    order_within_row(
        translator, select,
        term_computed(translator, "BIGINT", spell_clause(translator, "part's place", parts)));
    return select;
}

Select *unnest_translate(Translator *translator, const json_t *operation)
{
    Select *select = select_bare(translator, child_translate(translator, operation, 0));
    const json_t *unnests = json_member(operation, "expressions");
    const json_t *list = json_member(json_array_get(unnests, 0), "child");
    const Select *made = is_call_of(list, "list_value") ? unnest_values(translator, select, unnests)
                         : json_array_size(unnests) == 1 ? unnest_parts(translator, select, list)
                                                         : NULL;
    if (made == NULL) {
        term_refuse(translator, "", "unnest of this list");
    }
    select->is_one_table = false;
    select->is_projected = true;
    return select;
}
