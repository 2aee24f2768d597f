#include "chart/labels/curve_labels.h"

#include "base/translated_phrases.h"
#include "chart/curve_family.h"
#include "chart/labels/scale_titles.h"
#include "chart/labels/tick_labels.h"

#define PLACE_STEP_MM 1.5
#define AIR_MM 0.45
#define NEAR_MM 1.2
enum { FEWEST_LABELS = 3 };

/* What a place costs a label. One on another labelled curve would be taken for that curve's. */
static const struct {
    double on_major, near_major, on_minor, on_hatch, beside, per_mm_from_last, per_mm_cramped;
    double title_inward; /* for a panel's width from a corner, where curves matter least */
    double title_word_broken;
} costs = {.on_major = 10,
           .near_major = 1.2,
           .on_minor = 0.8,
           .on_hatch = 0.1,
           .beside = 2.5,
           .per_mm_from_last = 0.06,
           .per_mm_cramped = 0.3,
           .title_inward = 60,
           .title_word_broken = 200};

/* For covering the curves whose value is not `own`. */
static double covering_cost(const Scale *family, Box box, double own, double limit)
{
    double cost = 0;
    for (size_t i = 0; i < family->curves->len && cost < limit; i++) {
        const FamilyCurve *curve = family_curve(family, i);
        const bool major = curve->mark.rank == TICK_MAJOR;
        if (curve->mark.value == own || !curve_enters(curve, box_grown(box, major * NEAR_MM)))
            continue;
        cost += !major                     ? costs.on_minor
                : curve_enters(curve, box) ? costs.on_major
                                           : costs.near_major;
    }
    return cost;
}

static bool covers_a_curve(const Scale *family, Box box, double own)
{
    for (size_t i = 0; i < family->curves->len; i++)
        if (family_curve(family, i)->mark.value != own &&
            curve_enters(family_curve(family, i), box))
            return true;
    return false;
}

typedef struct {
    Point centre;
    double cost;
    Point on; /* the point of its curve that it stands for */
} LabelPlace;

static Box box_at(const Block *block, Point centre)
{
    return box_moved(block->metrics.ink, point_minus(centre, box_centre(block->metrics.ink)));
}

static void consider(const Chart *chart, const Scale *family, const Block *block, double own,
                     LabelPlace place, LabelPlace *best)
{
    const Box box = box_grown(box_at(block, place.centre), AIR_MM);
    if (place.cost >= best->cost || !box_holds(family->panel, box))
        return;
    const Box panel = family->panel;
    const double edge_mm = MIN(MIN(box.left - panel.left, panel.right - box.right),
                               MIN(box.top - panel.top, panel.bottom - box.bottom));
    place.cost += costs.per_mm_cramped * MAX(2 - edge_mm, 0);
    place.cost += covering_cost(
        family,
        box_union(box, box_grown((Box){place.on.x, place.on.y, place.on.x, place.on.y}, AIR_MM)),
        own, best->cost - place.cost);
    for (size_t i = 0; i < chart->rules->len && isnan(own) && place.cost < best->cost; i++) {
        const Guide *hatch = &g_array_index(chart->rules, Guide, i);
        place.cost += costs.on_hatch * line_enters_box(hatch->from, hatch->to, box);
    }
    /* Beside its own curve and on any other, it would be taken for that one's. */
    if (place.cost < best->cost && point_distance(place.on, place.centre) > 0 &&
        covers_a_curve(family, box, own))
        return;
    if (place.cost < best->cost && occupancy_is_free(chart->occupancy, box))
        *best = place;
}

/* On the curve or just beside it, and near to `wanted`, so that the labels form a row. */
static LabelPlace best_place(const Chart *chart, const Scale *family, const FamilyCurve *curve,
                             const Block *block, Point wanted)
{
    const Point *path = &g_array_index(curve->path, Point, 0);
    const Box ink = block->metrics.ink;
    LabelPlace best = {.cost = INFINITY};
    double ahead_mm = 0;
    for (size_t i = 1; i < curve->path->len; i++) {
        const double length_mm = point_distance(path[i - 1], path[i]);
        const Point along = point_towards(path[i - 1], path[i]), side = {-along.y, along.x};
        const double clear_mm =
            (fabs(side.x) * box_width(ink) + fabs(side.y) * box_height(ink)) / 2 + 0.55;
        int step = 0;
        for (; ahead_mm + step * PLACE_STEP_MM < length_mm; step++) {
            const Point on = point_moved(path[i - 1], along, ahead_mm + step * PLACE_STEP_MM);
            const double cost = costs.per_mm_from_last * point_distance(on, wanted);
            for (int way = -1; way <= 1; way++)
                consider(chart, family, block, curve->mark.value,
                         (LabelPlace){point_moved(on, side, way * clear_mm),
                                      cost + (way ? costs.beside : 0), on},
                         &best);
        }
        ahead_mm += step * PLACE_STEP_MM - length_mm;
    }
    return best;
}

static Block *label_of_curve(const Chart *chart, const Scale *family, const FamilyCurve *curve)
{
    static const char *const signs[] = {[CURVE_AT] = "",
                                        [CURVE_UP_TO] = "≤",
                                        [CURVE_FROM] = "≥",
                                        [CURVE_BELOW] = "<",
                                        [CURVE_ABOVE] = ">"};
    if (scale_has_levels(family))
        return label_of_level(chart, family->variable, (size_t)curve->mark.value, (TextStyle){0});
    Graduation mark = curve->mark;
    if (curve->reach != CURVE_AT)
        mark.value = number_round_places(mark.value, mark.decimals);
    g_autofree char *text = g_strconcat(
        signs[curve->reach],
        graduation_label(&mark, family->exponent, chart->request.theme->decimal).text, NULL);
    return label_block(chart, text, (TextStyle){0});
}

static void put(const Chart *chart, Block *block, Point centre)
{
    occupancy_put(chart->occupancy, block, point_minus(centre, box_centre(block->metrics.ink)),
                  chart->request.theme->ink);
}

static void label_curve(const Chart *chart, FamilyCurve *curve, Block *block, LabelPlace place)
{
    put(chart, block, place.centre);
    curve->label = g_strdup(block->plain);
}

/* Labels one of the curves from `first` to before `end`, which have one value. `row` is where the
 * label is wanted, and moves to where it went. */
static bool label_value(const Chart *chart, const Scale *family, size_t first, size_t end,
                        bool needed, Point *row)
{
    g_autoptr(Block) block = label_of_curve(chart, family, family_curve(family, first));
    bool labelled = false;
    /* Only if no piece has a clear place does the least bad one do. */
    FamilyCurve *spare = NULL;
    LabelPlace spare_place = {.cost = INFINITY};
    for (size_t i = first; i < end; i++) {
        FamilyCurve *curve = family_curve(family, i);
        const LabelPlace place = best_place(chart, family, curve, block, *row);
        if (place.cost - costs.per_mm_from_last * point_distance(place.centre, *row) <
            costs.on_major) {
            label_curve(chart, curve, block, place);
            *row = labelled ? *row : place.centre;
            labelled = true;
        } else if (place.cost < spare_place.cost) {
            spare = curve, spare_place = place;
        }
    }
    if (labelled || !needed || !spare)
        return labelled;
    label_curve(chart, spare, block, spare_place);
    *row = spare_place.centre;
    return true;
}

/* Where the title covers least, and a corner if that will do. */
static bool place_title(const Chart *chart, const Scale *family)
{
    enum { STEPS = 12 };
    static const double wrap_shares[] = {0.45, 0.8};
    const Box panel = box_grown(family->panel, -2.5 - AIR_MM);
    g_autoptr(Block) chosen = NULL;
    LabelPlace best = {.cost = INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(wrap_shares); i++) {
        const double wrap_mm = wrap_shares[i] * box_width(panel);
        g_autofree char *heading = family->heading ? phrase_markup(family->heading, NULL) : NULL;
        g_autoptr(Block) block =
            heading ? block_new(chart->request.theme->typesetter, heading,
                                (TextStyle){titles_size_pt(chart), wrap_mm, ALIGN_CENTRE, false})
                    : title_block(chart, family->variable, wrap_mm, ALIGN_CENTRE);
        const Point half = {box_width(block->metrics.ink) / 2, box_height(block->metrics.ink) / 2};
        const double before = best.cost;
        for (int place = 0; place < (STEPS + 1) * (STEPS + 1); place++) {
            const int row = place / (STEPS + 1);
            const double x = (double)(place % (STEPS + 1)) / STEPS, y = (double)row / STEPS;
            const Point centre = {range_at((Range){panel.left + half.x, panel.right - half.x}, x),
                                  range_at((Range){panel.top + half.y, panel.bottom - half.y}, y)};
            consider(chart, family, block, NAN,
                     (LabelPlace){centre,
                                  costs.title_inward * (MIN(x, 1.01 - x) + MIN(y, 1.02 - y)) +
                                      costs.title_word_broken * block->metrics.word_broken,
                                  centre},
                     &best);
        }
        if (best.cost < before) {
            g_clear_pointer(&chosen, block_unref);
            chosen = g_steal_pointer(&block);
        }
    }
    if (chosen)
        put(chart, chosen, best.centre);
    return chosen != NULL;
}

/* The nearest other value that has a curve, downward or upward; or NaN. */
static double neighbour(const Scale *family, size_t index, int way)
{
    const double own = family_curve(family, index)->mark.value;
    for (size_t i = index; i < family->curves->len; i += (size_t)way)
        if (family_curve(family, i)->mark.value != own)
            return family_curve(family, i)->mark.value;
    return NAN;
}

/* The reader counts unlabelled curves in even steps from a label, and so needs one at each end, and
 * wherever the step changes. */
static bool needs_label(const Scale *family, size_t index)
{
    const FamilyCurve *curve = family_curve(family, index);
    const double below = curve->mark.value - neighbour(family, index, -1),
                 above = neighbour(family, index, 1) - curve->mark.value;
    return scale_has_levels(family) || curve->reach != CURVE_AT ||
           !(fabs(above / below - 1) < 1e-3);
}

static void make_major(FamilyCurve *curve)
{
    if (curve->mark.rank != TICK_MAJOR)
        curve->mark.decimals = number_decimals(curve->mark.value);
    curve->mark.rank = TICK_MAJOR;
}

bool curve_labels_place(Chart *chart, const Scale *family, GError **error)
{
    chart_begin_scale(chart, family);
    if (!family->variable)
        return !family->heading || place_title(chart, family) ||
               FAIL(error, ERROR_NO_ROOM, "there is no room for the title of a panel");
    if (!place_title(chart, family))
        return FAIL(error, ERROR_NO_ROOM, "there is no room for the title of '%s'", family->name);
    const size_t count = family->curves->len, values = curves_count_values(family);
    size_t labelled = 0;
    Point row = family->label_start;
    for (size_t first = 0, end = 0; first < count; first = end) {
        const FamilyCurve *curve = family_curve(family, first);
        end = curves_end_of_value(family, first);
        /* A flat stretch at an end has one label, on its inner curve. */
        const bool is_inner = first > 0 && end < count;
        for (size_t i = first; i < end && is_inner && needs_label(family, first); i++)
            make_major(family_curve(family, i));
        if (curve->mark.rank == TICK_MAJOR)
            labelled += label_value(chart, family, first, end, needs_label(family, first), &row);
    }
    /* However close the curves lie, one between the ends has a label. */
    for (size_t i = count / 2; i + 1 < count && labelled < MIN(values, FEWEST_LABELS); i++)
        if (!family_curve(family, i)->label &&
            family_curve(family, i - 1)->mark.value != family_curve(family, i)->mark.value) {
            make_major(family_curve(family, i));
            labelled += label_value(chart, family, i, i + 1, true, &row);
        }
    /* A heavy curve with no label would be taken for its neighbour. */
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool has_label = false;
        for (end = first; end < curves_end_of_value(family, first); end++)
            has_label |= family_curve(family, end)->label != NULL;
        for (size_t i = first; i < end && !has_label; i++)
            family_curve(family, i)->mark.rank = TICK_MINOR;
    }
    return labelled >= (scale_has_levels(family) ? values : MIN(values, FEWEST_LABELS)) ||
           FAIL(error, ERROR_NO_ROOM, "there is no room for the labels of '%s'", family->name);
}
