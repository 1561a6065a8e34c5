// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/code_place.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/fs.h"
#include "base/str.h"

struct code_map {
	Dwfl_Module *module; /* NULL if it is no ELF file */
};

static int no_separate_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
			    const char *file, const char *link, GElf_Word crc, char **found)
{
	(void)module, (void)user, (void)name, (void)base;
	(void)file, (void)link, (void)crc, (void)found;
	return -1;
}

static void end_session(void *session)
{
	dwfl_end(session);
}

struct code_map *code_map_open(struct arena *arena, const char *data, size_t size)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_separate_file,
		.section_address = dwfl_offline_section_address,
	};
	struct code_map *map = arena_make(arena, struct code_map);
	Dwfl *session = dwfl_begin(&callbacks);
	int fd = memfd_create("object", MFD_CLOEXEC);

	arena_defer(arena, end_session, session);
	/* libdwfl takes the descriptor, unless it fails. */
	if (fd >= 0 && fs_write_all(fd, data, size))
		map->module = dwfl_report_offline(session, "object", "object", fd);
	if (fd >= 0 && !map->module)
		close(fd);
	dwfl_report_end(session, NULL, NULL);
	return map;
}

static Dwarf_Word attribute(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute found;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr(die, name, &found), &value);
	return value;
}

static const char *source_named(const struct strv *sources, const char *file)
{
	vec_each(source, sources)
		if (file && str_ends(file, *source))
			return *source;
	return NULL;
}

/* Goes outwards through the functions that are inlined there, to the first in one of @sources. */
static void follow_scopes(Dwarf_Die *scopes, int count, Dwarf_Files *files, bool head,
			  const struct strv *sources, struct code_place *place)
{
	for (int i = 0; i < count; i++) {
		int tag = dwarf_tag(&scopes[i]), line;

		if (tag != DW_TAG_subprogram && (tag != DW_TAG_inlined_subroutine || head))
			continue;
		if (head && dwarf_decl_line(&scopes[i], &line) == 0)
			*place = (struct code_place){ source_named(sources,
								   dwarf_decl_file(&scopes[i])),
						      .line = (unsigned int)line };
		if (place->file) {
			place->function = dwarf_diename(&scopes[i]);
			return;
		}
		place->through = dwarf_diename(&scopes[i]);
		place->line = (unsigned int)attribute(&scopes[i], DW_AT_call_line);
		place->file = source_named(
			place->line ? sources : &(struct strv){ 0 },
			dwarf_filesrc(files, attribute(&scopes[i], DW_AT_call_file), NULL, NULL));
	}
}

static bool find(const struct code_map *map, Dwarf_Addr address, bool head,
		 const struct strv *sources, struct code_place *place)
{
	Dwfl_Line *entry = dwfl_module_getsrc(map->module, address);
	Dwarf_Die *unit, *inner = NULL, *scopes = NULL;
	Dwarf_Files *files = NULL;
	int count = 0, line = 0;
	Dwarf_Addr bias;

	if (!entry)
		return false;
	*place = (struct code_place){
		.file = source_named(sources, dwfl_lineinfo(entry, NULL, &line, NULL, NULL, NULL))
	};
	place->line = (unsigned int)line;
	unit = dwfl_module_addrdie(map->module, address, &bias);
	if (unit && dwarf_getsrcfiles(unit, &files, NULL) == 0 &&
	    dwarf_getscopes(unit, address - bias, &inner) > 0)
		count = dwarf_getscopes_die(inner, &scopes);
	follow_scopes(scopes, count, files, head, sources, place);
	free(inner);
	free(scopes);
	return place->file;
}

bool code_map_find(const struct code_map *map, const char *symbol, uint64_t offset,
		   const struct strv *sources, struct code_place *place)
{
	for (int i = 1, count = dwfl_module_getsymtab(map->module); i < count; i++) {
		GElf_Addr address;
		GElf_Sym entry;
		const char *name =
			dwfl_module_getsym_info(map->module, i, &entry, &address, NULL, NULL, NULL);

		if (str_eq(name, symbol) && GELF_ST_TYPE(entry.st_info) == STT_FUNC)
			return find(map, address + offset, !offset, sources, place);
	}
	return false;
}

bool code_map_find_in_section(const struct code_map *map, size_t section, uint64_t offset,
			      const struct strv *sources, struct code_place *place)
{
	GElf_Addr bias;
	Elf *placed = dwfl_module_getelf(map->module, &bias);
	GElf_Shdr header;

	return placed && gelf_getshdr(elf_getscn(placed, section), &header) &&
	       find(map, header.sh_addr + bias + offset, false, sources, place);
}
