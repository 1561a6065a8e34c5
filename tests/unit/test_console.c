// SPDX-License-Identifier: GPL-2.0-only
/* Reading a guest's console. The reports are in the forms that Linux prints. */
#include "base/str.h"
#include "stages/boot/emit.h"
#include "unit.h"

#define PLAN "perfvet: TAP version 13\nperfvet: 1..2\n"
#define FIRST "perfvet: # run count\nperfvet: ok 1 count\n"
#define SECOND "perfvet: # run sample\nperfvet: ok 2 sample\n"
#define WARN(function) "WARNING: CPU: 0 PID: 1 at a.c:34 " function "+0x1/0x2\n"
#define END "perfvet: # shutdown\nreboot: Restarting system\n"

static const struct console *read_bytes(struct arena *arena, const char *text, size_t size)
{
	struct scenarios due = { 0 };

	vec_push(arena, &due, scenario_find("count"));
	vec_push(arena, &due, scenario_find("sample"));
	return console_read(arena, text, size, &due);
}

static const struct console *read_text(struct arena *arena, const char *text)
{
	return read_bytes(arena, text, strlen(text));
}

static const struct splat *only_splat(struct arena *arena, const char *report)
{
	const struct console *console =
		read_text(arena, arena_printf(arena, PLAN FIRST "%s" SECOND END, report));

	assert_false(console_is_clean(console));
	assert_int_equal(console->splats.n, 1);
	return &console->splats.at[0].splat;
}

TEST(a_whole_run_is_clean)
{
	SCRATCH(arena);

	assert_true(console_is_clean(read_text(arena, PLAN FIRST SECOND END)));
}

TEST(stamps_returns_and_nul_bytes_are_ignored)
{
	static const char text[] = "\0\xff noise\r\n[    1.500000] perfvet: 1..2\r\n"
				   "[    1.600000][    T1] perfvet: # run count\r\n"
				   "[11111.700000][    C3] perfvet: ok 1 count\r\n" SECOND END;
	SCRATCH(arena);

	assert_true(console_is_clean(read_bytes(arena, text, sizeof(text) - 1)));
}

TEST(no_line_of_a_run_may_be_missing)
{
	SCRATCH(arena);
	struct strv lines = str_split(arena, "perfvet: 1..2\n" FIRST SECOND END, "\n");

	for (size_t lost = 0; lost < lines.n; lost++) {
		struct buf text = { .arena = arena };

		for (size_t i = 0; i < lines.n; i++)
			buf_printf(&text, "%s\n", i == lost ? "" : lines.at[i]);
		assert_false(console_is_clean(read_text(arena, buf_str(&text))));
	}
}

TEST(only_the_exact_ok_line_passes)
{
	static const char *const results[] = {
		"perfvet: ok 2 sample # SKIP",
		"perfvet: ok 1 sample",
		"perfvet: ok 2 count",
		"perfvet: not ok 2 sample\nperfvet: ok 2 sample",
		"perfvet: # perf: perfvet: ok 2 sample",
		"perfvet: # failed: in a child\nperfvet: ok 2 sample",
		"ok 2 sample",
	};
	SCRATCH(arena);

	for (size_t i = 0; i < ARRAY_SIZE(results); i++) {
		const struct console *console = read_text(
			arena, arena_printf(arena, PLAN FIRST "perfvet: # run sample\n%s\n" END,
					    results[i]));

		assert_int_equal(console->outcomes.at[0].progress, PASSED);
		assert_int_not_equal(console->outcomes.at[1].progress, PASSED);
	}
}

TEST(a_plan_for_other_scenarios_starts_nothing)
{
	SCRATCH(arena);
	const struct console *console = read_text(arena, "perfvet: 1..3\n" FIRST SECOND END);

	assert_int_equal(console->outcomes.at[0].progress, NOT_REACHED);
}

TEST(a_failure_keeps_its_first_reason)
{
	SCRATCH(arena);
	const struct console *console = read_text(
		arena, PLAN "perfvet: # run count\nperfvet: # failed: the cause\n"
			    "perfvet: # failed: an effect\nperfvet: not ok 1 count\n" SECOND);

	assert_int_equal(console->outcomes.at[0].progress, FAILED);
	assert_string_equal(console->outcomes.at[0].reason, "the cause");
	assert_int_equal(console->outcomes.at[1].progress, PASSED);
}

TEST(each_kind_of_report_gets_a_stable_name_and_its_function)
{
	static const char *const cases[][3] = {
		{ "WARNING: CPU: 1 PID: 7 at kernel/events/core.c:12 demo.isra.0+0x1c/0x40\n",
		  "WARNING", "demo" },
		{ "WARNING: kernel/events/core.c:12 at demo+0x1c/0x40, CPU#1: init/7\n",
		  "WARNING:", "demo" },
		{ "BUG: KASAN: slab-use-after-free in demo+0x10/0x90\n",
		  "BUG: KASAN: slab-use-after-free", "demo" },
		{ "WARNING: possible circular locking dependency detected\n6.12.0 #1 Not tainted\n"
		  "ffff (&ctx->mutex){+.+.}-{3:3}, at: demo+0x10/0x90\n",
		  "WARNING: possible circular locking dependency detected", "demo" },
		{ "BUG: sleeping function called from invalid context at kernel/locking/mutex.c:5\n"
		  " dump_stack_lvl+0x1/0x2\n __might_resched+0x1/0x2\n ? stale+0x1/0x2\n demo+0x1/0x2\n",
		  "BUG: sleeping function called from invalid context", "demo" },
		{ "BUG: kernel NULL pointer dereference, address: 0000000000000008\n"
		  "Oops: Oops: 0000 [#1] SMP\nRIP: 0010:demo+0x5/0x10\n---[ end trace 0 ]---\n"
		  "Kernel panic - not syncing: Fatal exception\n",
		  "BUG: kernel NULL pointer dereference address:", "demo" },
		{ "Unable to handle kernel paging request at virtual address dfff8000\n"
		  "Internal error: Oops: 96000005 [#1] SMP\npc : demo+0x8/0x20\n",
		  "Unable to handle kernel paging request", "demo" },
		{ "rcu: INFO: rcu_sched self-detected stall on CPU\nRIP: 0010:demo+0x5/0x10\n",
		  "RCU stall", "demo" },
	};
	SCRATCH(arena);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		const struct splat *splat = only_splat(arena, cases[i][0]);

		assert_string_equal(splat->kind, cases[i][1]);
		assert_string_equal(splat->function, cases[i][2]);
		assert_string_equal(splat->text, cases[i][0]);
	}
}

TEST(a_warning_has_its_place_unless_that_is_outside_the_tree)
{
	SCRATCH(arena);
	const struct splat *splat =
		only_splat(arena, "WARNING: CPU: 0 PID: 1 at ./include/linux/a.h:34 f+0x1/0x2\n");

	assert_string_equal(splat->file, "include/linux/a.h");
	assert_int_equal(splat->line, 34);
	assert_null(only_splat(arena, "WARNING: CPU: 0 PID: 1 at /home/a.c:34 f+0x1/0x2\n")->file);
	assert_null(only_splat(arena, "WARNING: CPU: 0 PID: 1 at x/../../a.c:3 f+0x1/0x2\n")->file);
}

TEST(two_reports_in_a_row_stay_two)
{
	SCRATCH(arena);
	const struct console *console = read_text(
		arena, PLAN "perfvet: # run count\nWARNING: suspicious RCU usage\n"
			    "BUG: KASAN: double-free in f+0x1/0x2\nperfvet: ok 1 count\n");

	assert_int_equal(console->splats.n, 2);
	assert_null(console->splats.at[0].splat.function);
	assert_string_equal(console->splats.at[1].during->name, "count");
	assert_true(console->outcomes.at[0].splatted);
}

TEST(the_warnings_of_a_healthy_boot_are_no_reports)
{
	SCRATCH(arena);

	assert_true(console_is_clean(read_text(
		arena, "Spectre V2 : WARNING: Unprivileged eBPF is enabled\n"
		       "Kernel command line: oops=panic\nhrtimer: interrupt took 100 ns\n"
		       "Warning: unable to open an initial console.\n" PLAN FIRST SECOND END)));
}

TEST(a_taint_counts_only_if_no_report_explains_it)
{
	SCRATCH(arena);
	const struct console *console =
		read_text(arena, PLAN FIRST SECOND "perfvet: # tainted 512\n" END);

	assert_int_equal(console->splats.n, 1);
	assert_string_equal(console->splats.at[0].splat.kind, "tainted");
	console = read_text(arena, "BUG: odd\n" PLAN FIRST SECOND "perfvet: # tainted 512\n" END);
	assert_int_equal(console->splats.n, 1);
	assert_string_equal(console->splats.at[0].splat.kind, "BUG: odd");
}

TEST(control_characters_do_not_reach_a_report)
{
	SCRATCH(arena);

	assert_null(strchr(only_splat(arena, "BUG: \033[2Jcleared\n")->text, '\033'));
}

TEST(a_report_breaks_the_promise_of_a_scenario_that_says_ok)
{
	SCRATCH(arena);
	struct boot_emitter emitter = { .result = result_new(arena), .target = "x86_64" };
	const struct findings *findings = &emitter.result->findings;
	const char *text = PLAN "perfvet: # run count\n" WARN("first")
		WARN("both") "perfvet: ok 1 count\nperfvet: # run sample\n" WARN("both")
			WARN("second") "perfvet: ok 2 sample\n" END;

	strv_push(arena, &emitter.fixes, "sample");
	boot_emit_console(&emitter, read_text(arena, text), false);
	assert_int_equal(findings->n, 3);
	vec_each(finding, findings)
		assert_int_equal(finding->promised, !str_eq(finding->symbol, "first"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_whole_run_is_clean),
		cmocka_unit_test(stamps_returns_and_nul_bytes_are_ignored),
		cmocka_unit_test(no_line_of_a_run_may_be_missing),
		cmocka_unit_test(only_the_exact_ok_line_passes),
		cmocka_unit_test(a_plan_for_other_scenarios_starts_nothing),
		cmocka_unit_test(a_failure_keeps_its_first_reason),
		cmocka_unit_test(each_kind_of_report_gets_a_stable_name_and_its_function),
		cmocka_unit_test(a_warning_has_its_place_unless_that_is_outside_the_tree),
		cmocka_unit_test(two_reports_in_a_row_stay_two),
		cmocka_unit_test(the_warnings_of_a_healthy_boot_are_no_reports),
		cmocka_unit_test(a_taint_counts_only_if_no_report_explains_it),
		cmocka_unit_test(control_characters_do_not_reach_a_report),
		cmocka_unit_test(a_report_breaks_the_promise_of_a_scenario_that_says_ok),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
