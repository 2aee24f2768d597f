/* The steps that finish any Model, typed or fitted. In the usual order:
 *
 *     model_check_spec, variable_apply_spec and variable_set_range for each input, (the terms),
 *     model_check_terms, model_add_requirements, result_settle for each result. */
#pragma once

#include "model/model.h"
#include "spec/spec.h"

/* Fails on an <input> that is not among the model's inputs, or a <result> that is not `outcome`. */
bool model_check_spec(const Model *model, const char *outcome, const Spec *spec, GError **error);

/* Copies what the author gave, over what the variable has: label, unit, symbol, ticks, second unit,
 * bands, and the labels of the levels that it has. Ranges and the list of levels are left alone.
 * `spec` may be NULL. */
void variable_apply_spec(Variable *variable, const SpecVariable *spec);

/* Sets an input's range: the author's ends, else those of `seen` rounded outward. For a discrete
 * input, 0 to n_levels - 1. Fails if that leaves no range. `spec` may be NULL. */
bool variable_set_range(Variable *variable, const SpecVariable *spec, Range seen, GError **error);

/* Each end moved outward to the roundest number within 2% of the span, never to or across zero. */
Range range_round_outward(Range range);

/* Fails on a pole or an undefined value of a term within its input's range, naming the
 * input and the value. The message starts with the place of that <input>, or else of the model. */
bool model_check_terms(const Model *model, const Spec *spec, GError **error);

/* Adds each <require> of `spec`, which may use the inputs and the <let>s. If there is an
 * `on_result`, an array of Requirement, it may use the main result too. It is then put there
 * instead, as a function of a case followed by that result. */
bool model_add_requirements(Model *model, const Spec *spec, GArray *on_result, GError **error);

/* Sets the range, `passes_min` and `passes_max` of a result that has its link.
 *
 * `sums` is what the inputs can reach (model_sum_range). `usual` is the default range before it is
 * rounded: for a fit, the span of the fitted and observed values; RANGE_EMPTY for all that can be
 * reached. The author's ends in `spec`, which may be NULL, come first. Either is cut back to about
 * what can be reached. `of_sum` must be NaN where the link does not hold (a negative sum under
 * sqrt(y)); the range then ends where the link does. Fails, starting with `place`, if no result
 * within the range can be reached. */
bool result_settle(Result *result, const SpecVariable *spec, Range sums, Range usual,
                   const char *place, GError **error);
