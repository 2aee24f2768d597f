/* An input or a result: its names, and the values that it may take. */
#pragma once

#include "base/number.h"
#include "formula/expr.h"
#include "numeric/function.h"
#include "spec/spec_fields.h"

typedef struct {
    char *name;   /* as cases give it */
    char *label;  /* as charts print it; never NULL */
    double value; /* in a typed equation, or the number that it stands for in a table */
} Level;

typedef struct {
    char *name;
    Range range;
} Band;

/* What the author fixes of a scale. All zeros leave it to the layout. */
typedef struct {
    bool placed;
    double place;        /* as a share of the chart's width */
    Direction direction; /* in which its values rise */
    LabelSide labels;
    /* Those are for an alignment chart, and these for a grid. */
    AxisChoice axis;
    Spacing spacing;
} Pins;

typedef enum { ROUND_DOWN, ROUND_NEAREST, ROUND_UP } RoundingWay;

/* How a result that rises in steps follows from the smooth value that its scale runs by. */
typedef struct {
    Function *function; /* it never falls; NULL for a result that has no steps */
    RoundingWay way;
    double size, offset; /* the results are offset + size × a whole number; 0 if they are uneven */
} Rounding;

typedef enum {
    ESTIMAND_NONE,
    ESTIMAND_MEDIAN,      /* of the `subject` */
    ESTIMAND_LOWER_BOUND, /* which `number` per cent of tests exceed */
    ESTIMAND_UPPER_BOUND,
    ESTIMAND_EVENT, /* the probability that the `subject` holds */
    ESTIMAND_CLASS, /* the probability of the class with that `number`, called `subject` */
} EstimandKind;

/* What a result tells of a fit's outcome. It takes the place of a label: see page/model_words.h. */
typedef struct {
    EstimandKind kind;
    char *subject;
    Numeral number;
} Estimand;

typedef struct {
    char *name;
    Estimand estimand;
    char *label, *unit;    /* may be NULL */
    char *symbol;          /* f'_c, with _ and ^ for scripts; NULL to print the name */
    Range range;           /* of a discrete variable: 0 to n_levels - 1 */
    bool integer;          /* it takes only whole numbers, and its range ends on them */
    bool integer_inferred; /* from its rows, so a case may still give a fraction */

    /* Of a result that is held to a floor or a cap. Its `range` is that of the uncapped values, and
     * so takes in the stretches of its scale that give the floor and the cap. */
    bool has_floor, has_cap;
    double floor, cap;
    Rounding rounding; /* it comes before the floor and the cap; `range` is of unrounded values */

    /* A discrete variable's value is the index of its level. */
    Level *levels;
    size_t n_levels;
    bool numeric_levels; /* the levels' names are numbers, as in a 0/1 column */

    /* double, rising, strictly inside the range: where a condition in this input alone switches, or
     * a narrow feature peaks or rises. Never NULL for an input of a Model; NULL for a result. */
    GArray *breaks;

    Pins pins;
    GArray *ticks;                  /* double, given by hand; may be NULL */
    bool levels_are_marks;          /* so their labels may hold symbols, as a note may */
    char *aside_unit, *aside_label; /* of a second scale; the unit may be "", or the label NULL */
    Function *aside; /* its value, monotone over the range; see second_scales_and_marks.h */
    Level *marks;    /* named values */
    size_t n_marks;
    Band *bands;
    size_t n_bands;

    /* Of a case's values. Set for an input that the reader works out from others, such as a ratio;
     * such inputs come last, and a case does not give them. */
    Function *derivation;
} Variable;

static inline bool variable_is_discrete(const Variable *variable)
{
    return variable->n_levels > 0;
}

/* What the author calls the quantity, even if the variable is its median. May be NULL. */
static inline const char *variable_subject(const Variable *variable)
{
    return variable->label ? variable->label : variable->estimand.subject;
}

/* The value itself, or the nearest whole number if the variable takes no others. */
double variable_nearest(const Variable *variable, double value);

static inline double variable_round(const Variable *variable, double value)
{
    return variable->rounding.function ? function_of(variable->rounding.function, value) : value;
}

/* To its floor and its cap alone. */
static inline double variable_clamp(const Variable *variable, double value)
{
    return variable->has_floor && value < variable->floor ? variable->floor
           : variable->has_cap && value > variable->cap   ? variable->cap
                                                          : value;
}

/* Whether a stretch of its scale may give one value. */
static inline bool variable_is_held(const Variable *variable)
{
    return variable->has_floor || variable->has_cap || variable->rounding.function;
}

/* The result that a value on its scale stands for. */
static inline double variable_hold(const Variable *variable, double value)
{
    return variable_clamp(variable, variable_round(variable, value));
}

static inline Range variable_hold_range(const Variable *variable, Range range)
{
    return (Range){variable_hold(variable, range.min), variable_hold(variable, range.max)};
}

/* Whether the floor, or the cap, gives all the results past that end of the range. */
static inline bool variable_holds_end(const Variable *variable, bool at_max)
{
    return at_max ? variable->has_cap && variable->cap <= variable->range.max
                  : variable->has_floor && variable->floor >= variable->range.min;
}

/* The place on the scale, within `within`, from which the results are `value` or more or, if
 * `past`, more than it. */
double variable_step_edge(const Variable *variable, Range within, double value, bool past);

/* One value of a rounded result. */
typedef struct {
    double value;
    Range range;          /* of the unrounded values that give it */
    double before, after; /* the values next to it; NaN at an end */
} ResultStep;

ResultStep variable_step(const Variable *variable, Range within, double value);

/* The stretch of its scale that a band covers. */
Range variable_band_range(const Variable *variable, const Band *band);

void variable_clear(Variable *variable);

/* Finds a level by its name, as names_find does; failing that, by its number or its label. */
bool variable_find_level(const Variable *variable, const char *text, size_t *level);

/* False where its unit's zero is arbitrary, as in °C, so that a share of it means nothing. */
bool variable_has_true_zero(const Variable *variable);

/* The value of the mark of that name. A number stands for itself, and so finds none. */
bool variable_find_mark(const Variable *variable, const char *text, double *value);

/* Fails, naming the marks, for a text that is neither one of them nor a number. */
bool variable_refuse_mark(const Variable *variable, const char *text, GError **error);

/* Fails, with a "did you mean", for a level that was not found. The message has no place. */
bool variable_refuse_level(const Variable *variable, const char *text, GError **error);

/* Whether the value lies within the range, but for rounding. */
bool variable_admits(const Variable *variable, double value);

/* A level as a chart prints it: its label or, if that is just a number, the number typeset. */
char *variable_level_text(const Variable *variable, size_t level, DecimalMark mark);

/* For messages: "406" or "4 bars". */
char *variable_value_text(const Variable *variable, double value);

/* For messages: "200 to 406 mm". */
char *variable_range_text(const Variable *variable);

/* How an expression sees a variable. What it needs is added to `storage`, to be freed by g_free. */
ExprSlot variable_slot(const Variable *variable, GPtrArray *storage);
