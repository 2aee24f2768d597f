/* Running the code of a Program. */
#include "formula/expr_bytecode.h"

double program_run(const Program *program, const double *values)
{
    const Op *ops = (const Op *)program->ops->data;
    const size_t count = program->ops->len;
    double *held = g_newa(double, count), last = 0;
    for (size_t i = 0; i < count; i++)
        last = held[i] = op_value(program, &ops[i], held, values);
    return last;
}

void program_run_columns(const Program *program, const double *const *columns, size_t n_rows,
                         double *results)
{
    const Op *ops = (const Op *)program->ops->data;
    const size_t count = program->ops->len;
    g_autofree double *held = g_new(double, count);
    for (size_t row = 0; row < n_rows; row++)
        for (size_t i = 0; i < count; i++)
            results[row] = held[i] = ops[i].kind == OP_SLOT
                                         ? columns[ops[i].index][row]
                                         : op_value(program, &ops[i], held, NULL);
}

bool program_uses(const Program *program, size_t slot)
{
    for (size_t i = 0; i < program->ops->len; i++) {
        const Op *op = &g_array_index(program->ops, Op, i);
        if (op->kind == OP_SLOT && op->index == slot)
            return true;
    }
    return false;
}

void program_free(Program *program)
{
    if (!program)
        return;
    for (size_t i = 0; i < program->ops->len; i++) {
        const Op *op = &g_array_index(program->ops, Op, i);
        if (op->kind == OP_ONE_WAY || op->kind == OP_TWO_WAY)
            lookup_unref(op->lookup);
    }
    g_array_unref(program->ops);
    g_array_unref(program->level_values);
    g_free(program);
}

static double program_body(const void *program, const double *args)
{
    return program_run(program, args);
}

Function *program_function(Program *program)
{
    if (!program)
        return NULL;
    size_t cost = 0;
    for (size_t i = 0; i < program->ops->len; i++)
        cost += op_cost(&g_array_index(program->ops, Op, i));
    return function_scripted(function_new_broken(program_body, program_breaks, cost, program,
                                                 (GDestroyNotify)program_free),
                             program_script);
}
