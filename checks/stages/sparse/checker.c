// SPDX-License-Identifier: GPL-2.0-only
#include "stages/sparse/checker.h"

#include <stdlib.h>
#include <string.h>

#include "base/fs.h"
#include "base/proc.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/word.h"
#include "kbuild/diagnostic.h"

/* Several bugs, so that another checker, such as smatch, also finds one. */
static const char planted[] = "int planted(void)\n"
			      "{\n"
			      "\tint *pointer = 0, array[2];\n"
			      "\treturn *pointer + array[2] + undeclared;\n"
			      "}\n";

static bool selftest(struct error *err)
{
	SCRATCH(scratch);
	struct proc check = { .argv = toolchain_checker(scratch), .timeout = 60, .merge = true };
	const char *name = check.argv.at[0];
	struct diagnostics said;

	check.cwd = fs_temp_dir(scratch, NULL, err);
	strv_push(scratch, &check.argv, "planted.c");
	if (!check.cwd || !tool_find(scratch, name, err) ||
	    !fs_write_text(path_join(scratch, check.cwd, "planted.c"), planted, err) ||
	    !proc_run(scratch, &check, err))
		return false;
	/* Through the parser: a message that it cannot read is as good as none. */
	said = diagnostics_parse(scratch, check.out);
	vec_each(diagnostic, &said)
		if (str_eq(diagnostic->file, "planted.c"))
			return true;
	return error_set(err,
			 "%s said nothing that perfvet can read about a planted bug; reinstall the "
			 "package sparse, or correct CHECK",
			 name);
}

/* If make itself fails, the measurements will say so. */
static bool is_refused(struct kbuild *base)
{
	bool accepted = true;

	kbuild_accepts_checker(base, &accepted, &(struct error){ "" });
	return !accepted;
}

bool checker_choose(struct kbuild *base, const char *setup_command, struct error *err)
{
	const char *named = getenv("CHECK");

	if (!selftest(err))
		return false;
	if (!is_refused(base))
		return true;
	if (toolchain_use_own_sparse() && !is_refused(base))
		return selftest(err);
	if (named && *named)
		return error_set(err,
				 "this kernel's kbuild refuses CHECK=%s as too old; without CHECK, "
				 "'%s' builds a sparse that it takes",
				 named, setup_command);
	return error_set(
		err,
		"this kernel's kbuild refuses the installed sparse as too old; '%s' builds "
		"a newer one, or CHECK= names your own",
		setup_command);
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

void checker_excuse(struct result *result)
{
	vec_each(finding, &result->findings) {
		const char *member = finding->introduced_by && str_eq(finding->rule, "sparse") ?
					     member_of(result->arena, finding) :
					     NULL;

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
