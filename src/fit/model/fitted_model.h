/* From one part of a Fit to its Model, and the results and equations that families choose from. */
#pragma once

#include "fit/fit.h"

/* `predicted` is the Fit's prediction for dataset_rows, here and below. */
Model *model_of_fit(const Fit *fit, size_t part, const double *predicted, Notes *notes,
                    GError **error);

bool model_add_fitted_terms(Model *model, const Regression *regression, GError **error);

/* The Design's rows, where its inputs are the Model's, and where they lie among its cases. */
void model_add_rows(Model *model, Design *design);

/* The Fit's bounds on the main result, and their equations. */
bool model_add_fitted_bounds(Model *model, const Fit *fit, GError **error);
void model_add_bound_equations(Model *model, const Fit *fit);

/* The outcome through its link, and its bounds. */
bool model_add_value(Model *model, const Fit *fit, const double *predicted, GError **error);
void model_add_value_equations(Model *model, const Fit *fit);

/* A result with no link or range yet. Takes over `name`. */
Result *model_add_fitted_result(Model *model, ResultKind kind, char *name);

/* The default range of the last result, a probability that has its link, over the `fitted` sums. */
Range usual_probabilities(Model *model, const Spec *spec, Range fitted);

/* The median of a censored outcome. `usual` is its default range, and it never passes `limits`.
 * Takes over both functions, as does the next. */
bool model_add_median(Model *model, const Dataset *data, Function *of_sum, Function *to_sum,
                      Range usual, Range limits, GError **error);

/* The chance of lasting beyond one of the Dataset's times, and its name in an equation. */
bool model_add_lasting(Model *model, const Dataset *data, size_t time, Function *of_sum,
                       Function *to_sum, Range fitted, GError **error);
Expr *lasting_expr(const Dataset *data, size_t time);
char *lasting_label(const Dataset *data, size_t time);

/* The span of the first number of each row's prediction. */
Range fitted_scores(const Dataset *data, const double *predicted);

/* Adds `equations`, in which the sum is LINK_SUM, and then the sum's own. Rounding moves the sum by
 * a small share of its span or, if that is less, of `yardstick`. */
void model_add_sum_equations(Model *model, const Regression *regression, const GPtrArray *equations,
                             double yardstick);

/* The span of the rows' sums, where a higher sum favours the class `top` over `bottom`. */
Range fitted_class_sums(const Fit *fit, size_t part, const double *predicted, size_t bottom,
                        size_t top);

/* The probability link(sign × sum + offset), over the `fitted` sums. Takes over `name`. */
bool model_add_probability(Model *model, const Dataset *data, char *name, double sign,
                           double offset, Range fitted, GError **error);

/* Takes over `chances`, the left side for each threshold. */
void model_add_chance_equations(Model *model, const Regression *regression, Expr *const *chances);

/* A Family's `add_results` for an event: its probability, and the equation. */
bool model_add_event(Model *model, const Fit *fit, size_t part, const double *predicted,
                     GError **error);

/* Says what the last result is the probability of: "low = 1" or, `at_least`, "FR ≥ 120 min". */
void probability_describe(Model *model, const Dataset *data, size_t class_index, bool at_least);
Expr *probability_expr(const Dataset *data, size_t class_index, bool at_least);

/* A class as a chart shows it: by its label or, of cuts, with the unit. There `text`, unless it is
 * NULL, takes the place of the class's name. */
char *class_label(const Dataset *data, size_t class_index, const char *text);
