#include "server/runs/finding.h"

#include "common/schema/field.h"
#include "server/items/kind.h"

/* A sort is a row of run_counts. These give the sorts of the item ?2, of the items in the folders
 * ?1, and of all runs. */
#define SORTS_OF_ITEM                                                                              \
    "SELECT run_counts.* FROM run_counts" WHERE_RUN_IS_VISIBLE " AND item_id = ?2 AND item_id > 0"
#define FOLDER_IS_VISIBLE SQL_MAY_VIEW("folders.path", "?1")
#define SORTS_IN_FOLDERS                                                                           \
    "SELECT run_counts.* FROM folders CROSS JOIN items ON folder_id = folders.id"                  \
    " CROSS JOIN run_counts ON item_id = items.id WHERE " FOLDER_IS_VISIBLE                        \
    " UNION ALL SELECT run_counts.* FROM run_counts" WHERE_RUN_IS_VISIBLE                          \
    " AND item_id IN (SELECT 0 UNION ALL SELECT id FROM deleted_items)"
#define ALL_SORTS "SELECT * FROM run_counts WHERE item_id = -1"

#define HAS_STATUS " status IN (SELECT value FROM json_each(?3))"
#define NEWEST_FIRST " ORDER BY runs.id DESC LIMIT ?4 OFFSET ?5"

#define TOTAL(sorts) "SELECT sum(count) FROM (" sorts ") WHERE" HAS_STATUS

/* SQLite leaves a sort's runs as soon as one is too old for the page. */
#define IDS(sorts)                                                                                 \
    "WITH sorts AS MATERIALIZED (SELECT * FROM (" sorts ") WHERE" HAS_STATUS ")"                   \
    " SELECT runs.id FROM sorts CROSS JOIN runs INDEXED BY runs_by_item_status"                    \
    " ON runs.item_id IS nullif(sorts.item_id, 0) AND runs.status = sorts.status"                  \
    " AND runs.item_path = sorts.item_path" NEWEST_FIRST
#define ALL_IDS "SELECT id FROM runs INDEXED BY runs_by_status WHERE" HAS_STATUS NEWEST_FIRST

/* An automation has no runs of its own, and stands for those that it started. */
#define STARTED_BY(what)                                                                           \
    "SELECT " what " FROM runs" WHERE_RUN_IS_VISIBLE " AND trigger_id = ?2 AND" HAS_STATUS

static json_t *search(Transaction *transaction, Query counting, Query paging, GError **error)
{
    int64_t total = 0;
    TRY(catalog_number(transaction, counting, &total, error));
    json_t *ids = catalog_values(transaction, paging, error);
    TRY(ids);
    return json_pack("{so sI}", "items", ids, "total", (json_int_t)total);
}

static json_t *spell_statuses(const json_t *wanted)
{
    json_t *statuses = json_array();
    for (const char *const *each = CHOICES("PENDING", "STARTED", "WAITING"); *each; each++) {
        if (wanted == NULL || json_has_text(wanted, "active") || json_has_text(wanted, *each)) {
            json_array_append_new(statuses, json_string(*each));
        }
    }
    for (const char *const *each = CHOICES("SUCCESS", "FAILURE", "CANCELLED"); *each; each++) {
        if (wanted == NULL || json_has_text(wanted, *each)) {
            json_array_append_new(statuses, json_string(*each));
        }
    }
    return statuses;
}

json_t *runs_find(Transaction *transaction, const Actor *actor, const json_t *filter, Page page,
                  GError **error)
{
    g_autoptr(json_t) viewable = actor_viewable(actor);
    g_autoptr(json_t) statuses = spell_statuses(json_member(filter, "status"));
    int64_t item = json_int(filter, "item");
#define SEARCH(sorts, ids)                                                                         \
    search(transaction, SQL(TOTAL(sorts), viewable, item, statuses),                               \
           SQL(ids, viewable, item, statuses, page.limit, page.offset), error)

    g_autoptr(Item) named = NULL;
    TRY(item_find(transaction, item, &named, error));
    if (item_is(named, &automation_kind) && actor_may(actor, named->folder, RIGHT_VIEW)) {
        return search(transaction, SQL(STARTED_BY("count(*)"), viewable, item, statuses),
                      SQL(STARTED_BY("runs.id") NEWEST_FIRST, viewable, item, statuses, page.limit,
                          page.offset),
                      error);
    }
    if (item != 0) {
        return SEARCH(SORTS_OF_ITEM, IDS(SORTS_OF_ITEM));
    }
    return actor->is_admin ? SEARCH(ALL_SORTS, ALL_IDS)
                           : SEARCH(SORTS_IN_FOLDERS, IDS(SORTS_IN_FOLDERS));
}
