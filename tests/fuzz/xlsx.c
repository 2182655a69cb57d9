/* A line of reading options, then a workbook's parts, with form feeds between them. They are zipped
 * here, since a changed zip file fails its checksum before any of our code has read it. */
#include <zip.h>

#include "support/importing.h"

#define RELATION(type, target)                                                                     \
    "<Relationship Id='" target "' Type='/" type "' Target='" target ".xml'/>"

/* In the input's order. One that it leaves out, or empty, has this content. */
static const char *const parts[][2] = {
    {"one.xml", "<worksheet/>"},
    {"styles.xml", "<styleSheet/>"},
    {"strings.xml", "<sst/>"},
    {"two.xml", "<worksheet/>"},
    {"book.xml", "<workbook><sheets><sheet name='One' id='one'/><sheet name='Two' id='two'/>"
                 "</sheets></workbook>"},
    {"_rels/book.xml.rels",
     "<Relationships>" RELATION("worksheet", "one") RELATION("worksheet", "two")
         RELATION("styles", "styles") RELATION("sharedStrings", "strings") "</Relationships>"},
    {"_rels/.rels", "<Relationships>" RELATION("officeDocument", "book") "</Relationships>"},
};

static GString *zip_parts(Input *input)
{
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_source_keep(memory);
    zip_t *zip = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        Input part = input_take_until(input, '\f');
        if (input_is_spent(&part)) {
            part = (Input){parts[i][1], parts[i][1] + strlen(parts[i][1])};
        }
        zip_source_t *content = zip_source_buffer(zip, part.next, part.end - part.next, 0);
        zip_set_file_compression(zip, zip_file_add(zip, parts[i][0], content, 0), ZIP_CM_STORE, 0);
    }
    g_assert_cmpint(zip_close(zip), ==, 0);

    zip_stat_t zipped;
    g_assert_true(zip_source_stat(memory, &zipped) == 0 && zip_source_open(memory) == 0);
    GString *file = g_string_set_size(g_string_new(NULL), zipped.size);
    g_assert_cmpint(zip_source_read(memory, file->str, file->len), ==, file->len);
    zip_source_free(memory);
    return file;
}

bool fuzz_one(const char *bytes, size_t length)
{
    Input input = {bytes, bytes + length};
    g_autoptr(json_t) options = input_take_options(&input);
    g_autoptr(GString) file = zip_parts(&input);
    return import_checked("book.xlsx", (Input){file->str, file->str + file->len}, options);
}
