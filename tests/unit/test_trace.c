// SPDX-License-Identifier: GPL-2.0-only
/* Footprints of the functions in tests/data/footprint, from real compilers. */
#include "unit.h"

#include <stdlib.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "stages/layout/trace.h"
#include "types/object.h"

#define CASES "tests/data/footprint/paths.c"

struct compiled_cases {
	struct spot_root root;
	char *dump;
};

static struct compiled_cases compile_cases(struct arena *arena, const char *compiler,
					   const char *level)
{
	struct error err = { "" };
	const char *dir = fs_temp_dir(arena, NULL, &err), *path = path_join(arena, dir, "cases.o");
	const char *dump = path_join(arena, dir, "dump");
	const struct definitions *definitions;
	struct strv names = { 0 };
	struct map found = { 0 };
	struct proc cc = { 0 };
	struct object *object;

	strv_add(arena, &cc.argv, compiler, level, "-g", "-fno-strict-aliasing", IR_FLAGS,
		 arena_printf(arena, IR_DUMP "=%s", dump), "-c", "-o", path, CASES);
	strv_push(arena, &names, "s");
	object = proc_check(arena, &cc, &err) ? object_open(arena, path, &err) : NULL;
	if (!object || !object_find(object, &names, &found, &err))
		fail_msg("%s", err.text);
	definitions = map_get(&found, "s");
	return (struct compiled_cases){
		{ arena, definitions->types.at[0], 8, .big_endian = str_starts(compiler, "s390") },
		fs_read(arena, dump, NULL, &err),
	};
}

static struct trace trace_of(struct compiled_cases *cases, const char *name)
{
	const struct ir_function *function =
		ir_function_in(ir_file_new(cases->root.arena, CASES, cases->dump), name);

	assert_non_null(function);
	return trace_function(&cases->root, &(struct ir_program){ 0 }, function);
}

static const char *text_of(struct arena *arena, const struct trace *trace)
{
	struct strv parts = { 0 };

	vec_each(entry, &trace->touches.entries) {
		const struct touch *touch = entry->value;

		strv_pushf(arena, &parts, "%s %c%c", touch->name, touch->written ? 'w' : 'r',
			   " -?\?!"[touch->when]);
	}
	vec_each(entry, &trace->calls.entries)
		strv_pushf(arena, &parts, "%s()", ((const struct open_call *)entry->value)->name);
	strv_sort(&parts);
	return strv_join(arena, &parts, ", ");
}

static void assert_cases(const char *compiler, const char *level)
{
	SCRATCH(arena);
	struct compiled_cases cases = compile_cases(arena, compiler, level);
	struct strv lines = str_lines(arena, fs_read(arena, CASES, NULL, NULL)), wrong = { 0 };
	size_t count = 0;

	vec_each(line, &lines) {
		const char *name = str_after(*line, "// "), *got;
		struct trace trace;

		if (!name)
			continue;
		trace = trace_of(&cases, arena_strndup(arena, name, strcspn(name, ":")));
		got = trace.unreadable ? trace.unreadable : text_of(arena, &trace);
		if (!str_eq(got, strchr(name, ' ') + 1) || cases.root.mismatch)
			strv_pushf(arena, &wrong, "%s, but got %s", name, got);
		count++;
	}
	assert_true(count > 0);
	if (wrong.n)
		fail_msg("%s %s:\n%s", compiler, level, strv_join(arena, &wrong, "\n"));
}

/* GIMPLE_CC tries another release of gcc. */
TEST(each_function_has_the_footprint_that_it_states)
{
	const char *compiler = getenv("GIMPLE_CC") ? getenv("GIMPLE_CC") : "gcc";

	assert_cases(compiler, "-O2");
	assert_cases(compiler, "-Os");
}

TEST(arm64_and_a_big_endian_machine_agree)
{
	assert_cases("aarch64-linux-gnu-gcc", "-Os");
	assert_cases("s390x-linux-gnu-gcc", "-O2");
}

TEST(a_statement_of_unknown_form_makes_the_footprint_unreadable)
{
	SCRATCH(arena);
	struct compiled_cases cases = compile_cases(arena, "gcc", "-O2");
	char *load = strstr(strstr(cases.dump, ";; Function plain "), " = p_");

	assert_null(trace_of(&cases, "plain").unreadable);
	load[strlen(" = ")] = '%';
	assert_contains(trace_of(&cases, "plain").unreadable, "->a");
}

TEST(a_member_that_dwarf_lacks_is_a_mismatch)
{
	SCRATCH(arena);
	struct compiled_cases cases = compile_cases(arena, "gcc", "-O2");

	strstr(strstr(cases.dump, ";; Function plain "), "->a")[strlen("->")] = 'z';
	trace_of(&cases, "plain");
	assert_contains(cases.root.mismatch, "z");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_function_has_the_footprint_that_it_states),
		cmocka_unit_test(arm64_and_a_big_endian_machine_agree),
		cmocka_unit_test(a_statement_of_unknown_form_makes_the_footprint_unreadable),
		cmocka_unit_test(a_member_that_dwarf_lacks_is_a_mismatch),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
