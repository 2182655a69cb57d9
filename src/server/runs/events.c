#include "server/runs/events.h"

#include "common/error.h"

static bool is_sound_snapshot(const json_t *snapshot)
{
    const json_t *files = json_member(snapshot, "files");
    JSON_EACH (file, files) {
        TRY(json_text(file, "path") != NULL || json_text(file, "key") != NULL);
    }
    return json_is_array(files) && json_is_array(json_member(snapshot, "columns"));
}

static bool is_sound_prepared(const json_t *event, const json_t *outputs)
{
    const json_t *prepared = json_member(event, "outputs");
    JSON_EACH (output, prepared) {
        const json_t *snapshot = json_member(output, "snapshot");
        TRY(json_is_object(output) && (snapshot == NULL || is_sound_snapshot(snapshot)));
    }
    return json_is_array(prepared) && json_array_size(prepared) == json_array_size(outputs);
}

static bool is_sound_delivery(const json_t *event, const json_t *outputs)
{
    const char *node = json_text(event, "node");
    return node != NULL && json_find(outputs, "node", node) != NULL;
}

static bool is_sound_log(const json_t *event, const json_t *outputs)
{
    return json_text(event, "text") != NULL;
}

static bool is_sound_end(const json_t *event, const json_t *outputs)
{
    const json_t *pause = json_member(json_member(event, "result"), "pause");
    double seconds = json_number_value(json_member(pause, "seconds"));
    return seconds >= 0 && seconds <= INT32_MAX;
}

static const struct {
    const char *name;
    bool (*is_sound)(const json_t *event, const json_t *outputs); /* NULL if any will do */
} events[] = {
    {"progress"},
    {"log", is_sound_log},
    {"prepared", is_sound_prepared},
    {"delivering", is_sound_delivery},
    {"delivered", is_sound_delivery},
    {"done", is_sound_end},
    {"failed"},
};

bool event_check(const json_t *event, const json_t *outputs, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
        if (json_text_is(event, "event", events[i].name) &&
            (events[i].is_sound == NULL || events[i].is_sound(event, outputs))) {
            return true;
        }
    }
    return fail(error, ERROR_INTERNAL,
                "The worker sent a malformed \"%s\" event. If Millrace was just upgraded, restart "
                "the server; otherwise this is a fault in Millrace.",
                json_text_or(event, "event", ""));
}
