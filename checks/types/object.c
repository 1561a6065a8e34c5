// SPDX-License-Identifier: GPL-2.0-only
#include "types/object.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"
#include "types/reader.h"

#define MAGIC_SIZE 8
#define PACKED "is compressed; unpack it first (scripts/extract-vmlinux does so for an image)"
#define BITCODE "is LLVM bitcode, as clang's LTO writes it; give the linked vmlinux or module"

static const struct {
	const char *magic, *refusal;
} foreign[] = {
	{ "BC\xc0\xde", BITCODE },
	{ "\xde\xc0\x17\x0b", BITCODE },
	{ "\x1f\x8b", PACKED },
	{ "\xfd\x37zXZ", PACKED },
	{ "\x28\xb5\x2f\xfd", PACKED },
	{ "MZ", "is a boot image, which has no types; give the vmlinux that it was made from" },
	{ "!<", "is an archive; give one of its objects, or the linked vmlinux" },
};

static bool read_magic(const char *path, char *magic, struct error *err)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	bool ok;

	if (fd < 0)
		return error_errno(err, "cannot open it");
	if (fstat(fd, &status) || !S_ISREG(status.st_mode))
		ok = error_set(err, "is not a regular file; give a vmlinux, module, object or BTF");
	else
		ok = read(fd, magic, MAGIC_SIZE) >= 0 || error_errno(err, "cannot read it");
	close(fd);
	return ok;
}

static bool read_any(struct object *object, struct error *err)
{
	char magic[MAGIC_SIZE + 1] = "";

	if (!read_magic(object->path, magic, err))
		return false;
	if (str_starts(magic, ELFMAG))
		return read_elf(object, err);
	if (str_starts(magic, "\x9f\xeb") || str_starts(magic, "\xeb\x9f"))
		return read_btf(object, NULL, err);
	for (size_t i = 0; i < ARRAY_SIZE(foreign); i++)
		if (str_starts(magic, foreign[i].magic))
			return error_set(err, "%s", foreign[i].refusal);
	return error_set(err, "is neither ELF nor BTF; give a vmlinux, module, object or BTF file");
}

struct object *object_open(struct arena *arena, const char *path, struct error *err)
{
	struct object *object = arena_make(arena, struct object);

	object->arena = arena;
	object->path = arena_strdup(arena, path);
	if (read_any(object, err))
		return object;
	return error_prefix_null(err, "%s", object->path);
}

bool object_find(struct object *object, const struct strv *names, struct map *found,
		 struct error *err)
{
	for (size_t i = 0; names && i < names->n; i++)
		definitions_of(object->arena, found, names->at[i]);
	if (object->dwarf ? find_in_dwarf(object->dwarf, names, found, err) :
			    find_in_btf(object, names, found, err))
		return true;
	return error_prefix(err, "%s", object->path);
}

static const char *release_after(const struct object *object, const char *section, const char *lead)
{
	const Elf_Data *data = object->elf ? read_section(object->elf, section) : NULL;
	const char *at = data ? data->d_buf : NULL, *end = data ? at + data->d_size : NULL;

	while (at && (at = memmem(at, (size_t)(end - at), lead, strlen(lead)))) {
		const char *start = at += strlen(lead);

		while (at < end && isgraph((unsigned char)*at))
			at++;
		if (at > start && isdigit((unsigned char)*start))
			return arena_strndup(object->arena, start, (size_t)(at - start));
	}
	return NULL;
}

const char *object_release(const struct object *object)
{
	const char *release = release_after(object, ".modinfo", "vermagic=");

	return release ? release : release_after(object, ".rodata", "Linux version ");
}

bool path_ends_in(const char *path, const char *tail)
{
	return path && str_ends(path, tail) &&
	       (str_eq(path, tail) || path[strlen(path) - strlen(tail) - 1] == '/');
}

/* Those declared in a path that ends in @file (NULL: all), one for each layout. */
static struct type_list definitions_pick(struct arena *arena, const struct definitions *definitions,
					 const char *file)
{
	struct type_list picked = { 0 };

	vec_each(type, &definitions->types) {
		/* BTF knows no files, so it cannot rule a definition out. */
		bool wanted = !file || !(*type)->file || path_ends_in((*type)->file, file) ||
			      path_ends_in(file, (*type)->file);

		vec_each(other, &picked)
			wanted &= (*other)->align != (*type)->align ||
				  !type_same_layout(*other, *type);
		if (wanted)
			vec_push(arena, &picked, *type);
	}
	return picked;
}

/* "a.c:3 (8 bytes), b.c:7 (16 bytes)" */
static const char *definitions_describe(struct arena *arena, const struct type_list *types)
{
	struct strv parts = { 0 };

	vec_each(type, types) {
		const char *size = arena_printf(arena, "%" PRIu64 " bytes", (*type)->size);

		strv_push(arena, &parts,
			  (*type)->file ? arena_printf(arena, "%s:%u (%s)", (*type)->file,
						       (*type)->line, size) :
					  size);
	}
	return strv_join(arena, &parts, ", ");
}

struct definitions *definitions_of(struct arena *arena, struct map *found, const char *name)
{
	if (!map_has(found, name))
		map_put(arena, found, name, arena_make(arena, struct definitions));
	return map_get(found, name);
}

void definitions_add(struct arena *arena, struct definitions *definitions, const struct type *type)
{
	vec_each(other, &definitions->types)
		if (str_eq((*other)->file, type->file) && (*other)->align == type->align &&
		    type_same_layout(*other, type))
			return;
	vec_push(arena, &definitions->types, type);
}

static const char *align_source(const struct type *type)
{
	if (!type->align)
		return "unknown: BTF records none";
	return type->align_stated ? "declared by the type" : "inferred from the ABI";
}

struct resolved_type object_resolve(struct arena *arena, struct object *object,
				    const struct definitions *definitions, const char *file)
{
	struct type_list picked = definitions_pick(arena, definitions, file);
	struct resolved_type resolved = { .source = "object", .object = object };

	if (picked.n > 1) {
		resolved.state = RESOLVED_AMBIGUOUS;
		resolved.why = arena_printf(arena, "has %zu different definitions: %s", picked.n,
					    definitions_describe(arena, &picked));
	} else if (definitions->unreadable) {
		resolved.state = RESOLVED_UNREADABLE;
		resolved.why = arena_printf(arena, "%s: %s", object->path, definitions->unreadable);
	} else if (picked.n) {
		resolved.state = RESOLVED_FOUND;
		resolved.type = picked.at[0];
		resolved.align = resolved.type->align;
		resolved.align_from = align_source(resolved.type);
	} else if (definitions->types.n) {
		resolved.why = arena_printf(arena, "is not declared in %s, but in %s", file,
					    definitions_describe(arena, &definitions->types));
	} else {
		resolved.why = arena_printf(arena, "is not in %s", object->path);
	}
	return resolved;
}
