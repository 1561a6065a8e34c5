// SPDX-License-Identifier: GPL-2.0-only
/* Reads BTF into the model. It has neither alignments nor files, and libbpf checks no type id. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "types/reader.h"

struct reading {
	struct arena *arena;
	const struct btf *btf;
	const struct type **types; /* by id */
	uint64_t pointer_size;
	unsigned int depth;
	struct error *err;
};

static const struct type *read_type(struct reading *reading, uint32_t id);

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

/* A module's BTF continues that of its kernel, which /sys/kernel/btf has beside it. */
static struct btf *read_split(struct object *object)
{
	const char *path =
		path_join(object->arena, path_dir(object->arena, object->path), "vmlinux");
	struct btf *base = fs_is_file(path) ? keep(object, btf__parse_raw(path)) : NULL;

	object->btf_base = path;
	return base ? keep(object, btf__parse_raw_split(object->path, base)) : NULL;
}

bool read_btf(struct object *object, const Elf_Data *data, struct error *err)
{
	libbpf_set_print(NULL);
	object->btf = keep(object, data ? btf__new(data->d_buf, (uint32_t)data->d_size) :
					  btf__parse_raw(object->path));
	if (!object->btf && !data)
		object->btf = read_split(object);
	if (!object->btf)
		return error_set(err,
				 "its BTF is corrupt, newer than this libbpf, or a module's; give "
				 "a file with DWARF, or raw BTF with its kernel's beside it "
				 "as 'vmlinux'");
	return true;
}

static const char *name_at(const struct reading *reading, uint32_t offset)
{
	const char *name = btf__name_by_offset(reading->btf, offset);

	return name && *name ? name : NULL;
}

static const char *spell(const struct reading *reading, uint32_t id, unsigned int depth)
{
	const struct btf_type *raw = id && depth <= 8 ? btf__type_by_id(reading->btf, id) : NULL;
	const char *name = raw ? name_at(reading, raw->name_off) : NULL;

	if (!raw)
		return "void";
	if (btf_is_ptr(raw)) {
		name = spell(reading, raw->type, depth + 1);
		return arena_printf(reading->arena, "%s%s*", name, str_ends(name, "*") ? "" : " ");
	}
	if (btf_is_array(raw))
		return spell(reading, btf_array(raw)->type, depth + 1);
	if (btf_is_mod(raw))
		return spell(reading, raw->type, depth + 1);
	if (btf_is_composite(raw) || btf_is_fwd(raw) || btf_is_any_enum(raw))
		return arena_printf(reading->arena, "%s %s",
				    btf_is_union(raw)	 ? "union" :
				    btf_is_any_enum(raw) ? "enum" :
							   "struct",
				    name ? name : "{...}");
	return name ? name : "function";
}

/* Without the kind flag, a bitfield's width is in its integer type. */
static void old_bitfield(const struct reading *reading, uint32_t id, struct member *member)
{
	int resolved = btf__resolve_type(reading->btf, id);
	const struct btf_type *raw =
		resolved > 0 ? btf__type_by_id(reading->btf, (uint32_t)resolved) : NULL;

	if (raw && btf_is_int(raw) && btf_int_bits(raw) != member->type->size * 8) {
		member->bits = btf_int_bits(raw);
		member->bit_offset += btf_int_offset(raw);
	}
}

static bool read_struct(struct reading *reading, const struct btf_type *raw, struct type *type)
{
	type->kind = btf_is_union(raw) ? TYPE_UNION : TYPE_STRUCT;
	type->name = name_at(reading, raw->name_off);
	type->size = raw->size;
	for (uint32_t i = 0; i < btf_vlen(raw); i++) {
		const struct btf_member *source = btf_members(raw) + i;
		struct member member = {
			.name = name_at(reading, source->name_off),
			.type = read_type(reading, source->type),
			.spelling = spell(reading, source->type, 0),
			.bit_offset = btf_member_bit_offset(raw, i),
			.bits = btf_member_bitfield_size(raw, i),
		};

		if (!member.type)
			return false;
		if (!btf_kflag(raw))
			old_bitfield(reading, source->type, &member);
		vec_push(reading->arena, &type->members, member);
	}
	return type_finish_struct(type, reading->err);
}

static bool read_by_kind(struct reading *reading, const struct btf_type *raw, struct type *type)
{
	const struct type *inner;

	if (btf_is_composite(raw))
		return read_struct(reading, raw, type);
	if (btf_is_array(raw)) {
		type->element = read_type(reading, btf_array(raw)->type);
		type->count = btf_array(raw)->nelems;
		return type->element && type_finish_array(type, reading->err);
	}
	if (btf_is_ptr(raw) || btf_is_int(raw) || btf_is_any_enum(raw) || btf_is_float(raw)) {
		type->size = btf_is_ptr(raw) ? reading->pointer_size : raw->size;
		return type->size || error_set(reading->err, "the BTF does not tell the size of a "
							     "pointer; give --target");
	}
	if (!btf_is_mod(raw) && !btf_is_typedef(raw))
		return error_set(reading->err, "a member has BTF kind %u, which has no size",
				 btf_kind(raw));
	inner = read_type(reading, raw->type);
	if (!inner)
		return false;
	*type = *inner;
	if (!type->name && btf_is_typedef(raw))
		type->name = name_at(reading, raw->name_off);
	return true;
}

static const struct type *read_type(struct reading *reading, uint32_t id)
{
	const struct btf_type *raw = btf__type_by_id(reading->btf, id);
	struct type *type;

	if (!raw || reading->depth == TYPE_MAX_DEPTH)
		return error_null(reading->err, "BTF type %u does not exist, or holds itself", id);
	if (reading->types[id])
		return reading->types[id];
	type = arena_make(reading->arena, struct type);
	reading->depth++;
	if (read_by_kind(reading, raw, type))
		reading->types[id] = type;
	reading->depth--;
	return reading->types[id];
}

static void collect(struct reading *reading, bool typedefs, bool all, struct map *found)
{
	for (uint32_t id = 1; id < btf__type_cnt(reading->btf); id++) {
		const struct btf_type *raw = btf__type_by_id(reading->btf, id);
		const char *name = name_at(reading, raw->name_off);
		struct definitions *definitions;
		const struct type *type;

		if (!name || !(typedefs ? btf_is_typedef(raw) : btf_is_composite(raw)) ||
		    !(all || map_has(found, name)))
			continue;
		definitions = definitions_of(reading->arena, found, name);
		if (typedefs && (definitions->types.n || definitions->unreadable))
			continue;
		type = read_type(reading, id);
		if (!type)
			definitions->unreadable = arena_strdup(reading->arena, reading->err->text);
		else if (type_has_members(type))
			definitions_add(reading->arena, definitions, type);
	}
}

bool find_in_btf(struct object *object, const struct strv *names, struct map *found,
		 struct error *err)
{
	struct reading reading = {
		.arena = object->arena,
		.btf = object->btf,
		.types = arena_array(object->arena, btf__type_cnt(object->btf), sizeof(void *)),
		.pointer_size =
			object->abi ? object->abi->bits / 8 : btf__pointer_size(object->btf),
		.err = err,
	};

	collect(&reading, false, !names, found);
	if (names)
		collect(&reading, true, false, found);
	return true;
}
