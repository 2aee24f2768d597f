/* Points and boxes, in mm from the top left of the page. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#define MM_PER_PT (25.4 / 72)

typedef struct {
    double x, y;
} Point;

typedef struct {
    double left, top, right, bottom;
} Box;

static inline Point point_minus(Point a, Point b)
{
    return (Point){a.x - b.x, a.y - b.y};
}

/* `from`, moved by `times` the vector `by`. */
static inline Point point_moved(Point from, Point by, double times)
{
    return (Point){from.x + times * by.x, from.y + times * by.y};
}

static inline Point point_scaled(Point vector, double times)
{
    return (Point){vector.x * times, vector.y * times};
}

static inline Point point_turned(Point vector, double angle)
{
    return (Point){vector.x * cos(angle) - vector.y * sin(angle),
                   vector.x * sin(angle) + vector.y * cos(angle)};
}

static inline Point point_between(Point a, Point b, double t)
{
    return point_moved(a, point_minus(b, a), t);
}

static inline double point_dot(Point a, Point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline double point_cross(Point a, Point b)
{
    return a.x * b.y - a.y * b.x;
}

static inline double point_distance(Point a, Point b)
{
    const Point apart = point_minus(a, b);
    return sqrt(point_dot(apart, apart));
}

/* The unit vector from one point towards another. */
static inline Point point_towards(Point from, Point to)
{
    return point_moved((Point){0, 0}, point_minus(to, from), 1 / point_distance(from, to));
}

static inline double box_width(Box box)
{
    return box.right - box.left;
}

static inline double box_height(Box box)
{
    return box.bottom - box.top;
}

static inline Point box_centre(Box box)
{
    return (Point){(box.left + box.right) / 2, (box.top + box.bottom) / 2};
}

/* The point of a box that is nearest to another point. */
static inline Point box_nearest(Box box, Point point)
{
    return (Point){fmin(fmax(point.x, box.left), box.right),
                   fmin(fmax(point.y, box.top), box.bottom)};
}

static inline double box_distance(Box box, Point point)
{
    return point_distance(point, box_nearest(box, point));
}

static inline Box box_around(Point a, Point b)
{
    return (Box){fmin(a.x, b.x), fmin(a.y, b.y), fmax(a.x, b.x), fmax(a.y, b.y)};
}

static inline Box box_union(Box a, Box b)
{
    return (Box){fmin(a.left, b.left), fmin(a.top, b.top), fmax(a.right, b.right),
                 fmax(a.bottom, b.bottom)};
}

static inline Box box_moved(Box box, Point by)
{
    return (Box){box.left + by.x, box.top + by.y, box.right + by.x, box.bottom + by.y};
}

static inline Box box_grown(Box box, double by)
{
    return (Box){box.left - by, box.top - by, box.right + by, box.bottom + by};
}

static inline bool box_overlaps(Box a, Box b)
{
    return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

static inline bool box_holds(Box outer, Box inner)
{
    return outer.left <= inner.left && inner.right <= outer.right && outer.top <= inner.top &&
           inner.bottom <= outer.bottom;
}

/* The part of a line that lies in a box, as fractions of its length; none unless enter < leave. */
typedef struct {
    double enter, leave;
} Passage;

/* Liang and Barsky's clipping, for a line whose bounds overlap the box. */
static inline Passage box_passage(Box box, Point from, Point to)
{
    const double starts[] = {from.x, from.y}, runs[] = {to.x - from.x, to.y - from.y};
    const double lows[] = {box.left, box.top}, highs[] = {box.right, box.bottom};
    Passage passage = {0, 1};
    for (size_t axis = 0; axis < 2; axis++) {
        if (runs[axis] == 0)
            continue;
        const double a = (lows[axis] - starts[axis]) / runs[axis];
        const double b = (highs[axis] - starts[axis]) / runs[axis];
        passage.enter = MAX(passage.enter, MIN(a, b));
        passage.leave = MIN(passage.leave, MAX(a, b));
    }
    return passage;
}
