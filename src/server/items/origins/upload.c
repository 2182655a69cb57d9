/* A datasource that holds an uploaded file's rows. The file itself is not kept. */
#include "server/items/origins/origin.h"
#include "server/items/plan.h"

/* In most encodings any bytes are text, so a file in another would be garbled with no error. */
static void warn_of_kept_encoding(json_t *plan, const char *encoding)
{
    if (encoding != NULL && !g_regex_match_simple("^utf", encoding, G_REGEX_CASELESS, 0)) {
        plan_add_warning(plan, json_sprintf("The file was read as %s, which the datasource has as "
                                            "its encoding. If this file has another, import it "
                                            "again with that as `encoding`.",
                                            encoding));
    }
}

json_t *upload_plan(const json_t *source, const char *path, const char *description,
                    const Item *existing)
{
    json_t *plan = plan_new(NULL);
    json_t *file = json_deep_copy(source);
    json_t *options = json_member(file, "options");
    /* Unless options are given, the next file is read as the last one was. */
    json_t *earlier = existing != NULL ? json_member(existing->document, "source") : NULL;
    if (json_object_size(options) == 0 && json_text_is(earlier, "type", upload_origin.type)) {
        json_object_update(options, earlier);
        json_object_del(options, "type");
        warn_of_kept_encoding(plan, json_text(options, "encoding"));
    }
    json_t *declared = json_pack("{ss}", "type", upload_origin.type);
    json_object_update(declared, options);

    plan_add_source(plan, file);
    json_t *sink = plan_add_sink(plan, "datasource");
    json_set_text(sink, "datasource", path);
    json_set_text(sink, "mode", "replace");
    json_set_flag(sink, "overwrite", true);
    json_share_member(sink, existing != NULL ? existing->document : NULL, "order_by");
    json_object_set_new(sink, "upload",
                        json_pack("{so ss*}", "source", declared, "description", description));
    json_set_flag(plan, "exclusive", true);
    plan_set_audit(plan, "datasource.upload", json_pack("{ss}", "file", json_text(source, "name")));
    return plan;
}

const Origin upload_origin = {
    .type = "upload",
    .noun = "an imported datasource (upload)",
    .filling = "Upload a file onto it.",
};
