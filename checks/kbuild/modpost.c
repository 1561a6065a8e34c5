// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/modpost.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "kbuild/objtree.h"

#define RULES "scripts/Makefile.modpost"

static struct strv exported_words(struct arena *arena, const struct kbuild *kbuild,
				  const char *name)
{
	size_t size = 0;
	const char *saved = objtree_read(arena, kbuild, ENVIRONMENT_FILE, &size, NULL);

	for (const char *at = saved; at && at < saved + size; at += strlen(at) + 1)
		if (str_starts(at, name))
			return str_split(arena, at + strlen(name), " \t");
	return (struct strv){ 0 };
}

static bool run_in(struct arena *arena, struct kbuild *kbuild, struct proc *proc, const char *dir,
		   struct error *err)
{
	proc->merge = true;
	proc->timeout = UNIT_TIMEOUT;
	objtree_enter(arena, kbuild, proc, dir);
	proc->cwd = dir;
	return proc_run(arena, proc, err);
}

/* Two parts that define one name are the series' fault, and any other failure the tool's. */
static bool link_parts(struct arena *arena, struct kbuild *kbuild, struct modpost_job *job,
		       const char *whole, struct error *err)
{
	struct proc ld = { .argv = exported_words(arena, kbuild, "LD=") };
	const char *dir = path_dir(arena, whole), *clash;

	if (job->objects.n == 1)
		return fs_copy(job->objects.at[0], whole, err);
	strv_push_all(arena, &ld.argv, exported_words(arena, kbuild, "KBUILD_LDFLAGS=").at);
	strv_add(arena, &ld.argv, "-r", "-o", whole);
	vec_each(object, &job->objects) {
		strv_pushf(arena, &ld.argv, "%s/part.%td", dir, object - job->objects.at);
		if (!fs_copy(*object, ld.argv.at[ld.argv.n - 1], err))
			return false;
	}
	if (!run_in(arena, kbuild, &ld, dir, err))
		return false;
	clash = strstr(ld.out, "multiple definition of ");
	clash = clash ? clash : strstr(ld.out, "duplicate symbol: ");
	if (ld.status && clash)
		*vec_add(arena, &job->said) = (struct diagnostic){
			.error = true, .message = arena_strndup(arena, clash, strcspn(clash, ";\n"))
		};
	else if (ld.status)
		job->trouble = arena_printf(arena, "%s ended with status %d: %s", ld.argv.at[0],
					    ld.status, str_trim(arena, str_tail(ld.out, 1)));
	return true;
}

static char *without_offsets(struct arena *arena, const char *text)
{
	struct buf out = { .arena = arena };

	while (*text) {
		if (str_starts(text, "+0x"))
			text += 1 + word_length(text + 1);
		else
			buf_putc(&out, *text++);
	}
	return buf_str(&out);
}

/* True if some line explains why modpost fails. */
static bool read_output(struct arena *arena, struct modpost_job *job, const char *name,
			const char *output)
{
	struct strv lines = str_lines(arena, output);
	bool failed = false;

	vec_each(line, &lines) {
		const char *text = strstr(*line, ": modpost: "), *rest;
		bool error = !str_starts(*line, "WARNING");

		if (!text || str_ends(*line, " undefined!") || strstr(*line, ": suppressed "))
			continue;
		/* An assembly file may well have no symbol. */
		if (str_ends(text, " has no symtab?"))
			return true;
		text += strlen(": modpost: ");
		rest = str_after(text, name);
		if (rest && str_starts_any(rest, ": ", ".ko: ", ".o: "))
			text = strchr(rest, ' ') + 1;
		*vec_add(arena, &job->said) =
			(struct diagnostic){ .error = error,
					     .message = without_offsets(arena, text) };
		failed |= error;
	}
	return failed;
}

bool modpost_exists(const struct kbuild *kbuild)
{
	return tree_find(&kbuild->view.source->list, RULES) != NULL;
}

bool modpost_run(struct arena *arena, struct kbuild *kbuild, struct modpost_job *job,
		 struct error *err)
{
	const char *dir = cache_temp_dir(arena, kbuild->obj->cache, err);
	const char *rules = view_read(arena, &kbuild->view, RULES);
	const char *name = job->module ? job->module : "vmlinux";
	struct proc modpost = { 0 };

	/* For a MODULE_VERSION(), modpost reads the list of sources in NAME.mod. */
	if (!dir || !fs_write_text(path_join(arena, dir, "in.symvers"), job->symvers, err) ||
	    !fs_write_text(arena_printf(arena, "%s/%s.mod", dir, name), "", err) ||
	    !link_parts(arena, kbuild, job, arena_printf(arena, "%s/%s.o", dir, name), err))
		return false;
	if (job->trouble || job->said.n)
		return true;
	strv_add(arena, &modpost.argv, path_join(arena, kbuild->obj->dir, "scripts/mod/modpost"),
		 "-w", "-i", "in.symvers", "-o", "out.symvers");
	/* Older releases have neither: -M is for a kernel with modules, and -W for W=1. */
	if (job->module && rules && strstr(rules, ",-M)"))
		strv_push(arena, &modpost.argv, "-M");
	if (rules && strstr(rules, ",-W)"))
		strv_push(arena, &modpost.argv, "-W");
	strv_add(arena, &modpost.argv, "--", arena_printf(arena, "%s.o", name));
	if (!run_in(arena, kbuild, &modpost, dir, err))
		return false;
	if (!read_output(arena, job, name, modpost.out) &&
	    (modpost.status || !fs_exists(path_join(arena, dir, "out.symvers"))))
		job->trouble =
			arena_printf(arena, "modpost ended with status %d: %s", modpost.status,
				     str_trim(arena, str_tail(modpost.out, 1)));
	return true;
}
