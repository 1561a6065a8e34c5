// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/probe.h"

#include "base/fs.h"
#include "base/str.h"
#include "kbuild/diagnostic.h"
#include "kbuild/inputs.h"
#include "kbuild/objtree.h"
#include "kbuild/taint.h"

/* Every config builds it, with no flags of its own. */
#define CORE_FILE "kernel/exit.c"

/* Whatever would thin out the debug information, move it elsewhere, or put off the object. */
static bool hides_types(const char *flag)
{
	return str_starts(flag, "-g") || str_starts(flag, "-femit-struct-debug") ||
	       str_starts(flag, "-flto") || str_starts(flag, "-fsplit-lto") ||
	       str_starts(flag, "-fsanitize=cfi") || str_starts(flag, "-fsanitize-cfi");
}

static struct strv probe_command(struct arena *arena, const struct kbuild *kbuild,
				 const struct compile_cmd *cmd)
{
	struct strv all = compile_cmd_argv(arena, cmd), command = { 0 };

	vec_each(word, &all)
		if (!hides_types(*word))
			strv_push(arena, &command, *word);
	strv_add(arena, &command, "-g", "-fno-eliminate-unused-debug-types", "-w", "-I",
		 kbuild_source(kbuild), "-x", "c", "-");
	return command;
}

static bool compile(struct arena *arena, struct kbuild *kbuild, const struct inputs *inputs,
		    const char *object, struct probe *probe, struct error *err)
{
	struct proc cc = { .input = probe->text, .timeout = UNIT_TIMEOUT, .merge = true };

	strv_push_all(arena, &cc.argv, inputs->command.at);
	strv_add(arena, &cc.argv, "-c", "-o", object);
	objtree_enter(arena, kbuild, &cc, path_dir(arena, object));
	if (!proc_run(arena, &cc, err))
		return false;
	if ((cc.status && diagnostics_trouble(arena, cc.out)) || cc.status >= 126)
		return error_set(err, "the compiler was stopped: %s", str_tail(cc.out, 3));
	probe->log = objtree_relative(arena, kbuild, cc.out);
	if (cc.status)
		return true;
	probe->object = sandbox_file(arena, path_dir(arena, object), object, err);
	return probe->object != NULL;
}

bool probe_compile(struct arena *arena, struct kbuild *kbuild, struct probe *probe,
		   struct error *err)
{
	struct cache *cache = kbuild->obj->cache;
	const char *like = probe->like ? probe->like : CORE_FILE, *dir, *object, *data;
	struct inputs inputs = { 0 };
	struct strv files = { 0 };
	struct hasher hasher;
	struct digest key;
	size_t size;
	SCRATCH(scratch);

	*probe = (struct probe){ .text = probe->text, .like = probe->like, .log = "" };
	strv_push(scratch, &files, like);
	if (!compile_cmds_query(kbuild, &files, err))
		return false;
	probe->left_out = !compile_cmd_of(kbuild, like) || !view_has(&kbuild->view, like);
	if (probe->left_out)
		return probe->like || error_set(err, "kbuild gave no command for %s", like);
	inputs.command = probe_command(scratch, kbuild, compile_cmd_of(kbuild, like));
	dir = cache_temp_dir(arena, cache, err);
	if (!dir || !inputs_resolve(kbuild, &inputs, 1, probe->text, err))
		return false;

	object = path_join(arena, dir, "probe.o");
	hasher_init(&hasher, "probe");
	hasher_str(&hasher, inputs.known ? inputs.digest.hex : probe->text);
	if (!inputs.known)
		kbuild_hash(kbuild, &hasher);
	key = hasher_finish(&hasher);
	probe->digest = taint_key(kbuild, &key);
	data = taint_get(scratch, kbuild, &key, &size);
	if (data) {
		probe->object = object;
		return fs_write(object, data, size, err);
	}
	if (!compile(arena, kbuild, &inputs, object, probe, err))
		return false;
	data = probe->object ? fs_read(scratch, probe->object, &size, err) : NULL;
	if (data)
		taint_put(kbuild, &key, data, size);
	return true;
}
