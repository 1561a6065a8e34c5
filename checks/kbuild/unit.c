// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/unit.h"

#include <string.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tool.h"
#include "kbuild/inputs.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"
#include "kbuild/undefined.h"

/* A unit that is not known for this patch. */
struct task {
	struct unit *unit;
	const char *name;
	const struct recipe *recipe;
	const char *object;
	bool keyed;
	struct digest key;
};

struct batch {
	struct arena *arena;
	struct kbuild *kbuild;
	struct strv checker;
	json_t *known; /* by name, for this patch */
	VEC(struct task) tasks;
};

static const char *unit_name(const struct batch *batch, const struct unit *unit)
{
	struct hasher hasher;

	hasher_init(&hasher, unit->file);
	hasher_add(&hasher, &unit->tool, sizeof(unit->tool));
	if (unit->tool == UNIT_SPARSE) {
		hasher_str(&hasher, "all messages, plain -march");
		hasher_strv(&hasher, &batch->checker);
		tool_hash(&hasher, batch->checker.at[0]);
	}
	return arena_strdup(batch->arena, hasher_finish(&hasher).hex);
}

static void settle(struct batch *batch, struct unit *unit, const char *name, json_t *answer)
{
	unit->left_out = json_is_null(answer);
	unit->failed = json_is_true(json_object_get(answer, "failed"));
	unit->output = unit->left_out ? "" : json_get_str(answer, "output");
	unit->module = json_get_strv(batch->arena, answer, "module");
	unit->undefined = json_object_get(answer, "undefined");
	json_object_set(batch->known, name, answer);
}

static struct strv sparse_command(const struct batch *batch, const struct recipe *recipe)
{
	struct strv command = { 0 };

	strv_push_all(batch->arena, &command, batch->checker.at);
	strv_push_all(batch->arena, &command, recipe->checker_flags.at);
	/* sparse 0.6.4 stops at a RISC-V extension with a long name, such as _zicsr. */
	vec_each(flag, &recipe->flags)
		strv_push(batch->arena, &command,
			  str_starts(*flag, "-march=rv") ?
				  arena_strndup(batch->arena, *flag, strcspn(*flag, "_")) :
				  *flag);
	/* After an error sparse keeps quiet about warnings, unless they count as errors too. */
	strv_add(batch->arena, &command, "-Wsparse-error", "-fmax-errors=unlimited");
	return command;
}

static struct strv task_command(const struct batch *batch, const struct task *task)
{
	struct arena *arena = batch->arena;
	struct strv command = recipe_command(arena, task->recipe);

	strv_push(arena, &command, "-fdiagnostics-color=never");
	switch (task->unit->tool) {
	case UNIT_COMPILE:
		/* Line tables are enough to place a symbol, and cost far less than types. */
		strv_add(arena, &command, "-g0", "-g1", "-c", "-o", task->object);
		break;
	case UNIT_SYNTAX:
		strv_push(arena, &command, "-fsyntax-only");
		break;
	case UNIT_SPARSE:
		command = sparse_command(batch, task->recipe);
		break;
	case UNIT_DOC:
		command = (struct strv){ 0 };
		strv_push(arena, &command, "env");
		strv_push_all(arena, &command, task->recipe->doc_check.at);
		break;
	}
	strv_push(arena, &command,
		  path_join(arena, kbuild_source(batch->kbuild), task->unit->file));
	return command;
}

static bool is_script(const struct kbuild *kbuild, const char *path)
{
	(void)kbuild;
	return str_starts(path, "scripts/") || str_starts(path, "tools/docs/") ||
	       str_starts(path, "tools/lib/python/");
}

static void key_task(const struct kbuild *kbuild, struct task *task, const struct inputs *inputs)
{
	struct hasher hasher;

	hasher_init(&hasher, "unit 1");
	hasher_str(&hasher, task->name);
	hasher_str(&hasher, inputs->digest.hex);
	hasher_strv(&hasher, &task->recipe->checker_flags);
	hasher_strv(&hasher, &task->recipe->module);
	if (task->unit->tool == UNIT_DOC) {
		hasher_str(&hasher, kbuild->workspace->view.source->id.hex);
		objtree_hash_overlay(kbuild, &hasher, is_script);
	}
	task->key = hasher_finish(&hasher);
	task->keyed = inputs->known;
}

static bool key_tasks(struct batch *batch, struct error *err)
{
	struct arena *arena = batch->arena;
	struct inputs *inputs = arena_array(arena, batch->tasks.n, sizeof(*inputs));
	struct strv files = { 0 };
	struct map by_file = { 0 };
	size_t count = 0;

	vec_each(task, &batch->tasks)
		strv_push(arena, &files, task->unit->file);
	if (!recipe_survey(batch->kbuild, &files, err))
		return false;
	vec_each(task, &batch->tasks) {
		task->recipe = recipe_of(batch->kbuild, task->unit->file);
		if (task->recipe && task->unit->tool == UNIT_DOC && !task->recipe->doc_check.n)
			task->recipe = NULL;
		if (!task->recipe || map_has(&by_file, task->unit->file))
			continue;
		inputs[count] = inputs_for(arena, batch->kbuild, task->recipe);
		map_put(arena, &by_file, task->unit->file, &inputs[count++]);
	}
	if (!inputs_resolve(batch->kbuild, inputs, count, NULL, err))
		return false;
	vec_each(task, &batch->tasks)
		if (task->recipe)
			key_task(batch->kbuild, task, map_get(&by_file, task->unit->file));
	return true;
}

static const char *trouble_of(struct arena *arena, const struct proc *proc, const char *program)
{
	if (proc->timed_out)
		return arena_printf(arena, "%s timed out", program);
	if (proc->status >= 126 || strstr(proc->out, "internal compiler error") ||
	    (proc->status && !*proc->out))
		return arena_printf(arena, "%s ended with status %d: %s", program, proc->status,
				    str_trim(arena, str_tail(proc->out, 1)));
	return proc->status ? machine_trouble(proc->out) : NULL;
}

static void finish_task(struct batch *batch, const struct task *task, const struct proc *proc)
{
	struct arena *arena = batch->arena;
	struct unit *unit = task->unit;
	const char *program = unit->tool == UNIT_SPARSE ? batch->checker.at[0] :
			      unit->tool == UNIT_DOC	? "kernel-doc" :
							  batch->kbuild->toolchain.compiler;
	const char *object = sandbox_file(arena, path_dir(arena, task->object), task->object,
					  &(struct error){ "" });
	json_t *answer;

	unit->output = objtree_relative(arena, batch->kbuild, proc->out);
	unit->trouble = trouble_of(arena, proc, program);
	if (!unit->trouble && unit->tool == UNIT_COMPILE && !proc->status && !object)
		unit->trouble = arena_printf(arena, "%s wrote no object file", program);
	if (unit->trouble)
		return;
	answer = json_keep(arena, json_pack("{s:b, s:o}", "failed", proc->status != 0, "output",
					    json_text(unit->output)));
	if (unit->tool == UNIT_COMPILE && !proc->status) {
		json_object_set_new(answer, "module", json_texts(&task->recipe->module));
		json_object_set_new(answer, "undefined", undefined_symbols(object, unit->file));
	}
	if (task->keyed)
		taint_put_json(batch->kbuild, &task->key, answer);
	settle(batch, unit, task->name, answer);
}

static bool run_tasks(struct batch *batch, struct error *err)
{
	struct arena *arena = batch->arena;
	struct cache *cache = batch->kbuild->workspace->cache;
	struct proc *procs = arena_array(arena, batch->tasks.n, sizeof(*procs));
	const char *dir = cache_temp_dir(arena, cache, err);
	VEC(struct task) started = { 0 };

	if (!dir)
		return false;
	vec_each(task, &batch->tasks) {
		json_t *answer =
			task->keyed ? taint_get_json(arena, batch->kbuild, &task->key) : NULL;
		struct proc *proc = &procs[started.n];

		if (answer || !task->recipe) {
			settle(batch, task->unit, task->name, answer ? answer : json_null());
			continue;
		}
		task->object = arena_printf(arena, "%s/%zu.o", dir, started.n);
		*proc = (struct proc){ .argv = task_command(batch, task),
				       .timeout = UNIT_TIMEOUT,
				       .merge = true };
		objtree_enter(arena, batch->kbuild, proc, dir);
		vec_push(arena, &started, *task);
	}
	if (started.n)
		progress_tick("%s: %zu runs of the compiler and sparse",
			      batch->kbuild->target->name, started.n);
	if (!proc_run_all(arena, procs, started.n, err))
		return false;
	for (size_t i = 0; i < started.n; i++)
		finish_task(batch, &started.at[i], &procs[i]);
	return true;
}

static void sort_out(struct batch *batch, struct unit *unit)
{
	const char *name = unit_name(batch, unit);
	json_t *answer = json_object_get(batch->known, name);

	if (!answer && recipe_ruled_out(batch->kbuild, unit->file))
		answer = json_null();
	if (answer)
		settle(batch, unit, name, answer);
	else
		*vec_add(batch->arena, &batch->tasks) = (struct task){ .unit = unit, .name = name };
}

bool units_run(struct arena *arena, struct kbuild *kbuild, struct unit *units, size_t count,
	       struct error *err)
{
	struct batch batch = { .arena = arena, .kbuild = kbuild };
	struct cache *cache = kbuild->workspace->cache;
	struct hasher hasher;
	struct digest key;
	size_t known_before;

	kbuild_hash_state(kbuild, &hasher, "units 1");
	key = hasher_finish(&hasher);
	batch.checker = toolchain_checker(arena);
	batch.known = cache_get_json(arena, cache, &key);
	if (!batch.known)
		batch.known = json_keep(arena, json_object());
	known_before = json_object_size(batch.known);

	/* The slowest go first, so that the last job does not run alone. */
	for (enum unit_tool tool = UNIT_COMPILE; tool <= UNIT_DOC; tool++)
		for (size_t i = 0; i < count; i++)
			if (units[i].tool == tool)
				sort_out(&batch, &units[i]);
	if (batch.tasks.n && (!key_tasks(&batch, err) || !run_tasks(&batch, err)))
		return false;
	if (json_object_size(batch.known) != known_before)
		cache_put_json(cache, &key, batch.known);
	return true;
}
