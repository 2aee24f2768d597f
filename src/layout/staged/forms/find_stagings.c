#include "layout/staged/forms/find_stagings.h"

#include "base/arrays.h"
#include "layout/staged/forms/decompose.h"
#include "layout/staged/forms/forms_tuning.h"
#include "model/equation/rearrange.h"
#include "model/sample_cases.h"
#include "model/sum/inner_expression.h"
#include "numeric/roots.h"

#include <math.h>

typedef struct {
    Decomposer decomposer;
    const FormCases *checks;
    Forms *forms;
    /* The variable that has been set apart, and the core of the other side as a function of it. */
    size_t alone;
    Function *core_of;
} FormSearch;

static size_t count_scales(const StagedForm *form)
{
    return form->left->n_scales + form->right->n_scales;
}

static double cost_of(const StagedForm *form)
{
    return quantity_cost(form->left) + quantity_cost(form->right) +
           tuning.miss * log(MAX(form->miss / UNSEEN_MISS, 1)) +
           tuning.crowding * log(MAX(form->crowding / tuning.easy_crowding, 1));
}

static void form_clear(void *data)
{
    quantity_unref(((StagedForm *)data)->left);
    quantity_unref(((StagedForm *)data)->right);
}

static const StagedForm *best_of(const FormSearch *search)
{
    const GArray *items = search->forms->items;
    return items->len ? &g_array_index(items, StagedForm, 0) : NULL;
}

/* No form could have fewer scales, or be truer. */
static bool is_done(const FormSearch *search)
{
    const StagedForm *best = best_of(search);
    const double ideal = (double)search->decomposer.cases->model->n_inputs + 1;
    return best &&
           cost_of(best) <= ideal + (search->decomposer.tolerance > 0 ? tuning.near_ideal : 0);
}

static bool passes(FormSearch *search, StagedForm *form)
{
    if (!form->left || !form->right || form->right->children->len == 0 ||
        form->left->n_results + form->right->n_results != 1)
        return false;
    /* For two inputs, three fitted curves serve better than several steps, or a fitted pair. */
    if (search->decomposer.cases->model->n_inputs == 2 && count_scales(form) > STAGE_SLOTS)
        return false;
    if (count_scales(form) > MOST_STAGES + 2) {
        search->forms->too_long = true;
        return false;
    }

    Stages stages;
    stages_init(&stages, form, search->decomposer.cases, 0);
    form->miss = stages_miss(&stages, search->checks);
    form->crowding = stages_crowding(&stages);
    return isfinite(form->miss);
}

/* An equation solved for another variable mostly gives the same stages again. */
static bool is_same(const StagedForm *a, const StagedForm *b)
{
    const bool curved = a->crowding == 0;
    return fabs(cost_of(a) - cost_of(b)) < 1e-6 && fabs(a->crowding - b->crowding) < 1e-6 &&
           fabs(a->miss - b->miss) <= (curved ? 0 : 1e-9);
}

/* Takes both sides. */
static void offer(FormSearch *search, Quantity *left, Quantity *right)
{
    StagedForm form = {.left = left, .right = right};
    GArray *items = search->forms->items;
    bool keep = passes(search, &form);
    guint place = 0;
    for (; keep && place < items->len; place++) {
        const StagedForm *other = &g_array_index(items, StagedForm, place);
        if (cost_of(other) > cost_of(&form) + 1e-6)
            break;
        keep = !is_same(other, &form);
    }
    if (keep)
        g_array_insert_val(items, place, form);
    else
        form_clear(&form);
}

/* `left` is in CORE_NAME. */
static void offer_equation(FormSearch *search, const Expr *left, const Expr *right)
{
    if (is_done(search))
        return;
    Quantity *quantity = decompose_expr(&search->decomposer, right);
    g_autoptr(Function) of_core = expr_function_of(left, CORE_NAME);
    Function *measure = function_compose(of_core, search->core_of);
    offer(search, quantity_measure(search->decomposer.cases->model, search->alone, measure),
          quantity);
}

/* The weights of operands that hold several variables, each once. */
static size_t list_weights(const FormSearch *search, const Expr *expr, Join join, double *weights)
{
    double constant;
    g_autoptr(GArray) operands = algebra_split(search->decomposer.cases, expr, join, &constant);
    size_t count = 0;
    for (size_t i = 0; i < operands->len && count < MOST_TRANSFORMS; i++) {
        const AlgebraOperand *operand = operand_at(operands, i);
        const bool wanted =
            join == JOIN_SUM ? expr_is_call(operand->base, "log") : fabs(operand->weight) != 1;
        bool fresh = wanted && variables_count(operand->variables) > 1;
        for (size_t j = 0; j < count; j++)
            fresh = fresh && weights[j] != fabs(operand->weight);
        if (fresh)
            weights[count++] = fabs(operand->weight);
    }
    return count;
}

/* As it stands; then under the root that frees a factor, the exponential that frees a summand, and
 * the logarithm. */
static void offer_transforms(FormSearch *search, const Expr *left, const Expr *right)
{
    offer_equation(search, left, right);
    for (Join join = JOIN_SUM; join <= JOIN_PRODUCT && !is_done(search); join++) {
        double weights[MOST_TRANSFORMS];
        const size_t count = list_weights(search, right, join, weights);
        for (size_t i = 0; i < count; i++) {
            Expr *a = algebra_weighted(left, 1 / weights[i], join);
            Expr *b = algebra_weighted(right, 1 / weights[i], join);
            g_autoptr(Expr) new_left = join == JOIN_SUM ? expr_call("exp", a) : a;
            g_autoptr(Expr) new_right = join == JOIN_SUM ? expr_call("exp", b) : b;
            offer_equation(search, new_left, new_right);
        }
    }
    g_autoptr(Expr) log_left = expr_call("log", expr_ref(left));
    g_autoptr(Expr) log_right = expr_call("log", expr_ref(right));
    double constant;
    g_autoptr(GArray) logs =
        algebra_split(search->decomposer.cases, log_right, JOIN_SUM, &constant);
    if (!expr_equal(operand_at(logs, 0)->base, log_right))
        offer_equation(search, log_left, log_right);
}

static Function *function_of_one(const FormCases *cases, const Expr *expr, size_t variable)
{
    g_autoptr(Function) function = model_bind(cases->model, expr, true, NULL);
    return function ? form_case_slice(cases->items, function, variable) : NULL;
}

/* The inverse of `outer`, on the branch where `core` lies, of `left`; or NULL. */
static Function *undo_by_search(const FormSearch *search, const Expr *outer, const Expr *core,
                                const Expr *left)
{
    const FormCases *cases = search->decomposer.cases;
    g_autoptr(Function) forward = expr_function_of(outer, CORE_NAME);
    g_autoptr(Function) inner = model_bind(cases->model, core, true, NULL);
    g_autoptr(Function) target = function_of_one(cases, left, search->alone);
    const Range reach = inner ? form_cases_range(cases, inner) : RANGE_EMPTY;
    if (!forward || !target || !(range_span(reach) > 0))
        return NULL;
    const Range branch = function_branch(forward, (Range){range_at(reach, -1), range_at(reach, 2)},
                                         range_at(reach, 0.3), 1e-3 * range_span(reach));
    g_autoptr(Function) inverse = function_inverse(forward, branch);
    return function_compose(inverse, target);
}

/* Takes `core_of`, which may be NULL. Both sides are made positive if they can be, for the sake of
 * roots and logarithms. */
static void offer_core(FormSearch *search, Function *core_of, const Expr *core)
{
    if (!core_of)
        return;
    const FormCases *cases = search->decomposer.cases;
    const Variable *variable = model_variable(cases->model, search->alone);
    g_autoptr(Expr) right = algebra_positive(cases, core);
    g_autoptr(Function) signed_core = model_bind(cases->model, right, true, NULL);
    /* Undoing a square gives its positive root, whatever the sign of the core. */
    const bool negate = signed_core && form_cases_range(cases, signed_core).min >= 0 &&
                        function_of(core_of, variable_probe(variable, 0.5)) < 0;
    g_autoptr(Expr) left = expr_name(CORE_NAME);
    search->core_of = function_affine(core_of, negate ? -1 : 1, 0);
    offer_transforms(search, left, right);
    g_clear_pointer(&search->core_of, function_unref);
    function_unref(core_of);
}

/* `left` holds one variable. Whatever `right` does to its core is moved there. */
static void offer_apart(FormSearch *search, const Expr *left, const Expr *right)
{
    const FormCases *cases = search->decomposer.cases;
    const Expr *core = inner_expression_find(cases->model, right);
    g_autoptr(Expr) equation =
        expr_binary(EXPR_EQUATION, expr_renamed(right, core, CORE_NAME), expr_ref(left));
    g_autoptr(Expr) undone = rearrange_for(equation, CORE_NAME, false);
    const guint before = search->forms->items->len;
    search->alone = variables_first(algebra_variables(cases->model, left));
    if (undone)
        offer_core(search, function_of_one(cases, undone, search->alone), core);
    if (core != right && search->forms->items->len == before)
        offer_core(search, undo_by_search(search, equation->args[0], core, left), core);
    if (core != right && search->forms->items->len == 0)
        offer_core(search, function_of_one(cases, left, search->alone), right);
}

/* f₁(result) g₁ + f₂(result) g₂ + f₃(result) g₃ = 0 joins g₁/g₃ and g₂/g₃ to a curved result. */
static void offer_curved_result(FormSearch *search, const Expr *equation)
{
    const FormCases *cases = search->decomposer.cases;
    const Model *model = cases->model;
    g_autoptr(GPtrArray) parts = rearrange_products(equation, model->results[0].variable.name);
    for (size_t first = 0; first < 3 && parts->len == 6 && !is_done(search); first++) {
        HomogeneousCurve curve = {.along = {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}}};
        Quantity *ratios[2];
        for (size_t i = 0; i < 3; i++) {
            const size_t at = 2 * ((first + i) % 3), last = 2 * ((first + 2) % 3);
            curve.measures[i] = function_of_one(cases, parts->pdata[at], model->n_inputs);
            g_autoptr(Expr) ratio = expr_binary(EXPR_DIVIDE, expr_ref(parts->pdata[at + 1]),
                                                expr_ref(parts->pdata[last + 1]));
            if (i < 2)
                ratios[i] = decompose_expr(&search->decomposer, ratio);
        }
        offer(search, ratios[1],
              quantity_joined(QUANTITY_STEP, ratios[0],
                              quantity_curve(model, model->n_inputs, curve)));
    }
}

static void offer_terms(FormSearch *search)
{
    const Model *model = search->decomposer.cases->model;
    Quantity *sum = decompose_term(&search->decomposer, &model->terms[0]);
    for (size_t i = 1; i < model->n_terms; i++)
        sum = quantity_joined(QUANTITY_SUM, sum,
                              decompose_term(&search->decomposer, &model->terms[i]));
    offer(search, quantity_measure(model, model->n_inputs, function_ref(model->results[0].to_sum)),
          quantity_then(sum, mobius_affine(1, model->constant)));
}

/* `formula` may be NULL. */
static void offer_rearrangements(FormSearch *search, const Expr *equation, const Expr *formula)
{
    const Model *model = search->decomposer.cases->model;
    g_autoptr(Expr) result = expr_name(model->results[0].variable.name);
    if (formula)
        offer_apart(search, result, formula);
    for (size_t i = 0; i <= model->n_inputs && !is_done(search); i++) {
        const Variable *variable = model_variable(model, i == 0 ? model->n_inputs : i - 1);
        const bool skip = variable_is_discrete(variable) || !expr_uses(equation, variable->name) ||
                          (i == 0 && formula);
        g_autoptr(Expr) apart = skip ? NULL : rearrange_apart(equation, variable->name);
        if (apart && algebra_variables(model, apart->args[0]))
            offer_apart(search, apart->args[0], apart->args[1]);
        if (i == 0)
            offer_curved_result(search, equation);
        /* Fits take time, and those of a pair that holds the result are seldom the better. */
        if (search->decomposer.tolerance > 0 && search->decomposer.n_fits > 0 && best_of(search))
            break;
    }
}

/* Whether an input cancels, as ω does from (1 + ω)/(k + ω) where k is 1. */
static bool is_idle(const Model *model, size_t input)
{
    const double least = 1e-9 * range_span(model->results[0].variable.range);
    double values[MOST_VARIABLES];
    for (size_t i = 0; sample_or_boundary_case(model, i, tuning.checks, ALL_BOUNDARY_CASES, values);
         i++) {
        const double before = model_uncapped(model, values);
        values[input] = variable_probe(&model->inputs[input], (double)(i % 2));
        const double after = model_uncapped(model, values);
        if (fabs(after - before) > least || isnan(after) != isnan(before))
            return false;
    }
    return true;
}

static void offer_equation_holding(FormSearch *search, Variables held)
{
    const FormCases *cases = search->decomposer.cases;
    const Model *model = cases->model;
    Expr *const *sides = model->relation->args;
    g_autoptr(Expr) whole = expr_binary(EXPR_EQUATION, expr_ref(sides[0]), expr_ref(sides[1]));
    g_autoptr(Expr) equation = algebra_hold(model, whole, held, cases->items);
    g_autoptr(Expr) formula =
        model->formula ? algebra_hold(model, model->formula, held, cases->items) : NULL;
    offer_rearrangements(search, equation, formula);
}

Forms forms_find(const FormCases *cases)
{
    const Model *model = cases->model;
    Forms forms = {.items = ARRAY_OWNING(StagedForm, form_clear)};
    g_autoptr(FormCases) checks = form_cases_new(model, 1, tuning.checks);
    Variables idle = 0;
    for (size_t i = 0; i < model->n_inputs && model->relation; i++)
        idle |= (Variables)is_idle(model, i) << i;
    FormSearch search = {
        .decomposer = decomposer_new(cases, tuning.most_work), .checks = checks, .forms = &forms};
    for (size_t round = 0; round < G_N_ELEMENTS(tuning.tolerances) && !is_done(&search); round++) {
        const StagedForm *best = best_of(&search);
        const bool fine =
            best && best->miss <= UNSEEN_MISS && best->crowding <= tuning.easy_crowding;
        if ((round > 0 && model->n_inputs == 2) || (round > 1 && fine) || (!best && forms.too_long))
            break;
        search.decomposer.tolerance = tuning.tolerances[round];
        if (model->relation)
            offer_equation_holding(&search, idle);
        if (model_is_additive(model) && !is_done(&search))
            offer_terms(&search);
    }
    forms.inseparable = search.decomposer.inseparable & ~(1U << model->n_inputs);
    decomposer_clear(&search.decomposer);
    return forms;
}

void forms_clear(Forms *forms)
{
    g_clear_pointer(&forms->items, g_array_unref);
}
