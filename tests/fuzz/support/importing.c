#include "importing.h"

#include "common/schema/shapes.h"
#include "common/schema/validate.h"
#include "job.h"
#include "worker/formats/file_reader.h"

json_t *input_take_options(Input *input)
{
    g_autofree char *line = input_take_text(input, '\n');
    g_autoptr(json_t) given = json_loads(line, 0, NULL);
    json_t *options =
        given != NULL ? shape_validate(&reading_options_shape, given, VALIDATE_WHOLE, NULL) : NULL;
    return options != NULL ? options : json_object();
}

static bool skip_chunk(void *state, duckdb_data_chunk chunk, GError **error)
{
    return true;
}

static bool import(Job *job, const InputFile *file, const json_t *options, GError **error)
{
    g_autoptr(FileReader) reader = file_reader_new(job, options, NULL, error);
    TRY(reader != NULL && file_reader_add(reader, file, error));
    g_autoptr(Relation) rows = file_reader_finish(reader, error);
    TRY(rows);
    g_autofree char *query = g_strdup_printf("FROM \"%s\"", rows->name);
    return engine_each_chunk(job->engine, query, skip_chunk, NULL, error);
}

bool import_checked(const char *name, Input content, const json_t *options)
{
    Job *job = job_for_input();
    job_defer_json(job, json_share(options));
    g_autofree char *path = job_new_path(job, "");
    g_assert_true(g_file_set_contents_full(path, content.next, content.end - content.next,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    g_autoptr(GError) error = NULL;
    bool is_read = import(job, &(InputFile){path, name}, options, &error);
    expect_outcome(is_read, error);
    if (error != NULL && error_code(error) == ERROR_INTERNAL) {
        g_assert_no_error(error);
    }
    return is_read;
}
