#include "cli/each_source_and_watch.h"

#include "base/translated_phrases.h"
#include "cli/file_identity.h"
#include "cli/run_command.h"

#include <string.h>

/* Looking at the files, unlike being told of them, also works on network drives and through the
 * many ways in which editors save. */
enum { LOOK_EVERY_US = 50000 };

typedef struct {
    const char *operand;
    Call call;
    GError *error;
    bool due;
    bool waiting; /* it is ready to run */
} Job;

typedef struct {
    const Arguments *arguments;
    Job *jobs;
    size_t count;
    const char *language; /* of the jobs that are running */
} Batch;

static void job_clear(Job *job)
{
    call_clear(&job->call);
    g_clear_error(&job->error);
}

static bool check_apart(const Batch *batch, GError **error)
{
    for (size_t i = 0; i < batch->count; i++)
        for (size_t j = 0; j < batch->count; j++)
            if (i != j && !call_check_apart(&batch->jobs[i].call, &batch->jobs[j].call, error))
                return false;
    return true;
}

static bool prepare(const Batch *batch, GError **error)
{
    unsigned n_due = 0;
    for (size_t i = 0; i < batch->count; i++)
        n_due += batch->jobs[i].due;
    for (Job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        if (!job->due)
            continue;
        job_clear(job);
        job->waiting = call_prepare(&job->call, batch->arguments, job->operand, &job->error);
        if (n_due > 1)
            job->call.work =
                (Work){.seed = job->call.work.seed, .jobs = MAX(job->call.work.jobs / n_due, 1)};
        if (g_error_matches(job->error, NOMO_ERROR, ERROR_USAGE)) {
            g_propagate_error(error, g_steal_pointer(&job->error));
            return false;
        }
    }
    return check_apart(batch, error);
}

static void run_job(void *data, size_t index)
{
    const Batch *batch = data;
    Job *job = &batch->jobs[index];
    if (!job->waiting || g_strcmp0(job->call.language, batch->language) != 0)
        return;
    job->waiting = false;
    call_run(&job->call, &job->error);
}

/* All threads share one catalogue of phrases, so the languages take turns. */
static void run_waiting(Batch *batch)
{
    for (Job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        if (job->waiting && !phrases_load(job->call.language, NULL, &job->error))
            job->waiting = false;
        batch->language = job->call.language;
        if (job->waiting)
            work_run(&batch->arguments->work, batch->count > 1 ? "Charts" : NULL, batch->count,
                     run_job, batch);
    }
}

static void announce(const Job *job)
{
    if (job->error) {
        g_printerr("The last good output stays. Waiting for the next save.\n");
        return;
    }
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autofree char *time = g_date_time_format(now, "%T");
    for (size_t i = 0; i < job->call.targets->len; i++)
        g_printerr("%s wrote %s\n", time, ((const File *)job->call.targets->pdata[i])->path);
}

/* One source's error does not stop the others. */
static int run_due(Batch *batch)
{
    run_waiting(batch);
    int status = 0;
    for (Job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        if (!job->due)
            continue;
        if (job->error && batch->count > 1 && !strstr(job->error->message, job->operand))
            g_prefix_error(&job->error, "%s: ", job->operand);
        const int own = call_report(batch->arguments->command, job->error);
        status = MAX(status, own);
        if (arguments_has(batch->arguments, "watch"))
            announce(job);
        job->due = false;
    }
    return status;
}

/* Marks the jobs whose files have changed since the last look. */
static bool look_for_changes(const Batch *batch)
{
    bool changed = false;
    for (Job *job = batch->jobs; job < batch->jobs + batch->count; job++)
        for (size_t i = 0; i < job->call.inputs->len; i++)
            if (file_look_again(job->call.inputs->pdata[i]))
                changed = job->due = true;
    return changed;
}

/* A table that is still being written must not be fitted, so wait until it is quiet too. */
static void wait_for_save(const Batch *batch)
{
    while (!look_for_changes(batch))
        g_usleep(LOOK_EVERY_US);
    do
        g_usleep(2UL * LOOK_EVERY_US);
    while (look_for_changes(batch));
}

static bool check_watchable(const Batch *batch, GError **error)
{
    for (const Job *job = batch->jobs; job < batch->jobs + batch->count; job++) {
        if (job->error && job->call.inputs->len == 0)
            return FAIL(error, ERROR_INPUT, "%s", job->error->message);
        if (job->call.reads_standard_input)
            return FAIL(error, ERROR_USAGE,
                        "--watch cannot follow standard input; save the table as a file");
    }
    return true;
}

static int run_all(Batch *batch)
{
    g_autoptr(GError) error = NULL;
    const bool watching = arguments_has(batch->arguments, "watch");
    while (prepare(batch, &error)) {
        if (!watching)
            return run_due(batch);
        if (!check_watchable(batch, &error))
            break;
        run_due(batch);
        wait_for_save(batch);
    }
    return call_report(batch->arguments->command, error);
}

int batch_run(const Arguments *arguments)
{
    g_autofree Job *jobs = g_new0(Job, arguments->operands->len);
    Batch batch = {arguments, jobs, .count = arguments->operands->len};
    for (size_t i = 0; i < batch.count; i++)
        jobs[i] = (Job){.operand = arguments->operands->pdata[i], .due = true};
    const int status = run_all(&batch);
    for (size_t i = 0; i < batch.count; i++)
        job_clear(&jobs[i]);
    return status;
}
