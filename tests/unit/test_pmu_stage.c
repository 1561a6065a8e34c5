// SPDX-License-Identifier: GPL-2.0-only
/* One session on a tree that changes, as "perfvet check" holds it. */
#include "unit.h"

#include <stdlib.h>

#include "base/fs.h"
#include "base/str.h"
#include "stages/pmu/pmu.h"

struct session {
	struct arena *arena;
	struct pmu_stage *stage;
	const char *tree;
	struct strv changed;
};

/* Deletes @path if @text is NULL. */
static void change(struct session *session, const char *path, const char *text)
{
	const char *file = path_join(session->arena, session->tree, path);
	struct error err;

	assert_true(text ? fs_write_text(file, text, &err) : fs_remove(file, &err));
	strv_push(session->arena, &session->changed, path);
}

/* The rules that are broken, then what is unchecked. */
static const char *measure(struct session *session)
{
	struct result *result = result_new(session->arena);
	struct strv words = { 0 };
	struct error err;

	assert_true(pmu_measure(session->stage, &session->changed, result, &err));
	session->changed.n = 0;
	vec_each(finding, &result->findings)
		strv_push(session->arena, &words, finding->rule);
	vec_each(entry, &result->coverage[UNCHECKED])
		strv_push(session->arena, &words, entry->what);
	return strv_join(session->arena, &words, " ");
}

TEST(each_change_that_matters_is_seen_and_no_other_needs_spatch)
{
	SCRATCH(arena);
	struct error err;
	struct session session = { .arena = arena, .tree = fs_temp_dir(arena, NULL, &err) };
	const char *path = arena_strdup(arena, getenv("PATH"));

	session.stage = pmu_open(arena, NULL, session.tree, &err);
	change(&session, "include/linux/perf_event.h",
	       "struct pmu { void *module; int (*event_init)(void); };");
	assert_string_equal(measure(&session), "");
	change(&session, "d/new.c",
	       "static int init(struct perf_event *e)\n{\n\treturn -ENOENT;\n}\n"
	       "static struct pmu pmu = { .event_init = init };\n");
	assert_string_equal(measure(&session), "");
	change(&session, "d/Makefile", "obj-m += new.o\n");
	assert_string_equal(measure(&session), "pmu-module");

	change(&session, "d/other.c", "int other;\n");
	setenv("PATH", session.tree, 1);
	assert_string_equal(measure(&session), "pmu-module");
	setenv("PATH", path, 1);

	change(&session, "d/new.c", NULL);
	assert_string_equal(measure(&session), "");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(each_change_that_matters_is_seen_and_no_other_needs_spatch),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
