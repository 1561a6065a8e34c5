// SPDX-License-Identifier: GPL-2.0-only
#include "tree/dotconfig.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"

#define PREFIX "CONFIG_"
#define BLANKS " \t"
#define DIGITS "0123456789"

struct config_setting {
	const char *symbol; /* NULL if the line sets none */
	const char *value;
};

/* The closing quote of the string at @text, or NULL. */
static const char *string_end(const char *text)
{
	for (text++; *text != '"'; text++) {
		text += *text == '\\';
		if (!*text)
			return NULL;
	}
	return text;
}

static bool consists_of(const char *text, const char *characters)
{
	return *text && !text[strspn(text, characters)];
}

/* As sym_string_valid() has it: an int has no leading zero, and a hex needs no 0x. */
static const char *number_of(struct arena *arena, const char *word)
{
	const char *digits = word + (*word == '-');

	if (consists_of(digits, DIGITS) && (*digits != '0' || !digits[1]))
		return word;
	digits = str_starts_any(word, "0x", "0X") ? word + 2 : word;
	return consists_of(digits, DIGITS "abcdefABCDEF") ? arena_printf(arena, "0x%s", digits) :
							    NULL;
}

/* The value at @text as Kconfig writes it, or NULL. */
static const char *read_value(struct arena *arena, const char *text)
{
	const char *end = *text == '"' ? string_end(text) : NULL, *word, *rest;
	size_t length = end ? (size_t)(end + 1 - text) : strcspn(text, BLANKS "#");
	bool commented;

	word = arena_strndup(arena, text, length);
	rest = text + length + strspn(text + length, BLANKS);
	commented = !*rest || *rest == '#';
	/* Kconfig skips what follows a string or a tristate; a second setting would be lost there. */
	if (!commented && strstr(rest, PREFIX))
		return NULL;
	if (end)
		return word;
	if (str_is_any(word, "y", "yes", "m", "mod", "module", "n", "no"))
		return arena_strndup(arena, word, 1);
	if (!commented)
		return NULL;
	/* The Kconfig of Linux 6.1 writes no value for a number that has no default. */
	return *word ? number_of(arena, word) : word;
}

static bool read_line(struct arena *arena, const char *line, struct config_setting *setting,
		      struct error *err)
{
	const char *text = str_trim(arena, line);
	const char *name = str_starts(text, "# ") ? text + 2 : text;
	const char *rest = name + word_length(name);
	bool named = str_starts(name, PREFIX) && rest > name + strlen(PREFIX);
	bool unsets = named && name > text && str_eq(rest, " is not set");

	*setting = (struct config_setting){ 0 };
	if (!unsets && (*text == '#' || !(strchr(text, '=') || strstr(text, PREFIX))))
		return true;
	if (*line != *text)
		return error_set(err, "Kconfig ignores an indented line; remove the indent");
	if (!unsets && (!named || *rest != '='))
		return error_set(err,
				 "Kconfig ignores '%.80s'; write CONFIG_NAME=VALUE, or "
				 "'# CONFIG_NAME is not set'",
				 text);
	setting->value = unsets ? "n" : read_value(arena, rest + 1);
	if (!setting->value)
		return error_set(
			err,
			"the value in '%.80s' is not y, m, n, a number or a string in double "
			"quotes; write one of those, right after the '='",
			text);
	setting->symbol = arena_strndup(arena, name, (size_t)(rest - name));
	return true;
}

bool dotconfig_check(const char *line, struct error *err)
{
	SCRATCH(scratch);
	struct config_setting setting;

	return read_line(scratch, line, &setting, err);
}

char *dotconfig_read(struct arena *arena, const char *path, struct error *err)
{
	SCRATCH(scratch);
	const char *text = fs_read_text(scratch, path, "a config", err);
	struct strv lines = str_lines(scratch, text ? text : "");
	struct buf out = { .arena = arena };

	if (!text)
		return NULL;
	for (size_t i = 0; i < lines.n; i++) {
		struct config_setting setting;

		if (!read_line(scratch, lines.at[i], &setting, err))
			return error_prefix_null(err, "%s:%zu", path, i + 1);
		if (!setting.symbol)
			continue;
		if (str_eq(setting.value, "n"))
			buf_printf(&out, "# %s is not set\n", setting.symbol);
		else
			buf_printf(&out, "%s=%s\n", setting.symbol, setting.value);
	}
	if (!out.length)
		return error_null(err, "%s sets no CONFIG_ symbol; give the kernel's .config",
				  path);
	return buf_str(&out);
}

struct map dotconfig_parse(struct arena *arena, const char *text)
{
	struct strv lines = str_split(arena, str_skip_bom(text), "\r\n");
	struct config_setting setting;
	struct map config = { 0 };

	vec_each(line, &lines) {
		if (!read_line(arena, *line, &setting, NULL) || !setting.symbol ||
		    (!*setting.value && map_has(&config, setting.symbol)))
			continue;
		map_put(arena, &config, setting.symbol,
			str_eq(setting.value, "n") ? NULL : setting.value);
	}
	return config;
}

bool dotconfig_builtin(const struct map *config, const char *symbol)
{
	return str_eq(map_get(config, symbol), "y");
}

const char *dotconfig_unquote(struct arena *arena, const char *value)
{
	const char *end = *value == '"' ? string_end(value) : NULL;
	struct buf text = { .arena = arena };

	if (!end)
		return value;
	for (value++; value < end; value++) {
		value += *value == '\\';
		buf_putc(&text, *value);
	}
	return buf_str(&text);
}
