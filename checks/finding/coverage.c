// SPDX-License-Identifier: GPL-2.0-only
#include "finding/coverage.h"

#include "base/str.h"

static const struct {
	const char *name;
	enum coverage_kind kind;
	bool in_source;
} causes[CAUSES] = {
	[CAUSE_NONE] = { NULL, CHECKED, false },
	[CAUSE_NOT_RUN] = { "not-run", UNCHECKED, false },
	[CAUSE_TOOL_FAILED] = { "tool-failed", UNCHECKED, false },
	[CAUSE_APPLY_FAILED] = { "apply-failed", UNCHECKED, false },
	[CAUSE_BUILD_FAILED] = { "build-failed", UNCHECKED, true },
	[CAUSE_CANNOT_PARSE] = { "cannot-parse", UNCHECKED, true },
	[CAUSE_NOT_MODELLED] = { "not-modelled", UNCHECKED, true },
	[CAUSE_NOT_FOUND] = { "not-found", UNCHECKED, false },
	[CAUSE_NO_CONFIG] = { "no-config", UNCHECKED, false },
	[CAUSE_NO_RESULT] = { "no-result", UNCHECKED, false },
	[CAUSE_NOT_KERNEL_CODE] = { "not-kernel-code", NOT_APPLICABLE, false },
	[CAUSE_DEAD_CODE] = { "dead-code", NOT_APPLICABLE, false },
	[CAUSE_NO_TARGET] = { "no-target", NOT_APPLICABLE, false },
	[CAUSE_NO_TOOL] = { "no-tool", NOT_APPLICABLE, false },
	[CAUSE_OTHER_CONFIG] = { "other-config", NOT_APPLICABLE, false },
	[CAUSE_AS_IN_BASE] = { "as-in-base", NOT_APPLICABLE, false },
	[CAUSE_OUT_OF_SCOPE] = { "out-of-scope", NOT_APPLICABLE, false },
};

const char *cause_name(enum cause cause)
{
	return causes[cause].name;
}

enum cause cause_parse(const char *name)
{
	for (enum cause cause = 0; cause < CAUSES; cause++)
		if (str_eq(name, causes[cause].name))
			return cause;
	return CAUSE_NONE;
}

enum coverage_kind cause_kind(enum cause cause)
{
	return causes[cause].kind;
}

bool cause_is_in_source(enum cause cause)
{
	return causes[cause].in_source;
}
