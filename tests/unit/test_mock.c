// SPDX-License-Identifier: GPL-2.0-only
/* The readers of a device's description and of a guest's console, and what is made of two runs. */
#include "unit.h"

#include "base/str.h"
#include "stages/boot/mock/description.h"
#include "stages/boot/mock/transcript.h"
#include "stages/boot/mock/verdict.h"

#define STARTED "perfvet: scenario open\nperfvet: trial 7|init+0x0/0x8 [d]|open it\n"
#define WARN "WARNING: d.c:5 at init+0x4/0x8 [d], CPU#1: init/54\n---[ end trace 0 ]---\n"
#define KASAN "BUG: KASAN: slab-out-of-bounds in add+0x4/0x8 [d]\n"

static struct transcript *read_text(struct arena *arena, const char *text, bool hung)
{
	return transcript_read(arena, text, strlen(text), hung);
}

TEST(a_description_gives_registers_properties_and_skips)
{
	SCRATCH(arena);
	const struct description *description = description_parse(
		arena, "d",
		"resources 2 0x1000\nregister64 1:0x10 0x500000006 # both halves\n"
		"property a,b 3 4\nproperty name \"a # b\"\nskip id x,* \"why\"\n",
		NULL);
	const struct mock_job *job = &description->job;

	assert_int_equal(job->resource_size, 0x1000);
	assert_int_equal(job->constants[1].address, MOCK_RESOURCE(1) + 0x14);
	assert_int_equal(job->constants[1].value, 5);
	assert_int_equal(job->properties[0].values[1], 4);
	assert_string_equal(job->properties[1].text, "a # b");
	assert_string_equal(job->skipped_ids[0], "x,*");
	assert_string_equal(map_get(&description->skips, "id x,*"), "why");
}

TEST(a_bad_description_names_its_line_and_the_fix)
{
	static const char *const cases[][2] = {
		{ "regster 0 1", "d:1: a line cannot start with 'regster'; write one of" },
		{ "\nregister 0", "d:2: write 'register [RESOURCE:]OFFSET VALUE'" },
		{ "register 2 1", "no multiple of 4" },
		{ "register 0 0x100000000", "is no number from 0 to 0xffffffff" },
		{ "skip count-wrap", "give the reason too" },
		{ "skip count-warp \"why\"", "'count-warp' cannot be skipped" },
		{ "skip open \"why", "the quote is not closed" },
		{ "child A\nchild B\nchild C\nchild D\nchild E", "d:5: there are too many" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		SCRATCH(arena);
		struct error err;

		assert_null(description_parse(arena, "d", cases[i][0], &err));
		assert_contains(err.text, cases[i][1]);
	}
}

TEST(nothing_counts_after_a_report_that_spoils_the_guest)
{
	SCRATCH(arena);
	const struct transcript *transcript = read_text(
		arena, STARTED KASAN "perfvet: fault count-wrap|||late\nperfvet: done\n", false);

	assert_int_equal(transcript->sightings.n, 1);
	assert_int_equal(transcript->done, 0);
	assert_int_equal(transcript->next_trial, 8);
}

TEST(a_warning_spoils_nothing_and_counts_unless_it_was_provoked)
{
	SCRATCH(arena);
	const struct transcript *transcript = read_text(
		arena, STARTED WARN "perfvet: tolerate 1\n" WARN "perfvet: done\n", false);

	assert_int_equal(transcript->sightings.n, 1);
	assert_int_equal(transcript->done, scenario_bit("open"));
}

TEST(a_line_that_the_console_prints_again_counts_once)
{
	SCRATCH(arena);
	const struct transcript *transcript = read_text(
		arena, STARTED "BUG: KASAN: sl\n** replaying previous printk message **\n" KASAN,
		false);

	assert_int_equal(transcript->sightings.n, 1);
	assert_string_equal(transcript->sightings.at[0].check, "BUG: KASAN: slab-out-of-bounds");
}

TEST(a_guest_that_falls_silent_or_ends_early_never_passes)
{
	SCRATCH(arena);

	assert_string_equal(read_text(arena, STARTED, true)->sightings.at[0].rule, "mock-hang");
	assert_int_equal(read_text(arena, STARTED, false)->remarks.at[0].cause, CAUSE_NOT_MODELLED);
}

static struct result *unprobed(struct arena *arena)
{
	struct result *result = result_new(arena);

	result_add(result,
		   &(struct finding){ "mock-probe", SEVERITY_NOTE, "d.c", .message = "no" });
	result_gap(result, CAUSE_NOT_MODELLED,
		   (struct coverage){ "boot", "d.c", "no", .file = "d.c" });
	return result;
}

TEST(to_stop_probing_is_an_error_and_never_to_have_probed_is_not)
{
	SCRATCH(arena);
	struct result *ran = result_new(arena), *broken = unprobed(arena), *same = unprobed(arena);

	result_checked(ran, (struct coverage){ "boot", .what = "d.c" });
	mock_compare(ran, broken);
	assert_int_equal(result_verdict(broken), VERDICT_FAIL);
	mock_compare(unprobed(arena), same);
	assert_int_equal(result_verdict(same), VERDICT_PASS);
}

TEST(a_static_finding_is_confirmed_only_by_the_same_fault_with_the_same_status)
{
	SCRATCH(arena);
	struct result *review = result_new(arena), *ran = result_new(arena);
	struct finding wrap = { "mock-count",	     SEVERITY_WARNING,	"d.c",
				.message = "a b",    .detail = "steps", .key = "count-wrap|",
				.status = STATUS_NEW };

	result_add(review, &(struct finding){ "count-mask", SEVERITY_ERROR, "d.c",
					      .message = "mask", .status = STATUS_NEW });
	result_add(ran, &wrap);
	result_add(ran, &wrap)->key = "count-twice|";
	result_add(ran, &wrap)->status = STATUS_EXISTING;
	result_add(ran, &wrap)->fixed_by = 2;
	mock_merge(review, ran);
	assert_int_equal(review->findings.n, 4);
	assert_string_equal(review->findings.at[0].message, "mask (confirmed by running)");
	assert_contains(review->findings.at[0].detail, "steps");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_description_gives_registers_properties_and_skips),
		cmocka_unit_test(a_bad_description_names_its_line_and_the_fix),
		cmocka_unit_test(nothing_counts_after_a_report_that_spoils_the_guest),
		cmocka_unit_test(a_warning_spoils_nothing_and_counts_unless_it_was_provoked),
		cmocka_unit_test(a_line_that_the_console_prints_again_counts_once),
		cmocka_unit_test(a_guest_that_falls_silent_or_ends_early_never_passes),
		cmocka_unit_test(to_stop_probing_is_an_error_and_never_to_have_probed_is_not),
		cmocka_unit_test(
			a_static_finding_is_confirmed_only_by_the_same_fault_with_the_same_status),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
