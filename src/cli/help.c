#include "cli/help.h"

#include "base/installed_files.h"
#include "cli/options.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 26, WIDTH = 80 };

static const char source_text[] =
    "SOURCE is a chart file, the name of a chart in the library, or a table (CSV,\n"
    "TSV, XLSX, XLS, or - for standard input) followed by --model.\n";

static void print_examples(const char *examples)
{
    g_auto(GStrv) lines = g_strsplit(examples, "\n", -1);
    printf("\nExample%s:\n", g_strv_length(lines) > 1 ? "s" : "");
    for (char **line = lines; *line; line++)
        if (**line)
            printf("  %s\n", *line);
}

static void print_library(void)
{
    g_autofree char *folder = resource_folder("nomograms");
    g_autoptr(GPtrArray) names = resource_names(folder, ".xml");
    if (names->len > 0)
        printf("\nThe library, in %s:\n", folder);
    for (size_t i = 0; i < names->len; i++)
        printf("  %s\n", (const char *)names->pdata[i]);
}

void help_print_overview(const Command *const *commands)
{
    printf("Usage: nomo COMMAND SOURCE [OPTION]...\n\n"
           "Turn a table of tests, or a design equation, into a printable nomogram.\n\n"
           "Commands:\n");
    for (const Command *const *command = commands; *command; command++)
        printf("  %-10s%s\n", (*command)->name, (*command)->summary);
    printf("\n%s", source_text);
    print_examples(command_draw.example);
    printf("\n'nomo COMMAND --help' lists a command's options; 'nomo --version' the version.\n");
    print_library();
}

/* Goes on from `column`, and keeps to the right of HELP_COLUMN. */
static void print_wrapped(const char *text, size_t column)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        if (word == words ? column >= HELP_COLUMN - 1 : column + 1 + strlen(*word) > WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += (size_t)printf("%*s%s", column < HELP_COLUMN ? HELP_COLUMN - (int)column : 1, "",
                                 *word);
    }
    putchar('\n');
}

static void print_offer(const Command *command, const Offer *offer)
{
    const Option *option = &offer->option;
    int column = offer->letter ? printf("  -%c, ", offer->letter) : printf("  ");
    column += printf("--%s", option->name);
    if (option->value)
        column += printf(" %s", option->value);
    g_autofree char *formats = offer->letter == 'o' ? formats_list(command->formats) : NULL;
    g_autofree char *text = g_strconcat(option->help, formats ? ": " : "", formats ? formats : "",
                                        option->repeats ? "; may be repeated" : "", NULL);
    print_wrapped(text, (size_t)column);
}

void help_print_command(const Command *command)
{
    static const char *const operands[] = {
        [OPERAND_SOURCE] = "SOURCE", [OPERAND_SOURCES] = "SOURCE...", [OPERAND_TABLE] = "TABLE"};
    printf("Usage: nomo %s %s [OPTION]...\n\n%s.\n", command->name, operands[command->operand],
           command->summary);
    if (command->operand != OPERAND_TABLE)
        printf("\n%s", source_text);
    print_examples(command->example);

    g_autoptr(GArray) offers = options_offered(command);
    const char *heading = "";
    for (size_t i = 0; i < offers->len; i++) {
        const Offer *offer = &g_array_index(offers, Offer, i);
        if (!g_str_equal(heading, offer->heading))
            printf("\n%s:\n", offer->heading);
        heading = offer->heading;
        print_offer(command, offer);
    }
}
