#include "worker/sinks/contract_rules.h"

#include "common/text.h"
#include "worker/engine/constant.h"
#include "worker/engine/types.h"
#include "worker/engine/user_sql.h"
#include "worker/remote/fetch.h"
#include "worker/sinks/contract_wording.h"
#include "worker/sinks/examples.h"
#include "worker/sinks/keys.h"

#define NUMBER_PATTERN "^[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?\\z"

/* One rule, while it is evaluated. */
typedef struct {
    const RuleSubject *subject;
    const json_t *rule;
    const char *name; /* of its column, if it has one */
    const char *type;
    json_t *finding;
} Check;

G_GNUC_PRINTF(2, 3) static void report_broken(Check *check, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_set_flag(check->finding, "passed", false);
    json_set_text(check->finding, "message", message);
}

/* `query` gives the rows that break the rule, and `names` are the columns to show first. */
static bool report_rows(Check *check, const char *query, const json_t *names, GError **error)
{
    Job *job = check->subject->job;
    int64_t count = 0;
    TRY(fetch_count(job, check->subject->rows, query, &count, error));
    if (count == 0) {
        return true;
    }
    g_autoptr(json_t) shown = examples_choose_columns(names, check->subject->rows->columns);
    g_autofree char *first =
        fetch_first_rows(job, check->subject->rows, query, EXAMPLE_ROWS, error);
    json_t *examples = first != NULL ? examples_fetch(job, first, shown, error) : NULL;
    TRY(examples);
    json_object_set_new(check->finding, "examples", examples);
    json_set_int(check->finding, "count", count);
    g_autofree char *rows = text_count(count, "row");
    report_broken(check, "%s %s it.", rows, count == 1 ? "breaks" : "break");
    return true;
}

static bool report_rows_where(Check *check, const char *condition, GError **error)
{
    g_autofree char *query =
        sql_format("FROM {name} WHERE {sql}", check->subject->rows->name, condition);
    g_autoptr(json_t) names = json_pack("[s]", check->name);
    return report_rows(check, query, names, error);
}

static bool is_number(const char *text)
{
    return g_regex_match_simple(NUMBER_PATTERN, text, 0, 0);
}

/* Appends a value of the rule, to compare its column with. A number need not fit the column. */
static bool add_operand(Sql *sql, const Check *check, const json_t *value, GError **error)
{
    g_autofree char *text = json_scalar_to_text(value);
    TypeFamily family = type_family(check->type);
    if ((family == TYPE_INTEGER || family == TYPE_DECIMAL) && text != NULL && is_number(text)) {
        sql_add(sql, "({sql})", text);
        return true;
    }
    const char *type = family == TYPE_TEXT   ? "VARCHAR"
                       : family == TYPE_DATE ? "TIMESTAMP"
                                             : check->type;
    g_autofree char *constant = constant_of_type(check->subject->job->engine, text, type, error);
    TRY(constant);
    sql_add(sql, "{sql}", constant);
    return true;
}

static bool check_column(Check *check, GError **error)
{
    g_autoptr(GError) absent = NULL;
    const json_t *column =
        relation_column(check->subject->rows, json_text(check->rule, "column"), &absent);
    if (column == NULL) {
        report_broken(check, "%s", absent->message);
    } else if (json_text(check->rule, "type") != NULL) {
        g_autofree char *type =
            engine_type(check->subject->job->engine, json_text(check->rule, "type"), error);
        TRY(type);
        /* To the engine, a DECIMAL with no digits given is a DECIMAL(18,3). */
        bool is_any_decimal = type_family(type) == TYPE_DECIMAL &&
                              strchr(json_text(check->rule, "type"), '(') == NULL;
        if (is_any_decimal ? type_family(json_text(column, "type")) != TYPE_DECIMAL
                           : !json_text_is(column, "type", type)) {
            report_broken(check, "Its type is %s.", json_text(column, "type"));
        }
    }
    return true;
}

static bool check_not_null(Check *check, GError **error)
{
    g_autofree char *condition = sql_format("{name} IS NULL", check->name);
    return report_rows_where(check, condition, error);
}

static bool check_unique(Check *check, GError **error)
{
    const Relation *rows = check->subject->rows;
    g_autoptr(json_t) keys = keys_resolve(rows, json_member(check->rule, "columns"), error);
    TRY(keys);
    g_autoptr(Sql) query = sql_new(&duckdb_dialect);
    sql_add(query, "FROM {name} SEMI JOIN (SELECT {names} FROM {name} WHERE ", rows->name, keys,
            rows->name);
    keys_add_present(query, keys);
    sql_add(query, " GROUP BY ALL HAVING count(*) > 1) USING ({names}) ORDER BY {names}", keys,
            keys);
    return report_rows(check, sql_text(query), keys, error);
}

static bool check_accepted_values(Check *check, GError **error)
{
    g_autoptr(Sql) condition = sql_new(&duckdb_dialect);
    sql_add(condition, "{name} IS NOT NULL AND ({name} IN (", check->name, check->name);
    JSON_EACH (value, json_member(check->rule, "values")) {
        sql_separate(condition, value_index, ", ");
        TRY(add_operand(condition, check, value, error));
    }
    sql_add(condition, ")) IS NOT TRUE");
    return report_rows_where(check, sql_text(condition), error);
}

static bool add_bound(Sql *condition, const Check *check, const char *field, const char *beyond,
                      GError **error)
{
    const json_t *bound = json_member(check->rule, field);
    if (bound == NULL) {
        return true;
    }
    g_autofree char *text = json_scalar_to_text(bound);
    if (type_family(check->type) == TYPE_TEXT && is_number(text)) {
        return fail(error, ERROR_INVALID,
                    "The column is text, and its %s is a number. Cast the column to a number.",
                    field);
    }
    sql_add(condition, " OR {name} {sql} ", check->name, beyond);
    return add_operand(condition, check, bound, error);
}

static bool require_a_bound(const Check *check, GError **error)
{
    return json_member(check->rule, "min") != NULL || json_member(check->rule, "max") != NULL ||
           fail(error, ERROR_INVALID, "It needs a min, a max or both.");
}

static bool check_range(Check *check, GError **error)
{
    TRY(require_a_bound(check, error));
    g_autoptr(Sql) condition = sql_new(&duckdb_dialect);
    sql_add(condition, type_family(check->type) == TYPE_FLOAT ? "isnan({name})" : "false",
            check->name);
    TRY(add_bound(condition, check, "min", "<", error));
    TRY(add_bound(condition, check, "max", ">", error));
    return report_rows_where(check, sql_text(condition), error);
}

static bool check_pattern(Check *check, GError **error)
{
    g_autofree char *condition = sql_format("NOT regexp_full_match({name}::VARCHAR, {text})",
                                            check->name, json_text(check->rule, "regex"));
    return report_rows_where(check, condition, error);
}

static bool check_row_count(Check *check, GError **error)
{
    TRY(require_a_bound(check, error));
    int64_t count = 0;
    TRY(fetch_count(check->subject->job, check->subject->rows, NULL, &count, error));
    if (count < json_int(check->rule, "min") ||
        (json_member(check->rule, "max") != NULL && count > json_int(check->rule, "max"))) {
        g_autofree char *rows = text_count(count, "row");
        json_set_int(check->finding, "count", count);
        report_broken(check, "There %s %s.", count == 1 ? "is" : "are", rows);
    }
    return true;
}

/* Leaves `newest` NULL if the column has no value. */
static bool find_newest(const Check *check, char **newest, GError **error)
{
    if (!type_is_date(type_family(check->type))) {
        return fail(error, ERROR_INVALID, "The column is %s, and not a date or a timestamp.",
                    check->type);
    }
    Job *job = check->subject->job;
    g_autofree char *query =
        sql_format("SELECT max({name}) AS newest FROM {name} WHERE isfinite({name})", check->name,
                   check->subject->rows->name, check->name);
    g_autofree char *found = fetch_query(job, check->subject->rows, query, error);
    TRY(found);
    g_autofree char *instant =
        sql_format("SELECT epoch_us(newest::TIMESTAMPTZ) FROM ({sql})", found);
    return engine_value(job->engine, instant, newest, error);
}

static bool check_freshness(Check *check, GError **error)
{
    Instant newest = check->subject->created_at;
    if (check->name != NULL) {
        g_autofree char *found = NULL;
        TRY(find_newest(check, &found, error));
        if (found == NULL) {
            report_broken(check, "The column has no value.");
            return true;
        }
        newest = g_ascii_strtoll(found, NULL, 10);
    }
    double hours = ((double)check->subject->now - (double)newest) / G_TIME_SPAN_HOUR;
    if (hours > json_number_value(json_member(check->rule, "max_age_hours"))) {
        report_broken(check, "It is %.1f hours old.", hours);
    }
    return true;
}

static bool check_expression(Check *check, GError **error)
{
    const Relation *rows = check->subject->rows;
    Job *job = check->subject->job;
    g_autoptr(UserSql) expression = user_expression(job, json_text(check->rule, "sql"), error);
    TRY(expression);
    g_autofree char *alone = sql_format("SELECT {sql} FROM {name}", expression->sql, rows->name);
    g_autoptr(json_t) results = engine_describe(job->engine, alone, error);
    TRY(results);
    const char *type = json_text(json_array_get(results, 0), "type");
    if (!g_str_equal(type, "BOOLEAN")) {
        return fail(error, ERROR_INVALID, "It gives %s. Write a condition, such as total >= 0.",
                    type);
    }

    g_autoptr(json_t) names = json_array();
    JSON_EACH (name, expression->columns) {
        const json_t *column = relation_column(rows, json_string_value(name), NULL);
        if (column != NULL && !json_has_text(names, json_text(column, "name"))) {
            json_array_append(names, json_member(column, "name"));
        }
    }
    g_autofree char *query =
        sql_format("FROM (SELECT *, {sql} AS \"holds/\" FROM {name}) WHERE NOT \"holds/\"",
                   expression->sql, rows->name);
    return report_rows(check, query, names, error);
}

static const struct {
    const char *name;
    bool (*check)(Check *check, GError **error);
    bool needs_its_column;
} rule_types[] = {
    {"column", check_column},         {"not_null", check_not_null, true},
    {"unique", check_unique},         {"accepted_values", check_accepted_values, true},
    {"range", check_range, true},     {"pattern", check_pattern, true},
    {"row_count", check_row_count},   {"freshness", check_freshness, true},
    {"expression", check_expression},
};

static bool run_check(Check *check, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rule_types); i++) {
        if (!json_text_is(check->rule, "rule", rule_types[i].name)) {
            continue;
        }
        const char *name = json_text(check->rule, "column");
        if (rule_types[i].needs_its_column && name != NULL) {
            const json_t *column = relation_column(check->subject->rows, name, error);
            TRY(column);
            check->name = json_text(column, "name");
            check->type = json_text(column, "type");
        }
        return rule_types[i].check(check, error);
    }
    return fail(error, ERROR_INVALID, "There is no such rule.");
}

json_t *rule_evaluate(const RuleSubject *subject, const json_t *rule, GError **error)
{
    g_autofree char *description = rule_describe(rule);
    g_autoptr(json_t) finding =
        json_pack("{ss ss ss sb si sn sn}", "rule", json_text(rule, "rule"), "severity",
                  json_text_or(rule, "severity", "error"), "description", description, "passed",
                  true, "count", 0, "message", "examples");
    Check check = {.subject = subject, .rule = rule, .finding = finding};
    g_autoptr(GError) problem = NULL;
    if (run_check(&check, &problem)) {
        return g_steal_pointer(&finding);
    }
    if (error_code(problem) != ERROR_INVALID && error_code(problem) != ERROR_QUERY) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return NULL;
    }
    json_set_text(finding, "severity", "error");
    bool has_stop = strchr(".?!", problem->message[MAX(strlen(problem->message), 1) - 1]) != NULL;
    report_broken(&check, "It cannot be evaluated. %s%s", problem->message, has_stop ? "" : ".");
    return g_steal_pointer(&finding);
}
