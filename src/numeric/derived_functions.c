/* The functions of function.h that are made from others: compositions, slices, multiples and
 * inverses. */
#include "numeric/function.h"
#include "numeric/javascript_writer.h"

#include <string.h>

enum { MOST_STACKED_ARGS = 65 };

typedef struct {
    Function *outer, *inner;
} Composition;

static double composition_body(const void *data, const double *args)
{
    const Composition *composition = data;
    return function_of(composition->outer, function_at(composition->inner, args));
}

static void composition_script(const void *data, Script *script)
{
    const Composition *composition = data;
    script_write(script, "%f([%f(x)])", composition->outer, composition->inner);
}

Function *function_compose(Function *outer, Function *inner)
{
    const Composition composition = {outer, inner};
    Function *whole =
        function_wrapping(inner, composition_body, function_cost(outer), COPY_OF(composition));
    return function_scripted(function_holding(whole, outer), composition_script);
}

typedef struct {
    Function *inner;
    size_t count, free;
    double numbers[];
} HeldArguments;

static double slice_body(const void *data, const double *x)
{
    const HeldArguments *slice = data;
    double stacked[MOST_STACKED_ARGS];
    g_autofree double *heaped =
        slice->count > MOST_STACKED_ARGS ? g_new(double, slice->count) : NULL;
    double *args = heaped ? heaped : stacked;
    memcpy(args, slice->numbers, slice->count * sizeof *args);
    args[slice->free] = *x;
    return function_at(slice->inner, args);
}

static void slice_breaks(const void *data, const FunctionLine *line, Breaks *breaks)
{
    const HeldArguments *slice = data;
    function_add_breaks(slice->inner,
                        &(FunctionLine){slice->numbers, slice->free, line->domain, NULL}, breaks);
}

static void slice_script(const void *data, Script *script)
{
    const HeldArguments *slice = data;
    script_write(script, "{const v=[...%v];v[%u]=x[0];return %f(v)}", slice->numbers, slice->count,
                 slice->free, slice->inner);
}

Function *function_slice(Function *function, const double *args, size_t count, size_t free)
{
    HeldArguments *slice = g_malloc(sizeof *slice + count * sizeof *args);
    *slice = (HeldArguments){function, count, free};
    memcpy(slice->numbers, args, count * sizeof *args);
    Function *sliced =
        function_new_broken(slice_body, slice_breaks, function_cost(function), slice, g_free);
    return function_scripted(function_holding(sliced, function), slice_script);
}

typedef struct {
    Function *inner;
    double factor, offset;
} Multiple;

static double affine_body(const void *data, const double *x)
{
    const Multiple *affine = data;
    return affine->offset + affine->factor * (affine->inner ? function_at(affine->inner, x) : *x);
}

static void affine_script(const void *data, Script *script)
{
    const Multiple *affine = data;
    script_write(script, affine->inner ? "%n+%n*%f(x)" : "%n+%n*x[0]", affine->offset,
                 affine->factor, affine->inner);
}

Function *function_affine(Function *function, double factor, double offset)
{
    const Multiple affine = {function, factor, offset};
    return function_scripted(function_wrapping(function, affine_body, 0, COPY_OF(affine)),
                             affine_script);
}

typedef struct {
    Function *function;
    Range domain;
} Restriction;

static double inverse_body(const void *data, const double *y)
{
    const Restriction *own = data;
    return function_solve(own->function, *y, own->domain);
}

Function *function_inverse(Function *function, Range domain)
{
    const Restriction own = {function, domain};
    return function_holding(
        function_new_broken(inverse_body, NULL, function_cost(function), COPY_OF(own), g_free),
        function);
}

static double within_body(const void *data, const double *x)
{
    const Restriction *own = data;
    return function_of(own->function, CLAMP(*x, own->domain.min, own->domain.max));
}

Function *function_within(Function *function, Range domain)
{
    const Restriction own = {function, domain};
    return function_wrapping(function, within_body, 0, COPY_OF(own));
}
