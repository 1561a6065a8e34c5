// SPDX-License-Identifier: GPL-2.0-only
/* Diffs, from their text to the tree that they give or the reason why they give none. */
#include "unit.h"

#include "base/fs.h"
#include "base/tree.h"
#include "series/apply.h"
#include "series/diff.h"
#include "series/load.h"

#define EDIT(path) "--- a/" path "\n+++ b/" path "\n"
#define CREATE(path, mode, line)                                                    \
	"diff --git a/" path " b/" path "\nnew file mode " mode "\n--- /dev/null\n" \
	"+++ b/" path "\n@@ -0,0 +1 @@\n+" line "\n"
#define LINK(path, target) CREATE(path, "120000", target) "\\ No newline at end of file\n"
#define TWO_TO(text) "@@ -1,3 +1,3 @@\n \tone\n-\ttwo\n+\t" text "\n \tthree\n"
#define TEN_LINES "\tone\n\ttwo\n\tthree\n4\n5\n6\n7\n8\n9\n10\n"

struct trial {
	struct steps steps;
	struct result *result;
	const char *dir;
};

static struct trial apply_all(struct arena *arena, bool quilt, const char *const *diffs)
{
	struct error err;
	struct trial trial = { .result = result_new(arena), .dir = fs_temp_dir(arena, NULL, &err) };
	struct tree_writer base = { .root = path_join(arena, trial.dir, "base") };
	struct series series = { 0 };

	assert_true(fs_mkdirs(base.root, &err));
	assert_true(tree_put(&base, "dir/a", MODE_FILE, TEN_LINES, strlen(TEN_LINES), &err));
	assert_true(tree_put(&base, "dos", MODE_FILE, "x\r\n", 3, &err));
	assert_true(tree_put(&base, "out", MODE_LINK, "..", 2, &err));
	for (; *diffs; diffs++) {
		struct patch patch = { .subject = "subject", .quilt = quilt };

		assert_true(diff_parse(arena, *diffs, strlen(*diffs), STRIP_GUESS, &patch, &err));
		assert_true(series_add(arena, &series, &patch, &err));
	}
	if (!series_apply(arena, &series, base.root, path_join(arena, trial.dir, "scratch"),
			  &trial.steps, trial.result, &err))
		fail_msg("%s", err.text);
	return trial;
}

#define apply(arena, ...) apply_all(arena, false, (const char *const[]){ __VA_ARGS__, NULL })

static const struct step *tip(const struct trial *trial)
{
	if (trial->result->findings.n)
		fail_msg("%s", trial->result->findings.at[0].message);
	return &trial->steps.steps.at[trial->steps.steps.n - 1];
}

/* "path mode content;" for each file that differs from the base at the tip. */
static const char *outcome(struct arena *arena, struct trial trial)
{
	struct buf text = { .arena = arena };
	struct error err;

	vec_each(file, &tip(&trial)->overlay.files)
		buf_printf(&text, "%s %o %.8s;", (*file)->path, (unsigned int)(*file)->mode,
			   (*file)->blob ? fs_read(arena, (*file)->blob, NULL, &err) : "");
	return buf_str(&text);
}

static const char *failure(struct trial trial)
{
	assert_int_equal(trial.result->findings.n, 1);
	assert_string_equal(trial.result->findings.at[0].rule, "apply-failed");
	assert_int_equal(trial.result->findings.at[0].introduced_by, trial.steps.steps.n);
	return trial.result->findings.at[0].message;
}

TEST(changed_lines_are_where_the_hunk_landed)
{
	SCRATCH(arena);
	struct trial trial =
		apply(arena, EDIT("dir/a") "@@ -20,5 +20,5 @@\n 5\n+new\n 6\n 7\n-8\n 9\n");
	const struct change *change = tip(&trial)->changes.at;

	assert_int_equal(change->lines.n, 2);
	assert_int_equal(change->lines.at[0].first, 6);
	assert_int_equal(change->lines.at[0].count, 1);
	assert_int_equal(change->lines.at[1].first, 9);
	assert_int_equal(change->lines.at[1].count, 0);
}

TEST(a_revert_gives_the_overlay_of_the_base)
{
	SCRATCH(arena);
	struct trial trial = apply(arena, EDIT("dir/a") TWO_TO("2"),
				   EDIT("dir/a") "@@ -1,3 +1,3 @@\n \tone\n-\t2\n+\ttwo\n \tthree");

	assert_string_equal(tip(&trial)->overlay.digest.hex,
			    trial.steps.steps.at[0].overlay.digest.hex);
	assert_string_not_equal(tip(&trial)->overlay.digest.hex,
				trial.steps.steps.at[1].overlay.digest.hex);
}

TEST(files_are_renamed_copied_deleted_and_made_executable)
{
	SCRATCH(arena);
	struct trial trial = apply(
		arena, "diff --git a/dir/a b/b c\nrename from dir/a\nrename to b c\n"
		       "--- a/dir/a\n+++ b/b c\t\n" TWO_TO("2") CREATE("dir/a", "100644", "n"));

	assert_string_equal(outcome(arena, trial), "b c 100644 \tone\n\t2\n;dir/a 100644 n\n;");
	assert_int_equal(tip(&trial)->changes.n, 2);
	assert_string_equal(tip(&trial)->changes.at[0].old_path, "dir/a");
	assert_null(tip(&trial)->changes.at[1].old_path);
	assert_string_equal(
		outcome(arena,
			apply(arena,
			      "diff --git a/dos \"b/caf\\351\"\ncopy from dos\ncopy to \"caf\\351\"\n",
			      "diff --git a/dos b/dos\nold mode 100644\nnew mode 100755\n")),
		"caf\351 100644 x\r\n;dos 100755 x\r\n;");
	assert_string_equal(outcome(arena, apply(arena, "--- x/dos\t2024-01-01 00:00:00\n"
							"+++ y/dos\t1970-01-01 00:00:00\n"
							"@@ -1 +0,0 @@\n-x\r\n")),
			    "dos 0 ;");
}

TEST(a_binary_file_needs_its_data)
{
	SCRATCH(arena);
	struct trial trial = apply(
		arena,
		"diff --git a/a b b/a b\nnew file mode 100644\n"
		"index 0000000000000000000000000000000000000000.."
		"6c612ad828880df84bd174984a6beb541c61a41f\n"
		"GIT binary patch\nliteral 5\nMcmYew%wu2#00iCvI{*Lx\n\nliteral 0\nHcmV?d00001\n\n-- \n2.39\n");

	assert_string_equal(outcome(arena, trial), "a b 100644 bin;");
	assert_true(tip(&trial)->changes.at[0].binary);
	assert_contains(failure(apply(arena, "diff --git a/dos b/dos\nindex 1..2 100644\n"
					     "Binary files a/dos and b/dos differ\n")),
			"--binary");
}

TEST(a_files_own_cr_survives_a_mailers)
{
	SCRATCH(arena);

	assert_string_equal(outcome(arena, apply(arena, EDIT("dos") "@@ -1 +1 @@\n-x\r\n+y\r\n")),
			    "dos 100644 y\r\n;");
	assert_string_equal(outcome(arena, apply(arena, "--- a/dos\r\n+++ b/dos\r\n@@ -1 +1 @@\r\n"
							"-x\r\r\n+y\r\r\n")),
			    "dos 100644 y\r\n;");
}

TEST(a_failure_names_patch_file_and_hunk)
{
	SCRATCH(arena);
	struct trial trial = apply(arena, CREATE("new", "100644", "n"),
				   CREATE("other", "100644", "n") EDIT("dir/a")
					   TWO_TO("2") "@@ -7,3 +7,3 @@\n 7\n-eight\n+VIII\n 9\n",
				   CREATE("never", "100644", "n"));

	assert_contains(failure(trial),
			"patch 2 does not apply to dir/a, at hunk 2: the file does");
	assert_int_equal(trial.result->findings.at[0].line, 7);
	assert_contains(trial.result->findings.at[0].hunk, "-eight");
	assert_contains(failure(apply(arena, EDIT("absent") TWO_TO("2"))), "no such file");
	assert_contains(failure(apply(arena, CREATE("dos", "100644", "n"))), "exists already");
	assert_contains(failure(apply(arena, CREATE("dir", "100644", "n"))), "a folder");
}

#define LONG_LINE "a line that is long enough not to be found in a file by mere chance"

TEST(a_patch_that_is_applied_already_is_recognised_under_later_ones)
{
	SCRATCH(arena);
	const char *first = EDIT("dir/a") TWO_TO(LONG_LINE);
	const char *later = EDIT("dir/a") "@@ -3,3 +3,3 @@\n-\tthree\n+3\n 4\n 5\n";

	assert_contains(failure(apply(arena, first, first)), "applied already");
	assert_contains(failure(apply(arena, first, later, first)), "applied already");
}

TEST(a_mailers_damage_is_recognised)
{
	static const char *const damaged[] = {
		EDIT("dir/a") "@@ -1,3 +1,3 @@\n    one\n-    two\n+    2\n    three\n",
		EDIT("dir/a") "@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n",
		EDIT("dir/a") "@@ -1,3 +1,3 @@\n \xc2\xa0one\n-\ttwo\n+2\n \tthree\n",
		EDIT("dir/a") "@@ -1,3 +1,3 @@\n\tone\n-\ttwo\n+\t2\n\tthree\n",
		EDIT("dir/a") TWO_TO("a line that\nwas wrapped"),
	};
	SCRATCH(arena);

	for (size_t i = 0; i < ARRAY_SIZE(damaged); i++)
		assert_contains(failure(apply(arena, damaged[i])), "whitespace-damaged");
}

TEST(no_line_of_a_malformed_patch_is_dropped_in_silence)
{
	SCRATCH(arena);

	assert_contains(failure(apply(arena, EDIT("dir/a") TWO_TO("2") "+more\n")), "more lines");
	assert_contains(failure(apply(arena, EDIT("dir/a") "@@ -1,3 +1,3 @@\n \tone\n")),
			"cut short");
	assert_contains(
		failure(apply(arena, EDIT("dir/a") TWO_TO("2") "text\n@@ -5 +5 @@\n-5\n+V\n")),
		"between its hunks");
}

TEST(fuzz_is_for_quilt_alone_and_is_mentioned)
{
	const char *const diffs[] = {
		EDIT("dir/a") "@@ -4,7 +4,7 @@\n four\n 5\n 6\n-7\n+VII\n 8\n 9\n 10\n", NULL
	};
	SCRATCH(arena);
	struct trial trial = apply_all(arena, true, diffs);

	assert_int_equal(tip(&trial)->changes.at[0].lines.at[0].first, 7);
	assert_non_null(json_object_get(trial.result->sections, "notes"));
	assert_contains(failure(apply_all(arena, false, diffs)), "needs a rebase");
}

TEST(a_path_that_leaves_the_tree_is_refused)
{
	static const char *const escapes[] = {
		CREATE("../evil", "100644", "x"),
		CREATE("dir/../../evil", "100644", "x"),
		CREATE(".Git/config", "100644", "x"),
		"--- /dev/null\n+++ /tmp/evil\n@@ -0,0 +1 @@\n+x\n",
		"--- /dev/null\n+++ ../evil\n@@ -0,0 +1 @@\n+x\n",
		"--- /dev/null\n+++ \"b/\\056\\056/evil\"\n@@ -0,0 +1 @@\n+x\n",
		"diff --git a/dos b/x\nrename from dos\nrename to ../evil\n",
		"diff --git a/x b/y\ncopy from /etc/hostname\ncopy to y\n",
	};
	SCRATCH(arena);
	struct error err;

	for (size_t i = 0; i < ARRAY_SIZE(escapes); i++) {
		struct patch patch = { 0 };

		assert_false(diff_parse(arena, escapes[i], strlen(escapes[i]), STRIP_GUESS, &patch,
					&err));
		assert_contains(err.text, "refusing the path");
	}
}

TEST(no_symlink_leads_a_patch_out_of_the_tree)
{
	SCRATCH(arena);
	struct trial at_once = apply(arena, LINK("up", "../..") CREATE("up/evil", "100644", "x"));

	assert_non_null(failure(at_once));
	assert_false(fs_exists(path_join(arena, at_once.dir, "evil")));
	assert_contains(failure(apply(arena, CREATE("out/evil", "100644", "x"))),
			"the symlink out");
	assert_contains(failure(apply(arena, LINK("in", "dir"), CREATE("in/b", "100644", "x"))),
			"the symlink in");
	assert_contains(failure(apply(arena, LINK("dir/up", "../.."))), "outside the tree");
	assert_string_equal(outcome(arena, apply(arena, LINK("dir/up", "../dos"))),
			    "dir/up 120000 ../dos;");
}

TEST(a_subject_gives_version_number_and_title)
{
	static const char *const cases[][2] = {
		{ "[PATCH] a: b [c]", "v1 0/0 a: b [c]" },
		{ "[RFC PATCH V10 03/12] a", "v10 3/12 a" },
		{ "[tag] [PATCHv2,net-next,0/2] a", "v2 0/2 a" },
		{ "[PATCH v6.12 1/2] a", "v1 1/2 a" },
		{ "Fwd: [PATCH-v3 RESEND] a", "v3 0/0 a" },
		{ "[PATCH v4l 2 of 3] [0/1", "v1 2/3 [0/1" },
		{ "[PATCH/RFC/v5b][1/2] a[3/4]", "v5.2 1/2 a[3/4]" },
		{ "[EXT] Re: [PATCH 1/2] a", "reply v1 1/2 a" },
	};
	SCRATCH(arena);

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct subject_tags got = subject_parse(arena, cases[i][0]);

		assert_string_equal(arena_printf(arena, "%s%s %u/%u %s", got.reply ? "reply " : "",
						 version_name(arena, got.version), got.index,
						 got.total, got.title),
				    cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(changed_lines_are_where_the_hunk_landed),
		cmocka_unit_test(a_revert_gives_the_overlay_of_the_base),
		cmocka_unit_test(files_are_renamed_copied_deleted_and_made_executable),
		cmocka_unit_test(a_binary_file_needs_its_data),
		cmocka_unit_test(a_files_own_cr_survives_a_mailers),
		cmocka_unit_test(a_failure_names_patch_file_and_hunk),
		cmocka_unit_test(a_patch_that_is_applied_already_is_recognised_under_later_ones),
		cmocka_unit_test(a_mailers_damage_is_recognised),
		cmocka_unit_test(no_line_of_a_malformed_patch_is_dropped_in_silence),
		cmocka_unit_test(fuzz_is_for_quilt_alone_and_is_mentioned),
		cmocka_unit_test(a_path_that_leaves_the_tree_is_refused),
		cmocka_unit_test(no_symlink_leads_a_patch_out_of_the_tree),
		cmocka_unit_test(a_subject_gives_version_number_and_title),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
