// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/footprint.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "base/str.h"
#include "configs/plan.h"
#include "stages/layout/planted.h"
#include "tree/paths.h"
#include "tree/view.h"

static const char *const frequency_names[] = { "never", "rarely", "sometimes", "sometimes",
					       "always" };

static const char *const call_reasons[] = {
	[CALL_INDIRECT] = "it is an indirect call",
	[CALL_UNKNOWN] = "no C file that was read defines it",
	[CALL_OPAQUE] = "it is taken to write the member that it is given",
	[CALL_ASM] = "it has the pointer in a register",
	[CALL_STORED] = "the pointer is stored there, for others to read",
	[CALL_OFFSET] = "it is added to the pointer",
};

struct tracer {
	struct ir_program program;
	struct planted_case planted;
	struct map footprints; /* by type and functions */
};

static struct spot_root root_of(struct arena *arena, const struct kbuild *kbuild,
				const struct type *type)
{
	return (struct spot_root){ arena, type, kbuild_config(kbuild, "CONFIG_64BIT") ? 8 : 4,
				   .big_endian = kbuild_config(kbuild, "CONFIG_CPU_BIG_ENDIAN") };
}

static bool accept_file(void *context, const struct ir_file *file, struct error *err)
{
	struct tracer *tracer = context;
	struct ir_program *program = &tracer->program;
	struct spot_root root = root_of(program->arena, program->kbuild, NULL);

	return planted_holds(&tracer->planted, program, &root, file, err);
}

struct tracer *tracer_new(struct arena *arena, struct cache *cache, struct kbuild *kbuild,
			  const struct strv *touched)
{
	struct tracer *tracer = arena_make(arena, struct tracer);
	const struct arch *arch = kbuild_target(kbuild)->arch;
	struct strv files = plan_perf_files(arena, kbuild_view(kbuild)->source, arch);
	struct strv near = { 0 };

	vec_each(file, &files)
		if (!str_starts(*file, "drivers/"))
			strv_push(arena, &near, *file);
	vec_each(file, touched)
		if (path_kind(*file) == PATH_C && !path_is_other_arch(*file, arch->folder))
			strv_push(arena, &near, *file);
	tracer->program = (struct ir_program){
		arena, cache, kbuild, near, planted_text, accept_file, .context = tracer,
	};
	return tracer;
}

/* The whole tree is searched only for a call that counts, and whose effect is not known. */
static bool load_callees(struct ir_program *program, const struct trace *trace, bool *grew,
			 struct error *err)
{
	SCRATCH(scratch);
	struct strv near = { 0 }, far = { 0 };

	vec_each(entry, &trace->calls.entries) {
		const struct open_call *call = entry->value;

		if (call->kind == CALL_UNKNOWN || call->kind == CALL_OPAQUE ||
		    call->kind == CALL_WEAK)
			strv_push(scratch, &near, call->name);
		if (call->kind == CALL_UNKNOWN && call->when > RARELY)
			strv_push(scratch, &far, call->name);
	}
	*grew = false;
	return ir_load_callees(program, &near, false, grew, err) &&
	       (*grew || ir_load_callees(program, &far, true, grew, err));
}

static bool trace_from(struct tracer *tracer, struct spot_root *root, const char *name,
		       struct trace *all, struct error *err)
{
	struct ir_program *program = &tracer->program;
	const struct ir_function *function = ir_load_function(program, name, err);
	struct trace trace = { 0 };

	for (bool grew = true; function && grew;) {
		trace = trace_function(root, program, function);
		if (!load_callees(program, &trace, &grew, err))
			return false;
	}
	trace_merge(root->arena, all, &trace, ALWAYS);
	return function != NULL;
}

static int by_offset(const void *left, const void *right)
{
	const struct touch *a = left, *b = right;

	if (a->bytes.start != b->bytes.start)
		return a->bytes.start < b->bytes.start ? -1 : 1;
	return strcmp(a->name, b->name);
}

static void take_trace(struct arena *arena, const struct trace *trace, struct footprint *footprint)
{
	footprint->any_object = trace->any_object;
	vec_each(entry, &trace->files.entries)
		strv_push(arena, &footprint->files, entry->key);
	strv_sort(&footprint->files);
	vec_each(entry, &trace->touches.entries)
		vec_push(arena, &footprint->members, *(const struct touch *)entry->value);
	if (footprint->members.n)
		qsort(footprint->members.at, footprint->members.n, sizeof(struct touch), by_offset);
	vec_each(entry, &trace->calls.entries)
		if (((const struct open_call *)entry->value)->kind != CALL_WEAK)
			vec_push(arena, &footprint->calls, *(const struct open_call *)entry->value);
}

static enum cause fill_in(struct tracer *tracer, const struct type *type,
			  struct footprint *footprint, struct error *err)
{
	struct ir_program *program = &tracer->program;
	struct spot_root root = root_of(program->arena, program->kbuild, type);
	struct trace trace = { 0 };

	if (!ir_available(program->kbuild)) {
		error_format(
			err,
			"a path is read from gcc's GIMPLE, and another compiler builds this target");
		return CAUSE_NO_TOOL;
	}
	vec_each(name, &footprint->from) {
		footprint->absent = *name;
		if (trace_from(tracer, &root, *name, &trace, err))
			continue;
		if (program->cause)
			return program->cause;
		return kbuild_refusal(program->kbuild) ? CAUSE_BUILD_FAILED : CAUSE_TOOL_FAILED;
	}
	take_trace(program->arena, &trace, footprint);
	if (trace.unreadable)
		error_format(err, "%s", trace.unreadable);
	else if (root.mismatch)
		error_format(err, "gcc reads a member %s where the DWARF of %s %s has none",
			     root.mismatch, type_keyword(type), type->name);
	else if (trace.any_object && !footprint->members.n)
		error_format(err, "no %s %s is given to %s, and it reaches none",
			     type_keyword(type), type->name,
			     strv_join(program->arena, &footprint->from, " or "));
	else
		return CAUSE_NONE;
	return trace.unreadable ? CAUSE_CANNOT_PARSE : CAUSE_NOT_MODELLED;
}

const struct footprint *tracer_run(struct tracer *tracer, const struct type *type,
				   const struct strv *from)
{
	struct arena *arena = tracer->program.arena;
	const char *key =
		arena_printf(arena, "%p %s", (const void *)type, strv_join(arena, from, " "));
	struct footprint *footprint = map_get(&tracer->footprints, key);
	struct error err;

	if (footprint)
		return footprint;
	footprint = arena_make(arena, struct footprint);
	footprint->from = *from;
	footprint->cause = fill_in(tracer, type, footprint, &err);
	footprint->why = footprint->cause ? arena_strdup(arena, err.text) : NULL;
	map_put(arena, &tracer->footprints, key, footprint);
	return footprint;
}

struct byte_spans footprint_bytes(struct arena *arena, const struct footprint *footprint,
				  enum frequency when)
{
	struct byte_spans spans = { 0 };

	vec_each(member, &footprint->members)
		if (member->when >= when)
			vec_push(arena, &spans, member->bytes);
	spans_merge(&spans);
	return spans;
}

static json_t *lines_json(const struct footprint *footprint, const struct starts *starts,
			  enum frequency when)
{
	SCRATCH(arena);
	struct byte_spans spans = footprint_bytes(arena, footprint, when);
	struct line_count lines = lines_touched(&spans, starts);

	return json_pack("{s:I, s:f, s:I}", "min", (json_int_t)lines.min, "mean", lines.mean, "max",
			 (json_int_t)lines.max);
}

json_t *footprint_to_json(const struct footprint *footprint, const struct starts *starts)
{
	json_t *members = json_array(), *calls = json_array(), *offsets = json_array();

	vec_each(member, &footprint->members)
		json_array_append_new(
			members,
			json_pack("{s:o, s:I, s:I, s:s, s:s, s:b, s:s, s:o}", "name",
				  json_text(member->name), "offset",
				  (json_int_t)member->bytes.start, "size",
				  (json_int_t)(member->bytes.end - member->bytes.start), "access",
				  member->written ? "write" : "read", "when",
				  frequency_names[member->when], "usual", member->when >= USUALLY,
				  "written", frequency_names[member->written], "by",
				  json_text(member->by)));
	vec_each(call, &footprint->calls)
		json_array_append_new(
			calls,
			json_pack("{s:o, s:o, s:b, s:b, s:s}", "call", json_text(call->name), "in",
				  json_text(call->in), "indirect", call->kind == CALL_INDIRECT,
				  "rare", call->when == RARELY, "why", call_reasons[call->kind]));
	vec_each(start, starts)
		json_array_append_new(offsets, json_integer((json_int_t)*start));
	return json_pack("{s:o, s:o, s:s, s:I, s:o, s:o, s:o, s:o, s:o, s:o}", "from",
			 json_texts(&footprint->from), "files", json_texts(&footprint->files),
			 "object", footprint->any_object ? "any" : "argument", "line_size",
			 (json_int_t)starts->line, "starts", offsets, "members", members, "lines",
			 lines_json(footprint, starts, SOMETIMES), "lines_usual",
			 lines_json(footprint, starts, USUALLY), "lines_always",
			 lines_json(footprint, starts, ALWAYS), "not_followed", calls);
}

static enum frequency frequency_at(const json_t *item, const char *key)
{
	enum frequency when = ALWAYS;

	while (when && !str_eq(frequency_names[when], json_get_str(item, key)))
		when--;
	return when == USUALLY && !json_is_true(json_object_get(item, "usual")) ? SOMETIMES : when;
}

struct footprint footprint_from_json(struct arena *arena, const json_t *item, struct starts *starts)
{
	struct footprint footprint = { 0 };
	const json_t *part;
	size_t i;

	*starts = (struct starts){ .line = (uint64_t)json_get_int(item, "line_size") };
	json_array_foreach(json_object_get(item, "starts"), i, part)
		vec_push(arena, starts, (uint64_t)json_integer_value(part));
	json_array_foreach(json_object_get(item, "members"), i, part) {
		uint64_t offset = (uint64_t)json_get_int(part, "offset");

		*vec_add(arena, &footprint.members) = (struct touch){
			json_get_str(part, "name"),
			{ offset, offset + (uint64_t)json_get_int(part, "size") },
			frequency_at(part, "when"),
			frequency_at(part, "written"),
			json_get_str(part, "by"),
		};
	}
	return footprint;
}

const char *lines_text(struct arena *arena, const struct line_count *lines)
{
	if (lines->min == lines->max)
		return arena_printf(arena, "%" PRIu64 " line%s", lines->min,
				    lines->min == 1 ? "" : "s");
	return arena_printf(arena, "%" PRIu64 " to %" PRIu64 " lines (%.1f on average)", lines->min,
			    lines->max, lines->mean);
}
