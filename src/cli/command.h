/* How a command declares itself, and what it is handed when it is called.
 *
 * main.c finds the Command; arguments.c sorts the command line against its options; run_command.c
 * reads the SOURCE's description and checks every output; and only then is `run` called. Afterwards
 * the notes and any error are printed, and ERROR_USAGE becomes exit status 2, any other error 1. */
#pragma once

#include "base/error.h"
#include "base/notes.h"
#include "base/parallel_work.h"
#include "page/theme.h"
#include "spec/spec.h"

typedef enum {
    FORMAT_TEXT = 1 << 0,     /* .txt */
    FORMAT_CSV = 1 << 1,      /* .csv */
    FORMAT_MARKDOWN = 1 << 2, /* .md */
    FORMAT_LATEX = 1 << 3,    /* .tex */
    FORMAT_JSON = 1 << 4,     /* .json */
    FORMAT_XML = 1 << 5,      /* .xml */
    FORMAT_PDF = 1 << 6,
    FORMAT_SVG = 1 << 7,
    FORMAT_PNG = 1 << 8,
    FORMAT_HTML = 1 << 9,
} Format;

enum {
    FORMATS_WRITTEN = FORMAT_TEXT | FORMAT_CSV | FORMAT_MARKDOWN | FORMAT_LATEX,
    FORMATS_DRAWN = FORMAT_PDF | FORMAT_SVG | FORMAT_PNG,
};

typedef enum {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_COUNT,  /* a whole number from 1 */
    OPTION_NUMBER, /* any finite number */
    OPTION_INPUT,  /* a file to read, which no output may then replace */
    OPTION_OUTPUT, /* a file to write, checked like those of -o */
} OptionType;

typedef struct {
    const char *name; /* without the dashes */
    OptionType type;
    const char *value; /* for the help: FILE, N, a|b|c; NULL for a flag */
    const char *help;  /* a phrase in lower case, with no full stop */
    bool repeats;
} Option;

typedef enum {
    OPERAND_SOURCE,  /* a chart file, or a table with --model */
    OPERAND_SOURCES, /* one or more, with a Call for each, run side by side */
    OPERAND_TABLE,   /* a table alone: it is in spec->data, and there is no model */
} CommandOperand;

typedef struct Call Call;

/* Every command also takes --seed, --jobs, --help, and the attributes of the chart file. */
typedef struct {
    const char *name;
    const char *summary; /* one line, as "Draw the chart" */
    const char *example; /* whole command lines that run from the project's root, parted by \n */
    CommandOperand operand;
    unsigned formats;      /* the Formats that -o accepts; 0 for no -o */
    Format usual_format;   /* with no -o: a file of this Format, named after the source; or 0 */
    bool takes_cases;      /* --case, --row and --blank, for source_cases */
    bool takes_watch;      /* --watch */
    const Option *options; /* its own, ending with {0}; may be NULL */
    bool (*run)(Call *call, GError **error);
} Command;

extern const Command command_draw, command_fit, command_predict, command_table, command_init,
    command_describe, command_compare, command_report;

typedef struct {
    char *path;
    Format format;
} Output;

struct Call {
    const Command *command;
    Spec *spec; /* the chart file, with the command line's attributes over it */
    Work work;
    Notes *notes;
    bool json;
    Output *outputs; /* of -o, in order. With none, results go to standard output. */
    size_t n_outputs;

    /* Private. */
    const struct Arguments *arguments;
    const char *operand;
    GPtrArray *inputs;  /* File: those that must not be replaced */
    GPtrArray *targets; /* File: those that will be */
    GPtrArray *guarded; /* File: those of the targets whose names nomo chose, and chart files */
    char *language;     /* the path of its catalogue; NULL for English */
    bool reads_standard_input;
    size_t n_notes_printed;
    Theme *theme;
};

/* The command's own options, whose values have been checked against their types. */
bool call_has(const Call *call, const char *option);
const char *call_text(const Call *call, const char *option); /* NULL if not given */
size_t call_count(const Call *call, const char *option, size_t otherwise);
double call_number(const Call *call, const char *option, double otherwise);

/* The path that an OPTION_OUTPUT gives for this call's source, or NULL. Free it with g_free. */
char *call_output_path(const Call *call, const char *option);

/* The nth value of an option that repeats, or NULL after the last. */
const char *call_nth(const Call *call, const char *option, size_t index);

/* Declares one more file that is read, and fails if an output would replace it. */
bool call_reads(Call *call, const char *path, GError **error);

/* The same for each file that a description names. It has been done for the call's own. */
bool call_reads_files_of(Call *call, const Spec *spec, GError **error);

/* Belongs to the call. The fonts are loaded on first use, so ask only if there is something to
 * draw. */
const Theme *call_theme(Call *call, GError **error);

/* Prints the notes so far, as before a long run. The rest are printed when `run` returns. */
void call_print_notes(Call *call);
