// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/undefined.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/json.h"
#include "base/str.h"

struct reloc_reader {
	Elf *elf; /* as it is on disk: libdwfl drops the relocations that it has applied */
	Dwfl_Module *module;
	Elf *placed; /* the same with addresses for its sections */
	GElf_Addr bias;
	const char *source;
	json_t *symbols;
};

static Dwarf_Word attribute(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute found;
	Dwarf_Word value = 0;

	dwarf_formudata(dwarf_attr(die, name, &found), &value);
	return value;
}

/* The call in the source through which code of a header got to @address; or NULL. */
static json_t *inlined_use(const struct reloc_reader *reader, Dwarf_Addr address)
{
	Dwarf_Addr bias;
	Dwarf_Die *unit = dwfl_module_addrdie(reader->module, address, &bias);
	Dwarf_Die *inner = NULL, *scopes = NULL;
	Dwarf_Files *files = NULL;
	json_t *use = NULL;
	int count = 0;

	if (unit && dwarf_getsrcfiles(unit, &files, NULL) == 0 &&
	    dwarf_getscopes(unit, address - bias, &inner) > 0)
		count = dwarf_getscopes_die(inner, &scopes);
	for (int i = 0; !use && i < count; i++) {
		Dwarf_Word line = attribute(&scopes[i], DW_AT_call_line);
		const char *file =
			dwarf_filesrc(files, attribute(&scopes[i], DW_AT_call_file), NULL, NULL);

		if (line && file && str_ends(file, reader->source))
			use = json_pack("{s:I, s:o}", "line", (json_int_t)line, "through",
					json_text(dwarf_diename(&scopes[i])));
	}
	free(inner);
	free(scopes);
	return use;
}

static json_t *use_at(const struct reloc_reader *reader, size_t section, GElf_Addr offset)
{
	Dwfl_Line *entry = NULL;
	json_t *use = NULL;
	const char *file;
	GElf_Shdr header;
	int line = 0;

	if (reader->placed && gelf_getshdr(elf_getscn(reader->placed, section), &header)) {
		offset += header.sh_addr + reader->bias;
		entry = dwfl_module_getsrc(reader->module, offset);
	}
	file = entry ? dwfl_lineinfo(entry, NULL, &line, NULL, NULL, NULL) : NULL;
	if (file && str_ends(file, reader->source))
		return json_pack("{s:i}", "line", line);
	use = file ? inlined_use(reader, offset) : NULL;
	return use ? use : json_object();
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

static int no_separate_file(Dwfl_Module *module, void **user, const char *name, Dwarf_Addr base,
			    const char *file, const char *link, GElf_Word crc, char **found)
{
	(void)module, (void)user, (void)name, (void)base;
	(void)file, (void)link, (void)crc, (void)found;
	return -1;
}

json_t *undefined_symbols(const char *object, const char *source)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_separate_file,
		.section_address = dwfl_offline_section_address,
	};
	struct reloc_reader reader = { .source = source, .symbols = json_object() };
	Dwfl *session = dwfl_begin(&callbacks);
	int fd = open(object, O_RDONLY | O_CLOEXEC);
	GElf_Shdr header;

	reader.module = dwfl_report_offline(session, "unit", object, -1);
	dwfl_report_end(session, NULL, NULL);
	reader.placed = dwfl_module_getelf(reader.module, &reader.bias);
	reader.elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(reader.elf, section));)
		if (gelf_getshdr(section, &header) &&
		    (header.sh_type == SHT_REL || header.sh_type == SHT_RELA))
			read_relocations(&reader, section, &header);
	elf_end(reader.elf);
	dwfl_end(session);
	if (fd >= 0)
		close(fd);
	return reader.symbols;
}
