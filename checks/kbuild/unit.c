// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/unit.h"

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tool.h"
#include "kbuild/diagnostic.h"
#include "kbuild/inputs.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"
#include "kbuild/undefined.h"
#include "tree/base_files.h"

/* A unit that the config builds. */
struct unit_job {
	struct unit *unit;
	const struct compile_cmd *cmd;
	const struct inputs *inputs;
	struct strv argv;
	struct digest key;
	const char *object;
};

struct unit_batch {
	struct arena *arena;
	struct kbuild *kbuild;
	const char *dir;
	VEC(struct unit_job) jobs;
};

static bool find_jobs(struct unit_batch *batch, struct units *units, struct error *err)
{
	struct arena *arena = batch->arena;
	struct inputs *inputs = arena_array(arena, units->n, sizeof(*inputs));
	struct strv files = { 0 };
	struct map by_file = { 0 };

	vec_each(unit, units) {
		unit->output = "";
		unit->left_out = kbuild_rules_out(batch->kbuild, unit->file);
		if (!unit->left_out)
			strv_push_unique(arena, &files, unit->file);
	}
	if (files.n && !compile_cmds_query(batch->kbuild, &files, err))
		return false;
	vec_each(unit, units) {
		struct unit_job job = { unit, .cmd = compile_cmd_of(batch->kbuild, unit->file) };

		if (job.cmd && !unit->left_out)
			job.argv = unit->tool->argv(arena, job.cmd);
		unit->left_out = !job.argv.n;
		if (unit->left_out)
			continue;
		if (!map_has(&by_file, unit->file)) {
			inputs[by_file.entries.n] = inputs_for(arena, batch->kbuild, job.cmd);
			map_put(arena, &by_file, unit->file, &inputs[by_file.entries.n]);
		}
		job.inputs = map_get(&by_file, unit->file);
		vec_push(arena, &batch->jobs, job);
	}
	return inputs_resolve(batch->kbuild, inputs, by_file.entries.n, NULL, err);
}

static bool is_script(const struct kbuild *kbuild, const char *path)
{
	(void)kbuild;
	return str_starts(path, "scripts/") || str_starts(path, "tools/docs/") ||
	       str_starts(path, "tools/lib/python/");
}

static struct digest job_key(const struct kbuild *kbuild, const struct unit_job *job)
{
	SCRATCH(scratch);
	struct hasher hasher;

	hasher_init(&hasher, "unit");
	hasher_str(&hasher,
		   objtree_relative(scratch, kbuild, strv_join(scratch, &job->argv, "\n")));
	tool_hash(&hasher, job->argv.at[0]);
	hasher_str(&hasher, job->inputs->digest.hex);
	hasher_str(&hasher, job->unit->tool->header);
	hasher_str(&hasher, job->unit->tool->dump);
	if (job->unit->tool->in_tree) {
		base_hash(kbuild->obj->cache, kbuild->view.source, BASE_SCRIPTS, &hasher);
		objtree_hash_overlay(kbuild, &hasher, is_script);
	}
	return hasher_finish(&hasher);
}

/* A tool has refused the code only if it says what is wrong with it. */
static bool has_answered(struct arena *arena, const struct unit *unit, const struct proc *proc)
{
	struct diagnostics said = diagnostics_parse(arena, unit->output);

	if (proc->status >= 126 || (proc->status && diagnostics_trouble(arena, unit->output)))
		return false;
	/* sparse's last words when it dies, such as "out of memory", name no line. */
	if (unit->tool->checker && *unit->output)
		return diagnostic_has_place(str_tail(str_trim(arena, unit->output), 1));
	vec_each(diagnostic, &said)
		if (diagnostic->error)
			return true;
	return !proc->status;
}

static const char *trouble_of(struct arena *arena, const struct unit_job *job,
			      const struct proc *proc)
{
	const char *program = job->unit->tool->in_tree ? "the kernel's script" : job->argv.at[0];
	const char *sign = diagnostics_trouble(arena, proc->out);

	if (proc->timed_out)
		return arena_printf(arena, "%s timed out", program);
	if (!has_answered(arena, job->unit, proc))
		return arena_printf(arena, "%s ended with status %d: %s", program, proc->status,
				    sign ? sign : str_trim(arena, str_tail(job->unit->output, 1)));
	if (job->unit->tool->makes_object && !proc->status && !job->object)
		return arena_printf(arena, "%s wrote no object file", program);
	return NULL;
}

static void take_module(struct arena *arena, const struct unit_job *job)
{
	const struct strv *module = &job->cmd->module;

	job->unit->module_name = module->n ? arena_strdup(arena, path_base(module->at[0])) : NULL;
	for (size_t i = 1; i < module->n; i++)
		strv_push_unique(arena, &job->unit->module, path_normal(arena, module->at[i]));
}

static struct digest object_key(const struct unit_job *job)
{
	return digest_of(&job->key, sizeof(job->key));
}

static char *object_path(const struct unit_batch *batch, const struct unit_job *job)
{
	return arena_printf(batch->arena, "%s/%td.o", batch->dir, job - batch->jobs.at);
}

static bool take_cached(const struct unit_batch *batch, const struct unit_job *job)
{
	SCRATCH(scratch);
	const json_t *answer =
		job->inputs->known ? taint_get_json(batch->arena, batch->kbuild, &job->key) : NULL;
	const struct digest key = object_key(job);
	struct unit *unit = job->unit;
	const char *data;
	size_t size;

	if (!answer)
		return false;
	if (unit->tool->makes_object) {
		data = taint_get(scratch, batch->kbuild, &key, &size);
		if (!data || !fs_write(object_path(batch, job), data, size, NULL))
			return false;
		unit->object = object_path(batch, job);
	}
	unit->output = json_get_str(answer, "output");
	unit->undefined = json_object_get(answer, "undefined");
	return true;
}

static void keep_object(const struct unit_batch *batch, const struct unit_job *job)
{
	SCRATCH(scratch);
	const struct digest key = object_key(job);
	size_t size;
	const char *data = fs_read(scratch, job->object, &size, NULL);

	if (data)
		taint_put(batch->kbuild, &key, data, size);
}

static void finish_job(struct unit_batch *batch, struct unit_job *job, const struct proc *proc)
{
	struct arena *arena = batch->arena;
	struct unit *unit = job->unit;
	json_t *answer;

	job->object = sandbox_file(arena, path_dir(arena, job->object), job->object,
				   &(struct error){ "" });
	unit->output = objtree_relative(arena, batch->kbuild, proc->out);
	unit->trouble = trouble_of(arena, job, proc);
	unit->failed = !unit->trouble && proc->status && !unit->tool->checker;
	if (unit->trouble || unit->failed)
		return;
	answer = json_keep(arena, json_pack("{s:o}", "output", json_text(unit->output)));
	if (unit->tool->makes_object) {
		if (!unit->tool->dump)
			json_object_set_new(answer, "undefined",
					    undefined_symbols(job->object, unit->file));
		unit->undefined = json_object_get(answer, "undefined");
		unit->object = job->object;
	}
	if (job->inputs->known && unit->object)
		keep_object(batch, job);
	if (job->inputs->known)
		taint_put_json(batch->kbuild, &job->key, answer);
}

static bool start_job(const struct unit_batch *batch, struct unit_job *job, struct proc *proc,
		      struct error *err)
{
	struct arena *arena = batch->arena;
	const struct file_tool *tool = job->unit->tool;
	const char *header = arena_printf(arena, "%s.h", object_path(batch, job));

	*proc = (struct proc){ .timeout = UNIT_TIMEOUT, .merge = true };
	job->object = object_path(batch, job);
	strv_push_all(arena, &proc->argv, job->argv.at);
	if (tool->header)
		strv_add(arena, &proc->argv, "-include", header);
	if (tool->dump)
		strv_add(arena, &proc->argv, arena_printf(arena, "%s=%s", tool->dump, job->object),
			 "-S", "-o", arena_printf(arena, "%s.s", job->object));
	else if (tool->makes_object)
		strv_add(arena, &proc->argv, "-c", "-o", job->object);
	strv_push(arena, &proc->argv,
		  path_join(arena, kbuild_source(batch->kbuild), job->unit->file));
	objtree_enter(arena, batch->kbuild, proc, batch->dir);
	return !tool->header || fs_write_text(header, tool->header, err);
}

bool units_run(struct arena *arena, struct kbuild *kbuild, struct units *units, struct error *err)
{
	struct unit_batch batch = { arena, kbuild,
				    .dir = cache_temp_dir(arena, kbuild->obj->cache, err) };
	VEC(struct proc) procs = { 0 };
	size_t done = 0;

	if (!batch.dir || !find_jobs(&batch, units, err))
		return false;
	vec_each(job, &batch.jobs) {
		job->key = job_key(kbuild, job);
		take_module(arena, job);
		if (!take_cached(&batch, job) &&
		    !start_job(&batch, job, vec_add(arena, &procs), err))
			return false;
	}
	if (procs.n)
		progress_tick("%s: checking %zu files", kbuild->obj->target->name, procs.n);
	if (!proc_run_all(arena, procs.at, procs.n, err))
		return false;
	vec_each(job, &batch.jobs)
		if (job->object && done < procs.n)
			finish_job(&batch, job, &procs.at[done++]);
	return true;
}
