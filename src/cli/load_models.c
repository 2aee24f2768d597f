#include "cli/load_models.h"

#include "base/translated_phrases.h"
#include "chart/text/fit_sentences.h"
#include "cli/arguments.h"
#include "cli/document_output.h"
#include "model/equation/equation_set.h"
#include "model/second_scales_and_marks.h"
#include "page/maths/typeset_formula.h"

Source *source_load(Call *call, GError **error)
{
    const Spec *spec = call->spec;
    g_autoptr(Source) source = g_new0(Source, 1);
    if (!spec->data.file) {
        Model *model = model_from_equations(spec, call->notes, error);
        if (!model)
            return NULL;
        source->models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
        g_ptr_array_add(source->models, model);
    } else {
        source->study = study_new(spec, &call->work, call->notes, error);
        if (!source->study)
            return NULL;
        source->models = g_ptr_array_ref(source->study->models);
        for (size_t i = 0; i < source->models->len; i++)
            if (!model_settle_asides(source->models->pdata[i], spec, call->notes, error))
                return NULL;
    }
    return g_steal_pointer(&source);
}

void source_free(Source *source)
{
    g_clear_pointer(&source->variants, g_ptr_array_unref);
    g_clear_pointer(&source->images, g_ptr_array_unref);
    g_clear_pointer(&source->models, g_ptr_array_unref);
    g_clear_pointer(&source->study, study_free);
    g_free(source);
}

typedef struct {
    const Source *source;
    const Model *model;
    bool to_draw; /* so its result must be on the scale */
    GPtrArray *cases;
    Notes *notes;
} Gathering;

static bool add_case(const Gathering *gathering, Case *worked, const char *place, GError **error)
{
    if (!worked)
        return false;
    g_ptr_array_add(gathering->cases, worked);
    return !gathering->to_draw || case_check_result(worked, gathering->model, place, error);
}

static bool add_row(const Gathering *gathering, const char *number, GError **error)
{
    g_autofree char *place = g_strconcat("--row ", number, NULL);
    if (!gathering->source->study)
        return FAIL(error, ERROR_INPUT, "%s: this chart is an equation, with no table; use --case",
                    place);
    guint part = 0;
    g_ptr_array_find(gathering->source->models, gathering->model, &part);
    Case *worked =
        study_row_case(gathering->source->study, part, g_ascii_strtoull(number, NULL, 10), error);
    return add_case(gathering, worked, place, error);
}

static bool add_given_cases(const Gathering *gathering, const GArray *all, GError **error)
{
    for (size_t i = 0; i < all->len; i++) {
        const Argument *given = &g_array_index(all, Argument, i);
        const char *option = given->offer->option.name;
        if (g_str_equal(option, "row") && !add_row(gathering, given->value, error))
            return false;
        if (g_str_equal(option, "case") &&
            !add_case(gathering,
                      case_parse(gathering->model, given->value, "--case", gathering->notes, error),
                      "--case", error))
            return false;
    }
    return true;
}

static bool add_file_cases(const Gathering *gathering, const GPtrArray *texts, GError **error)
{
    for (size_t i = 0; i < texts->len; i++) {
        const SpecText *text = texts->pdata[i];
        Case *worked =
            case_parse(gathering->model, text->text, text->place, gathering->notes, error);
        if (!add_case(gathering, worked, text->place, error))
            return false;
        g_free(worked->name);
        worked->name = g_strdup(text->name);
    }
    return true;
}

static GPtrArray *gather(Gathering gathering, const Call *call, GError **error)
{
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)case_free);
    gathering.cases = cases;
    gathering.notes = call->notes;
    if (!add_given_cases(&gathering, call->arguments->given, error))
        return NULL;
    if (cases->len == 0 && !call_has(call, "blank") &&
        !add_file_cases(&gathering, call->spec->cases, error))
        return NULL;
    return g_steal_pointer(&cases);
}

GPtrArray *source_cases(const Source *source, const Call *call, const Model *model, GError **error)
{
    return gather((Gathering){source, model, .to_draw = false}, call, error);
}

GPtrArray *source_drawn_cases(const Source *source, const Call *call, const Model *model,
                              GError **error)
{
    return gather((Gathering){source, model, .to_draw = true}, call, error);
}

/* The options for reading a table belong to the fit's, if there is one. Those that tell of the
 * user's habits, and not of one file, serve both. */
CaseTable *source_case_table(const Source *source, Call *call, GError **error)
{
    const TableOptions *data = &call->spec->data;
    char *path = (char *)call_text(call, "cases");
    TableOptions options = {.encoding = data->encoding,
                            .missing = data->missing,
                            .real = data->real,
                            .level_case = data->level_case};
    if (!source->study || g_str_equal(path, data->file))
        options = *data;
    options.file = path;
    options.cases = true;
    if (call_has(call, "cases-sheet"))
        options.sheet = (char *)call_text(call, "cases-sheet");
    return case_table_read(source->models->pdata[0], &options, &call->work, call->notes, error);
}

GPtrArray *source_cautions(const Source *source, const Call *call)
{
    const Model *model = source->models->pdata[0];
    const Spec *spec = call->spec;
    GPtrArray *cautions = g_ptr_array_new_with_free_func(g_free);
    const DecimalMark mark = publish_decimal_mark(call);
    g_autoptr(GString) conditions = g_string_new(NULL);
    for (size_t i = 0; i < model->n_requirements; i++)
        phrase_join(conditions, "join.clauses",
                    formula_text(model->requirements[i].condition, model, TEXT_PLAIN, mark));
    if (conditions->len > 0)
        g_ptr_array_add(cautions,
                        phrase_text("equation.requirements", "conditions", conditions->str, NULL));
    if (!(spec->look.omit & PART_FIT))
        g_ptr_array_extend_and_steal(cautions, fit_sentences(model, mark));
    for (size_t i = 0; i < spec->notes->len; i++)
        if (spec_shows_note(&spec->look, spec->notes->pdata[i]))
            g_ptr_array_add(cautions, g_strdup(((const SpecText *)spec->notes->pdata[i])->text));
    return cautions;
}

void source_note_cautions(const Source *source, const Call *call)
{
    g_autoptr(GPtrArray) cautions = source_cautions(source, call);
    for (size_t i = 0; i < cautions->len; i++)
        notes_add(call->notes, "%s", (const char *)cautions->pdata[i]);
}
