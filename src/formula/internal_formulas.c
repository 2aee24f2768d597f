#include "formula/internal_formulas.h"

#include "formula/expr.h"
#include "numeric/javascript_writer.h"

#include <string.h>

enum { MOST_STACKED_VALUES = 128 };

/* The values are the arguments, and then one for each step. */
typedef struct {
    Function *function;
    size_t first; /* of the values: where its own arguments start */
    bool output;
} WorksheetStep;

struct Worksheet {
    size_t n_args;
    GArray *steps;
};

typedef struct {
    Worksheet *sheet;
    const Given *given;
    GPtrArray *names; /* of the values */
} WorksheetWriter;

/* Takes `function`. Gives the name of its value. */
static Expr *add_step(const WorksheetWriter *writer, Function *function, size_t first)
{
    const WorksheetStep step = {function, first, false};
    g_array_append_val(writer->sheet->steps, step);
    g_ptr_array_add(writer->names, g_strdup_printf("#%u", writer->names->len));
    return expr_name(writer->names->pdata[writer->names->len - 1]);
}

/* Takes `expr`. */
static void add_formula(const WorksheetWriter *writer, Expr *expr)
{
    g_autofree ExprSlot *slots = g_new0(ExprSlot, writer->names->len);
    for (size_t i = 0; i < writer->names->len; i++)
        slots[i].name = writer->names->pdata[i];
    Function *function =
        expr_function(expr, &(ExprScope){.slots = slots, .n_slots = writer->names->len}, NULL);
    g_assert(function);
    expr_unref(add_step(writer, function, 0));
    expr_unref(expr);
}

/* `expr` with its given numbers put in. Each call of a given function becomes a step. */
static Expr *with_given(const WorksheetWriter *writer, const Expr *expr)
{
    g_autofree Expr **args = g_new(Expr *, expr->n_args);
    for (size_t i = 0; i < expr->n_args; i++)
        args[i] = with_given(writer, expr->args[i]);
    const Given *given = writer->given;
    while (given && given->name && g_strcmp0(given->name, expr->name) != 0)
        given++;
    if (!given || !given->name)
        return expr_with_args(expr, args);
    const size_t first = expr->n_args > 0 ? writer->names->len : 0;
    for (size_t i = 0; i < expr->n_args; i++)
        add_formula(writer, args[i]);
    return given->function ? add_step(writer, function_ref(given->function), first)
                           : expr_number(given->number);
}

/* Takes `names`, which are those of the arguments. */
static Worksheet *worksheet_of(GPtrArray *names, const char *lines, const Given *given)
{
    Worksheet *sheet = g_new(Worksheet, 1);
    *sheet = (Worksheet){names->len, g_array_new(FALSE, FALSE, sizeof(WorksheetStep))};
    const WorksheetWriter writer = {sheet, given, names};
    g_auto(GStrv) list = g_strsplit(lines, "; ", 0);
    for (char **line = list; *line; line++) {
        const char *sign = strstr(*line, " = ");
        g_autoptr(Expr) expr = expr_parse(sign ? sign + strlen(" = ") : *line, "", NULL);
        add_formula(&writer, with_given(&writer, expr));
        g_array_index(sheet->steps, WorksheetStep, sheet->steps->len - 1).output = !sign;
        g_ptr_array_remove_index(names, names->len - 1);
        g_ptr_array_add(names, g_strndup(*line, sign ? (size_t)(sign - *line) : 0));
    }
    g_ptr_array_unref(names);
    return sheet;
}

Worksheet *worksheet_new(size_t n_args, const char *lines, const Given *given)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < n_args; i++)
        g_ptr_array_add(names, g_strdup(""));
    return worksheet_of(names, lines, given);
}

void worksheet_free(Worksheet *sheet)
{
    if (!sheet)
        return;
    for (size_t i = 0; i < sheet->steps->len; i++)
        function_unref(g_array_index(sheet->steps, WorksheetStep, i).function);
    g_array_unref(sheet->steps);
    g_free(sheet);
}

void worksheet_run(const Worksheet *sheet, const double *args, double *outputs)
{
    const size_t count = sheet->n_args + sheet->steps->len;
    double stacked[MOST_STACKED_VALUES];
    g_autofree double *heaped = count > MOST_STACKED_VALUES ? g_new(double, count) : NULL;
    double *values = memcpy(heaped ? heaped : stacked, args, sheet->n_args * sizeof *args);
    for (size_t i = sheet->n_args; i < count; i++) {
        const WorksheetStep *step = &g_array_index(sheet->steps, WorksheetStep, i - sheet->n_args);
        values[i] = function_at(step->function, values + step->first);
        if (step->output)
            *outputs++ = values[i];
    }
}

void worksheet_script(const void *data, Script *script)
{
    const Worksheet *sheet = data;
    script_write(script, "{const v=x.slice(0,%u),out=[];", sheet->n_args);
    for (size_t i = 0; i < sheet->steps->len; i++) {
        const WorksheetStep *step = &g_array_index(sheet->steps, WorksheetStep, i);
        script_write(script, "%sv[%u]=", step->output ? "out[out.length]=" : "", sheet->n_args + i);
        script_write(script, step->first ? "%f(v.slice(%u));" : "%f(v);", step->function,
                     step->first);
    }
    script_write(script, "return out}");
}

static double output_body(const void *sheet, const double *args)
{
    double output = 0;
    worksheet_run(sheet, args, &output);
    return output;
}

static void output_script(const void *sheet, Script *script)
{
    script_write(script, "f[%u](x)[0]", script_add(script, worksheet_script, sheet));
}

Function *formula_function(const char *args, const char *lines, const Given *given)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char **words = g_strsplit(args, " ", 0);
    for (char **word = words; *word; word++)
        g_ptr_array_add(names, *word);
    return function_scripted(function_new(output_body, worksheet_of(names, lines, given),
                                          (GDestroyNotify)worksheet_free),
                             output_script);
}
