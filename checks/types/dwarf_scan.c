// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds definitions by name. A vmlinux repeats a header's struct in thousands of units, so the
 * threads visit only file-scope entries, and sort what they find by a cheap fingerprint. Only a
 * few of each kind are then read in full.
 */
#include <dwarf.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/str.h"
#include "types/dwarf_skip.h"

/*
 * Entries with one fingerprint can still differ in a nested type. Up to FEW_COPIES of them are all
 * read, as they may be private structs of several C files. More are taken to come from one header.
 */
#define FEW_COPIES 8
#define DROP_EVERY ((size_t)8 << 20)

/* The entries that have one name and one fingerprint. */
struct die_group {
	const char *name;
	size_t unit, copies;
	bool by_typedef;
	Dwarf_Die dies[FEW_COPIES];
};

struct dwarf_scanner {
	struct arena *arena;
	const struct dwarf_reader *reader;
	size_t index, unit;
	const struct map *wanted; /* NULL for every tag */
	bool inner; /* it looks into functions, namespaces and classes too */
	struct skipper skipper;
	struct map groups; /* by name and fingerprint */
	struct map declared;
	bool nests; /* the unit is C++, where a struct can be declared in another */
	bool saw_types, reduced;
	size_t dropped;
	const char *failure;
	pthread_t thread;
	bool threaded;
};

static const char *text_of(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_attr(die, name, &attribute) ? dwarf_formstring(&attribute) : NULL;
}

static int mix_attribute(Dwarf_Attribute *attribute, void *context)
{
	uint64_t *hash = context;
	Dwarf_Word value = 0;

	switch (attribute->code) {
	case DW_AT_name:
		for (const char *c = dwarf_formstring(attribute); c && *c; c++)
			value = value * 31 + (unsigned char)*c;
		break;
	case DW_AT_byte_size:
	case DW_AT_alignment:
	case DW_AT_decl_line:
	case DW_AT_data_member_location:
	case DW_AT_data_bit_offset:
	case DW_AT_bit_offset:
	case DW_AT_bit_size:
		dwarf_formudata(attribute, &value);
		break;
	default:
		return DWARF_CB_OK;
	}
	*hash = (*hash ^ value) * UINT64_C(0x9e3779b97f4a7c15) + attribute->code;
	return DWARF_CB_OK;
}

static uint64_t fingerprint(Dwarf_Die *die)
{
	uint64_t hash = 0;
	Dwarf_Die child;

	dwarf_getattrs(die, mix_attribute, &hash, 0);
	for (int end = dwarf_child(die, &child); !end; end = dwarf_siblingof(&child, &child))
		dwarf_getattrs(&child, mix_attribute, &hash, 0);
	return hash;
}

static bool is_aggregate(int tag)
{
	return tag == DW_TAG_structure_type || tag == DW_TAG_union_type || tag == DW_TAG_class_type;
}

static void add_copy(struct die_group *group, const Dwarf_Die *die)
{
	if (group->copies < FEW_COPIES)
		group->dies[group->copies] = *die;
	group->copies++;
}

static void consider(struct dwarf_scanner *scanner, Dwarf_Die *die, const char *name,
		     bool by_typedef)
{
	struct die_group *group;
	Dwarf_Die body = *die;
	char key[512];

	if (by_typedef &&
	    (!scanner->wanted || dwarf_peel_type(die, &body) || !is_aggregate(dwarf_tag(&body))))
		return;
	if (dwarf_hasattr(&body, DW_AT_declaration) && !dwarf_hasattr(&body, DW_AT_signature)) {
		map_put(scanner->arena, &scanner->declared, name, NULL);
		return;
	}
	snprintf(key, sizeof(key), "%d %" PRIx64 " %s", by_typedef, fingerprint(&body), name);
	group = map_get(&scanner->groups, key);
	if (!group) {
		group = arena_make(scanner->arena, struct die_group);
		*group = (struct die_group){ name, scanner->unit, .by_typedef = by_typedef };
		map_put(scanner->arena, &scanner->groups, key, group);
	}
	add_copy(group, die);
}

static void corrupt(struct dwarf_scanner *scanner)
{
	scanner->failure =
		arena_printf(scanner->arena, "its DWARF is corrupt (%s); build or copy it again",
			     dwarf_errmsg(-1));
}

/* Whether @die has a name that is wanted. */
static bool scan_entry(struct dwarf_scanner *scanner, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);
	const char *name;

	scanner->saw_types |= is_aggregate(tag) || tag == DW_TAG_base_type;
	if (!is_aggregate(tag) && tag != DW_TAG_typedef)
		return false;
	name = text_of(die, DW_AT_name);
	if (!name && dwarf_hasattr(die, DW_AT_name))
		corrupt(scanner);
	if (!name || (scanner->wanted && !map_has(scanner->wanted, name)))
		return false;
	consider(scanner, die, name, tag == DW_TAG_typedef);
	return true;
}

static void scan_scope(struct dwarf_scanner *scanner, Dwarf_Die *scope, unsigned int depth)
{
	Dwarf_Die die;
	int end;

	for (end = dwarf_child(scope, &die); !end; end = dwarf_siblingof(&die, &die)) {
		int tag = dwarf_tag(&die);

		scan_entry(scanner, &die);
		if (depth < TYPE_MAX_DEPTH &&
		    (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
		     tag == DW_TAG_namespace || (is_aggregate(tag) && scanner->nests)))
			scan_scope(scanner, &die, depth + 1);
	}
	if (end < 0)
		corrupt(scanner);
}

/* As -g1 leaves a unit of C: with code or variables, and no type for any. */
static bool lacks_types(Dwarf_Die *unit)
{
	Dwarf_Die die;
	int end = dwarf_child(unit, &die);
	bool has_content = !end || dwarf_hasattr(unit, DW_AT_low_pc);

	for (; !end; end = dwarf_siblingof(&die, &die))
		if ((dwarf_tag(&die) != DW_TAG_subprogram && dwarf_tag(&die) != DW_TAG_variable) ||
		    dwarf_hasattr_integrate(&die, DW_AT_type) ||
		    dwarf_hasattr_integrate(&die, DW_AT_prototyped))
			return false;
	return has_content && dwarf_srclang(unit) != DW_LANG_Mips_Assembler;
}

static void scan_unit(struct dwarf_scanner *scanner, Dwarf_Die *unit)
{
	const char *producer = text_of(unit, DW_AT_producer);
	bool wanted = false;
	Dwarf_Die die;
	int end;

	scanner->reduced |= producer && strstr(producer, "-femit-struct-debug-");
	scanner->nests = dwarf_srclang(unit) == DW_LANG_C_plus_plus ||
			 dwarf_srclang(unit) == DW_LANG_C_plus_plus_11 ||
			 dwarf_srclang(unit) == DW_LANG_C_plus_plus_14;
	if (scanner->inner) {
		scanner->reduced |= lacks_types(unit);
		scan_scope(scanner, unit, 0);
		return;
	}
	skipper_enter(&scanner->skipper, scanner->reader, unit);
	for (end = dwarf_child(unit, &die); !end;
	     end = skipper_next(&scanner->skipper, &die, wanted))
		wanted = scan_entry(scanner, &die);
	if (end < 0)
		corrupt(scanner);
}

/* Unmaps what lies behind @position, so that memory does not grow with the file. */
static void drop_pages(struct dwarf_scanner *scanner, const char *position)
{
	const struct dwarf_reader *reader = scanner->reader;
	size_t offset = (uintptr_t)position - (uintptr_t)reader->clean;
	size_t page = (size_t)getpagesize();
	const char *from;

	if (offset >= reader->clean_size || offset < scanner->dropped + DROP_EVERY)
		return;
	from = reader->clean + scanner->dropped;
	from += -(uintptr_t)from % page;
	madvise((void *)from, (size_t)(position - from) / page * page, MADV_DONTNEED);
	scanner->dropped = offset;
}

static void scan_units(struct dwarf_scanner *scanner, Dwarf *dwarf)
{
	Dwarf_CU *unit = NULL;
	int end = 0;

	while (!scanner->failure) {
		Dwarf_Die die, split;
		uint8_t kind;

		end = dwarf_get_units(dwarf, unit, &unit, NULL, &kind, &die, NULL);
		if (end)
			break;
		if (scanner->unit++ % scanner->reader->handle_count != scanner->index)
			continue;
		drop_pages(scanner, die.addr);
		if (!die.addr)
			scanner->failure = "its DWARF has a unit of an unknown version or kind; "
					   "build with -gdwarf-5 or -gdwarf-4";
		else if (kind != DW_UT_skeleton)
			scan_unit(scanner, &die);
		else if (!dwarf_cu_info(unit, NULL, NULL, NULL, &split, NULL, NULL, NULL) &&
			 split.addr)
			scan_unit(scanner, &split);
		else
			scanner->failure =
				"was built with -gsplit-dwarf (CONFIG_DEBUG_INFO_SPLIT), "
				"and a .dwo file is missing; build without it";
	}
	if (end < 0)
		corrupt(scanner);
}

static void *scan(void *context)
{
	struct dwarf_scanner *scanner = context;
	Dwarf *dwarf = scanner->reader->handles[scanner->index];
	Dwarf *shared = dwarf_getalt(dwarf); /* what dwz moved out of the file */

	scan_units(scanner, dwarf);
	if (shared)
		scan_units(scanner, shared);
	return NULL;
}

static void merge(struct dwarf_scanner *into, const struct dwarf_scanner *from)
{
	vec_each(entry, &from->groups.entries) {
		struct die_group *ours = map_get(&into->groups, entry->key);
		struct die_group *theirs = entry->value;

		if (ours && ours->unit > theirs->unit) {
			theirs = ours;
			ours = entry->value;
		}
		for (size_t i = 0; ours && i < theirs->copies && i < FEW_COPIES; i++)
			add_copy(ours, &theirs->dies[i]);
		map_put(into->arena, &into->groups, entry->key, ours ? ours : theirs);
	}
	vec_each(entry, &from->declared.entries)
		map_put(into->arena, &into->declared, entry->key, NULL);
	into->saw_types |= from->saw_types;
	into->reduced |= from->reduced;
	if (!into->failure)
		into->failure = from->failure;
}

/* Tags before typedefs, then in the order of the file, however many threads ran. */
static int by_precedence(const void *left, const void *right)
{
	const struct map_entry *first = left, *second = right;
	const struct die_group *a = first->value, *b = second->value;

	if (a->by_typedef != b->by_typedef)
		return a->by_typedef - b->by_typedef;
	if (a->unit != b->unit)
		return a->unit < b->unit ? -1 : 1;
	return strcmp(first->key, second->key);
}

static void read_group(struct dwarf_reader *reader, struct die_group *group,
		       struct definitions *definitions)
{
	size_t count = group->copies > FEW_COPIES ? 1 : group->copies;

	for (size_t i = 0; i < count; i++) {
		struct error err;
		const struct type *type = read_dwarf_type(reader, &group->dies[i], &err);

		if (type && type_has_members(type))
			definitions_add(reader->arena, definitions, type);
		else if (!type)
			definitions->unreadable = arena_strdup(reader->arena, err.text);
	}
}

static void read_groups(struct dwarf_reader *reader, struct dwarf_scanner *all, struct map *found)
{
	struct map tagged = { 0 };

	if (all->groups.entries.n)
		qsort(all->groups.entries.at, all->groups.entries.n, sizeof(struct map_entry),
		      by_precedence);
	vec_each(entry, &all->groups.entries) {
		struct die_group *group = entry->value;

		if (!group->by_typedef)
			map_put(all->arena, &tagged, group->name, NULL);
		else if (map_has(&tagged, group->name))
			continue;
		read_group(reader, group, definitions_of(reader->arena, found, group->name));
	}
	vec_each(entry, &found->entries) {
		struct definitions *definitions = entry->value;

		if (definitions->types.n || definitions->unreadable)
			continue;
		if (all->reduced)
			definitions->unreadable =
				"the debug info is reduced (CONFIG_DEBUG_INFO_REDUCED, "
				"-femit-struct-debug-baseonly, -g1); build without that";
		else if (map_has(&all->declared, entry->key))
			definitions->unreadable =
				"it is only declared here, as with CONFIG_DEBUG_INFO_REDUCED; give "
				"an object with full debug info that uses its members";
	}
}

static void release_arena(void *arena)
{
	arena_free(arena);
}

static bool scan_file(struct dwarf_reader *reader, bool by_name, bool inner, struct map *found,
		      struct error *err)
{
	SCRATCH(scratch);
	struct dwarf_scanner *scanners =
		arena_array(scratch, reader->handle_count, sizeof(*scanners));

	for (size_t i = 0; i < reader->handle_count; i++) {
		struct dwarf_scanner *scanner = &scanners[i];

		*scanner =
			(struct dwarf_scanner){ arena_new(), reader, i,
						.wanted = by_name ? found : NULL, .inner = inner };
		arena_defer(scratch, release_arena, scanner->arena);
		skipper_init(scanner->arena, &scanner->skipper, reader);
		scanner->threaded = i && !pthread_create(&scanner->thread, NULL, scan, scanner);
	}
	for (size_t i = 0; i < reader->handle_count; i++) {
		if (scanners[i].threaded)
			pthread_join(scanners[i].thread, NULL);
		else
			scan(&scanners[i]);
		if (i)
			merge(scanners, &scanners[i]);
	}
	if (scanners->failure)
		return error_set(err, "%s", scanners->failure);
	if (!scanners->saw_types)
		return error_set(err, "its DWARF describes no types, as with -g1; build with -g");
	read_groups(reader, scanners, found);
	return true;
}

/* A name is missing only if no function, namespace or class has it either. That search is slower. */
bool find_in_dwarf(struct dwarf_reader *reader, const struct strv *names, struct map *found,
		   struct error *err)
{
	struct map missing = { 0 };

	if (!scan_file(reader, names != NULL, false, found, err))
		return false;
	vec_each(entry, &found->entries) {
		const struct definitions *definitions = entry->value;

		if (!definitions->types.n && !definitions->unreadable)
			map_put(reader->arena, &missing, entry->key, definitions);
	}
	return !missing.entries.n || scan_file(reader, true, true, &missing, err);
}
