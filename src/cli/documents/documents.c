#include "cli/documents/documents.h"

#include "cli/documents/input.h"
#include "cli/documents/yaml_reader.h"
#include "common/error.h"
#include "common/schema/field.h"

/* The fields whose keys the user names. In `params: {env: prod}`, "env" is just such a name. */
#define FIELDS_WITH_FREE_KEYS CHOICES("column_types", "fields", "headers", "inputs", "params")

static json_t *resolve_node(const json_t *node, const char *file, bool has_free_keys,
                            GError **error);

static json_t *read_variable(const char *name, GError **error)
{
    const char *value = g_getenv(name);
    if (value == NULL) {
        return fail_null(error, ERROR_INVALID, "The environment variable %s is not set.", name);
    }
    if (!g_utf8_validate(value, -1, NULL)) {
        return fail_null(error, ERROR_INVALID, "The environment variable %s is not UTF-8.", name);
    }
    return json_string(value);
}

static json_t *read_file_beside(const char *name, const char *file, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *path =
        g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
    g_autofree char *text = input_read_text(path, error);
    return text != NULL ? json_string(text) : NULL;
}

static json_t *resolve_mapping(const json_t *node, const char *file, bool has_free_keys,
                               GError **error)
{
    const json_t *value = json_member(node, "value");
    const char *variable = json_text(value, "env");
    const char *name = json_text(value, "file");
    if (json_object_size(value) == 1 && (variable != NULL || name != NULL) && !has_free_keys) {
        json_t *text = name ? read_file_beside(name, file, error) : read_variable(variable, error);
        if (text == NULL) {
            g_prefix_error(error, "%s:%d: ", file, yaml_line_of(node, NULL));
        }
        return text;
    }
    g_autoptr(json_t) mapping = json_object();
    const char *key = NULL;
    json_t *member = NULL;
    json_object_foreach (json_member(node, "within"), key, member) {
        bool is_free = !has_free_keys && g_strv_contains(FIELDS_WITH_FREE_KEYS, key);
        json_t *resolved = resolve_node(member, file, is_free, error);
        TRY(resolved);
        json_object_set_new(mapping, key, resolved);
    }
    return g_steal_pointer(&mapping);
}

static json_t *resolve_node(const json_t *node, const char *file, bool has_free_keys,
                            GError **error)
{
    json_t *value = json_object_get(node, "value");
    if (json_is_object(value)) {
        return resolve_mapping(node, file, has_free_keys, error);
    }
    if (!json_is_array(value)) {
        return json_incref(value);
    }
    g_autoptr(json_t) list = json_array();
    JSON_EACH (element, json_member(node, "within")) {
        json_t *resolved = resolve_node(element, file, false, error);
        TRY(resolved);
        json_array_append_new(list, resolved);
    }
    return g_steal_pointer(&list);
}

/* Adds a document, a list of them, or the {"documents": […]} that `export --json` prints. */
static bool add_node(json_t *set, const json_t *node, const char *file, GError **error)
{
    const json_t *within = json_member(node, "within");
    if (json_object_size(within) == 1 && json_member(within, "documents") != NULL) {
        return add_node(set, json_member(within, "documents"), file, error);
    }
    if (json_is_array(within)) {
        JSON_EACH (element, within) {
            TRY(add_node(set, element, file, error));
        }
        return true;
    }
    if (within == NULL) {
        return fail(error, ERROR_INVALID,
                    "%s:%d: A document is a mapping of fields, such as \"kind: flow\".", file,
                    yaml_line_of(node, NULL));
    }
    json_t *value = resolve_node(node, file, false, error);
    TRY(value);
    json_t *document = json_copy((json_t *)node);
    json_object_set_new(document, "value", value);
    json_set_text(document, "file", file);
    json_array_append_new(set, document);
    return true;
}

bool documents_add_text(json_t *set, const char *text, const char *file, GError **error)
{
    g_autoptr(json_t) nodes = yaml_read(text, file, error);
    TRY(nodes);
    JSON_EACH (node, nodes) {
        TRY(add_node(set, node, file, error));
    }
    return true;
}

static int compare_paths(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Hidden entries are passed over, and so are links to folders, which could make a circle. */
static bool holds_documents(const char *path, const char *name)
{
    if (name[0] == '.') {
        return false;
    }
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    }
    return g_regex_match_simple("\\.(ya?ml|json)$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool add_folder(json_t *set, const char *folder, GError **error)
{
    g_autoptr(GDir) entries = g_dir_open(folder, 0, error);
    TRY(entries);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name = NULL; (name = g_dir_read_name(entries)) != NULL;) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (holds_documents(path, name)) {
            g_ptr_array_add(paths, g_steal_pointer(&path));
        }
    }
    g_ptr_array_sort(paths, compare_paths);
    for (guint i = 0; i < paths->len; i++) {
        TRY(documents_add_path(set, paths->pdata[i], error));
    }
    return true;
}

bool documents_add_path(json_t *set, const char *path, GError **error)
{
    if (!g_str_equal(path, "-") && g_file_test(path, G_FILE_TEST_IS_DIR)) {
        return add_folder(set, path, error);
    }
    g_autofree char *text = input_read_text(path, error);
    return text != NULL && documents_add_text(set, text, input_name(path), error);
}

json_t *documents_values(const json_t *set)
{
    json_t *values = json_array();
    JSON_EACH (document, set) {
        json_array_append(values, json_member(document, "value"));
    }
    return values;
}

/* An error of a flow's node may give its field from that node on. */
static char *field_from_top(const json_t *document, const GError *error)
{
    const char *field = json_string_value(error_attachment(error, "field"));
    const char *id = json_string_value(error_attachment(error, "node"));
    if (id != NULL && (field == NULL || !g_str_has_prefix(field, "nodes["))) {
        JSON_EACH (node, json_member(json_member(document, "value"), "nodes")) {
            if (json_text_is(node, "id", id)) {
                return g_strdup_printf("nodes[%zu].%s", node_index, field != NULL ? field : "");
            }
        }
    }
    return g_strdup(field);
}

bool documents_locate_error(const json_t *set, GError **error)
{
    const json_t *index = error_attachment(*error, "document");
    const json_t *document = index != NULL ? json_array_get(set, json_integer_value(index)) : NULL;
    TRY(document);
    g_autofree char *field = field_from_top(document, *error);
    return fail_within(error, "%s:%d: ", json_text(document, "file"),
                       yaml_line_of(document, field));
}
