#include "server/items/destinations/destination.h"

#include "common/error.h"

/* Stands in for a param with no value yet. It suits a placeholder with any format. */
#define SOME_VALUE "2000-01-01"

extern const DestinationType datasource_destination;
extern const DestinationType email_destination;
extern const DestinationType file_destination;
extern const DestinationType table_destination;
extern const DestinationType view_destination;

static const DestinationType *const destination_types[] = {
    &datasource_destination, &email_destination, &file_destination,
    &table_destination,      &view_destination,  NULL,
};

const DestinationType *destination_type(const char *type)
{
    const DestinationType *const *each = destination_types;
    while (*each != NULL && g_strcmp0((*each)->type, type) != 0) {
        each++;
    }
    return *each;
}

static bool fail_in_output(GError **error, const json_t *sink)
{
    if (json_flag(sink, "unnamed")) {
        return false;
    }
    const char *inner = json_string_value(error_attachment(*error, "field"));
    g_autofree char *field = g_strconcat("to", inner != NULL ? "." : NULL, inner, NULL);
    error_attach(error, "field", json_string(field));
    error_attach(error, "node", json_share(json_member(sink, "node")));
    return fail_within(error, "Node \"%s\", field \"%s\": ", json_text(sink, "node"), field);
}

static json_t *describe_output(const json_t *request, const json_t *sink, GError **error)
{
    g_autoptr(json_t) output = json_pack("{sO? sO? sO? ss sn}", "node", json_member(sink, "node"),
                                         "type", json_member(sink, "type"), "target",
                                         json_member(sink, "target"), "status", "pending", "rows");
    const DestinationType *type = destination_type(json_text(sink, "type"));
    Placeholders values;
    TRY(placeholders_from_request(&values, request, error));
    values.run_id = "{run_id}";
    values.flow = json_text_or(request, "name", "flow");
    TRY(type == NULL || type->settle(sink, &values, output, error) || fail_in_output(error, sink));
    return g_steal_pointer(&output);
}

/* Whether the file output `later` would replace, or clear away, what `earlier` writes. */
static bool undoes(const json_t *later, const char *later_place, const json_t *earlier,
                   const char *earlier_place)
{
    if (!json_text_is(later, "type", "file") || !json_text_is(earlier, "type", "file") ||
        !json_text_is(later, "mode", "replace") ||
        !json_text_is(json_member(later, "connection"), "path",
                      json_text_or(json_member(earlier, "connection"), "path", ""))) {
        return false;
    }
    bool is_tree = json_array_size(json_member(later, "partition_by")) > 0;
    g_autofree char *folder = g_strconcat(later_place, "/", NULL);
    return g_str_equal(later_place, earlier_place) ||
           (is_tree && g_str_has_prefix(earlier_place, folder));
}

static bool refuse_undoing(const json_t *sinks, const json_t *outputs, size_t index, GError **error)
{
    const json_t *sink = json_array_get(sinks, index);
    const char *place = json_text(json_array_get(outputs, index), "target");
    for (size_t i = 0; i < index; i++) {
        const json_t *earlier = json_array_get(outputs, i);
        if (undoes(sink, place, json_array_get(sinks, i), json_text(earlier, "target"))) {
            error_set(
                error, ERROR_INVALID, "path",
                "It would replace %s, which the output \"%s\" writes. Give each its own path.",
                json_text(earlier, "target"), json_text(earlier, "node"));
            return fail_in_output(error, sink);
        }
    }
    return true;
}

json_t *destinations_launch(const json_t *request, GError **error)
{
    g_autoptr(json_t) outputs = json_array();
    JSON_EACH (sink, json_member(request, "sinks")) {
        TRY(json_array_append_new(outputs, describe_output(request, sink, error)) == 0);
        TRY(refuse_undoing(json_member(request, "sinks"), outputs, sink_index, error));
    }
    return g_steal_pointer(&outputs);
}

json_t *destinations_foresee(const json_t *request, json_t *faults)
{
    g_autoptr(json_t) draft = json_deep_copy(request);
    const char *name = NULL;
    json_t *param = NULL;
    json_object_foreach (json_member(draft, "params"), name, param) {
        if (json_text_or(param, "value", "")[0] == '\0') {
            json_set_text(param, "value", SOME_VALUE);
        }
    }
    json_t *outputs = json_array();
    JSON_EACH (sink, json_member(draft, "sinks")) {
        json_object_del(json_member(sink, "connection"), "allowed_domains");
        g_autoptr(GError) fault = NULL;
        if (!json_flag(sink, "broken")) {
            json_array_append_new(outputs, describe_output(draft, sink, &fault));
        }
        if (fault != NULL) {
            json_array_append_new(faults, error_to_json(fault));
        }
    }
    return outputs;
}
