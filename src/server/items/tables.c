#include "server/items/tables.h"

#include "common/text.h"
#include "server/catalog/paths.h"
#include "server/items/kind.h"

json_t *tables_parse(Desk *desk, Descriptor client, const json_t *queries, GError **error)
{
    g_autoptr(json_t) request = json_pack("{ss sO}", "job", "parse", "queries", queries);
    g_autoptr(json_t) result = desk_ask(desk, (Errand){request, client}, NULL, error);
    return json_share(json_member(result, "results"));
}

const json_t *tables_parsed(const json_t *result, GError **error)
{
    TRY(json_member(result, "error") == NULL ||
        error_from_json(json_member(result, "error"), error));
    return json_member(result, "tables");
}

static const char *part_to_compare(const char *name, const char *path)
{
    return strchr(name, '/') != NULL ? path : path_name(path);
}

static const char *without_root(const char *name)
{
    return name + (name[0] == '/' ? 1 : 0);
}

bool table_may_mean(const char *name, const char *path)
{
    return g_ascii_strcasecmp(without_root(name), part_to_compare(name, path)) == 0;
}

/* Higher is better: the own folder first, then the very spelling. */
static int rank(TableScope scope, const char *name, const json_t *candidate)
{
    const char *path = json_text(candidate, "path");
    if (!table_may_mean(name, path)) {
        return 0;
    }
    bool is_near = g_strcmp0(scope.folder, json_text(candidate, "folder")) == 0;
    bool is_exact = g_str_equal(without_root(name), part_to_compare(name, path));
    return 1 + (is_near && strchr(name, '/') == NULL ? 2 : 0) + (is_exact ? 1 : 0);
}

static json_t *best_candidates(TableScope scope, const char *name, GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(scope.actor);
    g_autoptr(json_t) candidates = catalog_rows(
        scope.transaction,
        SQL("SELECT id, folder, path FROM placed_items WHERE name = ?1 COLLATE NOCASE"
            " AND kind = 'datasource' AND " SQL_MAY_VIEW("folder", "?2") " ORDER BY path",
            path_name(name), viewable),
        error);
    TRY(candidates);
    json_t *best = json_array();
    int best_rank = 1;
    JSON_EACH (candidate, candidates) {
        int own_rank = rank(scope, name, candidate);
        if (own_rank > best_rank) {
            json_array_clear(best);
            best_rank = own_rank;
        }
        if (own_rank == best_rank) {
            json_array_append(best, candidate);
        }
    }
    return best;
}

static bool refuse_missing(TableScope scope, const char *name, GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(scope.actor);
    g_autoptr(json_t) known = catalog_rows(scope.transaction,
                                           SQL("SELECT name, path FROM placed_items WHERE kind ="
                                               " 'datasource' AND " SQL_MAY_VIEW("folder", "?1"),
                                               viewable),
                                           error);
    TRY(known);
    g_autofree const char **names = json_texts(known, strchr(name, '/') ? "path" : "name");
    const char *nearest = text_nearest(name, names);
    g_autofree char *excerpt = text_excerpt(name, 200);
    if (nearest != NULL) {
        return fail_field(error, ERROR_INVALID, scope.is_code ? "code" : "sql",
                          "There is no datasource \"%s\". Did you mean \"%s\"?", excerpt, nearest);
    }
    return fail_field(error, ERROR_INVALID, scope.is_code ? "code" : "sql",
                      "There is no datasource \"%s\". A table is a datasource's name, or its "
                      "path%s.",
                      excerpt, scope.is_code ? "" : " in double quotes");
}

/* A datasource that was deleted stays bound, as long as nothing else has its path. */
static bool bind_given(TableScope scope, const char *name, json_t *bindings, GError **error)
{
    const char *path = json_text(scope.given, name);
    g_autoptr(Item) item = NULL;
    TRY(item_find_at(scope.transaction, path, &item, error));
    int64_t id = item_is(item, &datasource_kind) ? item->id : json_int(scope.earlier, name);
    g_autofree char *found = id != 0 ? item_last_path(scope.transaction, id, error) : g_strdup("");
    TRY(found);
    if (!g_str_equal(found, path) || !actor_may_at(scope.actor, path, RIGHT_VIEW)) {
        return fail_field(error, ERROR_INVALID, "bindings",
                          "The field \"bindings\": There is no datasource \"%s\". Give the path "
                          "of the one that \"%s\" is to mean.",
                          path, name);
    }
    json_set_int(bindings, name, id);
    return true;
}

static bool bind_table(TableScope scope, const char *name, json_t *bindings, GError **error)
{
    if (json_member(scope.given, name) != NULL) {
        return bind_given(scope, name, bindings, error);
    }
    if (scope.keeps_earlier && json_member(scope.earlier, name) != NULL) {
        json_share_member(bindings, scope.earlier, name);
        return true;
    }
    g_autoptr(json_t) found = best_candidates(scope, name, error);
    TRY(found);
    if (json_array_size(found) == 1) {
        json_object_set(bindings, name, json_member(json_array_get(found, 0), "id"));
        return true;
    }
    if (json_member(scope.earlier, name) != NULL) {
        json_share_member(bindings, scope.earlier, name);
        return true;
    }
    if (json_array_size(found) == 0) {
        return refuse_missing(scope, name, error);
    }
    g_autofree const char **paths = json_texts(found, "path");
    g_autofree char *listed = g_strjoinv("\", \"", (char **)paths);
    return fail_field(error, ERROR_INVALID, scope.is_code ? "code" : "sql",
                      "Several datasources are named \"%s\": \"%s\". Write the path of one%s.",
                      name, listed, scope.is_code ? "" : ", in double quotes");
}

json_t *tables_bind(TableScope scope, const json_t *names, GError **error)
{
    g_autoptr(json_t) bindings = json_object();
    JSON_EACH (name, names) {
        TRY(bind_table(scope, json_string_value(name), bindings, error));
    }
    return g_steal_pointer(&bindings);
}
