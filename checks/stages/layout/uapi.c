// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/uapi.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/str.h"
#include "base/word.h"
#include "finding/identity.h"
#include "stages/layout/edited.h"
#include "stages/layout/emit.h"
#include "stages/layout/outline.h"
#include "tree/view.h"
#include "types/arrange.h"

/* Before the name of an outline, which a contract may have stored too. */
#define PREFIX "uapi "
#define OTHER_PREFIX "swapped "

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
	const char *order; /* "", or which byte order this is about */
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
		.message = arena_printf(uapi->arena, "%s %s%s: %s",
					uapi->type ? type_keyword(uapi->type) : "struct",
					uapi->name, uapi->order, text),
		.target = kbuild_target(uapi->kbuild)->name,
		.key = key,
	};

	/* Most structs are the same in both byte orders. */
	vec_each(known, &uapi->result->findings)
		if (finding_same(known, &finding))
			return known;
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

/* The text of each macro of @header whose name starts with @prefix. */
static struct map constants_in(struct arena *arena, const char *header, const char *prefix)
{
	struct map constants = { 0 };

	for (const char *at = header; at && (at = strstr(at, prefix)); at += word_length(at)) {
		const char *value = at + word_length(at);

		if (str_eq(word_before(arena, header, at), "define"))
			map_put(arena, &constants, arena_strndup(arena, at, word_length(at)),
				arena_strndup(arena, value, strcspn(value, "/\n")));
	}
	return constants;
}

/* A sum of numbers and of other constants; 0 if there is no such macro. */
static uint64_t value_of(struct arena *arena, const struct map *constants, const char *name,
			 size_t depth)
{
	const char *text = depth <= constants->entries.n ? map_get(constants, name) : NULL;
	struct strv terms = str_split(arena, text ? text : "", " \t\r()+");
	uint64_t sum = 0;

	vec_each(term, &terms)
		sum += isdigit((unsigned char)**term) ? strtoull(*term, NULL, 0) :
		       term == terms.at ? value_of(arena, constants, *term, depth + 1) :
					  0;
	return sum;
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

static void check_constants(const struct uapi_struct *uapi, const char *prefix, const char *with)
{
	struct arena *arena = uapi->arena;
	struct map now = constants_in(arena, uapi->header, prefix);
	struct map old = constants_in(
		arena, view_read_base(arena, kbuild_view(uapi->kbuild), UAPI_HEADER), prefix);
	bool announced = false;

	vec_each(entry, &now.entries)
		announced |= value_of(arena, &now, entry->key, 0) == uapi->now.size;
	if (!announced)
		report(uapi, last_new(uapi), "constant",
		       arena_printf(arena, "%sit has %" PRIu64 " bytes, and no %s<n> says so", with,
				    uapi->now.size, prefix))
			->cure =
			"Define the next size constant for the new size, and leave the old ones as they are.";
	vec_each(entry, &old.entries) {
		uint64_t size = value_of(arena, &old, entry->key, 0),
			 value = value_of(arena, &now, entry->key, 0);
		bool reused = value == uapi->now.size;

		if (value != size)
			report(uapi, reused ? last_new(uapi) : NULL, entry->key,
			       arena_printf(arena, "%s%s is no longer the published %" PRIu64,
					    reused ? with : "", entry->key, size))
				->cure =
				"Put the old constant back, and define the next one for a new size.";
	}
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
	if (kind && kind->constant)
		check_constants(uapi, kind->constant, with);
}

/* A packed struct is the same everywhere. One with unnamed bit-fields cannot be laid out anew. */
static bool can_lay_out(const struct type *type)
{
	vec_each(member, &type->members)
		if (!can_lay_out(member->type))
			return false;
	return !type_has_members(type) || !type->members.n || type->align == 1 ||
	       type_is_predictable(type);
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
	const char *key =
		arena_printf(uapi.arena, "%s%s", *uapi.order ? OTHER_PREFIX : PREFIX, uapi.name);
	struct coverage entry = {
		"layout", arena_printf(uapi.arena, "the ABI of %s%s", uapi.name, uapi.order),
		resolved->why, kbuild_target(uapi.kbuild)->name, .file = UAPI_HEADER
	};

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
	entry.why =
		can_lay_out(uapi.type) ?
			NULL :
			"it has unnamed bit-fields, so its 32-bit layout is not known; name them as reserved";
	if (entry.why)
		result_gap(uapi.result, CAUSE_NOT_MODELLED, entry);
	else if (!*uapi.order)
		result_checked(uapi.result, entry);
}

/* Bit-fields are numbered in memory order, so any machine can lay out the other arm of an #if. */
static const char *other_order(struct arena *arena, const char *own, const char *other)
{
	return arena_printf(
		arena,
		"#include <linux/types.h>\n#include <linux/ioctl.h>\n#include <asm/byteorder.h>\n"
		"#undef __%s_ENDIAN_BITFIELD\n#define __%s_ENDIAN_BITFIELD\n"
		"#include \"" UAPI_HEADER "\"\n"
		"#undef __%s_ENDIAN_BITFIELD\n#define __%s_ENDIAN_BITFIELD\n",
		own, other, other, own);
}

static bool check_structs(struct uapi_struct uapi, struct type_probe job, const struct map *defined,
			  const struct result *base, struct error *err)
{
	vec_each(entry, &defined->entries)
		*vec_add(uapi.arena, &job.requests) = (struct type_request){
			((const struct definition_text *)entry->value)->name,
			arena_make(uapi.arena, struct resolved_type),
		};
	if (!type_probe_run(uapi.arena, &job, err))
		return false;
	vec_each(request, &job.requests) {
		uapi.name = request->wanted.name;
		check_struct(uapi, request->resolved, base);
	}
	return true;
}

bool uapi_check(struct arena *arena, struct type_probe job, const struct result *base,
		struct result *result, struct error *err)
{
	struct uapi_struct uapi = { arena, result, job.kbuild,
				    search_read(arena, job.search, UAPI_HEADER), .order = "" };
	struct map defined = definitions_in(arena, UAPI_HEADER, uapi.header);
	bool big = kbuild_config(job.kbuild, "CONFIG_CPU_BIG_ENDIAN");
	struct strv stored = outlines_stored(arena, base);

	vec_each(key, &stored) {
		uapi.name = str_after(*key, PREFIX);
		if (uapi.name && !map_has(&defined, uapi.name))
			report(&uapi, NULL, "gone", "it is gone from the header");
	}
	if (!check_structs(uapi, job, &defined, base, err))
		return false;
	uapi.order = big ? " on little-endian machines" : " on big-endian machines";
	job.prelude = other_order(arena, big ? "BIG" : "LITTLE", big ? "LITTLE" : "BIG");
	return check_structs(uapi, job, &defined, base, err);
}
