// SPDX-License-Identifier: GPL-2.0-only
#include "types/pahole.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/proc.h"
#include "base/str.h"
#include "base/tool.h"
#include "base/word.h"

#define TIMEOUT_SECONDS 900

/* A member, at any depth of the structs that pahole prints in line. */
struct pahole_row {
	const char *name, *text;
	const char *boundary; /* the last cacheline comment above it; may be NULL */
	uint64_t bit_offset, size, bits;
	bool outermost;
	size_t namesake; /* the index of an earlier row of this name, plus one; else 0 */
};

struct pahole_struct {
	struct pahole_struct *namesake;
	bool sized; /* pahole prints no size for a union */
	uint64_t size;
	VEC(struct pahole_row) rows;
	struct map last_row; /* by name: its index plus one */
};

struct pahole_output {
	struct map listings;
};

static void blank_attributes(char *text)
{
	while ((text = strstr(text, "__attribute__"))) {
		int depth = 0;

		for (bool last = false; *text && !last; *text++ = ' ') {
			depth += (*text == '(') - (*text == ')');
			last = *text == ')' && !depth;
		}
	}
}

/* The name in a declaration that ends at ";" or "{". NULL if it has none. */
static const char *declared_name(struct arena *arena, const char *line, uint64_t *bits)
{
	char *text = arena_strndup(arena, line, strcspn(line, ";{")), *start, *end;

	blank_attributes(text);
	/* An anonymous member whose type is a typedef. */
	if (str_ends(text, "(null)"))
		*strrchr(text, '(') = '\0';
	end = strchr(text, ':');
	*bits = end ? strtoull(end + 1, NULL, 10) : 0;
	start = strstr(text, "(*");
	end = start ? start + strcspn(start, "[)") : text + strcspn(text, "[:");
	return word_before(arena, text, end);
}

/* The comment is "OFFSET SIZE", or "OFFSET: BIT SIZE" for a bitfield. */
static bool parse_row(struct arena *arena, const char *line, struct pahole_row *row)
{
	const char *comment = strchr(line, ';');
	char *rest;

	comment = comment ? strstr(comment, "/*") : NULL;
	if (!comment)
		return false;
	row->bit_offset = strtoull(comment + 2, &rest, 10) * 8;
	if (rest == comment + 2)
		return false;
	if (*rest == ':')
		row->bit_offset += (uint64_t)strtoll(rest + 1, &rest, 10);
	row->size = strtoull(rest, NULL, 10);
	row->text = line + strspn(line, "\t");
	row->outermost = row->text == line + 1;
	row->name = declared_name(arena, line, &row->bits);
	return row->name != NULL;
}

static void file_under(struct arena *arena, struct pahole_output *output, const char *line,
		       struct pahole_struct *listing)
{
	uint64_t bits;
	const char *name = declared_name(arena, line, &bits);
	struct pahole_struct *copy = arena_make(arena, struct pahole_struct);

	if (!name || str_eq(name, "struct") || str_eq(name, "union"))
		return;
	*copy = *listing;
	copy->namesake = map_get(&output->listings, name);
	map_put(arena, &output->listings, name, copy);
}

static void add_row(struct arena *arena, struct pahole_struct *listing, struct pahole_row row)
{
	size_t *last = map_get(&listing->last_row, row.name);

	last = last ? last : arena_make(arena, size_t);
	row.namesake = *last;
	vec_push(arena, &listing->rows, row);
	*last = listing->rows.n;
	map_put(arena, &listing->last_row, row.name, last);
}

static const struct pahole_output *parse(struct arena *arena, const char *text)
{
	struct pahole_output *output = arena_make(arena, struct pahole_output);
	struct strv lines = str_lines(arena, text);
	const char *head = NULL, *boundary = NULL;
	struct pahole_struct listing = { 0 };

	vec_each(line, &lines) {
		const char *size = str_after(*line, "\t/* size: ");
		struct pahole_row row = { .boundary = boundary };

		if (is_word_char(**line) && str_ends(*line, "{")) {
			listing = (struct pahole_struct){ 0 };
			head = *line;
			boundary = NULL;
		} else if (head && **line == '}') {
			/* A typedef has its name at the end. */
			file_under(arena, output, head, &listing);
			file_under(arena, output, *line, &listing);
			head = NULL;
		} else if (size) {
			listing.sized = true;
			listing.size = strtoull(size, NULL, 10);
		} else if (strstr(*line, "/* --- cacheline")) {
			boundary = *line + strspn(*line, "\t");
		} else if (parse_row(arena, *line, &row)) {
			add_row(arena, &listing, row);
		}
	}
	return output;
}

/* pahole 1.30 exits with 1, and "Invalid argument", once -C has printed its last struct. */
static bool printed_all(struct arena *arena, const struct proc *proc, const struct strv *names)
{
	const struct pahole_output *output;

	if (!names || proc->status != 1)
		return false;
	output = parse(arena, proc->out);
	vec_each(name, names)
		if (!map_has(&output->listings, *name))
			return false;
	return true;
}

static const char *run(struct arena *arena, struct proc *proc, const struct strv *names,
		       struct error *err)
{
	if (!tool_find(arena, "pahole", err) ||
	    (!proc_check(arena, proc, err) && !printed_all(arena, proc, names)))
		return NULL;
	if (strchr(proc->out, '{'))
		return proc->out;
	return error_null(err, "pahole printed no struct%s%s; 'perfvet doctor' tests it",
			  *proc->err ? ": " : "", str_trim(arena, str_tail(proc->err, 1)));
}

const struct pahole_output *pahole_read(struct object *object, struct cache *cache,
					const struct strv *names, unsigned int line_size,
					struct error *err)
{
	SCRATCH(arena);
	struct proc proc = { .timeout = TIMEOUT_SECONDS };
	const struct pahole_output *output;
	struct hasher hasher;
	struct digest key;
	const char *text;

	strv_add(arena, &proc.argv, "pahole", "-F", object->dwarf ? "dwarf" : "btf", "-c",
		 arena_printf(arena, "%u", line_size));
	if (names)
		strv_add(arena, &proc.argv, "-C", strv_join(arena, names, ","));
	else
		strv_add(arena, &proc.argv, "--show_private_classes", "--anon_include");
	if (object->btf_base)
		strv_add(arena, &proc.argv, "--btf_base", object->btf_base);
	hasher_init(&hasher, "pahole");
	hasher_str(&hasher, object->id ? object->id->hex : NULL);
	hasher_strv(&hasher, &proc.argv);
	tool_hash(&hasher, "pahole");
	key = hasher_finish(&hasher);
	if (map_has(&object->pahole_outputs, key.hex))
		return map_get(&object->pahole_outputs, key.hex);

	text = cache && object->id ? cache_get(arena, cache, &key, NULL) : NULL;
	if (!text) {
		strv_add(arena, &proc.argv, "--", object->path);
		/* pahole would look for debug info on the network. */
		strv_push(arena, &proc.env, "DEBUGINFOD_URLS");
		text = run(arena, &proc, names, err);
		if (!text)
			return NULL;
		if (cache && object->id)
			cache_put(cache, &key, text, strlen(text));
	}
	output = parse(object->arena, text);
	map_put(object->arena, &object->pahole_outputs, key.hex, output);
	return output;
}

static bool row_agrees(const struct pahole_row *row, const struct flat_member *field)
{
	const struct member *member = field->member;

	/* pahole shows a bitfield that fills its type as either. */
	return row->bit_offset == field->bit_offset &&
	       (row->bits ? row->bits : row->size * 8) == member_bits(member);
}

/* With clang's DWARF an anonymous union is printed twice, once with wrong offsets: any row will do. */
static const struct pahole_row *find_row(const struct pahole_struct *listing, const char *name,
					 const struct flat_member *field, struct error *err)
{
	const size_t *last = map_get(&listing->last_row, name);

	error_set(err, "it has no member %s", name);
	for (size_t at = last ? *last : 0; at; at = listing->rows.at[at - 1].namesake) {
		const struct pahole_row *row = &listing->rows.at[at - 1];

		if (row_agrees(row, field))
			return row;
		error_set(err,
			  "it has %s at byte %" PRIu64 " with %" PRIu64
			  " bytes, and perfvet at %" PRIu64 " with %" PRIu64,
			  name, row->bit_offset / 8, row->size, field->bit_offset / 8,
			  field->member->type->size);
	}
	return NULL;
}

/* With -fms-extensions an anonymous member can be a tag or a typedef, and pahole prints only that. */
static const char *printed_name(const struct member *member)
{
	const char *blank = strrchr(member->spelling, ' ');

	if (member->name || !member->type->name)
		return member->name;
	return blank ? blank + 1 : member->spelling;
}

static const struct pahole_row *extra_row(const struct pahole_struct *listing,
					  const struct type *type)
{
	SCRATCH(arena);
	struct map names = { 0 };

	vec_each(member, &type->members)
		if (printed_name(member))
			map_put(arena, &names, printed_name(member), NULL);
	vec_each(row, &listing->rows)
		if (row->outermost && !map_has(&names, row->name))
			return row;
	return NULL;
}

static bool members_agree(const struct pahole_output *output, const struct pahole_struct *listing,
			  const struct type *type, uint64_t base, struct error *err)
{
	vec_each(member, &type->members) {
		const struct type *inner = member->type;
		struct flat_member field = { member, .bit_offset = base + member->bit_offset };

		if (printed_name(member) && !find_row(listing, printed_name(member), &field, err))
			return false;
		if (!type_has_members(inner))
			continue;
		/* A struct without any name can be checked only here, where it is printed in line. */
		if (!inner->name && !members_agree(output, listing, inner, field.bit_offset, err))
			return false;
		if (inner->name && !member->name &&
		    !pahole_agrees(NULL, output, inner, NULL, NULL, err))
			return false;
	}
	return true;
}

static bool listing_agrees(const struct pahole_output *output, const struct pahole_struct *listing,
			   const struct type *type, struct error *err)
{
	const struct pahole_row *extra;

	if (!listing->sized && type->kind == TYPE_STRUCT)
		return error_set(err, "it prints no size");
	if (listing->sized && listing->size != type->size)
		return error_set(err, "it has %" PRIu64 " bytes, and perfvet %" PRIu64,
				 listing->size, type->size);
	if (!members_agree(output, listing, type, 0, err))
		return false;
	extra = extra_row(listing, type);
	return !extra || error_set(err, "it has a member %s, and perfvet has none", extra->name);
}

static void quote(struct arena *arena, const struct pahole_struct *listing, const struct type *type,
		  const struct strv *marked, struct strv *lines)
{
	struct flat_members fields = type_fields(arena, type);
	const char *boundary = NULL;
	struct map wanted = { 0 };

	vec_each(name, marked)
		map_put(arena, &wanted, *name, NULL);
	vec_each(field, &fields) {
		const struct pahole_row *row =
			map_has(&wanted, field->member->name) ?
				find_row(listing, field->member->name, field, NULL) :
				NULL;

		if (!row)
			continue;
		if (row->boundary && row->boundary != boundary)
			strv_push(arena, lines, row->boundary);
		boundary = row->boundary;
		strv_push(arena, lines, row->text);
	}
}

bool pahole_agrees(struct arena *arena, const struct pahole_output *output, const struct type *type,
		   const struct strv *marked, struct strv *lines, struct error *err)
{
	error_set(err, "it does not print it");
	for (const struct pahole_struct *listing = map_get(&output->listings, type->name); listing;
	     listing = listing->namesake) {
		if (!listing_agrees(output, listing, type, err))
			continue;
		if (marked)
			quote(arena, listing, type, marked, lines);
		return true;
	}
	return error_prefix(err, "pahole disagrees on %s %s", type_keyword(type), type->name);
}
