// SPDX-License-Identifier: GPL-2.0-only
/* style_compatibles(): each compatible that the series brings needs a binding. */
#include "stages/style/style.h"

#include <regex.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"

#define BINDINGS "Documentation/devicetree/bindings/*"

static bool is_name_char(char c)
{
	return is_word_char(c) || (c && strchr("-+", c));
}

/* As in: pattern: "^acme,(a|b)[0-9]+-pmu$" */
static bool pattern_matches(struct arena *arena, const char *at, const char *name)
{
	const char *start = at + strspn(at, " \"'");
	const char *pattern = arena_strndup(arena, start, strcspn(start, "\"' \n"));
	bool matches = false;
	regex_t regex;

	/* One for any vendor's names, or for all of one's, selects a schema and documents nothing. */
	if (!strchr(pattern, ',') || !str_ends(pattern, "$") || strstr(pattern, ".*") ||
	    regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB) != 0)
		return false;
	matches = regexec(&regex, name, 0, NULL, 0) == 0;
	regfree(&regex);
	return matches;
}

static bool documents(const struct view *view, const char *path, const char *name)
{
	SCRATCH(scratch);
	char *text = view_read(scratch, view, path);
	char *examples = text ? strstr(text, "\nexamples:") : NULL;

	if (examples)
		*examples = '\0';
	if (!text || !strstr(text, arena_strndup(scratch, name, strcspn(name, ",") + 1)))
		return false;
	/* Its $id, and a $ref to it, have the name too, before ".yaml". */
	for (const char *at = text; (at = strstr(at, name)); at++)
		if ((at == text || !is_name_char(at[-1])) && !is_name_char(at[strlen(name)]) &&
		    !(at[strlen(name)] == '.' && is_word_char(at[strlen(name) + 1])))
			return true;
	for (const char *at = text; (at = strstr(at, "pattern:")); at++)
		if (pattern_matches(scratch, at + strlen("pattern:"), name))
			return true;
	return false;
}

static bool is_documented(struct style *style, const char *name)
{
	struct strv bindings = style_files(style, BINDINGS);

	vec_each(path, &bindings)
		if (documents(&style->view, *path, name))
			return true;
	return false;
}

/* The generic names, and those of PCI and USB devices, are documented in dtschema itself. */
static bool needs_binding(const char *name)
{
	return strchr(name, ',') && !str_starts_any(name, "pci", "usb") && path_is_plain(name);
}

static void check_file(struct style *style, const char *path, const char *old)
{
	struct arena *arena = style->arena;
	const char *text = view_read(arena, &style->view, path);
	struct strv lines = str_lines(arena, text ? text : "");
	bool in_list = false;

	for (size_t i = 0; i < lines.n; i++) {
		const char *word = word_find(lines.at[i], "compatible"), *at = lines.at[i], *end;

		if (word &&
		    word[strlen("compatible") + strspn(word + strlen("compatible"), " \t")] == '=')
			at = word;
		else if (!in_list)
			continue;
		/* A device tree lists several, up to its semicolon. C has one. */
		in_list = !path_is_code(path) && !strchr(at, ';');
		for (; (at = strchr(at, '"')) && (end = strchr(at + 1, '"'));
		     at = path_is_code(path) ? "" : end + 1) {
			const char *name = arena_strndup(arena, at + 1, (size_t)(end - at - 1));

			if (!needs_binding(name) ||
			    strstr(old, arena_printf(arena, "\"%s\"", name)) ||
			    is_documented(style, name))
				continue;
			style_add(
				style,
				(struct finding){
					"binding", SEVERITY_WARNING, path, (unsigned int)i + 1,
					.message = arena_printf(
						arena, "no binding documents the compatible \"%s\"",
						name),
					.cure = "Add it to a binding in Documentation/devicetree/bindings, in a patch of its own before this one.",
					.key = name });
		}
	}
}

void style_compatibles(struct style *style)
{
	struct strv files = style_touched(style, "*");
	struct buf old = { .arena = style->arena };

	vec_each(path, &style->setup->scope->touched) {
		const char *text = str_starts(*path, "Documentation/") ?
					   NULL :
					   view_read_base(style->arena, &style->view, *path);

		buf_puts(&old, text ? text : "");
	}
	vec_each(path, &files)
		if (path_is_code(*path) ||
		    (str_starts(*path, "arch/") && str_ends_any(*path, ".dts", ".dtsi", ".dtso")))
			check_file(style, *path, buf_str(&old));
}
