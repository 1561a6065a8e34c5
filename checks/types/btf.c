// SPDX-License-Identifier: GPL-2.0-only
/* Reads BTF into the model. It has neither alignments nor files, and libbpf checks no type id. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <byteswap.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "types/reader.h"

struct btf_parser {
	struct arena *arena;
	const struct btf *btf;
	const struct type **types; /* by id */
	uint64_t pointer_size;
	unsigned int depth;
	struct error *err;
};

static const struct type *read_type(struct btf_parser *parser, uint32_t id);

static void release_btf(void *btf)
{
	btf__free(btf);
}

static struct btf *keep(struct object *object, struct btf *btf)
{
	if (btf)
		arena_defer(object->arena, release_btf, btf);
	return btf;
}

/* On another kernel than its own, the names of a module start in the middle of other names. */
static bool fits_base(const struct btf *btf)
{
	for (uint32_t id = btf__type_cnt(btf__base_btf(btf)); id < btf__type_cnt(btf); id++) {
		uint32_t offset = btf__type_by_id(btf, id)->name_off;
		const char *before = offset ? btf__name_by_offset(btf, offset - 1) : "";

		if (!before || *before || !btf__name_by_offset(btf, offset))
			return false;
	}
	return true;
}

/* A module's BTF continues that of its kernel, which /sys/kernel/btf has beside it. */
static struct btf *read_split(struct object *object)
{
	const char *path =
		path_join(object->arena, path_dir(object->arena, object->path), "vmlinux");
	struct btf *base = fs_is_file(path) ? keep(object, btf__parse(path, NULL)) : NULL;
	struct btf *btf = base ? keep(object, btf__parse_split(object->path, base)) : NULL;

	object->btf_base = path;
	return btf && fits_base(btf) ? btf : NULL;
}

/* The linker strings together the .BTF of objects from "gcc -gbtf", and libbpf reads the first. */
static bool has_more_parts(const Elf_Data *data)
{
	struct btf_header header;
	uint64_t size;

	memcpy(&header, data->d_buf, sizeof(header));
	size = header.magic == BTF_MAGIC ?
		       (uint64_t)header.hdr_len + header.str_off + header.str_len :
		       (uint64_t)bswap_32(header.hdr_len) + bswap_32(header.str_off) +
			       bswap_32(header.str_len);
	return data->d_size >= size + sizeof(header);
}

bool read_btf(struct object *object, const Elf_Data *data, struct error *err)
{
	libbpf_set_print(NULL);
	if (data && read_section(object->elf, ".BTF.base"))
		return error_set(
			err, "its BTF has only the sizes of the kernel's structs (.BTF.base); give "
			     "a file with DWARF, or the loaded module's from /sys/kernel/btf");
	object->btf = keep(object, data ? btf__new(data->d_buf, (uint32_t)data->d_size) :
					  btf__parse_raw(object->path));
	if (object->btf && data && has_more_parts(data))
		return error_set(
			err,
			"its .BTF has the types of several objects, one after another; give one of those, or a file with DWARF");
	if (!object->btf)
		object->btf = read_split(object);
	if (!object->btf)
		return error_set(err,
				 "its BTF is corrupt, newer than this libbpf, or a module's; give "
				 "a file with DWARF, or put the module's own kernel beside it "
				 "as 'vmlinux'");
	return true;
}

static const char *name_at(const struct btf_parser *parser, uint32_t offset)
{
	const char *name = btf__name_by_offset(parser->btf, offset);

	return name && *name ? name : NULL;
}

static const char *spell(const struct btf_parser *parser, uint32_t id, unsigned int depth)
{
	const struct btf_type *raw = id && depth <= 8 ? btf__type_by_id(parser->btf, id) : NULL;
	const char *name = raw ? name_at(parser, raw->name_off) : NULL;

	if (!raw)
		return "void";
	if (btf_is_ptr(raw)) {
		name = spell(parser, raw->type, depth + 1);
		return arena_printf(parser->arena, "%s%s*", name, str_ends(name, "*") ? "" : " ");
	}
	if (btf_is_array(raw))
		return spell(parser, btf_array(raw)->type, depth + 1);
	if (btf_is_mod(raw))
		return spell(parser, raw->type, depth + 1);
	if (btf_is_composite(raw) || btf_is_fwd(raw) || btf_is_any_enum(raw))
		return arena_printf(parser->arena, "%s %s",
				    btf_is_union(raw)	 ? "union" :
				    btf_is_any_enum(raw) ? "enum" :
							   "struct",
				    name ? name : "{...}");
	return name ? name : "function";
}

/* Without the kind flag, a bitfield's width is in its integer type. */
static void old_bitfield(const struct btf_parser *parser, uint32_t id, struct member *member)
{
	int resolved = btf__resolve_type(parser->btf, id);
	const struct btf_type *raw =
		resolved > 0 ? btf__type_by_id(parser->btf, (uint32_t)resolved) : NULL;

	if (raw && btf_is_int(raw) && btf_int_bits(raw) != member->type->size * 8) {
		member->bits = btf_int_bits(raw);
		member->bit_offset += btf_int_offset(raw);
	}
}

static bool read_struct(struct btf_parser *parser, const struct btf_type *raw, struct type *type)
{
	type->kind = btf_is_union(raw) ? TYPE_UNION : TYPE_STRUCT;
	type->name = name_at(parser, raw->name_off);
	type->size = raw->size;
	for (uint32_t i = 0; i < btf_vlen(raw); i++) {
		const struct btf_member *source = btf_members(raw) + i;
		struct member member = {
			.name = name_at(parser, source->name_off),
			.type = read_type(parser, source->type),
			.spelling = spell(parser, source->type, 0),
			.bit_offset = btf_member_bit_offset(raw, i),
			.bits = btf_member_bitfield_size(raw, i),
		};

		if (!member.type)
			return false;
		if (!btf_kflag(raw))
			old_bitfield(parser, source->type, &member);
		vec_push(parser->arena, &type->members, member);
	}
	return type_finish_struct(type, parser->err);
}

static bool read_by_kind(struct btf_parser *parser, const struct btf_type *raw, struct type *type)
{
	const struct type *inner;

	if (btf_is_composite(raw))
		return read_struct(parser, raw, type);
	if (btf_is_array(raw)) {
		type->element = read_type(parser, btf_array(raw)->type);
		type->count = btf_array(raw)->nelems;
		return type->element && type_finish_array(type, parser->err);
	}
	if (btf_is_ptr(raw) || btf_is_int(raw) || btf_is_any_enum(raw) || btf_is_float(raw)) {
		type->size = btf_is_ptr(raw) ? parser->pointer_size : raw->size;
		return type->size || error_set(parser->err, "the BTF does not tell the size of a "
							    "pointer; give --target");
	}
	if (!btf_is_mod(raw) && !btf_is_typedef(raw))
		return error_set(parser->err, "a member has BTF kind %u, which has no size",
				 btf_kind(raw));
	inner = read_type(parser, raw->type);
	if (!inner)
		return false;
	*type = *inner;
	if (!type->name && btf_is_typedef(raw))
		type->name = name_at(parser, raw->name_off);
	return true;
}

static const struct type *read_type(struct btf_parser *parser, uint32_t id)
{
	const struct btf_type *raw = btf__type_by_id(parser->btf, id);
	struct type *type;

	if (!raw || parser->depth == TYPE_MAX_DEPTH)
		return error_null(parser->err, "BTF type %u does not exist, or holds itself", id);
	if (parser->types[id])
		return parser->types[id];
	type = arena_make(parser->arena, struct type);
	parser->depth++;
	if (read_by_kind(parser, raw, type))
		parser->types[id] = type;
	parser->depth--;
	return parser->types[id];
}

static void collect(struct btf_parser *parser, bool typedefs, bool all, struct map *found)
{
	for (uint32_t id = 1; id < btf__type_cnt(parser->btf); id++) {
		const struct btf_type *raw = btf__type_by_id(parser->btf, id);
		const char *name = name_at(parser, raw->name_off);
		struct definitions *definitions;
		const struct type *type;

		if (!name || !(typedefs ? btf_is_typedef(raw) : btf_is_composite(raw)) ||
		    !(all || map_has(found, name)))
			continue;
		definitions = definitions_of(parser->arena, found, name);
		if (typedefs && (definitions->types.n || definitions->unreadable))
			continue;
		type = read_type(parser, id);
		if (!type)
			definitions->unreadable = arena_strdup(parser->arena, parser->err->text);
		else if (type_has_members(type))
			definitions_add(parser->arena, definitions, type);
	}
}

static void note_declarations(const struct btf_parser *parser, struct map *found)
{
	for (uint32_t id = 1; id < btf__type_cnt(parser->btf); id++) {
		const struct btf_type *raw = btf__type_by_id(parser->btf, id);
		const char *name = btf_is_fwd(raw) ? name_at(parser, raw->name_off) : NULL;
		struct definitions *definitions = name ? map_get(found, name) : NULL;

		if (definitions && !definitions->types.n && !definitions->unreadable)
			definitions->unreadable =
				"it is only declared here; give a file that uses its members";
	}
}

bool find_in_btf(struct object *object, const struct strv *names, struct map *found,
		 struct error *err)
{
	struct btf_parser parser = {
		.arena = object->arena,
		.btf = object->btf,
		.types = arena_array(object->arena, btf__type_cnt(object->btf), sizeof(void *)),
		.pointer_size =
			object->abi ? object->abi->bits / 8 : btf__pointer_size(object->btf),
		.err = err,
	};

	collect(&parser, false, !names, found);
	if (names)
		collect(&parser, true, false, found);
	note_declarations(&parser, found);
	return true;
}
