/* Cuts SQL into tokens, to find what stands outside its strings, names and comments.
 * Whether the SQL is valid, and what it means, is for the database's parser to say. */
#pragma once

#include "worker/sql/dialect.h"

typedef enum {
    TOKEN_SPACE, /* or a comment */
    TOKEN_PARAM, /* $name */
    TOKEN_OPEN,  /* a bracket of any shape */
    TOKEN_CLOSE,
    TOKEN_SEMICOLON,
    TOKEN_STRING,
    TOKEN_NAME, /* in quotes */
    TOKEN_WORD, /* a keyword or a bare name */
    TOKEN_OTHER,
} TokenKind;

typedef struct {
    const char *text;
    size_t length;
    TokenKind kind;
    const Dialect *dialect; /* NULL is DuckDB's */
} Token;

/* Moves to the next token, or returns false at the end. Start with `{.text = sql}`, in UTF-8. */
bool token_next(Token *token);

/* The same, passing over spaces and comments. */
bool token_next_past_space(Token *token);

/* Whether the token is this word, in any case, or this sign. */
bool token_is(const Token *token, const char *text);
bool token_is_any(const Token *token, const char *const *texts);

/* `sql` without the semicolons, spaces and comments at its end. */
char *tokens_trim(const Dialect *dialect, const char *sql);
