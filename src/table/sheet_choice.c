/* Which sheet of a file holds the table. */
#include "table/table.h"
#include "table/table_private.h"

#include "base/error.h"
#include "table/formats/table_file.h"

/* Takes the sheet over. */
static Table *outline_sheet(const Book *book, Sheet *sheet, const GPtrArray *wanted,
                            const Work *work, GError **error)
{
    g_autoptr(Table) table = g_new0(Table, 1);
    table->sheet = sheet;
    table->outline = outline_new(sheet, book->options, wanted, work, error);
    return table->outline ? g_steal_pointer(&table) : NULL;
}

typedef struct {
    Table *table;
    size_t index;
    size_t n_matches; /* of the wanted names */
    size_t substance; /* how much more it is than a page of notes */
    GError *failure;  /* of the first sheet that has no table */
} SheetChoice;

enum { FULL_SUBSTANCE = 3 };

static void choice_clear(SheetChoice *choice)
{
    g_clear_pointer(&choice->table, table_free);
    g_clear_error(&choice->failure);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SheetChoice, choice_clear)

static size_t find_substance(const Table *table, const GPtrArray *wanted)
{
    const Outline *outline = table->outline;
    size_t numbers = 0;
    for (size_t column = 0; column < table->sheet->width; column++)
        if (outline_is_numeric(outline, column))
            numbers = MAX(numbers, outline->counts[column].n_numbers);
    return (size_t)(outline->rows->len > 0) + (outline->headings->len > 1) +
           (numbers > 1 || (wanted->len > 1 && outline->rows->len > 0));
}

/* Of the sheets of one kind, the first that has the wanted columns, or else the nearest to it. */
static bool search_sheets(const Book *book, SheetKind kind, const GPtrArray *wanted,
                          const Work *work, SheetChoice *best, GError **error)
{
    for (size_t index = 0; index < book->names->len; index++) {
        if (g_array_index(book->kinds, SheetKind, index) != kind)
            continue;
        Sheet *sheet = book_read_sheet(book, index, work, error);
        if (!sheet)
            return false;
        g_autoptr(Table) table =
            outline_sheet(book, sheet, wanted, work, best->failure ? NULL : &best->failure);
        if (!table)
            continue;
        const size_t n_matches = headings_count_matches(table->outline->headings, wanted);
        const size_t substance = find_substance(table, wanted);
        if (!best->table || n_matches > best->n_matches ||
            (n_matches == best->n_matches && substance > best->substance)) {
            g_clear_pointer(&best->table, table_free);
            *best =
                (SheetChoice){g_steal_pointer(&table), index, n_matches, substance, best->failure};
        }
        if (n_matches == wanted->len && substance == FULL_SUBSTANCE)
            break;
    }
    return true;
}

/* A hidden sheet may be an old copy that its owner has forgotten, so it is read only by name. */
static Table *choose_sheet(const Book *book, const GPtrArray *wanted, const Work *work,
                           Notes *notes, GError **error)
{
    const char *const *names = (const char *const *)book->names->pdata;
    g_auto(SheetChoice) best = {0};
    g_auto(SheetChoice) hidden = {0};
    if (!search_sheets(book, SHEET_VISIBLE, wanted, work, &best, error))
        return NULL;
    if (!best.table || best.n_matches < wanted->len)
        search_sheets(book, SHEET_HIDDEN, wanted, work, &hidden, NULL);
    if (hidden.table && (!best.table || hidden.n_matches > best.n_matches))
        return FAIL_NULL(error, ERROR_INPUT,
                         "%s: no visible sheet has the columns; to read the hidden sheet '%s', "
                         "name it with --sheet",
                         book->title, names[hidden.index]);
    if (!best.table && !best.failure)
        return FAIL_NULL(error, ERROR_INPUT, "%s has no visible sheet of cells", book->title);
    if (!best.table)
        g_propagate_error(error, g_steal_pointer(&best.failure));
    else if (book->names->len > 1)
        notes_add(notes, "%s: reading sheet %zu of %u, '%s'; --sheet picks another", book->title,
                  best.index + 1, book->names->len, names[best.index]);
    return g_steal_pointer(&best.table);
}

Table *table_open(const TableOptions *options, const GPtrArray *wanted, const Work *work,
                  Notes *notes, GError **error)
{
    g_autoptr(Book) book = book_open(options, work, error);
    size_t index = 0;
    if (!book || (options->sheet && !book_find_sheet(book, options->sheet, &index, error)))
        return NULL;
    if (!options->sheet && book->format != FORMAT_TEXT)
        return choose_sheet(book, wanted, work, notes, error);
    Sheet *sheet = book_read_sheet(book, index, work, error);
    return sheet ? outline_sheet(book, sheet, wanted, work, error) : NULL;
}
