// SPDX-License-Identifier: GPL-2.0-only
#include "stages/sparse/checker.h"

#include <string.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/word.h"
#include "kbuild/toolchain.h"

/* Several faults, so that another checker, such as smatch, also finds one. */
static const char planted[] = "int planted(void)\n"
			      "{\n"
			      "\tint *pointer = 0, array[2];\n"
			      "\treturn *pointer + array[2] + undeclared;\n"
			      "}\n";

bool checker_selftest(struct error *err)
{
	SCRATCH(scratch);
	struct proc check = { .argv = toolchain_checker(scratch), .timeout = 60, .merge = true };
	const char *name = check.argv.at[0];

	check.cwd = fs_temp_dir(scratch, NULL, err);
	strv_push(scratch, &check.argv, "planted.c");
	if (!check.cwd || !tool_find(scratch, name, err) ||
	    !fs_write_text(path_join(scratch, check.cwd, "planted.c"), planted, err) ||
	    !proc_run(scratch, &check, err))
		return false;
	if (!strstr(check.out, "planted.c:"))
		return error_set(err,
				 "%s said nothing about a planted fault; reinstall the package "
				 "sparse, or correct CHECK",
				 name);
	return true;
}

/* The last member in the first argument of the call at the finding's column: "rb" of event->rb. */
static const char *member_of(struct arena *arena, const struct finding *finding)
{
	const char *at = finding->source, *member = NULL;
	unsigned int column = 1;
	int depth = 0;

	if (!at ||
	    !(strstr(finding->message, "address space") || strstr(finding->message, "noderef")))
		return NULL;
	/* sparse counts a tab up to the next multiple of eight. */
	for (; *at && column < finding->column; at++)
		column = *at == '\t' ? ((column - 1) | 7) + 2 : column + 1;
	for (; *at && *at != ';' && !(*at == ',' && depth <= 1); at++) {
		const char *name = *at == '.' ? at + 1 : str_after(at, "->");

		if (name && word_length(name))
			member = arena_strndup(arena, name, word_length(name));
		depth += (*at == '(') - (*at == ')');
		if (*at == ')' && depth <= 0)
			break;
	}
	return member;
}

static bool base_complains(const struct result *result, const struct finding *finding,
			   const char *member)
{
	SCRATCH(scratch);

	vec_each(other, &result->findings)
		if (!other->introduced_by && str_eq(other->rule, "sparse") &&
		    str_eq(other->key, finding->key) &&
		    (str_eq(other->file, finding->file) ||
		     (other->detail && str_eq(other->detail, finding->detail))) &&
		    str_eq(member_of(scratch, other), member))
			return true;
	return false;
}

/* Event maps set a range to "unsupported", and then override each entry that is supported. */
static void excuse_override(const struct result *result, struct finding *finding)
{
	if (!finding->introduced_by || !str_eq(finding->rule, "build-warning") ||
	    !(strstr(finding->message, "-Woverride-init") ||
	      strstr(finding->message, "-Winitializer-overrides")))
		return;
	vec_each(other, &result->findings) {
		if (other->introduced_by || !str_eq(other->file, finding->file) ||
		    !str_eq(other->key, finding->key))
			continue;
		finding->severity = SEVERITY_NOTE;
		finding->cure = "Nothing is needed if it overrides a default: the file's other "
				"tables do so in the base too.";
	}
}

void checker_excuse(struct result *result)
{
	vec_each(finding, &result->findings) {
		const char *member = finding->introduced_by && str_eq(finding->rule, "sparse") ?
					     member_of(result->arena, finding) :
					     NULL;

		excuse_override(result, finding);
		if (!member || !base_complains(result, finding, member))
			continue;
		finding->severity = SEVERITY_NOTE;
		finding->cure =
			arena_printf(result->arena,
				     "Nothing is needed: sparse says this of '%s' in the base "
				     "too. The member's declaration lacks the right annotation.",
				     member);
	}
}
