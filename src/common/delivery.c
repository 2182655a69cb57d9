#include "common/delivery.h"

#include "common/error.h"
#include "common/mail_address.h"

enum {
    LONGEST_NAME = 255,
    LONGEST_PATH = 1024,
    LONGEST_SUBJECT = 4000,
};

static const char *const extensions[][2] = {
    {".csv", "csv"}, {".txt", "csv"}, {".dat", "csv"}, {".xlsx", "xlsx"}, {".parquet", "parquet"},
};

/* To add .csv to one of these would hide that the file is not what was asked for. */
#define UNWRITTEN_EXTENSION "\\.(tsv|jsonl?|ndjson|xls[bm]?|ods|gz|zip)$"

static const char *format_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    for (size_t i = 0; extension != NULL && i < G_N_ELEMENTS(extensions); i++) {
        if (g_ascii_strcasecmp(extension, extensions[i][0]) == 0) {
            return extensions[i][1];
        }
    }
    return NULL;
}

/* Fills in the placeholders of a field that must then be one line. */
static bool fill_in(json_t *settings, const char *field, size_t longest, const Placeholders *values,
                    GError **error)
{
    g_autofree char *text = placeholders_resolve(values, json_text_or(settings, field, ""), error);
    if (text == NULL) {
        error_attach(error, "field", json_string(field));
        return false;
    }
    if (g_regex_match_simple("[\\p{Cc}\\p{Zl}\\p{Zp}]", text, 0, 0)) {
        return fail_field(error, ERROR_INVALID, field,
                          "The %s has a line break or another control character. Remove it.",
                          field);
    }
    if (strlen(text) > longest) {
        return fail_field(error, ERROR_INVALID, field,
                          "The %s is longer than %zu bytes. Shorten it.", field, longest);
    }
    json_set_text(settings, field, text);
    return true;
}

/* Makes the `format` and the extension of the file name in `field` agree. */
static bool complete_name(json_t *settings, const char *field, const char *usual, GError **error)
{
    const char *name = json_text(settings, field);
    if (g_regex_match_simple(UNWRITTEN_EXTENSION, name, G_REGEX_CASELESS, 0)) {
        return fail_field(error, ERROR_INVALID, field,
                          "\"%s\" ends in %s, which is no format that Millrace writes. End it in "
                          ".csv, .xlsx or .parquet.",
                          name, strrchr(name, '.'));
    }
    const char *implied = format_of(name);
    g_autofree char *format = g_strdup(json_text_or(settings, "format", implied ? implied : usual));
    if (implied != NULL && !g_str_equal(implied, format)) {
        return fail_field(error, ERROR_INVALID, field,
                          "\"%s\" ends in %s, but the format is %s. Change one of them.", name,
                          strrchr(name, '.'), format);
    }
    g_autofree char *complete = g_strconcat(name, implied ? NULL : ".", format, NULL);
    json_set_text(settings, field, complete);
    json_set_text(settings, "format", format);
    return true;
}

char *delivery_add_suffix(const char *path, const char *suffix)
{
    const char *extension = strrchr(path, '.');
    return g_strdup_printf("%.*s%s%s", (int)(extension - path), path, suffix, extension);
}

static bool require_type(const json_t *connection, const char *const *types, const char *needed,
                         GError **error)
{
    const char *type = json_text(connection, "type");
    return type == NULL || g_strv_contains(types, type) ||
           fail_field(error, ERROR_INVALID, "connection",
                      "This needs %s connection, and that one is of the type %s.", needed, type);
}

static bool may_be(const json_t *connection, const char *type)
{
    return connection == NULL || json_text_is(connection, "type", type);
}

static bool choose_bucket(json_t *file, const json_t *connection, GError **error)
{
    const char *own = json_text_or(file, "bucket", "");
    if (!json_text_is(connection, "type", "s3")) {
        return connection == NULL || own[0] == '\0' ||
               fail_field(error, ERROR_INVALID, "bucket",
                          "Only an s3 connection has buckets. Remove the bucket.");
    }
    if (own[0] == '\0') {
        json_set_text(file, "bucket", json_text_or(connection, "bucket", ""));
    }
    return json_text(file, "bucket")[0] != '\0' || json_flag(connection, "withheld") ||
           fail_field(error, ERROR_INVALID, "bucket",
                      "The connection names no bucket. Give one here, or to the connection.");
}

static bool check_path(const char *path, const json_t *connection, GError **error)
{
    if (!may_be(connection, "sftp") && g_regex_match_simple("^/|(^|/)\\.\\.(/|$)", path, 0, 0)) {
        return fail_field(error, ERROR_INVALID, "path",
                          "The path \"%s\" leaves the connection's %s. Write it from there, with "
                          "no \"..\" and no slash at its start.",
                          path, may_be(connection, "s3") ? "bucket" : "folder");
    }
    return true;
}

static bool settle_single_file(json_t *file, const json_t *connection, const Placeholders *values,
                               GError **error)
{
    if (g_regex_match_simple("(^|/)\\.{0,2}$", json_text(file, "path"), 0, 0)) {
        return fail_field(error, ERROR_INVALID, "path",
                          "The path \"%s\" does not end in a file's name. Add one.",
                          json_text(file, "path"));
    }
    TRY(complete_name(file, "path", "csv", error));
    if (json_text_is(file, "mode", "new")) {
        g_autofree char *suffix = placeholders_resolve(values, "_{datetime}", error);
        TRY(suffix);
        g_autofree char *path = delivery_add_suffix(json_text(file, "path"), suffix);
        json_set_text(file, "path", path);
    }
    if (json_text_is(file, "mode", "append") &&
        (!may_be(connection, "local") || json_text_is(file, "format", "parquet"))) {
        return fail_field(error, ERROR_INVALID, "mode",
                          "Only a CSV or xlsx file of a local connection can be appended to. Use "
                          "mode: new, which adds a file at each run.");
    }
    return true;
}

/* The path is a folder whose other files are removed, so it must name one beyond doubt. */
static bool settle_partitions(json_t *file, const char *template, const json_t *connection,
                              GError **error)
{
    if (json_text_is(connection, "type", "sftp")) {
        return fail_field(error, ERROR_INVALID, "partition_by",
                          "An SFTP server cannot replace a folder of partitions at once. Choose an "
                          "s3 or a local connection, or remove partition_by.");
    }
    if (!g_str_equal(json_text_or(file, "mode", "replace"), "replace")) {
        return fail_field(error, ERROR_INVALID, "mode",
                          "Partitions replace all that is under their path. Use mode: replace.");
    }
    if (json_text_is(file, "format", "xlsx")) {
        return fail_field(error, ERROR_INVALID, "format", "Partitions are Parquet or CSV files.");
    }
    const char *path = json_text(file, "path");
    /* With an empty region, lake/{region} must not come to mean all of lake. */
    bool has_own_slash = g_str_has_suffix(template, "/");
    g_autofree char *folder = g_strndup(path, strlen(path) - has_own_slash);
    if (folder[0] == '\0' || g_regex_match_simple("(^|/) *\\.? *(/|$)", folder, 0, 0)) {
        return fail_field(error, ERROR_INVALID, "path",
                          "Partitions replace all that is under their path, and \"%s\" is empty or "
                          "has an empty part. Name a folder of their own, such as lake/sales.",
                          path);
    }
    json_set_text(file, "path", folder);
    if (json_text(file, "format") == NULL) {
        json_set_text(file, "format", "parquet");
    }
    return true;
}

json_t *delivery_resolve_file(const json_t *to, const json_t *connection,
                              const Placeholders *values, GError **error)
{
    static const char *const stores[] = {"local", "s3", "sftp", NULL};
    TRY(require_type(connection, stores, "a local, s3 or sftp", error));
    g_autoptr(json_t) file = json_copy((json_t *)to);
    TRY(choose_bucket(file, connection, error));
    TRY(fill_in(file, "path", LONGEST_PATH, values, error));
    TRY(check_path(json_text(file, "path"), connection, error));
    TRY(json_array_size(json_member(file, "partition_by")) > 0
            ? settle_partitions(file, json_text_or(to, "path", ""), connection, error)
            : settle_single_file(file, connection, values, error));
    return g_steal_pointer(&file);
}

json_t *delivery_resolve_copy(const json_t *copy_to, const json_t *connection,
                              const Placeholders *values, GError **error)
{
    static const char *const buckets[] = {"s3", NULL};
    TRY(require_type(connection, buckets, "an s3", error));
    g_autoptr(json_t) file = json_copy((json_t *)copy_to);
    json_set_text(file, "format", "parquet");
    return delivery_resolve_file(file, connection, values, error);
}

static bool settle_attachment(json_t *email, const Placeholders *values, GError **error)
{
    if (json_text_or(email, "attachment", "")[0] == '\0') {
        json_set_text(email, "attachment", "{flow}_{date}");
    }
    TRY(fill_in(email, "attachment", LONGEST_NAME, values, error));
    const char *name = json_text(email, "attachment");
    if (name[0] == '\0' || strpbrk(name, "/\\") != NULL) {
        return fail_field(error, ERROR_INVALID, "attachment",
                          "\"%s\" is not a file's name. Write one with no slash, and a date in it "
                          "as {date} or {date:dd-MM-yyyy}.",
                          name);
    }
    TRY(complete_name(email, "attachment", "xlsx", error));
    return !json_text_is(email, "format", "parquet") ||
           fail_field(error, ERROR_INVALID, "attachment",
                      "An attachment is an xlsx or a CSV file.");
}

json_t *delivery_resolve_email(const json_t *to, const json_t *connection,
                               const Placeholders *values, GError **error)
{
    static const char *const senders[] = {"smtp", NULL};
    TRY(require_type(connection, senders, "an smtp", error));
    TRY(mail_check_recipients(json_member(to, "recipients"), connection, "recipients", error));
    TRY(mail_check_recipients(json_member(to, "cc"), connection, "cc", error));
    g_autoptr(json_t) email = json_copy((json_t *)to);
    TRY(fill_in(email, "subject", LONGEST_SUBJECT, values, error));
    if (json_text(email, "subject")[0] == '\0') {
        json_set_text(email, "subject", values->flow);
    }
    TRY(settle_attachment(email, values, error));
    return g_steal_pointer(&email);
}

void delivery_report_file(json_t *output, const json_t *file, const char *address)
{
    const char *path = json_text(file, "path");
    bool is_object = json_text_or(file, "bucket", "")[0] != '\0';
    g_autofree char *likely = is_object
                                  ? g_strconcat("s3://", json_text(file, "bucket"), "/", path, NULL)
                                  : g_strdup(path);
    json_set_text(output, "target", address != NULL ? address : likely);
    json_set_text(output, is_object ? "key" : "path", path);
    if (is_object) {
        json_share_member(output, file, "bucket");
    }
}

void delivery_report_email(json_t *output, const json_t *email)
{
    g_autofree const char **recipients = json_texts(json_member(email, "recipients"), NULL);
    g_autofree char *target = g_strjoinv(", ", (char **)recipients);
    json_set_text(output, "target", target);
    json_share_member(output, email, "recipients");
    json_share_member(output, email, "cc");
    json_share_member(output, email, "subject");
    json_share_member(output, email, "attachment");
}
