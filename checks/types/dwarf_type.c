// SPDX-License-Identifier: GPL-2.0-only
/* Reads one DWARF type, and all that it holds by value, into the model. */
#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/fs.h"
#include "base/str.h"
#include "types/reader.h"

#define MAX_ALIGN (UINT64_C(1) << 32)
#define MAX_DIMENSIONS 16

struct dwarf_parser {
	struct dwarf_reader *reader;
	struct arena *arena;
	unsigned int depth;
	struct error *err;
};

static const struct type *read_type(struct dwarf_parser *parser, Dwarf_Die *die);

static bool bad(struct dwarf_parser *parser, Dwarf_Die *die, const char *attribute)
{
	return error_set(parser->err, "the DWARF entry at 0x%" PRIx64 " has a bad %s",
			 dwarf_dieoffset(die), attribute);
}

static bool number(Dwarf_Die *die, unsigned int name, uint64_t *value)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(die, name, &attribute) && !dwarf_formudata(&attribute, value);
}

static bool follow(Dwarf_Die *die, unsigned int name, Dwarf_Die *target)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(die, name, &attribute) && dwarf_formref_die(&attribute, target);
}

static uint64_t stated_align(Dwarf_Die *die)
{
	uint64_t align;

	return number(die, DW_AT_alignment, &align) && powerof2(align) && align <= MAX_ALIGN ?
		       align :
		       0;
}

static const char *unit_text(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;
	Dwarf_Die unit;

	if (!dwarf_diecu(die, &unit, NULL, NULL))
		return NULL;
	return dwarf_formstring(dwarf_attr_integrate(&unit, name, &attribute));
}

/* dwarf_decl_file() takes index 0 for "none", but in DWARF 5 clang means the C file by it. */
static const char *declared_in(struct dwarf_parser *parser, Dwarf_Die *die)
{
	const char *path, *dir, *below;
	Dwarf_Files *files;
	Dwarf_Half version;
	Dwarf_Die unit;
	uint64_t index;

	if (!number(die, DW_AT_decl_file, &index) ||
	    dwarf_cu_info(die->cu, &version, NULL, &unit, NULL, NULL, NULL, NULL) ||
	    (!index && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	path = dwarf_filesrc(files, index, NULL, NULL);
	if (!path)
		return NULL;
	dir = unit_text(die, DW_AT_comp_dir);
	below = dir && *dir ? path_below(path, dir) : NULL;
	return path_normal(parser->arena, below ? below : path);
}

static unsigned int declared_at(Dwarf_Die *die)
{
	uint64_t line;

	return number(die, DW_AT_decl_line, &line) ? (unsigned int)line : 0;
}

/* How the type of @owner is written, without qualifiers and dimensions. */
static const char *spell(struct arena *arena, Dwarf_Die *owner, unsigned int depth)
{
	const char *name;
	Dwarf_Die die;

	if (depth > 8 || !follow(owner, DW_AT_type, &die))
		return "void";
	name = dwarf_diename(&die);
	switch (dwarf_tag(&die)) {
	case DW_TAG_pointer_type:
		name = spell(arena, &die, depth + 1);
		return arena_printf(arena, "%s%s*", name, str_ends(name, "*") ? "" : " ");
	case DW_TAG_structure_type:
		return arena_printf(arena, "struct %s", name ? name : "{...}");
	case DW_TAG_union_type:
		return arena_printf(arena, "union %s", name ? name : "{...}");
	case DW_TAG_enumeration_type:
		return arena_printf(arena, "enum %s", name ? name : "{...}");
	case DW_TAG_subroutine_type:
		return "function";
	default:
		return name ? name : spell(arena, &die, depth + 1);
	}
}

static const struct type *type_of(struct dwarf_parser *parser, Dwarf_Die *owner)
{
	Dwarf_Die die;

	if (follow(owner, DW_AT_type, &die))
		return read_type(parser, &die);
	bad(parser, owner, "DW_AT_type");
	return NULL;
}

static bool read_scalar(struct dwarf_parser *parser, Dwarf_Die *die, struct type *type)
{
	const struct abi *abi = parser->reader->abi;
	uint64_t encoding = 0;

	if (!number(die, DW_AT_byte_size, &type->size)) {
		if (dwarf_tag(die) != DW_TAG_pointer_type)
			return bad(parser, die, "DW_AT_byte_size");
		type->size = abi->bits / 8;
	}
	type->word = dwarf_tag(die) == DW_TAG_pointer_type ||
		     str_is_any(dwarf_diename(die), "long", "long int", "unsigned long",
				"long unsigned int");
	number(die, DW_AT_encoding, &encoding);
	type->align =
		abi_scalar_align(abi, type->size / (encoding == DW_ATE_complex_float ? 2 : 1));
	return type->size <= TYPE_MAX_SIZE || bad(parser, die, "DW_AT_byte_size");
}

static bool read_alias(struct dwarf_parser *parser, Dwarf_Die *die, struct type *type)
{
	const struct type *inner = type_of(parser, die);

	if (!inner)
		return false;
	*type = *inner;
	if (!type->name)
		type->name = dwarf_diename(die);
	return true;
}

static uint64_t element_count(Dwarf_Die *range)
{
	uint64_t count = 0;

	if (number(range, DW_AT_count, &count))
		return count == UINT64_MAX ? 0 : count;
	/* An empty array may end at -1, in the width of the target. */
	return number(range, DW_AT_upper_bound, &count) && count != UINT32_MAX ? count + 1 : 0;
}

static bool read_array(struct dwarf_parser *parser, Dwarf_Die *die, struct type *type)
{
	const struct type *inner = type_of(parser, die);
	uint64_t counts[MAX_DIMENSIONS] = { 0 };
	size_t dimensions = 0;
	Dwarf_Die range;

	if (!inner)
		return false;
	for (int end = dwarf_child(die, &range); !end; end = dwarf_siblingof(&range, &range)) {
		if (dimensions == MAX_DIMENSIONS)
			return bad(parser, die, "list of dimensions");
		counts[dimensions++] = element_count(&range);
	}
	for (size_t i = MAX(dimensions, 1); i--;) {
		struct type *array = i ? arena_make(parser->arena, struct type) : type;

		array->element = inner;
		array->count = counts[i];
		if (!type_finish_array(array, parser->err))
			return false;
		inner = array;
	}
	if (dwarf_hasattr(die, DW_AT_GNU_vector))
		type->align = abi_scalar_align(parser->reader->abi, type->size);
	return true;
}

static bool byte_offset(Dwarf_Die *die, uint64_t *offset)
{
	Dwarf_Attribute attribute;
	Dwarf_Op *steps;
	size_t count;

	if (!dwarf_attr(die, DW_AT_data_member_location, &attribute) ||
	    !dwarf_formudata(&attribute, offset))
		return true;
	if (dwarf_getlocation(&attribute, &steps, &count) || count != 1 ||
	    steps->atom != DW_OP_plus_uconst)
		return false;
	*offset = steps->number;
	return true;
}

static bool read_position(struct dwarf_parser *parser, Dwarf_Die *die, struct member *member)
{
	uint64_t offset = 0, from_top, unit = member->type->size;

	number(die, DW_AT_bit_size, &member->bits);
	if (number(die, DW_AT_data_bit_offset, &member->bit_offset))
		return true;
	if (!byte_offset(die, &offset))
		return bad(parser, die, "DW_AT_data_member_location");
	member->bit_offset = offset * 8;
	if (!number(die, DW_AT_bit_offset, &from_top))
		return true;
	/*
	 * The older form counts from the top bit of a storage unit. It is negative for a packed
	 * field that leaves its unit, which the unsigned sum gets right as well.
	 */
	number(die, DW_AT_byte_size, &unit);
	member->bit_offset +=
		parser->reader->big_endian ? from_top : unit * 8 - from_top - member->bits;
	return true;
}

static bool read_member(struct dwarf_parser *parser, Dwarf_Die *die, struct type *owner)
{
	struct member member = { .name = dwarf_diename(die), .type = type_of(parser, die) };

	if (!member.type || !read_position(parser, die, &member))
		return false;
	if (!member.name && dwarf_hasattr(die, DW_AT_name))
		return bad(parser, die, "DW_AT_name");
	member.spelling = spell(parser->arena, die, 0);
	member.stated_align = stated_align(die);
	member.file = declared_in(parser, die);
	member.line = declared_at(die);
	vec_push(parser->arena, &owner->members, member);
	return true;
}

static bool read_struct(struct dwarf_parser *parser, Dwarf_Die *die, struct type *type)
{
	Dwarf_Die child;
	int end;

	type->kind = dwarf_tag(die) == DW_TAG_union_type ? TYPE_UNION : TYPE_STRUCT;
	type->name = dwarf_diename(die);
	if (dwarf_hasattr(die, DW_AT_declaration))
		return error_set(parser->err,
				 "%s %s, which it holds, is only declared; build without "
				 "CONFIG_DEBUG_INFO_REDUCED",
				 type_keyword(type), type->name ? type->name : "{...}");
	if (!number(die, DW_AT_byte_size, &type->size))
		return bad(parser, die, "DW_AT_byte_size");
	type->file = declared_in(parser, die);
	type->line = declared_at(die);
	for (end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child)) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_inheritance || tag == DW_TAG_variant_part)
			return error_set(parser->err, "struct %s has %s, and perfvet reads only C",
					 type->name ? type->name : "{...}",
					 tag == DW_TAG_inheritance ? "a base class" : "variants");
		/* DWARF 4 lists a static member of C++, which takes no room. */
		if (tag == DW_TAG_member && !dwarf_hasattr(&child, DW_AT_declaration) &&
		    !read_member(parser, &child, type))
			return false;
	}
	if (end < 0)
		return bad(parser, die, "list of members");
	if (!type_finish_struct(type, parser->err))
		return false;
	type->align = abi_struct_align(type);
	return true;
}

/* gcc records the alignment that a struct ends up with; clang, only what its attribute says. */
static void apply_stated_align(Dwarf_Die *die, struct type *type)
{
	uint64_t align = stated_align(die);
	const char *producer = align ? unit_text(die, DW_AT_producer) : NULL;
	bool final = dwarf_tag(die) == DW_TAG_typedef || !producer || str_starts(producer, "GNU");

	if (align && (final || align >= type->align)) {
		type->align = align;
		type->align_stated = true;
	}
}

static bool read_by_tag(struct dwarf_parser *parser, Dwarf_Die *die, struct type *type)
{
	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
	case DW_TAG_pointer_type:
	case DW_TAG_enumeration_type:
		return read_scalar(parser, die, type);
	case DW_TAG_typedef:
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
		return read_alias(parser, die, type);
	case DW_TAG_array_type:
		return read_array(parser, die, type);
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
	case DW_TAG_union_type:
		return read_struct(parser, die, type);
	default:
		return bad(parser, die, "tag for a C type");
	}
}

static const struct type *read_type(struct dwarf_parser *parser, Dwarf_Die *die)
{
	struct type *type;
	Dwarf_Die body;
	char key[32];
	bool ok;

	if (follow(die, DW_AT_signature, &body))
		die = &body;
	snprintf(key, sizeof(key), "%p", die->addr);
	type = map_get(&parser->reader->types, key);
	if (type)
		return type;
	if (parser->depth == TYPE_MAX_DEPTH) {
		bad(parser, die, "DW_AT_type: the type holds itself");
		return NULL;
	}
	type = arena_make(parser->arena, struct type);
	parser->depth++;
	ok = read_by_tag(parser, die, type);
	parser->depth--;
	if (!ok)
		return NULL;
	apply_stated_align(die, type);
	map_put(parser->arena, &parser->reader->types, key, type);
	return type;
}

const struct type *read_dwarf_type(struct dwarf_reader *reader, Dwarf_Die *die, struct error *err)
{
	struct dwarf_parser parser = { reader, reader->arena, 0, err };

	return read_type(&parser, die);
}
