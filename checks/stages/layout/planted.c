// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/planted.h"

#include "base/str.h"
#include "kbuild/probe.h"
#include "types/object.h"

#define PLANTED "perfvet_planted"

const char planted_text[] =
	"struct perfvet_planted {\n"
	"	int read, once, rare, atomic, both, cold, after;\n"
	"	struct { int other, alias; } inner;\n"
	"	union { int first, second; };\n"
	"	unsigned int low : 1, high : 1;\n"
	"	int *pointer;\n"
	"	void (*call)(struct perfvet_planted *);\n"
	"};\n"
	"static __attribute__((__noinline__)) void perfvet_helper(int *p, int on)\n"
	"{ if (on) *p = 1; }\n"
	"static __attribute__((__used__)) int perfvet_planted(struct perfvet_planted *p, int n)\n"
	"{\n"
	"	if (__builtin_expect(n < 0, 0)) return p->rare;\n"
	"	perfvet_helper(&p->inner.alias, 1);\n"
	"	perfvet_helper(&p->cold, 0);\n"
	"	__asm__ __volatile__(\"\\n\" : \"+m\"(p->atomic));\n"
	"	if (__builtin_expect_with_probability(p->high, 0, 0.5)) p->both = p->second;\n"
	"	else p->call(p), p->both++;\n"
	"	*p->pointer = *(volatile int *)&p->once;\n"
	"	if (__builtin_expect_with_probability(p->read, 0, 0.8)) return 0;\n"
	"	return p->after;\n"
	"}\n";

/* Each member with how often it is touched and written, as values of enum frequency. */
#define EXPECTED                                                                            \
	"after 30, atomic 44, both 44, call 20, call(), high 40, inner.alias 44, once 40, " \
	"pointer 40, rare 10, read 40, second 20"

static const struct type *read_type(struct arena *arena, struct kbuild *kbuild, struct error *err)
{
	struct probe probe = { .text = planted_text };
	const struct definitions *definitions;
	struct object *object;
	struct strv names = { 0 };
	struct map found = { 0 };

	strv_push(arena, &names, PLANTED);
	if (!probe_compile(arena, kbuild, &probe, err))
		return NULL;
	if (!probe.object)
		return error_null(err, "the planted case does not compile: %s",
				  str_tail(probe.log, 3));
	object = object_open(arena, probe.object, err);
	if (!object || !object_find(object, &names, &found, err))
		return NULL;
	definitions = map_get(&found, PLANTED);
	return definitions->types.n ? definitions->types.at[0] :
				      error_null(err, "the planted case has no DWARF");
}

bool planted_holds(struct planted_case *planted, const struct ir_program *program,
		   struct spot_root *root, const struct ir_file *file, struct error *err)
{
	const struct ir_function *function = ir_function_in(file, PLANTED);
	struct arena *arena = root->arena;
	struct trace trace = { 0 };
	struct strv seen = { 0 };

	if (!planted->type)
		planted->type = read_type(arena, program->kbuild, err);
	root->type = planted->type;
	if (!root->type)
		return false;
	if (function)
		trace = trace_function(root, program, function);
	vec_each(entry, &trace.touches.entries) {
		const struct touch *touch = entry->value;

		strv_pushf(arena, &seen, "%s %d%d", touch->name, touch->when, touch->written);
	}
	vec_each(entry, &trace.calls.entries)
		strv_pushf(arena, &seen, "%s()", ((const struct open_call *)entry->value)->name);
	strv_sort(&seen);
	return (str_eq(strv_join(arena, &seen, ", "), EXPECTED) && !trace.unreadable) ||
	       error_set(
		       err,
		       "perfvet does not understand this compiler's GIMPLE: the case planted in %s "
		       "gives '%s'; build with gcc 12 or 14",
		       ir_file_path(file), strv_join(arena, &seen, ", "));
}
