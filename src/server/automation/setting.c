#include "server/automation/setting.h"

#include "server/automation/review.h"
#include "server/automation/triggers.h"
#include "server/catalog/changes.h"
#include "server/items/draft.h"
#include "server/items/links.h"
#include "server/items/origins/origin.h"
#include "server/items/references.h"

bool patch_is_only_schedule(const json_t *patch)
{
    size_t others = json_object_get(patch, "version") != NULL ? 1 : 0;
    return json_object_get(patch, "schedule") != NULL && json_object_size(patch) == 1 + others;
}

/* A derived datasource is rebuilt with that user's rights. */
static bool keep_last_editor(Transaction *transaction, const Item *item, GError **error)
{
    return catalog_run(transaction,
                       SQL("UPDATE items SET updated_by = ?2 WHERE id = ?1", item->id,
                           json_int(item->row, "updated_by")),
                       error);
}

/* It is no edit of what the item does, so it disturbs no other trigger. */
static bool store(Transaction *transaction, const Actor *actor, const Item *item,
                  const json_t *document, const char *event, GError **error)
{
    g_autofree char *purpose = g_strdup_printf("change when \"%s\" runs", item->name);
    TRY(actor_require(actor, item->folder, RIGHT_RUN, purpose, error));
    if (!json_equal(document, item->document)) {
        TRY(item_add_version(transaction, item->id, document, item->bindings, actor->id, error));
        TRY(links_rebuild(transaction, item->id, error));
        TRY(origin_of(document) != &derived_origin || keep_last_editor(transaction, item, error));
    }
    TRY(changes_note_save(transaction, (SaveNote){item->id, item, .sets_trigger = true}, error));
    int64_t culprit = 0;
    TRY(saves_review(transaction, actor, NULL, &culprit, error));
    return trigger_audit(transaction, actor, item, event,
                         json_share(json_member(document, "schedule")), error);
}

bool schedule_patch(Transaction *transaction, const Actor *actor, const Item *item,
                    const json_t *patch, GError **error)
{
    g_autoptr(Draft) draft = draft_patched(item, patch, error);
    TRY(draft != NULL && draft_require_current(draft, item, error));
    g_autoptr(json_t) given = json_object();
    json_share_member(given, draft->document, "kind");
    json_share_member(given, draft->document, "schedule");
    TRY(references_resolve((Resolver){transaction, actor, item->id}, &item_shape, given, error));
    g_autoptr(json_t) document = json_copy(item->document);
    json_object_del(document, "schedule");
    json_object_update(document, given);
    return store(transaction, actor, item, document,
                 json_member(document, "schedule") != NULL ? "set" : "remove", error);
}

bool trigger_set_paused(Transaction *transaction, const Actor *actor, const Item *item,
                        bool is_paused, GError **error)
{
    g_autoptr(json_t) document = json_deep_copy(item->document);
    json_t *settings = trigger_settings(document);
    if (settings == NULL) {
        return fail(error, ERROR_CONFLICT, "\"%s\" has no schedule, and is no automation.",
                    item->path);
    }
    json_object_del(settings, "paused");
    if (is_paused) {
        json_set_flag(settings, "paused", true);
    }
    return store(transaction, actor, item, document, is_paused ? "pause" : "switch_on", error);
}
