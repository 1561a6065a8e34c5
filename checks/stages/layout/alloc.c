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

/* A line that the rule printed: its header says what the words are. */
struct site {
	const char *kind, *name, *first, *second;
	const char *file, *symbol;
	unsigned int line;
};

struct sites {
	struct site *at;
	size_t n, cap;
};

struct pending {
	const char *path, *key;
	struct excerpts excerpts;
};

struct inquiry {
	struct arena *arena;
	struct allocator *allocator;
	const struct alloc_question *question;
	const char *name;
	VEC(struct pending) pending;
	VEC(struct smpl_source) sources;
	struct strv keys; /* of every file that counts */
};

static bool has_excerpts(const char *text, const void *context)
{
	SCRATCH(arena);
	const struct alloc_question *question = context;

	return excerpts_of(arena, text, question->type->name, question->cache).n;
}

static void enlist(struct inquiry *inquiry, const char *path)
{
	struct arena *arena = inquiry->arena;
	const char *text = search_read(arena, inquiry->allocator->search, path);
	struct pending pending = { .path = path };

	if (!text)
		return;
	pending.key = arena_printf(arena, "%s %s %s", inquiry->name, path,
				   digest_of(text, strlen(text)).hex);
	strv_push(arena, &inquiry->keys, pending.key);
	if (map_has(&inquiry->allocator->sites, pending.key))
		return;
	pending.excerpts =
		excerpts_of(arena, text, inquiry->question->type->name, inquiry->question->cache);
	vec_each(excerpt, &pending.excerpts)
		vec_add(arena, &inquiry->sources)->text = excerpt->text;
	vec_push(arena, &inquiry->pending, pending);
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

static bool gather(struct inquiry *inquiry, struct sites *all, struct error *err)
{
	struct search *search = inquiry->allocator->search;
	struct query query = { inquiry->name, has_excerpts, inquiry->question };
	struct strv paths = { 0 };
	size_t next = 0;

	if (!search_tree(inquiry->arena, search, &query, &paths, err))
		return false;
	vec_each(path, &paths)
		enlist(inquiry, *path);
	if (inquiry->sources.n && !smpl_run(inquiry->arena, search->cache, &alloc_rule,
					    inquiry->sources.at, inquiry->sources.n, err))
		return false;
	vec_each(pending, &inquiry->pending) {
		struct sites *sites = arena_make(search->arena, struct sites);

		for (size_t i = 0; i < pending->excerpts.n && next < inquiry->sources.n; i++) {
			const struct smpl_source *source = &inquiry->sources.at[next++];
			const struct excerpt *excerpt = &pending->excerpts.at[i];

			if (!source->facts || source->unparsed.n)
				return error_set(err, "%s:%u: %s", pending->path, excerpt->line,
						 source->facts ?
							 "spatch cannot parse this function" :
							 source->failure);
			add_sites(search->arena, pending->path, excerpt, source->facts, sites);
		}
		map_put(search->arena, &inquiry->allocator->sites, pending->key, sites);
	}
	vec_each(key, &inquiry->keys) {
		const struct sites *sites = map_get(&inquiry->allocator->sites, *key);

		vec_each(site, sites)
			vec_push(inquiry->arena, all, *site);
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

static uint64_t value_of(struct arena *arena, const struct alloc_question *question,
			 const char *text)
{
	static const char *const lines[] = { "L1_CACHE_BYTES", "SMP_CACHE_BYTES",
					     "cache_line_size()", "INTERNODE_CACHE_BYTES" };
	uint64_t number;

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++)
		if (str_eq(text, lines[i]))
			return question->line;
	if (str_eq(text, question->type->name) ||
	    (strstr(text, "lignof") &&
	     str_ends(text, arena_printf(arena, "(struct%s)", question->type->name))))
		return question->align;
	return str_to_u64(text, &number) ? number & -number : 0;
}

/* As calculate_alignment() in mm/slab_common.c does it. */
static uint64_t cache_align(struct arena *arena, const struct alloc_question *question,
			    const struct sites *sites, const struct site *cache)
{
	uint64_t align = value_of(arena, question, cache->first), by_flag = question->line;

	vec_each(site, sites)
		if (str_eq(site->kind, "args") && str_eq(site->file, cache->file) &&
		    str_eq(site->symbol, cache->symbol) &&
		    str_eq(site->name, str_after(cache->first, "&")))
			align = value_of(arena, question, site->first);
	while (by_flag > 1 && question->type->size <= by_flag / 2)
		by_flag /= 2;
	if (has_flag(arena, cache->second, "SLAB_HWCACHE_ALIGN"))
		align = MAX(align, by_flag);
	return MAX(align, SLAB_MIN_ALIGN);
}

static void add_fault(struct arena *arena, struct alloc_proof *proof, const struct site *site,
		      const char *key, const char *message, const char *cure)
{
	vec_each(fault, &proof->faults)
		if (fault->line == site->line && str_eq(fault->file, site->file))
			return;
	*vec_add(arena, &proof->faults) = (struct finding){
		.rule = RULE,
		.file = site->file,
		.line = site->line,
		.symbol = site->symbol,
		.key = key,
		.message = message,
		.cure = cure,
	};
}

static void judge_cache(struct arena *arena, const struct alloc_question *question,
			const struct site *site, uint64_t align, struct alloc_proof *proof)
{
	proof->align = proof->align ? MIN(proof->align, align) : align;
	/* A small object that is aligned to its size is in one line too. */
	if (align >= question->line || align >= question->type->size)
		return;
	add_fault(arena, proof, site, question->cache,
		  arena_printf(arena, "%s does not align struct %s to a %" PRIu64 "-byte line",
			       question->cache, question->type->name, question->line),
		  "Add SLAB_HWCACHE_ALIGN to the cache's flags.");
}

static bool judge_stray(struct arena *arena, const struct alloc_question *question,
			const struct site *site, struct alloc_proof *proof)
{
	const char *tag = question->type->name, *message;
	bool heap = str_eq(site->kind, "heap") && is_allocator(site->first);

	if (!str_eq(site->name, tag) || (heap && str_eq(site->second, question->cache)))
		return false;
	/* The compiler and the per-CPU allocator honour the type's own alignment. */
	if (!heap && (!str_eq(site->kind, "typed") || question->align >= question->line))
		return false;
	message = arena_printf(arena, "%s %s a struct %s outside %s, so it may not be line-aligned",
			       site->first, heap ? "allocates" : "holds", tag, question->cache);
	add_fault(arena, proof, site, arena_printf(arena, "%s by %s", tag, site->first), message,
		  arena_printf(arena, "Take it from the cache: kmem_cache_zalloc(%s, ...).",
			       question->cache));
	return true;
}

struct alloc_proof alloc_prove(struct arena *arena, struct allocator *allocator,
			       const struct alloc_question *question)
{
	struct inquiry inquiry = { arena, allocator, .question = question };
	struct alloc_proof proof = { 0 };
	struct sites sites = { 0 };
	bool strays = false;
	struct error err;

	inquiry.name = arena_printf(arena, "%s and what allocates struct %s", question->cache,
				    question->type->name);
	if (!gather(&inquiry, &sites, &err))
		return (struct alloc_proof){ .failure = arena_strdup(arena, err.text) };
	vec_each(site, &sites) {
		if (str_eq(site->kind, "cache") && str_eq(site->name, question->cache))
			judge_cache(arena, question, site,
				    cache_align(arena, question, &sites, site), &proof);
		else
			strays |= judge_stray(arena, question, site, &proof);
	}
	if (!proof.align)
		proof.absent = arena_printf(arena, "nothing creates the kmem_cache %s of struct %s",
					    question->cache, question->type->name);
	if (strays)
		proof.align = 0;
	return proof;
}
