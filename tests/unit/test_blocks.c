// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

#include "base/proc.h"
#include "configs/blocks.h"
#include "configs/conditions.h"

static const char source[] = "int top;\n"
			     "#ifdef A /* a comment\n"
			     "#endif      that goes on */\n"
			     "char *a = \"/*\";\n"
			     "# if defined(B) && \\\n"
			     "     defined(C)\n"
			     "int bc;\n"
			     "# else\n"
			     "/* only words */\n"
			     "# endif\n"
			     "#else\n"
			     "int not_a;\n"
			     "#endif\n"
			     "int end;";

static const char *conditions_at(const struct blocks *blocks, size_t line)
{
	return blocks->all.at[blocks->lines.at[line - 1].block].conditions;
}

TEST(each_line_is_in_its_innermost_block)
{
	SCRATCH(arena);
	struct blocks blocks = blocks_scan(arena, source);

	assert_int_equal(blocks.lines.n, 14);
	assert_string_equal(conditions_at(&blocks, 1), "");
	assert_string_equal(conditions_at(&blocks, 4), "#ifdef A\n");
	assert_string_equal(conditions_at(&blocks, 7), "#ifdef A\n#if defined(B) && defined(C)\n");
	assert_string_equal(conditions_at(&blocks, 12), "#ifdef A #else\n");
	assert_string_equal(conditions_at(&blocks, 14), "");
	assert_true(blocks.lines.at[6].code);
	assert_false(blocks.lines.at[8].code);
}

TEST(the_preprocessor_says_which_blocks_are_live)
{
	SCRATCH(arena);
	struct blocks blocks = blocks_scan(arena, source);
	struct proc cpp = { .input = blocks_mark(arena, &blocks, source) };
	struct strv live = { 0 };
	struct error err;

	strv_add(arena, &cpp.argv, "gcc", "-E", "-dM", "-DA", "-DB", "-x", "c", "-");
	assert_true(proc_check(arena, &cpp, &err));
	blocks_live(arena, &blocks, cpp.out, &live);
	assert_int_equal(live.n, 3);
	assert_true(strv_has(&live, conditions_at(&blocks, 9)));
	assert_false(strv_has(&live, conditions_at(&blocks, 7)));
	assert_string_equal(conditions_first_dead(arena, conditions_at(&blocks, 7), &live),
			    "#if defined(B) && defined(C)");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_line_is_in_its_innermost_block),
		cmocka_unit_test(the_preprocessor_says_which_blocks_are_live),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
