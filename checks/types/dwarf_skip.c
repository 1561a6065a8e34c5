// SPDX-License-Identifier: GPL-2.0-only
#include "types/dwarf_skip.h"

#include <dwarf.h>
#include <endian.h>
#include <string.h>

/* No shape is longer, and the last entries of a unit go to libdw, so no read leaves the unit. */
#define MARGIN 128

struct shape_scan {
	const unsigned char *entry;
	struct shape *shape;
	bool regular, named;
};

void skipper_init(struct arena *arena, struct skipper *skipper, const struct dwarf_reader *reader)
{
	skipper->strings = reader->strings_size;
	skipper->unwanted = arena_alloc(arena, skipper->strings / 8 + 1);
}

void skipper_enter(struct skipper *skipper, const struct dwarf_reader *reader, Dwarf_Die *unit)
{
	const unsigned char *start = (const unsigned char *)unit->addr - dwarf_cuoffset(unit);
	size_t offset = (uintptr_t)start - (uintptr_t)reader->clean;
	uint8_t offset_size = 0;
	Dwarf_Off next = 0;

	skipper->start = skipper->end = NULL;
	if (offset >= reader->clean_size || reader->big_endian != (BYTE_ORDER == BIG_ENDIAN) ||
	    dwarf_nextcu(dwarf_cu_getdwarf(unit->cu), offset, &next, NULL, NULL, NULL,
			 &offset_size) ||
	    offset_size != sizeof(uint32_t) || next > reader->clean_size || next <= offset)
		return;
	skipper->start = start;
	skipper->end = start + (next - offset);
	memset(skipper->shapes, 0, sizeof(skipper->shapes));
}

static bool has_fixed_size(unsigned int form)
{
	switch (form) {
	case DW_FORM_addr:
	case DW_FORM_data1:
	case DW_FORM_data2:
	case DW_FORM_data4:
	case DW_FORM_data8:
	case DW_FORM_flag:
	case DW_FORM_flag_present:
	case DW_FORM_implicit_const:
	case DW_FORM_ref4:
	case DW_FORM_sec_offset:
	case DW_FORM_strp:
	case DW_FORM_strx1:
	case DW_FORM_strx2:
		return true;
	default:
		return false;
	}
}

static int measure_attribute(Dwarf_Attribute *attribute, void *context)
{
	struct shape_scan *scan = context;
	size_t at = (uintptr_t)attribute->valp - (uintptr_t)scan->entry;
	bool usable = scan->regular && at + sizeof(uint32_t) <= MARGIN;

	scan->named |= attribute->code == DW_AT_name;
	if (usable && attribute->code == DW_AT_name && attribute->form == DW_FORM_strp)
		scan->shape->name = (uint16_t)at;
	if (usable && attribute->code == DW_AT_sibling && attribute->form == DW_FORM_ref4)
		scan->shape->sibling = (uint16_t)at;
	scan->regular &= has_fixed_size(attribute->form);
	return DWARF_CB_OK;
}

static void measure_shape(struct shape *shape, Dwarf_Die *die, const unsigned char *next)
{
	struct shape_scan scan = { die->addr, shape, .regular = true };
	int tag = dwarf_tag(die);

	shape->measured = true;
	if (dwarf_getattrs(die, measure_attribute, &scan, 0) != 1) {
		*shape = (struct shape){ .measured = true };
		return;
	}
	shape->candidate = scan.named && (tag == DW_TAG_structure_type ||
					  tag == DW_TAG_union_type || tag == DW_TAG_typedef);
	if (scan.regular && !dwarf_haschildren(die) && next - scan.entry <= MARGIN)
		shape->size = (uint16_t)(next - scan.entry);
}

/* NULL near the end of the unit, and for a rare abbreviation. */
static struct shape *shape_at(struct skipper *skipper, const unsigned char *entry)
{
	size_t code;

	if (skipper->end - entry <= MARGIN)
		return NULL;
	code = entry[0] < 0x80 ? entry[0] : (entry[0] & 0x7fu) | (size_t)entry[1] << 7;
	return code && code < SKIP_SHAPES ? &skipper->shapes[code] : NULL;
}

static size_t word_at(const unsigned char *bytes)
{
	uint32_t word;

	memcpy(&word, bytes, sizeof(word));
	return word;
}

static size_t name_of(const struct skipper *skipper, const struct shape *shape,
		      const unsigned char *entry)
{
	return shape->name ? word_at(entry + shape->name) : skipper->strings;
}

/* The entry after @entry, or NULL if libdw has to look at this one. */
static const unsigned char *step(struct skipper *skipper, const unsigned char *entry)
{
	const struct shape *shape = shape_at(skipper, entry);
	size_t name, sibling;

	if (!shape)
		return NULL;
	if (shape->candidate) {
		name = name_of(skipper, shape, entry);
		if (name >= skipper->strings || !(skipper->unwanted[name / 8] >> name % 8 & 1))
			return NULL;
	}
	if (shape->size)
		return entry + shape->size;
	sibling = shape->sibling ? word_at(entry + shape->sibling) : 0;
	if (sibling <= (size_t)(entry - skipper->start) ||
	    sibling >= (size_t)(skipper->end - skipper->start))
		return NULL;
	return skipper->start + sibling;
}

int skipper_next(struct skipper *skipper, Dwarf_Die *die, bool wanted)
{
	struct shape *shape = skipper->start ? shape_at(skipper, die->addr) : NULL;
	Dwarf_Die current = *die;
	int end = dwarf_siblingof(&current, die);
	const unsigned char *entry = die->addr;
	size_t name;

	if (end || !shape)
		return end;
	if (!shape->measured)
		measure_shape(shape, &current, entry);
	name = name_of(skipper, shape, current.addr);
	if (shape->candidate && !wanted && name < skipper->strings)
		skipper->unwanted[name / 8] |= 1u << name % 8;
	for (const unsigned char *next; (next = step(skipper, entry)); entry = next)
		__builtin_prefetch(next + 1024);
	*die = (Dwarf_Die){ .addr = (void *)entry, .cu = current.cu };
	return !*entry;
}
