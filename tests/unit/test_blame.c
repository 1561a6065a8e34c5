// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

#include "base/fs.h"
#include "base/str.h"
#include "finding/blame.h"
#include "kbuild/symbol.h"

/* A made-up series on one file. Each line with "BAD" in it is a finding; after "//", its cases. */
struct story {
	struct arena *arena;
	struct blame *blame;
	const char *dir, *blob;
	const char *file;
	unsigned int number;

	/* What the next step's findings are like. */
	struct finding like;
	bool obscured;
	unsigned int replaced; /* the old line that its changed line stands for */
};

static struct story story_new(struct arena *arena)
{
	struct error err;

	return (struct story){
		.arena = arena,
		.blame = blame_new(arena),
		.dir = fs_temp_dir(arena, NULL, &err),
		.file = "a.c",
		.like = { .rule = "sparse", .severity = SEVERITY_WARNING, .message = "bad" },
	};
}

static struct result *findings_in(const struct story *story, const char *file, const char *text)
{
	struct result *result = result_new(story->arena);
	struct strv lines = str_lines(story->arena, text);

	for (unsigned int i = 0; i < lines.n; i++) {
		const char *mark = strstr(lines.at[i], "BAD");
		struct finding finding = story->like;

		if (!mark)
			continue;
		finding.file = file;
		finding.line = i + 1;
		finding.source = lines.at[i];
		finding.symbol = symbol_at(story->arena, &lines, i + 1);
		finding.key = arena_strndup(story->arena, mark, strlen("BAD1"));
		if (strstr(mark, "//")) {
			struct strv cases = str_split(story->arena, strstr(mark, "//") + 2, ",");

			finding.cases = strv_join(story->arena, &cases, "\n");
		}
		result_add(result, &finding);
	}
	return result;
}

/* The next step leaves @text in @file, and changes line @changed of it. */
static void tell_as(struct story *story, const char *file, const char *text, unsigned int changed)
{
	struct arena *arena = story->arena;
	struct change change = { story->file, file, story->blob,
				 .blob = arena_printf(arena, "%s/%u", story->dir, story->number) };
	struct changes changes = { &change, story->number != 0, 1 };
	struct result *result = findings_in(story, file, text);
	struct error err;

	assert_true(fs_write_text(change.blob, text, &err));
	*vec_add(arena, &change.lines) =
		(struct line_range){ changed, changed != 0, story->replaced, story->replaced != 0 };
	if (story->obscured)
		result_gap(result, CAUSE_CANNOT_PARSE,
			   (struct coverage){ "sparse", file, .file = file });
	blame_step(story->blame, story->number++, &changes, result);
	story->blob = change.blob;
	story->file = file;
}

static void tell(struct story *story, const char *text)
{
	tell_as(story, story->file, text, 0);
}

/* Each finding as "status symbol:line introduced-fixed", and the verdict. */
static const char *outcome(const struct story *story)
{
	struct result *result = result_new(story->arena);
	struct buf text = { .arena = story->arena };

	blame_finish(story->blame, 9, result);
	result_sort(result);
	vec_each(finding, &result->findings)
		buf_printf(&text, "%s %s:%u %u-%u, ", status_name(finding->status), finding->symbol,
			   finding->line, finding->introduced_by, finding->fixed_by);
	buf_puts(&text, verdict_name(result_verdict(result)));
	return buf_str(&text);
}

#define F(name, body) "int " name "(void)\n{\n" body "}\n"
#define CLEAN F("f", "")
#define FAULTY F("f", "\tBAD1;\n")
#define STORY(name)     \
	SCRATCH(arena); \
	struct story name = story_new(arena)

TEST(shifted_lines_and_renamed_files_make_nothing_new)
{
	STORY(s);
	tell(&s, FAULTY);
	tell(&s, "\n\n" FAULTY);
	tell_as(&s, "b.c", "\n" FAULTY, 0);
	assert_string_equal(outcome(&s), "existing f:4 0-0, pass");
}

TEST(a_renamed_function_makes_nothing_new)
{
	STORY(s);
	tell(&s, FAULTY);
	tell(&s, F("g", "\tBAD1;\n"));
	assert_string_equal(outcome(&s), "existing g:3 0-0, pass");
}

TEST(code_that_moves_into_a_helper_makes_nothing_new)
{
	STORY(s);
	tell(&s, F("f", "\tx();\n\tBAD1;\n"));
	tell(&s, F("helper", "\tx();\n\tBAD1;\n") F("f", "\thelper();\n"));
	assert_string_equal(outcome(&s), "existing helper:4 0-0, pass");
}

TEST(a_fix_in_one_function_does_not_excuse_the_same_fault_in_another)
{
	STORY(s);
	tell(&s, FAULTY F("g", ""));
	tell(&s, CLEAN F("g", "\tBAD1;\n"));
	assert_string_equal(outcome(&s), "new g:6 1-0, fixed f:3 0-1, fail");
}

TEST(one_warning_fixed_and_another_added_is_a_new_one)
{
	STORY(s);
	tell(&s, FAULTY);
	tell(&s, F("f", "\tBAD2;\n"));
	assert_string_equal(outcome(&s), "new f:3 1-0, fixed f:3 0-1, fail");
}

TEST(the_same_message_on_another_line_is_new_but_not_on_an_edited_one)
{
	STORY(s);
	tell(&s, F("f", "\tBAD1(a);\n\tx();\n"));
	s.replaced = 3;
	tell_as(&s, "a.c", F("f", "\tBAD1(b);\n\tx();\n"), 3);
	assert_string_equal(outcome(&s), "existing f:3 0-0, pass");
	s.replaced = 0;
	tell_as(&s, "a.c", F("f", "\tx();\n\tBAD1(c);\n"), 4);
	assert_string_equal(outcome(&s), "new f:4 2-0, fixed f:3 0-2, fail");
}

TEST(of_two_alike_the_added_line_is_the_new_one)
{
	STORY(s);
	tell(&s, FAULTY);
	tell_as(&s, "a.c", F("f", "\tBAD1;\n\tBAD1;\n"), 3);
	assert_string_equal(outcome(&s), "new f:3 1-0, existing f:4 0-0, fail");
}

TEST(a_fault_that_comes_and_goes_is_fixed_and_when_back_is_new_from_there)
{
	STORY(s);
	tell(&s, CLEAN);
	tell(&s, FAULTY);
	tell(&s, CLEAN);
	assert_string_equal(outcome(&s), "fixed f:3 1-2, pass");
	tell(&s, FAULTY);
	assert_string_equal(outcome(&s), "new f:3 3-0, fail");
}

TEST(a_build_that_is_broken_in_between_fails)
{
	STORY(s);
	s.like.rule = "build-error";
	tell(&s, CLEAN);
	tell(&s, FAULTY);
	tell(&s, CLEAN);
	assert_string_equal(outcome(&s), "fixed f:3 1-2, fail");
}

TEST(a_violation_is_new_only_while_it_is_larger_than_in_the_base)
{
	STORY(s);
	s.like.weight = 8;
	tell(&s, FAULTY);
	s.like.weight = 16;
	tell(&s, FAULTY);
	assert_string_equal(outcome(&s), "new f:3 1-0, fail");
	s.like.weight = 4;
	tell(&s, FAULTY);
	assert_string_equal(outcome(&s), "existing f:3 0-0, pass");
}

TEST(a_note_that_becomes_an_error_is_new_from_that_patch)
{
	STORY(s);
	s.like.severity = SEVERITY_NOTE;
	tell(&s, FAULTY);
	tell(&s, FAULTY F("g", "\tBAD2;\n"));
	s.like.severity = SEVERITY_ERROR;
	tell(&s, FAULTY F("g", "\tBAD2;\n"));
	assert_string_equal(outcome(&s), "new f:3 2-0, new g:7 2-0, fail");
}

TEST(cases_may_be_split_between_helpers_and_joined_again)
{
	STORY(s);
	s.like.rule = "errno-owned";
	tell(&s, F("f", "\tBAD1; //f a,f b\n"));
	tell(&s, F("g", "\tBAD1(); //f a\n") F("f", "\tBAD1(); //f b\n"));
	assert_string_equal(outcome(&s), "existing g:3 0-0, existing f:7 0-0, pass");
	tell(&s, F("renamed", "\tBAD1; //renamed b,renamed a\n"));
	assert_string_equal(outcome(&s), "existing renamed:3 0-0, pass");
}

TEST(another_case_does_not_hide_behind_the_first)
{
	STORY(s);
	s.like.rule = "errno-owned";
	tell(&s, F("f", "\tBAD1; //f a\n"));
	tell(&s, F("f", "\tBAD1; //f a,f b\n"));
	assert_string_equal(outcome(&s), "new f:3 1-0, fail");
	tell(&s, F("f", "\tBAD1; //f a\n"));
	assert_string_equal(outcome(&s), "existing f:3 0-0, pass");
	tell(&s, F("f", "\tBAD1; //f b\n"));
	assert_string_equal(outcome(&s), "new f:3 3-0, fixed f:3 0-3, fail");
}

TEST(a_promise_fails_whatever_the_base_did)
{
	STORY(s);
	s.like.promised = true;
	tell(&s, FAULTY);
	assert_string_equal(outcome(&s), "new f:3 9-0, fail");
	tell(&s, CLEAN);
	tell(&s, FAULTY);
	assert_string_equal(outcome(&s), "new f:3 2-0, fail");
}

TEST(what_a_tool_could_not_see_is_not_fixed)
{
	STORY(s);
	tell(&s, CLEAN);
	tell(&s, FAULTY);
	s.obscured = true;
	tell(&s, CLEAN);
	assert_string_equal(outcome(&s), "new f:3 1-0, fail");
}

TEST(what_a_tool_could_not_see_in_the_base_is_not_new)
{
	STORY(s);
	s.obscured = true;
	tell(&s, CLEAN);
	s.obscured = false;
	tell_as(&s, "a.c", F("f", "\tBAD1;\n\tBAD2;\n"), 4);
	assert_string_equal(outcome(&s), "new f:4 1-0, existing f:3 0-0, fail");
}

TEST(a_result_holds_an_entry_once_and_takes_it_again_after_it_was_withdrawn)
{
	SCRATCH(arena);
	struct result *result = result_new(arena);

	for (int round = 0; round < 2; round++) {
		result_checked(result, (struct coverage){ "pmu", .what = "a.c" });
		result_checked(result, (struct coverage){ "pmu", "a.c", .patch = 1 });
		result_checked(result, (struct coverage){ "pmu", .what = "a.c" });
		assert_int_equal(result->coverage[CHECKED].n, 2);
		result->coverage[CHECKED].n = 1;

		json_object_set_new(result->sections, "notes", json_pack("[s]", "old"));
		result_note(result, "old");
		result_note(result, "new");
		result_note(result, "new");
		assert_int_equal(json_array_size(json_object_get(result->sections, "notes")), 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(shifted_lines_and_renamed_files_make_nothing_new),
		cmocka_unit_test(a_renamed_function_makes_nothing_new),
		cmocka_unit_test(code_that_moves_into_a_helper_makes_nothing_new),
		cmocka_unit_test(a_fix_in_one_function_does_not_excuse_the_same_fault_in_another),
		cmocka_unit_test(one_warning_fixed_and_another_added_is_a_new_one),
		cmocka_unit_test(the_same_message_on_another_line_is_new_but_not_on_an_edited_one),
		cmocka_unit_test(of_two_alike_the_added_line_is_the_new_one),
		cmocka_unit_test(
			a_fault_that_comes_and_goes_is_fixed_and_when_back_is_new_from_there),
		cmocka_unit_test(a_build_that_is_broken_in_between_fails),
		cmocka_unit_test(a_violation_is_new_only_while_it_is_larger_than_in_the_base),
		cmocka_unit_test(a_note_that_becomes_an_error_is_new_from_that_patch),
		cmocka_unit_test(cases_may_be_split_between_helpers_and_joined_again),
		cmocka_unit_test(another_case_does_not_hide_behind_the_first),
		cmocka_unit_test(a_promise_fails_whatever_the_base_did),
		cmocka_unit_test(what_a_tool_could_not_see_is_not_fixed),
		cmocka_unit_test(what_a_tool_could_not_see_in_the_base_is_not_new),
		cmocka_unit_test(
			a_result_holds_an_entry_once_and_takes_it_again_after_it_was_withdrawn),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
