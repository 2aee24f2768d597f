/* The inside of a Document, for the code that writes it as text or sets it on pages. */
#pragma once

#include "model/model.h"
#include "page/document/figure.h"
#include "page/document/tabular.h"

typedef enum {
    DOCUMENT_HEADING,
    DOCUMENT_PARAGRAPH,
    DOCUMENT_FORMULA,
    DOCUMENT_TABULAR,
    DOCUMENT_FIGURE,
    DOCUMENT_PLATE,
    DOCUMENT_BREAK,
} DocumentPartKind;

typedef struct {
    DocumentPartKind kind;
    char *markup, *caption;
    const Expr *expr;
    const Model *model;
    Tabular *tabular;
    Figure *figure;
    size_t across;
    const Page *plate;
} DocumentPart;

struct Document {
    char *title;
    GArray *elements; /* DocumentPart */
};
