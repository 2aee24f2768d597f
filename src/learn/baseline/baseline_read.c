#include "learn/baseline/baseline.h"

#include "learn/learner_names.h"
#include "model/equation/equation_set.h"
#include "spec/spec_read.h"

#include <sys/stat.h>

const Model *baseline_model(const Baseline *baseline)
{
    return baseline->study ? baseline->study->models->pdata[0] : baseline->equation;
}

static bool same_table(const TableOptions *a, const TableOptions *b)
{
    struct stat of_a, of_b;
    return stat(a->file, &of_a) == 0 && stat(b->file, &of_b) == 0 && of_a.st_dev == of_b.st_dev &&
           of_a.st_ino == of_b.st_ino;
}

static bool read_chart(Baseline *baseline, const char *path, const Spec *rival, const Work *work,
                       Notes *notes, GError **error)
{
    Spec *spec = baseline->spec = spec_read(path, error);
    if (!spec || !spec_check(spec, error))
        return false;
    if (!spec->data.file) {
        baseline->equation = model_from_equations(spec, NULL, error);
    } else {
        baseline->study = study_new(spec, work, NULL, error);
        baseline->shares_table = same_table(&spec->data, &rival->data) && !rival->model.test_table;
        if (baseline->study && !baseline->shares_table)
            notes_add(notes,
                      "%s is fitted to %s; its score is fair only if that lacks the test rows",
                      baseline->name, spec->data.file);
    }
    const Model *model = baseline_model(baseline);
    if (!model)
        return false;
    baseline->defined = g_new0(bool, model->n_inputs);
    for (size_t i = 0; i < model->n_inputs && !model->inputs[i].derivation; i++)
        g_ptr_array_add(baseline->values, expr_name(model->inputs[i].name));
    return true;
}

/* Counts in `n_uses` the expressions that use the name. `marks` may be NULL. */
static bool substitute(GPtrArray *exprs, const Expr *definition, bool *marks, size_t *n_uses,
                       GError **error)
{
    const char *name = definition->args[0]->name;
    for (size_t i = 0; i < exprs->len; i++) {
        g_autoptr(Expr) before = exprs->pdata[i];
        const bool uses = expr_uses(before, name);
        const Expr *after = exprs->pdata[i] = expr_substitute(before, name, definition->args[1]);
        if (after->n_nodes > EXPR_MOST_NODES)
            return EXPR_FAIL(error, definition, "written out, this makes the baseline too long");
        *n_uses += uses;
        if (marks)
            marks[i] = marks[i] || uses;
    }
    return true;
}

static bool is_definition(const Expr *clause)
{
    return clause->kind == EXPR_EQUATION && clause->args[0]->kind == EXPR_NAME;
}

/* Definitions go in from the last, so each may use those before it, and `L = 1000*L` converts. */
static bool read_clauses(Baseline *baseline, char **texts, GError **error)
{
    g_autoptr(GPtrArray) definitions = expr_array_new();
    for (char **text = texts; *text; text++) {
        if (!**text)
            continue;
        Expr *clause = expr_parse(*text, baseline->place, error);
        if (!clause)
            return false;
        g_ptr_array_add(is_definition(clause) ? definitions : baseline->conditions, clause);
    }
    if (baseline->shares_table && definitions->len > 0)
        return EXPR_FAIL(error, definitions->pdata[0],
                         "this chart is fitted to the same table, so its inputs are the columns");
    for (size_t d = definitions->len; d-- > 0;) {
        const Expr *definition = definitions->pdata[d], *name = definition->args[0];
        size_t n_uses = 0;
        if (!substitute(baseline->values, definition, baseline->defined, &n_uses, error) ||
            !substitute(baseline->conditions, definition, NULL, &n_uses, error))
            return false;
        if (n_uses == 0)
            return EXPR_FAIL(error, name,
                             "the baseline does not use '%s'; check its spelling, or write == for "
                             "a condition",
                             name->name);
    }
    return true;
}

/* Names the baseline, and gives the rest of the text. */
static const char *take_name(Baseline *baseline, const char *text, GError **error)
{
    const size_t length = strcspn(text, "=<>!");
    const bool named = length > 0 && text[length] == '=' && text[length + 1] != '=';
    if (!named && !spec_is_chart_file(text))
        return FAIL_NULL(error, ERROR_USAGE,
                         "the baseline '%s' has no name; write NAME=EXPRESSION or NAME=FILE.xml",
                         text);
    baseline->name = named ? g_strstrip(g_strndup(text, length)) : g_path_get_basename(text);
    if (!named)
        *strrchr(baseline->name, '.') = '\0';
    baseline->place = g_strconcat("--baseline ", baseline->name, NULL);
    text += named ? length + 1 : 0;
    return text + strspn(text, " \t\n");
}

Baseline *baseline_read(const char *text, const Spec *rival, const Work *work, Notes *notes,
                        GError **error)
{
    g_autoptr(Baseline) baseline = g_new0(Baseline, 1);
    baseline->values = expr_array_new();
    baseline->conditions = expr_array_new();
    g_auto(GStrv) parts = list_split(text, ";");
    const char *body = take_name(baseline, parts[0], error);
    if (!body)
        return NULL;
    if (spec_is_chart_file(body)) {
        if (!read_chart(baseline, body, rival, work, notes, error))
            return NULL;
    } else {
        Expr *expr = expr_parse(body, baseline->place, error);
        if (!expr)
            return NULL;
        g_ptr_array_add(baseline->values, expr);
    }
    return read_clauses(baseline, parts + 1, error) ? g_steal_pointer(&baseline) : NULL;
}

void baseline_list_columns(const Baseline *baseline, GPtrArray *names)
{
    const GPtrArray *lists[] = {baseline->values, baseline->conditions};
    for (size_t l = 0; l < G_N_ELEMENTS(lists); l++)
        for (size_t e = 0; e < lists[l]->len; e++) {
            g_autoptr(GPtrArray) used = expr_names(lists[l]->pdata[e]);
            for (size_t i = 0; i < used->len; i++)
                g_ptr_array_add(names, ((const Expr *)used->pdata[i])->name);
        }
}

void baseline_free(Baseline *baseline)
{
    g_free(baseline->refit.rows);
    g_free(baseline->in_range);
    g_free(baseline->predicted);
    g_free(baseline->defined);
    g_clear_pointer(&baseline->study, study_free);
    g_clear_pointer(&baseline->equation, model_free);
    g_clear_pointer(&baseline->spec, spec_free);
    g_ptr_array_unref(baseline->conditions);
    g_ptr_array_unref(baseline->values);
    g_free(baseline->place);
    g_free(baseline->name);
    g_free(baseline);
}
