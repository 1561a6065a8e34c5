// SPDX-License-Identifier: GPL-2.0-only
#include "tree/plain_edit.h"

#include "unit.h"

#define KCONFIG "config OLD\n\tbool \"Old\"\n"
#define MAKEFILE "obj-y += old.o\n"

static bool kconfig_is_plain(const char *added)
{
	SCRATCH(scratch);

	return edit_runs_nothing("drivers/Kconfig", KCONFIG,
				 arena_printf(scratch, KCONFIG "%s\n", added));
}

static bool makefile_is_plain(const char *added)
{
	SCRATCH(scratch);

	return edit_runs_nothing("drivers/Makefile", MAKEFILE,
				 arena_printf(scratch, MAKEFILE "%s\n", added));
}

TEST(a_drivers_entry_and_object_run_nothing)
{
	assert_true(
		kconfig_is_plain("config NEW\n\ttristate \"New\"\n\tdepends on A=y || \\\n\t\tB\n"
				 "\thelp\n\t  It's for perf stat -e new/event=1/."));
	assert_true(makefile_is_plain("obj-$(CONFIG_NEW) += new.o sub/\nnew-y := a.o \\\n\tb.o"));
}

TEST(no_spelling_of_an_assignment_or_a_string_is_plain)
{
	assert_false(kconfig_is_plain("CC := x"));
	assert_false(kconfig_is_plain("CC ; := x"));
	assert_false(kconfig_is_plain("CC \\\n = x"));
	assert_false(kconfig_is_plain("# a comment \\\nCC := x"));
	assert_false(kconfig_is_plain("config FLAGS\n\tdef_bool \"x\""));
	assert_false(kconfig_is_plain("\tdefault \"x\""));
	assert_false(kconfig_is_plain("\tdepends on $(shell,x)"));
	assert_false(kconfig_is_plain("source \"x\""));
	assert_false(makefile_is_plain("obj-y += $(shell x).o"));
	assert_false(makefile_is_plain("obj-y += ../x.o"));
	assert_false(makefile_is_plain("new.o: ; x"));
}

TEST(only_whole_enumerators_are_an_edit_that_adds_them)
{
	SCRATCH(scratch);
	struct strv names = { 0 };

	assert_true(edit_adds_enumerators(scratch, "\tA,\n\tB,\n", "\tA,\n\tNEW,\n\tB,\n", &names));
	assert_string_equal(strv_join(scratch, &names, " "), "NEW");
	assert_false(edit_adds_enumerators(scratch, "\tA,\n\tB,\n", "\tB,\n", NULL));
	assert_false(edit_adds_enumerators(scratch, "\tA,\n", "\tA,\n\tB = 7,\n", NULL));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_drivers_entry_and_object_run_nothing),
		cmocka_unit_test(no_spelling_of_an_assignment_or_a_string_is_plain),
		cmocka_unit_test(only_whole_enumerators_are_an_edit_that_adds_them),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
