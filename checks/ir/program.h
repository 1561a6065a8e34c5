/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The functions of a configured kernel: finds the file that defines one, and has gcc dump it
 * with kbuild's flags. Nothing is linked, and each dump is cached by all that its file includes.
 */
#ifndef PERFVET_IR_PROGRAM_H
#define PERFVET_IR_PROGRAM_H

#include "cache/cache.h"
#include "finding/coverage.h"
#include "ir/gimple.h"
#include "kbuild/kbuild.h"

struct ir_program {
	struct arena *arena;
	struct cache *cache;
	struct kbuild *kbuild;
	struct strv near; /* C files to look in before the whole tree is searched */
	const char *header; /* text that is compiled into every file */
	/* May be NULL. Called on each new file; false, with the reason, if it is of no use. */
	bool (*accept)(void *context, const struct ir_file *file, struct error *err);
	void *context;

	struct map files; /* by path; NULL if the config leaves it out */
	struct map definers; /* by function: a struct strv of the files that seem to define it */
	struct map searched; /* the functions for which the whole tree was read */
	enum cause cause; /* of the last failure; CAUSE_NONE if the object tree itself failed */
};

/* Whether the target's compiler has GIMPLE. */
bool ir_available(const struct kbuild *kbuild);

/*
 * Compiles the files that define @names for other files to call. With @far, those that are not
 * near are searched for in the whole tree. Sets @grew if ir_callee() may now know more.
 */
bool ir_load_callees(struct ir_program *program, const struct strv *names, bool far, bool *grew,
		     struct error *err);
/* What a call of @name in @caller runs; NULL if no file that was compiled has it. */
const struct ir_function *ir_callee(const struct ir_program *program,
				    const struct ir_function *caller, const char *name);

/* @spec is FUNCTION or FILE:FUNCTION, and may be static. */
const struct ir_function *ir_load_function(struct ir_program *program, const char *spec,
					   struct error *err);

#endif
