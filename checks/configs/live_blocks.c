// SPDX-License-Identifier: GPL-2.0-only
#include "configs/live_blocks.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "configs/blocks.h"
#include "kbuild/macros.h"

/* A public header's includers differ little in what they see of it, so a few are enough. */
#define MAX_HOSTS_COMPILED 4
#define MAX_HOSTS_SURVEYED 40

struct asker {
	struct arena *arena;
	struct kbuild *kbuild;
	const struct need *need;
	struct blocks blocks;
	const char *marked;
	struct strv live;
	json_t *answer;
};

static bool all_live(const struct asker *asker)
{
	vec_each(conditions, &asker->need->blocks)
		if (!strv_has(&asker->live, *conditions))
			return false;
	return true;
}

static bool ask_host(struct asker *asker, const struct recipe *host, struct error *err)
{
	const struct need *need = asker->need;
	size_t known = asker->live.n;
	const char *macros;

	if (!need->included && need->blocks.n == 1) {
		strv_push(asker->arena, &asker->live, "");
	} else {
		macros = macros_with(asker->arena, asker->kbuild, host, need->file, asker->marked,
				     err);
		if (!macros)
			return false;
		blocks_live(asker->arena, &asker->blocks, macros, &asker->live);
		/* If it does not even preprocess, compiling it here will show why. */
		if (!*macros)
			strv_push_all(asker->arena, &asker->live, need->blocks.at);
	}
	if (asker->live.n > known)
		json_object_set_new(asker->answer, host->file, json_texts(&asker->live));
	return true;
}

static bool ask(struct asker *asker, const struct strv *hosts, const struct strv *peers,
		struct error *err)
{
	size_t compiled = 0, surveyed = 0;

	vec_each(host, hosts) {
		struct strv files = { 0 };
		const struct recipe *recipe;

		if (all_live(asker) ||
		    (path_is_public_header(asker->need->file) &&
		     (compiled == MAX_HOSTS_COMPILED || surveyed == MAX_HOSTS_SURVEYED)))
			break;
		if (recipe_ruled_out(asker->kbuild, *host))
			continue;
		surveyed++;
		strv_push_all(asker->arena, &files, peers->at);
		strv_push_unique(asker->arena, &files, *host);
		if (!recipe_survey(asker->kbuild, &files, err))
			return false;
		recipe = recipe_of(asker->kbuild, *host);
		compiled += recipe != NULL;
		if (recipe && !ask_host(asker, recipe, err))
			return false;
	}
	return true;
}

const json_t *reach_of(struct arena *arena, struct kbuild *kbuild, const struct need *need,
		       const struct strv *peers, struct error *err)
{
	SCRATCH(scratch);
	struct asker asker = { .arena = scratch, .kbuild = kbuild, .need = need };
	struct cache *cache = kbuild->workspace->cache;
	struct strv hosts = need->hosts;
	struct hasher hasher;
	struct digest key;
	const char *text;

	if (!need->included)
		strv_push(scratch, &hosts, need->file);
	kbuild_hash_state(kbuild, &hasher, "reach 1");
	hasher_str(&hasher, need->file);
	hasher_strv(&hasher, &hosts);
	hasher_strv(&hasher, &need->blocks);
	key = hasher_finish(&hasher);
	asker.answer = cache_get_json(arena, cache, &key);
	if (asker.answer)
		return asker.answer;

	text = view_read(scratch, &kbuild->workspace->view, need->file);
	asker.blocks = blocks_scan(scratch, text ? text : "");
	asker.marked = blocks_mark(scratch, &asker.blocks, text ? text : "");
	asker.answer = json_keep(arena, json_object());
	if (!ask(&asker, &hosts, peers, err))
		return NULL;
	cache_put_json(cache, &key, asker.answer);
	return asker.answer;
}
