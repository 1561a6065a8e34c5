// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/description.h"

#include <stdio.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "stages/boot/mock/tables.h"

#define USUAL_RESOURCES 4
/* Of all resources together. DEBUG_OBJECTS takes long over each page that is unmapped. */
#define USUAL_SIZE (16U << 20)
#define USUAL_INTERRUPTS 8
#define BLANKS " \t"

struct description_line {
	struct arena *arena;
	struct description *description;
	struct strv words; /* after the first, and before the text */
	const char *text; /* what stood in quotes, or NULL */
	struct error *err;
};

/* The first of a job's list that starts with an empty name or address; NULL if there is none. */
#define FREE_ENTRY(list) free_entry(list, ARRAY_SIZE(list), sizeof((list)[0]))

static void *free_entry(void *list, size_t count, size_t size)
{
	for (size_t i = 0; i < count; i++)
		if (memcmp((char *)list + i * size, &(uint32_t){ 0 }, sizeof(uint32_t)) == 0)
			return (char *)list + i * size;
	return NULL;
}

static bool is_full(const struct description_line *line)
{
	return error_set(line->err, "there are too many lines of this kind; drop some");
}

static bool read_number(const struct description_line *line, const char *word, uint64_t max,
			uint64_t *value)
{
	return (str_to_u64(word, value) && *value <= max) ||
	       error_set(line->err,
			 "'%s' is no number from 0 to %#llx; write it in decimal, or with 0x", word,
			 (unsigned long long)max);
}

static bool read_name(const struct description_line *line, const char *word, char *name)
{
	if (!name)
		return is_full(line);
	return snprintf(name, MOCK_NAME_SIZE, "%s", word) < MOCK_NAME_SIZE ||
	       error_set(line->err, "'%s' is too long; the most is %d bytes", word,
			 MOCK_NAME_SIZE - 1);
}

static uint32_t usual_size(uint32_t count)
{
	uint32_t size = USUAL_SIZE;

	while (size * count > USUAL_SIZE)
		size /= 2;
	return size;
}

static bool set_resources(const struct description_line *line)
{
	struct mock_job *job = &line->description->job;
	uint64_t count, size = 0;

	if (!read_number(line, line->words.at[0], MOCK_RESOURCES, &count) ||
	    (line->words.n > 1 && !read_number(line, line->words.at[1], MOCK_STRIDE, &size)))
		return false;
	job->resources = (uint32_t)count;
	job->resource_size = size ? (uint32_t)size : usual_size(job->resources);
	return true;
}

static bool set_interrupts(const struct description_line *line)
{
	uint64_t count = 0;
	bool valid = read_number(line, line->words.at[0], MOCK_IRQS, &count);

	line->description->job.interrupts = line->description->job.irq_count = (uint32_t)count;
	return valid;
}

/* "0x10", "2:0x10" or "config:0x10" */
static bool read_address(const struct description_line *line, uint64_t *address)
{
	char *rest = arena_strdup(line->arena, line->words.at[0]);
	const char *space = strchr(rest, ':') ? strsep(&rest, ":") : "0";
	bool config = str_eq(space, "config");
	uint64_t index = 0;

	if ((!config && !read_number(line, space, MOCK_RESOURCES - 1, &index)) ||
	    !read_number(line, rest, (config ? MOCK_CONFIG_SIZE : MOCK_STRIDE) - 1, address))
		return false;
	*address += config ? MOCK_CONFIG : MOCK_RESOURCE(index);
	return *address % 4 == 0 ||
	       error_set(line->err, "%s is no multiple of 4; give the whole 32-bit register", rest);
}

static bool add_words(const struct description_line *line, unsigned int count)
{
	uint64_t address, value;

	if (!read_address(line, &address) ||
	    !read_number(line, line->words.at[1], count == 1 ? UINT32_MAX : UINT64_MAX, &value))
		return false;
	for (unsigned int i = 0; i < count; i++) {
		struct mock_constant *word = FREE_ENTRY(line->description->job.constants);

		if (!word)
			return is_full(line);
		*word = (struct mock_constant){ (uint32_t)address + 4 * i,
						(uint32_t)(value >> 32 * i) };
	}
	return true;
}

static bool add_register(const struct description_line *line)
{
	return add_words(line, 1);
}

static bool add_register64(const struct description_line *line)
{
	return add_words(line, 2);
}

static bool add_property(const struct description_line *line)
{
	struct mock_property *property = FREE_ENTRY(line->description->job.properties);

	if (!property)
		return is_full(line);
	property->absent = line->words.n == 2 && str_eq(line->words.at[1], "absent");
	for (size_t i = 1; !property->absent && i < line->words.n; i++) {
		uint64_t value;

		if (!read_number(line, line->words.at[i], UINT64_MAX, &value))
			return false;
		property->values[property->count++] = value;
	}
	return read_name(line, line->words.at[0], property->name) &&
	       read_name(line, line->text ? line->text : "", property->text);
}

static bool add_child(const struct description_line *line)
{
	return read_name(line, line->words.at[0], FREE_ENTRY(line->description->job.children));
}

static bool add_term(const struct description_line *line)
{
	struct mock_term *term = FREE_ENTRY(line->description->job.terms);
	uint64_t value;

	if (!term)
		return is_full(line);
	if (!read_number(line, line->words.at[1], UINT64_MAX, &value))
		return false;
	term->value = value;
	return read_name(line, line->words.at[0], term->name);
}

static bool set_platform_data(const struct description_line *line)
{
	line->description->job.platform_data = true;
	return true;
}

static bool set_pci_function(const struct description_line *line)
{
	line->description->job.own_device = true;
	return true;
}

static bool add_skip(const struct description_line *line)
{
	const char *what = line->words.at[0];
	struct strv known = scenario_names(line->arena);
	const struct check_row *check;

	for (size_t i = 0; (check = check_at(i)); i++)
		strv_push(line->arena, &known, check->name);
	strv_push(line->arena, &known, SKIP_ALL);
	if (!line->text || !*str_trim(line->arena, line->text))
		return error_set(line->err, "give the reason too, in double quotes");
	if (line->words.n == 2 ? !str_eq(what, "id") : !strv_has(&known, what))
		return error_set(line->err, "'%s' cannot be skipped; write 'id GLOB', or one of %s",
				 strv_join(line->arena, &line->words, " "),
				 strv_join(line->arena, &known, ", "));
	map_put(line->arena, &line->description->skips, strv_join(line->arena, &line->words, " "),
		line->text);
	return line->words.n == 1 ||
	       read_name(line, line->words.at[1], FREE_ENTRY(line->description->job.skipped_ids));
}

static const struct {
	const char *word, *usage;
	size_t min_words, max_words;
	bool takes_text;
	bool (*read)(const struct description_line *line);
} statements[] = {
	{ "resources", " COUNT [SIZE]", 1, 2, false, set_resources },
	{ "interrupts", " COUNT", 1, 1, false, set_interrupts },
	{ "register", " [RESOURCE:]OFFSET VALUE", 2, 2, false, add_register },
	{ "register64", " [RESOURCE:]OFFSET VALUE", 2, 2, false, add_register64 },
	{ "property", " NAME [NUMBER...|\"TEXT\"|absent]", 1, 1 + MOCK_VALUES, true, add_property },
	{ "child", " ACPI_ID", 1, 1, false, add_child },
	{ "term", " NAME VALUE", 2, 2, false, add_term },
	{ "platform-data", "", 0, 0, false, set_platform_data },
	{ "pci-function", "", 0, 0, false, set_pci_function },
	{ "skip", " WHAT \"REASON\"", 1, 2, true, add_skip },
};

/* WORD... ["TEXT"] [# COMMENT] */
static bool split_line(struct description_line *line, const char *source)
{
	const char *end = source + strcspn(source, "\"#"), *rest;

	line->words = str_split(line->arena,
				arena_strndup(line->arena, source, (size_t)(end - source)), BLANKS);
	if (*end != '"')
		return true;
	rest = strchr(end + 1, '"');
	if (!rest)
		return error_set(line->err, "the quote is not closed; end it on this line");
	line->text = arena_strndup(line->arena, end + 1, (size_t)(rest - end - 1));
	rest += 1 + strspn(rest + 1, BLANKS);
	return !*rest || *rest == '#' ||
	       error_set(line->err, "'%s' follows the quotes; put it in them, or after a #", rest);
}

static bool read_line(struct description_line *line, const char *source)
{
	struct strv known = { 0 };
	const char *word;

	if (!split_line(line, source))
		return false;
	if (!line->words.n && !line->text)
		return true;
	word = line->words.n ? line->words.at[0] : "\"";
	for (size_t i = 0; i < ARRAY_SIZE(statements); i++) {
		strv_push(line->arena, &known, statements[i].word);
		if (!str_eq(word, statements[i].word))
			continue;
		line->words = (struct strv){ line->words.at + 1, .n = line->words.n - 1 };
		if (line->words.n >= statements[i].min_words &&
		    line->words.n <= statements[i].max_words &&
		    (!line->text || statements[i].takes_text))
			return statements[i].read(line);
		return error_set(line->err, "write '%s%s'", word, statements[i].usage);
	}
	return error_set(line->err, "a line cannot start with '%s'; write one of %s", word,
			 strv_join(line->arena, &known, ", "));
}

struct description *description_parse(struct arena *arena, const char *path, const char *text,
				      struct error *err)
{
	struct description *description = arena_make(arena, struct description);
	struct strv lines = str_lines(arena, text);

	description->path = path;
	description->job.resources = USUAL_RESOURCES;
	description->job.resource_size = usual_size(USUAL_RESOURCES);
	description->job.interrupts = USUAL_INTERRUPTS;
	description->job.irq_count = 1;
	for (size_t i = 0; i < lines.n; i++)
		if (!read_line(&(struct description_line){ arena, description, .err = err },
			       lines.at[i]))
			return error_prefix_null(err, "%s:%zu", path, i + 1);
	return description;
}

struct description *description_load(struct arena *arena, const char *path, struct error *err)
{
	const char *text = path ? fs_read_text(arena, path, "a device description", err) : "";

	return text ? description_parse(arena, path, text, err) : NULL;
}
