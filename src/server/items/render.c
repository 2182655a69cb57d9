#include "server/items/render.h"

#include "server/access/vault.h"
#include "server/items/bindings.h"
#include "server/items/code.h"
#include "server/items/links.h"
#include "server/items/references.h"
#include "server/items/tables.h"

json_t *document_render(Transaction *transaction, const Actor *actor, const json_t *stored,
                        const char *path, GError **error)
{
    g_autoptr(json_t) document =
        json_pack("{ss ss}", "kind", json_text(stored, "kind"), "path", path);
    json_object_update_new(document, json_deep_copy(stored));
    json_object_del(document, CODE_TARGETS);
    TRY(references_spell(transaction, actor, &item_shape, document, error));
    shape_abbreviate(&item_shape, document);
    return g_steal_pointer(&document);
}

/* Its SQL goes on reading a datasource that was renamed, which the text no longer shows. */
static bool warn_of_renamed_tables(Transaction *transaction, const Actor *actor, const Item *item,
                                   json_t *warnings, GError **error)
{
    const char *name = NULL;
    json_t *id = NULL;
    json_object_foreach (item->bindings, name, id) {
        g_autoptr(Item) table = NULL;
        TRY(item_find(transaction, json_integer_value(id), &table, error));
        if (table == NULL) {
            json_array_append_new(warnings, json_sprintf("The table \"%s\" was deleted.", name));
        } else if (!table_may_mean(name, table->path) &&
                   actor_may(actor, table->folder, RIGHT_VIEW)) {
            json_array_append_new(warnings,
                                  json_sprintf("The table \"%s\" is the datasource that is now "
                                               "\"%s\".",
                                               name, table->path));
        }
    }
    return true;
}

static json_t *describe_state(Transaction *transaction, const Actor *actor, const Item *item,
                              GError **error)
{
    g_autoptr(json_t) state =
        catalog_row(transaction,
                    SQL("SELECT items.name, ?2 AS folder, created_at, updated_at,"
                        " users.name AS updated_by FROM items"
                        " JOIN users ON users.id = updated_by WHERE items.id = ?1",
                        item->id, item->folder),
                    error);
    TRY(state);
    json_put(state, "rights", actor_rights(actor, item->folder));
    TRY(json_put(state, "reads", links_from(transaction, actor, item->id, false, error)));
    TRY(json_put(state, "writes", links_from(transaction, actor, item->id, true, error)));
    TRY(json_put(state, "read_by", links_to(transaction, actor, item->id, false, error)));
    TRY(json_put(state, "run_by", links_to_runners(transaction, actor, item->id, error)));
    TRY(json_put(state, "secrets", vault_fields(transaction, item->id, error)));
    json_put(state, "warnings", json_array());
    TRY(warn_of_renamed_tables(transaction, actor, item, json_member(state, "warnings"), error));
    const Kind *kind = kind_named(item->kind);
    TRY(kind->describe == NULL || kind->describe(transaction, actor, item, state, error));
    return g_steal_pointer(&state);
}

json_t *item_render(Transaction *transaction, const Actor *actor, const Item *item, GError **error)
{
    json_t *document = document_render(transaction, actor, item->document, item->path, error);
    TRY(document);
    g_autoptr(json_t) rendered =
        json_pack("{sI sI}", "id", (json_int_t)item->id, "version", (json_int_t)item->version);
    json_object_update_new(rendered, document);
    TRY(json_put(rendered, "state", describe_state(transaction, actor, item, error)));
    return g_steal_pointer(&rendered);
}

json_t *items_export(Transaction *transaction, const Actor *actor, const char *folder,
                     bool with_connections, GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(actor);
    g_autoptr(json_t) documents = json_array();
    for (const Kind *const *kind = kinds; *kind != NULL; kind++) {
        if (*kind == &connection_kind && !with_connections) {
            continue;
        }
        g_autoptr(json_t) rows =
            catalog_rows(transaction,
                         SQL("SELECT * FROM placed_items WHERE kind = ?1"
                             " AND is_within(folder, ?2)"
                             " AND " SQL_MAY_VIEW("folder", "?3") " ORDER BY path",
                             (*kind)->name, folder, viewable),
                         error);
        TRY(rows);
        JSON_EACH (row, rows) {
            g_autoptr(Item) item = item_from_row(row);
            json_t *document =
                document_render(transaction, actor, item->document, item->path, error);
            TRY(document);
            json_array_append_new(documents, document);
            TRY(bindings_spell(transaction, actor, item, document, error));
        }
    }
    return g_steal_pointer(&documents);
}
