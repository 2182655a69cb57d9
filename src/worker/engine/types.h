/* DuckDB's types, read from the engine's own spelling of them: that of engine_describe and
 * engine_type. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum {
    DECIMAL_MOST_DIGITS = 38
};

typedef enum {
    TYPE_OTHER,
    TYPE_BOOLEAN,
    TYPE_INTEGER,
    TYPE_DECIMAL,
    TYPE_FLOAT,
    TYPE_TEXT, /* VARCHAR and ENUM */
    TYPE_JSON,
    TYPE_BLOB,
    TYPE_DATE,
    TYPE_TIME,
    TYPE_TIMESTAMP, /* with no zone, of any precision */
    TYPE_INSTANT,
    TYPE_LIST, /* also of a fixed length */
    TYPE_STRUCT,
    TYPE_MAP,
    TYPE_UNION,
} TypeFamily;

typedef struct {
    char *text;
    TypeFamily family;
    int whole_digits;   /* how many an integer or a decimal can have before the point */
    int scale;          /* digits after the point, also those of a second */
    char *member_name;  /* in the struct or union that holds it; NULL if it has none */
    GPtrArray *members; /* of DataType: a list's element, a map's key and value, or the members */
} DataType;

DataType *type_parse(const char *text);
void type_free(DataType *type);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DataType, type_free)

const DataType *type_member(const DataType *type, guint index);

TypeFamily type_family(const char *text);
bool type_is_number(TypeFamily family);
bool type_is_date(TypeFamily family); /* a date, with or without a time of day */
bool type_is_nested(TypeFamily family);

/* Whether it is or holds a struct such as (1, 2), whose type SQL cannot spell. */
bool type_has_unnamed_members(const DataType *type);

/* The type's text, with each type that has no members replaced by what `replace` returns for it,
 * unless that is NULL. */
char *type_replace_leaves(const DataType *type, const char *(*replace)(const DataType *leaf));
