/* Random numbers. The generator is GLib's Mersenne Twister, on which the folds and resamples that a
 * --seed gives depend. */
#pragma once

#include <glib.h>

typedef GRand Rng;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rng, g_rand_free)

static inline Rng *rng_from_seed(guint32 seed)
{
    return g_rand_new_with_seed(seed);
}

/* Each parallel task takes its own `stream`, so that it draws the same on any thread. */
static inline Rng *rng_new(guint32 seed, size_t stream)
{
    return g_rand_new_with_seed_array((const guint32[]){seed, (guint32)stream}, 2);
}

static inline guint32 rng_bits(Rng *rng)
{
    return g_rand_int(rng);
}

/* From 0 to count - 1, for a count far below 2³². */
static inline size_t rng_below(Rng *rng, size_t count)
{
    return rng_bits(rng) % MAX((guint32)count, 1);
}

/* From 0 up to, but never, 1. */
static inline double rng_fraction(Rng *rng)
{
    return g_rand_double(rng);
}

/* The same in 32 bits, which takes one draw where that takes two. */
static inline double rng_coarse_fraction(Rng *rng)
{
    return rng_bits(rng) * 0x1p-32;
}

static inline double rng_between(Rng *rng, double min, double max)
{
    return g_rand_double_range(rng, min, max);
}

/* Swaps one of the items into first place: a step of the Fisher-Yates shuffle. */
static inline void rng_draw(Rng *rng, size_t *items, size_t count)
{
    size_t *drawn = items + rng_below(rng, count);
    const size_t item = *drawn;
    *drawn = items[0];
    items[0] = item;
}

/* 0 to count - 1, shuffled. */
static inline size_t *rng_order(Rng *rng, size_t count)
{
    size_t *order = g_new(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    for (size_t i = 0; i < count; i++)
        rng_draw(rng, order + i, count - i);
    return order;
}

/* A fraction that depends on `key` alone, for a series that is read in any order. The hash is the
 * finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline double hashed_fraction(guint64 key)
{
    guint64 bits = (key + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return (double)((bits ^ (bits >> 31)) >> 11) * 0x1p-53;
}

/* That series, read in order. Staged charts are placed by it, so an Rng would move them all. */
static inline double hashed_next(guint64 *key)
{
    return hashed_fraction((*key)++);
}

static inline size_t hashed_next_below(guint64 *key, size_t count)
{
    return (size_t)(hashed_next(key) * (double)count);
}
