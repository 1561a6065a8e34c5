// SPDX-License-Identifier: GPL-2.0-only
/* The contract language: what it reads, what it refuses, and its conditions. */
#include "unit.h"

#include "base/str.h"
#include "stages/layout/contract.h"

static struct contracts parsed(struct arena *arena, const char *text)
{
	struct contracts contracts = { 0 };
	struct error err;

	if (!contracts_parse(arena, "t.layout", text, strlen(text), &contracts, &err))
		fail_msg("%s", err.text);
	return contracts;
}

static void assert_refused(const char *text, const char *message)
{
	SCRATCH(arena);
	struct contracts contracts = { 0 };
	struct error err;

	assert_false(contracts_parse(arena, "t.layout", text, strlen(text), &contracts, &err));
	assert_contains(err.text, message);
}

TEST(a_path_is_a_group_and_only_a_whole_one_is_a_statement)
{
	SCRATCH(arena);
	struct contracts contracts = parsed(
		arena,
		"struct s { path p from f a/b.c:g; path w writes from f; max-lines @p @w 3 }");
	const struct statement *statements = contracts.at[0].statements.at;

	assert_int_equal(contracts.at[0].statements.n, 2);
	assert_int_equal(statements[0].severity, SEVERITY_WARNING);
	assert_string_equal(statements[0].path->from.at[1], "a/b.c:g");
	assert_int_equal(statements[1].operands.at[1].ranges.at[0].path->filter, PATH_WRITES);
	assert_int_equal(statements[1].number, 3);
	assert_refused("struct s { path p f }", "expected 'from'");
	assert_refused("struct s { path p from }", "FUNCTION or FILE:FUNCTION");
	assert_refused("struct s { path p from f; path p from g }", "already defined");
	assert_refused("struct s { path p from f; max-lines @p\n}", "expected a number");
	assert_refused("struct s { path p reads from f }", "tests nothing");
}

TEST(line_breaks_and_blanks_make_no_difference)
{
	static const char *const texts[] = {
		"struct s {\n\tnote apart a..b c because \"x y\"\n}\n",
		"struct s\n{\n  note  apart a .. b,\tc  \n because \"x\"\n\"y\"\n}",
		"struct s{\nnote apart a..b \\\n c because \"x y\"; } # end",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		SCRATCH(arena);
		struct contracts contracts = parsed(arena, texts[i]);

		assert_int_equal(contracts.n, 1);
		vec_each(contract, &contracts) {
			assert_int_equal(contract->statements.n, 1);
			assert_string_equal(contract->statements.at[0].text, "apart a..b c");
			assert_string_equal(contract->statements.at[0].reason, "x y");
			assert_int_equal(contract->statements.at[0].severity, SEVERITY_NOTE);
			assert_int_equal(contract->statements.at[0].line, 2 + (i == 1));
		}
	}
}

TEST(an_error_gives_line_and_column)
{
	static const char *const rows[][2] = {
		{ "", "t.layout:1:1: the file has no contract" },
		{ "strcut s {}",
		  "1:1: expected 'struct NAME {', found 'strcut'; did you mean struct?" },
		{ "struct s { assume-aligned 8 }", "1:1: the contract on s tests nothing" },
		{ "struct s {\n max-size 8", "2:12: expected '}', found the end of the file" },
		{ "struct s { max-size 8 9 }", "1:23: expected the end of the statement" },
		{ "struct s { max-size -1 }", "1:21: expected a number" },
		{ "struct s { aligned 24 }", "1:20: expected 'line' or a power of two" },
		{ "struct s { aligned 0 }", "1:20: expected 'line' or a power of two" },
		{ "struct s { apart a }", "1:20: expected a member" },
		{ "struct s { alone a[x] }", "1:18: expected a member" },
		{ "struct s { alone a. }", "1:18: expected a member" },
		{ "struct s { alone a->b }", "1:18: expected a member" },
		{ "struct s { group hot a; alone @hto }",
		  "1:31: no group hto was defined above; did" },
		{ "struct s { group g a; group g b }", "1:29: group g is already defined" },
		{ "struct s { alone a because \"x }", "1:28: this string has no closing quote" },
		{ "struct s { alone a because x }", "1:28: expected a reason in double quotes" },
		{ "struct s { alone a if arch arm46 }", "1:28: expected an architecture" },
		{ "struct s { alone a if kernel > v6 }", "1:32: expected a version" },
		{ "struct s { alone a if (has a }", "1:30: expected ')'" },
		{ "struct s { embedded-in outer }", "1:24: expected the outer struct" },
		{ "struct s in ../x.h { alone a }", "1:13: expected a file" },
		{ "struct s { alone a! }", "1:19: unexpected '!'" },
		{ "\xff\xfes", "1:1: unexpected byte 0xff; save the file as UTF-8" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		assert_refused(rows[i][0], rows[i][1]);
}

TEST(deep_nesting_is_refused_instead_of_overflowing_the_stack)
{
	SCRATCH(arena);
	struct buf text = { .arena = arena };

	buf_puts(&text, "struct s { alone a if ");
	for (int i = 0; i < 100000; i++)
		buf_putc(&text, '(');
	assert_refused(buf_str(&text), "nested too deeply");
}

static const char *config(const void *source __attribute__((unused)), const char *symbol)
{
	static const char *const rows[][2] = { { "CONFIG_SMP", "y" },
					       { "CONFIG_NR_CPUS", "64" },
					       { "CONFIG_NAME", "\"perf\"" } };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (str_eq(symbol, rows[i][0]))
			return rows[i][1];
	return NULL;
}

static enum condition_value value_in(const struct kernel_facts *kernel, const char *condition)
{
	SCRATCH(arena);
	struct contracts contracts =
		parsed(arena, arena_printf(arena, "struct s if %s { max-size 1 }", condition));
	struct condition_ctx ctx = { .kernel = kernel };

	return contracts.n ? condition_test(contracts.at[0].condition, &ctx) : COND_UNKNOWN;
}

TEST(conditions_follow_the_kernel)
{
	const struct kernel_facts kernel = { abi_named("i386"), "6.12.9-rc1", config, NULL, 64 };
	static const char *const rows[][2] = {
		{ "arch x86", "arch x86_64" },
		{ "kernel = 6.12", "kernel != 6.12" },
		{ "kernel <= 6.12", "kernel > 6.12" },
		{ "kernel > 6.2", "kernel >= 6.12.10" },
		{ "CONFIG_SMP", "CONFIG_NUMA" },
		{ "CONFIG_NUMA = n", "CONFIG_SMP == m" },
		{ "CONFIG_NR_CPUS > 8", "CONFIG_NR_CPUS < 0x40" },
		{ "CONFIG_NAME = \"perf\"", "CONFIG_NAME = per" },
		{ "line >= 64", "line < 64" },
		{ "arch i386 or arch arm and CONFIG_NUMA",
		  "(arch i386 or arch arm) and CONFIG_NUMA" },
		{ "not has a", "not arch arm and CONFIG_NUMA" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (value_in(&kernel, rows[i][0]) != COND_TRUE ||
		    value_in(&kernel, rows[i][1]) != COND_FALSE)
			fail_msg("'%s' or '%s' is wrong", rows[i][0], rows[i][1]);
}

TEST(an_unknown_fact_matters_only_where_it_decides)
{
	const struct kernel_facts kernel = { .abi = abi_named("arm64") };

	assert_int_equal(value_in(&kernel, "not CONFIG_SMP"), COND_UNKNOWN);
	assert_int_equal(value_in(&kernel, "kernel > 6 and arch arm64"), COND_UNKNOWN);
	assert_int_equal(value_in(&kernel, "kernel > 6 or arch arm64"), COND_TRUE);
	assert_int_equal(value_in(&kernel, "CONFIG_SMP and arch s390"), COND_FALSE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_path_is_a_group_and_only_a_whole_one_is_a_statement),
		cmocka_unit_test(line_breaks_and_blanks_make_no_difference),
		cmocka_unit_test(an_error_gives_line_and_column),
		cmocka_unit_test(deep_nesting_is_refused_instead_of_overflowing_the_stack),
		cmocka_unit_test(conditions_follow_the_kernel),
		cmocka_unit_test(an_unknown_fact_matters_only_where_it_decides),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
