#include "layout/staged/forms/operation_tree.h"
#include "layout/staged/forms/forms_tuning.h"

static Quantity *quantity_new(QuantityKind kind)
{
    Quantity *quantity = g_rc_box_new0(Quantity);
    quantity->kind = kind;
    quantity->children = g_ptr_array_new_with_free_func((GDestroyNotify)quantity_unref);
    quantity->outer = mobius_affine(1, 0);
    return quantity;
}

static void quantity_clear(void *data)
{
    Quantity *quantity = data;
    homogeneous_clear(&quantity->curve);
    g_ptr_array_unref(quantity->children);
}

Quantity *quantity_ref(const Quantity *quantity)
{
    return quantity ? g_rc_box_acquire((Quantity *)quantity) : NULL;
}

void quantity_unref(Quantity *quantity)
{
    if (quantity)
        g_rc_box_release_full(quantity, quantity_clear);
}

Quantity *quantity_curve(const Model *model, size_t variable, HomogeneousCurve curve)
{
    Quantity *quantity = quantity_new(QUANTITY_CURVE);
    quantity->variable = variable;
    quantity->curve = curve;
    quantity->n_scales = 1;
    quantity->n_results = variable == model->n_inputs;
    return quantity;
}

Quantity *quantity_measure(const Model *model, size_t variable, Function *measure)
{
    if (!measure)
        return NULL;
    Quantity *quantity = quantity_curve(model, variable, (HomogeneousCurve){.measures = {measure}});
    quantity->kind = QUANTITY_MEASURE;
    return quantity;
}

/* A sum within a sum, or a product within a product, gives up its children. The first of them takes
 * its constant. */
static void adopt(Quantity *quantity, Quantity *child)
{
    const Mobius outer = child->outer;
    const bool sum = quantity->kind == QUANTITY_SUM;
    if (child->kind != quantity->kind || quantity->kind == QUANTITY_STEP || outer.c != 0 ||
        (!sum && outer.b != 0))
        g_ptr_array_add(quantity->children, quantity_ref(child));
    else
        for (size_t i = 0; i < child->children->len; i++) {
            const Mobius share = i == 0 ? outer : mobius_affine(sum ? outer.a / outer.d : 1, 0);
            g_ptr_array_add(quantity->children,
                            quantity_then(quantity_ref(quantity_child(child, i)), share));
        }
    quantity->n_scales += child->n_scales;
    quantity->n_fitted += child->n_fitted;
    quantity->n_results += child->n_results;
}

Quantity *quantity_joined(QuantityKind kind, Quantity *first, Quantity *second)
{
    Quantity *quantity = first && second ? quantity_new(kind) : NULL;
    if (quantity) {
        adopt(quantity, first);
        adopt(quantity, second);
    }
    quantity_unref(first);
    quantity_unref(second);
    return quantity;
}

Quantity *quantity_then(Quantity *quantity, Mobius outer)
{
    if (!quantity)
        return NULL;
    const Mobius inner = quantity->outer;
    Quantity *copy = g_rc_box_dup(sizeof *quantity, quantity);
    copy->curve = homogeneous_copy(&quantity->curve);
    g_ptr_array_ref(copy->children);
    copy->outer =
        (Mobius){outer.a * inner.a + outer.b * inner.c, outer.a * inner.b + outer.b * inner.d,
                 outer.c * inner.a + outer.d * inner.c, outer.c * inner.b + outer.d * inner.d};
    quantity_unref(quantity);
    return copy;
}

double quantity_cost(const Quantity *quantity)
{
    return (double)quantity->n_scales + tuning.fitted_step * (double)quantity->n_fitted +
           tuning.second_result * (double)(MAX(quantity->n_results, 1) - 1);
}

Quantity *quantity_simpler(Quantity *first, Quantity *second)
{
    const bool keep = !second || (first && quantity_cost(first) <= quantity_cost(second));
    quantity_unref(keep ? second : first);
    return keep ? first : second;
}

static Triple point_of(const Quantity *quantity, const double *values)
{
    return quantity->kind == QUANTITY_CURVE
               ? homogeneous_at(&quantity->curve, values[quantity->variable])
               : (Triple){0, quantity_value(quantity, values), 1};
}

double quantity_value(const Quantity *quantity, const double *values)
{
    double value = quantity->kind == QUANTITY_PRODUCT;
    if (quantity->kind == QUANTITY_MEASURE) {
        value = function_of(quantity->curve.measures[0], values[quantity->variable]);
    } else if (quantity->kind == QUANTITY_STEP) {
        const Triple line = triple_cross(point_of(quantity_child(quantity, 0), values),
                                         point_of(quantity_child(quantity, 1), values));
        value = -line.x / line.y;
    } else {
        for (size_t i = 0; i < quantity->children->len; i++) {
            const double own = quantity_value(quantity_child(quantity, i), values);
            value = quantity->kind == QUANTITY_SUM ? value + own : value * own;
        }
    }
    return mobius_apply(quantity->outer, value);
}
