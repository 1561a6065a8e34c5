// SPDX-License-Identifier: GPL-2.0-only
/* Any source: the preprocessor, the parser and every rule get through it. */
#include "spatch/simplify.h"
#include "spatch/skipped.h"
#include "stages/pmu/model/code.h"
#include "stages/pmu/smpl_rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const char *text = arena_strndup(arena, (const char *)data, size);
	struct c_file header = {
		.text = "struct pmu { int module; int parent; int read; int filter; int event_init; }; lockdep_assert_event_ctx"
	};
	struct c_file source = {
		.path = "fuzz.c", .text = text, .uses_perf = true, .seed = true, .arena = arena
	};
	struct sources sources = { .arena = arena, .tree = "/dev/null" };
	const struct strv scope = { 0 };
	struct pmu_ctx ctx = { .arena = arena,
			       .sources = &sources,
			       .scope = &scope,
			       .program.arena = arena,
			       .result = result_new(arena) };
	struct error err;

	smpl_rules_load();
	simplify_source(arena, text, "");
	skipped_list(arena, &(struct smpl_rule){ .every_line = true },
		     &(struct smpl_source){ .text = text }, "");
	map_put(arena, &sources.known, CORE_HEADER, &header);
	map_put(arena, &sources.known, source.path, &source);
	core_features_read(arena, &sources, &ctx.features, &err);
	core_add_interface(&sources, &ctx.program);
	program_add(&ctx.program, sources_parse(&sources, &source));
	ctx.drivers = drivers_find(&ctx.program);
	ctx.code = code_gather(&ctx);
	pmu_list_unread(&ctx);
	pmu_run_rules(&ctx);
	return 0;
}
