/* Gives each draft of a save its item, at its path. */
#include "server/catalog/paths.h"
#include "server/items/staging.h"

static bool require_place(const Actor *actor, const Kind *kind, const json_t *document,
                          const char *path, GError **error)
{
    g_autofree char *folder = path_folder(path);
    TRY(actor_require(actor, folder, RIGHT_EDIT, "create, change or move items", error));
    return kind->check_place == NULL || kind->check_place(actor, document, folder, error);
}

static bool find_by_id(Staging *staging, Entry *entry, GError **error)
{
    const Draft *draft = entry->draft;
    entry->before = item_require(staging->transaction, staging->save->actor, draft->kind, draft->id,
                                 RIGHT_EDIT, error);
    TRY(entry->before);
    return draft_require_current(draft, entry->before, error);
}

/* Leaves `before` NULL unless the draft names an item that is not at its path. */
static bool find_elsewhere(Staging *staging, Entry *entry, GError **error)
{
    const Draft *draft = entry->draft;
    if (draft->id != 0) {
        return find_by_id(staging, entry, error);
    }
    if (!staging->save->is_apply || draft->renamed_from == NULL ||
        !actor_may_at(staging->save->actor, draft->renamed_from, RIGHT_VIEW)) {
        return true;
    }
    g_autoptr(Item) in_place = NULL;
    TRY(item_find_at(staging->transaction, draft->path, &in_place, error));
    TRY(in_place || item_find_at(staging->transaction, draft->renamed_from, &entry->before, error));
    return entry->before == NULL || item_is(entry->before, draft->kind) ||
           fail_field(error, ERROR_INVALID, "renamed_from", "\"%s\" is no %s; its kind is %s.",
                      draft->renamed_from, draft->kind->noun, entry->before->kind);
}

static bool place(Staging *staging, Entry *entry, GError **error)
{
    const Draft *draft = entry->draft;
    const Actor *actor = staging->save->actor;
    TRY(require_place(actor, draft->kind, draft->document, draft->path, error));

    g_autoptr(Item) holder = NULL;
    TRY(item_find_at(staging->transaction, draft->path, &holder, error));
    if (entry->before == NULL && staging->save->is_apply && !draft->is_new &&
        item_is(holder, draft->kind)) {
        entry->before = item_from_row(holder->row);
        TRY(draft_require_current(draft, entry->before, error));
    }
    const Item *before = entry->before;
    if (holder != NULL && (before == NULL || before->id != holder->id)) {
        item_refuse_name(holder, "Choose another name.", error);
        error_attach(error, "field", json_string("path"));
        return false;
    }
    if (before != NULL) {
        entry->id = before->id;
        TRY(require_place(actor, draft->kind, before->document, before->path, error));
        return holder != NULL || item_move(staging->transaction, before->id, draft->path, error);
    }
    g_autoptr(Item) item =
        item_insert(staging->transaction, draft->path, draft->document, actor->id, error);
    TRY(item);
    entry->id = item->id;
    return true;
}

static bool refuse_repeated_paths(const Staging *staging, GError **error)
{
    g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) old_paths = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < staging->count; i++) {
        const Draft *draft = staging->entries[i].draft;
        if (!g_hash_table_add(paths, draft->path)) {
            error_set(error, ERROR_INVALID, "path", "Two documents have this path. Keep one.");
            return staging_fail(staging, &staging->entries[i], error);
        }
        if (draft->renamed_from != NULL && !g_hash_table_add(old_paths, draft->renamed_from)) {
            error_set(error, ERROR_INVALID, "renamed_from",
                      "Two documents are renamed from \"%s\". Remove `renamed_from` from one.",
                      draft->renamed_from);
            return staging_fail(staging, &staging->entries[i], error);
        }
    }
    return true;
}

static bool move_once(Staging *staging, bool *has_moved, GError **error)
{
    *has_moved = false;
    for (size_t i = 0; i < staging->count; i++) {
        Entry *entry = &staging->entries[i];
        if (entry->id != 0) {
            continue;
        }
        bool is_placed = find_elsewhere(staging, entry, error) &&
                         (entry->before == NULL || place(staging, entry, error));
        TRY(is_placed || staging_fail(staging, entry, error));
        *has_moved = *has_moved || entry->id != 0;
    }
    return true;
}

bool staging_place(Staging *staging, GError **error)
{
    TRY(refuse_repeated_paths(staging, error));
    /* Moves come first, since another document may take the path that one leaves, by a move too. */
    for (bool has_moved = true; has_moved;) {
        TRY(move_once(staging, &has_moved, error));
    }
    for (size_t i = 0; i < staging->count; i++) {
        Entry *entry = &staging->entries[i];
        TRY(entry->id != 0 || place(staging, entry, error) || staging_fail(staging, entry, error));
    }
    return true;
}
