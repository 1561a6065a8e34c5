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

/* In YAML a name counts as a value, and not in a title, a description, a comment or an $id. */
static bool is_value(struct arena *arena, const char *text, const char *at, const char *name)
{
	const char *start = at, *after = at + strlen(name), *before;

	while (start > text && start[-1] != '\n')
		start--;
	before = str_trim(arena, arena_strndup(arena, start, (size_t)(at - start)));
	after += strspn(after, "\"' \t\r");
	return !strchr(before, '#') && strchr("\n#,]}", *after) &&
	       (str_ends_any(before, "-", "const:", "[", ",", "\"", "'") || !*before);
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
	for (const char *at = text; (at = strstr(at, name)); at++)
		if ((at == text || !is_name_char(at[-1])) && !is_name_char(at[strlen(name)]) &&
		    (!str_ends(path, ".yaml") || is_value(scratch, text, at, name)))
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
		/* A device tree lists several, up to its semicolon. C has one, perhaps on the next line. */
		in_list = path_is_code(path) ? str_ends(at, "=") : !strchr(at, ';');
		for (; (at = strchr(at, '"')) && (end = strchr(at + 1, '"'));
		     at = !path_is_code(path)	       ? end + 1 :
			  word_find(end, "compatible") ? word_find(end, "compatible") :
							 "") {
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

/* What a binding no longer documents must have no driver. */
static void check_lost(struct style *style, const char *path)
{
	static const char *const sources[] = { "*.c", NULL };
	struct arena *arena = style->arena;
	const struct view base = scope_view(style->setup->scope, 0);
	const char *old = view_read(arena, &base, path);
	struct strv words = str_split(arena, old ? old : "", " \t\r\n[]\"'"), users;
	struct error err;

	strv_sort(&words);
	vec_each(name, &words) {
		if (!needs_binding(*name) || str_ends(*name, ",") ||
		    documents(&style->view, path, *name) || !documents(&base, path, *name) ||
		    is_documented(style, *name))
			continue;
		if (!view_search(arena, style->setup->cache, &style->view,
				 arena_printf(arena, "compatible\\s*=\\s*\"%s\"", *name), sources,
				 &users, &err))
			style_cover(style, "compatibles", path, CAUSE_TOOL_FAILED, err.text);
		else if (users.n)
			style_add(
				style,
				(struct finding){
					"binding", SEVERITY_WARNING, path,
					.message = arena_printf(
						arena,
						"no binding documents \"%s\" any more, and %s has it",
						*name, users.at[0]),
					.cure = "Keep it in the binding, as deprecated if need be.",
					.key = *name });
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
		if (str_starts(*path, "Documentation/devicetree/bindings/"))
			check_lost(style, *path);
	}
	vec_each(path, &files)
		if (path_is_code(*path) ||
		    (str_starts(*path, "arch/") && str_ends_any(*path, ".dts", ".dtsi", ".dtso")))
			check_file(style, *path, buf_str(&old));
}
