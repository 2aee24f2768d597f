#include "base/parallel_work.h"

#include <stdatomic.h>

enum { QUIET_US = 500000, REFRESH_US = 100000 };

typedef struct {
    WorkTask *task;
    void *data;
    size_t count;
    atomic_size_t next, done;
} Run;

static bool run_next(Run *run)
{
    const size_t index = run->next++;
    if (index >= run->count)
        return false;
    run->task(run->data, index);
    run->done++;
    return true;
}

static void *run_all(void *run)
{
    while (run_next(run))
        continue;
    return NULL;
}

static void run_showing_progress(Run *run, const char *title)
{
    gint64 due = g_get_monotonic_time() + QUIET_US;
    bool shown = false;
    while (run_next(run))
        if (g_get_monotonic_time() >= due) {
            g_printerr("\r%s: %zu of %zu", title, atomic_load(&run->done), run->count);
            due = g_get_monotonic_time() + REFRESH_US;
            shown = true;
        }
    if (shown)
        g_printerr("\r\033[K");
}

void work_run(const Work *work, const char *title, size_t count, WorkTask *task, void *data)
{
    Run run = {.task = task, .data = data, .count = count};
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (size_t i = 1; i < MIN(work->jobs, count); i++) {
        GThread *thread = g_thread_try_new(NULL, run_all, &run, NULL);
        if (thread) /* or else the others do its share */
            g_ptr_array_add(threads, thread);
    }
    if (title && work->show_progress)
        run_showing_progress(&run, title);
    else
        run_all(&run);
    for (size_t i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}
