/* A datasource that flows, scripts and pushes write. */
#include "server/items/origins/origin.h"
#include "server/items/plan.h"

json_t *push_plan(const Item *datasource, const json_t *file, const json_t *request, GError **error)
{
    if (!datasource_is_written(datasource)) {
        return fail_null(error, ERROR_CONFLICT,
                         "\"%s\" is %s. Rows can be pushed only into a written one.",
                         datasource->path, origin_of(datasource->document)->noun);
    }
    if (json_text_is(request, "mode", "upsert") &&
        json_array_size(json_member(request, "keys")) == 0) {
        return fail_field_null(error, ERROR_INVALID, "keys",
                               "An upsert needs keys: the columns that identify a row.");
    }
    json_t *source = json_deep_copy(file);
    json_set_text(source, "type", "push");
    json_set_int(source, "held", datasource->id);
    json_share_member(source, json_member(datasource->document, "source"), "columns");
    json_set_flag(source, "declared", json_member(source, "columns") != NULL);
    json_share_member(source, request, "mode");

    json_t *plan = plan_new(NULL);
    plan_add_source(plan, source);
    json_t *sink = origin_add_sink(plan, datasource);
    json_share_member(sink, request, "mode");
    json_share_member(sink, request, "keys");
    if (json_array_size(json_member(request, "keys")) > 0 &&
        !json_text_is(request, "mode", "upsert")) {
        plan_add_warning(
            plan, json_string("The `keys` were not used. To merge by them, set `mode` to upsert."));
    }
    plan_set_audit(plan, "datasource.push", json_pack("{ss}", "mode", json_text(request, "mode")));
    return plan;
}

const Origin written_origin = {
    .type = "written",
    .noun = "a written datasource",
    .filling = "Run the flow or script that writes it, or push rows into it.",
};
