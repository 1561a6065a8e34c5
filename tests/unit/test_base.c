// SPDX-License-Identifier: GPL-2.0-only
#include "unit.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/fs.h"
#include "base/jobs.h"
#include "base/map.h"
#include "base/proc.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/word.h"

TEST(a_string_vector_stays_a_valid_argv)
{
	SCRATCH(arena);
	struct strv words = { 0 };

	for (int i = 0; i < 100; i++) {
		strv_push(arena, &words, arena_printf(arena, "%d", i % 10));
		assert_null(words.at[words.n]);
	}
	strv_sort(&words);
	assert_string_equal(strv_join(arena, &words, ""), "0123456789");
	assert_null(words.at[10]);
}

TEST(a_map_keeps_its_entries_and_their_order_as_it_grows)
{
	SCRATCH(arena);
	struct map map = { 0 };

	for (int i = 0; i < 1000; i++)
		map_put(arena, &map, arena_printf(arena, "k%d", i), arena_printf(arena, "v%d", i));
	map_put(arena, &map, "k5", NULL);
	assert_int_equal(map.entries.n, 1000);
	assert_string_equal(map_get(&map, "k999"), "v999");
	assert_string_equal(map.entries.at[500].key, "k500");
	assert_true(map_has(&map, "k5"));
	assert_null(map_get(&map, "k5"));
	assert_false(map_has(&map, "k1000"));
}

TEST(escapes_and_bad_bytes_are_spelled_out)
{
	SCRATCH(arena);

	assert_string_equal(str_printable(arena, "a\033[2J\n\tb\xc2\x9b"),
			    "a\\x1b[2J\\x0a\tb\\x9b");
	assert_string_equal(str_utf8(arena, "\xc3\xa9\xff\xc0\xaf\xed\xa0"),
			    "\xc3\xa9\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd\xef\xbf\xbd");
}

TEST(a_quoted_word_survives_the_shell)
{
	SCRATCH(arena);
	const char *word = "it's $(true) `x` *";
	struct proc shell = { 0 };
	struct error err;

	strv_add(arena, &shell.argv, "sh", "-c",
		 arena_printf(arena, "printf %%s %s", str_shell_quote(arena, word)));
	assert_true(proc_check(arena, &shell, &err));
	assert_string_equal(shell.out, word);
}

TEST(paths_are_compared_by_whole_folders)
{
	SCRATCH(arena);

	assert_string_equal(path_normal(arena, "arch/x86/kvm/../../../virt/./a.c"), "virt/a.c");
	assert_string_equal(path_normal(arena, "a/../../b"), "../b");
	assert_string_equal(path_below("arm/x.c", "arm"), "x.c");
	assert_null(path_below("arm64/x.c", "arm"));
}

TEST(a_word_is_not_found_inside_another)
{
	SCRATCH(arena);

	assert_null(word_find("__foo foo_bar", "foo"));
	assert_string_equal(word_replace(arena, "foo(foo2, foo)", "foo", "x"), "x(foo2, x)");
}

TEST(writing_a_file_leaves_its_hard_links_alone)
{
	SCRATCH(arena);
	struct error err;
	const char *dir = fs_temp_dir(arena, NULL, &err);
	const char *file = path_join(arena, dir, "sub/a"), *twin = path_join(arena, dir, "b");

	assert_true(fs_write_text(file, "old", &err));
	assert_int_equal(link(file, twin), 0);
	assert_true(fs_write_text(file, "new", &err));
	assert_string_equal(fs_read(arena, twin, NULL, &err), "old");
	assert_string_equal(fs_read(arena, file, NULL, &err), "new");
}

TEST(a_tree_is_removed_through_folders_that_their_owner_cannot_enter)
{
	SCRATCH(arena);
	struct error err;
	const char *dir = fs_temp_dir(arena, NULL, &err), *start = path_real(arena, ".", &err);
	uid_t user = geteuid();

	assert_int_equal(chmod(dir, 0777) | chdir(dir), 0);
	/* Modes do not bind root. */
	assert_int_equal(seteuid(user ? user : 65534), 0);
	assert_true(fs_write_text("tree/shut/read-only/a", "", &err));
	assert_true(fs_write_text("kept/a", "", &err));
	assert_int_equal(symlink("../kept", "tree/link"), 0);
	assert_int_equal(chmod("tree/shut/read-only", 0500) | chmod("tree/shut", 0), 0);
	assert_true(fs_remove("tree", &err));
	assert_true(!fs_exists("tree") && fs_exists("kept/a"));
	assert_int_equal(seteuid(user) | chdir(start), 0);
}

TEST(the_fields_of_a_key_do_not_run_together)
{
	struct hasher left, right;

	hasher_init(&left, "ab");
	hasher_str(&left, "c");
	hasher_init(&right, "a");
	hasher_str(&right, "bc");
	assert_string_not_equal(hasher_finish(&left).hex, hasher_finish(&right).hex);
}

TEST(a_missing_program_names_its_package)
{
	SCRATCH(arena);
	struct proc proc = { 0 };
	struct error err;

	strv_push(arena, &proc.argv, "no-such-linux-gnu-gcc");
	assert_false(proc_run(arena, &proc, &err));
	assert_contains(err.text, "package gcc-no-such-linux-gnu");
}

static struct digest tool_digest(const char *name)
{
	struct hasher hasher;

	hasher_init(&hasher, "tool");
	tool_hash(&hasher, name);
	return hasher_finish(&hasher);
}

TEST(a_compiler_is_known_by_itself_behind_a_link_to_ccache)
{
	SCRATCH(arena);
	struct error err;
	const char *dir = fs_temp_dir(arena, NULL, &err),
		   *old = arena_strdup(arena, getenv("PATH"));
	struct digest plain = tool_digest("gcc");

	assert_int_equal(symlink(tool_find(arena, "ccache", &err), path_join(arena, dir, "gcc")),
			 0);
	setenv("PATH", arena_printf(arena, "%s:%s", dir, old), 1);
	assert_string_equal(tool_digest("gcc").hex, plain.hex);
	setenv("PATH", old, 1);
}

TEST(a_time_out_ends_the_grandchildren_too)
{
	SCRATCH(arena);
	struct proc proc = { .timeout = 1 };
	struct error err;
	const char *status;

	strv_add(arena, &proc.argv, "sh", "-c", "sleep 600 & echo $!; wait");
	assert_true(proc_run(arena, &proc, &err));
	assert_true(proc.timed_out);
	for (int tries = 0; tries < 500; tries++) {
		status = fs_read(
			arena, arena_printf(arena, "/proc/%ld/status", strtol(proc.out, NULL, 10)),
			NULL, &err);
		if (!status || strstr(status, "zombie"))
			return;
		usleep(10000);
	}
	fail_msg("the grandchild still runs");
}

TEST(parallel_programs_keep_their_own_input_and_output)
{
	SCRATCH(arena);
	struct proc procs[9] = { 0 };
	struct error err;

	jobs_set(4);
	for (size_t i = 0; i < ARRAY_SIZE(procs); i++) {
		strv_push(arena, &procs[i].argv, "cat");
		procs[i].input = arena_printf(arena, "%0200000zu", i);
	}
	assert_true(proc_run_all(arena, procs, ARRAY_SIZE(procs), &err));
	for (size_t i = 0; i < ARRAY_SIZE(procs); i++)
		assert_string_equal(procs[i].out, procs[i].input);
}

static void write_mark(void *path)
{
	struct error ignored;

	fs_write_text(path, "done", &ignored);
}

TEST(a_second_process_runs_only_if_there_is_a_job_to_spare)
{
	SCRATCH(arena);
	struct error err;
	char *path = path_join(arena, fs_temp_dir(arena, NULL, &err), "mark");

	jobs_set(1);
	proc_join(proc_fork(arena, write_mark, path));
	assert_false(fs_exists(path));
	jobs_set(2);
	proc_join(proc_fork(arena, write_mark, path));
	assert_true(fs_exists(path));
}

TEST(a_caller_may_pass_no_error)
{
	SCRATCH(arena);
	struct error err;

	assert_null(fs_read(arena, "/absent", NULL, NULL));
	assert_false(error_prefix(NULL, "context"));
	assert_null(error_null(&err, "cause"));
	assert_null(error_prefix_null(&err, "context"));
	assert_string_equal(err.text, "context: cause");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_caller_may_pass_no_error),
		cmocka_unit_test(a_string_vector_stays_a_valid_argv),
		cmocka_unit_test(a_map_keeps_its_entries_and_their_order_as_it_grows),
		cmocka_unit_test(escapes_and_bad_bytes_are_spelled_out),
		cmocka_unit_test(a_quoted_word_survives_the_shell),
		cmocka_unit_test(paths_are_compared_by_whole_folders),
		cmocka_unit_test(a_word_is_not_found_inside_another),
		cmocka_unit_test(writing_a_file_leaves_its_hard_links_alone),
		cmocka_unit_test(a_tree_is_removed_through_folders_that_their_owner_cannot_enter),
		cmocka_unit_test(the_fields_of_a_key_do_not_run_together),
		cmocka_unit_test(a_missing_program_names_its_package),
		cmocka_unit_test(a_compiler_is_known_by_itself_behind_a_link_to_ccache),
		cmocka_unit_test(a_time_out_ends_the_grandchildren_too),
		cmocka_unit_test(parallel_programs_keep_their_own_input_and_output),
		cmocka_unit_test(a_second_process_runs_only_if_there_is_a_job_to_spare),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
