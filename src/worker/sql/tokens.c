#include "worker/sql/tokens.h"

/* Each `skip_` function is given a token's start and returns its end. */

static bool is_space(const char *at)
{
    gunichar character = g_utf8_get_char(at);
    return g_unichar_isspace(character) || g_unichar_type(character) == G_UNICODE_FORMAT;
}

static bool is_in_word(const char *at)
{
    return g_ascii_isalnum(*at) || *at == '_' || ((guchar)*at >= 0x80 && !is_space(at));
}

static const char *skip_word(const char *at, bool may_hold_dollar)
{
    while (is_in_word(at) || (may_hold_dollar && *at == '$')) {
        at = g_utf8_next_char(at);
    }
    return at;
}

static const char *skip_quoted(const char *at, bool has_escapes)
{
    char quote = (char)(*at == '[' ? ']' : *at);
    at++;
    while (*at != '\0' && (*at != quote || at[1] == quote)) {
        bool is_pair = *at == quote || (has_escapes && *at == '\\' && at[1] != '\0');
        at += is_pair ? 2 : 1;
    }
    return *at == quote ? at + 1 : at;
}

static const char *skip_block_comment(const char *at, bool nests)
{
    int depth = 0;
    do {
        int change =
            (nests || depth == 0) && strncmp(at, "/*", 2) == 0 ? 1 : -(strncmp(at, "*/", 2) == 0);
        depth += change;
        at += change != 0 ? 2 : 1;
    } while (depth > 0 && *at != '\0');
    return at;
}

/* $name, or a string between two $tag$. */
static const char *skip_dollar(const Dialect *dialect, const char *at, TokenKind *kind)
{
    const char *end = skip_word(at + 1, false);
    if (*end != '$' || !dialect->dollar_quotes || g_ascii_isdigit(at[1])) {
        *kind = end > at + 1 ? TOKEN_PARAM : TOKEN_OTHER;
        return end;
    }
    g_autofree char *tag = g_strndup(at, (size_t)(end + 1 - at));
    const char *closing = strstr(end + 1, tag);
    return closing != NULL ? closing + strlen(tag) : strchr(end, '\0');
}

/* Returns NULL if no q'…' or nq'…' starts here. */
static const char *skip_q_quoted(const char *at)
{
    at += g_ascii_tolower(*at) == 'n';
    if (g_ascii_strncasecmp(at, "q'", 2) != 0 || at[2] == '\0') {
        return NULL;
    }
    const char *inside = g_utf8_next_char(at + 2);
    g_autofree char *ending = g_strdup_printf("%.*s'", (int)(inside - at - 2), at + 2);
    const char *bracket = strchr("()[]{}<>", ending[0]);
    if (bracket != NULL && strchr("([{<", *bracket) != NULL) {
        ending[0] = bracket[1];
    }
    const char *closing = strstr(inside, ending);
    return closing != NULL ? closing + strlen(ending) : strchr(inside, '\0');
}

static bool starts_line_comment(const Dialect *dialect, const char *at)
{
    if (strncmp(at, "--", 2) == 0) {
        return !dialect->hash_comments || (guchar)at[2] <= ' ';
    }
    return *at == '#' && dialect->hash_comments;
}

static const char *skip_token(const Dialect *dialect, const char *at, TokenKind *kind)
{
    *kind = TOKEN_SPACE;
    if (starts_line_comment(dialect, at)) {
        return at + strcspn(at, "\r\n");
    }
    if (strncmp(at, "/*", 2) == 0) {
        return skip_block_comment(at, dialect->nested_comments);
    }
    if (is_space(at)) {
        return g_utf8_next_char(at);
    }

    if (*at == dialect->quote || (*at == '[' && dialect->bracket_names)) {
        *kind = TOKEN_NAME;
        return skip_quoted(at, dialect->name_escapes);
    }
    *kind = TOKEN_STRING;
    if (*at == '\'' || *at == '"') {
        return skip_quoted(at, dialect->backslash_escapes);
    }
    if (dialect->dollar_quotes && g_ascii_tolower(*at) == 'e' && at[1] == '\'') {
        return skip_quoted(at + 1, true);
    }
    const char *end = dialect->q_quotes ? skip_q_quoted(at) : NULL;
    if (end != NULL) {
        return end;
    }
    if (*at == '$') {
        return skip_dollar(dialect, at, kind);
    }
    if (is_in_word(at) && !g_ascii_isdigit(*at)) {
        *kind = TOKEN_WORD;
        return skip_word(at, true);
    }

    *kind = TOKEN_OTHER;
    if (strchr("([{", *at) != NULL) {
        *kind = TOKEN_OPEN;
    } else if (strchr(")]}", *at) != NULL) {
        *kind = TOKEN_CLOSE;
    } else if (*at == ';') {
        *kind = TOKEN_SEMICOLON;
    }
    return at + 1;
}

bool token_next(Token *token)
{
    token->text += token->length;
    if (*token->text == '\0') {
        return false;
    }
    const Dialect *dialect = token->dialect != NULL ? token->dialect : &duckdb_dialect;
    token->length = (size_t)(skip_token(dialect, token->text, &token->kind) - token->text);
    return true;
}

bool token_next_past_space(Token *token)
{
    while (token_next(token)) {
        if (token->kind != TOKEN_SPACE) {
            return true;
        }
    }
    return false;
}

bool token_is(const Token *token, const char *text)
{
    return token->length == strlen(text) && !g_ascii_strncasecmp(token->text, text, token->length);
}

bool token_is_any(const Token *token, const char *const *texts)
{
    while (*texts != NULL && !token_is(token, *texts)) {
        texts++;
    }
    return *texts != NULL;
}

char *tokens_trim(const Dialect *dialect, const char *sql)
{
    const char *end = sql;
    for (Token token = {.text = sql, .dialect = dialect}; token_next(&token);) {
        if (token.kind != TOKEN_SPACE && token.kind != TOKEN_SEMICOLON) {
            end = token.text + token.length;
        }
    }
    return g_strndup(sql, (size_t)(end - sql));
}
