#include "server/access/audit.h"

bool audit_record(Transaction *transaction, const Actor *actor, AuditEntry entry, GError **error)
{
    const char *user = actor != NULL ? actor->name : NULL;
    return catalog_run(transaction,
                       SQL("INSERT INTO audit (at, user, action, target, item_id, detail)"
                           " VALUES (now(0), ?1, ?2, ?3, nullif(?4, 0), ?5)",
                           user, entry.action, entry.target, entry.item_id, entry.detail),
                       error);
}

bool audit_record_alone(Catalog *catalog, const Actor *actor, AuditEntry entry, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_begin(catalog, error);
    TRY(transaction);
    TRY(audit_record(transaction, actor, entry, error));
    return catalog_commit(transaction, error);
}

/* No entry is ever removed, so the last one's id is their number. */
static json_t *list_all(Transaction *transaction, Page page, GError **error)
{
    int64_t total = 0;
    TRY(catalog_number(transaction, SQL("SELECT max(id) FROM audit"), &total, error));
    json_t *entries =
        catalog_rows(transaction,
                     SQL("SELECT * FROM audit WHERE id <= ?1 ORDER BY id DESC LIMIT ?2",
                         total - page.offset, page.limit),
                     error);
    TRY(entries);
    return json_pack("{so sI}", "items", entries, "total", (json_int_t)total);
}

#define MATCHING_ENTRIES                                                                           \
    "SELECT * FROM audit WHERE (?1 IS NULL OR instr(action, ?1) = 1) AND (?2 IS NULL OR user = "   \
    "?2)"

json_t *audit_list(Transaction *transaction, const json_t *filter, Page page, GError **error)
{
    const char *action = json_text(filter, "action");
    const char *user = json_text(filter, "user");
    int64_t item = json_int(filter, "item");
    if (item != 0) {
        return catalog_page(
            transaction,
            SQL(MATCHING_ENTRIES " AND item_id = ?3 ORDER BY id DESC", action, user, item), page,
            error);
    }
    if (action != NULL || user != NULL) {
        return catalog_page(transaction, SQL(MATCHING_ENTRIES " ORDER BY id DESC", action, user),
                            page, error);
    }
    return list_all(transaction, page, error);
}
