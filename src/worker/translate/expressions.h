/* The expressions of DuckDB's bound plan, in which every type is known and every cast written. */
#pragma once

#include "worker/translate/spelling.h"

/* `columns` are the terms that the expression's references count through. */
const Term *expression_translate(Translator *translator, const json_t *expression,
                                 const GPtrArray *columns);

/* Each of an array of them. */
GPtrArray *expressions_translate(Translator *translator, const json_t *expressions,
                                 const GPtrArray *columns);

const char *expression_type(Translator *translator, const json_t *expression);

/* A number of the plan, all of which are read as reals. */
int64_t plan_number(const json_t *object, const char *key);

/* A comparison, by its name in the plan, such as COMPARE_EQUAL. */
const Term *compare_terms(Translator *translator, const char *comparison, const Term *left,
                          const Term *right);

/* All of the terms, or any, as `word` is AND or OR. */
const Term *combine_conditions(Translator *translator, const char *word, const GPtrArray *terms);

/* The SortKeys of the plan's `orders`. A row's place stands for the keys that gave it. */
GPtrArray *sort_keys_translate(Translator *translator, const json_t *orders,
                               const GPtrArray *columns);

/* What follows ORDER BY. */
const char *sort_keys_sql(Translator *translator, const GPtrArray *keys);

/* In functions.c: a call of a scalar function. */
const Term *function_translate(Translator *translator, const json_t *expression,
                               const GPtrArray *columns);

/* In aggregates.c. `order` is that of the rows so far. */
const Term *aggregate_translate(Translator *translator, const json_t *expression,
                                const GPtrArray *columns);
const Term *window_translate(Translator *translator, const json_t *expression,
                             const GPtrArray *columns, GPtrArray *order);
