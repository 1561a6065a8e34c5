// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/spot.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/str.h"

/* A list head, a lock, an irq_work and a timer are no larger. */
#define MAX_OPAQUE 64

/* The bits that an access covers. */
struct bit_range {
	uint64_t first, count, mask; /* .mask is 0 for all */
};

static struct byte_span bytes_of(uint64_t bit, uint64_t bits)
{
	return (struct byte_span){ bit / 8, (bit + bits + 7) / 8 };
}

struct spot spot_of_root(const struct spot_root *root)
{
	uint64_t bits = root->type->size * 8;

	return (struct spot){ root->type, 0, bits, "", .bytes = bytes_of(0, bits) };
}

static struct spot part_of(const struct spot_root *root, const struct spot *from,
			   const struct type *type, uint64_t bit, uint64_t bits, const char *name)
{
	struct spot part = *from;

	part.type = type;
	part.bit += bit;
	/* A flexible array stands for its first element. */
	part.bits = !bits && type->kind == TYPE_ARRAY ? type->element->size * 8 : bits;
	if (from->final || !name)
		return part;
	part.name = name;
	part.bytes = bytes_of(part.bit, part.bits);
	part.final = type_has_members(type) && !str_eq(type->file, root->type->file) &&
		     (type->size <= MAX_OPAQUE || type->members.n == 1);
	return part;
}

static struct spot member_of(const struct spot_root *root, const struct spot *from,
			     const struct member *member)
{
	const char *name = member->name;

	if (name && *from->name)
		name = arena_printf(root->arena, "%s.%s", from->name, name);
	return part_of(root, from, member->type, member->bit_offset, member_bits(member), name);
}

static struct spot element_of(const struct spot_root *root, const struct spot *from, uint64_t index)
{
	const struct type *element = from->type->element;
	bool known = index < (from->type->count ? from->type->count : UINT16_MAX);
	struct spot part = part_of(
		root, from, element, known ? index * element->size * 8 : 0, element->size * 8,
		known ? arena_printf(root->arena, "%s[%" PRIu64 "]", from->name, index) : NULL);

	if (!from->final) {
		part.array = from->name;
		part.array_bytes = from->bytes;
	}
	part.spread |= !known && !from->final;
	part.final |= !known;
	return part;
}

bool spot_is_opaque(const struct spot *spot)
{
	return spot->final && !spot->spread;
}

bool spot_spread(const struct spot *from, struct spot *to)
{
	*to = *from;
	if (from->array && (!from->type || from->type->kind != TYPE_ARRAY)) {
		to->name = from->array;
		to->bytes = from->array_bytes;
	} else if (from->final) {
		return true;
	}
	to->final = to->spread = true;
	return *to->name;
}

bool spot_advance(const struct spot_root *root, const struct spot *from, int64_t bytes,
		  struct spot *to)
{
	uint64_t byte = from->bit / 8 + (uint64_t)bytes;
	bool in_array =
		from->spread || from->array || (from->type && from->type->kind == TYPE_ARRAY);

	*to = *from;
	/* A loop that steps through an array comes to an end so. */
	if (!bytes || (in_array && bytes > 0 && spot_spread(from, to) && byte < to->bytes.end))
		return true;
	*to = byte ? (struct spot){ .bit = byte * 8, .name = "" } : spot_of_root(root);
	return byte < root->type->size;
}

static bool find_member(const struct spot_root *root, const struct spot *from, const char *name,
			struct spot *to)
{
	vec_each(member, &from->type->members) {
		struct spot part;

		if (member->name && !str_eq(member->name, name))
			continue;
		part = member_of(root, from, member);
		if (member->name)
			*to = part;
		if (member->name || find_member(root, &part, name, to))
			return true;
	}
	return false;
}

/* A struct or an array that starts at .bit, and that .step and .tag fit. Either may be NULL. */
struct spot_query {
	uint64_t bit;
	const char *tag;
	const struct ir_step *step;
};

static bool fits(const struct spot_root *root, const struct spot *spot,
		 const struct spot_query *query)
{
	struct spot ignored;

	if (query->step && !query->step->member)
		return spot->type->kind == TYPE_ARRAY;
	return type_has_members(spot->type) &&
	       (!query->tag || str_eq(spot->type->name, query->tag)) &&
	       (!query->step || !*query->step->member ||
		find_member(root, spot, query->step->member, &ignored));
}

static bool search(const struct spot_root *root, const struct spot *from,
		   const struct spot_query *query, struct spot *to)
{
	uint64_t into = query->bit - from->bit;
	struct spot part;

	if (!into && fits(root, from, query)) {
		*to = *from;
		return true;
	}
	if (from->type->kind == TYPE_ARRAY && from->type->element->size) {
		part = element_of(root, from, into / 8 / from->type->element->size);
		return search(root, &part, query, to);
	}
	vec_each(member, &from->type->members) {
		if (member->type->kind == TYPE_SCALAR || into < member->bit_offset ||
		    into - member->bit_offset >= MAX(member->type->size, 1) * 8)
			continue;
		part = member_of(root, from, member);
		if (search(root, &part, query, to))
			return true;
	}
	return false;
}

bool spot_of_base(const struct spot_root *root, const char *tag, struct spot *to)
{
	struct spot whole = spot_of_root(root);

	return search(root, &whole, &(struct spot_query){ .tag = tag }, to) && !to->final;
}

/* A cast, or container_of(), makes the pointer one to another struct at the same address. */
static bool retype(const struct spot_root *root, struct spot *at, const char *tag,
		   const struct ir_step *step)
{
	struct spot_query query = { at->bit, tag, step };
	struct spot from = *at, whole = spot_of_root(root);

	if ((from.type && search(root, &from, &query, at)) || search(root, &whole, &query, at))
		return true;
	query.tag = NULL;
	return step && tag && !str_eq(tag, root->type->name) && from.type &&
	       search(root, &from, &query, at);
}

static void walk_steps(struct spot_root *root, struct spot at, const struct ir_step *step,
		       const struct ir_step *end, struct spots *places)
{
	for (; step < end; step++) {
		const struct ir_step *named = step;
		struct spot from = at;

		while (named < end && named->member && !*named->member)
			named++;
		if (named == end) {
			vec_each(member, &from.type->members)
				if (!member->name)
					walk_steps(root, member_of(root, &from, member), step + 1,
						   end, places);
			return;
		}
		step = named;
		if (!step->member && from.type->kind == TYPE_ARRAY)
			at = element_of(root, &from, step->index);
		else if (!step->member || !find_member(root, &from, step->member, &at))
			return;
	}
	vec_push(root->arena, places, at);
}

struct spots spot_follow(struct spot_root *root, const struct spot *from, const char *tag,
			 const struct ir_operand *operand)
{
	const struct ir_step *first = operand->steps.at, *named = first;
	struct spots places = { 0 };
	struct spot at;

	if (!spot_advance(root, from, operand->number, &at))
		return places;
	tag = operand->type ? ir_type_tag(root->arena, operand->type) : tag;
	while (named && named + 1 < first + operand->steps.n && named->member && !*named->member)
		named++;
	if ((named || tag) && retype(root, &at, tag, named)) {
		walk_steps(root, at, first, first ? first + operand->steps.n : NULL, &places);
		if (!places.n && !at.final)
			root->mismatch = named && named->member ? named->member : at.name;
	} else if (named && named->member && str_eq(tag, root->type->name) && !at.bit) {
		root->mismatch = named->member;
	}
	/* Memory that is taken for another type counts for the member that it starts in. */
	if (!places.n) {
		if (!at.final && at.type && type_has_members(at.type) && (operand->type || named) &&
		    !str_eq(tag, at.type->name))
			at.type = NULL;
		vec_push(root->arena, &places, at);
	}
	return places;
}

static bool covers(const struct spot_root *root, const struct bit_range *range,
		   const struct spot *spot)
{
	uint64_t from = MAX(range->first, spot->bit);
	uint64_t to = MIN(range->first + range->count, spot->bit + spot->bits);

	for (uint64_t bit = from - range->first; from < to && bit < to - range->first; bit++) {
		uint64_t weight = root->big_endian ? range->count - 1 - bit : bit;

		if (!range->mask || weight >= 64 || range->mask >> weight & 1)
			return true;
	}
	return false;
}

static bool is_bitfield(const struct spot *spot)
{
	return spot->bits < spot->type->size * 8;
}

/* Of several views of the same bits, the first with a bit-field; else the first. */
static void prefer(struct spots *best, struct spots other)
{
	if (!best->n || (other.n && !is_bitfield(best->at) && is_bitfield(other.at)))
		*best = other;
}

static void append(struct arena *arena, struct spots *spots, const struct spots *more)
{
	vec_each(spot, more)
		vec_push(arena, spots, *spot);
}

/* The largest named parts of @from that @range covers. */
static struct spots members_in(const struct spot_root *root, const struct spot *from, bool named,
			       const struct bit_range *range)
{
	bool whole = !range->mask && range->first <= from->bit &&
		     range->first + range->count >= from->bit + from->bits;
	struct spots found = { 0 };

	if (!covers(root, range, from))
		return found;
	if (from->final || (named && (whole || !type_has_members(from->type)))) {
		vec_push(root->arena, &found, *from);
		return found;
	}
	vec_each(member, &from->type->members) {
		struct spot part = member_of(root, from, member);
		struct spots inner = members_in(root, &part, member->name != NULL, range);

		/* An empty array is a marker, or lies beyond the struct. */
		if (!member->type->size)
			continue;
		if (from->type->kind == TYPE_UNION)
			prefer(&found, inner);
		else
			append(root->arena, &found, &inner);
	}
	return found;
}

static struct spots members_at(const struct spot_root *root, const struct spot *place,
			       const struct ir_operand *operand)
{
	uint64_t bits = operand->steps.n ? 0 : ir_type_size(operand->type, root->word) * 8;
	struct bit_range range = { place->bit + operand->bit, operand->bits, operand->mask };
	struct spot whole = spot_of_root(root);

	if (!range.count)
		range.count = bits ? bits : place->type ? place->bits : 8;
	if (!place->type || (!place->spread && range.count > place->bits))
		return members_in(root, &whole, false, &range);
	/* An anonymous member has the name of the struct around it. */
	return members_in(root, place,
			  *place->name && (place->type->name || !type_has_members(place->type)),
			  &range);
}

struct spots spot_members(struct spot_root *root, const struct spots *places,
			  const struct ir_operand *operand)
{
	struct spots all = { 0 }, bitfields = { 0 };

	vec_each(place, places) {
		struct spots found = members_at(root, place, operand);

		append(root->arena, found.n && is_bitfield(found.at) ? &bitfields : &all, &found);
	}
	if (!operand->bits || !bitfields.n)
		append(root->arena, &bitfields, &all);
	return bitfields;
}
