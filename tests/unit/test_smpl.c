// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

#include "spatch/rename_iterators.h"

TEST(only_a_macro_with_a_body_is_disguised_and_nothing_moves)
{
	SCRATCH(arena);

	assert_string_equal(
		disguise_macros(arena, "f()\n{\n\twith_x(a) {\n\t}\n\tscoped_guard(m)\n\t\tg();\n"
				       "\twhile (a) {\n\t}\n\tNO_SEMICOLON(a)\n\tg();\n}\n"),
		"f()\n{\n\tfor__x(a) {\n\t}\n\tfor_ed_guard(m)\n\t\tg();\n"
		"\twhile (a) {\n\t}\n\tNO_SEMICOLON(a)\n\tg();\n}\n");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_a_macro_with_a_body_is_disguised_and_nothing_moves),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
