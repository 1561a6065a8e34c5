/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The symbols that an object file needs from elsewhere.
 */
#ifndef PERFVET_KBUILD_UNDEFINED_H
#define PERFVET_KBUILD_UNDEFINED_H

#include <jansson.h>

/*
 * A new object that maps each to one use: its "line" of @source, and the inline function of a header
 * that it comes "through". Either may be absent.
 */
json_t *undefined_symbols(const char *object, const char *source);

#endif
