#include "server/runs/turns.h"

#include "server/catalog/items.h"
#include "server/items/targets.h"

/* `claims` says, by path, whether any run so far accumulates there. Adds this run's own. */
static bool take_turn(Transaction *transaction, const json_t *plan, json_t *claims, bool *must_wait,
                      GError **error)
{
    JSON_EACH (sink, json_flag(plan, "dry_run") ? NULL : json_member(plan, "sinks")) {
        if (json_member(sink, "datasource") == NULL) {
            continue;
        }
        g_autoptr(json_t) target = target_reference(transaction, sink, error);
        TRY(target);
        g_autofree char *path =
            json_is_string(target) ? g_strdup(json_string_value(target))
                                   : item_last_path(transaction, json_integer_value(target), error);
        TRY(path);
        bool takes_turns = sink_accumulates(sink) || json_flag(claims, path);
        *must_wait = *must_wait || (takes_turns && json_member(claims, path) != NULL);
        json_set_flag(claims, path, takes_turns);
    }
    return true;
}

bool turns_find_next(Catalog *catalog, int64_t *run_id, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(catalog, error);
    TRY(transaction);
    g_autoptr(json_t) runs =
        catalog_rows(transaction,
                     SQL("SELECT id, status FROM runs WHERE status IN ('STARTED', 'PENDING')"
                         " ORDER BY status DESC, id"),
                     error);
    TRY(runs);
    *run_id = 0;
    g_autoptr(json_t) claims = json_object();
    JSON_EACH (run, json_find(runs, "status", "PENDING") != NULL ? runs : NULL) {
        g_autoptr(json_t) row = catalog_row(
            transaction, SQL("SELECT plan FROM runs WHERE id = ?1", json_int(run, "id")), error);
        bool must_wait = false;
        TRY(row && take_turn(transaction, json_member(row, "plan"), claims, &must_wait, error));
        if (!must_wait && json_text_is(run, "status", "PENDING")) {
            *run_id = json_int(run, "id");
            break;
        }
    }
    return true;
}
