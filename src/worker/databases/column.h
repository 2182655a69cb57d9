/* A column of a database's result, and how its values become DuckDB's. */
#pragma once

#include "worker/engine/stream.h"
#include "worker/engine/types.h"
#include "worker/sql/dialect.h"

enum {
    MICROSECOND_DIGITS = 6,
    INDEXED_CHARACTERS = 100, /* of a column that `is_long` */
    SCALE_UNDECLARED = -1,
};

#define INSTANT_TYPE "TIMESTAMP WITH TIME ZONE"
#define NO_CALENDAR_DATE "no date of the years 1 to 9999"

/* One value as the database sent it. `bytes` is NULL for NULL. */
typedef struct {
    const char *bytes;
    size_t length;
} Cell;

typedef struct Column Column;

/* Stores a cell that is not NULL at `row` of the column's vector. Returns false for a value that
 * the column's type cannot hold, which becomes NULL and is counted in a warning. */
typedef bool (*Decoder)(Column *column, idx_t row, Cell cell);

struct Column {
    char *name;
    char *type; /* DuckDB's; NULL for a number, sent as text, whose values decide its type */
    Decoder decode;
    const char *misfit; /* such values, in the warning: "NaN or infinite" */
    int precision;      /* of a decimal */
    int scale;          /* the digits after the point, of a decimal or of a second */
    int native_type;    /* the driver's own code */
    size_t width;       /* the bytes of a value, where its decoder needs to know */
    bool is_opaque;     /* it has its `type` only once it is read, as an array that comes as text */
    char *selected;     /* the database's SQL that makes {value} readable, if it needs any */

    /* What writing to it takes. The templates are optional, and DuckDB's SQL but for `literal`. */
    bool is_required; /* a NULL is refused beforehand, as the database might not */
    bool takes_bytes; /* though it is read as text, a BLOB goes in as it is */
    bool is_long;     /* an index can take only its start */
    int length;       /* the most characters, if the database might cut the rest; or 0 */
    ValueRule rule;
    Column *element;       /* of an array, at any depth: what a list's values must fit */
    const char *text;      /* of a {value}, in the place of the dialect's */
    const char *list_text; /* of a list, in the place of JSON */
    const char *literal;   /* around the quoted text, in the place of the dialect's */

    duckdb_vector vector; /* that is being filled */
    void *values;         /* its data */
    int64_t misfit_count;
    int64_t cut_count; /* times that had more digits than a microsecond's */
};

GPtrArray *columns_new(void);

/* Adds a column whose type is yet to be set. Borrowed. */
Column *columns_add(GPtrArray *columns, const char *name);

/* Gives the column of an array its `element`, whose type is yet to be set. Borrowed. */
Column *column_add_element(Column *column);

/* [{"name", "type"}] */
json_t *columns_to_json(const GPtrArray *columns);

void column_set_type(Column *column, const char *type, Decoder decode, const char *misfit);

/* A column of UTF-8 text. */
void column_set_text(Column *column);

/* A DECIMAL that holds all of a declared one, whose scale may be negative or above its precision.
 * If there is none, the column is left to be measured and false is returned. */
bool column_set_decimal(Column *column, int precision, int scale, Decoder decode);

/* The database's SQL for the column's `value`, as its decoder expects it. */
char *column_selected(const Column *column, const char *value);

/* For a cell that is the value itself, as this machine stores it. */
bool decode_as_it_is(Column *column, idx_t row, Cell cell);

/* For one byte, which is true unless it is 0. */
bool decode_truth(Column *column, idx_t row, Cell cell);

bool decode_bytes(Column *column, idx_t row, Cell cell);
bool decode_text(Column *column, idx_t row, Cell cell);

static inline void column_store_hugeint(const Column *column, idx_t row, __int128 value)
{
    ((duckdb_hugeint *)column->values)[row] =
        (duckdb_hugeint){.lower = (uint64_t)value, .upper = (int64_t)(value >> 64)};
}

/* DuckDB flips the first bit, so that UUIDs sort as signed numbers. */
static inline void column_store_uuid(const Column *column, idx_t row, uint64_t first, uint64_t rest)
{
    ((duckdb_hugeint *)column->values)[row] =
        (duckdb_hugeint){.upper = (int64_t)first ^ INT64_MIN, .lower = rest};
}

/* The digits of a DECIMAL among a vector's `values`. */
static inline __int128 column_load_decimal(const Column *column, const void *values, idx_t row)
{
    if (column->precision > 18) {
        duckdb_hugeint value = ((const duckdb_hugeint *)values)[row];
        return (__int128)((unsigned __int128)value.upper << 64 | value.lower);
    }
    return column->precision > 9   ? ((const int64_t *)values)[row]
           : column->precision > 4 ? ((const int32_t *)values)[row]
                                   : ((const int16_t *)values)[row];
}

/* `digits` is the value without its point. */
static inline void column_store_decimal(const Column *column, idx_t row, __int128 digits)
{
    if (column->precision > 18) {
        column_store_hugeint(column, row, digits);
    } else if (column->precision > 9) {
        ((int64_t *)column->values)[row] = (int64_t)digits;
    } else if (column->precision > 4) {
        ((int32_t *)column->values)[row] = (int32_t)digits;
    } else {
        ((int16_t *)column->values)[row] = (int16_t)digits;
    }
}
