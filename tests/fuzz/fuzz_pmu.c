// SPDX-License-Identifier: GPL-2.0-only
/* Any source: the preprocessor, the parser and every rule get through it. */
#include "spatch/simplify.h"
#include "stages/pmu/audit.h"
#include "stages/pmu/smpl_rules.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const char *text = arena_strndup(arena, (const char *)data, size);
	struct source header = {
		.text = "struct pmu { int module; int parent; int read; int filter; int event_init; }; lockdep_assert_event_ctx"
	};
	struct source source = {
		.path = "fuzz.c", .text = text, .uses_perf = true, .seed = true, .arena = arena
	};
	struct sources sources = { .arena = arena, .tree = "/dev/null" };
	const struct strv scope = { 0 };
	struct audit audit = { .arena = arena,
			       .sources = &sources,
			       .scope = &scope,
			       .program.arena = arena,
			       .result = result_new(arena) };
	struct error err;

	smpl_rules_load();
	simplify_source(arena, text, "");
	map_put(arena, &sources.known, OFFER_HEADER, &header);
	map_put(arena, &sources.known, source.path, &source);
	offer_read(arena, &sources, &audit.offer, &err);
	offer_interface(&sources, &audit.program);
	program_add(&audit.program, sources_parse(&sources, &source));
	audit.drivers = drivers_find(&audit.program);
	audit_coverage(&audit);
	audit_run(&audit);
	return 0;
}
