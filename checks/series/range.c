// SPDX-License-Identifier: GPL-2.0-only
/* Commits of a git checkout as patches. Only plumbing is used, which no config changes. */
#include <string.h>

#include "base/git.h"
#include "base/tool.h"
#include "series/diff.h"
#include "series/load.h"

/* No line of a diff starts so. */
#define COMMIT_MARK "\001"
/* The message is indented, so that no line of it can be taken for a mark or a diff. */
#define COMMIT_FORMAT "--format=%x01%H%n%an <%ae>%n%s%n%w(0,1,1)%b%w(0,0,0)%n%x02"
#define RECENT_COMMITS "--max-count=1000"

struct git_range {
	struct arena *arena;
	struct series *series;
	const char *repo, *spec;
	struct buf commits; /* a hash a line, the oldest first */
	size_t count;
	struct strv merges;
	const char *tip;
	struct strv boundary; /* their parents outside the range */
};

static const char *find_upstream(struct git_range *range, struct error *err)
{
	static const char *const usual[] = { "origin/HEAD", "origin/master", "origin/main",
					     "master", "main" };
	struct arena *arena = range->arena;
	const char *name = git_ask(arena, range->repo, "rev-parse", "--abbrev-ref", "@{upstream}");
	const char *head;

	if (name && *name)
		return name;
	head = git_commit(arena, range->repo, "HEAD");
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++) {
		const char *commit = git_commit(arena, range->repo, usual[i]);

		if (commit && !str_eq(commit, head)) {
			series_note(arena, range->series,
				    "the branch has no upstream, so it was compared with %s",
				    usual[i]);
			return usual[i];
		}
	}
	return error_null(
		err,
		"%s: the branch has no upstream; set one with 'git branch --set-upstream-to', "
		"or name a range, such as --series HEAD~3..",
		range->repo);
}

/* One revision means what it means to format-patch: all since then. */
static const char *revisions_of(struct git_range *range)
{
	const char *spec = range->spec;

	if (strstr(spec, "...")) {
		const char *dots = strstr(spec, "...");

		return arena_printf(range->arena, "%.*s%s", (int)(dots - spec), spec, dots + 1);
	}
	if (strstr(spec, "..") || str_ends(spec, "^!") || strstr(spec, "^-"))
		return spec;
	return arena_printf(range->arena, "%s..HEAD", spec);
}

static bool list_commits(struct git_range *range, struct error *err)
{
	struct arena *arena = range->arena;
	struct proc git = git_proc(arena, range->repo, "rev-list", "--topo-order", "--reverse",
				   "--parents", "--boundary",
				   arena_printf(arena, "--max-count=%d", SERIES_MAX_PATCHES + 1),
				   "--end-of-options", revisions_of(range), "--");
	struct strv lines;

	if (!proc_check(arena, &git, err))
		return error_set(err, "it is no file or folder, and no range of %s (%s)",
				 range->repo, err->text);
	lines = str_lines(arena, git.out);
	if (lines.n > SERIES_MAX_PATCHES + 1)
		return series_check_count(range->series, lines.n, err);
	vec_each(line, &lines) {
		struct strv hashes = str_split(arena, *line, " -");

		if (**line != '-' && hashes.n)
			range->tip = hashes.at[0];
		if (**line == '-' && hashes.n) {
			strv_push(arena, &range->boundary, hashes.at[0]);
		} else if (hashes.n < 2) {
			return error_set(err,
					 "it reaches the first commit, which has no base; start "
					 "the range later, or deepen a shallow clone");
		} else if (hashes.n > 2) {
			strv_push(arena, &range->merges, hashes.at[0]);
		} else {
			buf_printf(&range->commits, "%s\n", hashes.at[0]);
			range->count++;
		}
	}
	if (!range->count || !range->boundary.n)
		return error_set(err,
				 "it holds no commits; commit your work, or name a range, such "
				 "as --series 'HEAD^!' for the last commit");
	return series_check_count(range->series, range->count, err);
}

/* After upstream was merged into the branch, the base is the last commit merged. */
static const char *find_base(const struct git_range *range, struct error *err)
{
	struct proc git = git_proc(range->arena, range->repo, "merge-base", "--independent");
	struct strv bases;

	if (range->boundary.n == 1)
		return range->boundary.at[0];
	strv_push_all(range->arena, &git.argv, range->boundary.at);
	if (!proc_check(range->arena, &git, err))
		return NULL;
	bases = str_lines(range->arena, git.out);
	if (bases.n == 1)
		return bases.at[0];
	return error_null(
		err,
		"it stands on %zu commits, none of which holds the others, so it has no base; "
		"rebase it, or merge its upstream",
		bases.n);
}

static char *next_line(struct arena *arena, const char **text)
{
	char *line = arena_strndup(arena, *text, strcspn(*text, "\n"));

	*text += strlen(line);
	*text += **text == '\n';
	return line;
}

static bool add_commit(struct git_range *range, const char *text, const char *end,
		       struct error *err)
{
	struct arena *arena = range->arena;
	struct patch patch = { .origin = range->spec };
	struct buf log = { .arena = arena };

	patch.commit = next_line(arena, &text);
	patch.author = next_line(arena, &text);
	patch.subject = next_line(arena, &text);
	for (const char *line; *text && !str_eq(line = next_line(arena, &text), "\002");)
		buf_printf(&log, "%s\n", line + (*line == ' '));
	patch.log = buf_str(&log);
	if (text < end && !diff_parse(arena, text, (size_t)(end - text), 1, &patch, err))
		return error_prefix(err, "commit %.12s", patch.commit);
	if (patch.diff_size)
		return series_add(arena, range->series, &patch, err);
	series_set_aside(arena, range->series, arena_printf(arena, "commit %.12s", patch.commit),
			 "it changes nothing");
	series_note(arena, range->series, "left out the empty commit %.12s", patch.commit);
	return true;
}

static bool within_limit(void *context, const char *data, size_t size)
{
	struct series *series = context;

	(void)data;
	series->bytes += size;
	return series->bytes <= SERIES_MAX_BYTES;
}

static bool read_commits(struct git_range *range, struct error *err)
{
	SCRATCH(scratch);
	struct git_reader reader;
	const char *at, *end;
	struct proc git;

	if (!git_reader_open(scratch, range->repo, &reader, err))
		return false;
	git = git_reader_proc(scratch, &reader, "diff-tree", "--stdin", "--always", "-r", "--patch",
			      "-M", "--binary", "--no-ext-diff", "--no-textconv",
			      "--encoding=UTF-8", COMMIT_FORMAT);
	git.input = buf_str(&range->commits);
	git.watch = within_limit;
	git.context = range->series;
	if (!proc_check(scratch, &git, err) && range->series->bytes <= SERIES_MAX_BYTES)
		return git_reader_failed(&reader, err);
	if (range->series->bytes > SERIES_MAX_BYTES)
		return error_set(err, "the series is over the limit of %zu MiB; check it in parts",
				 SERIES_MAX_BYTES >> 20);
	end = git.out + git.out_size;
	for (at = git.out; at < end;) {
		const char *next = memmem(at, (size_t)(end - at), "\n" COMMIT_MARK, 2);

		next = next ? next + 1 : end;
		if (!add_commit(range, at + 1, next, err))
			return false;
		at = next;
	}
	return true;
}

/* diff-tree takes a second hash on a line for the commit's parent. */
static bool read_whole(const struct git_range *range, struct error *err)
{
	struct series *series = range->series;
	struct git_range whole = *range;

	whole.series = arena_make(range->arena, struct series);
	whole.commits = (struct buf){ .arena = range->arena };
	buf_printf(&whole.commits, "%s %s\n", range->tip, series->base);
	if (!read_commits(&whole, err))
		return false;
	if (!whole.series->patches.n)
		return error_set(err, "with its merges, it changes nothing");
	whole.series->patches.at[0].subject = "the branch as a whole";
	series->whole = whole.series;
	series->whole_count = series->patches.n;
	return true;
}

/* On top of other patches, a range cannot stand as one diff from its base. */
static bool drop_merges(const struct git_range *range, struct error *err)
{
	SCRATCH(scratch);
	struct git_reader reader;
	struct proc git;

	if (!git_reader_open(scratch, range->repo, &reader, err))
		return false;
	git = git_reader_proc(scratch, &reader, "diff-tree", "--stdin", "--cc", "--no-commit-id",
			      "--no-ext-diff", "--no-textconv");
	git.input = arena_printf(scratch, "%s\n", strv_join(scratch, &range->merges, "\n"));
	if (!proc_check(scratch, &git, err))
		return git_reader_failed(&reader, err);
	if (*str_trim(scratch, git.out))
		return error_set(err,
				 "a merge in it makes changes of its own; rebase it, or give it "
				 "as the first --series");
	series_note(range->arena, range->series,
		    "%s: left out %zu merge commit%s, as a rebase would", range->spec,
		    range->merges.n, range->merges.n > 1 ? "s" : "");
	return true;
}

bool range_load(struct arena *arena, struct series *series, const char *spec, const char *repo,
		struct error *err)
{
	struct git_range range = { arena, series, repo, spec, .commits = { .arena = arena } };
	size_t before = series->patches.n;

	if (!tool_find(arena, "git", err))
		return false;
	if (!spec) {
		const char *upstream = find_upstream(&range, err);

		if (!upstream)
			return false;
		range.spec = arena_printf(arena, "%s..HEAD", upstream);
	}
	if (!list_commits(&range, err) || !read_commits(&range, err))
		return error_prefix(err, "%s", range.spec);
	if (series->patches.n == before)
		return error_set(err, "%s: its commits change nothing", range.spec);
	vec_each(merge, &range.merges)
		series_set_aside(arena, series, arena_printf(arena, "commit %.12s", *merge),
				 "a merge: what it changes is checked with the commits around it");
	if (!before)
		series->base = find_base(&range, err);
	if (!before && (!series->base || (range.merges.n && !read_whole(&range, err))))
		return error_prefix(err, "%s", range.spec);
	/* series_settle_merges() says what became of those of the first range. */
	return !range.merges.n || !before || drop_merges(&range, err) ||
	       error_prefix(err, "%s", range.spec);
}

const char *range_find_parent(struct arena *arena, const char *repo, const struct patch *patch)
{
	SCRATCH(scratch);
	const char *upstream = git_commit(scratch, repo, "@{upstream}"), *found = NULL;
	/* What upstream has is not the author's work in hand: that patch is applied already. */
	const char *log = git_ask(scratch, repo, "rev-list", "--first-parent", RECENT_COMMITS,
				  "--format=%P %s", "HEAD", "--not", upstream ? upstream : "--");
	struct strv lines = str_lines(scratch, log ? log : "");

	for (size_t i = 0; i + 1 < lines.n; i += 2) {
		const char *parent = lines.at[i + 1], *space = strchr(parent, ' ');

		if (!space || space == parent)
			continue;
		if (str_eq(str_after(lines.at[i], "commit "), patch->commit))
			return arena_strndup(arena, parent, (size_t)(space - parent));
		/* An amended or rebased commit keeps only its subject. */
		if (!found && upstream && str_eq(space + 1, patch->subject))
			found = arena_strndup(arena, parent, (size_t)(space - parent));
	}
	return found;
}
