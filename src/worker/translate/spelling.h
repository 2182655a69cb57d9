/* Finds how the engine writes a function: by a rewrite into other functions, or by a Spelling. */
#pragma once

#include "worker/translate/term.h"

/* A function as DuckDB's SQL on simpler ones. Its arguments are the columns a, b and c, and {type}
 * is that of its result. Within it, the function's own name means its Spelling. */
typedef struct {
    const char *name;
    const char *takes; /* as in a Spelling */
    const char *sql;
} Rewrite;

/* Each ends with an entry that has no name. */
extern const Rewrite standard_rewrites[];
extern const Spelling standard_spellings[];
extern const Spelling nan_spellings[]; /* before those, for an engine with an `is_nan` */

typedef struct {
    const char *name;
    const char *type; /* of the result */
    const GPtrArray *arguments;

    /* Of an aggregate or a window function */
    bool is_distinct;
    const char *window; /* NULL unless it is over one */
    const char *frame;
} Call;

/* NULL if the engine has no way to write it. */
const Term *call_try(Translator *translator, const Call *call);

/* Refuses it then. */
const Term *call_spell(Translator *translator, const Call *call);

/* That for the terms that follow. */
#define spell(translator, name, type, ...)                                                         \
    call_spell(translator, &(Call){name, type, TERMS(translator, __VA_ARGS__)})

/* Translates DuckDB's `sql` on the columns a, b and so on, which are the terms that follow. */
#define rewrite(translator, sql, ...) rewrite_with(translator, sql, TERMS(translator, __VA_ARGS__))
const Term *rewrite_with(Translator *translator, const char *sql, const GPtrArray *arguments);

/* The clause of this name, with each {mark} replaced as by sql_fill. */
const char *spell_clause(Translator *translator, const char *name, const char *const *parts);

bool has_clause(const Translator *translator, const char *name);

#define TERMS(translator, ...) terms_list(translator, (const Term *const[]){__VA_ARGS__, NULL})
GPtrArray *terms_list(Translator *translator, const Term *const *terms);

/* The SQL of each, with `separator` between. */
const char *terms_join(Translator *translator, const GPtrArray *terms, const char *separator);
