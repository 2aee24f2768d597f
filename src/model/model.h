/* The Model: inputs, results, and how they combine. Typed equations and fits both become one.
 *
 * Most are additive: result = link(constant + the sum of the terms). An equation that is not has
 * no terms, and is known by its relation alone.
 *
 * A floor, a cap or a rounding of a whole equation is kept apart, in the result's Variable. The
 * relation, the formula, the solution and the link are all uncapped and unrounded.
 *
 * A case is an array of doubles, one for each input in order. */
#pragma once

#include "base/error.h"
#include "formula/expr.h"
#include "model/fit_statistics.h"
#include "model/variable.h"

#include <stdint.h>

enum { MOST_PARTNERS = 2, MOST_EQUATIONS = 12 };

/* What one scale adds to the sum. All the terms of a formula in one variable are one Term.
 *
 * An interaction is a term with partners: its scale is drawn once for each of their values. Their
 * main effects are folded into it, so an input that is only a partner has no term. */
typedef struct {
    size_t input;
    size_t partners[MOST_PARTNERS];
    size_t n_partners;
    Function *score; /* of a case; it reads only `input` and `partners` */
} Term;

/* Whether `input` is the term's own, or one of its partners. */
bool term_reads(const Term *term, size_t input);

typedef enum {
    RESULT_VALUE,
    RESULT_PROBABILITY,
    RESULT_BOUND, /* the value that a stated share of tests exceeds */
} ResultKind;

typedef struct Model Model;

typedef struct {
    Variable variable;
    ResultKind kind;
    /* Of an additive model: the link and its inverse, monotone and finite over the result's range.
     * `of_sum` may be NaN beyond it. */
    Function *of_sum, *to_sum;
    /* Of the sum: the exact result, if it rises in steps that the link only runs through. Or NULL.
     */
    Function *steps;
    double step_error;    /* the most by which they differ */
    bool unreached_above; /* past that end is a median that no test lasted long enough to show */
    /* Inputs within their ranges can take the result past this end of its own. */
    bool passes_min, passes_max;
    /* What lies past that end is no result at all, as for the root of a negative sum. */
    bool undefined_below, undefined_above;
    /* Its range, but for ends that the author left open and that stop short of saturation. */
    Range unsaturated;
    /* Of a bound: the share of tests below it; the main result as a function of it; and its value
     * for a main result and a remoteness, which may be NULL. */
    double share;
    Function *to_main, *for_leverage;

    /* The rest is for a result of one of several equations. It has a link only if it shares the
     * main result's sum. */
    const Model *part;   /* its equation by itself */
    const Expr *formula; /* in the inputs, as it stands within the main formula; may be NULL */
    Function *solution;  /* of a case; NULL if the Model's own gives it */
    /* Of one that lies on the way to the main result: a bit for each of the terms that give it, and
     * their sum as a function of it. */
    guint64 terms;
    Function *to_partial_sum;
} Result;

void result_clear_functions(Result *result);

typedef struct {
    Expr *condition;   /* as the author wrote it */
    Expr *written_out; /* the same, with each <let> written out */
    Function *holds;   /* of a case: 1 or 0 */
} Requirement;

void requirement_clear(Requirement *requirement);

struct Model {
    char *title;       /* the author's; may be NULL */
    bool suits_points; /* a points chart is its usual form, as for a probability */
    Variable *inputs;
    size_t n_inputs;
    Result *results; /* the first is the main one */
    size_t n_results;

    double constant;
    Term *terms; /* in the author's order */
    size_t n_terms;

    /* Of a typed equation: an expression that is zero where it holds, with each <let> written out,
     * and the same as a function of a case followed by the result. */
    Expr *relation;
    Function *residual;
    /* The result as an expression in the inputs, if the equation can be rearranged so. */
    Expr *formula;
    /* It is no sum only because it is a product with a factor that reaches zero. */
    bool is_product;
    /* The result as a function of a case, where the link does not give it. Beyond the result's
     * range it may be an infinity, whose sign says on which side. */
    Function *solution;

    /* Cases, one after another as doubles, at which to check the model besides any sample: see
     * boundary_cases.h. They may break a requirement, or have a result out of range. Never NULL. */
    GArray *boundary_cases;
    /* Why no scale or table can show it, as with too many steps, though its cases can be worked; or
     * NULL. Such a model has no terms. */
    char *obstacle;

    /* Of a rating: the most likely class along the sum, in order of the sum. The outer ranges are
     * unbounded. */
    Band *classes;
    size_t n_classes;

    Requirement *requirements;
    size_t n_requirements;

    /* For print. */
    GPtrArray *equations; /* Expr: the equation, then the definitions that it uses */
    Evidence evidence;    /* of a fit; an equation has no `family` */

    /* Of a fit: up to a few thousand of its rows, spread evenly over the table, as cases. */
    double *rows;
    size_t n_rows;
    /* Every row, as one column for each input. The fit owns the columns. */
    const double **columns;
    size_t column_length;
    /* Of a case: 0, unless it is unlike any row; then its leverage over the rows' mean. It may be
     * NULL, and needs the fit as the columns do. */
    Function *remoteness;

    /* Of a pair of models: both, A first. Each gives its higher class, then its lower. */
    const Model *pair[2];
    const Expr *class_name; /* within its equation, P(class = 3); an input may be called so too */

    /* Of several equations: a Model of each by itself, in the author's order, with only the inputs
     * that it uses; else NULL. They own its variables, terms and formulas. */
    GPtrArray *parts;
    /* Of a part in which earlier results are written out: the same with them as inputs; or NULL. */
    Model *stepwise;
    /* Of a part, or of one of a set of sheets: the Model that it is from, which has the symbols of
     * the variables that it lacks. */
    const Model *whole;
};

/* Has no variables, and empty `equations`. */
Model *model_new(void);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* The inputs are numbered first, then the results. */
static inline const Variable *model_variable(const Model *model, size_t index)
{
    return index < model->n_inputs ? &model->inputs[index]
                                   : &model->results[index - model->n_inputs].variable;
}

/* The number of the variable with just this name, or SIZE_MAX. */
size_t model_find_variable(const Model *model, const char *name);

/* The index of the nth result in the author's order. */
size_t model_nth_result(const Model *model, size_t n);

/* The further result that follows from this input alone, and has a place on its scale; or 0. */
size_t model_result_of_input(const Model *model, const Variable *input);

/* For one part of several equations: which of them, counted from 1, gives `name`; or 0. */
size_t model_part_number(const Model *part, const char *name);

/* How many results are read from the whole sum. They come first. */
size_t model_count_linked(const Model *model);

static inline bool model_is_additive(const Model *model)
{
    return model->n_terms > 0;
}

/* Whether some term is drawn once for each value of other inputs. */
bool model_has_partners(const Model *model);

/* How often a term with no partners turns back along its input. Levels have no turns. */
size_t model_term_turns(const Model *model, const Term *term);

bool model_has_probability(const Model *model);

static inline bool model_is_plain_sum(const Model *model)
{
    return model_is_additive(model) && !model_has_partners(model);
}

/* constant + the sum of the terms */
double model_sum(const Model *model, const double *values);
/* The same as a FunctionScript, whose data is the Model. */
void model_sum_script(const void *data, Script *script);

/* A term's score as a function of its own input, with its partners at `partner_values`, which may
 * be NULL if it has none. */
Function *model_term_curve(const Model *model, const Term *term, const double *partner_values);

/* The exact result for a case. It may lie beyond the result's range, and is NaN where there is no
 * such value or, for a relation, no root in that range. */
double model_result(const Model *model, size_t result, const double *values);

/* The result if it lies within its range; else an infinity whose sign says on which side it lies,
 * or NaN if there is no result at all. */
double model_result_in_range(const Model *model, size_t result, const double *values);

/* The same of an additive model, for a sum that is already known. */
double model_result_of_sum(const Model *model, size_t result, const double *values, double sum);

/* Where a result can be given as a number. A typed equation's scale must stop short of where it
 * saturates, but a number need not. */
Range model_number_range(const Model *model, size_t result);

/* What a reader is to find on the main result's scale: model_result_in_range, but unrounded. */
double model_unrounded(const Model *model, const double *values);

/* For placing scales: the main result before any floor, cap or rounding, as model_result and
 * model_result_in_range give it after them. */
double model_uncapped(const Model *model, const double *values);
double model_uncapped_in_range(const Model *model, const double *values);
double model_result_uncapped(const Model *model, size_t result,
                             const double *values); /* in range */

/* model_uncapped as a Function, which the model must outlive. */
Function *model_uncapped_function(const Model *model);

/* `value`, which is the result on its scale, or the step that it stands for. */
double model_result_stepped(const Model *model, size_t result, const double *values, double value);

/* Fills in the derived inputs of a case from the others. */
void model_derive(const Model *model, double *values);

/* Takes `holds`. */
void model_add_requirement(Model *model, const Expr *condition, const Expr *written_out,
                           Function *holds);

/* The first requirement that a case breaks, or NULL. */
const Requirement *model_broken_requirement(const Model *model, const double *values);

/* `expr` as a function of a case, followed by the main result if `with_result`. An input with
 * levels stands for its level's value, and can be compared with a level's name in quotes. */
Function *model_bind(const Model *model, const Expr *expr, bool with_result, GError **error);
Program *model_program(const Model *model, const Expr *expr, bool with_result, GError **error);

/* How many of the inputs the expression names. It sets those in `marks`, which may be NULL. */
size_t model_mark_inputs(const Model *model, const Expr *expr, bool *marks);
size_t model_inputs_used(const Model *model, const Expr *expr);

/* As expr_constant, but an input that is called pi is none. */
bool model_constant(const Model *model, const Expr *expr, double *value);

/* "b = 406, Rn = 4 bars": the inputs that `chosen` marks, or all if it is NULL. */
char *model_describe(const Model *model, const double *values, const bool *chosen);
