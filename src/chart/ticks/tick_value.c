#include "chart/ticks/tick_value.h"

/* A share of a value that is taken for the noise of arithmetic, as in 10.000000000000002. */
#define NOISE 5e-10

/* The decimals of the step between labels, if it has as many all along the scale; else G_MININT.
 * An end is seldom round, so it sets no example. */
static int common_decimals(const GArray *ticks)
{
    int most = G_MININT, fewest = G_MAXINT, previous = G_MAXINT;
    double before = NAN;
    for (size_t i = 1; i + 1 < ticks->len; i++) {
        const Graduation *tick = &g_array_index(ticks, Graduation, i);
        if (tick->rank != TICK_MAJOR)
            continue;
        /* Whole decades have no step in common. */
        if (before > 0 && tick->value > 9.9 * before)
            return G_MININT;
        before = tick->value;
        const int own = tick->value == 0 ? G_MININT : number_decimals(tick->value);
        most = MAX(most, own);
        fewest = MIN(fewest, MAX(own, previous));
        previous = own;
    }
    return fewest < most ? G_MININT : most;
}

/* Either all labels are padded with zeros (0.8, 0.9, 1.0) or none is (0.01, 0.1, 0.15, 0.2). */
static void agree_decimals(GArray *ticks)
{
    const int common = common_decimals(ticks);
    const double span = g_array_index(ticks, Graduation, ticks->len - 1).value -
                        g_array_index(ticks, Graduation, 0).value;
    for (size_t i = 0; i < ticks->len; i++) {
        Graduation *tick = &g_array_index(ticks, Graduation, i);
        const bool is_end = i == 0 || i + 1 == ticks->len;
        if (tick->rank == TICK_MAJOR)
            tick->decimals =
                MAX(is_end ? graduation_decimals(tick->value, span) : number_decimals(tick->value),
                    common);
    }
}

/* If some labels would be too long in full, their neighbours take a power of ten as well. */
static void agree_powers(GArray *ticks, int shift)
{
    Graduation *all = &g_array_index(ticks, Graduation, 0);
    bool tiny = false, huge = false;
    for (size_t i = 0; i < ticks->len; i++) {
        const int exponent = number_exponent(number_decimal(all[i].value, -shift));
        tiny = tiny || (all[i].rank == TICK_MAJOR && exponent < -5);
        huge = huge || (all[i].rank == TICK_MAJOR && exponent > 6);
    }
    for (size_t i = 0; i < ticks->len; i++) {
        const int exponent = number_exponent(number_decimal(all[i].value, -shift));
        all[i].with_power = (tiny && exponent < -2) || (huge && exponent > 3);
    }
}

int ticks_exponent(Range range)
{
    const double largest = MAX(fabs(range.min), fabs(range.max));
    const double smallest = MIN(fabs(range.min), fabs(range.max));
    const bool spans_decades = (range.min > 0 || range.max < 0) && largest > 30 * smallest;
    const int exponent = number_exponent(largest);
    if (spans_decades || (exponent < 6 && exponent > -4))
        return 0;
    return 3 * (int)floor(exponent / 3.0);
}

Numeral graduation_label(const Graduation *graduation, int exponent, DecimalMark mark)
{
    const double rounded = number_round_places(graduation->value, graduation->decimals);
    const double shown = number_decimal(rounded, -exponent);
    const Numeral numeral =
        graduation->with_power
            ? number_typeset_scientific(shown, 15, mark)
            : number_typeset_fixed(shown, shown == 0 ? 0 : MAX(graduation->decimals + exponent, 0),
                                   mark);
    if (fabs(rounded - graduation->value) <= NOISE * fabs(rounded))
        return numeral;
    Numeral near = {"≈"};
    g_strlcat(near.text, numeral.text, sizeof near.text);
    return near;
}

int graduation_decimals(double value, double span)
{
    enum { MOST_DIGITS = 7, SHORT_DIGITS = 4 };
    const int of_span = 3 - number_exponent(span), first = -number_exponent(value);
    const double whole = number_round_places(value, MAX(first + MOST_DIGITS - 1, of_span));
    return number_decimals(
        fabs(whole - value) <= NOISE * fabs(whole)
            ? whole
            : number_round_places(value, MAX(first + SHORT_DIGITS - 1, of_span)));
}

void graduations_agree(GArray *graduations, int exponent)
{
    agree_decimals(graduations);
    agree_powers(graduations, exponent);
}
