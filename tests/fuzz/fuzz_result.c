// SPDX-License-Identifier: GPL-2.0-only
/* A saved result may come from anywhere: no renderer crashes on one, or prints a control. */
#include <stdlib.h>

#include "finding/compare.h"
#include "finding/merge.h"
#include "finding/waiver.h"
#include "report/formats.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void render_all(struct arena *arena, const struct result *result)
{
	static renderer *const renderers[] = { text_render,	brief_render, mail_render,
					       html_render,	sarif_render, junit_render,
					       patchwork_render };
	struct report_view *view = view_new(arena, result);
	struct buf out = { .arena = arena };

	view->options.verbose = true;
	for (size_t i = 0; i < ARRAY_SIZE(renderers); i++)
		renderers[i](&out, view);
	for (size_t i = 0; i < out.length; i++)
		if ((unsigned char)out.data[i] < ' ' && out.data[i] != '\n' && out.data[i] != '\t')
			abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const char *text = arena_strndup(arena, (const char *)data, size);
	json_t *root = json_keep(arena, json_loads(text, 0, NULL));
	struct waivers waivers = { 0 };
	struct error err;
	const struct result *result = root ? result_from_json(arena, root, &err) : NULL;
	const struct shard shards[] = { { "one", result }, { "two", result } };

	waivers_parse(arena, "waivers", text, &waivers, &err);
	if (!result)
		return 0;
	if (compare_results(arena, result, result).findings[FATE_FIXED].n)
		abort();
	result = merge_results(arena, shards, ARRAY_SIZE(shards), &err);
	if (result)
		render_all(arena, result);
	return 0;
}
