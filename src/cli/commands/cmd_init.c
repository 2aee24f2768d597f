/* Writes back into the description what the Model worked out, so that it can be edited. */
#include "cli/file_identity.h"
#include "cli/load_models.h"
#include "cli/output.h"
#include "page/markup.h"
#include "spec/spec_write.h"

static void fill_text(char **field, const char *text)
{
    if (!*field)
        *field = g_strdup(text);
}

/* A word can be its own label. A symbol cannot, or it would lose its italics. */
static const char *label_of(const Variable *input)
{
    if (input->label)
        return input->label;
    Variable labelled = *input;
    labelled.label = input->name;
    g_autofree char *before = markup_title(input);
    g_autofree char *after = markup_title(&labelled);
    return g_str_equal(before, after) ? input->name : NULL;
}

static void fill_range(SpecVariable *spec, Range range)
{
    if (isnan(spec->min))
        spec->min = range.min;
    if (isnan(spec->max))
        spec->max = range.max;
}

static void fill_levels(SpecVariable *spec, const Variable *input)
{
    /* Listed levels would make a category of a 0/1 column. */
    if (spec->levels->len > 0 || input->numeric_levels)
        return;
    for (size_t i = 0; i < input->n_levels; i++)
        spec_add_level(spec, input->levels[i].name);
}

static void fill_input(Spec *spec, const Variable *input)
{
    SpecVariable *own = (SpecVariable *)spec_input(spec, input->name);
    if (!own || (!own->place && !g_str_equal(own->name, input->name))) {
        own = spec_variable_new();
        own->name = g_strdup(input->name);
        g_ptr_array_add(spec->inputs, own);
    }
    fill_text(&own->label, label_of(input));
    fill_text(&own->unit, input->unit);
    if (variable_is_discrete(input))
        fill_levels(own, input);
    else
        fill_range(own, input->range);
}

static void fill_result(Spec *spec, const Model *model, const Study *study)
{
    const Result *result = &model->results[0];
    /* The results of a rating are not named after its outcome. */
    if (result->kind == RESULT_PROBABILITY &&
        (spec->model.cuts || model->n_classes > 0 || model->pair[0]))
        return;
    if (!spec->result)
        spec->result = spec_variable_new();
    fill_text(&spec->result->name, result->variable.name);
    /* The title of a probability or a median is a phrase, which is made from the label. */
    if (result->kind == RESULT_VALUE) {
        fill_text(&spec->result->label,
                  label_of(model->evidence.censored ? &study->data->outcome.variable
                                                    : &result->variable));
        fill_text(&spec->result->unit, result->variable.unit);
        fill_range(spec->result, result->variable.range);
    }
}

static void fill_cases(Spec *spec, const Call *call)
{
    if (call_has(call, "case"))
        g_ptr_array_set_size(spec->cases, 0);
    for (size_t i = 0; call_nth(call, "case", i); i++) {
        SpecText *text = g_new0(SpecText, 1);
        text->text = g_strdup(call_nth(call, "case", i));
        g_ptr_array_add(spec->cases, text);
    }
}

/* Makes a path from the current folder lead from the chart file's. */
static char *rebased(const char *path, const char *chart_file)
{
    if (!path || !chart_file || g_path_is_absolute(path) || g_str_equal(path, "-"))
        return g_strdup(path);
    return file_path_beside(chart_file, path);
}

static bool write_to(const Call *call, const char *path, GError **error)
{
    Spec moved = *call->spec;
    g_autofree char *table = rebased(moved.data.file, path);
    g_autofree char *test_table = rebased(moved.model.test_table, path);
    moved.data.file = table;
    moved.model.test_table = test_table;
    g_autofree char *text = spec_write(&moved, error);
    return text && output_text(call, path, text, error);
}

static bool run(Call *call, GError **error)
{
    Spec *spec = call->spec;
    g_autoptr(Source) source = source_load(call, error);
    if (!source)
        return false;
    const Model *model = source->models->pdata[0];
    g_autoptr(GPtrArray) checked = source_cases(source, call, model, error);
    if (!checked)
        return false;
    for (size_t i = 0; i < model->n_inputs; i++)
        if (!model->inputs[i].derivation)
            fill_input(spec, &model->inputs[i]);
    fill_result(spec, model, source->study);
    fill_cases(spec, call);

    for (size_t i = 0; i < call->n_outputs; i++)
        if (!write_to(call, call->outputs[i].path, error))
            return false;
    return call->n_outputs > 0 || write_to(call, NULL, error);
}

static const Option options[] = {
    {"case", OPTION_TEXT, "VALUES", "add a worked example, as in 'b=406, r=2'", true},
    {0},
};

const Command command_init = {
    .name = "init",
    .summary = "Start a chart file, with labels, units and ranges filled in",
    .example = "nomo init samples/concrete.csv --model 'strength ~ cement + water + log(age)' -o "
               "strength.xml",
    .operand = OPERAND_SOURCE,
    .formats = FORMAT_XML,
    .options = options,
    .run = run,
};
