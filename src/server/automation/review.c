#include "server/automation/review.h"

#include "common/mail_address.h"
#include "server/automation/debts.h"
#include "server/automation/loops.h"
#include "server/automation/rights.h"
#include "server/automation/schedules.h"
#include "server/automation/standing.h"
#include "server/automation/triggers.h"
#include "server/catalog/changes.h"
#include "server/items/origins/origin.h"
#include "server/items/runnable.h"

typedef struct {
    Transaction *transaction;
    const Actor *actor;
    json_t *warnings;
    const Item *item;
    const json_t *note; /* the `detail` of its change */
} Review;

static bool differ(const json_t *one, const json_t *other, const char *key)
{
    return json_member(one, key) != json_member(other, key) &&
           !json_equal(json_member(one, key), json_member(other, key));
}

static bool is_trigger_changed(const Review *review)
{
    const json_t *now = trigger_settings(review->item->document);
    const json_t *then = trigger_settings(json_member(review->note, "document"));
    bool is_changed = then == NULL || json_flag(review->note, "sets_trigger");
    const char *const *key =
        CHOICES("cron", "zone", "watch", "run", "max_runs", "params", "notify", "paused");
    for (; *key != NULL; key++) {
        is_changed = is_changed || differ(now, then, *key);
    }
    return is_changed;
}

static bool check_notify(const Review *review, const json_t *notify, GError **error)
{
    g_autoptr(Item) connection = NULL;
    TRY(item_find(review->transaction, json_int(notify, "connection"), &connection, error));
    const char *field = item_is(review->item, &automation_kind) ? "notify.recipients"
                                                                : "schedule.notify.recipients";
    return connection == NULL || mail_check_recipients(json_member(notify, "recipients"),
                                                       connection->document, field, error);
}

static bool set_trigger(const Review *review, const json_t *settings, GError **error)
{
    const Item *item = review->item;
    if (!item_is(item, &automation_kind)) {
        Instant next = 0;
        bool is_runnable = item_require_runnable(item, error);
        error_attach(error, "field", json_string("schedule"));
        TRY(is_runnable && schedule_next(settings, clock_now(), &next, error));
    }
    if (!json_flag(settings, "paused")) {
        g_autoptr(GError) refusal = NULL;
        TRY(rights_check_trigger(review->transaction, review->actor, item->id, &refusal, error));
        TRY(refusal == NULL || fail(error, ERROR_FORBIDDEN, "The %s would run with your rights. %s",
                                    trigger_noun(item), refusal->message));
        TRY(check_notify(review, json_member(settings, "notify"), error));
    }
    return trigger_arm(review->transaction, review->actor->id, item, error);
}

/* A document that is applied asks for its trigger, also if that has switched itself off, or would
 * at its next firing. */
static bool revive_trigger(const Review *review, GError **error)
{
    const Item *item = review->item;
    g_autoptr(json_t) row =
        catalog_row(review->transaction,
                    SQL("SELECT off_reason FROM triggers WHERE item_id = ?1", item->id), error);
    TRY(row);
    g_auto(Owner) owner = {0};
    TRY(json_flag(trigger_settings(item->document), "paused") ||
        trigger_judge_owner(review->transaction, item, &owner, error));
    bool is_off = json_text(row, "off_reason") != NULL;
    if (!is_off && owner.obstacle == NULL) {
        return true;
    }
    g_autoptr(GError) refusal = NULL;
    TRY(rights_check_trigger(review->transaction, review->actor, item->id, &refusal, error));
    json_array_append_new(review->warnings,
                          json_sprintf("%s: The %s %s, and %s. %s", item->path, trigger_noun(item),
                                       is_off ? "was switched off" : "was unable to run",
                                       refusal != NULL ? "stays so" : "is on again, as yours",
                                       json_text_or(row, "off_reason", owner.obstacle)));
    return refusal != NULL ||
           (trigger_arm(review->transaction, review->actor->id, item, error) &&
            trigger_audit(review->transaction, review->actor, item, "switch_on", NULL, error));
}

static bool review_trigger(const Review *review, GError **error)
{
    const Item *item = review->item;
    const json_t *settings = trigger_settings(item->document);
    if (settings == NULL) {
        return catalog_run(review->transaction,
                           SQL("DELETE FROM triggers WHERE item_id = ?1", item->id), error);
    }
    if (is_trigger_changed(review)) {
        TRY(set_trigger(review, settings, error));
    } else if (json_flag(review->note, "is_apply")) {
        TRY(revive_trigger(review, error));
    }
    g_autoptr(json_t) doubts = json_array();
    TRY(standing_add_warnings(review->transaction, review->actor, item, doubts, error));
    JSON_EACH (doubt, doubts) {
        json_array_append_new(review->warnings,
                              json_sprintf("%s: %s", item->path, json_string_value(doubt)));
    }
    return true;
}

static bool switch_off_unless_runnable(const Review *review, const Item *triggered, GError **error)
{
    const Item *item = review->item;
    bool is_itself = triggered->id == item->id;
    int64_t judged = is_itself ? item->id : json_int(triggered->document, "run") ?: triggered->id;
    g_autoptr(GError) refusal = NULL;
    TRY(rights_check_run(review->transaction, review->actor, judged, &refusal, error));
    if (refusal == NULL) {
        return true;
    }
    g_autofree char *reason = g_strdup_printf(
        "%s was changed or moved by %s, who could not have run it.",
        is_itself ? "It" : "Something that it runs or connects through", review->actor->name);
    g_autofree char *detail = is_itself ? NULL : g_strdup_printf("That was \"%s\".", item->path);
    if (actor_may(review->actor, triggered->folder, RIGHT_VIEW)) {
        json_array_append_new(review->warnings,
                              json_sprintf("%s: The %s is switched off, since you could not run it "
                                           "yourself. %s",
                                           triggered->path, trigger_noun(triggered),
                                           refusal->message));
    }
    return trigger_switch_off(review->transaction, triggered, (Explanation){reason, detail}, error);
}

/* Else an editor could borrow the owner's rights, also when a restore's suspension ends. */
static bool guard_triggers(const Review *review, GError **error)
{
    g_autoptr(json_t) rows = catalog_rows(
        review->transaction,
        SQL("WITH RECURSIVE users(id) AS (SELECT ?1 UNION SELECT item_id"
            "  FROM users CROSS JOIN links ON target_id = id"
            "  WHERE role IN ('runs', 'reads_from', 'delivers_to'))"
            " SELECT * FROM placed_items WHERE id IN (SELECT id FROM users"
            "  UNION SELECT item_id FROM links WHERE target_id = ?1 AND role = 'notifies')"
            " AND EXISTS (SELECT 1 FROM triggers WHERE item_id = id"
            " AND coalesce(off_reason, ?2) = ?2)",
            review->item->id, TRIGGER_SUSPENDED),
        error);
    TRY(rows);
    JSON_EACH (row, rows) {
        g_autoptr(Item) triggered = item_from_row(row);
        TRY(json_flag(trigger_settings(triggered->document), "paused") ||
            switch_off_unless_runnable(review, triggered, error));
    }
    return true;
}

static bool owe_rebuild(const Review *review, GError **error)
{
    const Item *item = review->item;
    const json_t *before = json_member(review->note, "document");
    bool is_edited = differ(item->document, before, "source") ||
                     differ(item->document, before, "order_by") ||
                     differ(item->row, review->note, "bindings");
    return origin_of(item->document) != &derived_origin || !is_edited ||
           json_flag(review->note, "is_apply") ||
           debts_add_for_edit(review->transaction, item->id, error);
}

static bool review_item(const Review *review, GError **error)
{
    TRY(review_trigger(review, error));
    if (!json_flag(review->note, "is_changed")) {
        return true;
    }
    return (review->actor->is_admin || guard_triggers(review, error)) && owe_rebuild(review, error);
}

bool saves_review(Transaction *transaction, const Actor *actor, json_t *warnings, int64_t *culprit,
                  GError **error)
{
    g_autoptr(json_t) changes = changes_take(transaction, "save", error);
    TRY(changes);
    g_autoptr(json_t) ids = json_array();
    JSON_EACH (change, changes) {
        json_array_append(ids, json_member(change, "item_id"));
    }
    TRY(loops_refuse(transaction, actor, ids, culprit, error));
    JSON_EACH (change, changes) {
        *culprit = json_int(change, "item_id");
        g_autoptr(Item) item = item_load(transaction, *culprit, error);
        TRY(item);
        Review review = {transaction, actor, warnings, item, json_member(change, "detail")};
        TRY(review_item(&review, error));
    }
    return true;
}
