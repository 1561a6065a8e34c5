// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/survey.h"

#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>

#include "base/fs.h"
#include "base/str.h"
#include "stages/layout/claim.h"

#define FACTS "perfvet_facts"
/* More files than this define a name only if it is a common one; none is then compiled. */
#define MAX_CANDIDATES 4

/* An object that was read. It stays until another takes its place. */
struct exhibit {
	struct arena *arena;
	struct digest id;
	struct object *object; /* NULL if it is unreadable */
	struct map found;
	struct error err;
};

/* A request, and one file that may answer it. */
struct lead {
	struct request *request;
	const char *file;
	struct subject subject;
};

/* The leads of one probe. */
struct batch {
	VEC(struct lead *) leads;
	const char *unit; /* the C file to include; NULL to include the leads' headers */
};

struct surveyor {
	struct arena *arena;
	struct survey *survey;
	struct error *err;
};

static void release_exhibit(void *exhibit)
{
	arena_free(((struct exhibit *)exhibit)->arena);
}

static struct exhibit *read_exhibit(struct surveyor *surveyor, const char *role, const char *path,
				    const struct digest *id, const struct strv *names)
{
	struct survey *survey = surveyor->survey;
	struct arena *lasting = survey->search->arena;
	const char *slot =
		arena_printf(surveyor->arena, "%s %s", kbuild_target(survey->kbuild)->name, role);
	struct exhibit *exhibit = map_get(survey->exhibits, slot);

	if (!exhibit) {
		exhibit = arena_make(lasting, struct exhibit);
		arena_defer(lasting, release_exhibit, exhibit);
		map_put(lasting, survey->exhibits, slot, exhibit);
	}
	if (!digest_eq(&exhibit->id, id)) {
		arena_free(exhibit->arena);
		*exhibit = (struct exhibit){ arena_new(), .id = *id };
		exhibit->object = object_open(exhibit->arena, path, &exhibit->err);
		if (exhibit->object &&
		    !object_find(exhibit->object, names, &exhibit->found, &exhibit->err))
			exhibit->object = NULL;
	}
	if (exhibit->object) {
		exhibit->object->id = &exhibit->id;
		exhibit->object->path = path;
	}
	return exhibit;
}

/* With @measure, it compiles only if every struct is defined. */
static const char *probe_text(struct arena *arena, const struct batch *batch, bool measure)
{
	struct buf text = { .arena = arena };
	struct strv files = { 0 };

	/* A private header expects its includer to have brought the common ones. */
	strv_push(arena, &files, batch->unit ? batch->unit : "include/linux/perf_event.h");
	vec_each(lead, &batch->leads)
		if (!batch->unit)
			strv_push_unique(arena, &files, (*lead)->file);
	strv_push(arena, &files, "include/linux/cache.h");
	vec_each(file, &files)
		buf_printf(&text, "#include \"%s\"\n", *file);
	buf_puts(&text, "struct " FACTS " {\n\tchar perfvet_line[L1_CACHE_BYTES];\n");
	for (size_t i = 0; measure && i < batch->leads.n; i++) {
		const struct wanted *wanted = &batch->leads.at[i]->request->wanted;

		buf_printf(&text, "\tchar perfvet_align_%zu[_Alignof(%s %s)];\n", i,
			   str_eq(wanted->keyword, "typedef") ? "" : wanted->keyword, wanted->name);
	}
	buf_puts(&text, "};\nextern struct " FACTS " " FACTS ";\nstruct " FACTS " " FACTS ";\n");
	return buf_str(&text);
}

static void settle(const struct batch *batch, enum subject_state state, const char *why)
{
	vec_each(lead, &batch->leads)
		(*lead)->subject = (struct subject){ state, why, .file = (*lead)->file };
}

static const char *first_error(struct arena *arena, const char *log)
{
	struct strv lines = str_split(arena, log ? log : "", "\n");

	vec_each(line, &lines)
		if (strstr(*line, "error"))
			return *line;
	return lines.n ? lines.at[lines.n - 1] : "the compiler said nothing";
}

/* @exhibit stays NULL if there is no object; the leads then say why. */
static bool compile(struct surveyor *surveyor, const struct batch *batch, bool measure,
		    struct exhibit **exhibit)
{
	struct arena *arena = surveyor->arena;
	struct probe probe = { .text = probe_text(arena, batch, measure), .like = batch->unit };
	struct strv names = { 0 };

	*exhibit = NULL;
	if (!probe_compile(arena, surveyor->survey->kbuild, &probe, surveyor->err))
		return false;
	if (probe.left_out) {
		settle(batch, SUBJECT_LEFT_OUT,
		       arena_printf(arena, "is in %s, which this config does not build",
				    batch->unit));
		return true;
	}
	if (!probe.object) {
		settle(batch, SUBJECT_UNREADABLE,
		       arena_printf(arena, "the probe does not compile: %s",
				    first_error(arena, probe.log)));
		return true;
	}
	strv_push(arena, &names, FACTS);
	vec_each(lead, &batch->leads)
		strv_push(arena, &names, (*lead)->request->wanted.name);
	*exhibit = read_exhibit(
		surveyor, arena_printf(arena, "%s%s", probe.text, strv_join(arena, &names, " ")),
		probe.object, &probe.digest, &names);
	return (*exhibit)->object || error_set(surveyor->err, "%s", (*exhibit)->err.text);
}

static const struct type *only_type(const struct exhibit *exhibit, const char *name)
{
	const struct definitions *definitions = map_get(&exhibit->found, name);

	return definitions && definitions->types.n ? definitions->types.at[0] : NULL;
}

static bool take_answers(struct surveyor *surveyor, const struct batch *batch,
			 const struct exhibit *exhibit)
{
	const struct type *facts = only_type(exhibit, FACTS);
	uint64_t line = facts && facts->members.n == batch->leads.n + 1 ?
				facts->members.at[0].type->size :
				0;

	if (!line || !powerof2(line) || line > MAX_LINE_SIZE)
		return error_set(surveyor->err, "%s: the probe tells no usable L1_CACHE_BYTES",
				 exhibit->object->path);
	surveyor->survey->line_size = (unsigned int)line;
	for (size_t i = 0; i < batch->leads.n; i++) {
		struct lead *lead = batch->leads.at[i];

		lead->subject =
			subject_in(surveyor->arena, exhibit->object,
				   map_get(&exhibit->found, lead->request->wanted.name), NULL);
		lead->subject.file = lead->file;
		lead->subject.source = "probe";
		lead->subject.align = facts->members.at[i + 1].type->size;
		lead->subject.align_from = "the compiler's _Alignof";
	}
	return true;
}

static bool probe_batch(struct surveyor *surveyor, const struct batch *batch);

/* Some struct is behind an #ifdef, which @plain, the probe without measurements, shows. */
static bool probe_defined(struct surveyor *surveyor, const struct batch *batch,
			  const struct exhibit *plain)
{
	struct batch defined = { .unit = batch->unit };

	vec_each(lead, &batch->leads) {
		if (only_type(plain, (*lead)->request->wanted.name))
			vec_push(surveyor->arena, &defined.leads, *lead);
		else
			(*lead)->subject =
				(struct subject){ SUBJECT_LEFT_OUT,
						  .why = "is not defined with this config" };
	}
	return defined.leads.n == batch->leads.n || probe_batch(surveyor, &defined);
}

/* The headers do not compile together, or one does not compile without its includer. */
static bool probe_apart(struct surveyor *surveyor, const struct batch *batch)
{
	struct arena *arena = surveyor->arena;
	struct map by_file = { 0 };
	struct strv includers;

	vec_each(lead, &batch->leads) {
		struct batch *part = map_get(&by_file, (*lead)->file);

		part = part ? part : arena_make(arena, struct batch);
		vec_push(arena, &part->leads, *lead);
		map_put(arena, &by_file, (*lead)->file, part);
	}
	if (by_file.entries.n != 1) {
		vec_each(entry, &by_file.entries)
			if (!probe_batch(surveyor, entry->value))
				return false;
		return true;
	}
	includers = locate_includers(arena, surveyor->survey->search, by_file.entries.at[0].key);
	vec_each(includer, &includers) {
		struct batch through = *batch;

		through.unit = *includer;
		if (!probe_batch(surveyor, &through))
			return false;
		if (batch->leads.at[0]->subject.state != SUBJECT_LEFT_OUT)
			break;
	}
	return true;
}

static bool probe_batch(struct surveyor *surveyor, const struct batch *batch)
{
	struct exhibit *exhibit;

	if (!batch->leads.n)
		return true;
	if (!compile(surveyor, batch, true, &exhibit))
		return false;
	if (exhibit)
		return take_answers(surveyor, batch, exhibit);
	if (batch->leads.at[0]->subject.state == SUBJECT_LEFT_OUT)
		return true;
	if (!compile(surveyor, batch, false, &exhibit))
		return false;
	if (exhibit)
		return probe_defined(surveyor, batch, exhibit);
	return batch->unit || probe_apart(surveyor, batch);
}

static bool find_leads(struct surveyor *surveyor, struct request *request, struct batch *all)
{
	struct arena *arena = surveyor->arena;
	const char *ours =
		path_join(arena, "arch", kbuild_target(surveyor->survey->kbuild)->arch->folder);
	struct strv files = { 0 }, usable = { 0 };

	if (!locate_type(arena, surveyor->survey->search, &request->wanted, &files, surveyor->err))
		return false;
	vec_each(file, &files)
		if (!path_below(*file, "arch") || path_below(*file, ours))
			strv_push(arena, &usable, *file);
	request->subject.state = files.n ? SUBJECT_LEFT_OUT : SUBJECT_MISSING;
	request->subject.why =
		files.n ? "belongs to another architecture" :
			  arena_printf(arena, "is not defined in %s",
				       request->wanted.file ? request->wanted.file : "this kernel");
	if (usable.n > MAX_CANDIDATES) {
		request->subject.state = SUBJECT_AMBIGUOUS;
		request->subject.why = arena_printf(arena, "is defined in %zu files: %s", usable.n,
						    strv_join(arena, &usable, ", "));
		return true;
	}
	vec_each(file, &usable) {
		struct lead *lead = arena_make(arena, struct lead);

		*lead = (struct lead){ request, .file = *file };
		vec_push(arena, &all->leads, lead);
	}
	return true;
}

/* Headers share one probe, unless they define the same name. A C file has its own. */
static bool probe_all(struct surveyor *surveyor, const struct batch *all)
{
	struct arena *arena = surveyor->arena;
	struct map batches = { 0 };

	vec_each(lead, &all->leads) {
		const char *file = (*lead)->file, *unit = str_ends(file, ".c") ? file : NULL;
		const char *key = unit ? unit : "";
		struct batch *batch;

		vec_each(other, &all->leads)
			if (str_eq((*other)->request->wanted.name, (*lead)->request->wanted.name) &&
			    !str_eq((*other)->file, file))
				key = file;
		batch = map_get(&batches, key);
		batch = batch ? batch : arena_make(arena, struct batch);
		batch->unit = unit;
		vec_push(arena, &batch->leads, *lead);
		map_put(arena, &batches, key, batch);
	}
	vec_each(entry, &batches.entries)
		if (!probe_batch(surveyor, entry->value))
			return false;
	return true;
}

static void take_lead(struct arena *arena, const struct lead *lead)
{
	struct subject *subject = &lead->request->subject;

	if (subject->state == SUBJECT_FOUND && lead->subject.state == SUBJECT_FOUND &&
	    !type_same_layout(subject->type, lead->subject.type))
		*subject =
			(struct subject){ SUBJECT_AMBIGUOUS,
					  .why = arena_printf(arena, "is defined in %s and in %s",
							      subject->file, lead->file) };
	else if (subject->state == SUBJECT_LEFT_OUT ||
		 (subject->state == SUBJECT_UNREADABLE && lead->subject.state == SUBJECT_FOUND))
		*subject = lead->subject;
}

/* A vmlinux without debug info, or without the struct, leaves the probe's answer standing. */
static void prefer_vmlinux(struct surveyor *surveyor)
{
	struct survey *survey = surveyor->survey;
	struct arena *arena = surveyor->arena;
	const struct exhibit *exhibit;
	struct strv names = { 0 };
	struct hasher hasher;
	struct stat status;
	struct digest id;

	if (stat(survey->vmlinux, &status))
		return;
	vec_each(request, &survey->requests)
		strv_push(arena, &names, (*request)->wanted.name);
	hasher_init(&hasher, "vmlinux");
	hasher_strv(&hasher, &names);
	hasher_str(&hasher, survey->vmlinux);
	hasher_add(&hasher, &status.st_size, sizeof(status.st_size));
	hasher_add(&hasher, &status.st_ctim, sizeof(status.st_ctim));
	id = hasher_finish(&hasher);
	exhibit = read_exhibit(surveyor, "vmlinux", survey->vmlinux, &id, &names);
	vec_each(request, &survey->requests) {
		struct subject *subject = &(*request)->subject, linked;

		if (!exhibit->object || !exhibit->object->dwarf || subject->state != SUBJECT_FOUND)
			continue;
		linked = subject_in(arena, exhibit->object,
				    map_get(&exhibit->found, (*request)->wanted.name),
				    subject->file);
		if (linked.state != SUBJECT_FOUND)
			continue;
		subject->type = linked.type;
		subject->object = linked.object;
		subject->source = "vmlinux";
	}
}

bool survey_run(struct arena *arena, struct survey *survey, struct error *err)
{
	struct surveyor surveyor = { arena, survey, err };
	struct batch all = { 0 };

	vec_each(request, &survey->requests)
		if (!find_leads(&surveyor, *request, &all))
			return false;
	if (!probe_all(&surveyor, &all))
		return false;
	vec_each(lead, &all.leads)
		take_lead(arena, *lead);
	if (survey->vmlinux)
		prefer_vmlinux(&surveyor);
	return true;
}
