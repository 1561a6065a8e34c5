// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/type_probe.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/str.h"
#include "stages/layout/constraint.h"

#define FACTS "perfvet_facts"
/* More files than this define a name only if it is a common one; none is then compiled. */
#define MAX_CANDIDATES 4

/* A probe's object, or a vmlinux. It is read again only when .id changes, so not at each patch. */
struct probe_object {
	struct arena *arena;
	struct digest id;
	struct object *object; /* NULL if it is unreadable */
	struct map found;
	struct error err;
};

/* A request, and one file that may define its struct. */
struct type_candidate {
	struct type_request *request;
	const char *file;
	struct resolved_type resolved;
};

/* The candidates of one probe. */
struct candidate_batch {
	VEC(struct type_candidate *) candidates;
	const char *c_file; /* the C file to include; NULL to include the candidates' headers */
};

struct type_probe_ctx {
	struct arena *arena;
	struct type_probe *job;
	struct error *err;
};

static void release_object(void *loaded)
{
	arena_free(((struct probe_object *)loaded)->arena);
}

static struct probe_object *read_object(struct type_probe_ctx *ctx, const char *role,
					const char *path, const struct digest *id,
					const struct strv *names)
{
	struct type_probe *job = ctx->job;
	struct arena *lasting = job->search->arena;
	const char *slot =
		arena_printf(ctx->arena, "%s %s", kbuild_target(job->kbuild)->name, role);
	struct probe_object *loaded = map_get(job->objects, slot);

	if (!loaded) {
		loaded = arena_make(lasting, struct probe_object);
		arena_defer(lasting, release_object, loaded);
		map_put(lasting, job->objects, slot, loaded);
	}
	if (!digest_eq(&loaded->id, id)) {
		arena_free(loaded->arena);
		*loaded = (struct probe_object){ arena_new(), .id = *id };
		loaded->object = object_open(loaded->arena, path, &loaded->err);
		if (loaded->object &&
		    !object_find(loaded->object, names, &loaded->found, &loaded->err))
			loaded->object = NULL;
	}
	if (loaded->object) {
		loaded->object->id = &loaded->id;
		loaded->object->path = path;
	}
	return loaded;
}

/* With @measure, it compiles only if every struct is defined. */
static const char *probe_text(struct arena *arena, const struct candidate_batch *batch,
			      bool measure)
{
	struct buf text = { .arena = arena };
	struct strv files = { 0 };

	/* A private header expects its includer to have brought the common ones. */
	strv_push(arena, &files, batch->c_file ? batch->c_file : "include/linux/perf_event.h");
	vec_each(candidate, &batch->candidates)
		if (!batch->c_file)
			strv_push_unique(arena, &files, (*candidate)->file);
	strv_push(arena, &files, "include/linux/cache.h");
	vec_each(file, &files)
		buf_printf(&text, "#include \"%s\"\n", *file);
	buf_puts(&text, "struct " FACTS " {\n\tchar perfvet_line[L1_CACHE_BYTES];\n");
	for (size_t i = 0; measure && i < batch->candidates.n; i++) {
		const struct type_name *wanted = &batch->candidates.at[i]->request->wanted;

		buf_printf(&text, "\tchar perfvet_align_%zu[_Alignof(%s %s)];\n", i,
			   str_eq(wanted->keyword, "typedef") ? "" : wanted->keyword, wanted->name);
	}
	buf_puts(&text, "};\nextern struct " FACTS " " FACTS ";\nstruct " FACTS " " FACTS ";\n");
	return buf_str(&text);
}

static void set_unresolved(const struct candidate_batch *batch, enum resolved_state state,
			   const char *why)
{
	vec_each(candidate, &batch->candidates)
		(*candidate)->resolved =
			(struct resolved_type){ state, why, .file = (*candidate)->file };
}

static const char *first_error(struct arena *arena, const char *log)
{
	struct strv lines = str_split(arena, log ? log : "", "\n");

	vec_each(line, &lines)
		if (strstr(*line, "error"))
			return *line;
	return lines.n ? lines.at[lines.n - 1] : "the compiler said nothing";
}

/* @loaded stays NULL if there is no object; the candidates then say why. */
static bool compile(struct type_probe_ctx *ctx, const struct candidate_batch *batch, bool measure,
		    struct probe_object **loaded)
{
	struct arena *arena = ctx->arena;
	struct probe probe = { .text = probe_text(arena, batch, measure), .like = batch->c_file };
	struct strv names = { 0 };

	*loaded = NULL;
	if (ctx->job->prelude)
		probe.text = arena_printf(arena, "%s%s", ctx->job->prelude, probe.text);
	if (!probe_compile(arena, ctx->job->kbuild, &probe, ctx->err))
		return false;
	if (probe.left_out && ctx->job->any_file) {
		probe.like = NULL;
		if (!probe_compile(arena, ctx->job->kbuild, &probe, ctx->err))
			return false;
		probe.left_out = !probe.object;
	}
	if (probe.left_out) {
		set_unresolved(batch, RESOLVED_LEFT_OUT,
			       arena_printf(arena, "is in %s, which this config does not build",
					    batch->c_file));
		return true;
	}
	if (!probe.object) {
		set_unresolved(batch, RESOLVED_PROBE_FAILED,
			       arena_printf(arena, "the probe does not compile: %s",
					    first_error(arena, probe.log)));
		return true;
	}
	strv_push(arena, &names, FACTS);
	vec_each(candidate, &batch->candidates)
		strv_push(arena, &names, (*candidate)->request->wanted.name);
	*loaded = read_object(
		ctx, arena_printf(arena, "%s%s", probe.text, strv_join(arena, &names, " ")),
		probe.object, &probe.digest, &names);
	return (*loaded)->object || error_set(ctx->err, "%s", (*loaded)->err.text);
}

static const struct type *only_type(const struct probe_object *loaded, const char *name)
{
	const struct definitions *definitions = map_get(&loaded->found, name);

	return definitions && definitions->types.n ? definitions->types.at[0] : NULL;
}

static bool take_measurements(struct type_probe_ctx *ctx, const struct candidate_batch *batch,
			      const struct probe_object *loaded)
{
	const struct type *facts = only_type(loaded, FACTS);
	uint64_t line = facts && facts->members.n == batch->candidates.n + 1 ?
				facts->members.at[0].type->size :
				0;

	if (!line || !powerof2(line) || line > MAX_LINE_SIZE)
		return error_set(ctx->err, "%s: the probe tells no usable L1_CACHE_BYTES",
				 loaded->object->path);
	ctx->job->line_size = (unsigned int)line;
	for (size_t i = 0; i < batch->candidates.n; i++) {
		struct type_candidate *candidate = batch->candidates.at[i];

		candidate->resolved = object_resolve(
			ctx->arena, loaded->object,
			map_get(&loaded->found, candidate->request->wanted.name), NULL);
		candidate->resolved.file = candidate->file;
		candidate->resolved.source = "probe";
		candidate->resolved.align = facts->members.at[i + 1].type->size;
		candidate->resolved.align_from = "the compiler's _Alignof";
	}
	return true;
}

static bool probe_batch(struct type_probe_ctx *ctx, const struct candidate_batch *batch);

/* Some struct is behind an #ifdef, which @plain, the probe without measurements, shows. */
static bool probe_defined(struct type_probe_ctx *ctx, const struct candidate_batch *batch,
			  const struct probe_object *plain)
{
	struct candidate_batch defined = { .c_file = batch->c_file };

	vec_each(candidate, &batch->candidates) {
		if (only_type(plain, (*candidate)->request->wanted.name))
			vec_push(ctx->arena, &defined.candidates, *candidate);
		else
			(*candidate)->resolved =
				(struct resolved_type){ RESOLVED_LEFT_OUT,
							.why = "is not defined with this config" };
	}
	return defined.candidates.n == batch->candidates.n || probe_batch(ctx, &defined);
}

/* The headers do not compile together, or one does not compile without its includer. */
static bool probe_apart(struct type_probe_ctx *ctx, const struct candidate_batch *batch)
{
	struct arena *arena = ctx->arena;
	struct map by_file = { 0 };
	struct strv includers;

	vec_each(candidate, &batch->candidates) {
		struct candidate_batch *part = map_get(&by_file, (*candidate)->file);

		part = part ? part : arena_make(arena, struct candidate_batch);
		vec_push(arena, &part->candidates, *candidate);
		map_put(arena, &by_file, (*candidate)->file, part);
	}
	if (by_file.entries.n != 1) {
		vec_each(entry, &by_file.entries)
			if (!probe_batch(ctx, entry->value))
				return false;
		return true;
	}
	includers = search_includers(arena, ctx->job->search, by_file.entries.at[0].key);
	vec_each(includer, &includers) {
		struct candidate_batch through = *batch;

		through.c_file = *includer;
		if (!probe_batch(ctx, &through))
			return false;
		if (batch->candidates.at[0]->resolved.state != RESOLVED_LEFT_OUT)
			break;
	}
	return true;
}

static bool probe_batch(struct type_probe_ctx *ctx, const struct candidate_batch *batch)
{
	struct probe_object *loaded;

	if (!batch->candidates.n)
		return true;
	if (!compile(ctx, batch, true, &loaded))
		return false;
	if (loaded)
		return take_measurements(ctx, batch, loaded);
	if (batch->candidates.at[0]->resolved.state == RESOLVED_LEFT_OUT)
		return true;
	if (!compile(ctx, batch, false, &loaded))
		return false;
	if (loaded)
		return probe_defined(ctx, batch, loaded);
	return batch->c_file || probe_apart(ctx, batch);
}

static bool find_candidates(struct type_probe_ctx *ctx, struct type_request *request,
			    struct candidate_batch *all)
{
	struct arena *arena = ctx->arena;
	const char *ours = path_join(arena, "arch", kbuild_target(ctx->job->kbuild)->arch->folder);
	struct strv files = { 0 }, usable = { 0 };

	if (!search_type(arena, ctx->job->search, &request->wanted, &files, ctx->err))
		return false;
	vec_each(file, &files)
		if (!path_below(*file, "arch") || path_below(*file, ours))
			strv_push(arena, &usable, *file);
	request->resolved->state = files.n ? RESOLVED_OTHER_ARCH : RESOLVED_MISSING;
	request->resolved->why =
		files.n ? "belongs to another architecture" :
			  arena_printf(arena, "is not defined in %s",
				       request->wanted.file ? request->wanted.file : "this kernel");
	if (usable.n > MAX_CANDIDATES) {
		request->resolved->state = RESOLVED_AMBIGUOUS;
		request->resolved->why = arena_printf(arena, "is defined in %zu files: %s",
						      usable.n, strv_join(arena, &usable, ", "));
		return true;
	}
	vec_each(file, &usable) {
		struct type_candidate *candidate = arena_make(arena, struct type_candidate);

		*candidate = (struct type_candidate){ request, .file = *file };
		vec_push(arena, &all->candidates, candidate);
	}
	return true;
}

/* Headers share one probe, unless they define the same name. A C file has its own. */
static bool probe_all(struct type_probe_ctx *ctx, const struct candidate_batch *all)
{
	struct arena *arena = ctx->arena;
	struct map batches = { 0 }, definers = { 0 };

	/* The one file that defines each name, or NULL if several do. */
	vec_each(candidate, &all->candidates) {
		const char *name = (*candidate)->request->wanted.name, *file = (*candidate)->file;

		map_put(arena, &definers, name,
			!map_has(&definers, name) || str_eq(map_get(&definers, name), file) ? file :
											      NULL);
	}
	vec_each(candidate, &all->candidates) {
		const char *file = (*candidate)->file, *c_file = str_ends(file, ".c") ? file : NULL;
		const char *key = c_file ? c_file : "";
		struct candidate_batch *batch;

		if (!map_get(&definers, (*candidate)->request->wanted.name))
			key = file;
		batch = map_get(&batches, key);
		batch = batch ? batch : arena_make(arena, struct candidate_batch);
		batch->c_file = c_file;
		vec_push(arena, &batch->candidates, *candidate);
		map_put(arena, &batches, key, batch);
	}
	vec_each(entry, &batches.entries)
		if (!probe_batch(ctx, entry->value))
			return false;
	return true;
}

/* The first candidate that this config defines wins, unless another defines a different struct. */
static void take_candidate(struct arena *arena, const struct type_candidate *candidate)
{
	struct resolved_type *resolved = candidate->request->resolved;

	if (resolved->state == RESOLVED_FOUND && candidate->resolved.state == RESOLVED_FOUND &&
	    !type_same_layout(resolved->type, candidate->resolved.type))
		*resolved = (struct resolved_type){
			RESOLVED_AMBIGUOUS, .why = arena_printf(arena, "is defined in %s and in %s",
								resolved->file, candidate->file)
		};
	else if (resolved->state == RESOLVED_OTHER_ARCH || resolved->state == RESOLVED_LEFT_OUT ||
		 (resolved->state == RESOLVED_PROBE_FAILED &&
		  candidate->resolved.state == RESOLVED_FOUND))
		*resolved = candidate->resolved;
}

/* A vmlinux without debug info, or without the struct, leaves the probe's layout in place. */
static void prefer_vmlinux(struct type_probe_ctx *ctx)
{
	struct type_probe *job = ctx->job;
	struct arena *arena = ctx->arena;
	const struct probe_object *loaded;
	struct strv names = { 0 };
	struct hasher hasher;
	struct stat status;
	struct digest id;

	if (stat(job->vmlinux, &status))
		return;
	vec_each(request, &job->requests)
		strv_push(arena, &names, request->wanted.name);
	hasher_init(&hasher, "vmlinux");
	hasher_strv(&hasher, &names);
	hasher_str(&hasher, job->vmlinux);
	hasher_add(&hasher, &status.st_size, sizeof(status.st_size));
	hasher_add(&hasher, &status.st_ctim, sizeof(status.st_ctim));
	id = hasher_finish(&hasher);
	loaded = read_object(ctx, "vmlinux", job->vmlinux, &id, &names);
	vec_each(request, &job->requests) {
		struct resolved_type *resolved = request->resolved, linked;

		if (!loaded->object || !loaded->object->dwarf || resolved->state != RESOLVED_FOUND)
			continue;
		linked = object_resolve(arena, loaded->object,
					map_get(&loaded->found, request->wanted.name),
					resolved->file);
		if (linked.state != RESOLVED_FOUND)
			continue;
		resolved->type = linked.type;
		resolved->object = linked.object;
		resolved->source = "vmlinux";
	}
}

bool type_probe_run(struct arena *arena, struct type_probe *job, struct error *err)
{
	struct type_probe_ctx ctx = { arena, job, err };
	struct candidate_batch all = { 0 };

	vec_each(request, &job->requests)
		if (!find_candidates(&ctx, request, &all))
			return false;
	if (!probe_all(&ctx, &all))
		return false;
	vec_each(candidate, &all.candidates)
		take_candidate(arena, *candidate);
	if (job->vmlinux)
		prefer_vmlinux(&ctx);
	return true;
}
