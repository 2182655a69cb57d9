#include "server/access/tokens.h"

#include <sodium.h>

#define DESCRIBED_TOKENS                                                                           \
    "SELECT tokens.id, tokens.name, users.name AS user, read_only, created_at, expires_at,"        \
    " last_used_at FROM tokens JOIN users ON users.id = user_id"

enum {
    RANDOM_BYTES = 32,
};

static char *hash_token(const char *text)
{
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

json_t *token_issue(Transaction *transaction, TokenOrder order, GError **error)
{
    unsigned char random[RANDOM_BYTES];
    randombytes_buf(random, sizeof random);
    char digits[2 * RANDOM_BYTES + 1];
    g_autofree char *text =
        g_strconcat("mr_", sodium_bin2hex(digits, sizeof digits, random, sizeof random), NULL);
    g_autofree char *hash = hash_token(text);

    int64_t id = 0;
    TRY(catalog_number(
        transaction,
        SQL("INSERT INTO tokens (purpose, hash, user_id, name, read_only, created_at, expires_at)"
            " VALUES (?1, ?2, ?3, ?4, ?5, now(0), now(?6)) RETURNING id",
            order.purpose, hash, order.user_id, order.name, order.read_only, order.seconds),
        &id, error));
    json_t *token =
        catalog_row(transaction, SQL(DESCRIBED_TOKENS " WHERE tokens.id = ?1", id), error);
    json_set_text(token, "token", text);
    return token;
}

static json_t *read_token(Transaction *transaction, const char *purpose, const char *hash,
                          GError **error)
{
    return catalog_row(transaction,
                       SQL("SELECT tokens.id, user_id, read_only,"
                           " last_used_at > now(-600) AS is_noted"
                           " FROM tokens JOIN users ON users.id = user_id"
                           " WHERE hash = ?1 AND purpose = ?2 AND expires_at > now(0) AND active",
                           hash, purpose),
                       error);
}

json_t *token_find(Transaction *transaction, const char *purpose, const char *text, GError **error)
{
    g_autofree char *hash = hash_token(text);
    g_autofree char *key = g_strconcat("token ", purpose, hash, NULL);
    return catalog_recall(transaction, key)
               ?: catalog_remember(transaction, key, read_token(transaction, purpose, hash, error));
}

bool token_note_use(Catalog *catalog, int64_t id, GError **error)
{
    return catalog_change(catalog, SQL("UPDATE tokens SET last_used_at = now(0) WHERE id = ?1", id),
                          error);
}

json_t *token_describe(Transaction *transaction, int64_t id, GError **error)
{
    return catalog_row(
        transaction, SQL(DESCRIBED_TOKENS " WHERE tokens.id = ?1 AND purpose = 'api'", id), error);
}

json_t *tokens_list(Transaction *transaction, int64_t user_id, Page page, GError **error)
{
    return catalog_page(transaction,
                        SQL(DESCRIBED_TOKENS " WHERE purpose = 'api' AND ?1 IN (0, user_id)"
                                             " ORDER BY tokens.id DESC",
                            user_id),
                        page, error);
}

bool token_revoke(Transaction *transaction, int64_t id, GError **error)
{
    return catalog_run(transaction, SQL("DELETE FROM tokens WHERE id = ?1", id), error);
}

bool tokens_sign_out(Transaction *transaction, int64_t user_id, int64_t kept_id, GError **error)
{
    return catalog_run(transaction,
                       SQL("DELETE FROM tokens WHERE user_id = ?1 AND purpose <> 'api'"
                           " AND id <> ?2",
                           user_id, kept_id),
                       error);
}

bool tokens_expire(Catalog *catalog, GError **error)
{
    return catalog_change(
        catalog, SQL("DELETE FROM tokens WHERE purpose <> 'api' AND expires_at < now(0)"), error);
}
