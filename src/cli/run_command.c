#include "cli/run_command.h"

#include "base/installed_files.h"
#include "base/translated_phrases.h"
#include "cli/file_identity.h"
#include "page/paper.h"
#include "render/provenance.h"
#include "render/typesetter.h"
#include "spec/spec_read.h"

#include <string.h>

enum { EXIT_DONE, EXIT_FAILED, EXIT_USAGE };

/* In the path of an output, this stands for the source's name. */
static const char name_mark[] = "{name}";

bool call_has(const Call *call, const char *option)
{
    return arguments_has(call->arguments, option);
}

const char *call_nth(const Call *call, const char *option, size_t index)
{
    return arguments_nth(call->arguments, option, index);
}

const char *call_text(const Call *call, const char *option)
{
    return call_nth(call, option, 0);
}

size_t call_count(const Call *call, const char *option, size_t otherwise)
{
    const char *text = call_text(call, option);
    return text ? g_ascii_strtoull(text, NULL, 10) : otherwise;
}

double call_number(const Call *call, const char *option, double otherwise)
{
    const char *text = call_text(call, option);
    double value = 0;
    return text && number_parse(text, &value) ? value : otherwise;
}

static char *path_for_source(const Call *call, const char *pattern)
{
    g_autofree char *name =
        g_path_get_basename(g_str_equal(call->operand, "-") ? "chart" : call->operand);
    char *extension = strrchr(name, '.');
    if (extension && extension != name)
        *extension = '\0';
    GString *path = g_string_new(pattern);
    g_string_replace(path, name_mark, name, 0);
    return g_string_free(path, FALSE);
}

char *call_output_path(const Call *call, const char *option)
{
    const char *pattern = call_text(call, option);
    return pattern ? path_for_source(call, pattern) : NULL;
}

static bool check_spared(const Call *call, const File *output, GError **error)
{
    const File *input = file_find(call->inputs, output);
    return !input || FAIL(error, ERROR_INPUT,
                          "writing '%s' would overwrite the input '%s'; choose another name",
                          output->path, input->path);
}

bool call_check_spared(const Call *call, const char *path, GError **error)
{
    g_autoptr(File) output = file_new(path);
    return check_spared(call, output, error);
}

static bool check_targets(const Call *reader, const Call *writer, GError **error)
{
    for (size_t i = 0; i < writer->targets->len; i++)
        if (!check_spared(reader, writer->targets->pdata[i], error))
            return false;
    return true;
}

bool call_reads(Call *call, const char *path, GError **error)
{
    const bool is_piped = g_str_equal(path, "-");
    call->reads_standard_input |= is_piped;
    g_ptr_array_add(call->inputs, is_piped ? file_new_standard_input() : file_new(path));
    return check_targets(call, call, error);
}

bool call_reads_files_of(Call *call, const Spec *spec, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, spec->data.file);
    g_ptr_array_add(paths, spec->model.test_table);
    for (size_t i = 0; i < spec->lookups->len; i++)
        g_ptr_array_add(paths, ((const SpecLookup *)spec->lookups->pdata[i])->source.file);
    for (size_t i = 0; i < spec->images->len; i++)
        g_ptr_array_add(paths, ((const SpecImage *)spec->images->pdata[i])->file);
    for (size_t i = 0; i < paths->len; i++)
        if (paths->pdata[i] && !call_reads(call, paths->pdata[i], error))
            return false;
    return true;
}

bool call_check_apart(const Call *call, const Call *other, GError **error)
{
    for (size_t i = 0; i < other->targets->len; i++) {
        const File *shared = file_find(call->targets, other->targets->pdata[i]);
        if (shared)
            return FAIL(error, ERROR_USAGE,
                        "'%s' and '%s' would both be written to '%s'; give them different names "
                        "and, in an output's path, put %s for each one's",
                        call->operand, other->operand, shared->path, name_mark);
    }
    return check_targets(other, call, error);
}

static bool add_output(Call *call, const char *path, GError **error)
{
    const Format format = format_of(path);
    if (!(format & call->command->formats)) {
        g_autofree char *known = formats_list(call->command->formats);
        return FAIL(error, ERROR_USAGE,
                    "-o '%s': the extension picks the format; end the name with %s", path, known);
    }
    call->outputs[call->n_outputs++] = (Output){g_strdup(path), format};
    return true;
}

static bool add_target(Call *call, const char *pattern, bool is_output, GError **error)
{
    g_autofree char *path = path_for_source(call, pattern);
    if (is_output && !add_output(call, path, error))
        return false;
    g_autoptr(File) target = file_new(path);
    if (file_find(call->targets, target))
        return FAIL(error, ERROR_USAGE,
                    "'%s' would be written twice; give each output its own name", path);
    if (strstr(pattern, name_mark) || (is_output && format_of(path) == FORMAT_XML))
        g_ptr_array_add(call->guarded, target);
    g_ptr_array_add(call->targets, g_steal_pointer(&target));
    return g_str_equal(path, "-") || file_check_writable(path, error);
}

static bool add_files(Call *call, OptionType type, GError **error)
{
    const GArray *all = call->arguments->given;
    for (size_t i = 0; i < all->len; i++) {
        const Argument *given = &g_array_index(all, Argument, i);
        if (given->offer->option.type != type)
            continue;
        if (!(type == OPTION_INPUT
                  ? call_reads(call, given->value, error)
                  : add_target(call, given->value, given->offer->letter == 'o', error)))
            return false;
    }
    return true;
}

static bool add_usual_output(Call *call, GError **error)
{
    if (call->n_outputs > 0 || !call->command->usual_format)
        return true;
    g_autofree char *extension = formats_list(call->command->usual_format);
    g_autofree char *pattern = g_strconcat(name_mark, extension, NULL);
    return add_target(call, pattern, true, error);
}

static bool is_own_work(const char *path)
{
    static const char geometry[] = "{\n  \"charts\": [\n";
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    const size_t size = file ? g_mapped_file_get_length(file) : 0;
    if (size < sizeof geometry)
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    return render_made(bytes, size) || memcmp(bytes, geometry, sizeof geometry - 1) == 0;
}

static bool check_guarded_from(const Call *call, size_t first, GError **error)
{
    for (size_t i = first; i < call->guarded->len && !call_has(call, "force"); i++) {
        const char *path = ((const File *)call->guarded->pdata[i])->path;
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            (format_of(path) == FORMAT_XML || !is_own_work(path)))
            return FAIL(error, ERROR_INPUT,
                        "'%s' already exists, and may hold work that is not nomo's; give another "
                        "name with -o, or replace it with --force",
                        path);
    }
    return true;
}

bool call_claim(Call *call, const char *path, GError **error)
{
    File *target = file_new(path);
    const bool taken = file_find(call->targets, target) != NULL;
    g_ptr_array_add(call->targets, target);
    g_ptr_array_add(call->guarded, target);
    if (taken)
        return FAIL(error, ERROR_USAGE,
                    "'%s' would be written twice; give each output its own name", path);
    return check_spared(call, target, error) &&
           check_guarded_from(call, call->guarded->len - 1, error) &&
           file_check_writable(path, error);
}

/* A bare name that is no file here may be a chart of the library. */
static char *find_source(const char *operand)
{
    if (strchr(operand, '/') || g_file_test(operand, G_FILE_TEST_EXISTS) || strchr(operand, '.'))
        return g_strdup(operand);
    g_autofree char *library = resource_folder("nomograms");
    g_autofree char *path = g_strconcat(library, "/", operand, ".xml", NULL);
    return g_strdup(g_file_test(path, G_FILE_TEST_EXISTS) ? path : operand);
}

static bool is_named_as_table(const char *path)
{
    return g_regex_match_simple("^-$|\\.(csv|tsv|tab|txt|dat|xls[xm]?|ods)$", path,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static Spec *read_source(const Call *call, const char *path, GError **error)
{
    const bool needs_model = call->command->operand != OPERAND_TABLE && !call_has(call, "model");
    if (spec_is_chart_file(path) || (needs_model && !is_named_as_table(path)))
        return spec_read(path, error);
    if (needs_model)
        return FAIL_NULL(error, ERROR_USAGE,
                         "'%s' is a table, so it needs a model, as in --model 'y ~ a + log(b)'",
                         path);
    Spec *spec = spec_new(path);
    spec->data.file = g_strdup(path);
    return spec;
}

/* Says whether a fault in these attributes of <nomogram> is the command line's or the file's. */
static bool blame(const Call *call, const char *const *attributes, GError **error)
{
    for (const char *const *name = attributes; *name; name++)
        if (call_has(call, *name)) {
            (*error)->code = ERROR_USAGE;
            return false;
        }
    if (call->spec->look.place)
        g_prefix_error(error, "%s: ", call->spec->look.place);
    return false;
}

static bool settle_page(const Call *call, GError **error)
{
    SpecLook *look = &call->spec->look;
    Paper paper;
    bool named = true;
    if (look->page && !paper_parse(look->page, look->orientation, &paper, &named, error))
        return blame(call, (const char *const[]){"page", NULL}, error);
    /* --page 84x110mm says which way the page lies, so that too overrides the file. */
    if (!named && call_has(call, "page") && !call_has(call, "orientation"))
        look->orientation = ORIENTATION_ANY;
    return true;
}

/* Before any Model is built, since some of its labels are worded then. */
static bool settle_language(Call *call, GError **error)
{
    SpecLook *look = &call->spec->look;
    g_autofree char *path = NULL;
    if (look->language && g_str_has_suffix(look->language, ".ini")) {
        g_autofree char *folder = g_path_get_dirname(call->spec->path);
        path = call_has(call, "language") || g_path_is_absolute(look->language)
                   ? g_strdup(look->language)
                   : g_build_filename(folder, look->language, NULL);
        if (!call_reads(call, path, error))
            return false;
    } else if (look->language && !(path = phrases_find_language(look->language, error))) {
        return blame(call, (const char *const[]){"language", NULL}, error);
    }
    call->language = g_steal_pointer(&path);
    if (!phrases_load(call->language, call->notes, error))
        return false;
    look->decimal_comma = look->comma_given == SWITCH_OPEN
                              ? g_str_equal(phrase_word("language.decimal"), "comma")
                              : look->comma_given == SWITCH_YES;
    return true;
}

static bool check_spec(const Call *call, GError **error)
{
    const Spec *spec = call->spec;
    if (call->command->operand != OPERAND_TABLE)
        return spec_check(spec, error);
    return spec->data.file || FAIL(error, ERROR_INPUT, "%s has no <data>; give %s a table",
                                   spec->path, call->command->name);
}

bool call_prepare(Call *call, const Arguments *arguments, const char *operand, GError **error)
{
    *call = (Call){.command = arguments->command,
                   .work = arguments->work,
                   .notes = notes_new(),
                   .json = arguments_has(arguments, "json"),
                   .outputs = g_new(Output, arguments->given->len + 1),
                   .arguments = arguments,
                   .operand = operand,
                   .guarded = g_ptr_array_new(),
                   .inputs = g_ptr_array_new_with_free_func((GDestroyNotify)file_free),
                   .targets = g_ptr_array_new_with_free_func((GDestroyNotify)file_free)};
    g_autofree char *path = find_source(operand);
    if (!add_files(call, OPTION_OUTPUT, error) || !add_usual_output(call, error) ||
        !add_files(call, OPTION_INPUT, error) || !call_reads(call, path, error))
        return false;
    call->spec = read_source(call, path, error);
    return call->spec && arguments_override(arguments, call->spec, error) &&
           call_reads_files_of(call, call->spec, error) && settle_language(call, error) &&
           settle_page(call, error) && check_spec(call, error) &&
           check_guarded_from(call, 0, error);
}

const Theme *call_theme(Call *call, GError **error)
{
    if (call->theme)
        return call->theme;
    g_autoptr(Typesetter) typesetter = typesetter_new(call->spec->look.font, error);
    if (!typesetter)
        return NULL;
    Theme theme;
    if (!theme_init(&theme, &call->spec->look, typesetter, error)) {
        blame(call, (const char *const[]){"font-size", "ink", "colours", NULL}, error);
        return NULL;
    }
    theme.typesetter = g_steal_pointer(&typesetter);
    call->theme = g_memdup2(&theme, sizeof theme);
    return call->theme;
}

void call_print_notes(Call *call)
{
    const bool is_one_of_many = call->arguments->operands->len > 1;
    const GPtrArray *lines = call->notes->lines;
    for (; call->n_notes_printed < lines->len; call->n_notes_printed++)
        g_printerr("%s%s%s\n", is_one_of_many ? call->operand : "", is_one_of_many ? ": " : "",
                   (const char *)lines->pdata[call->n_notes_printed]);
}

bool call_run(Call *call, GError **error)
{
    const bool done = call->command->run(call, error);
    call_print_notes(call);
    /* A Typesetter belongs to the thread that made it. */
    if (call->theme)
        typesetter_free(call->theme->typesetter);
    g_clear_pointer(&call->theme, g_free);
    return done;
}

void call_clear(Call *call)
{
    for (size_t i = 0; i < call->n_outputs; i++)
        g_free(call->outputs[i].path);
    g_free(call->outputs);
    g_free(call->language);
    g_clear_pointer(&call->spec, spec_free);
    g_clear_pointer(&call->notes, notes_free);
    g_clear_pointer(&call->inputs, g_ptr_array_unref);
    g_clear_pointer(&call->guarded, g_ptr_array_unref);
    g_clear_pointer(&call->targets, g_ptr_array_unref);
}

int call_report(const Command *command, const GError *error)
{
    if (!error)
        return EXIT_DONE;
    g_printerr("error: %s\n", error->message);
    if (!g_error_matches(error, NOMO_ERROR, ERROR_USAGE))
        return EXIT_FAILED;
    g_printerr("See 'nomo %s%s--help'.\n", command ? command->name : "", command ? " " : "");
    return EXIT_USAGE;
}
