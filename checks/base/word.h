/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * C identifiers in plain text.
 */
#ifndef PERFVET_BASE_WORD_H
#define PERFVET_BASE_WORD_H

#include "base/vec.h"

bool is_word_char(char c);
/* The length of the identifier or number that starts at @text. */
size_t word_length(const char *text);
/* The first place where @word stands by itself, or NULL. */
const char *word_find(const char *text, const char *word);
/* The identifier that ends before @end, blanks aside, not before @start; or NULL. */
char *word_before(struct arena *arena, const char *start, const char *end);
/* Whether the member @path is @outer or a part of it, as "hw.state" and "hw[1]" are of "hw". */
bool member_is_within(const char *path, const char *outer);
char *word_replace(struct arena *arena, const char *text, const char *word, const char *with);

#endif
