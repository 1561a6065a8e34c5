// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/inputs.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"

struct known_file {
	bool valid;
	struct digest digest;
};

/* As in kbuild, a file depends on the options that it mentions and not on all of autoconf.h. */
static void hash_options(const struct kbuild *kbuild, struct hasher *hasher, char *text)
{
	while ((text = strstr(text, "CONFIG_"))) {
		size_t length = word_length(text);
		char saved = text[length];

		text[length] = '\0';
		hasher_str(hasher, kbuild_config(kbuild, text));
		if (str_ends(text, "_MODULE")) {
			text[length - strlen("_MODULE")] = '\0';
			hasher_str(hasher, kbuild_config(kbuild, text));
		}
		text[length] = saved;
		text += length;
	}
}

static const struct digest *file_digest(struct kbuild *kbuild, const char *file)
{
	struct known_file *known = map_get(&kbuild->obj->digests, file);

	if (!known) {
		known = arena_make(kbuild->obj->memo_arena, struct known_file);
		map_put(kbuild->obj->memo_arena, &kbuild->obj->digests, file, known);
	}
	if (!known->valid) {
		SCRATCH(scratch);
		const char *root =
			str_starts(file, "./") ? kbuild->obj->dir : kbuild_source(kbuild);
		struct hasher hasher;
		struct error ignored;
		size_t size = 0;
		/* Only the user's own flags lead an untainted build to a header elsewhere. */
		char *text = *file == '/' && !taint_of(kbuild)->changes.n && fs_is_file(file) ?
				     fs_read(scratch, file, &size, &ignored) :
				     sandbox_read(scratch, root, file, &size, &ignored);

		hasher_init(&hasher, file);
		hasher_add(&hasher, text, size);
		if (text)
			hash_options(kbuild, &hasher, text);
		*known = (struct known_file){ true, hasher_finish(&hasher) };
	}
	return &known->digest;
}

static void notice_changes(struct kbuild *kbuild)
{
	const struct strv *changes = &kbuild->obj->workspace->changes;

	while (kbuild->obj->changes_seen < changes->n) {
		struct known_file *known =
			map_get(&kbuild->obj->digests, changes->at[kbuild->obj->changes_seen++]);

		if (known)
			known->valid = false;
	}
}

/* The paths that differ between work trees stay out of the key. */
static struct digest command_key(const struct kbuild *kbuild, const struct inputs *inputs,
				 const char *input)
{
	SCRATCH(scratch);
	struct hasher hasher;

	hasher_init(&hasher, "inputs");
	hasher_str(&hasher, kbuild->obj->toolchain.id.hex);
	hasher_str(&hasher, kbuild->obj->target->name);
	sandbox_hash(kbuild->obj->sandbox, &hasher);
	hasher_str(&hasher,
		   objtree_relative(scratch, kbuild, strv_join(scratch, &inputs->command, "\n")));
	hasher_str(&hasher, input);
	if (input)
		hash_options(kbuild, &hasher, arena_strdup(scratch, input));
	return hasher_finish(&hasher);
}

static struct digest inputs_digest(struct kbuild *kbuild, const struct digest *command,
				   const struct strv *files)
{
	struct map names = { 0 };
	struct hasher hasher;
	SCRATCH(scratch);

	hasher_init(&hasher, command->hex);
	vec_each(file, files) {
		hasher_add(&hasher, file_digest(kbuild, *file)->hex, sizeof(struct digest));
		map_put(scratch, &names, path_base(*file), *file);
	}
	/* A new header can hide one of the same name further down the include path. */
	vec_each(file, &kbuild->view.overlay->files)
		if (map_has(&names, path_base((*file)->path)) && !strv_has(files, (*file)->path))
			hasher_str(&hasher, (*file)->mode ? (*file)->path : NULL);
	return hasher_finish(&hasher);
}

static const struct strv *remember_list(struct kbuild *kbuild, const struct digest *command,
					const char *text)
{
	struct strv *files = map_get(&kbuild->obj->input_lists, command->hex);
	SCRATCH(scratch);

	if (files && str_eq(strv_join(scratch, files, "\n"), text))
		return files;
	files = arena_make(kbuild->obj->memo_arena, struct strv);
	*files = str_split(kbuild->obj->memo_arena, text, "\n");
	map_put(kbuild->obj->memo_arena, &kbuild->obj->input_lists, command->hex, files);
	return files;
}

/* The last list for this command is right if it was once recorded with just these contents. */
static bool look_up(struct kbuild *kbuild, const struct digest *command, struct inputs *inputs)
{
	SCRATCH(scratch);

	inputs->files = map_get(&kbuild->obj->input_lists, command->hex);
	if (!inputs->files) {
		const char *text = taint_get(scratch, kbuild, command, NULL);

		if (!text)
			return false;
		inputs->files = remember_list(kbuild, command, text);
	}
	inputs->digest = inputs_digest(kbuild, command, inputs->files);
	return taint_get(scratch, kbuild, &inputs->digest, NULL) != NULL;
}

static void record(struct kbuild *kbuild, const struct digest *command, const char *rule,
		   struct inputs *inputs)
{
	SCRATCH(scratch);
	struct strv words = str_split(scratch, rule, " \t\n\\"), files = { 0 };
	const char *text;

	vec_each(word, &words) {
		const char *path = path_normal(scratch, *word);
		const char *source = path_below(path, kbuild_source(kbuild));

		if (str_ends(path, ":") || str_ends(path, "generated/autoconf.h"))
			continue;
		strv_push(scratch, &files, source ? source : path_join(scratch, ".", path));
	}
	strv_sort(&files);
	text = strv_join(scratch, &files, "\n");
	inputs->files = remember_list(kbuild, command, text);
	inputs->digest = inputs_digest(kbuild, command, inputs->files);
	inputs->known = true;
	taint_put(kbuild, command, text, strlen(text));
	taint_put(kbuild, &inputs->digest, "seen", strlen("seen"));
}

bool inputs_resolve(struct kbuild *kbuild, struct inputs *inputs, size_t count, const char *input,
		    struct error *err)
{
	SCRATCH(scratch);
	struct digest *keys = arena_array(scratch, count, sizeof(*keys));
	struct proc *procs = arena_array(scratch, count, sizeof(*procs));
	size_t started = 0;

	notice_changes(kbuild);
	for (size_t i = 0; i < count; i++) {
		struct proc *proc = &procs[started];

		keys[i] = command_key(kbuild, &inputs[i], input);
		inputs[i].known = look_up(kbuild, &keys[i], &inputs[i]);
		if (inputs[i].known)
			continue;
		strv_push_all(scratch, &proc->argv, inputs[i].command.at);
		strv_add(scratch, &proc->argv, "-MM", "-w");
		proc->input = input;
		proc->timeout = UNIT_TIMEOUT;
		objtree_enter(scratch, kbuild, proc, NULL);
		started++;
	}
	if (!proc_run_all(scratch, procs, started, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		const struct proc *proc = inputs[i].known ? NULL : procs++;

		if (proc && proc->status == 0 && *proc->out)
			record(kbuild, &keys[i], proc->out, &inputs[i]);
	}
	return true;
}

struct inputs inputs_for(struct arena *arena, const struct kbuild *kbuild,
			 const struct compile_cmd *cmd)
{
	struct inputs inputs = { .command = compile_cmd_argv(arena, cmd) };

	strv_push(arena, &inputs.command, path_join(arena, kbuild_source(kbuild), cmd->file));
	return inputs;
}
