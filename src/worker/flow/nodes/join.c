#include "worker/engine/cast.h"
#include "worker/flow/columns.h"
#include "worker/flow/node.h"
#include "worker/flow/projection.h"
#include "worker/remote/fetch.h"

typedef enum {
    LEFT,
    RIGHT
} Side;

static const char *const side_names[] = {[LEFT] = "left", [RIGHT] = "right"};

typedef struct {
    const char *how;
    const char *keywords;
    bool has_right_columns;
    bool keeps_lone_right_rows;
} JoinKind;

static const JoinKind join_kinds[] = {
    {"inner", "JOIN", true},
    {"left", "LEFT JOIN", true},
    {"right", "RIGHT JOIN", true, true},
    {"full", "FULL JOIN", true, true},
    {"semi", "SEMI JOIN"},
    {"anti", "ANTI JOIN"},
    {"cross", "CROSS JOIN", true},
};

typedef struct {
    Step *step;
    const JoinKind *kind;
    json_t *keys[2]; /* each side's key columns, in pairs */
    json_t *types;   /* the type in which each pair is compared */
} Join;

static void join_clear(Join *join)
{
    json_decref(join->keys[LEFT]);
    json_decref(join->keys[RIGHT]);
    json_decref(join->types);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Join, join_clear)

static const JoinKind *find_kind(const Step *step)
{
    for (size_t i = 0; i < G_N_ELEMENTS(join_kinds); i++) {
        if (json_text_is(step->node, "how", join_kinds[i].how)) {
            return &join_kinds[i];
        }
    }
    return &join_kinds[0];
}

static bool check_join(Step *step, GError **error)
{
    bool has_keys = json_array_size(json_member(step->node, "keys")) > 0;
    if (!json_text_is(step->node, "how", "cross")) {
        return has_keys || fail_field(error, ERROR_INVALID, "keys",
                                      "Name the columns that must be equal. To pair every row with "
                                      "every other, set `how` to cross.");
    }
    if (has_keys || json_member(step->node, "expect") != NULL) {
        const char *field = has_keys ? "keys" : "expect";
        return fail_field(error, ERROR_INVALID, field,
                          "A cross join pairs every row with every other, so it takes no `%s`.",
                          field);
    }
    return true;
}

static bool add_key(Join *join, const json_t *key, size_t index, GError **error)
{
    const json_t *pair[2] = {NULL, NULL};
    for (Side side = LEFT; side <= RIGHT; side++) {
        const char *name = json_text_or(key, side_names[side], json_text(key, "left"));
        pair[side] = relation_column(step_input(join->step, side)->output, name, error);
        TRY(pair[side] != NULL || fail_in_field(error, "keys[%zu].%s", index, side_names[side]));
        json_array_append_new(join->keys[side], json_share(pair[side]));
    }
    g_autofree char *type = cast_wider_type(column_type(pair[LEFT]), column_type(pair[RIGHT]));
    if (type == NULL) {
        error_set(error, ERROR_INVALID, NULL,
                  "The key \"%s\" is %s, but \"%s\" is %s. Cast one of them to the other's type.",
                  column_name(pair[LEFT]), column_type(pair[LEFT]), column_name(pair[RIGHT]),
                  column_type(pair[RIGHT]));
        return fail_in_field(error, "keys[%zu]", index);
    }
    json_array_append_new(join->types, json_string(type));
    return true;
}

/* Null keys match nothing, so they multiply nothing. */
static bool check_unique(Join *join, Side side, GError **error)
{
    Step *input = step_input(join->step, side);
    TRY(step_settle(input, error));
    g_autofree char *key = columns_describe_row(join->keys[side]);
    g_autoptr(Sql) sql = step_sql(join->step);
    g_autoptr(Sql) names = step_sql(join->step);
    columns_add_names(names, join->keys[side]);
    sql_add(sql, "SELECT {sql}, count(*) AS \"rows/\" FROM {name}", sql_text(names),
            input->output->name);
    JSON_EACH (column, join->keys[side]) {
        sql_add(sql, " {sql} {name} IS NOT NULL", column_index == 0 ? "WHERE" : "AND",
                column_name(column));
    }
    sql_add(sql, " GROUP BY ALL HAVING count(*) > 1 ORDER BY count(*) DESC, {sql} LIMIT 1",
            sql_text(names));
    g_autofree char *worst = fetch_query(join->step->job, input->output, sql_text(sql), error);
    TRY(worst);

    g_autofree char *words =
        sql_format("SELECT \"rows/\" || ' rows with ' || {sql} FROM ({sql})", key, worst);
    g_autofree char *duplicate = NULL;
    TRY(engine_value(join->step->job->engine, words, &duplicate, error));
    return duplicate == NULL ||
           fail_field(error, ERROR_CONTRACT, "expect",
                      "The join should be %s, but \"%s\" has %s. Remove the duplicates, or add a "
                      "key.",
                      json_text(join->step->node, "expect"), step_id(input), duplicate);
}

static bool check_expectation(Join *join, GError **error)
{
    const json_t *node = join->step->node;
    if (!join->step->has_rows || json_member(node, "expect") == NULL) {
        return true;
    }
    return check_unique(join, RIGHT, error) &&
           (!json_text_is(node, "expect", "one_to_one") || check_unique(join, LEFT, error));
}

static char *side_value(Side side, const json_t *column)
{
    return sql_format("{name}.{name}", side == LEFT ? "left/" : "right/", column_name(column));
}

/* A value that the pair's type cannot hold equals none of the other side, but must not be lost. */
static char *key_value(const Join *join, Side side, size_t index, bool is_shown)
{
    const json_t *column = json_array_get(join->keys[side], index);
    const char *type = json_string_value(json_array_get(join->types, index));
    g_autofree char *value = side_value(side, column);
    const Casts *casts = step_casts(join->step);
    return is_shown ? casts->or_fail(value, column_type(column), type, column_name(column))
                    : casts->or_null(value, column_type(column), type);
}

/* Returns the right side's keys that have become one column with their left namesakes. */
static json_t *merge_keys(const Join *join, Projection *projection)
{
    json_t *merged = json_array();
    JSON_EACH (right, join->keys[RIGHT]) {
        const char *name = column_name(json_array_get(join->keys[LEFT], right_index));
        if (g_ascii_strcasecmp(name, column_name(right)) != 0) {
            continue;
        }
        json_array_append(merged, right);
        if (join->kind->keeps_lone_right_rows) {
            g_autofree char *from_left = key_value(join, LEFT, right_index, true);
            g_autofree char *from_right = key_value(join, RIGHT, right_index, true);
            g_autofree char *either = sql_format("coalesce({sql}, {sql})", from_left, from_right);
            projection_set(projection, name, either);
        }
    }
    return merged;
}

static void add_right_columns(const Join *join, Projection *projection)
{
    const Relation *right = step_input(join->step, RIGHT)->output;
    g_autoptr(json_t) merged = merge_keys(join, projection);
    g_autoptr(json_t) columns = columns_except(right->columns, merged);
    g_autoptr(Projection) own_names = projection_of(columns);
    JSON_EACH (column, columns) {
        g_autoptr(GString) name = g_string_new(column_name(column));
        bool is_taken = projection_has(projection, name->str);
        while (is_taken) {
            g_string_append(name, "_right");
            is_taken =
                projection_has(projection, name->str) || projection_has(own_names, name->str);
        }
        g_autofree char *value = side_value(RIGHT, column);
        projection_set(projection, name->str, value);
    }
}

static bool define_join(const Join *join, GError **error)
{
    Step *step = join->step;
    const Relation *left = step_input(step, LEFT)->output;
    g_autoptr(Projection) projection = projection_new();
    JSON_EACH (column, left->columns) {
        g_autofree char *value = side_value(LEFT, column);
        projection_set(projection, column_name(column), value);
    }
    if (join->kind->has_right_columns) {
        add_right_columns(join, projection);
    }

    g_autoptr(Sql) sql = step_sql(step);
    sql_add(sql, "SELECT ");
    projection_print(projection, sql);
    sql_add(sql, " FROM {name} AS \"left/\" {sql} {name} AS \"right/\"", left->name,
            join->kind->keywords, step_input(step, RIGHT)->output->name);
    for (size_t i = 0; i < json_array_size(join->types); i++) {
        g_autofree char *from_left = key_value(join, LEFT, i, false);
        g_autofree char *from_right = key_value(join, RIGHT, i, false);
        sql_add(sql, " {sql} {sql} = {sql}", i == 0 ? "ON" : "AND", from_left, from_right);
    }
    if (join->kind->keeps_lone_right_rows) {
        step_probe_query(step, "keys", sql_text(sql));
    }
    step->is_unsteady = true;
    return step_define(step, sql, error);
}

static bool compile_join(Step *step, GError **error)
{
    TRY(check_join(step, error));
    g_auto(Join) join = {
        .step = step,
        .kind = find_kind(step),
        .keys = {json_array(), json_array()},
        .types = json_array(),
    };
    JSON_EACH (key, json_member(step->node, "keys")) {
        TRY(add_key(&join, key, key_index, error));
    }
    TRY(check_expectation(&join, error));
    return define_join(&join, error);
}

const NodeType join_node = {
    .op = "join",
    .inputs = INPUTS_TWO,
    .ignores_order = true,
    .compile = compile_join,
    .check_alone = check_join,
};
