// SPDX-License-Identifier: GPL-2.0-only
/* The probe's trials, against a sysfs folder and a kernel that the test makes up. */
#include <errno.h>

#include "base/fs.h"
#include "base/str.h"
#include "stages/boot/errno_probe.h"
#include "unit.h"

#define DEMO_TYPE 9
#define DEMO_CPU 3
/* event=0x2c,umask=5,edge in the formats below. */
#define DEMO_CONFIG 0x30004012cULL

/* What the made-up kernel answers. */
static struct answers {
	int sampling, exclude, task, config; /* the demo PMU, to its own events */
	int foreign_sampling; /* some PMU, to those of a type that nobody has */
	int everything;
} answers;

static const struct answers correct = { EINVAL, EINVAL, EINVAL, EINVAL, ENOENT, 0 };

static int demo_init(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	if (attr->config != DEMO_CONFIG)
		return answers.config;
	if (attr->sample_period)
		return answers.sampling;
	if (attr->exclude_kernel)
		return answers.exclude;
	if (pid == 0)
		return answers.task;
	return cpu == DEMO_CPU ? 0 : ENODEV;
}

static int try_event(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	assert_true(attr->disabled);
	if (answers.everything)
		return answers.everything;
	if (attr->type == PERF_TYPE_SOFTWARE)
		return attr->config ? ENOENT : 0;
	if (attr->type == DEMO_TYPE)
		return demo_init(attr, pid, cpu);
	return attr->sample_period ? answers.foreign_sampling : ENOENT;
}

static void put(struct arena *arena, const char *sysfs, const char *name, const char *text)
{
	struct error err;

	assert_true(fs_write_text(path_join(arena, sysfs, name), text, &err));
}

static const char *make_sysfs(struct arena *arena)
{
	static const char *const files[][2] = {
		{ "software/type", "1\n" },
		{ "demo/type", "9\n" },
		{ "demo/cpumask", "3,7\n" },
		{ "demo/format/event", "config:0-7\n" },
		{ "demo/format/umask", "config:8,32-35\n" },
		{ "demo/format/edge", "config:18\n" },
		{ "demo/events/asks", "event=0x2c,umask=?\n" },
		{ "demo/events/good", "event=0x2c,umask=7,edge\n" },
		{ "demo/events/good.scale", "1e-9\n" },
	};
	struct error err;
	const char *sysfs = fs_temp_dir(arena, NULL, &err);

	assert_non_null(sysfs);
	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		put(arena, sysfs, files[i][0], files[i][1]);
	return sysfs;
}

static const struct result *probe(struct arena *arena, const char *sysfs, struct answers given)
{
	struct result *result = result_new(arena);

	answers = given;
	errno_probe_run((struct pmu_probe){ .sysfs = sysfs, .try_event = try_event }, result);
	return result;
}

/* "PMU:TRIAL" for each finding of that severity. */
static const char *found(const struct result *result, enum severity severity)
{
	struct strv names = { 0 };

	vec_each(finding, &result->findings)
		if (finding->severity == severity)
			strv_push(result->arena, &names,
				  arena_printf(result->arena, "%s:%s", finding->symbol,
					       finding->key));
	return strv_join(result->arena, &names, " ");
}

TEST(a_correct_kernel_passes_with_a_note_for_the_fixed_type)
{
	SCRATCH(arena);
	const struct result *result = probe(arena, make_sysfs(arena), correct);

	assert_int_equal(result_verdict(result), VERDICT_PASS);
	assert_string_equal(found(result, SEVERITY_NOTE), "software:config");
	assert_int_equal(result->coverage[CHECKED].n, 15);
}

TEST(enoent_from_the_owner_is_found_behind_its_config_test)
{
	static const char *const trials[] = { "demo:sampling", "demo:exclude", "demo:task",
					      "demo:config" };
	SCRATCH(arena);
	const char *sysfs = make_sysfs(arena);

	for (size_t i = 0; i < ARRAY_SIZE(trials); i++) {
		struct answers given = correct;
		int *wrong[] = { &given.sampling, &given.exclude, &given.task, &given.config };

		*wrong[i] = ENOENT;
		assert_string_equal(found(probe(arena, sysfs, given), SEVERITY_ERROR), trials[i]);
	}
}

TEST(a_bad_config_on_a_shared_type_is_only_a_note)
{
	SCRATCH(arena);
	const char *sysfs = make_sysfs(arena);
	struct answers given = correct;
	const struct result *result;

	put(arena, sysfs, "twin/type", "9\n");
	given.config = ENOENT;
	result = probe(arena, sysfs, given);
	assert_int_equal(result_verdict(result), VERDICT_PASS);
	assert_contains(found(result, SEVERITY_NOTE), "demo:config");
}

TEST(an_unregistered_type_must_give_enoent)
{
	static const int wrong[] = { EINVAL, EOPNOTSUPP, 0, 524 };
	SCRATCH(arena);
	const char *sysfs = make_sysfs(arena);

	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++) {
		struct answers given = correct;

		given.foreign_sampling = wrong[i];
		assert_string_equal(found(probe(arena, sysfs, given), SEVERITY_ERROR),
				    "unregistered:sampling");
	}
}

TEST(without_privilege_or_perf_there_is_no_telling)
{
	static const int refusals[] = { EACCES, EPERM, ENOSYS };
	SCRATCH(arena);
	const char *sysfs = make_sysfs(arena);

	for (size_t i = 0; i < ARRAY_SIZE(refusals); i++) {
		const struct result *result =
			probe(arena, sysfs, (struct answers){ .everything = refusals[i] });

		assert_int_equal(result_verdict(result), VERDICT_INCOMPLETE);
		assert_int_equal(result->coverage[CHECKED].n, 0);
		assert_contains(result->coverage[UNCHECKED].at[0].why,
				refusals[i] == ENOSYS ? "ENOSYS" : "CAP_PERFMON");
	}
}

TEST(an_unreadable_sysfs_is_unchecked)
{
	SCRATCH(arena);
	const char *sysfs = make_sysfs(arena);

	assert_int_equal(result_verdict(probe(arena, path_join(arena, sysfs, "none"), correct)),
			 VERDICT_INCOMPLETE);
	put(arena, sysfs, "odd/type", "many\n");
	assert_int_equal(result_verdict(probe(arena, sysfs, correct)), VERDICT_INCOMPLETE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_correct_kernel_passes_with_a_note_for_the_fixed_type),
		cmocka_unit_test(enoent_from_the_owner_is_found_behind_its_config_test),
		cmocka_unit_test(a_bad_config_on_a_shared_type_is_only_a_note),
		cmocka_unit_test(an_unregistered_type_must_give_enoent),
		cmocka_unit_test(without_privilege_or_perf_there_is_no_telling),
		cmocka_unit_test(an_unreadable_sysfs_is_unchecked),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
