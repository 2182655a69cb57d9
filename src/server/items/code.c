#include "server/items/code.h"

#include "common/markers.h"
#include "common/text.h"
#include "server/catalog/paths.h"
#include "server/items/origins/origin.h"

char *code_target_path(const char *folder, const char *name, GError **error)
{
    g_autofree char *whole = strchr(name, '/') ? g_strdup(name) : path_join(folder, name);
    return path_parse_named(whole, error);
}

static json_t *find_targets(const Draft *draft, GError **error)
{
    g_autoptr(json_t) names = markers_find(json_text(draft->document, "code"), "write");
    g_autofree char *folder = path_folder(draft->path);
    g_autoptr(json_t) targets = json_object();
    JSON_EACH (each, names) {
        const char *name = json_string_value(each);
        g_autofree char *path = code_target_path(folder, name, error);
        if (path == NULL) {
            error_attach(error, "field", json_string("code"));
            g_prefix_error(error, "The marker write('%s'): ", name);
            return NULL;
        }
        json_set_text(targets, name,
                      json_text_or(json_member(draft->bindings, "writes"), name, path));
    }
    return g_steal_pointer(&targets);
}

bool code_scan(Draft *draft, GError **error)
{
    draft->tables = markers_find(json_text(draft->document, "code"), "ref");
    return json_put(draft->document, CODE_TARGETS, find_targets(draft, error));
}

bool code_keep_targets(Transaction *transaction, json_t *document, const json_t *earlier,
                       const json_t *given, GError **error)
{
    bool is_edited = !json_equal(json_member(document, "code"), json_member(earlier, "code"));
    json_t *targets = json_member(document, CODE_TARGETS);
    const char *name = NULL;
    json_t *path = NULL;
    json_object_foreach (targets, name, path) {
        json_t *meant = json_member(json_member(earlier, CODE_TARGETS), name);
        g_autoptr(Item) followed = NULL;
        g_autoptr(Item) named = NULL;
        TRY(item_find(transaction, json_integer_value(meant), &followed, error));
        TRY(item_find_by(transaction, path, &named, error));
        bool is_displaced =
            json_member(given, name) != NULL || (is_edited && datasource_is_written(named));
        if ((followed != NULL || json_is_string(meant)) && !is_displaced) {
            json_object_set(targets, name, meant);
        }
    }
    return true;
}

char *code_summarize(const json_t *document)
{
    g_autoptr(json_t) read = markers_find(json_text(document, "code"), "ref");
    size_t input_count = json_array_size(read) + json_object_size(json_member(document, "inputs"));
    size_t output_count = json_object_size(json_member(document, CODE_TARGETS)) +
                          (json_member(document, "target") != NULL ? 1 : 0);
    g_autofree char *inputs = text_count((int64_t)input_count, "input table");
    g_autofree char *outputs = text_count((int64_t)output_count, "output table");
    return g_strdup_printf("%s, %s", inputs, outputs);
}
