// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

#include "base/str.h"
#include "csrc/syntax.h"
#include "spatch/rename_iterators.h"

static const char *spelled(struct arena *arena, const char *text)
{
	struct strv words = { 0 };
	struct tokens tokens;

	tokens_read(arena, text, &tokens);
	vec_each(token, &tokens.code)
		if (token->kind)
			strv_push(arena, &words, token->text);
	return strv_join(arena, &words, " ");
}

static const char *functions(struct arena *arena, const char *text)
{
	struct strv names = { 0 };
	struct tokens tokens;

	tokens_read(arena, text, &tokens);
	vec_each(token, &tokens.code)
		if (token_function(token))
			strv_push(arena, &names, token_function(token)->text);
	return strv_join(arena, &names, " ");
}

TEST(comments_directives_and_dead_code_are_not_code)
{
	SCRATCH(arena);

	assert_string_equal(spelled(arena,
				    "a /* b */ ->c // d\n#define e \\\n f\n"
				    "#if 0\n#ifdef X\n#endif\ng\n#else\n<<= \"/*\\\"\"\n#endif"),
			    "a -> c <<= \"/*\\\"\"");
}

TEST(functions_are_found_past_annotations_and_braces_that_an_ifdef_unbalances)
{
	SCRATCH(arena);

	assert_string_equal(functions(arena,
				      "void a(void) __acquires(x)\n{\n#if A\nif (x) {\n#else\n"
				      "if (y) {\n#endif\n\t}\n}\n"
				      "int table[] = { f(1) };\nint b(int (*f)(void)) {}"),
			    "a b");
	assert_string_equal(functions(arena, "void a(void) __bare __more(x) __bare {}\n"
					     "void __printf(1, 2) __cold __b(char *f, ...) {}\n"
					     "struct __packed { int c; } d;"),
			    "a __b");
}

TEST(only_a_macro_with_a_body_is_disguised_and_nothing_moves)
{
	SCRATCH(arena);

	assert_string_equal(
		disguise_macros(arena, "f()\n{\n\twith_x(a) {\n\t}\n\tscoped_guard(m)\n\t\tg();\n"
				       "\twhile (a) {\n\t}\n\tNO_SEMICOLON(a)\n\tg();\n}\n"),
		"f()\n{\n\tfor__x(a) {\n\t}\n\tfor_ed_guard(m)\n\t\tg();\n"
		"\twhile (a) {\n\t}\n\tNO_SEMICOLON(a)\n\tg();\n}\n");
}

TEST(spans_nest_in_any_order_and_those_that_make_no_sense_are_dropped)
{
	SCRATCH(arena);
	const struct smpl_source source = {
		.text = "int f(int a) { return (a) - 1; }\n",
		.facts =
			"e 1 28 1 29\ne 1 22 1 29\ne 1 23 1 24\ns 1 15 1 30\ne 1 22 1 25\nf 1 4 1 5\n"
			"p 1 10 1 11\ns 1 13 1 32\ne 9 0 9 1\ne 1 16 1 18\ne 1 26 1 32\nnoise\n",
	};
	const struct syntax *file = syntax_build(arena, "f.c", &source);
	const struct node *function, *difference;

	assert_int_equal(file->top.n, 1);
	function = file->top.at[0];
	difference = node_kid(node_kid(node_last(function), 0), 0);
	assert_true(node_is(difference, NODE_BINARY, "-"));
	assert_ptr_equal(node_kid(difference, 0)->local, node_kid(function, 0));
	assert_ptr_equal(node_holder(difference), function);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(comments_directives_and_dead_code_are_not_code),
		cmocka_unit_test(
			functions_are_found_past_annotations_and_braces_that_an_ifdef_unbalances),
		cmocka_unit_test(only_a_macro_with_a_body_is_disguised_and_nothing_moves),
		cmocka_unit_test(spans_nest_in_any_order_and_those_that_make_no_sense_are_dropped),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
