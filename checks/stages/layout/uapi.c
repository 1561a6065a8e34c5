// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/uapi.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "base/word.h"
#include "stages/layout/edited.h"
#include "stages/layout/emit.h"
#include "stages/layout/outline.h"
#include "types/arrange.h"

/* Before the name of an outline, which a contract may have stored too. */
#define PREFIX "uapi "

/* The structs that may grow at their end. User space takes the size of any other for fixed. */
static const struct extensible {
	const char *name;
	const char *constant; /* the start of the macros that give each published size; or NULL */
} extensibles[] = {
	{ "perf_event_attr", "PERF_ATTR_SIZE_VER" },
	{ "perf_event_mmap_page", NULL },
};

struct uapi_struct {
	struct arena *arena;
	struct result *result;
	const struct kbuild *kbuild;
	const char *header; /* its text */
	const char *name;
	const struct type *type; /* NULL if it is gone */
	struct outline now, before;
	bool in_base;
};

/* @member may be NULL. */
static struct finding *report(const struct uapi_struct *uapi, const struct outline_member *member,
			      const char *key, const char *text)
{
	struct finding finding = {
		.rule = "layout-abi",
		.severity = SEVERITY_ERROR,
		.file = UAPI_HEADER,
		.line = member	   ? member->member->line :
			uapi->type ? uapi->type->line :
				     0,
		.symbol = uapi->name,
		.message = arena_printf(uapi->arena, "%s %s: %s",
					uapi->type ? type_keyword(uapi->type) : "struct",
					uapi->name, text),
		.target = kbuild_target(uapi->kbuild)->name,
		.key = key,
	};

	layout_locate(uapi->arena, kbuild_source(uapi->kbuild), &finding);
	return result_add(uapi->result, &finding);
}

static bool is_reserved(const char *name)
{
	return strstr(name, "reserved") || strstr(name, "rsvd") ||
	       str_ends_any(name, "_res", "pad");
}

static const char *place_text(struct arena *arena, uint64_t bit)
{
	return bit % 8 ? arena_printf(arena, "bit %" PRIu64 " of byte %" PRIu64, bit % 8, bit / 8) :
			 arena_printf(arena, "byte %" PRIu64, bit / 8);
}

static bool has_successor(const struct uapi_struct *uapi, const struct outline_member *old)
{
	vec_each(member, &uapi->now.members)
		if (member->bit == old->bit && member->bits == old->bits &&
		    !is_reserved(member->name) && !map_has(&uapi->before.by_name, member->name))
			return true;
	return false;
}

/* Members that move by the same distance have one cause: the last edit before the first. */
static void check_members(const struct uapi_struct *uapi)
{
	const struct outline_member *cause = NULL;
	struct arena *arena = uapi->arena;
	uint64_t shift = 0;

	vec_each(old, &uapi->before.members)
		if (!map_has(&uapi->now.by_name, old->name) && !is_reserved(old->name) &&
		    !has_successor(uapi, old))
			report(uapi, NULL, old->name,
			       arena_printf(arena, "%s is gone from %s", old->name,
					    place_text(arena, old->bit)));
	vec_each(member, &uapi->now.members) {
		const struct outline_member *old = map_get(&uapi->before.by_name, member->name);
		bool fixed = old && !is_reserved(member->name);

		if (!fixed) {
			cause = !old || (!cause && old->bits != member->bits) ? member : cause;
			continue;
		}
		if (old->bits != member->bits)
			report(uapi, member, member->name,
			       arena_printf(arena, "%s went from %" PRIu64 " to %" PRIu64 " bits",
					    member->name, old->bits, member->bits));
		else if (member->bit != old->bit && member->bit - old->bit != shift &&
			 !(cause && map_has(&uapi->before.by_name, cause->name) &&
			   !is_reserved(cause->name)))
			report(uapi, cause ? cause : member, member->name,
			       arena_printf(arena, "%s%s%s%s from %s to %s",
					    cause ? cause->name : "", cause ? " moves " : "",
					    member->name, cause ? "" : " moved",
					    place_text(arena, old->bit),
					    place_text(arena, member->bit)));
		shift = member->bit - old->bit;
		cause = old->bits != member->bits ? member : NULL;
	}
}

static bool has_constant(const struct uapi_struct *uapi, const char *constant, uint64_t size)
{
	const char *header = uapi->header;

	for (const char *at = header; (at = strstr(at, constant)); at += word_length(at)) {
		const char *value = at + word_length(at);

		if (str_eq(word_before(uapi->arena, header, at), "define") &&
		    strtoull(value + strspn(value, " \t("), NULL, 0) == size)
			return true;
	}
	return false;
}

static const struct outline_member *last_new(const struct uapi_struct *uapi)
{
	const struct outline_member *last = NULL;

	vec_each(member, &uapi->now.members)
		if (!map_has(&uapi->before.by_name, member->name) &&
		    (!last || !is_reserved(member->name)))
			last = member;
	return uapi->in_base ? last : NULL;
}

static void check_size(const struct uapi_struct *uapi)
{
	const struct outline_member *added = last_new(uapi);
	const char *with = added ? arena_printf(uapi->arena, "with %s, ", added->name) : "";
	uint64_t old = uapi->before.size, size = uapi->now.size;
	const struct extensible *kind = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(extensibles); i++)
		kind = str_eq(extensibles[i].name, uapi->name) ? &extensibles[i] : kind;
	if (uapi->in_base && (kind ? size < old : size != old))
		report(uapi, added, "size",
		       arena_printf(uapi->arena,
				    "%sits size went from %" PRIu64 " to %" PRIu64 " bytes", with,
				    old, size));
	if (!kind || !kind->constant)
		return;
	if (!has_constant(uapi, kind->constant, size))
		report(uapi, added, "constant",
		       arena_printf(uapi->arena, "%sit has %" PRIu64 " bytes, and no %s<n> says so",
				    with, size, kind->constant))
			->cure =
			"Define the next size constant for the new size, and leave the old ones as they are.";
	else if (uapi->in_base && !has_constant(uapi, kind->constant, old))
		report(uapi, added, "old constant",
		       arena_printf(uapi->arena,
				    "%sno %s<n> has the published size of %" PRIu64
				    " bytes any more",
				    with, kind->constant, old))
			->cure =
			"Put the old constant back, and define the next one for the new size.";
}

/* i386 has the strictest case: a __u64 is aligned to 4 bytes there. */
static void check_words(const struct uapi_struct *uapi)
{
	struct arena *arena = uapi->arena;
	struct outline narrow = outline_of(arena, type_with_word(arena, uapi->type, 4));
	struct outline wide = outline_of(arena, type_with_word(arena, uapi->type, 8));
	const struct outline_member *added = last_new(uapi);
	const char *text = NULL;

	for (size_t i = 0; i < wide.members.n && !text; i++) {
		const struct outline_member *a = &narrow.members.at[i], *b = &wide.members.at[i];
		const struct outline_member *before = &uapi->now.members.at[i ? i - 1 : 0];

		if (a->bit != b->bit)
			text = arena_printf(arena,
					    "after %s, %s is at %s on 32 bits and at %s on 64",
					    before->name, a->name, place_text(arena, a->bit),
					    place_text(arena, b->bit));
		else if (a->bits != b->bits)
			text = arena_printf(
				arena, "%s has %" PRIu64 " bytes on 32 bits and %" PRIu64 " on 64",
				a->name, a->bits / 8, b->bits / 8);
		added = text ? &uapi->now.members.at[i] : added;
	}
	if (!text && narrow.size != wide.size)
		text = arena_printf(
			arena, "%s%s%sit has %" PRIu64 " bytes on 32 bits and %" PRIu64 " on 64",
			added ? "with " : "", added ? added->name : "", added ? ", " : "",
			narrow.size, wide.size);
	if (text)
		report(uapi, added, "32 and 64 bits", text)->cure =
			"Use __u32 and __u64 alone, and fill each hole and the end with a reserved member.";
}

static void check_struct(struct uapi_struct uapi, const struct resolved_type *resolved,
			 const struct result *base)
{
	const char *key = arena_printf(uapi.arena, PREFIX "%s", uapi.name);
	struct coverage entry = { "layout", arena_printf(uapi.arena, "the ABI of %s", uapi.name),
				  resolved->why, kbuild_target(uapi.kbuild)->name,
				  .file = UAPI_HEADER };

	uapi.type = resolved->type;
	if (!uapi.type) {
		result_gap(uapi.result,
			   resolved->state == RESOLVED_LEFT_OUT	    ? CAUSE_OTHER_CONFIG :
			   resolved->state == RESOLVED_PROBE_FAILED ? CAUSE_BUILD_FAILED :
								      CAUSE_NOT_MODELLED,
			   entry);
		return;
	}
	uapi.now = outline_of(uapi.arena, uapi.type);
	uapi.in_base = outline_load(uapi.arena, base, key, &uapi.before);
	check_members(&uapi);
	check_size(&uapi);
	check_words(&uapi);
	outline_store(uapi.result, key, uapi.type);
	entry.why = NULL;
	result_checked(uapi.result, entry);
}

bool uapi_check(struct arena *arena, struct type_probe *job, const struct result *base,
		struct result *result, struct error *err)
{
	struct uapi_struct uapi = { arena, result, job->kbuild,
				    .header = search_read(arena, job->search, UAPI_HEADER) };
	struct map defined = definitions_in(arena, UAPI_HEADER, uapi.header);
	struct strv stored = outlines_stored(arena, base);

	vec_each(entry, &defined.entries)
		*vec_add(arena, &job->requests) =
			(struct type_request){ *(const struct type_name *)entry->value,
					       arena_make(arena, struct resolved_type) };
	if (!type_probe_run(arena, job, err))
		return false;
	vec_each(request, &job->requests) {
		uapi.name = request->wanted.name;
		check_struct(uapi, request->resolved, base);
	}
	vec_each(key, &stored) {
		uapi.name = str_after(*key, PREFIX);
		if (uapi.name && !map_has(&defined, uapi.name))
			report(&uapi, NULL, "gone", "it is gone from the header");
	}
	return true;
}
