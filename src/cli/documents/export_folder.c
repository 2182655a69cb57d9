#include "cli/documents/export_folder.h"

#include "common/error.h"
#include "common/yaml_writer.h"

enum {
    LONGEST_NAME_BYTES = 200,
    DIGEST_DIGITS = 16,
};

/* A leading dot would hide the file from `apply`, or as ".." leave the folder. And a folder that
 * is called "x.yaml" must not meet the file of its neighbour "x". */
static void append_name(GString *path, const char *name)
{
    g_autoptr(GString) safe = g_string_new(name);
    g_string_replace(safe, "%", "%25", 0);
    g_string_replace(safe, ".yaml", "%2Eyaml", 0);
    if (safe->str[0] == '.') {
        g_string_replace(safe, ".", "%2E", 1);
    }
    if (safe->len > LONGEST_NAME_BYTES) {
        g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
        const char *end = g_utf8_prev_char(safe->str + LONGEST_NAME_BYTES);
        g_string_truncate(safe, end - safe->str);
        g_string_append_printf(safe, "-%.*s", DIGEST_DIGITS, digest);
    }
    g_string_append_printf(path, "/%s", safe->str);
}

static bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 ||
           fail_errno(error, "Cannot make the folder %s", path);
}

static bool write_document(const char *folder, const json_t *document, GError **error)
{
    g_autoptr(GString) path = g_string_new(folder);
    g_auto(GStrv) names = g_strsplit(json_text(document, "path"), "/", -1);
    for (char **name = names; *name != NULL; name++) {
        append_name(path, *name);
    }
    g_string_append(path, ".yaml");
    g_autofree char *parent = g_path_get_dirname(path->str);
    TRY(make_folder(parent, error));
    g_autofree char *text = yaml_write(document);
    return g_file_set_contents(path->str, text, -1, error);
}

bool export_folder_write(const char *folder, const json_t *documents, GError **error)
{
    TRY(make_folder(folder, error));
    JSON_EACH (document, documents) {
        TRY(write_document(folder, document, error));
    }
    return true;
}
