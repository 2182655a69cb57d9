#include "answers.h"

#include "decoding.h"
#include "job.h"
#include "worker/databases/web_api.h"

/* Few, so that rows are cut in every place. */
enum {
    BYTES_AT_A_TIME = 13
};

static Input answers;
static Input answer;

STAND_IN(void, web_api_send)(WebApi *api, const char *route, const char *content, size_t length)
{
    g_string_truncate(api->body, 0);
    api->has_ended = false;
    bool is_gone = input_is_spent(&answers);
    answer = input_take_until(&answers, '\f');
    api->status = is_gone || (!input_is_spent(&answer) && *answer.next == '!') ? 500 : 200;
}

STAND_IN(void, web_api_send_aside)
(const WebApi *api, const char *method, const char *route, const char *content)
{
}

static bool receive(WebApi *api, ptrdiff_t most)
{
    ptrdiff_t count = MIN(most, answer.end - answer.next);
    g_string_append_len(api->body, answer.next, count);
    answer.next += count;
    api->has_ended = input_is_spent(&answer);
    return true;
}

STAND_IN(bool, web_api_receive)(WebApi *api, GError **error)
{
    return receive(api, BYTES_AT_A_TIME);
}

STAND_IN(bool, web_api_receive_all)(WebApi *api, GError **error)
{
    return receive(api, PTRDIFF_MAX);
}

bool read_from_answers(const char *type, Input input)
{
    static Job *job;
    job = job != NULL ? job : job_for_input();
    answers = input;
    g_autoptr(json_t) connection =
        json_pack("{ss ss ss ss}", "type", type, "host", "invalid", "user", "a", "tls", "none");
    const Database *database = database_of(connection, NULL);
    Session session = {database->driver, database->dialect, job, connection};
    g_autoptr(GError) error = NULL;
    bool is_connected = session.driver->connect(&session, &error);
    expect_outcome(is_connected, error);
    bool is_read = is_connected && read_checked(&session);
    session.driver->close(&session);
    return is_read;
}
