/* The fields of a Spec, which schema.c ties to attributes and options.
 *
 * A string that was not given is NULL, a number NaN, a count 0, and a choice its first value.
 * Each `place` is the start of a message on that part: "fire.xml, line 4" or "--case". */
#pragma once

#include "base/number.h"
#include "numeric/lookup.h"
#include "spec/fit_options.h"
#include "table/formats/table_options.h"

typedef enum { ORIENTATION_ANY, ORIENTATION_PORTRAIT, ORIENTATION_LANDSCAPE } Orientation;
typedef enum { SWITCH_OPEN, SWITCH_NO, SWITCH_YES } OpenSwitch;
typedef enum { ORDER_BEST, ORDER_GIVEN } InputOrder;
typedef enum { EFFECT_ANY, EFFECT_INCREASING, EFFECT_DECREASING } Effect;
typedef enum { DIRECTION_ANY, DIRECTION_UP, DIRECTION_DOWN } Direction;
typedef enum { AXIS_ANY, AXIS_ACROSS, AXIS_UPRIGHT, AXIS_CURVES } AxisChoice;
typedef enum { SPACING_ANY, SPACING_EVEN, SPACING_LOG } Spacing;
typedef enum { LABELS_ANY, LABELS_LEFT, LABELS_RIGHT } LabelSide;
typedef enum { INTEGER_UNSAID, INTEGER_YES, INTEGER_NO } IntegerChoice;

/* The texts around a chart, which omit="..." switches off. */
typedef enum {
    PART_TITLE = 1 << 0,
    PART_KEY = 1 << 1,
    PART_EQUATION = 1 << 2,
    PART_READING_ERROR = 1 << 3,
    PART_FIT = 1 << 4,
    PART_EXAMPLES = 1 << 5,
    PART_NOTES = 1 << 6,
    PART_IMAGES = 1 << 7,
    PART_TITLE_BLOCK = 1 << 8,
} Part;

typedef struct {
    char *name, *label;
    double value;
} SpecLevel;

/* <band name="R60" min="60" max="90"/>: a named stretch of the result's scale. */
typedef struct {
    char *name;
    double min, max;
} SpecBand;

/* <lookup>: a table that is called like a function. It has either `lines` or a file. */
typedef struct {
    char *name, *lines;
    TableOptions source;
    Between between;
    Lookup *table; /* NULL for a file, until spec_read has read it */
    char *place;
} SpecLookup;

/* <image file="section.svg" width="40"/> */
typedef struct {
    char *file;
    double width_mm;
    char *place;
} SpecImage;

/* <input> or <result> */
typedef struct {
    char *name, *label, *unit, *symbol;
    double min, max;
    Effect effect;
    double width_share; /* place="0.3" */
    Direction direction;
    LabelSide labels;
    AxisChoice axis;
    Spacing spacing;
    IntegerChoice integer;
    char *each;    /* the values or levels that get a sheet each, as typed */
    GArray *ticks; /* double: values to label, given by hand */
    /* <aside>: a second scale, by a formula, by factor × value + offset, or by its unit alone */
    char *aside_unit, *aside_label;
    double aside_factor, aside_offset;
    SpecText aside_formula;
    GPtrArray *marks;  /* SpecText, never NULL */
    GPtrArray *levels; /* SpecLevel, never NULL */
    GPtrArray *bands;  /* SpecBand, never NULL */
    char *place;
} SpecVariable;

/* The attributes of <nomogram>. */
typedef struct {
    char *kind;
    char *title;
    char *page;
    Orientation orientation;
    InputOrder order;
    unsigned omit; /* Part */
    char *font;
    double font_size_pt;
    char *ink;       /* the colour of scales and text */
    char *colours;   /* of the worked cases, in turn */
    bool monochrome; /* theme="monochrome" */
    bool converts;   /* some <equation> has units="convert", which the sheet must say */
    char *language;
    OpenSwitch comma_given; /* decimal-comma="..." */
    bool decimal_comma;     /* as given, or else as the language has it */
    bool graduated_pivots;  /* pivots="graduated" */
    char *pivot_names;
    bool guides;
    bool spread;
    char *project, *reference, *revision, *date; /* the title block */
    char *place;                                 /* NULL without a chart file */
} SpecLook;

typedef struct {
    char *path; /* of the chart file, or of the table when there is none */
    SpecLook look;
    SpecText equation; /* or `data` and `model` */
    TableOptions data;
    FitOptions model;
    SpecVariable *result; /* may be NULL */
    /* Of a file with several: those before the last <equation>, and before the last <result>. They
     * are matched by name. */
    GPtrArray *earlier_equations; /* SpecText */
    GPtrArray *earlier_results;   /* SpecVariable */
    GPtrArray *inputs;            /* SpecVariable */
    GPtrArray *lets;              /* SpecText */
    GPtrArray *lookups;           /* SpecLookup */
    GPtrArray *images;            /* SpecImage */
    GPtrArray *requirements;      /* SpecText */
    GPtrArray *cases;             /* SpecText */
    GPtrArray *notes;             /* SpecText */
} Spec;

static inline bool spec_shows_note(const SpecLook *look, const SpecText *note)
{
    return note->is_caution || !(look->omit & PART_NOTES);
}
