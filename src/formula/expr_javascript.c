/* Printing an expression as JavaScript. It goes by the Program, in which the names, levels and
 * functions are already bound. */
#include "formula/builtins.h"
#include "numeric/javascript_writer.h"

static void write_lookup(const void *data, Script *script)
{
    const Lookup *lookup = data;
    static const char *const betweens[] = {[BETWEEN_LINEAR] = "linear",
                                           [BETWEEN_SMOOTH] = "smooth",
                                           [BETWEEN_BELOW] = "below",
                                           [BETWEEN_ABOVE] = "above"};
    script_write(script, "lookUp(x,'%s',%v,%v,%v)", betweens[lookup->between],
                 lookup->args[0]->data, (size_t)lookup->args[0]->len, lookup->args[1]->data,
                 (size_t)lookup->args[1]->len, lookup->values->data, (size_t)lookup->values->len);
}

/* The value of the Op numbered n is in the constant vn. */
static void write_op(const Program *program, const Op *op, Script *script)
{
    static const char *const signs[OP_CHOOSE + 1] = {
        [OP_ADD] = "+", [OP_SUBTRACT] = "-", [OP_MULTIPLY] = "*", [OP_DIVIDE] = "/"};
    const size_t a = op->args[0], b = op->args[1];
    if (op->kind == OP_NUMBER) {
        script_write(script, "%n", op->number);
    } else if (op->kind == OP_SLOT) {
        script_write(script, "x[%u]", (size_t)op->index);
    } else if (op->kind == OP_LEVEL_VALUE) {
        script_write(script, "%v.at(v%u)", &g_array_index(program->level_values, double, op->index),
                     op->n_levels, a);
    } else if (op->kind == OP_ONE_WAY || op->kind == OP_TWO_WAY) {
        script_write(script, op->kind == OP_ONE_WAY ? "f[%u]([v%u])" : "f[%u]([v%u,v%u])",
                     script_add(script, write_lookup, op->lookup), a, b);
    } else if (op->clamped) {
        script_write(script, "(s=>s<0&&-s<%n*Math.abs(v%u)?0:s)(v%u%sv%u)", ROUNDING_MARGIN, a, a,
                     signs[op->kind], b);
    } else if (signs[op->kind]) {
        script_write(script, "v%u%sv%u", a, signs[op->kind], b);
    } else {
        script_write(script, "fn['%s'](", builtin_name(op));
        for (size_t i = 0; i < op_count_args(op); i++)
            script_write(script, i + 1 < op_count_args(op) ? "v%u," : "v%u)", (size_t)op->args[i]);
    }
}

void program_script(const void *data, Script *script)
{
    const Program *program = data;
    for (size_t i = 0; i < program->ops->len; i++) {
        script_write(script, i == 0 ? "{const v%u=" : ",v%u=", i);
        write_op(program, &g_array_index(program->ops, Op, i), script);
    }
    script_write(script, ";return v%u}", (size_t)program->ops->len - 1);
}

void expr_script(const Expr *expr, const char *name, Script *script)
{
    const ExprScope scope = {.slots = &(ExprSlot){.name = name}, .n_slots = 1};
    g_autoptr(Program) program = expr_bind(expr, &scope, NULL);
    program_script(program, script);
}
