// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/batch.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/proc.h"
#include "base/str.h"

#define DEFAULT_TIMEOUT 60
#define MAX_TIMEOUT 3600
/* Fewer bytes than this do not repay another process. */
#define BYTES_A_PROCESS 30000
#define PLANTED "planted.c"

struct batch {
	VEC(size_t) items;
	size_t bytes;
};

struct runner {
	struct arena *arena;
	struct batch_plan *plan;
	const char *dir;
	unsigned int timeout;
};

static bool read_timeout(unsigned int *timeout, struct error *err)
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
static struct batch *deal(const struct runner *runner, size_t *count)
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
	*count = *count < items ? *count : items;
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

static bool write_file(const struct runner *runner, const char *name, const char *text,
		       struct error *err)
{
	return fs_write_text(path_join(runner->arena, runner->dir, name), text, err);
}

static bool prepare(const struct runner *runner, const struct batch *batch, struct proc *proc,
		    struct error *err)
{
	struct arena *arena = runner->arena;
	const char *list = arena_printf(arena, "%zu.list", batch->items.at[0]);
	struct buf groups = { .arena = arena };

	buf_puts(&groups, PLANTED "\n\n");
	vec_each(index, &batch->items)
		buf_printf(&groups, "%zu.c\n\n", *index);
	strv_add(arena, &proc->argv, "spatch", "--very-quiet", "--no-show-diff", "--no-includes",
		 "--no-ifdef-to-if", "--no-saved-typedefs", "--macro-file-builtins",
		 runner->plan->macros, "--timeout", arena_printf(arena, "%u", runner->timeout),
		 "--sp-file", "rule.cocci", "--file-groups", list);
	if (runner->plan->rule->define)
		strv_add(arena, &proc->argv, "-D", runner->plan->rule->define);
	/* A larger minor heap, and a lazier collector, save a fifth of the time. */
	strv_add(arena, &proc->env, "PYTHONUNBUFFERED", "OCAMLRUNPARAM=s=1M,o=400");
	strv_push(arena, &proc->env, "TMPDIR=.");
	proc->cwd = runner->dir;
	proc->timeout = runner->timeout * (unsigned int)(batch->items.n + 1) + DEFAULT_TIMEOUT;
	return write_file(runner, list, buf_str(&groups), err);
}

/* The output for @name, which is at or after *@cursor. NULL if it was not finished. */
static const char *cut(struct arena *arena, const char **cursor, const char *name, bool *started)
{
	const char *mark = arena_printf(arena, "@start %s\n", name);
	const char *start = strstr(*cursor, mark);
	const char *end, *next;

	*started = start;
	if (!start)
		return NULL;
	start += strlen(mark);
	*cursor = start;
	end = strstr(start, "@end\n");
	next = strstr(start, "@start ");
	return end && (!next || end < next) ? arena_strndup(arena, start, (size_t)(end - start)) :
					      NULL;
}

static const char *last_words(struct arena *arena, const struct proc *proc)
{
	const char *words = str_trim(arena, str_tail(proc->err, 3));

	return *words ? arena_printf(arena, "exit %d: %s", proc->status, words) :
			arena_printf(arena, "exit %d, no message", proc->status);
}

/* A crash is blamed on the first file without a result; the files after it stay pending. */
static bool collect(const struct runner *runner, const struct batch *batch, const struct proc *proc,
		    struct error *err)
{
	struct arena *arena = runner->arena;
	const char *cursor = proc->out;
	bool started, crashed = proc->status || proc->timed_out;
	const char *planted = cut(arena, &cursor, PLANTED, &started);

	if (!planted || !strstr(planted, runner->plan->rule->expected))
		return error_set(
			err,
			"spatch did not find the fault planted for %s (%s): install Coccinelle with Python support (Debian: coccinelle)",
			runner->plan->rule->path, last_words(arena, proc));
	vec_each(index, &batch->items) {
		struct batch_item *item = runner->plan->items.at[*index];

		item->output = cut(arena, &cursor, arena_printf(arena, "%zu.c", *index), &started);
		if (item->output)
			continue;
		if (proc->timed_out || strcasestr(proc->err, "timeout"))
			item->failure = arena_printf(
				arena, "spatch timed out after %u s: raise PERFVET_SPATCH_TIMEOUT",
				runner->timeout);
		else
			item->failure =
				arena_printf(arena, "spatch failed (%s)", last_words(arena, proc));
		if (crashed)
			break;
	}
	return true;
}

static bool write_inputs(const struct runner *runner, struct error *err)
{
	const struct batch_plan *plan = runner->plan;

	for (size_t i = 0; i < plan->items.n; i++)
		if (!write_file(runner, arena_printf(runner->arena, "%zu.c", i),
				plan->items.at[i]->text, err))
			return false;
	return write_file(runner, "rule.cocci", plan->script, err) &&
	       write_file(runner, PLANTED, plan->rule->planted, err);
}

bool batch_run(struct arena *arena, struct batch_plan *plan, struct error *err)
{
	SCRATCH(scratch);
	struct runner runner = { .arena = arena, .plan = plan };

	if (!plan->items.n)
		return true;
	qsort((void *)plan->items.at, plan->items.n, sizeof(struct batch_item *), longer_first);
	runner.dir = fs_temp_dir(scratch, NULL, err);
	if (!runner.dir || !read_timeout(&runner.timeout, err) || !write_inputs(&runner, err))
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
