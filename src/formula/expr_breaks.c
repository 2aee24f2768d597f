/* The breaks of an expression along a line, from its operations.
 *
 * An operation changes its course only where an operand passes certain values: a comparison where
 * its sides are equal, floor at whole numbers, exp round 0. An operand is itself smooth between its
 * own breaks, which have been found before. So probes at those show all its turns, and between
 * turns it passes each value once, however narrow the window that this makes. */
#include "base/number.h"
#include "formula/expr_bytecode.h"
#include "numeric/sort.h"

#include <math.h>
#include <string.h>

enum { CELLS = 32, HIGH_POWER = 8, MOST_BREAKS = 400, MOST_WORK = 6000000 };

/* A smooth feature is narrow if one cell holds this share of its change over four. */
#define NARROW_SHARE 0.6

/* What the value of an Op depends on. */
typedef enum { READS_LINE = 1 << 0, READS_SOLVED = 1 << 1, READS_HELD = 1 << 2 } Reading;

typedef struct {
    unsigned reads;                  /* Readings */
    guint first_break, first_centre; /* how many had been found before its own */
    guint listed;                    /* the serial of the last list that it was put in */
} OpState;

typedef struct {
    const Program *program;
    const Op *ops;
    const FunctionLine *line;
    Breaks *breaks;
    GArray *centres;    /* double: of smooth features that are not narrow */
    GHashTable *solved; /* from a place on the line to the last slot there */
    double *values;     /* of the slots */
    double *held;       /* of the Ops; those that the line does not move are worked out once */
    OpState *states;
    guint n_lists;
} Scan;

/* What decides the course of `op`: an operand, less another if there is one. */
typedef struct {
    const Scan *scan;
    const Op *op;
    OpShape shape;
    size_t operand;        /* which of its args */
    bool compares;         /* the first operand is taken from the second */
    bool alone;            /* it reads no slot but the line's */
    GArray *steps, *whole; /* guint: the moving Ops that lead to the switch, and to `op` itself */
} Switch;

static bool is_spent(const Scan *scan)
{
    /* Whoever asked will go on to probe round each break. */
    const size_t count = scan->breaks->list->len;
    scan->breaks->incomplete |=
        count > MOST_BREAKS ||
        scan->breaks->work + count * PROBES_ROUND_A_BREAK * scan->program->ops->len > MOST_WORK;
    return scan->breaks->incomplete;
}

/* In GLib 2.74, g_double_hash drops the fraction, so that all values under 1 collide. */
static guint hash_bits(const void *value)
{
    guint64 bits;
    memcpy(&bits, value, sizeof bits);
    return (guint)(bits ^ bits >> 32);
}

static double solved_at(const Scan *scan, double x)
{
    double *known = g_hash_table_lookup(scan->solved, &x);
    if (!known) {
        const double pair[] = {x, function_at(scan->line->last, scan->values)};
        known = g_memdup2(pair, sizeof pair);
        g_hash_table_add(scan->solved, known);
        scan->breaks->work += function_cost(scan->line->last);
    }
    return known[1];
}

static void run_at(const Scan *scan, const GArray *steps, double x)
{
    scan->values[scan->line->free] = x;
    for (size_t i = 0; i < steps->len; i++) {
        const guint index = g_array_index(steps, guint, i);
        const Op *op = &scan->ops[index];
        scan->held[index] = op->kind == OP_SLOT && scan->states[index].reads == READS_SOLVED
                                ? solved_at(scan, x)
                                : op_value(scan->program, op, scan->held, scan->values);
    }
    scan->breaks->work += steps->len + 4;
}

static double switch_body(const void *data, const double *x)
{
    const Switch *sw = data;
    if (is_spent(sw->scan))
        return NAN;
    run_at(sw->scan, sw->steps, *x);
    const double *held = sw->scan->held;
    return held[sw->op->args[sw->operand]] - (sw->compares ? held[sw->op->args[0]] : 0);
}

static double outcome_at(const Switch *sw, double x)
{
    const double *held = sw->scan->held;
    run_at(sw->scan, sw->op->kind == OP_DIVIDE ? sw->steps : sw->whole, x);
    return sw->op->kind == OP_DIVIDE ? 1 / held[sw->op->args[1]] : held[sw->op - sw->scan->ops];
}

static bool is_narrow(const Switch *sw, double x)
{
    const Range domain = sw->scan->line->domain;
    double t = 0;
    while (t < CELLS - 1 && function_probe(domain, (t + 1) / CELLS) < x)
        t++;
    const double cell = function_probe(domain, (t + 1) / CELLS) - function_probe(domain, t / CELLS);
    const double here = outcome_at(sw, x);
    for (int side = -1; side <= 1; side += 2) {
        if (!range_holds(domain, x + side * 4 * cell))
            continue;
        const double near = fabs(outcome_at(sw, x + side * cell) - here);
        if (!(near <= NARROW_SHARE * fabs(outcome_at(sw, x + side * 4 * cell) - here)))
            return true;
    }
    return false;
}

static void add(const Switch *sw, double x)
{
    const FunctionLine *line = sw->scan->line;
    const bool abrupt = sw->op->shape >= SHAPE_CORNER;
    if (abrupt || is_narrow(sw, x))
        g_array_append_vals(sw->scan->breaks->list, &(Breakpoint){x, abrupt, sw->alone}, 1);
    /* A root can change sharply round what is itself a broad feature. */
    else if (line->last && x > line->domain.min && x < line->domain.max)
        g_array_append_vals(sw->scan->breaks->list, &(Breakpoint){x, false, false}, 1);
    else
        g_array_append_val(sw->scan->centres, x);
}

/* The least of the values that matter to the operation which is above `value`, or infinity. */
static double next_level(const Switch *sw, double value)
{
    const OpShape shape = sw->shape;
    if (shape == SHAPE_TABLE)
        return lookup_next_corner(sw->op->lookup, sw->operand, value);
    const double step = shape == SHAPE_WAVE ? G_PI_2 : 1, shift = shape == SHAPE_ROUNDING ? 0.5 : 0;
    double level = (floor((value - shift) / step) + 1) * step + shift;
    level += level <= value ? step : 0;
    if (shape == SHAPE_WAVE || shape == SHAPE_STEPS || shape == SHAPE_ROUNDING)
        return level > value ? level : INFINITY;
    const double last = shape == SHAPE_BOUNDED;
    return value < last ? MAX(level, 0 - last) : INFINITY;
}

/* The number as it was typed, where that is as good a root. A root at a step lies beside that
 * number, by the margin that comparisons allow for rounding. */
static double tidied(const Function *operand, double level, double root, Range domain)
{
    const double tidy = number_snap(root, MAX(fabs(root), 1e-3 * range_span(domain)), 11);
    const double miss = fabs(function_of(operand, tidy) - level);
    return range_holds(domain, tidy) && (fabs(tidy - root) <= 1e-13 * fabs(root) ||
                                         miss <= fabs(function_of(operand, root) - level))
               ? tidy
               : root;
}

static void add_crossings(const Switch *sw, const Function *operand, const GArray *probes)
{
    const double *x = (const double *)probes->data;
    double before = function_of(operand, x[0]);
    for (size_t i = 1; i < probes->len; i++) {
        const double now = function_of(operand, x[i]);
        const Range passed = range_between(before, now);
        double level = now == before || isunordered(now, before)
                           ? INFINITY
                           : next_level(sw, nextafter(passed.min, -INFINITY));
        while (level <= passed.max && isfinite(level) && !is_spent(sw->scan)) {
            const double root = function_solve(operand, level, (Range){x[i - 1], x[i]});
            if (!isnan(root))
                add(sw, tidied(operand, level, root, sw->scan->line->domain));
            level = next_level(sw, level);
        }
        before = now;
    }
}

/* Adds the moving Ops that lead to this one, and then itself, to the latest list. */
static void list_steps(Scan *scan, guint index, GArray *steps)
{
    OpState *state = &scan->states[index];
    if (!(state->reads & (READS_LINE | READS_SOLVED)) || state->listed == scan->n_lists)
        return;
    state->listed = scan->n_lists;
    for (size_t i = 0; i < op_count_args(&scan->ops[index]); i++)
        list_steps(scan, scan->ops[index].args[i], steps);
    g_array_append_val(steps, index);
}

/* Round the breaks and at the centres that have been found on the way to the switch's Op. */
static GArray *probes_for(const Switch *sw)
{
    const Scan *scan = sw->scan;
    const Range domain = scan->line->domain;
    const GArray *list = scan->breaks->list;
    g_autoptr(GArray) breaks = g_array_new(FALSE, FALSE, sizeof(Breakpoint));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < sw->whole->len; i++) {
        const OpState *state = &scan->states[g_array_index(sw->whole, guint, i)];
        const bool own = i + 1 == sw->whole->len;
        g_array_append_vals(breaks, &g_array_index(list, Breakpoint, state->first_break),
                            (own ? list->len : state[1].first_break) - state->first_break);
        g_array_append_vals(others, &g_array_index(scan->centres, double, state->first_centre),
                            (own ? scan->centres->len : state[1].first_centre) -
                                state->first_centre);
    }
    GArray *probes =
        function_probes_round(domain, CELLS, (const Breakpoint *)breaks->data, breaks->len);
    const double near_ends[] = {function_probe(domain, 1e-5), function_probe(domain, 1 - 1e-5)};
    g_array_append_vals(probes, near_ends, 2);
    g_array_append_vals(probes, others->data, others->len);
    sort_unique(probes);
    return probes;
}

static void scan_switch(Scan *scan, guint index, size_t operand)
{
    const Op *op = &scan->ops[index];
    const Range domain = scan->line->domain;
    const bool compares = op->shape == SHAPE_COMPARISON;
    const unsigned reads = scan->states[compares ? index : op->args[operand]].reads;
    if (!(reads & (READS_LINE | READS_SOLVED)))
        return;
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(guint));
    scan->n_lists++;
    for (size_t i = compares ? 0 : operand; i <= operand; i++)
        list_steps(scan, op->args[i], steps);
    g_autoptr(GArray) whole = g_array_copy(steps);
    list_steps(scan, index, whole);
    Switch sw = {scan, op, op->shape, operand, compares, reads == READS_LINE, steps, whole};
    if (op->shape == SHAPE_POWER && operand == 0) {
        run_at(scan, whole, domain.max);
        sw.shape = fabs(scan->held[op->args[1]]) > HIGH_POWER ? SHAPE_BOUNDED : SHAPE_POWER;
    }
    g_autoptr(GArray) probes = probes_for(&sw);
    g_autoptr(Function) decider = function_new(switch_body, &sw, NULL);
    g_autoptr(GArray) turns = function_turns_among(decider, probes);
    if (turns->len > 0) {
        g_array_append_vals(probes, turns->data, turns->len);
        sort_unique(probes);
    }
    add_crossings(&sw, decider, probes);
    if (sw.op->shape >= SHAPE_CORNER)
        return;
    g_array_append_vals(turns, (const double[]){domain.min, domain.max}, 2);
    for (size_t i = 0; i < turns->len && !is_spent(scan); i++)
        add(&sw, g_array_index(turns, double, i));
}

void program_breaks(const void *data, const FunctionLine *line, Breaks *breaks)
{
    const Program *program = data;
    const size_t n_given = program->n_slots - (line->last != NULL);
    g_autofree double *values = g_new0(double, program->n_slots);
    memcpy(values, line->args, n_given * sizeof *values);
    g_autoptr(GArray) centres = g_array_sized_new(FALSE, FALSE, sizeof(double), 8);
    g_autoptr(GHashTable) solved =
        line->last ? g_hash_table_new_full(hash_bits, g_double_equal, g_free, NULL) : NULL;
    g_autofree double *held = g_new0(double, program->ops->len);
    g_autofree OpState *states = g_new0(OpState, program->ops->len);
    const Op *ops = (const Op *)program->ops->data;
    Scan scan = {program, ops, line, breaks, centres, solved, values, held, states, 0};
    for (guint i = 0; i < program->ops->len && !is_spent(&scan); i++) {
        const Op *op = &ops[i];
        states[i] = (OpState){.first_break = breaks->list->len, .first_centre = centres->len};
        if (op->kind == OP_SLOT)
            states[i].reads = op->index == line->free ? READS_LINE
                              : op->index == n_given  ? READS_SOLVED
                                                      : READS_HELD;
        for (size_t n = 0; n < op_count_args(op); n++)
            states[i].reads |= states[op->args[n]].reads;
        held[i] = op_value(program, op, held, values);
        if (op->shape == SHAPE_PLAIN)
            continue;
        scan_switch(&scan, i, op_count_args(op) - 1);
        if ((op->kind == OP_BINARY && op->shape != SHAPE_COMPARISON) || op->kind == OP_TWO_WAY)
            scan_switch(&scan, i, 0);
    }
    breaks->work += program->ops->len;
}
