#include "model/sum/bridge_small_jumps.h"

#include "numeric/jumps.h"

#include <math.h>

/* Of the function's whole rise. The chart's reader judges whether the bridge is true enough. */
#define LARGEST_STEP_SHARE 0.003
enum { MOST_BRIDGES = 8, MOST_WIDENINGS = 12 };

typedef struct {
    Function *function;
    Range spans[MOST_BRIDGES];
    size_t count;
} Bridges;

static double bridged_body(const void *data, const double *x)
{
    const Bridges *bridges = data;
    for (const Range *span = bridges->spans; span < bridges->spans + bridges->count; span++)
        if (range_holds(*span, *x))
            return range_at((Range){function_of(bridges->function, span->min),
                                    function_of(bridges->function, span->max)},
                            (*x - span->min) / range_span(*span));
    return function_of(bridges->function, *x);
}

static double rise_over(const Function *function, Range span)
{
    return function_of(function, span.max) - function_of(function, span.min);
}

Function *bridge_small_jumps(Function *function, Range domain, double *departure)
{
    const double rise = rise_over(function, domain);
    g_autoptr(GArray) jumps = g_array_new(FALSE, FALSE, sizeof(Jump));
    if (isfinite(rise))
        jumps_add(jumps, function, domain, NULL, 1e-7 * fabs(rise));
    Bridges bridges = {.function = function};
    *departure = 0;
    for (size_t i = 0; i < jumps->len && bridges.count < MOST_BRIDGES; i++) {
        const Jump jump = g_array_index(jumps, Jump, i);
        const double back = -rise_over(function, (Range){jump.below, jump.above}) / rise;
        if (!(back > 0 && back < LARGEST_STEP_SHARE))
            continue;
        /* It is widened until it rises by as much as the step falls. */
        for (int n = 0; n < MOST_WIDENINGS; n++) {
            const double half = ldexp(back * range_span(domain), n - 4);
            const Range span = {jump.limit - half, jump.limit + half};
            if (rise_over(function, span) / rise >= back) {
                bridges.spans[bridges.count++] = span;
                *departure = MAX(*departure, 2 * back * fabs(rise));
                break;
            }
        }
    }
    return bridges.count == 0 ? function_ref(function)
                              : function_wrapping(function, bridged_body, 0, COPY_OF(bridges));
}
