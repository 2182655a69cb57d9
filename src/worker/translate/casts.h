/* DuckDB's CAST and TRY_CAST on another engine. Where the engine might read a value otherwise, as
 * it might the text 1e3, that value fails the query. */
#pragma once

#include "worker/translate/term.h"

/* With `is_try`, what cannot be converted is NULL. */
const Term *cast_term(Translator *translator, const Term *value, const char *to, bool is_try);

/* A number's cast to another type of number by way of its text, which rounds 0.1 as it reads. */
const Term *cast_printed(Translator *translator, const Term *number, const char *to, bool is_try);

/* The instant of a time on the clocks of the run's zone. Only PostgreSQL picks as DuckDB does among
 * the two passes of an autumn hour, so `is_midnight` says that this cannot come up. */
const Term *instant_from_local(Translator *translator, const Term *local, bool is_midnight);

/* DuckDB's SQL for the whole number `digits`, of `width` at most, with a point before the last
 * `scale` of them. */
char *digits_to_decimal(const char *digits, int width, int scale);
