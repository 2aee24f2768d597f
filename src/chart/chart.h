/* A Chart: scales on a page, and the steps by which they are read. A construction adds those within
 * `area`; chart_finish then adds the ticks, labels and titles that every kind of chart shares.
 *
 * A construction leaves room beside each scale for its labels (labels_depth_mm) and beyond an end
 * for its title (title_block). Labels that would collide are left out. If one that is needed finds
 * no place, the page is too small, and a larger one is tried. */
#pragma once

#include "chart/occupancy.h"
#include "chart/reading_style.h"
#include "chart/scale.h"
#include "model/cases/case.h"
#include "page/paper.h"

/* An input is this long if the page allows: 25 mm, and a little for a plan that must shrink. */
#define WANTED_INPUT_MM 26.1

/* Below this width, as in one column of a journal, the words around the scales are set smaller. */
#define NARROW_SHEET_MM 125.0

/* What is to be drawn. The model, the spec and the theme must outlive any chart of it. */
typedef struct {
    const Model *model;
    const SpecLook *look;
    const GPtrArray *notes; /* SpecText: printed under the chart */
    const Theme *theme;
    GPtrArray *cases;        /* Case: those to be worked through */
    GArray *typical;         /* of an additive model, as typical_cases_new gives them; else NULL */
    const GPtrArray *images; /* Picture; may be NULL */
    const char *subtitle;    /* markup: what sets it apart among a set of sheets; may be NULL */
    bool titled_by_case;     /* the name of its one case stands in the title */
    bool page_is_offered;    /* nomo chose it, so it should leave no scale cramped */
    double spare_mm;         /* kept for the caption, besides the room for one worked case */
    size_t most_tries;       /* of a construction on one page; 0 leaves that to its own budget */
} ChartRequest;

typedef enum {
    STEP_STRAIGHTEDGE, /* through the marks on `from`, to where it meets `to` */
    STEP_RULE,         /* from the mark on from[0], along ways[0], to where it meets `to` */
    STEP_CURVE,        /* the same, to the curve of the family `to` for the case's value */
    STEP_CROSSING,     /* from both marks, along `ways`, to where they meet among the curves `to` */
    STEP_GUIDE,        /* from the mark among the curves from[0], along them to `to` */
    STEP_SCORE,        /* from a term's rows, from[0] to from[1], up to its points on `to` */
    STEP_TOTAL,        /* add the points, and find their sum on `to` */
} StepKind;

/* Parallel to an edge of the page. */
typedef enum { WAY_UPRIGHT, WAY_ACROSS } StepWay;

/* What the reader does to get from marks that are known to the next. The last step gives the main
 * result, and any others are read on the same line. */
struct Step {
    StepKind kind;
    const Scale *from[2];
    const Scale *to;
    StepWay ways[2];
};

/* A faint line that leads the eye, broken wherever it would cross a text. */
typedef struct {
    Point from, to;
} Guide;

/* An RMS error, and the same as a share of the result if that varies less; else 0. */
typedef struct {
    double error, share;
} FurtherError;

/* How well the chart reads, in the units of its main result. */
typedef struct {
    double error;                 /* RMS, when the hand slips, over typical cases */
    double rounded_error;         /* the same after rounding, if the result is rounded */
    double worst_error, worst_at; /* the same for the worst case in range, and about its result */
    double share, worst_share;    /* the two errors as shares of the result */
    double slip_share;            /* the RMS slip along the result, as a share of its length */
    double miss_mm;               /* the worst, along the result's scale, with a steady hand */
    FurtherError further[MOST_EQUATIONS]; /* of each result of several equations */
    bool nears_jump; /* some case is to be read on both sides of a jump in a curve */
} Accuracy;

typedef struct Construction Construction;
struct Chart {
    Chart *master; /* of a worked copy, which shares all that the cases do not change; else NULL */
    ChartRequest request;
    const Construction *construction;
    const char *kind; /* its name in the geometry file; shared code goes by the steps and scales */
    const ReadingStyle *style;
    Box area;  /* a layout that keeps places for titles takes them out of it */
    Box frame; /* all that lies between the title and the caption */
    /* The height of frame by which the steps and the order of the scales are chosen. It goes by the
     * paper alone, so that other words on the sheet only stretch the chart. */
    double planned_mm;

    /* The Model as its construction saw it: a counted, shallow copy without the bounds that
     * bound_scales.h adds. NULL if that is the whole. */
    Model *placed;
    bool bound_behind; /* the next bound is on the back of the main result's scale */

    GPtrArray *scales;
    GArray *steps;       /* Step, in order of use */
    double classes_y_mm; /* on a points chart, the top of the band of classes; else 0 */
    bool fitted;         /* its scales only approximate the equation, so the miss is printed */

    Occupancy *occupancy;
    GArray *guides; /* Guide */
    GArray *rules;  /* Guide, but darker: frames and hatching */
    bool hatched;   /* where requirements are broken */
    GPtrArray *isopleths;
    bool points_left_out; /* some of a worked case, for want of room beside their row */
    Accuracy accuracy;
    bool equation_left_out; /* of the caption */
    Page *page;
};

/* It has no scales yet. */
Chart *chart_new(const ChartRequest *request, const char *kind, const ReadingStyle *style,
                 Paper paper, Box frame);

/* A copy for these Cases, with no isopleths yet. It keeps `master` alive. */
Chart *chart_copy(Chart *master, GPtrArray *cases);

void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

/* These add a scale that has yet to be given its place. An input may be added more than once. */
Scale *chart_add_input(Chart *chart, size_t input);
Scale *chart_add_result(Chart *chart, size_t result);
Scale *chart_add_scale(Chart *chart, const char *name, ScaleRole role, Range range);

void chart_rename_scale(const Chart *chart, Scale *scale, const char *name);

void chart_add_step(Chart *chart, StepKind kind, const Scale *a, const Scale *b, const Scale *to);

void chart_add_guide(Chart *chart, Point from, Point to);
void chart_add_rule(Chart *chart, Point from, Point to);

static inline Scale *chart_scale(const Chart *chart, size_t index)
{
    return chart->scales->pdata[index];
}

static inline const Step *chart_step(const Chart *chart, size_t index)
{
    return &g_array_index(chart->steps, Step, index);
}

/* What a height on this page would be in the planned frame. */
static inline double chart_planned_mm(const Chart *chart, double height_mm)
{
    return height_mm + chart->planned_mm - box_height(chart->frame);
}

/* How many of the steps are numbered in the key: those of a straightedge. */
size_t chart_count_lines(const Chart *chart);

static inline bool chart_shows(const Chart *chart, Part part)
{
    return !(chart->request.look->omit & part);
}

/* Whether the rows of a fit are shown along this variable, which may be NULL. */
bool chart_shows_spread(const Chart *chart, const Variable *variable);

static inline const Model *chart_placed_model(const Chart *chart)
{
    return chart->placed ? chart->placed : chart->request.model;
}

/* Two results, the first on the left of the line and the second on its right. */
static inline bool chart_shares_last_line(const Chart *chart)
{
    return chart->style->two_sided && model_count_linked(chart_placed_model(chart)) > 1;
}

/* Of two variables on one line of an alignment chart: -1 for the left side and 1 for the right.
 * Otherwise 0. */
int chart_side_of(const Chart *chart, const Variable *variable);

/* The first scale with this role and index, or NULL. */
Scale *chart_find(const Chart *chart, ScaleRole role, size_t index);

/* What a variable's scale is even in: its part in the sum. NULL if it has none of its own. */
Function *chart_measure(const Chart *chart, const Variable *variable);

/* What is painted or written from now on belongs to this group, scale or worked case. */
void chart_begin_group(const Chart *chart, PageGroupKind kind, const char *name);
void chart_begin_scale(const Chart *chart, const Scale *scale);
void chart_begin_case(const Chart *chart, size_t index);

/* A text in the chart's type: of the size of labels, unless the style has its own. */
Block *chart_text(const Chart *chart, const char *markup, TextStyle style);

/* What a worked case is drawn with. */
Pen chart_case_pen(const Chart *chart, size_t index);
