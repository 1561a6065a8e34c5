// SPDX-License-Identifier: GPL-2.0-only
/* Which scenarios a config excuses, and the reader of that config. */
#include "unit.h"

#include "base/str.h"
#include "stages/boot/plan.h"
#include "tree/dotconfig.h"

static enum cause cause_of(const char *target, bool promised, const char *name)
{
	SCRATCH(arena);
	struct boot_request request = { .all = promised, .series_too = !promised };
	struct boot_plan plan;
	struct error err;

	request.target = target_parse(arena, target, &err);
	assert_true(boot_plan_make(arena, &request, "CONFIG_HOTPLUG_CPU=y\n", &plan, &err));
	vec_each(skip, &plan.skipped)
		if (str_eq(skip->scenario->name, name))
			return skip->cause;
	return CAUSE_NONE;
}

TEST(boot_all_leaves_a_scenario_unchecked_if_its_option_is_off)
{
	assert_int_equal(cause_of("x86_64", true, "hotplug-open"), CAUSE_NONE);
	assert_int_equal(cause_of("x86_64", true, "mute-signals"), CAUSE_NO_CONFIG);
	assert_int_equal(cause_of("x86_64:debug", true, "hotplug-kexec"), CAUSE_NO_CONFIG);
	assert_int_equal(cause_of("x86_64", false, "mute-signals"), CAUSE_OTHER_CONFIG);
}

TEST(a_scenario_for_another_architecture_or_the_debug_config_is_not_applicable)
{
	assert_int_equal(cause_of("x86_64", true, "multiplex"), CAUSE_OTHER_CONFIG);
	assert_int_equal(cause_of("arm64:debug", true, "hotplug-suspend"), CAUSE_OTHER_CONFIG);
	assert_int_equal(cause_of("x86_64", true, "hotplug-kexec"), CAUSE_OTHER_CONFIG);
	assert_int_equal(cause_of("arm64", true, "hotplug-cgroup-time"), CAUSE_OTHER_CONFIG);
}

TEST(a_config_may_have_a_bom_crlf_and_trailing_blanks)
{
	SCRATCH(arena);
	struct map config =
		dotconfig_parse(arena, "\xef\xbb\xbf"
				       "CONFIG_A=y \t\r\nCONFIG_B=\"x=1 \"\r\nCONFIG_C=y\n"
				       "# CONFIG_C is not set \r\nCONFIG_D=n\n# CONFIG_E=y");

	assert_true(dotconfig_builtin(&config, "CONFIG_A"));
	assert_string_equal(map_get(&config, "CONFIG_B"), "\"x=1 \"");
	assert_null(map_get(&config, "CONFIG_C"));
	assert_null(map_get(&config, "CONFIG_D"));
	assert_int_equal(config.entries.n, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(boot_all_leaves_a_scenario_unchecked_if_its_option_is_off),
		cmocka_unit_test(
			a_scenario_for_another_architecture_or_the_debug_config_is_not_applicable),
		cmocka_unit_test(a_config_may_have_a_bom_crlf_and_trailing_blanks),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
