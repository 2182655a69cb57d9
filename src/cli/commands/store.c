/* Where the snapshots are kept. */
#include "cli/commands/commands.h"
#include "cli/output/progress.h"
#include "cli/output/terminal.h"
#include "common/text.h"

/* `place` is "bucket" or "folder", and `what` "files" or "bytes". */
static int64_t held_in(const json_t *store, const char *place, const char *what)
{
    g_autofree char *member = g_strconcat(place, "_", what, NULL);
    return json_int(store, member);
}

static char *describe_files(const json_t *store, const char *place)
{
    g_autofree char *files = text_count(held_in(store, place, "files"), "file");
    g_autofree char *size = g_format_size(held_in(store, place, "bytes"));
    return g_strdup_printf("%s (%s)", files, size);
}

static void print_store(const json_t *store)
{
    const char *url = json_text(store, "url");
    print_line(stdout, "New snapshots go to %s.",
               json_text_is(store, "writes_to", "bucket") ? url : "the data folder");
    g_autofree char *local = describe_files(store, "folder");
    print_line(stdout, "In the data folder: %s.", local);
    if (url == NULL) {
        return;
    }
    g_autofree char *remote = describe_files(store, "bucket");
    g_autofree char *dropped = text_count(json_int(store, "dropped_objects"), "object");
    g_autofree char *cached = g_format_size(json_int(store, "cache_bytes"));
    print_line(stdout, "In %s: %s, and %s still to be removed.", url, remote, dropped);
    print_line(stdout, "In the cache: %s.", cached);
    if (json_text(store, "sweep_error") != NULL) {
        print_line(stderr, "Warning: The last sweep failed. %s", json_text(store, "sweep_error"));
    }
}

static bool show_store(Invocation *invocation, GError **error)
{
    json_t *store = client_call(invocation->client, CALL("GET", "/api/store"), error);
    return invocation_answer(invocation, store, print_store);
}

const Command store_show_command = {
    .name = "store show",
    .summary = "Tell where the snapshots are.",
    .examples = "millrace store show",
    .run = show_store,
};

static void show_move(Progress *progress, const json_t *store, const char *from, const char *to)
{
    int64_t moved = held_in(store, to, "bytes");
    int64_t left = held_in(store, from, "bytes");
    g_autofree char *files = describe_files(store, from);
    g_autofree char *runs = text_count(json_int(store, "earlier_runs"), "run");
    g_autofree char *message = left > 0 ? g_strdup_printf("%s to go", files)
                                        : g_strdup_printf("waiting for %s to end", runs);
    progress_show(progress, message,
                  left > 0 ? 100.0 * (double)moved / (double)(moved + left) : PROGRESS_UNKNOWN);
}

static json_t *move_all(Client *client, const char *to, GError **error)
{
    const char *from = g_str_equal(to, "bucket") ? "folder" : "bucket";
    g_autoptr(json_t) body = json_pack("{ss}", "to", to);
    g_auto(Progress) progress = {0};
    for (;;) {
        g_autoptr(json_t) store =
            client_call(client, CALL("POST", "/api/store/move", .body = body), error);
        if (held_in(store, from, "files") == 0 && json_int(store, "earlier_runs") == 0) {
            return g_steal_pointer(&store);
        }
        show_move(&progress, store, from, to);
    }
}

static bool move_snapshots(Invocation *invocation, GError **error)
{
    const char *to = invocation->arguments[0];
    if (!g_str_equal(to, "bucket") && !g_str_equal(to, "folder")) {
        return fail(error, ERROR_USAGE,
                    "Snapshots cannot be moved to \"%s\". Say bucket or folder.", to);
    }
    return invocation_answer(invocation, move_all(invocation->client, to, error), print_store);
}

const Command store_move_command = {
    .name = "store move",
    .arguments = "PLACE",
    .summary = "Move the snapshots to the bucket, or back.",
    .description = "PLACE is bucket, the one of the server's MILLRACE_STORE_URL, or folder. The "
                   "server goes on working meanwhile. If it is interrupted, run it again.",
    .examples = "millrace store move bucket\n"
                "millrace store move folder",
    .run = move_snapshots,
};

static bool claim_bucket(Invocation *invocation, GError **error)
{
    json_t *store = client_call(invocation->client, CALL("POST", "/api/store/claim"), error);
    return invocation_confirm(invocation, store, "%s now belongs to this data folder.",
                              json_text_or(store, "url", ""));
}

const Command store_claim_command = {
    .name = "store claim",
    .summary = "Take the bucket's prefix from another data folder.",
    .description = "For a data folder that has taken the other's place for good. The other can "
                   "no longer write there, and the files that this one does not list are removed.",
    .examples = "millrace store claim",
    .run = claim_bucket,
};
