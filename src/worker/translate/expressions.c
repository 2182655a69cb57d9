#include "worker/translate/expressions.h"

#include "worker/engine/types.h"
#include "worker/translate/casts.h"
#include "worker/translate/functions.h"

static const char *const comparisons[][2] = {
    {"COMPARE_EQUAL", "="},
    {"COMPARE_NOTEQUAL", "<>"},
    {"COMPARE_LESSTHAN", "<"},
    {"COMPARE_GREATERTHAN", ">"},
    {"COMPARE_LESSTHANOREQUALTO", "<="},
    {"COMPARE_GREATERTHANOREQUALTO", ">="},
    {"COMPARE_DISTINCT_FROM", "IS DISTINCT FROM"},
    {"COMPARE_NOT_DISTINCT_FROM", "IS NOT DISTINCT FROM"},
};

int64_t plan_number(const json_t *object, const char *key)
{
    return (int64_t)MIN(json_number_value(json_member(object, key)), 1e18);
}

const char *expression_type(Translator *translator, const json_t *expression)
{
    const json_t *type = json_member(expression, "return_type");
    type = type != NULL ? type : json_member(json_member(expression, "value"), "type");
    return type != NULL ? type_in_plan(translator, type) : "BOOLEAN";
}

static const Term *constant_term(Translator *translator, const char *type, char *sql)
{
    return term_new(translator, (Term){.type = type, .constant = hold(translator, sql)});
}

/* The plan has a decimal as its digits, and a wide number in two halves. */
static const Term *translate_constant(Translator *translator, const json_t *expression,
                                      const GPtrArray *columns)
{
    const char *type = expression_type(translator, expression);
    const json_t *held = json_member(json_member(expression, "value"), "value");
    if (json_flag(json_member(expression, "value"), "is_null")) {
        return constant_term(translator, type, sql_format("CAST(NULL AS {sql})", type));
    }
    if (strchr("bihnrft", kind_of(type)) == NULL) {
        return term_refuse(translator, type, "a constant of the type %s", type);
    }
    g_autofree char *text = json_is_object(held) ? NULL : json_scalar_to_text(held);
    g_autofree char *value =
        json_is_object(held)
            ? sql_format("({text}::HUGEINT * 18446744073709551616 + {text}::HUGEINT)",
                         json_text(held, "upper"), json_text(held, "lower"))
            : sql_format("{text}", text != NULL ? text : "");
    g_autoptr(DataType) parsed = type_parse(type);
    if (json_string_length(held) > (text != NULL ? strlen(text) : 0)) {
        return term_refuse(translator, type, "a text with a NUL byte");
    }
    g_autofree char *placed =
        parsed->scale > 0 ? digits_to_decimal(value, DECIMAL_MOST_DIGITS, parsed->scale) : NULL;
    return constant_term(translator, type,
                         sql_format("CAST({sql} AS {sql})", placed ?: value, type));
}

static const Term *translate_reference(Translator *translator, const json_t *expression,
                                       const GPtrArray *columns)
{
    int64_t index = plan_number(expression, "index");
    return index < columns->len ? columns->pdata[index]
                                : term_refuse(translator, "INTEGER", "this kind of query");
}

static const Term *translate_member(Translator *translator, const json_t *expression,
                                    const char *key, const GPtrArray *columns)
{
    return expression_translate(translator, json_member(expression, key), columns);
}

static const Term *translate_cast(Translator *translator, const json_t *expression,
                                  const GPtrArray *columns)
{
    const char *type = expression_type(translator, expression);
    bool is_try = json_flag(expression, "try_cast");
    const json_t *child = json_member(expression, "child");
    if (is_call_of(child, "error")) {
        return failure_translate(translator, child, type, columns);
    }
    const json_t *printed = json_member(child, "child");
    if (printed != NULL && json_text_is(child, "expression_class", "BOUND_CAST") &&
        kind_of(expression_type(translator, child)) == 't' && strchr("ihnrf", kind_of(type)) &&
        strchr("ihnrf", kind_of(expression_type(translator, printed)))) {
        return cast_printed(translator, expression_translate(translator, printed, columns), type,
                            is_try);
    }
    return cast_term(translator, expression_translate(translator, child, columns), type, is_try);
}

const Term *compare_terms(Translator *translator, const char *comparison, const Term *left,
                          const Term *right)
{
    for (size_t i = 0; i < G_N_ELEMENTS(comparisons); i++) {
        const char *sign = comparisons[i][1];
        if (g_strcmp0(comparisons[i][0], comparison) != 0) {
            continue;
        }
        if (left->constant != NULL && right->constant != NULL) {
            return constant_term(
                translator, "BOOLEAN",
                sql_format("({sql} {sql} {sql})", left->constant, sign, right->constant));
        }
        return spell(translator, sign, "BOOLEAN", left, right);
    }
    return term_refuse(translator, "BOOLEAN", "this comparison");
}

static const Term *translate_comparison(Translator *translator, const json_t *expression,
                                        const GPtrArray *columns)
{
    return compare_terms(translator, json_text(expression, "type"),
                         translate_member(translator, expression, "left", columns),
                         translate_member(translator, expression, "right", columns));
}

const Term *combine_conditions(Translator *translator, const char *word, const GPtrArray *terms)
{
    const char *neutral = g_str_equal(word, "AND") ? "true" : "false";
    GPtrArray *open = list_new(translator);
    for (guint i = 0; i < terms->len; i++) {
        const char *known = term_text(translator, terms->pdata[i]);
        if (known != NULL && !g_str_equal(known, neutral)) {
            return terms->pdata[i];
        }
        if (known == NULL) {
            g_ptr_array_add(open, terms->pdata[i]);
        }
    }
    if (open->len <= 1) {
        return open->len == 1 ? open->pdata[0]
                              : constant_term(translator, "BOOLEAN", g_strdup(neutral));
    }
    const char *joined = terms_join(translator, open, hold_printf(translator, " %s ", word));
    return term_computed(translator, "BOOLEAN", hold_printf(translator, "(%s)", joined));
}

static const Term *translate_conjunction(Translator *translator, const json_t *expression,
                                         const GPtrArray *columns)
{
    return combine_conditions(
        translator, json_text_is(expression, "type", "CONJUNCTION_AND") ? "AND" : "OR",
        expressions_translate(translator, json_member(expression, "children"), columns));
}

static const Term *translate_between(Translator *translator, const json_t *expression,
                                     const GPtrArray *columns)
{
    return rewrite(translator, "a >= b AND a <= c",
                   translate_member(translator, expression, "input", columns),
                   translate_member(translator, expression, "lower", columns),
                   translate_member(translator, expression, "upper", columns));
}

/* A case whose condition is a constant is settled here. */
static const Term *translate_case(Translator *translator, const json_t *expression,
                                  const GPtrArray *columns)
{
    g_autoptr(GString) cases = g_string_new(NULL);
    const json_t *otherwise = json_member(expression, "else_expr");
    JSON_EACH (check, json_member(expression, "case_checks")) {
        const Term *condition = translate_member(translator, check, "when_expr", columns);
        if (condition->constant == NULL) {
            const Term *result = translate_member(translator, check, "then_expr", columns);
            g_string_append_printf(cases, " WHEN %s THEN %s", term_sql(translator, condition),
                                   term_sql(translator, result));
        } else if (g_strcmp0(term_text(translator, condition), "true") == 0) {
            otherwise = json_member(check, "then_expr");
            break;
        }
    }
    const Term *last = expression_translate(translator, otherwise, columns);
    if (cases->len == 0) {
        return last;
    }
    if (last->constant == NULL || term_text(translator, last) != NULL) {
        g_string_append_printf(cases, " ELSE %s", term_sql(translator, last));
    }
    return term_computed(translator, expression_type(translator, expression),
                         hold_printf(translator, "CASE%s END", cases->str));
}

/* Engines agree on IN only for a list of constants, none of them NULL. */
static const Term *translate_in(Translator *translator, GPtrArray *terms)
{
    const Term *value = g_ptr_array_steal_index(terms, 0);
    bool is_plain = strchr("rf", kind_of(value->type)) == NULL;
    for (guint i = 0; i < terms->len; i++) {
        is_plain = is_plain && term_text(translator, terms->pdata[i]) != NULL;
    }
    if (is_plain) {
        const Term *list =
            term_computed(translator, value->type, terms_join(translator, terms, ", "));
        return spell(translator, "IN", "BOOLEAN", value, list);
    }
    for (guint i = 0; i < terms->len; i++) {
        terms->pdata[i] =
            (Term *)compare_terms(translator, "COMPARE_EQUAL", value, terms->pdata[i]);
    }
    return combine_conditions(translator, "OR", terms);
}

/* An engine may compute every argument, and so fail in one that was not needed. */
static const Term *translate_coalesce(Translator *translator, const char *type, GPtrArray *terms)
{
    const Term *rest = terms->pdata[terms->len - 1];
    if (strstr(terms_join(translator, terms, ""), FAILURE_START) == NULL) {
        return call_spell(translator, &(Call){"coalesce", type, terms});
    }
    for (guint i = terms->len - 1; i-- > 0;) {
        rest = spell(translator, "lazy coalesce", type, terms->pdata[i], rest);
    }
    return rest;
}

static const Term *translate_operator(Translator *translator, const json_t *expression,
                                      const GPtrArray *columns)
{
    static const char *const operators[][3] = {
        {"OPERATOR_NOT", "NOT", "(NOT {sql})"},
        {"OPERATOR_IS_NULL", "IS NULL", "({sql} IS NULL)"},
        {"OPERATOR_IS_NOT_NULL", "IS NOT NULL", "({sql} IS NOT NULL)"},
    };
    const char *type = expression_type(translator, expression);
    const char *name = json_text_or(expression, "type", "");
    GPtrArray *terms =
        expressions_translate(translator, json_member(expression, "children"), columns);
    if (g_str_equal(name, "OPERATOR_COALESCE")) {
        return translate_coalesce(translator, type, terms);
    }
    if (g_str_equal(name, "COMPARE_IN")) {
        return translate_in(translator, terms);
    }
    if (g_str_equal(name, "COMPARE_NOT_IN")) {
        return spell(translator, "NOT", type, translate_in(translator, terms));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(operators); i++) {
        if (g_str_equal(operators[i][0], name)) {
            const Term *first = terms->pdata[0];
            return first->constant != NULL
                       ? constant_term(translator, type,
                                       sql_format(operators[i][2], first->constant))
                       : call_spell(translator, &(Call){operators[i][1], type, terms});
        }
    }
    return term_refuse(translator, type, "%s", name + strcspn(name, "_") + 1);
}

static const struct {
    const char *name;
    const Term *(*translate)(Translator *translator, const json_t *expression,
                             const GPtrArray *columns);
} classes[] = {
    {"BOUND_REF", translate_reference},
    {"BOUND_CONSTANT", translate_constant},
    {"BOUND_CAST", translate_cast},
    {"BOUND_FUNCTION", function_translate},
    {"BOUND_COMPARISON", translate_comparison},
    {"BOUND_CONJUNCTION", translate_conjunction},
    {"BOUND_BETWEEN", translate_between},
    {"BOUND_CASE", translate_case},
    {"BOUND_OPERATOR", translate_operator},
};

const Term *expression_translate(Translator *translator, const json_t *expression,
                                 const GPtrArray *columns)
{
    for (size_t i = 0; i < G_N_ELEMENTS(classes) && translator->problem == NULL; i++) {
        if (json_text_is(expression, "expression_class", classes[i].name)) {
            return classes[i].translate(translator, expression, columns);
        }
    }
    return term_refuse(translator, expression_type(translator, expression),
                       "this kind of expression");
}

GPtrArray *expressions_translate(Translator *translator, const json_t *expressions,
                                 const GPtrArray *columns)
{
    GPtrArray *terms = list_new(translator);
    JSON_EACH (expression, expressions) {
        g_ptr_array_add(terms, (Term *)expression_translate(translator, expression, columns));
    }
    return terms;
}

GPtrArray *sort_keys_translate(Translator *translator, const json_t *orders,
                               const GPtrArray *columns)
{
    GPtrArray *keys = list_new(translator);
    JSON_EACH (order, orders) {
        SortKey key = {
            .term = translate_member(translator, order, "expression", columns),
            .is_descending = json_text_is(order, "type", "DESCENDING"),
            .has_nulls_first = json_text_is(order, "null_order", "NULLS FIRST"),
        };
        if (key.term->place != NULL && !key.is_descending) {
            g_ptr_array_extend(keys, key.term->place, NULL, NULL);
        } else if (key.term->constant == NULL) {
            term_sql(translator, key.term);
            g_ptr_array_add(keys, hold(translator, g_memdup2(&key, sizeof key)));
        }
    }
    return keys;
}

const char *sort_keys_sql(Translator *translator, const GPtrArray *keys)
{
    GPtrArray *terms = list_new(translator);
    for (guint i = 0; i < keys->len; i++) {
        const SortKey *key = keys->pdata[i];
        const char *direction =
            hold_printf(translator, "%s NULLS %s", key->is_descending ? "DESC" : "ASC",
                        key->has_nulls_first ? "FIRST" : "LAST");
        const Term *words = term_computed(translator, "VARCHAR", direction);
        g_ptr_array_add(terms, (Term *)spell(translator, "ORDER BY", "VARCHAR", key->term, words));
    }
    return terms_join(translator, terms, ", ");
}
