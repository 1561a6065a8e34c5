// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/core_features.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "tree/makefile.h"

/* What holds for a tree that lacks one of the headers, as a sparse checkout or a test does. */
static const char fallback[] =
	"enum { NULL, false = 0, true };\n"
	"enum { EPERM = 1, ENOENT, EAGAIN = 11, ENOMEM, EBUSY = 16, ENODEV = 19, EINVAL = 22, ENOSPC = 28 };\n"
	"enum { PERF_TYPE_HARDWARE, PERF_TYPE_SOFTWARE, PERF_TYPE_TRACEPOINT, PERF_TYPE_HW_CACHE,\n"
	"	PERF_TYPE_RAW, PERF_TYPE_BREAKPOINT, PERF_TYPE_MAX };\n"
	"enum { PERF_ATTACH_TASK = 4 };\n"
	"enum { PERF_EF_START = 1, PERF_EF_RELOAD, PERF_EF_UPDATE = 4 };\n"
	"enum { PERF_HES_STOPPED = 1, PERF_HES_UPTODATE };\n"
	"struct perf_event_attr { __u32 type; __u64 config, config1, config2, sample_period; };\n"
	"struct hw_perf_event { u64 config; unsigned long config_base; int idx, flags, state; };\n"
	"enum { perf_invalid_context = -1, perf_hw_context, perf_sw_context };\n"
	"struct perf_event { struct perf_event *group_leader, *parent; struct pmu *pmu;\n"
	"	struct perf_event_attr attr; struct hw_perf_event hw; int cpu; };\n";

void core_add_interface(struct sources *sources, struct c_program *program)
{
	static const char *const headers[] = {
		"include/uapi/asm-generic/errno-base.h",
		"include/uapi/asm-generic/errno.h",
		"include/linux/errno.h",
		"include/linux/cpuhotplug.h",
		"include/linux/sched.h",
		"include/uapi/linux/perf_event.h",
		CORE_HEADER,
	};

	program_add_interface(program, fallback);
	for (size_t i = 0; i < ARRAY_SIZE(headers); i++)
		if (sources_get(sources, headers[i])->text)
			program_add_interface(program, sources_get(sources, headers[i])->text);
}

static void read_members(struct arena *arena, const struct token_list *code,
			 struct core_features *features)
{
	vec_each(token, code) {
		const struct token *open = &code->at[token->brace];

		if (token->kind != TOKEN_WORD || token->brace < 2 || !token_is(open - 1, "pmu") ||
		    !token_is(open - 2, "struct"))
			continue;
		if (token_is(token + 1, ";") ||
		    (token_is(token - 1, "*") && token_is(token - 2, "(")))
			strv_push(arena, &features->members, token->text);
	}
}

bool core_features_read(struct arena *arena, struct sources *sources,
			struct core_features *features, struct error *err)
{
	const char *text = sources_get(sources, CORE_HEADER)->text;
	const char *core = sources_get(sources, CORE_SOURCE)->text;
	struct tokens tokens;

	*features = (struct core_features){ 0 };
	if (!text)
		return error_set(err, "%s has no %s: name the top folder of a Linux source tree",
				 sources->tree, CORE_HEADER);
	tokens_read(arena, text, &tokens);
	read_members(arena, &tokens.code, features);
	if (!strv_has(&features->members, "event_init"))
		return error_set(err, "%s/%s defines no struct pmu with an event_init: restore it",
				 sources->tree, CORE_HEADER);
	vec_each(token, &tokens.directives)
		if (str_starts(token->text, "PERF_PMU_CAP_"))
			strv_push(arena, &features->capabilities, token->text);
	features->sibling_walk_needs_context = word_find(text, "lockdep_assert_event_ctx");
	features->revokes = word_find(text, "PERF_EVENT_STATE_REVOKED");
	features->throttles_groups = core && word_find(core, "perf_event_throttle_group");
	features->destroys_failed = core && word_find(core, "__free_event");
	features->contexts_in_pmu = strv_has(&features->members, "pmu_cpu_context");
	return true;
}

static const char *read_file(struct arena *arena, const void *sources, const char *path)
{
	return sources_get((struct sources *)sources, path_normal(arena, path))->text;
}

bool file_is_modular(struct sources *sources, const char *path)
{
	enum linkage linkage = makefile_linkage((struct file_reader){ read_file, sources }, path);
	const char *text = sources_get(sources, path)->text;

	return linkage ? linkage == LINKAGE_MODULAR : text && word_find(text, "MODULE_LICENSE");
}

bool file_is_built_in(struct sources *sources, const char *path)
{
	return makefile_linkage((struct file_reader){ read_file, sources }, path) ==
	       LINKAGE_BUILT_IN;
}

bool file_may_be_realtime(struct sources *sources, const char *path)
{
	SCRATCH(scratch);
	const char *text;

	if (!path_arch(path))
		return true;
	text = sources_get(sources,
			   arena_printf(scratch, "%.*sKconfig", (int)path_arch(path), path))
		       ->text;
	return text && word_find(text, "ARCH_SUPPORTS_RT");
}

bool file_depends_on(struct sources *sources, const char *path, const char *test)
{
	SCRATCH(scratch);
	const char *entry =
		makefile_entry(scratch, (struct file_reader){ read_file, sources }, path);

	return entry && word_find(entry, arena_printf(scratch, "depends on %s", test));
}

bool file_may_be_32_bit(struct sources *sources, const char *path)
{
	SCRATCH(scratch);
	const char *entry =
		makefile_entry(scratch, (struct file_reader){ read_file, sources }, path);
	struct strv lines = str_lines(scratch, entry ? entry : "");

	vec_each(line, &lines) {
		const char *test = strstr(*line, "depends on");
		struct strv choices = str_split(scratch, test ? test : "", "|");
		bool wide = choices.n;

		/* A driver that is only compiled runs nowhere. */
		vec_each(choice, &choices)
			wide &= strstr(*choice, "64") || strstr(*choice, "COMPILE_TEST");
		if (test && wide && strstr(test, "64"))
			return false;
	}
	return !str_starts(path, "arch/arm64/") && !str_starts(path, "arch/s390/") &&
	       !str_starts(path, "arch/alpha/");
}
