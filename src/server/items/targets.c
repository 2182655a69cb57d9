#include "server/items/targets.h"

#include "server/access/audit.h"
#include "server/catalog/snapshots.h"
#include "server/items/links.h"
#include "server/items/origins/origin.h"

void target_clear(Target *target)
{
    g_clear_pointer(&target->path, g_free);
    g_clear_pointer(&target->datasource, item_free);
    g_clear_pointer(&target->obstacle, item_free);
}

bool sink_accumulates(const json_t *sink)
{
    return !g_str_equal(json_text_or(sink, "mode", "replace"), "replace");
}

/* Whether a datasource that appeared since the launch is still the one that was meant. */
static bool is_meant(const json_t *sink, const Item *found, Pointer pointer)
{
    bool is_own_work =
        json_flag(sink, "overwrite") && pointer.writer_id == json_int(sink, "writer");
    return json_member(sink, "writer") != NULL && datasource_is_written(found) &&
           (pointer.is_placeholder || sink_accumulates(sink) || is_own_work);
}

json_t *target_reference(Transaction *transaction, const json_t *sink, GError **error)
{
    json_t *reference = json_member(sink, "datasource");
    const json_t *anchor = json_member(sink, "anchor");
    if (anchor == NULL || !json_is_string(reference)) {
        return json_share(reference);
    }
    g_autoptr(json_t) moved = catalog_values(
        transaction,
        SQL("SELECT path || substr(?1, length(?2) + 1) FROM folders WHERE id = ?3",
            json_string_value(reference), json_text(anchor, "path"), json_int(anchor, "id")),
        error);
    TRY(moved);
    return json_share(json_array_get(moved, 0) ?: reference);
}

bool target_find(Transaction *transaction, const json_t *sink, Target *target, GError **error)
{
    g_autoptr(json_t) reference = target_reference(transaction, sink, error);
    TRY(reference != NULL && item_find_by(transaction, reference, &target->datasource, error));
    if (target->datasource == NULL) {
        target->path = g_strdup(json_string_value(reference));
        return target->path != NULL ||
               fail(error, ERROR_CONFLICT,
                    "The datasource that it writes was deleted meanwhile, so nothing was written.");
    }
    target->path = g_strdup(target->datasource->path);
    Pointer pointer;
    TRY(pointer_read(transaction, target->datasource->id, &pointer, error));
    if (json_is_string(reference) && !is_meant(sink, target->datasource, pointer)) {
        target->obstacle = g_steal_pointer(&target->datasource);
    }
    return true;
}

static bool check_overwrite(Transaction *transaction, const json_t *sink, const Item *holder,
                            GError **error)
{
    if (!item_is(holder, &datasource_kind)) {
        return item_refuse_name(holder, "Choose another name.", error);
    }
    const Origin *origin = origin_of(holder->document);
    if (origin != (json_member(sink, "upload") != NULL ? &upload_origin : &written_origin)) {
        return fail(error, ERROR_NAME_TAKEN,
                    "\"%s\" is %s, which this cannot overwrite. Choose another name.", holder->path,
                    origin->noun);
    }
    Pointer pointer;
    TRY(pointer_read(transaction, holder->id, &pointer, error));
    if (json_flag(sink, "overwrite") || sink_accumulates(sink) || pointer.is_placeholder) {
        return true;
    }
    const char *advice = json_flag(sink, "unnamed")
                             ? "Choose another name."
                             : "Set `overwrite: true` to replace it, or choose another name.";
    return item_refuse_name(holder, advice, error);
}

static bool anchor_path(Transaction *transaction, json_t *sink, GError **error)
{
    const char *path = json_text(sink, "datasource");
    return path == NULL ||
           json_put(sink, "anchor",
                    catalog_row(transaction,
                                SQL("SELECT id, path FROM folders WHERE is_within(?1, path)"
                                    " AND path <> ?1 ORDER BY length(path) DESC LIMIT 1",
                                    path),
                                error));
}

bool target_claim(Transaction *transaction, json_t *sink, GError **error)
{
    g_autoptr(Item) holder = NULL;
    TRY(item_find_by(transaction, json_member(sink, "datasource"), &holder, error));
    if (holder == NULL || json_flag(sink, "is_own")) {
        return anchor_path(transaction, sink, error);
    }
    if (!check_overwrite(transaction, sink, holder, error)) {
        error_attach(error, "node", json_share(json_member(sink, "node")));
        return false;
    }
    /* A placeholder is free only until its first write, so that is looked at again. */
    bool is_pinned = json_flag(sink, "overwrite") || sink_accumulates(sink);
    json_object_set(sink, "datasource", json_member(holder->row, is_pinned ? "id" : "path"));
    return anchor_path(transaction, sink, error);
}

bool target_require_right(Transaction *transaction, const Actor *actor, const json_t *sink,
                          GError **error)
{
    g_auto(Target) target = {0};
    TRY(target_find(transaction, sink, &target, error));
    return json_flag(sink, "is_own") ||
           actor_require_on(actor, target.path, RIGHT_EDIT, "a datasource that it writes", error);
}

Item *target_create(Transaction *transaction, const Actor *actor, const char *path,
                    const json_t *document, GError **error)
{
    g_autoptr(json_t) empty = json_pack("{ss s{ss}}", "kind", datasource_kind.name, "source",
                                        "type", written_origin.type);
    document = document != NULL ? document : empty;
    g_autoptr(Item) item = item_insert(transaction, path, document, actor->id, error);
    TRY(item);
    TRY(item_add_version(transaction, item->id, document, item->bindings, actor->id, error));
    TRY(!datasource_is_written(item) || writers_adopt(transaction, item, error));
    g_autoptr(json_t) detail = json_pack("{sO}", "source", json_member(document, "source"));
    TRY(audit_record(transaction, actor, (AuditEntry){"datasource.create", path, item->id, detail},
                     error));
    return item_load(transaction, item->id, error);
}

json_t *snapshot_require(Transaction *transaction, const Item *datasource, int64_t id,
                         GError **error)
{
    json_t *snapshot = snapshot_describe(transaction, datasource->id, id, error);
    if (json_is_null(snapshot)) {
        return fail_null(error, ERROR_NOT_FOUND,
                         "\"%s\" has no snapshot %" G_GINT64_FORMAT
                         ". Only the last few are kept; list them to choose one.",
                         datasource->path, id);
    }
    return snapshot;
}
