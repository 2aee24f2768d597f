/* A real function as a value: how a Model hands a term or a link to the code that draws it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    double min, max;
} Range;

static inline double range_span(Range range)
{
    return range.max - range.min;
}

/* The value at the fraction `t` of the way up. It is exact at both ends. */
static inline double range_at(Range range, double t)
{
    return (1 - t) * range.min + t * range.max;
}

static inline Range range_between(double a, double b)
{
    return (Range){MIN(a, b), MAX(a, b)};
}

static inline Range range_including(Range range, double value)
{
    return (Range){MIN(range.min, value), MAX(range.max, value)};
}

static inline Range range_union(Range a, Range b)
{
    return (Range){MIN(a.min, b.min), MAX(a.max, b.max)};
}

/* It has its min above its max if there is nothing in both. */
static inline Range range_shared(Range a, Range b)
{
    return (Range){MAX(a.min, b.min), MIN(a.max, b.max)};
}

/* Both ends count as inside, and a NaN is outside. */
static inline bool range_holds(Range range, double value)
{
    return range.min <= value && value <= range.max;
}

/* Holds nothing: the start of a run of range_including or range_union. */
#define RANGE_EMPTY ((Range){G_MAXDOUBLE, -G_MAXDOUBLE})

/* Immutable and counted, so it can be shared between owners and threads. */
typedef struct Function Function;

/* Gives NaN outside its domain. */
typedef double FunctionBody(const void *data, const double *args);

/* `destroy` frees `data` with the last reference, and may be NULL. */
Function *function_new(FunctionBody *body, void *data, GDestroyNotify destroy);
Function *function_ref(Function *function);
void function_unref(Function *function);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Function, function_unref)

/* Gives back a new `function`, which now keeps a reference to `other`, or to up to three, for its
 * data's sake. `other` may be NULL. */
Function *function_holding(Function *function, Function *other);

/* Data for g_free to destroy. */
#define COPY_OF(value) g_memdup2(&(value), sizeof(value))

double function_at(const Function *function, const double *args);

/* Writes what a FunctionBody does, for the web page: see javascript_writer.h. */
typedef struct Script Script;
typedef void FunctionScript(const void *data, Script *script);

/* Gives back a new `function`, which can now be written out, as can its multiples and compositions.
 * Each Function that `predict` needs must be so. */
Function *function_scripted(Function *function, FunctionScript *write);

/* NULL if it has none. */
FunctionScript *function_script(const Function *function, const void **data);

/* A place at which a function changes its course too suddenly for even probes to show. */
typedef struct {
    double at;
    bool abrupt; /* a condition switches; else it is a pole, or a narrow peak or rise */
    bool alone;  /* it lies here whatever the other arguments are */
} Breakpoint;

typedef struct {
    GArray *list;    /* Breakpoint */
    size_t work;     /* spent on finding them, counted as function_cost is */
    bool incomplete; /* there are too many to find */
} Breaks;

void breaks_clear(Breaks *breaks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Breaks, breaks_clear)

/* args[free] runs over `domain`, and the others are held. */
typedef struct {
    const double *args;
    size_t free;
    Range domain;
    const Function *last; /* of `args`: gives one more argument after them; may be NULL */
} FunctionLine;

/* Adds the breaks along a line, in any order. */
typedef void FunctionBreaks(const void *data, const FunctionLine *line, Breaks *breaks);

/* A function that knows its breaks and its cost, as do its slices, multiples and compositions. */
Function *function_new_broken(FunctionBody *body, FunctionBreaks *find, size_t cost, void *data,
                              GDestroyNotify destroy);

/* A function that holds `inner`, and has its breaks. `data` is freed by g_free. */
Function *function_wrapping(Function *inner, FunctionBody *body, size_t extra_cost, void *data);

/* About how many arithmetic operations one value takes. Budgets of work are counted in these. */
size_t function_cost(const Function *function);

/* In order, and distinct. A break may lie on an end of the domain. */
Breaks function_breaks(const Function *function, const FunctionLine *line);

/* For a FunctionBreaks that passes on those of another function. */
void function_add_breaks(const Function *function, const FunctionLine *line, Breaks *breaks);

/* The function of args[free] alone, with the other arguments held. */
Function *function_slice(Function *function, const double *args, size_t count, size_t free);

/* outer(inner(...)), where `outer` has one argument. It keeps a reference to each. */
Function *function_compose(Function *outer, Function *inner);

/* The rest of this file is for functions of one argument. */

double function_of(const Function *function, double x);

/* offset + factor × function(x), or of x itself when `function` is NULL. */
Function *function_affine(Function *function, double factor, double offset);

/* The x in `domain` that gives `target`, or NaN unless the ends of the domain bracket it. */
double function_solve(const Function *function, double target, Range domain);

/* The inverse of a function that is monotone over `domain`. */
Function *function_inverse(Function *function, Range domain);

/* The same function, but level beyond `domain`. */
Function *function_within(Function *function, Range domain);

/* The place at the fraction `t` along `domain` for a search that must miss nothing: even steps,
 * blended with geometric ones where the domain spans decades. */
double function_probe(Range domain, double t);

enum { PROBES_ROUND_A_BREAK = 27 };

/* Rising doubles: the corners of `n_cells` such steps, the breaks, and places ever closer to each
 * break from both sides. */
GArray *function_probes_round(Range domain, size_t n_cells, const Breakpoint *breaks,
                              size_t n_breaks);

/* The same, for the function's own breaks. */
GArray *function_probes(const Function *function, Range domain, size_t n_cells);

/* Golden-section search for the top of sign × function, from rising `x` of which the middle one is
 * the highest. It stops early at a height above `enough`. */
double function_peak(const Function *function, double sign, const double x[3], double enough,
                     int n_steps);

/* The turns that rising `probes` show. */
GArray *function_turns_among(const Function *function, const GArray *probes);

/* The doubles, in order, strictly inside `domain`, at which the function turns back. */
GArray *function_turns(const Function *function, Range domain);

/* The least and greatest values over `domain`. */
Range function_range(const Function *function, Range domain);
