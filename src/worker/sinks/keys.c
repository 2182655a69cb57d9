#include "worker/sinks/keys.h"

#include "worker/remote/fetch.h"
#include "worker/sinks/examples.h"

json_t *keys_resolve(const Relation *relation, const json_t *keys, GError **error)
{
    g_autoptr(json_t) names = json_array();
    JSON_EACH (key, keys) {
        const json_t *column = relation_column(relation, json_string_value(key), error);
        TRY(column);
        if (!json_has_text(names, json_text(column, "name"))) {
            json_array_append(names, json_member(column, "name"));
        }
    }
    return g_steal_pointer(&names);
}

void keys_add_match(Sql *sql, const json_t *keys, const char *left, const char *right)
{
    JSON_EACH (key, keys) {
        const char *name = json_string_value(key);
        sql_separate(sql, key_index, " AND ");
        sql_add(sql, "{name}.{name} IS NOT DISTINCT FROM {name}.{name}", left, name, right, name);
    }
}

void keys_add_present(Sql *sql, const json_t *keys)
{
    JSON_EACH (key, keys) {
        sql_separate(sql, key_index, " AND ");
        sql_add(sql, "{name} IS NOT NULL", json_string_value(key));
    }
}

static bool refuse_any(Job *job, const Relation *rows, const char *query, const json_t *names,
                       const char *problem, const char *advice, GError **error)
{
    g_autofree char *first = fetch_first_rows(job, rows, query, 1, error);
    g_autoptr(json_t) examples = first != NULL ? examples_fetch(job, first, names, error) : NULL;
    TRY(examples);
    g_autofree char *shown = examples_to_text(examples, 1);
    return shown[0] == '\0' ||
           fail_field(error, ERROR_CONTRACT, "keys", "%s: %s. %s", problem, shown, advice);
}

bool keys_require_unique(Job *job, const Relation *relation, const json_t *keys, GError **error)
{
    g_autoptr(Sql) missing = sql_new(&duckdb_dialect);
    sql_add(missing, "FROM {name} WHERE NOT (", relation->name);
    keys_add_present(missing, keys);
    sql_add(missing, ")");
    g_autoptr(json_t) shown = examples_choose_columns(keys, relation->columns);
    TRY(refuse_any(job, relation, sql_text(missing), shown, "A row to upsert has a NULL key",
                   "Give every row a key, or leave such rows out.", error));

    g_autofree char *repeated =
        sql_format("SELECT {names} FROM {name} GROUP BY ALL HAVING count(*) > 1 ORDER BY ALL", keys,
                   relation->name);
    return refuse_any(job, relation, repeated, keys,
                      "A key comes more than once in the rows to upsert",
                      "Keep one row for each key, or add a column to the keys.", error);
}
