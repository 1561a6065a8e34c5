// SPDX-License-Identifier: GPL-2.0-only
/* Cached results, locks, and work trees. */
#include "unit.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "cache/usage.h"
#include "tree/worktree.h"

struct bench {
	struct cache *cache;
	const char *dir, *kernel;
};

static void write_file(struct arena *arena, const char *dir, const char *name, const char *text)
{
	struct error err;

	assert_true(fs_write_text(path_join(arena, dir, name), text, &err));
}

static struct bench bench_new(struct arena *arena)
{
	struct error err;
	struct bench bench = { .dir = fs_temp_dir(arena, NULL, &err) };

	progress_set_quiet(true);
	setenv("PERFVET_CACHE", path_join(arena, bench.dir, "cache"), 1);
	bench.cache = cache_open(arena, true, &err);
	assert_non_null(bench.cache);
	bench.kernel = path_join(arena, bench.dir, "kernel");
	write_file(arena, bench.kernel, "Makefile", "");
	write_file(arena, bench.kernel, "Kconfig", "");
	write_file(arena, bench.kernel, "dir/a", "base a");
	write_file(arena, bench.kernel, "dir/b", "base b");
	return bench;
}

static struct worktree *open_tree(struct arena *run, const struct bench *bench)
{
	struct error err;
	struct source *source = source_open(run, bench->cache, bench->kernel, NULL, &err);
	struct worktree *tree = source ? worktree_open(run, bench->cache, source, "t", &err) : NULL;

	if (!tree)
		fail_msg("%s", err.text);
	return tree;
}

/* Lays one file, or none if @path is NULL, over the base. Returns the paths that changed. */
static const char *lay(struct arena *run, struct worktree *tree, const char *path, mode_t mode,
		       const char *text)
{
	struct overlay_file file = { path, mode, path_join(run, tree->dir, "blob"),
				     digest_of(text, strlen(text)) };
	struct overlay overlay = { 0 };
	struct strv changed = { 0 };
	struct error err;

	write_file(run, tree->dir, "blob", text);
	if (path)
		vec_push(run, &overlay.files, &file);
	if (!worktree_checkout(run, tree, &overlay, &changed, &err))
		fail_msg("%s", err.text);
	strv_sort(&changed);
	return strv_join(run, &changed, " ");
}

static const char *content(struct arena *run, const struct worktree *tree, const char *path)
{
	struct error err;
	const char *text = fs_read(run, path_join(run, tree->src, path), NULL, &err);

	return text ? text : "(none)";
}

static int64_t time_of(const struct worktree *tree, const char *path)
{
	SCRATCH(scratch);
	struct tree_list list;
	struct error err;

	assert_true(tree_scan(scratch, tree->src, NULL, &list, &err));
	return tree_find(&list, path)->mtime;
}

TEST(a_damaged_or_misplaced_result_is_a_miss)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct digest key = digest_of("a", 1), other = digest_of("b", 1);
	struct cache_usage usage;
	struct error err;
	size_t size;
	char *stored;

	cache_put(bench.cache, &key, "va\0ue", 5);
	assert_memory_equal(cache_get(arena, bench.cache, &key, &size), "va\0ue", 6);
	assert_int_equal(size, 5);
	assert_null(cache_get(arena, cache_open(arena, false, &err), &key, NULL));

	cache_put(bench.cache, &other, "other", 5);
	usage = cache_measure(arena, bench.cache);
	assert_int_equal(usage.items.n, 2);
	stored = fs_read(arena, usage.items.at[0].name, &size, &err);
	assert_true(fs_write(usage.items.at[1].name, stored, size, &err));
	stored[1] ^= 1;
	assert_true(fs_write(usage.items.at[0].name, stored, size, &err));
	assert_null(cache_get(arena, bench.cache, &key, NULL));
	assert_null(cache_get(arena, bench.cache, &other, NULL));
}

TEST(trimming_spares_what_is_in_use)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct arena *run = arena_new();
	struct error err;
	const char *slot = arena_strdup(arena, cache_slot(run, bench.cache, "a:../b", &err));
	const char *temp = arena_strdup(arena, cache_temp_dir(run, bench.cache, &err));

	cache_trim(bench.cache, 0);
	assert_true(fs_is_dir(slot) && fs_is_dir(temp));
	arena_free(run);
	assert_true(fs_is_dir(slot) && !fs_is_dir(temp));
	cache_trim(bench.cache, 0);
	assert_false(fs_is_dir(slot));
}

TEST(the_orphans_and_leavings_of_a_killed_run_are_ended)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct pollfd orphan = { .events = POLLIN };
	struct error err;
	struct strv left;
	int alive[2];
	pid_t killed;

	assert_int_equal(pipe(alive), 0);
	killed = fork();
	if (!killed) {
		cache_slot(arena, bench.cache, "slot", &err);
		cache_temp_dir(arena, bench.cache, &err);
		if (!fork())
			execlp("sleep", "sleep", "30", NULL);
		raise(SIGKILL);
	}
	close(alive[1]);
	orphan.fd = alive[0];
	waitpid(killed, NULL, 0);
	assert_int_equal(poll(&orphan, 1, 0), 0);

	alarm(20);
	assert_non_null(cache_slot(arena, bench.cache, "slot", &err));
	assert_int_equal(poll(&orphan, 1, 5000), 1);
	alarm(0);
	close(alive[0]);
	cache_trim(bench.cache, UINT64_MAX);
	assert_true(fs_list(arena, path_join(arena, bench.dir, "cache/store-1/tmp"), &left, &err));
	assert_int_equal(left.n, 0);
}

TEST(a_file_gets_a_new_time_exactly_when_its_content_changes)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct arena *run = arena_new();
	struct worktree *tree = open_tree(run, &bench);
	int64_t untouched = time_of(tree, "dir/b"), patched;

	assert_string_equal(lay(run, tree, "dir/a", MODE_FILE, "next a"), "dir/a");
	patched = time_of(tree, "dir/a");
	arena_free(run);

	tree = open_tree(arena, &bench);
	assert_string_equal(lay(arena, tree, "dir/a", MODE_FILE, "next a"), "");
	assert_int_equal(time_of(tree, "dir/a"), patched);
	assert_string_equal(lay(arena, tree, NULL, 0, ""), "dir/a");
	assert_string_equal(content(arena, tree, "dir/a"), "base a");
	assert_true(time_of(tree, "dir/a") > patched);
	assert_int_equal(time_of(tree, "dir/b"), untouched);
}

TEST(a_new_base_changes_only_its_files_and_keeps_the_objects)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct arena *run = arena_new();
	struct worktree *tree = open_tree(run, &bench);
	int64_t built;

	lay(run, tree, "dir/new", MODE_FILE, "new");
	write_file(run, tree->dir, "obj/a.o", "");
	built = tree_now();
	arena_free(run);
	write_file(arena, bench.kernel, "dir/a", "BASE A");

	tree = open_tree(arena, &bench);
	assert_string_equal(lay(arena, tree, NULL, 0, ""), "dir/a dir/new");
	assert_string_equal(content(arena, tree, "dir/a"), "BASE A");
	assert_string_equal(content(arena, tree, "dir/new"), "(none)");
	assert_true(time_of(tree, "dir/a") > built);
	assert_true(fs_exists(path_join(arena, tree->dir, "obj/a.o")));
}

TEST(what_a_makefile_does_to_the_sources_is_undone)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct arena *run = arena_new();
	struct worktree *tree = open_tree(run, &bench);

	lay(run, tree, NULL, 0, "");
	/* Through the hard link, this damages the base's copy too. */
	assert_int_equal(truncate(path_join(run, tree->src, "dir/a"), 1), 0);
	assert_int_equal(unlink(path_join(run, tree->src, "dir/b")), 0);
	write_file(run, tree->src, "dir/b/planted", "");
	arena_free(run);

	tree = open_tree(arena, &bench);
	assert_string_equal(lay(arena, tree, NULL, 0, ""), "dir/a dir/b dir/b/planted");
	assert_string_equal(content(arena, tree, "dir/a"), "base a");
	assert_string_equal(content(arena, tree, "dir/b"), "base b");
}

TEST(a_second_run_gets_a_spare_tree_and_a_later_one_the_first_again)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct arena *run = arena_new();
	struct error err;
	const struct source *source = source_open(arena, bench.cache, bench.kernel, NULL, &err);
	struct worktree *first = worktree_open(run, bench.cache, source, "t", &err), *second;
	const char *dir = arena_strdup(arena, first->dir);

	lay(run, first, "dir/a", MODE_FILE, "first");
	alarm(20);
	second = worktree_open(arena, bench.cache, source, "t", &err);
	alarm(0);
	lay(arena, second, "dir/a", MODE_FILE, "second");
	assert_string_equal(content(run, first, "dir/a"), "first");
	assert_string_equal(content(arena, second, "dir/a"), "second");
	arena_free(run);
	assert_string_equal(worktree_open(arena, bench.cache, source, "t", &err)->dir, dir);
}

TEST(a_symlink_in_the_way_of_a_folder_is_replaced_and_not_followed)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct tree_writer writer = { .root = bench.kernel };
	struct error err;

	assert_true(tree_put(&writer, "up", MODE_LINK, "..", 2, &err));
	assert_true(tree_remove(&writer, "up/kernel/Makefile", &err));
	assert_true(tree_put(&writer, "up/file", MODE_FILE, "", 0, &err));
	assert_false(tree_put(&writer, "../file", MODE_FILE, "", 0, &err));
	assert_int_equal(tree_mode(bench.kernel, "Makefile"), MODE_FILE);
	assert_false(fs_exists(path_join(arena, bench.dir, "file")));
}

TEST(a_checkout_never_writes_through_a_symlink)
{
	SCRATCH(arena);
	struct bench bench = bench_new(arena);
	struct arena *run = arena_new();
	struct worktree *tree = open_tree(run, &bench);
	struct error err;

	write_file(arena, bench.dir, "outside/a", "mine");
	assert_true(fs_remove(path_join(run, tree->src, "dir"), &err));
	assert_int_equal(
		symlink(path_join(run, bench.dir, "outside"), path_join(run, tree->src, "dir")), 0);
	arena_free(run);

	tree = open_tree(arena, &bench);
	lay(arena, tree, "dir/a", 0, "");
	assert_string_equal(content(arena, tree, "dir/a"), "(none)");
	assert_string_equal(content(arena, tree, "dir/b"), "base b");
	assert_true(fs_exists(path_join(arena, bench.dir, "outside/a")));
	assert_false(fs_exists(path_join(arena, bench.dir, "outside/b")));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_damaged_or_misplaced_result_is_a_miss),
		cmocka_unit_test(trimming_spares_what_is_in_use),
		cmocka_unit_test(the_orphans_and_leavings_of_a_killed_run_are_ended),
		cmocka_unit_test(a_file_gets_a_new_time_exactly_when_its_content_changes),
		cmocka_unit_test(a_new_base_changes_only_its_files_and_keeps_the_objects),
		cmocka_unit_test(what_a_makefile_does_to_the_sources_is_undone),
		cmocka_unit_test(a_second_run_gets_a_spare_tree_and_a_later_one_the_first_again),
		cmocka_unit_test(a_symlink_in_the_way_of_a_folder_is_replaced_and_not_followed),
		cmocka_unit_test(a_checkout_never_writes_through_a_symlink),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
