/* Sets a Document. Each element becomes one or more cuttings, which are small Pages. These flow
 * down the sheets, and are pasted up when the number of sheets is known. */
#include "page/document/document.h"
#include "page/document/document_private.h"
#include "page/document/tabular_page.h"
#include "page/maths/typeset_formula.h"

#define MARGIN_MM 18.0
#define MARGIN_SHARE 0.085 /* of the shorter side of a small page */
#define BARE_MARGIN_MM 4.0 /* of an endless page, which is trimmed to what it holds */

/* In ems of the text. */
#define LONGEST_LINE 66.0
#define GAP 0.8
#define WIDE_GAP 1.9
#define KEPT_GAP_SHARE 0.6 /* of the usual gap, under a heading */

/* A table is cut into columns of about this many rows, and of the least only to end on one sheet.
 */
enum { USUAL_ROWS = 26, LEAST_ROWS = 6 };

typedef struct {
    Page *page;
    Point at;
    size_t sheet;
    bool keeps_with_next;
    bool is_plate; /* it is the whole sheet */
} Cutting;

typedef struct {
    const Theme *theme;
    double em_mm;
    Box area;
    bool endless;
    GArray *cuttings;  /* Cutting */
    GPtrArray *plates; /* Page: waiting for this sheet to fill */
    size_t sheet;
    double bottom; /* of all that is on this sheet */
    double gap_mm; /* that the last cutting wants below it */
    Box shelf;     /* around the tabulars that stand side by side; empty when there are none */
    Box slot;      /* around the last of them, and those stacked above it */
} Flow;

static Cutting *cutting_at(const Flow *flow, size_t index)
{
    return &g_array_index(flow->cuttings, Cutting, index);
}

/* Where the run of headings starts that must move with the next cutting. */
static size_t kept_from(const Flow *flow)
{
    size_t first = flow->cuttings->len;
    while (first > 0 && cutting_at(flow, first - 1)->keeps_with_next &&
           cutting_at(flow, first - 1)->sheet == flow->sheet)
        first--;
    return first;
}

/* A new sheet would give no more room. */
static bool is_fresh(const Flow *flow)
{
    const size_t first = kept_from(flow);
    return flow->endless || first == 0 || cutting_at(flow, first - 1)->sheet != flow->sheet;
}

/* Gives each waiting plate the next sheet, ahead of the cutting at `index`. */
static void insert_plates(Flow *flow, size_t index)
{
    for (size_t i = 0; i < flow->plates->len; i++) {
        const Cutting plate = {
            .page = flow->plates->pdata[i], .sheet = flow->sheet++, .is_plate = true};
        g_array_insert_val(flow->cuttings, (guint)(index + i), plate);
    }
    g_ptr_array_set_size(flow->plates, 0);
}

static void turn_sheet(Flow *flow)
{
    flow->shelf = (Box){0};
    if (is_fresh(flow))
        return;
    const size_t first = kept_from(flow);
    const double top = first < flow->cuttings->len ? cutting_at(flow, first)->at.y : flow->bottom;
    const size_t n_plates = flow->plates->len;
    flow->sheet++;
    insert_plates(flow, first);
    flow->bottom -= top - flow->area.top;
    for (size_t i = first + n_plates; i < flow->cuttings->len; i++) {
        cutting_at(flow, i)->sheet = flow->sheet;
        cutting_at(flow, i)->at.y -= top - flow->area.top;
    }
}

static double next_top(const Flow *flow, double gap_ems)
{
    if (flow->bottom <= flow->area.top + 1e-6)
        return flow->area.top;
    const bool kept = kept_from(flow) < flow->cuttings->len;
    return flow->bottom + fmax(flow->gap_mm, (kept ? KEPT_GAP_SHARE : 1) * gap_ems * flow->em_mm);
}

/* The top of a new row of this height, on this sheet or the next. */
static double start_row(Flow *flow, double height_mm, double gap_ems)
{
    flow->shelf = (Box){0};
    if (next_top(flow, gap_ems) + height_mm > flow->area.bottom)
        turn_sheet(flow);
    return next_top(flow, gap_ems);
}

static Cutting *place(Flow *flow, Page *page, Point at, double gap_ems)
{
    const Cutting cutting = {.page = page, .at = at, .sheet = flow->sheet};
    g_array_append_val(flow->cuttings, cutting);
    flow->bottom = fmax(flow->bottom, at.y + page->height_mm);
    flow->gap_mm = gap_ems * flow->em_mm;
    return cutting_at(flow, flow->cuttings->len - 1);
}

static Cutting *flow_block(Flow *flow, const Block *block, double gap_ems)
{
    Page *page = page_new(block->metrics.width_mm, block->metrics.height_mm);
    page_block(page, block, (Point){0, 0}, flow->theme->ink);
    return place(flow, page, (Point){flow->area.left, start_row(flow, page->height_mm, gap_ems)},
                 GAP);
}

static double line_width(const Flow *flow)
{
    return fmin(box_width(flow->area), LONGEST_LINE * flow->em_mm);
}

static Cutting *flow_text(Flow *flow, const char *markup, double size_pt, double gap_ems)
{
    const TextStyle style = {.size_pt = size_pt, .wrap_mm = line_width(flow)};
    g_autoptr(Block) block = block_new(flow->theme->typesetter, markup, style);
    return flow_block(flow, block, gap_ems);
}

static void flow_heading(Flow *flow, const char *markup, double size_pt)
{
    g_autofree char *bold = g_strconcat("<b>", markup, "</b>", NULL);
    flow_text(flow, bold, size_pt, WIDE_GAP + GAP)->keeps_with_next = true;
}

static size_t divide_up(size_t count, size_t by)
{
    return (count + by - 1) / by;
}

/* How many of a panel can stand side by side from `left` on. */
static size_t slots_from(const Flow *flow, const TablePanel *panel, double left)
{
    const double gap_mm = WIDE_GAP * flow->em_mm;
    return (size_t)fmax((flow->area.right - left + gap_mm + 1e-6) / (panel_width(panel) + gap_mm),
                        0);
}

static size_t rows_within(const Flow *flow, const TablePanel *panel, size_t first, size_t most,
                          double top)
{
    size_t count = 0;
    while (count < most && top + panel_height(panel, first, count + 1) <= flow->area.bottom)
        count++;
    return count;
}

/* How many rows from `first` to set at this place: an even share of those that are left, or none
 * if it has no room for a column worth starting. */
static size_t rows_to_set(const Flow *flow, const TablePanel *panel, size_t first, Point at)
{
    const size_t left = panel_n_rows(panel) - first, slots = slots_from(flow, panel, at.x);
    if (slots == 0)
        return 0;
    /* Longer columns are better than a table that ends on another shelf. */
    const size_t most = MIN(left, MAX(USUAL_ROWS, divide_up(left, slots)));
    const size_t room = rows_within(flow, panel, first, most, at.y);
    if (room == 0)
        return 0;
    const size_t parts = divide_up(left, room);
    if (parts == 1)
        return left;
    const bool is_short = first == 0 && left <= USUAL_ROWS / 2;
    if (is_short || room < (parts <= slots ? LEAST_ROWS : USUAL_ROWS / 2))
        return 0;
    return divide_up(left, parts);
}

/* Places some rows under the last table, or beside it, or on a new shelf. Gives their number. */
static size_t flow_rows(Flow *flow, const TablePanel *panel, size_t first)
{
    const double gap_mm = WIDE_GAP * flow->em_mm;
    const size_t left = panel_n_rows(panel) - first;
    Point at = {flow->slot.left, flow->slot.bottom + gap_mm};
    size_t count = box_width(flow->shelf) > 0 ? left : 0;
    if (count > 0 && (first > 0 || slots_from(flow, panel, at.x) == 0 ||
                      at.y + panel_height(panel, first, left) > flow->shelf.bottom)) {
        at = (Point){flow->shelf.right + gap_mm, flow->shelf.top};
        count = rows_to_set(flow, panel, first, at);
    }
    if (count == 0) {
        at = (Point){flow->area.left, start_row(flow, panel_height(panel, first, 0), WIDE_GAP)};
        count = rows_to_set(flow, panel, first, at);
    }
    if (count == 0 && left > 0) {
        turn_sheet(flow);
        at.y = next_top(flow, WIDE_GAP);
        count = rows_to_set(flow, panel, first, at);
    }
    /* Even a new sheet may be short of room, and then takes what it can. */
    if (count == 0 && left > 0)
        count = MAX(rows_within(flow, panel, first, left, at.y), 1);

    const Page *page = place(flow, panel_draw(panel, first, count), at, WIDE_GAP)->page;
    flow->slot = (Box){at.x, at.y, at.x + page->width_mm, at.y + page->height_mm};
    flow->shelf = box_width(flow->shelf) > 0 ? box_union(flow->shelf, flow->slot) : flow->slot;
    return count;
}

/* Sets the run of tables at `elements`, and gives their number. */
static size_t flow_tabulars(Flow *flow, const DocumentPart *elements, size_t left)
{
    const double width_mm = box_width(flow->area);
    g_autoptr(GPtrArray) panels = tabular_panels(elements->tabular, flow->theme, width_mm);
    size_t count = 1;
    for (; count < left && elements[count].tabular; count++)
        g_ptr_array_extend_and_steal(
            panels, tabular_panels(elements[count].tabular, flow->theme, width_mm));
    panels_line_up(panels);
    for (size_t i = 0; i < panels->len; i++) {
        size_t first = 0;
        do
            first += flow_rows(flow, panels->pdata[i], first);
        while (first < panel_n_rows(panels->pdata[i]));
    }
    return count;
}

/* Sets one row from the run of figures at `elements`, and gives how many it took. */
static size_t flow_figures(Flow *flow, const DocumentPart *elements, size_t count)
{
    const double gap_mm = WIDE_GAP * flow->em_mm, room_mm = box_width(flow->area) + gap_mm;
    const double least_mm = figure_least_width(elements->figure, flow->theme);
    const double across = CLAMP(floor(room_mm / (least_mm + gap_mm)), 1, (double)elements->across);
    const double width_mm = room_mm / across - gap_mm;
    g_autoptr(GPtrArray) row = g_ptr_array_new();
    double height_mm = 0;
    for (size_t i = 0; i < count && (double)i < across && elements[i].across == elements->across;
         i++) {
        if (i > 0 && figure_least_width(elements[i].figure, flow->theme) > width_mm)
            break;
        Page *page = figure_draw(elements[i].figure, flow->theme, width_mm);
        const bool too_wide = page->width_mm > width_mm + gap_mm / 2;
        if (too_wide && i > 0) {
            page_free(page);
            break;
        }
        g_ptr_array_add(row, page);
        height_mm = fmax(height_mm, page->height_mm);
        if (too_wide)
            break;
    }
    Point at = {flow->area.left, start_row(flow, height_mm, WIDE_GAP)};
    for (size_t i = 0; i < row->len; i++) {
        place(flow, row->pdata[i], at, WIDE_GAP);
        at.x += width_mm + gap_mm;
    }
    return row->len;
}

static void flow_plate(Flow *flow, const Page *plate)
{
    Page *copy = page_new(plate->width_mm, plate->height_mm);
    page_paste(copy, plate, (Point){0, 0});
    if (flow->endless)
        place(flow, copy, (Point){flow->area.left, start_row(flow, 0, WIDE_GAP)}, WIDE_GAP);
    else
        g_ptr_array_add(flow->plates, copy);
}

/* Gives the number of elements that it took. */
static size_t flow_elements(Flow *flow, const DocumentPart *element, size_t left,
                            bool after_heading)
{
    const Theme *theme = flow->theme;
    switch (element->kind) {
    case DOCUMENT_HEADING:
        flow_heading(flow, element->markup, (theme->text_pt + theme->title_pt) / 2);
        break;
    case DOCUMENT_PARAGRAPH:
        flow_text(flow, element->markup, theme->text_pt, GAP)->keeps_with_next =
            after_heading && left > 1 && element[1].kind != DOCUMENT_HEADING;
        break;
    case DOCUMENT_FORMULA: {
        g_autoptr(Block) block =
            formula_block(theme, element->expr, element->model, line_width(flow));
        flow_block(flow, block, GAP);
        break;
    }
    case DOCUMENT_TABULAR:
        return flow_tabulars(flow, element, left);
    case DOCUMENT_FIGURE:
        return flow_figures(flow, element, left);
    case DOCUMENT_PLATE:
        flow_plate(flow, element->plate);
        break;
    case DOCUMENT_BREAK:
        turn_sheet(flow);
        break;
    }
    return 1;
}

static void draw_foot(Page *page, const Theme *theme, const char *title, size_t number,
                      size_t count, double margin_mm)
{
    const TextStyle style = {.size_pt = theme->label_pt};
    g_autofree char *folio = g_strdup_printf("%zu / %zu", number, count);
    g_autoptr(Block) right = block_new(theme->typesetter, folio, style);
    const Point at = {page->width_mm - margin_mm - right->metrics.width_mm,
                      page->height_mm - 0.6 * margin_mm - right->metrics.height_mm / 2};
    page_block(page, right, at, theme->muted);
    if (!title)
        return;
    g_autofree char *markup = g_markup_escape_text(title, -1);
    g_autoptr(Block) left = block_new(theme->typesetter, markup, style);
    if (left->metrics.n_lines == 1 && 1.5 * margin_mm + left->metrics.width_mm < at.x)
        page_block(page, left, (Point){margin_mm, at.y}, theme->muted);
}

/* A sheet grows rather than cut off a cutting that is too large for it. */
static Page *paste_sheet(const Cutting *cuttings, size_t count, Paper paper, double margin_mm)
{
    for (size_t i = 0; i < count; i++) {
        const Page *cutting = cuttings[i].page;
        if (cuttings[i].at.x + cutting->width_mm + margin_mm / 2 > paper.width_mm)
            paper.width_mm = cuttings[i].at.x + cutting->width_mm + margin_mm;
        if (cuttings[i].at.y + cutting->height_mm + 0.99 * margin_mm > paper.height_mm)
            paper.height_mm = cuttings[i].at.y + cutting->height_mm + margin_mm;
    }
    Page *page = page_new(paper.width_mm, paper.height_mm);
    for (size_t i = 0; i < count; i++) {
        page_paste(page, cuttings[i].page, cuttings[i].at);
        page_free(cuttings[i].page);
    }
    return page;
}

static GPtrArray *paste_up(const Flow *flow, const char *title, Paper paper)
{
    GPtrArray *pages = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    const size_t n_cuttings = flow->cuttings->len;
    const size_t n_sheets = n_cuttings ? cutting_at(flow, n_cuttings - 1)->sheet + 1 : 0;
    for (size_t first = 0, end = 0; first < n_cuttings; first = end) {
        const Cutting *cutting = cutting_at(flow, first);
        while (end < n_cuttings && cutting_at(flow, end)->sheet == cutting->sheet)
            end++;
        Page *page = cutting->is_plate ? cutting->page
                                       : paste_sheet(cutting, end - first, paper, flow->area.left);
        if (n_sheets > 1 && !cutting->is_plate)
            draw_foot(page, flow->theme, first ? title : NULL, cutting->sheet + 1, n_sheets,
                      flow->area.left);
        g_ptr_array_add(pages, page);
    }
    if (n_cuttings == 0)
        g_ptr_array_add(pages, page_new(MARGIN_MM, MARGIN_MM));
    return pages;
}

GPtrArray *document_pages(const Document *document, const Theme *theme, Paper paper)
{
    const bool endless = paper.height_mm <= 0;
    const double margin_mm =
        endless ? BARE_MARGIN_MM
                : fmin(MARGIN_MM, MARGIN_SHARE * fmin(paper.width_mm, paper.height_mm));
    g_autoptr(GArray) cuttings = g_array_new(FALSE, FALSE, sizeof(Cutting));
    g_autoptr(GPtrArray) plates = g_ptr_array_new();
    Flow flow = {.plates = plates,
                 .theme = theme,
                 .em_mm = theme->text_pt * MM_PER_PT,
                 .area = {margin_mm, margin_mm, paper.width_mm - margin_mm,
                          endless ? INFINITY : paper.height_mm - margin_mm},
                 .endless = endless,
                 .cuttings = cuttings,
                 .bottom = margin_mm};
    if (document->title) {
        g_autofree char *title = g_markup_escape_text(document->title, -1);
        flow_heading(&flow, title, theme->title_pt);
    }
    const DocumentPart *elements = (const DocumentPart *)(void *)document->elements->data;
    const size_t count = document->elements->len;
    for (size_t i = 0; i < count;)
        i += flow_elements(&flow, &elements[i], count - i,
                           i > 0 && elements[i - 1].kind == DOCUMENT_HEADING);
    flow.sheet = cuttings->len ? cutting_at(&flow, cuttings->len - 1)->sheet + 1 : 0;
    insert_plates(&flow, cuttings->len);
    return paste_up(&flow, document->title, endless ? (Paper){0, 0} : paper);
}
