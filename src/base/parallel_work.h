/* Work spread over the processors, with the same result for any number of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* What every command is told by --seed and --jobs. */
typedef struct {
    guint32 seed;
    unsigned jobs;
    bool show_progress; /* standard error is a terminal */
} Work;

/* For work inside a task, which must not spread further. */
static inline Work work_alone(guint32 seed)
{
    return (Work){.seed = seed, .jobs = 1};
}

typedef void WorkTask(void *data, size_t index);

/* Runs task(data, 0) to task(data, count - 1), in any order, and waits for them. A run with a
 * `title` shows its progress once it has taken a while. */
void work_run(const Work *work, const char *title, size_t count, WorkTask *task, void *data);
