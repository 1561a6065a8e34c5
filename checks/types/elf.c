// SPDX-License-Identifier: GPL-2.0-only
/* Opens an ELF file, and finds where its types are: DWARF, a debug file beside it, or BTF. */
#include <elfutils/libdwelf.h>
#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>
#include <zlib.h>

#include "base/fs.h"
#include "base/jobs.h"
#include "base/str.h"
#include "types/reader.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define COMPRESSED_WITH_ZSTD 2
/* Less DWARF than this is scanned before another thread has started. */
#define BYTES_PER_SCANNER ((size_t)4 << 20)

static void release_elf(void *elf)
{
	elf_end(elf);
}

static void release_dwarf(void *dwarf)
{
	dwarf_end(dwarf);
}

static void release_dwfl(void *dwfl)
{
	dwfl_end(dwfl);
}

static void release_fd(void *fd)
{
	close(*(int *)fd);
}

static Elf *open_elf(struct arena *arena, const char *path, struct error *err)
{
	int *fd = arena_make(arena, int);
	size_t sections = 0;
	Elf *elf;

	*fd = open(path, O_RDONLY | O_CLOEXEC);
	if (*fd < 0)
		return error_errno_null(err, "cannot open it");
	arena_defer(arena, release_fd, fd);
	elf_version(EV_CURRENT);
	elf = elf_begin(*fd, ELF_C_READ_MMAP, NULL);
	if (elf)
		arena_defer(arena, release_elf, elf);
	if (elf && elf_kind(elf) == ELF_K_ELF && !elf_getshdrnum(elf, &sections) && sections)
		return elf;
	return error_null(err, "the ELF file is truncated or corrupt; build or copy it again");
}

/* The next section called @name after @section, which may be NULL. */
static Elf_Scn *next_section(Elf *elf, Elf_Scn *section, const char *name)
{
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(elf, &names))
		return NULL;
	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, &header) && header.sh_type != SHT_NOBITS &&
		    str_eq(elf_strptr(elf, names, header.sh_name), name))
			return section;
	return NULL;
}

Elf_Data *read_section(Elf *elf, const char *name)
{
	Elf_Scn *section = next_section(elf, NULL, name);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

	return data && data->d_buf && data->d_size ? data : NULL;
}

static Elf_Scn *info_section(Elf *elf)
{
	static const char *const names[] = { ".debug_info", ".zdebug_info", ".debug_info.dwo" };
	Elf_Scn *section = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(names) && !section; i++)
		section = next_section(elf, NULL, names[i]);
	return section;
}

static bool readable_dwarf(Elf *elf, bool relocatable, struct error *err)
{
	Elf_Scn *section = NULL;
	GElf_Chdr compression;

	while ((section = elf_nextscn(elf, section)))
		if (gelf_getchdr(section, &compression) &&
		    compression.ch_type == COMPRESSED_WITH_ZSTD && elf_compress(section, 0, 0) < 0)
			return error_set(
				err,
				"its debug sections are compressed with zstd, which this libelf "
				"cannot read; run 'objcopy --decompress-debug-sections' on a copy");
	if (relocatable && (next_section(elf, NULL, ".debug_types") ||
			    next_section(elf, info_section(elf), ".debug_info")))
		return error_set(err,
				 "its types are in type units, which libdw reads only once they "
				 "are linked; build without -fdebug-types-section");
	return true;
}

/* libdwfl's own search may ask a debuginfod server. */
static int
no_debuginfo(Dwfl_Module *module __attribute__((unused)), void **user __attribute__((unused)),
	     const char *name __attribute__((unused)), Dwarf_Addr base __attribute__((unused)),
	     const char *file __attribute__((unused)), const char *link __attribute__((unused)),
	     GElf_Word crc __attribute__((unused)), char **found __attribute__((unused)))
{
	return -1;
}

/* In a .o or .ko, every name is an offset that a relocation has yet to fill in. */
static bool open_relocated(struct object *object, struct error *err)
{
	static const Dwfl_Callbacks callbacks = {
		.find_debuginfo = no_debuginfo,
		.section_address = dwfl_offline_section_address,
	};
	Dwfl *dwfl = dwfl_begin(&callbacks);
	Dwfl_Module *module = NULL;
	Dwarf *dwarf = NULL;
	Dwarf_Addr bias;

	if (dwfl) {
		arena_defer(object->arena, release_dwfl, dwfl);
		module = dwfl_report_offline(dwfl, "", object->path, -1);
	}
	if (module && !dwfl_report_end(dwfl, NULL, NULL))
		dwarf = dwfl_module_getdwarf(module, &bias);
	if (!dwarf)
		return error_set(err, "cannot relocate its DWARF (%s); give the linked vmlinux",
				 dwfl_errmsg(-1));
	object->dwarf->handles[object->dwarf->handle_count++] = dwarf;
	return true;
}

static bool open_linked(struct object *object, struct error *err)
{
	struct dwarf_reader *reader = object->dwarf;
	const Elf_Data *info, *strings;
	const char *image;
	size_t size = 0;

	do {
		Dwarf *dwarf = dwarf_begin_elf(object->elf, DWARF_C_READ, NULL);

		if (!dwarf)
			return error_set(err, "its DWARF is corrupt (%s); build or copy it again",
					 dwarf_errmsg(-1));
		arena_defer(object->arena, release_dwarf, dwarf);
		reader->handles[reader->handle_count++] = dwarf;
		info = read_section(object->elf, ".debug_info");
	} while (info && reader->handle_count < MIN(jobs_limit(), MAX_SCANNERS) &&
		 reader->handle_count < info->d_size / BYTES_PER_SCANNER);

	strings = read_section(object->elf, ".debug_str");
	reader->strings_size = strings ? strings->d_size : 0;
	image = elf_rawfile(object->elf, &size);
	if (info && image && (uintptr_t)info->d_buf - (uintptr_t)image < size) {
		reader->clean = info->d_buf;
		reader->clean_size = info->d_size;
	}
	return true;
}

static const char *by_build_id(struct arena *arena, Elf *elf)
{
	struct buf path = { .arena = arena };
	const void *id;
	ssize_t length = dwelf_elf_gnu_build_id(elf, &id);

	buf_puts(&path, DEBUG_ROOT "/.build-id/");
	for (ssize_t i = 0; i < MIN(length, 64); i++)
		buf_printf(&path, "%02x%s", ((const unsigned char *)id)[i], i ? "" : "/");
	buf_puts(&path, ".debug");
	return length > 1 && fs_is_file(buf_str(&path)) ? buf_str(&path) : NULL;
}

static bool has_checksum(const char *path, GElf_Word wanted)
{
	SCRATCH(arena);
	Elf *elf = fs_is_file(path) ? open_elf(arena, path, NULL) : NULL;
	size_t size = 0;
	const char *image = elf ? elf_rawfile(elf, &size) : NULL;

	return image && crc32_z(0, (const Bytef *)image, size) == wanted;
}

static const char *by_debuglink(struct arena *arena, const char *path, const char *link,
				GElf_Word crc)
{
	const char *real = path_real(arena, path, NULL);
	const char *dir = path_dir(arena, real ? real : path);
	const char *const places[] = { dir, path_join(arena, dir, ".debug"),
				       arena_printf(arena, DEBUG_ROOT "%s", dir) };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const char *candidate = path_join(arena, places[i], path_base(link));

		if (has_checksum(candidate, crc))
			return candidate;
	}
	return NULL;
}

/* dwz moves the types that several files share to one more. */
static bool has_shared_types(const struct object *object, struct error *err)
{
	const Elf_Data *standard = read_section(object->elf, ".debug_sup");
	const Elf_Data *gnu = read_section(object->elf, ".gnu_debugaltlink");
	const size_t header = 3; /* a version, and whether this is the second file */

	if (standard && standard->d_size > header && !((const char *)standard->d_buf)[header - 1])
		return error_set(
			err,
			"some of its types are in %.*s, by way of .debug_sup, which libdw does not "
			"follow; give the file as it was before 'dwz -5'",
			(int)(standard->d_size - header), (const char *)standard->d_buf + header);
	return !gnu || dwarf_getalt(object->dwarf->handles[0]) ||
	       error_set(
		       err,
		       "some of its types are in %.*s, which is missing or of another build; put it there",
		       (int)gnu->d_size, (const char *)gnu->d_buf);
}

static bool read_dwarf(struct object *object, const GElf_Ehdr *header, struct error *err)
{
	bool relocatable = header->e_type == ET_REL;

	if (!readable_dwarf(object->elf, relocatable, err))
		return false;
	object->dwarf = arena_make(object->arena, struct dwarf_reader);
	object->dwarf->arena = object->arena;
	object->dwarf->abi = object->abi;
	object->dwarf->big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
	if (relocatable && !next_section(object->elf, NULL, ".debug_info.dwo"))
		return open_relocated(object, err) && has_shared_types(object, err);
	return open_linked(object, err) && has_shared_types(object, err);
}

bool read_elf(struct object *object, struct error *err)
{
	struct arena *arena = object->arena;
	const char *link = NULL, *separate = NULL;
	GElf_Ehdr header;
	GElf_Word crc = 0;

	object->elf = open_elf(arena, object->path, err);
	if (object->elf && !info_section(object->elf)) {
		link = dwelf_elf_gnu_debuglink(object->elf, &crc);
		separate = link ? by_debuglink(arena, object->path, link, crc) : NULL;
		separate = separate ? separate : by_build_id(arena, object->elf);
	}
	if (separate) {
		object->path = separate;
		object->elf = open_elf(arena, separate, err);
	}
	if (!object->elf)
		return false;
	if (!gelf_getehdr(object->elf, &header))
		return error_set(err, "its ELF header is corrupt; build or copy it again");
	object->abi =
		abi_of_machine(header.e_machine, header.e_ident[EI_CLASS] == ELFCLASS64 ? 64 : 32);
	if (info_section(object->elf))
		return read_dwarf(object, &header, err);
	if (read_section(object->elf, ".BTF"))
		return read_btf(object, read_section(object->elf, ".BTF"), err);
	if (link)
		return error_set(err,
				 "its debug info is in %s, which is missing or of another build; "
				 "give that file",
				 link);
	return error_set(err, "has no debug info, neither DWARF nor BTF; build with -g "
			      "(CONFIG_DEBUG_INFO_DWARF5), or give the unstripped file");
}
