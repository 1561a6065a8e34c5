// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/alloc.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "stages/layout/excerpt.h"

#define RULE "alloc-unaligned"
/* Of any slab object, on any architecture. */
#define SLAB_MIN_ALIGN 4

const struct smpl_rule alloc_rule = {
	.path = "cocci/facts/alloc.cocci",
	.planted = "void planted(void)\n{\n\tstruct demo *p = kzalloc(sizeof(*p), 0);\n}\n",
	.expected = "heap 3 demo kzalloc sizeof(*p)",
};

/* A line that alloc_rule printed. The top of alloc.cocci says what the words are. */
struct site {
	const char *kind, *name, *first, *second;
	const char *file, *symbol;
	unsigned int line;
};

struct sites {
	struct site *at;
	size_t n, cap;
};

struct pending_file {
	const char *path, *key;
	struct excerpts excerpts;
};

struct site_scan {
	struct arena *arena;
	struct allocator *allocator;
	const struct alloc_request *request;
	const char *name;
	VEC(struct pending_file) pending;
	VEC(struct smpl_source) sources;
	struct strv keys; /* of every file that counts */
	enum cause cause; /* if find_sites() fails */
};

static bool has_excerpts(const char *text, const void *context)
{
	SCRATCH(arena);
	const struct alloc_request *request = context;

	return excerpts_of(arena, text, request->type->name, request->cache).n;
}

static void add_file(struct site_scan *scan, const char *path)
{
	struct arena *arena = scan->arena;
	const char *text = search_read(arena, scan->allocator->search, path);
	struct pending_file pending = { .path = path };

	if (!text)
		return;
	pending.key = arena_printf(arena, "%s %s %s", scan->name, path,
				   digest_of(text, strlen(text)).hex);
	strv_push(arena, &scan->keys, pending.key);
	if (map_has(&scan->allocator->sites, pending.key))
		return;
	pending.excerpts =
		excerpts_of(arena, text, scan->request->type->name, scan->request->cache);
	vec_each(excerpt, &pending.excerpts)
		vec_add(arena, &scan->sources)->text = excerpt->text;
	vec_push(arena, &scan->pending, pending);
}

static void add_sites(struct arena *arena, const char *path, const struct excerpt *excerpt,
		      const char *facts, struct sites *sites)
{
	struct strv lines = str_split(arena, facts, "\n");

	/* Several patterns can match one call. */
	strv_sort(&lines);
	vec_each(line, &lines) {
		struct strv words = str_split(arena, *line, " ");
		uint64_t number;

		if (words.n == 5 && str_to_u64(words.at[1], &number) && number >= excerpt->first)
			*vec_add(arena, sites) = (struct site){
				words.at[0],
				words.at[2],
				words.at[3],
				words.at[4],
				arena_strdup(arena, path),
				arena_strdup(arena, excerpt->symbol),
				(unsigned int)number - excerpt->first + excerpt->line,
			};
	}
}

static bool find_sites(struct site_scan *scan, struct sites *all, struct error *err)
{
	struct source_search *search = scan->allocator->search;
	struct source_query query = { scan->name, has_excerpts, scan->request };
	struct strv paths = { 0 };
	size_t next = 0;

	if (!search_tree(scan->arena, search, &query, &paths, err))
		return false;
	vec_each(path, &paths)
		add_file(scan, *path);
	if (scan->sources.n && !smpl_run(scan->arena, search->cache, &alloc_rule, scan->sources.at,
					 scan->sources.n, err))
		return false;
	vec_each(pending, &scan->pending) {
		struct sites *sites = arena_make(search->arena, struct sites);

		for (size_t i = 0; i < pending->excerpts.n && next < scan->sources.n; i++) {
			const struct smpl_source *source = &scan->sources.at[next++];
			const struct excerpt *excerpt = &pending->excerpts.at[i];

			if (source->facts && source->unparsed.n)
				scan->cause = CAUSE_CANNOT_PARSE;
			if (!source->facts || source->unparsed.n)
				return error_set(err, "%s:%u: %s", pending->path, excerpt->line,
						 source->facts ?
							 "spatch cannot parse this function" :
							 source->failure);
			add_sites(search->arena, pending->path, excerpt, source->facts, sites);
		}
		map_put(search->arena, &scan->allocator->sites, pending->key, sites);
	}
	vec_each(key, &scan->keys) {
		const struct sites *sites = map_get(&scan->allocator->sites, *key);

		vec_each(site, sites)
			vec_push(scan->arena, all, *site);
	}
	return true;
}

/* Only a flag that is or-ed in, whatever happens at run time, counts. */
static bool has_flag(struct arena *arena, const char *flags, const char *flag)
{
	struct buf outer = { .arena = arena };
	struct strv terms;
	int depth = 0;

	for (const char *c = flags; *c; c++) {
		depth += *c == '(';
		if (!depth || !strpbrk(flags, "?&~^"))
			buf_putc(&outer, *c);
		depth -= *c == ')';
	}
	terms = str_split(arena, buf_str(&outer), "|()");
	return !strpbrk(buf_str(&outer), "?&~^") && strv_has(&terms, flag);
}

static uint64_t value_of(struct arena *arena, const struct alloc_request *request, const char *text)
{
	uint64_t number;

	if (str_is_any(text, "L1_CACHE_BYTES", "SMP_CACHE_BYTES", "cache_line_size()",
		       "INTERNODE_CACHE_BYTES"))
		return request->line;
	if (str_eq(text, request->type->name) ||
	    (strstr(text, "lignof") &&
	     str_ends(text, arena_printf(arena, "(struct%s)", request->type->name))))
		return request->align;
	return str_to_u64(text, &number) ? number & -number : 0;
}

/* As calculate_alignment() in mm/slab_common.c does it. */
static uint64_t cache_align(struct arena *arena, const struct alloc_request *request,
			    const struct sites *sites, const struct site *cache)
{
	uint64_t align = value_of(arena, request, cache->first), by_flag = request->line;

	vec_each(site, sites)
		if (str_eq(site->kind, "args") && str_eq(site->file, cache->file) &&
		    str_eq(site->symbol, cache->symbol) &&
		    str_eq(site->name, str_after(cache->first, "&")))
			align = value_of(arena, request, site->first);
	while (by_flag > 1 && request->type->size <= by_flag / 2)
		by_flag /= 2;
	if (has_flag(arena, cache->second, "SLAB_HWCACHE_ALIGN"))
		align = MAX(align, by_flag);
	return MAX(align, SLAB_MIN_ALIGN);
}

static void add_finding(struct arena *arena, struct alloc_proof *proof, const struct site *site,
			const char *key, const char *message, const char *fix)
{
	vec_each(finding, &proof->findings)
		if (finding->line == site->line && str_eq(finding->file, site->file))
			return;
	*vec_add(arena, &proof->findings) = (struct finding){
		.rule = RULE,
		.file = site->file,
		.line = site->line,
		.symbol = site->symbol,
		.key = key,
		.message = message,
		.cure = fix,
	};
}

static void check_cache(struct arena *arena, const struct alloc_request *request,
			const struct site *site, uint64_t align, struct alloc_proof *proof)
{
	proof->align = proof->align ? MIN(proof->align, align) : align;
	/* A small object that is aligned to its size is in one line too. */
	if (align >= request->line || align >= request->type->size)
		return;
	add_finding(arena, proof, site, request->cache,
		    arena_printf(arena, "%s does not align struct %s to a %" PRIu64 "-byte line",
				 request->cache, request->type->name, request->line),
		    "Add SLAB_HWCACHE_ALIGN to the cache's flags.");
}

static bool check_stray(struct arena *arena, const struct alloc_request *request,
			const struct site *site, struct alloc_proof *proof)
{
	const char *tag = request->type->name, *message;
	bool heap = str_eq(site->kind, "heap") && is_allocator(site->first);

	if (!str_eq(site->name, tag) || (heap && str_eq(site->second, request->cache)))
		return false;
	/* The compiler and the per-CPU allocator honour the type's own alignment. */
	if (!heap && (!str_eq(site->kind, "typed") || request->align >= request->line))
		return false;
	message = arena_printf(arena, "%s %s a struct %s outside %s, so it may not be line-aligned",
			       site->first, heap ? "allocates" : "holds", tag, request->cache);
	add_finding(arena, proof, site, arena_printf(arena, "%s by %s", tag, site->first), message,
		    arena_printf(arena, "Take it from the cache: kmem_cache_zalloc(%s, ...).",
				 request->cache));
	return true;
}

struct alloc_proof alloc_prove(struct arena *arena, struct allocator *allocator,
			       const struct alloc_request *request)
{
	struct site_scan scan = { arena, allocator, request, .cause = CAUSE_TOOL_FAILED };
	struct alloc_proof proof = { 0 };
	struct sites sites = { 0 };
	bool strays = false;
	struct error err;

	scan.name = arena_printf(arena, "%s and what allocates struct %s", request->cache,
				 request->type->name);
	if (!find_sites(&scan, &sites, &err))
		return (struct alloc_proof){ scan.cause, .why = arena_strdup(arena, err.text) };
	vec_each(site, &sites) {
		if (str_eq(site->kind, "cache") && str_eq(site->name, request->cache))
			check_cache(arena, request, site, cache_align(arena, request, &sites, site),
				    &proof);
		else
			strays |= check_stray(arena, request, site, &proof);
	}
	if (!proof.align) {
		proof.cause = CAUSE_NOT_FOUND;
		proof.why = arena_printf(arena, "nothing creates the kmem_cache %s of struct %s",
					 request->cache, request->type->name);
	}
	if (strays)
		proof.align = 0;
	return proof;
}
