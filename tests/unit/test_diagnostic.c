// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

#include "base/str.h"
#include "kbuild/diagnostic.h"
#include "kbuild/symbol.h"

TEST(a_warning_in_a_macro_is_placed_where_the_macro_is_used)
{
	SCRATCH(arena);
	struct diagnostics said = diagnostics_parse(
		arena, "In file included from include/a.h:3,\n"
		       "                 from drivers/x.c:1:\n"
		       "drivers/x.c: In function 'f':\n"
		       "include/b.h:5:25: warning: format '%d' expects 'int' [-Wformat=]\n"
		       "    5 | #define SOH \"a.c:1: error: quoted\"\n"
		       "include/c.h:9:2: note: in definition of macro 'wrap'\n"
		       "include/c.h:12:9: note: in expansion of macro 'printk'\n"
		       "drivers/x.c:41:9: note: in expansion of macro 'pr_info'\n");

	assert_int_equal(said.n, 1);
	assert_string_equal(said.at[0].file, "drivers/x.c");
	assert_int_equal(said.at[0].line, 41);
	assert_false(said.at[0].error);
}

TEST(a_note_about_another_place_does_not_move_the_error)
{
	SCRATCH(arena);
	struct diagnostics said =
		diagnostics_parse(arena, "a.c:9:5: error: redefinition of 'x'\n"
					 "b.h:2:1: note: previous definition of 'x'\n"
					 "a.c:3:1: note: in expansion of macro 'DEFINE'\n");

	assert_int_equal(said.n, 1);
	assert_int_equal(said.at[0].line, 9);
}

TEST(a_warning_in_an_inlined_header_function_is_placed_at_the_call)
{
	SCRATCH(arena);
	struct diagnostics said = diagnostics_parse(
		arena, "In function 'fortify',\n"
		       "    inlined from 'f' at drivers/x.c:7:2:\n"
		       "include/fortify.h:500:4: warning: call to '__write_overflow'\n");

	assert_string_equal(said.at[0].file, "drivers/x.c");
	assert_int_equal(said.at[0].line, 7);
}

TEST(the_continuation_lines_of_sparse_are_its_detail)
{
	SCRATCH(arena);
	struct diagnostics said =
		diagnostics_parse(arena, "a.c: note: in included file (through b.h):\n"
					 "x/../b.h:3:17: warning: incorrect type in argument 1\n"
					 "x/../b.h:3:17:    expected void *p\n"
					 "x/../b.h:3:17:    got void [noderef] __user *q\n");

	assert_int_equal(said.n, 1);
	assert_string_equal(said.at[0].file, "b.h");
	assert_string_equal(said.at[0].detail, "expected void *p\ngot void [noderef] __user *q");
}

TEST(errors_of_other_tools_are_read_and_those_of_make_are_not)
{
	SCRATCH(arena);
	struct diagnostics said = diagnostics_parse(
		arena, "cc1: fatal error: x.c: No such file or directory\n"
		       "drivers/Kconfig:12: syntax error\n"
		       "drivers/Makefile:3: *** missing separator.  Stop.\n"
		       "/tmp/cc1.s:88: Error: no such instruction\n"
		       "Warning: a.c:10 function parameter 'x' not described\n"
		       "make[2]: *** [scripts/Makefile.build:229: x.o] Error 1\n");

	assert_int_equal(said.n, 5);
	assert_null(said.at[0].file);
	assert_string_equal(said.at[1].file, "drivers/Kconfig");
	assert_true(said.at[2].error);
	assert_null(said.at[3].file);
	assert_string_equal(said.at[4].message, "function parameter 'x' not described");
	assert_false(said.at[4].error);
}

TEST(a_key_drops_counters_and_sizes_but_keeps_names)
{
	SCRATCH(arena);

	assert_string_equal(diagnostic_key(arena, "call to '__compiletime_assert_512'"),
			    "call to '#'");
	assert_string_equal(diagnostic_key(arena, "frame of 2080 bytes in 'x2', argument 3"),
			    "frame of # bytes in 'x2', argument 3");
}

TEST(a_line_belongs_to_the_definition_around_it)
{
	static const char *const rows[][2] = {
		{ "static DEFINE_PER_CPU(int, counter);", "counter" },
		{ "", NULL },
		{ "/** doc */", "split" },
		{ "static __printf(1, 2) int", "split" },
		{ "split(const char *format, ...)", "split" },
		{ "__acquires(lock)", "split" },
		{ "{", "split" },
		{ "out:", "split" },
		{ "\treturn 0;", "split" },
		{ "}", "split" },
		{ "", NULL },
		{ "#define TWICE(x) \\", "TWICE" },
		{ "\t((x) * 2)", "TWICE" },
		{ "static struct pmu table[] = {", "table" },
		{ "\t{ .add = add },", "table" },
		{ "};", "table" },
		{ "SYSCALL_DEFINE1(open_it, int, fd)", "open_it" },
	};
	SCRATCH(arena);
	struct strv lines = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		strv_push(arena, &lines, rows[i][0]);
	for (unsigned int i = 0; i < ARRAY_SIZE(rows); i++)
		if (!str_eq(symbol_at(arena, &lines, i + 1), rows[i][1]))
			fail_msg("'%s' is in %s", rows[i][0], symbol_at(arena, &lines, i + 1));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_warning_in_a_macro_is_placed_where_the_macro_is_used),
		cmocka_unit_test(a_note_about_another_place_does_not_move_the_error),
		cmocka_unit_test(a_warning_in_an_inlined_header_function_is_placed_at_the_call),
		cmocka_unit_test(the_continuation_lines_of_sparse_are_its_detail),
		cmocka_unit_test(errors_of_other_tools_are_read_and_those_of_make_are_not),
		cmocka_unit_test(a_key_drops_counters_and_sizes_but_keeps_names),
		cmocka_unit_test(a_line_belongs_to_the_definition_around_it),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
