#include "worker/engine/cast.h"

#include "worker/engine/types.h"
#include "worker/sql/builder.h"

static char *undecided(const char *value, const char *to)
{
    g_autofree char *after =
        g_strdup_printf("\" has too many digits to tell whether %s holds it exactly. Round it, or "
                        "run the flow on DuckDB.",
                        to);
    return sql_format("error('The value \"' || left(({sql})::VARCHAR, 200) || {text})", value,
                      after);
}

static char *from_text(const char *value, const DataType *to)
{
    g_autofree char *result = sql_format("TRY_CAST({sql} AS {sql})", value, to->text);
    if (to->family == TYPE_INTEGER || to->family == TYPE_DECIMAL) {
        g_autofree char *too_fine =
            g_strdup_printf(" *[-+]?\\d*\\.\\d{%d}0*[1-9]\\d* *", to->scale);
        return sql_format("CASE WHEN NOT regexp_full_match({sql}, {text}) THEN {sql} END", value,
                          too_fine, result);
    }
    if (to->family == TYPE_FLOAT) {
        g_autofree char *failure = undecided(value, to->text);
        return sql_format(
            "CASE WHEN regexp_matches({sql}, '[1-9](\\.?\\d){14,}\\.?[1-9]') AND {sql} "
            "IS NOT NULL THEN {sql} ELSE {sql} END",
            value, result, failure, result);
    }
    if (type_is_date(to->family)) {
        g_autofree char *form = cast_time_pattern(to->text);
        return sql_format("CASE WHEN regexp_full_match(lower({sql}), lower({text})) THEN {sql} END",
                          value, form, result);
    }
    return g_steal_pointer(&result);
}

/* A value is kept if the way back gives it again. */
static char *portable_or_null(const char *value, const char *from, const char *to)
{
    g_autoptr(DataType) to_type = type_parse(to);
    TypeFamily family = type_family(from);
    if (cast_is_safe(from, to)) {
        return cast_or_null(value, from, to);
    }
    if (family == TYPE_TEXT) {
        return from_text(value, to_type);
    }
    bool with_float = family == TYPE_FLOAT || to_type->family == TYPE_FLOAT;
    const char *way =
        with_float && type_is_number(family) && type_is_number(to_type->family) ? "::VARCHAR" : "";
    g_autofree char *result = sql_format("TRY_CAST(({sql}){sql} AS {sql})", value, way, to);
    g_autofree char *failure = undecided(value, to);
    return sql_format(
        "CASE WHEN TRY_CAST({sql}{sql} AS {sql}) = {sql} THEN {sql} WHEN {sql} IS NOT "
        "NULL THEN {sql} END",
        result, way, from, value, result, value, to_type->family == TYPE_FLOAT ? failure : "NULL");
}

static char *portable_loses(const char *value, const char *from, const char *to)
{
    g_autofree char *result = portable_or_null(value, from, to);
    return sql_format("({sql} IS NOT NULL AND {sql} IS NULL)", value, result);
}

static char *portable_or_fail(const char *value, const char *from, const char *to,
                              const char *column)
{
    g_autofree char *result = portable_or_null(value, from, to);
    if (cast_is_safe(from, to)) {
        return g_steal_pointer(&result);
    }
    g_autofree char *failure = cast_failure(value, to, column);
    return sql_format("CASE WHEN {sql} IS NOT NULL THEN coalesce({sql}, {sql}) END", value, result,
                      failure);
}

const Casts portable_casts = {portable_or_fail, portable_or_null, portable_loses};
