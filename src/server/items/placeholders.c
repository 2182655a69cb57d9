/* An apply may hold a writer together with what reads its result. The datasource between them is
 * made empty, and its name counts as free until the writer's first run. */
#include "server/catalog/paths.h"
#include "server/catalog/snapshots.h"
#include "server/items/origins/origin.h"
#include "server/items/references.h"
#include "server/items/staging.h"
#include "server/items/tables.h"
#include "server/items/targets.h"

static void add_paths(json_t *paths, json_t *document, Role role)
{
    g_autoptr(json_t) references = references_in_role(document, role);
    JSON_EACH (reference, references) {
        const char *text = json_string_value(reference);
        g_autofree char *path = text != NULL ? path_parse_named(text, NULL) : NULL;
        json_array_append_new(paths, json_string(path));
    }
}

/* `*is_read` becomes true if a table of the draft's SQL would be the datasource at `path`. */
static bool check_tables(const Staging *staging, const Draft *draft, const char *path,
                         bool *is_read, GError **error)
{
    g_autofree char *folder = path_folder(draft->path);
    JSON_EACH (table, draft->tables) {
        const char *name = json_string_value(table);
        const char *given = json_text(json_member(draft->bindings, "reads"), name);
        if (given != NULL) {
            *is_read = *is_read || g_str_equal(given, path);
        } else if (table_may_mean(name, path)) {
            g_autofree char *near_path = path_join(folder, name);
            g_autoptr(Item) near = NULL;
            TRY(item_find_at(staging->transaction, near_path, &near, error));
            *is_read = *is_read || !item_is(near, &datasource_kind);
        }
    }
    return true;
}

static bool mark(const Staging *staging, const Item *datasource, GError **error)
{
    return pointer_write(staging->transaction, datasource->id, (Pointer){0}, error);
}

static bool stand_in(Staging *staging, const char *path, const json_t *read_paths, GError **error)
{
    g_autoptr(Item) holder = NULL;
    TRY(item_find_at(staging->transaction, path, &holder, error));
    if (holder != NULL) {
        bool is_new = holder->version == 0 && datasource_is_written(holder);
        return !is_new || mark(staging, holder, error);
    }
    bool is_read = json_has_text(read_paths, path);
    for (size_t i = 0; !is_read && i < staging->count; i++) {
        TRY(check_tables(staging, staging->entries[i].draft, path, &is_read, error));
    }
    if (!is_read || !actor_may_at(staging->save->actor, path, RIGHT_EDIT)) {
        return true;
    }
    g_autoptr(Item) made =
        target_create(staging->transaction, staging->save->actor, path, NULL, error);
    TRY(made);
    staging_note(staging, made, "created");
    return mark(staging, made, error);
}

bool staging_make_placeholders(Staging *staging, GError **error)
{
    g_autoptr(json_t) targets = catalog_values(
        staging->transaction,
        SQL("SELECT DISTINCT target_path FROM links WHERE target_path IS NOT NULL"), error);
    TRY(targets);
    g_autoptr(json_t) read_paths = json_array();
    for (size_t i = 0; i < staging->count; i++) {
        add_paths(targets, staging->entries[i].draft->document, ROLE_WRITES);
        add_paths(read_paths, staging->entries[i].draft->document, ROLE_READS);
    }
    JSON_EACH (target, targets) {
        TRY(stand_in(staging, json_string_value(target), read_paths, error));
    }
    return true;
}
