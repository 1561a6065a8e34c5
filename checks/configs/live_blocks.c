// SPDX-License-Identifier: GPL-2.0-only
#include "configs/live_blocks.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "configs/blocks.h"
#include "kbuild/macros.h"

/* A public header's includers differ little in what they see of it, so a few are enough. */
#define MAX_HOSTS_COMPILED 4
#define MAX_HOSTS_ASKED 40

struct block_query {
	struct arena *arena;
	struct kbuild *kbuild;
	const struct required_file *required;
	struct blocks blocks;
	const char *marked;
	struct strv live;
	json_t *answer;
	bool guessed;
};

static bool all_live(const struct block_query *query)
{
	vec_each(conditions, &query->required->blocks)
		if (!strv_has(&query->live, *conditions))
			return false;
	return true;
}

static bool ask_host(struct block_query *query, const struct compile_cmd *host, struct error *err)
{
	const struct required_file *required = query->required;
	size_t known = query->live.n;
	const char *macros;

	if (!required->included && required->blocks.n == 1) {
		strv_push(query->arena, &query->live, "");
	} else {
		macros = macros_with(query->arena, query->kbuild, host, required->file,
				     query->marked, err);
		if (!macros)
			return false;
		blocks_live(query->arena, &query->blocks, macros, &query->live);
		/* If it does not even preprocess, compiling it here will show why. */
		query->guessed |= !*macros;
		if (!*macros)
			strv_push_all(query->arena, &query->live, required->blocks.at);
	}
	if (query->live.n > known)
		json_object_set_new(query->answer, host->file, json_texts(&query->live));
	return true;
}

static bool ask(struct block_query *query, const struct strv *hosts, const struct strv *peers,
		struct error *err)
{
	size_t compiled = 0, asked = 0;

	vec_each(host, hosts) {
		struct strv files = { 0 };
		const struct compile_cmd *cmd;

		if (all_live(query) ||
		    (path_is_public_header(query->required->file) &&
		     (compiled == MAX_HOSTS_COMPILED || asked == MAX_HOSTS_ASKED)))
			break;
		if (kbuild_rules_out(query->kbuild, *host))
			continue;
		asked++;
		strv_push_all(query->arena, &files, peers->at);
		strv_push_unique(query->arena, &files, *host);
		if (!compile_cmds_query(query->kbuild, &files, err))
			return false;
		cmd = compile_cmd_of(query->kbuild, *host);
		compiled += cmd != NULL;
		if (cmd && !ask_host(query, cmd, err))
			return false;
	}
	return true;
}

const json_t *live_blocks(struct arena *arena, struct cache *cache, struct kbuild *kbuild,
			  const struct required_file *required, const struct strv *peers,
			  struct error *err)
{
	SCRATCH(scratch);
	struct block_query query = { .arena = scratch, .kbuild = kbuild, .required = required };
	struct strv hosts = required->hosts;
	struct hasher hasher;
	struct digest key;
	const char *text;

	if (!required->included)
		strv_push(scratch, &hosts, required->file);
	hasher_init(&hasher, "live blocks");
	kbuild_hash(kbuild, &hasher);
	hasher_str(&hasher, required->file);
	hasher_strv(&hasher, &hosts);
	hasher_strv(&hasher, &required->blocks);
	key = hasher_finish(&hasher);
	query.answer = cache_get_json(arena, cache, &key);
	if (query.answer)
		return query.answer;

	text = view_read(scratch, kbuild_view(kbuild), required->file);
	query.blocks = blocks_scan(scratch, text ? text : "");
	query.marked = blocks_mark(scratch, &query.blocks, text ? text : "");
	query.answer = json_keep(arena, json_object());
	/* Kconfig reads all files but those of other architectures. */
	if (required->kind == PATH_KCONFIG)
		json_object_set_new(query.answer, required->file, json_texts(&required->blocks));
	else if (!ask(&query, &hosts, peers, err))
		return NULL;
	if (!query.guessed)
		cache_put_json(cache, &key, query.answer);
	return query.answer;
}
