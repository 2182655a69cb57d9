/* Finds items by words in their paths, descriptions and columns. */
#include "common/text.h"
#include "server/assistant/tool.h"
#include "server/items/kind.h"

enum {
    PAGE_SIZE = 50,
    MOST_WORDS = 20,
    LONGEST_DESCRIPTION = 300,
};

static json_t *split_words(const char *text)
{
    g_auto(GStrv) parts = g_strsplit_set(text, " \t\r\n,", -1);
    json_t *words = json_array();
    for (char **part = parts; *part != NULL && json_array_size(words) < MOST_WORDS; part++) {
        json_array_append_new(words, **part != '\0' ? json_string(*part) : NULL);
    }
    return words;
}

/* A word counts twice in a path. */
#define FOLDER_IS_VISIBLE SQL_MAY_VIEW("folder", "?3")
#define BEST_ITEMS                                                                                 \
    "WITH known AS MATERIALIZED ("                                                                 \
    " SELECT kind, path, document ->> 'description' AS description, snapshots.rows, words || ' '"  \
    " || fold((SELECT group_concat(value ->> 'name', ' ') FROM json_each(columns))) AS text"       \
    " FROM placed_items JOIN item_words ON item_words.item_id = placed_items.id"                   \
    " LEFT JOIN pointers ON pointers.datasource_id = placed_items.id"                              \
    " LEFT JOIN snapshots ON snapshots.id = snapshot_id"                                           \
    " WHERE coalesce(kind = ?2, 1) AND " FOLDER_IS_VISIBLE "),"                                    \
    " scored AS (SELECT *, (SELECT total((instr(text, fold(value)) > 0)"                           \
    " + (instr(fold(known.path), fold(value)) > 0)) FROM json_each(?1)) AS score FROM known)"      \
    " SELECT kind, path, description, rows FROM scored"                                            \
    " WHERE score > 0 OR json_array_length(?1) = 0"                                                \
    " ORDER BY score DESC, kind <> 'datasource', path"

static json_t *find_items(const Caller *caller, const json_t *arguments, GError **error)
{
    g_autoptr(Transaction) transaction = catalog_read(caller->services->catalog, error);
    TRY(transaction);
    g_autoptr(json_t) words = split_words(json_text_or(arguments, "words", ""));
    g_autoptr(json_t) viewable = actor_viewable(caller->actor);
    return catalog_page(transaction, SQL(BEST_ITEMS, words, json_text(arguments, "kind"), viewable),
                        (Page){PAGE_SIZE, json_int(arguments, "offset")}, error);
}

static bool search(const Caller *caller, const json_t *arguments, Outcome *outcome, GError **error)
{
    const char *kind = json_text(arguments, "kind");
    TRY(kind == NULL || kind_require(kind, error));
    json_t *list = find_items(caller, arguments, error);
    JSON_EACH (item, json_member(list, "items")) {
        g_autofree char *description =
            text_excerpt(json_text_or(item, "description", ""), LONGEST_DESCRIPTION);
        json_set_text(item, "description", description);
        if (json_member(item, "rows") == NULL) {
            json_object_del(item, "rows");
        }
    }
    return outcome_tell(outcome, list);
}

const Tool search_catalog_tool = {
    .name = "search_catalog",
    .title = "Search the catalog",
    .description =
        "Lists the datasources (tables), flows, scripts and other items that have any of "
        "the words in their path, description or columns: 50 at a time, the best first.",
    .arguments =
        FIELDS({"words", FIELD_TEXT, "A few words. Without any, all items are listed."},
               {"kind", FIELD_TEXT, "Only items of this kind, such as datasource or flow."},
               {"offset", FIELD_INTEGER, "How many to skip.", .least = 0, .most = 1e9}),
    .call = search,
};
