/* The words that a sheet prints, from the templates in languages/. A key is "group.name".
 *
 * After a key come the name and the value of each place, then NULL. A value is put in as it is, and
 * is never read as a template. Messages for the terminal are not made here. */
#pragma once

#include "base/error.h"
#include "base/notes.h"
#include "base/number.h"

/* Words all that follows from this catalogue, and from English where it lacks a key. NULL is
 * English. No other thread may be running, and earlier words from phrase_word are void. */
bool phrases_load(const char *path, Notes *notes, GError **error);

/* The path of a catalogue that comes with nomo, by its name, such as "de". */
char *phrases_find_language(const char *name, GError **error);

bool phrase_exists(const char *key);

/* A phrase that has no places, as plain text. */
const char *phrase_word(const char *key);

/* Plain text, from values that are plain text. */
char *phrase_text(const char *key, ...) G_GNUC_NULL_TERMINATED;

/* Markup, from values that are markup. */
char *phrase_markup(const char *key, ...) G_GNUC_NULL_TERMINATED;

/* The key of the phrase's own form for this count, if it has one; else `key`. */
const char *phrase_for_count(const char *key, size_t count);

/* Adds `next`, which it takes, to `text`: by the template `key`, unless `text` is empty. */
void phrase_join(GString *text, const char *key, char *next);

/* Adds a phrase to a paragraph of markup, as its next sentence. */
void phrase_say(GString *paragraph, const char *key, ...) G_GNUC_NULL_TERMINATED;

/* The key that joins items which have numbers in them. */
const char *phrase_between_numbers(DecimalMark mark);

/* "a, b and c", of an array of strings. */
char *phrase_list(const GPtrArray *items);
