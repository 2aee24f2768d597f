/* Finds the command and runs it. The locale is never set, so numbers do not follow it, and all text
 * is UTF-8. */
#include "base/names.h"
#include "cli/each_source_and_watch.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "cli/out_of_memory.h"
#include "cli/run_command.h"
#include "config.h"

#include <cblas.h>
#include <errno.h>
#include <libxml/parser.h>
#include <signal.h>
#include <stdio.h>

static const Command *const commands[] = {
    &command_draw,     &command_fit,     &command_predict, &command_table, &command_init,
    &command_describe, &command_compare, &command_report,  NULL,
};

/* Folds and resamples run side by side, each with BLAS on one thread, so that no result depends on
 * the number of processors. This runs before a linked-in OpenBLAS starts any; main sees to a shared
 * one. */
__attribute__((constructor(101))) static void keep_blas_from_starting_threads(void)
{
    g_setenv("OPENBLAS_NUM_THREADS", "1", TRUE);
}

/* GLib's own handlers would turn what is not ASCII into question marks. */
static void print_plainly(const char *text)
{
    fputs(text, stdout);
}

static void print_error_plainly(const char *text)
{
    fflush(stdout);
    fputs(text, stderr);
}

static const Command *find_command(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(commands)];
    size_t count = 0;
    for (; commands[count]; count++) {
        if (g_str_equal(commands[count]->name, name))
            return commands[count];
        names[count] = commands[count]->name;
    }
    g_autofree char *advice = names_suggest(names, count, name);
    return FAIL_NULL(error, ERROR_USAGE, "there is no command '%s'; %s", name, advice);
}

static bool asks_for_help(const char *word)
{
    return g_strv_contains((const char *const[]){"help", "--help", "-h", NULL}, word);
}

static int run(char *const *words)
{
    g_autoptr(GError) error = NULL;
    if (!words[0]) {
        error_set(&error, ERROR_USAGE, "give a command, as in: nomo draw chart.xml");
        return call_report(NULL, error);
    }
    if (g_str_equal(words[0], "--version")) {
        puts("nomo " NOMO_VERSION);
        return 0;
    }
    const bool helps = asks_for_help(words[0]);
    if (helps && !words[1]) {
        help_print_overview(commands);
        return 0;
    }
    const Command *command = find_command(words[helps], &error);
    if (!command)
        return call_report(NULL, error);
    g_autoptr(Arguments) arguments = helps ? NULL : arguments_parse(command, words + 1, &error);
    if (error)
        return call_report(command, error);
    if (helps || arguments_has(arguments, "help")) {
        help_print_command(command);
        return 0;
    }
    return batch_run(arguments);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    /* A failed write is to be reported, and its temporary file removed. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    interrupt_init();
    g_set_print_handler(print_plainly);
    g_set_printerr_handler(print_error_plainly);
    memory_report_shortage();
    openblas_set_num_threads(1);
    xmlInitParser(); /* before there are threads */

    const int status = run(argv + 1);
    if ((fflush(stdout) == 0 && !ferror(stdout)) || status != 0 || errno == EPIPE)
        return status;
    g_printerr("error: cannot write to standard output: %s\n", g_strerror(errno));
    return 1;
}
