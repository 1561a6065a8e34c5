// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/batch.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"
#include "base/word.h"

#define DEFAULT_TIMEOUT 60
#define MAX_TIMEOUT 3600
/* Fewer bytes than this do not repay another process. */
#define BYTES_A_PROCESS 30000
#define PLANTED "planted.c"

struct batch {
	VEC(size_t) items;
	size_t bytes;
};

struct batch_runner {
	struct arena *arena;
	struct batch_plan *plan;
	const char *dir;
	unsigned int timeout;
};

bool batch_timeout(unsigned int *timeout, struct error *err)
{
	const char *text = getenv("PERFVET_SPATCH_TIMEOUT");
	uint64_t seconds = DEFAULT_TIMEOUT;

	if (text && (!str_to_u64(text, &seconds) || !seconds || seconds > MAX_TIMEOUT))
		return error_set(err, "PERFVET_SPATCH_TIMEOUT is '%s': give spatch 1 to %d seconds",
				 text, MAX_TIMEOUT);
	*timeout = (unsigned int)seconds;
	return true;
}

static bool pending(const struct batch_item *item)
{
	return !item->output && !item->failure;
}

static int longer_first(const void *left, const void *right)
{
	size_t a = strlen((*(struct batch_item *const *)left)->text);
	size_t b = strlen((*(struct batch_item *const *)right)->text);

	return (a < b) - (a > b);
}

/* Deals the pending items, longest first, each to the lightest batch. */
static struct batch *deal(const struct batch_runner *runner, size_t *count)
{
	const struct batch_plan *plan = runner->plan;
	size_t bytes = 0, items = 0;
	struct batch *batches;

	vec_each(item, &plan->items) {
		items += pending(*item);
		bytes += pending(*item) ? strlen((*item)->text) : 0;
	}
	*count = 1 + bytes / BYTES_A_PROCESS;
	*count = *count < jobs_limit() ? *count : jobs_limit();
	*count = *count < items && !plan->rule->stateful ? *count : items;
	batches = arena_array(runner->arena, *count + 1, sizeof(*batches));
	for (size_t i = 0; i < plan->items.n; i++) {
		struct batch *lightest = batches;

		if (!pending(plan->items.at[i]))
			continue;
		for (size_t j = 1; j < *count; j++)
			if (batches[j].bytes < lightest->bytes)
				lightest = &batches[j];
		vec_push(runner->arena, &lightest->items, i);
		lightest->bytes += strlen(plan->items.at[i]->text) + 1;
	}
	return batches;
}

static bool write_file(const struct batch_runner *runner, const char *name, const char *text,
		       struct error *err)
{
	return fs_write_text(path_join(runner->arena, runner->dir, name), text, err);
}

/* spatch hands a file's name to a shell, and a patch chooses it: only a plain one is passed on. */
static const char *name_of(const struct batch_runner *runner, size_t index)
{
	const char *path = runner->plan->items.at[index]->path, *at = path;

	while (at && (is_word_char(*at) || (*at && at > path && strchr("./-+,", *at))))
		at++;
	return at && !*at && strchr(path, '/') ? path : arena_printf(runner->arena, "%zu.c", index);
}

void batch_command(struct arena *arena, struct proc *proc, const struct smpl_rule *rule,
		   const char *macros)
{
	strv_add(arena, &proc->argv, "spatch", "--very-quiet", "--no-show-diff", "--no-includes",
		 "--no-ifdef-to-if", "--no-saved-typedefs", "--macro-file-builtins", macros,
		 "--sp-file", BATCH_SCRIPT);
	vec_each(option, &rule->options)
		strv_push(arena, &proc->argv, *option);
	/* A larger minor heap, and a lazier collector, save a fifth of the time. */
	strv_add(arena, &proc->env, "PYTHONUNBUFFERED", "OCAMLRUNPARAM=s=1M,o=400", "TMPDIR=.");
}

/* A source's own folder, its architecture's headers and the common ones. */
static void add_header_paths(struct arena *arena, const char *tree, const char *path,
			     struct strv *argv)
{
	const char *arch = str_after(path, "arch/");

	strv_add(arena, argv, "-I", path_join(arena, tree, path_dir(arena, path)), "-I",
		 arena_printf(arena, "%s/arch/%.*s/include", tree,
			      arch ? (int)strcspn(arch, "/") : (int)strlen("x86"),
			      arch ? arch : "x86"),
		 "-I", path_join(arena, tree, "include"), "-I",
		 path_join(arena, tree, "include/uapi"));
}

static bool prepare(const struct batch_runner *runner, const struct batch *batch, struct proc *proc,
		    struct error *err)
{
	const struct batch_plan *plan = runner->plan;
	struct arena *arena = runner->arena;
	const char *list = arena_printf(arena, "%zu.list", batch->items.at[0]);
	struct buf groups = { .arena = arena };

	batch_command(arena, proc, plan->rule, plan->macros);
	strv_add(arena, &proc->argv, "--timeout", arena_printf(arena, "%u", runner->timeout),
		 "--file-groups", list);
	buf_puts(&groups, PLANTED "\n\n");
	vec_each(index, &batch->items) {
		buf_printf(&groups, "%s\n\n", name_of(runner, *index));
		if (plan->rule->tree)
			add_header_paths(arena, plan->rule->tree, plan->items.at[*index]->path,
					 &proc->argv);
	}
	proc->cwd = runner->dir;
	if (plan->rule->sandbox) {
		struct sandbox_needs needs = { .temp = runner->dir };

		strv_push(arena, &needs.tools, "spatch");
		strv_push(arena, &needs.readable, plan->macros);
		sandbox_enter(arena, plan->rule->sandbox, proc, &needs);
	}
	proc->timeout = runner->timeout * (unsigned int)(batch->items.n + 1) + DEFAULT_TIMEOUT;
	return write_file(runner, list, buf_str(&groups), err);
}

/*
 * The output for @name, which is at or after *@cursor. NULL if it was not finished. A diff,
 * and what a finalize script prints, come after the "@end".
 */
static const char *cut(struct arena *arena, const char **cursor, const char *name)
{
	const char *mark = arena_printf(arena, "\n@start %s\n", name);
	const char *start = strstr(*cursor, mark), *next, *output;

	if (!start)
		return NULL;
	*cursor = start + strlen(mark) - 1;
	next = strstr(*cursor, "\n@start ");
	output = next ? arena_strndup(arena, *cursor, (size_t)(next + 1 - *cursor)) : *cursor;
	return strstr(output, "\n@end\n") ? output + 1 : NULL;
}

static const char *last_words(struct arena *arena, const struct proc *proc)
{
	const char *words = str_trim(arena, str_tail(proc->err, 3));

	return *words ? arena_printf(arena, "exit %d: %s", proc->status, words) :
			arena_printf(arena, "exit %d, no message", proc->status);
}

/* A crash is blamed on the first file without a result; the files after it stay pending. */
static bool collect(const struct batch_runner *runner, const struct batch *batch,
		    const struct proc *proc, struct error *err)
{
	struct arena *arena = runner->arena;
	const char *cursor = arena_printf(arena, "\n%s", proc->out);
	bool crashed = proc->status || proc->timed_out;
	const char *planted = cut(arena, &cursor, PLANTED);

	if (!planted || !strstr(planted, runner->plan->rule->expected))
		return error_set(
			err, "spatch did not find the fault planted for %s (%s): %s",
			runner->plan->rule->path, last_words(arena, proc),
			strstr(proc->err, "Error in Python script") ?
				"correct the rule's script" :
				"install Coccinelle with Python support (Debian: coccinelle)");
	vec_each(index, &batch->items) {
		struct batch_item *item = runner->plan->items.at[*index];

		item->output = cut(arena, &cursor, name_of(runner, *index));
		/* A finalize script, or diff, may fail after the last "@end". */
		if (item->output && (!crashed || strstr(cursor, "\n@start ")))
			continue;
		item->output = NULL;
		if (proc->timed_out || strstr(proc->err, "Common.Timeout") ||
		    strstr(proc->err, "timeout (we abort)"))
			item->failure = arena_printf(
				arena, "spatch timed out after %u s: raise PERFVET_SPATCH_TIMEOUT",
				runner->timeout);
		else
			item->failure =
				arena_printf(arena, "spatch failed with %s (%s)",
					     runner->plan->rule->path, last_words(arena, proc));
		if (crashed)
			break;
	}
	return true;
}

static bool write_inputs(const struct batch_runner *runner, struct error *err)
{
	const struct batch_plan *plan = runner->plan;

	for (size_t i = 0; i < plan->items.n; i++)
		if (!write_file(runner, name_of(runner, i), plan->items.at[i]->text, err))
			return false;
	return write_file(runner, BATCH_SCRIPT, plan->script, err) &&
	       write_file(runner, PLANTED, plan->rule->planted, err);
}

bool batch_run(struct arena *arena, struct batch_plan *plan, struct error *err)
{
	SCRATCH(scratch);
	struct batch_runner runner = { .arena = arena, .plan = plan };

	if (!plan->items.n)
		return true;
	qsort((void *)plan->items.at, plan->items.n, sizeof(struct batch_item *), longer_first);
	runner.dir = fs_temp_dir(scratch, NULL, err);
	if (!runner.dir || !batch_timeout(&runner.timeout, err) || !write_inputs(&runner, err))
		return false;
	for (;;) {
		size_t count;
		struct batch *batches = deal(&runner, &count);
		struct proc *procs = arena_array(arena, count + 1, sizeof(*procs));

		if (!count)
			return true;
		for (size_t i = 0; i < count; i++)
			if (!prepare(&runner, &batches[i], &procs[i], err))
				return false;
		if (!proc_run_all(arena, procs, count, err))
			return false;
		for (size_t i = 0; i < count; i++)
			if (!collect(&runner, &batches[i], &procs[i], err))
				return false;
	}
}
