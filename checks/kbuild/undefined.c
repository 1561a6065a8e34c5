// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/undefined.h"

#include <gelf.h>

#include "base/fs.h"
#include "base/json.h"
#include "kbuild/code_place.h"

struct reloc_reader {
	Elf *elf; /* not the map's: libdwfl drops the relocations that it has applied */
	const struct code_map *map;
	struct strv sources;
	json_t *symbols;
};

static json_t *use_at(const struct reloc_reader *reader, size_t section, GElf_Addr offset)
{
	struct code_place place;

	if (!code_map_find_in_section(reader->map, section, offset, &reader->sources, &place))
		return json_object();
	return json_pack("{s:i, s:o*}", "line", place.line, "through",
			 place.through ? json_text(place.through) : NULL);
}

static bool relocation_at(Elf_Data *data, bool addends, int index, GElf_Rel *out)
{
	GElf_Rela long_form;

	if (!addends)
		return gelf_getrel(data, index, out) != NULL;
	if (!gelf_getrela(data, index, &long_form))
		return false;
	*out = (GElf_Rel){ long_form.r_offset, long_form.r_info };
	return true;
}

static void read_relocations(const struct reloc_reader *reader, Elf_Scn *section,
			     const GElf_Shdr *header)
{
	Elf_Scn *table = elf_getscn(reader->elf, header->sh_link);
	Elf_Data *data = elf_getdata(section, NULL), *symbols = elf_getdata(table, NULL);
	GElf_Shdr table_header;
	GElf_Rel entry;
	GElf_Sym symbol;

	if (!gelf_getshdr(table, &table_header))
		return;
	for (int i = 0; relocation_at(data, header->sh_type == SHT_RELA, i, &entry); i++) {
		const char *name;

		if (!gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol) ||
		    symbol.st_shndx != SHN_UNDEF || GELF_ST_BIND(symbol.st_info) != STB_GLOBAL)
			continue;
		name = elf_strptr(reader->elf, table_header.sh_link, symbol.st_name);
		if (name && !json_get_int(json_object_get(reader->symbols, name), "line"))
			json_object_set_new(reader->symbols, name,
					    use_at(reader, header->sh_info, entry.r_offset));
	}
}

json_t *undefined_symbols(const char *object, const char *source)
{
	SCRATCH(scratch);
	struct reloc_reader reader = { .symbols = json_object() };
	size_t size;
	char *data = fs_read(scratch, object, &size, NULL);
	GElf_Shdr header;

	if (!data)
		return reader.symbols;
	strv_push(scratch, &reader.sources, source);
	reader.map = code_map_open(scratch, data, size);
	reader.elf = elf_memory(data, size);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(reader.elf, section));)
		if (gelf_getshdr(section, &header) &&
		    (header.sh_type == SHT_REL || header.sh_type == SHT_RELA))
			read_relocations(&reader, section, &header);
	elf_end(reader.elf);
	return reader.symbols;
}
