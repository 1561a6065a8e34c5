/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * cmocka, with the headers that it wants first.
 */
#ifndef PERFVET_TESTS_UNIT_UNIT_H
#define PERFVET_TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_contains(text, part)                                                        \
	do {                                                                               \
		const char *whole_ = (text);                                               \
		if (!whole_ || !strstr(whole_, part))                                      \
			fail_msg("'%s' is not in '%s'", part, whole_ ? whole_ : "(null)"); \
	} while (0)

#endif
