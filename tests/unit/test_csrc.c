// SPDX-License-Identifier: GPL-2.0-only
/* The tokens, the preprocessor and the parser. */
#include "unit.h"

#include "base/str.h"
#include "csrc/program.h"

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

static struct syntax *parsed(struct arena *arena, const char *text)
{
	struct syntax *file = syntax_new(arena, "f.c", text);

	syntax_parse(arena, file, NULL);
	return file;
}

/* An open #if is shown as "<TEST first | second >". */
static const char *preprocessed(struct arena *arena, const char *text)
{
	const struct syntax *file = parsed(arena, text);
	struct strv words = { 0 };

	vec_each(token, &file->code)
		if (token->kind == TOKEN_IF)
			strv_push(arena, &words,
				  arena_printf(arena, "<%s%s", token->negated ? "!" : "",
					       token->text));
		else if (token->kind)
			strv_push(arena, &words,
				  token->kind < TOKEN_IF    ? token->text :
				  token->kind == TOKEN_ELSE ? "|" :
							      ">");
	return strv_join(arena, &words, " ");
}

static void print_tree(struct buf *out, const struct node *node)
{
	buf_puts(out, node->text);
	vec_each(kid, &node->kids) {
		buf_putc(out, (*kid)->position ? ' ' : '(');
		print_tree(out, *kid);
	}
	buf_puts(out, node->kids.n ? ")" : "");
}

/* The tree of the statements in @body. */
static const char *tree(struct arena *arena, const char *body)
{
	const struct syntax *file =
		parsed(arena, arena_printf(arena, "void f(int v)\n{\n%s\n}\n", body));
	struct buf out = { .arena = arena };

	vec_each(top, &file->top)
		print_tree(&out, node_last(*top));
	return buf_str(&out);
}

TEST(macros_paste_quote_and_take_any_number_of_arguments)
{
	SCRATCH(arena);

	assert_string_equal(
		preprocessed(arena,
			     "#define CAT(a, b) a##b\n#define CAT2(a, b) CAT(a, b)\n"
			     "#define N 1\n#define S(x) #x\nCAT(x, N) CAT2(x, N) CAT(, y) S(N)"),
		"xN x1 y \"N\"");
	assert_string_equal(
		preprocessed(arena,
			     "#define P(f, args...) p(f, ##args)\n#define Q P\nP(a) Q(a, b, c)"),
		"p ( a ) p ( a , b , c )");
	assert_string_equal(
		preprocessed(arena, "A\n#define A A + 1\n#define I(x) x\nI(A)\n#undef A\nA"),
		"A A + 1 A");
}

TEST(an_if_stays_open_unless_the_file_decides_it)
{
	SCRATCH(arena);

	assert_string_equal(preprocessed(arena, "#ifndef A\na\n#elif IS_ENABLED(B)\nb\n#endif"),
			    "<!A a | <B b | > >");
	assert_string_equal(
		preprocessed(
			arena,
			"#ifndef H\n#define H\n#define D 0\n#if D\na\n#else\nb\n#endif\n#endif"),
		"b");
	assert_string_equal(
		preprocessed(arena, "#ifdef A\n#define M 1\nM\n#else\n#define M 2\n#endif\nM"),
		"<A 1 | > <A 1 | 2 >");
}

TEST(an_expansion_has_the_place_of_its_use)
{
	SCRATCH(arena);
	const struct syntax *file =
		parsed(arena, "#define OUT return 1\nint f(void)\n{\n\tOUT;\n}\n");
	const struct node *out = node_find(file->top.at[0], NODE_RETURN, "return");

	assert_int_equal(out->first->line, 4);
	assert_true(syntax_expanded_at(file, out->first->offset));
	assert_false(syntax_expanded_at(file, out->last->offset));
}

TEST(operators_bind_as_in_c_and_types_are_told_from_values)
{
	SCRATCH(arena);

	assert_string_equal(tree(arena, "v = a || b && c | d == e + f * -g->h[1];"),
			    "{((=(v ||(a &&(b |(c ==(d +(e *(f -((h(g) 1)))))))))))");
	assert_string_equal(tree(arena, "return (u64)-1 - (v) - 1;"),
			    "{(return(-(-((-(1)) v) 1)))");
	assert_string_equal(tree(arena, "foo_t __rcu *p __aligned(8) = 0, (*q)(int); v * w;"),
			    "{((p(0) q) (*(v w)))");
}

TEST(an_if_within_a_statement_gives_the_statement_twice)
{
	SCRATCH(arena);

	assert_string_equal(tree(arena, "return a\n#ifdef X\n+ b\n#endif\n;"),
			    "{(#if(X (return(+(a b))) (return(a))))");
	assert_string_equal(tree(arena, "#ifdef X\nif (a) {\n#else\nif (b) {\n#endif\nbreak; }"),
			    "{(#if(X (if(a {(break))) (if(b {(break)))))");
}

TEST(what_does_not_parse_is_named_and_hides_nothing_after_it)
{
	SCRATCH(arena);
	const struct syntax *file =
		parsed(arena, "int bad(void)\n{\n\t) (;\n}\nint good(void)\n{\n}\n");

	assert_string_equal(strv_join(arena, &file->unparsed, " "), "bad");
	assert_int_equal(file->top.n, 1);
	assert_string_equal(file->top.at[0]->text, "good");
}

TEST(endless_nesting_and_expansion_are_refused)
{
	static const char *const pieces[] = { "(",  "{",  "-",	"a + ",	    "a = ", "if (a) ",
					      "f(", "M(", "({", "struct {", "a ? ", "\n#if A\n" };
	SCRATCH(arena);
	struct buf bomb = { .arena = arena };

	for (size_t i = 0; i < ARRAY_SIZE(pieces); i++) {
		struct buf text = { .arena = arena };
		const struct syntax *file;

		buf_puts(&text, "#define M(x) x\nint f(void) { ");
		for (int count = 0; count < 20000; count++)
			buf_puts(&text, pieces[i]);
		buf_puts(&text, "a; }");
		file = parsed(arena, buf_str(&text));
		assert_true(file->failure || strv_has(&file->unparsed, "f"));
	}
	for (int i = 0; i < 60; i++)
		buf_printf(&bomb, "#define M%d M%d M%d\n", i, i + 1, i + 1);
	buf_puts(&bomb, "M0");
	assert_contains(parsed(arena, buf_str(&bomb))->failure, "too much");
}

TEST(a_header_gives_its_constants_and_overrides_an_earlier_one)
{
	SCRATCH(arena);
	struct c_program program = { .arena = arena };
	int64_t value;

	program_add_interface(&program, "enum { A = 9 };");
	program_add_interface(&program,
			      "enum { Z = -1, Y, A };\n#define B (BIT(A) | 0x10)\n#define C C\n");
	assert_true(interface_constant(&program, "B", &value));
	assert_int_equal(value, 0x12);
	assert_false(interface_constant(&program, "C", &value));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(comments_directives_and_dead_code_are_not_code),
		cmocka_unit_test(
			functions_are_found_past_annotations_and_braces_that_an_ifdef_unbalances),
		cmocka_unit_test(macros_paste_quote_and_take_any_number_of_arguments),
		cmocka_unit_test(an_if_stays_open_unless_the_file_decides_it),
		cmocka_unit_test(an_expansion_has_the_place_of_its_use),
		cmocka_unit_test(operators_bind_as_in_c_and_types_are_told_from_values),
		cmocka_unit_test(an_if_within_a_statement_gives_the_statement_twice),
		cmocka_unit_test(what_does_not_parse_is_named_and_hides_nothing_after_it),
		cmocka_unit_test(endless_nesting_and_expansion_are_refused),
		cmocka_unit_test(a_header_gives_its_constants_and_overrides_an_earlier_one),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
