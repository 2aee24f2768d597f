#include "cli/out_of_memory.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Allocates nothing, and may be called from any thread. */
static G_NORETURN void give_up(void)
{
    static GMutex first;
    g_mutex_lock(&first);
    fflush(stdout);
    fputs("error: out of memory; use a table with fewer rows or columns, or fewer --jobs, or give "
          "nomo more memory\n",
          stderr);
    _exit(1);
}

/* GLib would abort. */
static void on_log(const char *domain, GLogLevelFlags level, const char *message, void *data)
{
    if (level & G_LOG_LEVEL_ERROR && strstr(message, "failed to allocate"))
        give_up();
    g_log_default_handler(domain, level, message, data);
}

#ifdef WRAPS_MMAP
/* OpenBLAS would ask for its buffer for ever, so the linker sends its calls here. */
void *real_mmap(void *address, size_t size, int access, int flags, int file,
                long offset) __asm__("__real_mmap");
void *checked_mmap(void *address, size_t size, int access, int flags, int file,
                   long offset) __asm__("__wrap_mmap");

void *checked_mmap(void *address, size_t size, int access, int flags, int file, long offset)
{
    void *memory = real_mmap(address, size, access, flags, file, offset);
    if (memory == MAP_FAILED && errno == ENOMEM)
        give_up();
    return memory;
}
#endif

void memory_report_shortage(void)
{
    g_log_set_default_handler(on_log, NULL);
}
