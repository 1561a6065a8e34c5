// SPDX-License-Identifier: GPL-2.0-only
#include "stages/build/symbols.h"

#include <string.h>

#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"

/* The lines that text_defines() could take for a definition. A respin seldom changes those. */
void symbols_hash(const struct view *tip, struct hasher *hasher)
{
	vec_each(file, &tip->overlay->files) {
		SCRATCH(scratch);
		const char *path = (*file)->path;
		const char *text = path_kind(path) == PATH_C ? view_read(scratch, tip, path) : NULL;
		struct strv lines = str_lines(scratch, text ? text : "");

		vec_each(line, &lines)
			if (is_word_char(**line) && !str_starts(*line, "static"))
				hasher_str(hasher, *line);
	}
}

static bool text_exports(const char *text, const char *symbol)
{
	SCRATCH(scratch);

	for (const char *at = text; at && (at = word_find(at, symbol)); at += strlen(symbol)) {
		const char *paren = at, *macro;

		while (paren > text && strchr(" \t\n", paren[-1]))
			paren--;
		macro = paren > text && paren[-1] == '(' ? word_before(scratch, text, paren - 1) :
							   NULL;
		if (macro && strstr(macro, "EXPORT"))
			return true;
	}
	return false;
}

static bool file_exports(const struct view *view, const char *file, const char *symbol)
{
	SCRATCH(scratch);

	return text_exports(view_read(scratch, view, file), symbol);
}

static bool defines(const struct view *view, const char *file, const char *symbol, bool plainly)
{
	SCRATCH(scratch);

	return text_defines(view_read(scratch, view, file), symbol, plainly);
}

static bool module_defines(const struct view *view, const struct unit *unit, const char *symbol)
{
	SCRATCH(scratch);

	vec_each(object, &unit->module) {
		const char *path = *object;
		int stem = (int)strlen(path) - 2;

		if (defines(view, arena_printf(scratch, "%.*s.c", stem, path), symbol, false) ||
		    defines(view, arena_printf(scratch, "%.*s.S", stem, path), symbol, false))
			return true;
	}
	return false;
}

static const char *find_definer(const struct view *view, const struct arch *arch,
				const struct strv *files, const char *symbol, bool plainly)
{
	vec_each(file, files)
		if (path_kind(*file) == PATH_C && !path_is_other_arch(*file, arch->folder) &&
		    defines(view, *file, symbol, plainly))
			return *file;
	return NULL;
}

/* Debug information has no line for a use in an initialiser. */
static unsigned int line_naming(const char *text, const char *symbol)
{
	SCRATCH(scratch);
	struct strv lines = str_lines(scratch, text ? text : "");
	size_t found = 0;

	for (size_t i = lines.n; i--;)
		if (word_find(lines.at[i], symbol) && (!found || strchr(lines.at[i], '=')))
			found = i + 1;
	return (unsigned int)found;
}

static void report(struct tool_findings *found, const struct unit *unit, const char *symbol,
		   const char *message, const char *cure)
{
	struct arena *arena = found->result->arena;
	const json_t *use = json_object_get(unit->undefined, symbol);
	unsigned int line = (unsigned int)json_get_int(use, "line");

	if (!line)
		line = line_naming(view_read(arena, kbuild_view(found->kbuild), unit->file),
				   symbol);
	if (json_get_str(use, "through"))
		message = arena_printf(arena, "%s; %s() uses it", message,
				       json_get_str(use, "through"));
	tool_finding_add(found, (struct finding){
					.rule = "build-error",
					.severity = SEVERITY_ERROR,
					.file = unit->file,
					.line = line,
					.message = message,
					.cure = cure,
					.key = arena_printf(arena, "needs %s", symbol),
				});
}

/* A C file that the module includes in one of its own is part of it, whatever kbuild lists. */
static bool module_includes(const struct view *view, const struct unit *unit, const char *file)
{
	SCRATCH(scratch);
	const char *include = arena_printf(scratch, "%s\"", path_base(file));

	vec_each(object, &unit->module) {
		const char *source =
			arena_printf(scratch, "%.*s.c", (int)strlen(*object) - 2, *object);
		const char *text = view_read(scratch, view, source);

		if (text && strstr(text, include))
			return true;
	}
	return false;
}

static void report_provider(struct symbol_check *check, const struct unit *unit, const char *symbol,
			    const struct provider *provider)
{
	struct arena *arena = check->providers.arena;
	const char *file = provider->file;

	if (provider->provision == NOT_EXPORTED)
		report(check->found, unit, symbol,
		       arena_printf(arena, "as a module this needs '%s', which is not exported",
				    symbol),
		       arena_printf(arena,
				    "Use an exported interface, or add EXPORT_SYMBOL_GPL(%s) to "
				    "%s in this patch or an earlier one.",
				    symbol, file));
	else if (provider->provision == PROVIDED_BY_MODULE)
		report(check->found, unit, symbol,
		       arena_printf(arena, "this is built in and needs '%s', but %s is in a module",
				    symbol, file),
		       "Make its Kconfig entry a tristate that depends on that module's option, or depend on that option being y.");
	else
		report(check->found, unit, symbol,
		       arena_printf(arena, "this needs '%s' of %s, which the config leaves out",
				    symbol, file),
		       arena_printf(
			       arena,
			       "Make its Kconfig entry depend on %s, or give the header a stub for that case.",
			       *provider->needs ? provider->needs : "the option that builds it"));
}

/* Whether assembly or a linker script may define it, where no text can tell. */
static bool is_in_assembly(const struct view *view, const struct arch *arch,
			   const struct strv *files, const char *symbol)
{
	vec_each(file, files) {
		SCRATCH(scratch);
		const char *text = str_ends_any(*file, ".S", ".lds.h") &&
						   !path_is_other_arch(*file, arch->folder) ?
					   view_read(scratch, view, *file) :
					   NULL;

		if (text && word_find(text, symbol))
			return true;
	}
	return false;
}

/* Of all that define it: a weak or unexported definition serves built-in code as well. */
static bool best_definer(struct symbol_check *check, const struct strv *files, const char *symbol,
			 struct provider *best, struct error *err)
{
	const struct view *view = kbuild_view(check->found->kbuild);
	const struct arch *arch = kbuild_target(check->found->kbuild)->arch;
	struct provider answer;

	*best = (struct provider){ .provision = NO_PROVIDER };
	vec_each(file, files) {
		if (!find_definer(view, arch, &(struct strv){ file, 1, 1 }, symbol, false))
			continue;
		if (!provider_ask(&check->providers, *file, symbol, &answer, err))
			return false;
		if (answer.provision < best->provision)
			*best = answer;
	}
	return true;
}

static size_t count_word(const char *text, const char *word)
{
	size_t count = 0;

	for (; text && (text = word_find(text, word)); text += strlen(word))
		count++;
	return count;
}

static bool is_init_code(const struct view *view, const char *file, const char *symbol)
{
	SCRATCH(scratch);
	const char *text = view_read(scratch, view, file);
	struct strv lines = str_lines(scratch, text ? text : "");

	for (size_t i = 0; i < lines.n; i++) {
		const char *head = arena_printf(scratch, "%s %s",
						i && *lines.at[i] == *symbol ? lines.at[i - 1] : "",
						lines.at[i]);

		if (is_word_char(*lines.at[i]) && word_find(lines.at[i], symbol) &&
		    (strstr(head, " __init") || strstr(head, " __exit") ||
		     str_starts_any(lines.at[i], "__init", "__exit")))
			return true;
	}
	return false;
}

/* Whether an object has the name although its source has not: a macro has made it up there. */
static bool is_made_up(const struct symbol_check *check, const char *symbol)
{
	vec_each(unit, check->units) {
		SCRATCH(scratch);
		size_t size = 0;
		const char *data =
			unit->object ? fs_read(scratch, unit->object, &size, NULL) : NULL;

		if (data && memmem(data, size, symbol, strlen(symbol) + 1) &&
		    !json_object_get(unit->undefined, symbol) &&
		    !count_word(view_read(scratch, kbuild_view(check->found->kbuild), unit->file),
				symbol))
			return true;
	}
	return false;
}

/*
 * For a symbol of which no definition was found. That proves nothing, unless the name is the
 * series' own, or other architectures plainly define it.
 */
static bool is_undefined(const struct symbol_check *check, const struct strv *files,
			 const char *symbol)
{
	const struct view *view = kbuild_view(check->found->kbuild);
	const char *folder = kbuild_target(check->found->kbuild)->arch->folder;
	bool in_base = false, named = false, elsewhere = false, here = false;

	vec_each(file, files) {
		SCRATCH(scratch);
		const char *text = view_read(scratch, view, *file);

		named |= count_word(text, symbol) > 0;
		in_base |= count_word(view_read_base(scratch, view, *file), symbol) > 0;
		if (path_is_other_arch(*file, folder))
			elsewhere |= path_kind(*file) == PATH_C && text_defines(text, symbol, true);
		else
			here |= count_word(text, symbol) &&
				(str_starts(*file, "arch/") || text_defines(text, symbol, false) ||
				 !str_ends_any(*file, ".c", ".h") || str_ends(*file, ".lds.h"));
	}
	return named && (in_base ? elsewhere && !here : !is_made_up(check, symbol));
}

static bool judge(struct symbol_check *check, const struct unit *unit, const char *symbol,
		  const struct strv *now, const struct strv *later, struct error *err)
{
	const struct view *view = kbuild_view(check->found->kbuild);
	const struct arch *arch = kbuild_target(check->found->kbuild)->arch;
	const char *plain = find_definer(view, arch, now, symbol, true);
	struct provider exporter, definer;

	if (!provider_find(&check->providers, unit, symbol, &exporter, err) ||
	    !best_definer(check, now, symbol, &definer, err))
		return false;
	if (plain && module_includes(view, unit, plain))
		return true;
	if (!unit->module.n && definer.provision == PROVIDED &&
	    is_init_code(view, definer.file, symbol))
		strv_push_unique(check->providers.arena, &check->init_files, definer.file);
	if (exporter.provision == NOT_EXPORTED)
		report_provider(check, unit, symbol, &exporter);
	else if (unit->module.n && exporter.provision == NO_PROVIDER && plain &&
		 !file_exports(view, plain, symbol))
		report_provider(check, unit, symbol,
				&(struct provider){ NOT_EXPORTED, .file = plain });
	else if (definer.provision == NO_PROVIDER &&
		 find_definer(&check->tip, arch, later, symbol, false))
		report(check->found, unit, symbol,
		       arena_printf(check->providers.arena,
				    "this needs '%s', which only a later patch defines", symbol),
		       "Move the definition into this patch or an earlier one.");
	else if ((definer.provision == NOT_BUILT ||
		  (definer.provision == PROVIDED_BY_MODULE && !unit->module.n)) &&
		 (exporter.provision != NO_PROVIDER || defines(view, definer.file, symbol, true)) &&
		 !is_in_assembly(view, arch, now, symbol))
		report_provider(check, unit, symbol, &definer);
	else if (definer.provision == NO_PROVIDER && exporter.provision == NO_PROVIDER &&
		 is_undefined(check, now, symbol))
		report(check->found, unit, symbol,
		       arena_printf(check->providers.arena,
				    "this needs '%s', which nothing defines for other files on %s",
				    symbol, arch->name),
		       "Correct the name, define it without 'static', or make the Kconfig entry depend on the architecture that has it.");
	return true;
}

static bool check_suspects(struct symbol_check *check, const struct unit *unit,
			   const struct strv *suspects, struct error *err)
{
	static const char *const sources[] = { "*.[chS]", NULL };
	struct arena *arena = check->providers.arena;
	const char *pattern = arena_printf(arena, "\\b(%s)\\b", strv_join(arena, suspects, "|"));
	struct strv now, later;

	if (!view_search(arena, check->cache, kbuild_view(check->found->kbuild), pattern, sources,
			 &now, err) ||
	    !view_search(arena, check->cache, &check->tip, pattern, sources, &later, err))
		return false;
	vec_each(symbol, suspects)
		if (!judge(check, unit, *symbol, &now, &later, err))
			return false;
	return true;
}

static bool is_long_division(const char *symbol)
{
	static const char *const helpers[] = { "__divdi3",	  "__udivdi3",	     "__moddi3",
					       "__umoddi3",	  "__divmoddi4",     "__udivmoddi4",
					       "__aeabi_ldivmod", "__aeabi_uldivmod" };

	for (size_t i = 0; i < ARRAY_SIZE(helpers); i++)
		if (str_eq(symbol, helpers[i]))
			return true;
	return false;
}

/* Names that only the compiler, the linker or a macro makes: no search could find them. */
static bool is_generated(const char *symbol)
{
	static const char *const prefixes[] = { "__SC",	    "__tracepoint_", "__traceiter_",
						"__x86_",   "__this_module", "__asan_",
						"__ubsan_", "__sanitizer_" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (str_starts(symbol, prefixes[i]))
			return true;
	return symbol[word_length(symbol)] != '\0';
}

/* Whether a file of the series defines @symbol only at a later patch, or not in this config. */
static bool series_withholds(struct symbol_check *check, const char *symbol)
{
	const struct view *view = kbuild_view(check->found->kbuild);
	struct provider answer;

	vec_each(file, &check->tip.overlay->files) {
		const char *path = (*file)->path;

		if (path_kind(path) == PATH_C && view->overlay->files.n &&
		    !path_is_other_arch(path, kbuild_target(check->found->kbuild)->arch->folder) &&
		    defines(&check->tip, path, symbol, false) &&
		    (!defines(view, path, symbol, false) ||
		     !provider_ask(&check->providers, path, symbol, &answer,
				   &(struct error){ "" }) ||
		     answer.provision != PROVIDED))
			return true;
	}
	return false;
}

static bool is_part_of(const struct unit *unit, const char *file)
{
	SCRATCH(scratch);

	return strv_has(&unit->module, arena_printf(scratch, "%.*so", (int)strlen(file) - 1, file));
}

bool symbols_check(struct symbol_check *check, const struct unit *unit, struct map *symvers,
		   struct error *err)
{
	const struct view *view = kbuild_view(check->found->kbuild);
	struct arena *arena = check->providers.arena;
	const char *before = view_read_base(arena, view, unit->file), *symbol;
	const char *now = view_read(arena, view, unit->file);
	struct strv suspects = { 0 };
	struct provider provider;
	json_t *use;

	json_object_foreach((json_t *)unit->undefined, symbol, use) {
		if (is_long_division(symbol))
			report(check->found, unit, symbol,
			       arena_printf(
				       arena,
				       "a 64-bit division needs '%s' on %s, which the kernel lacks",
				       symbol, kbuild_target(check->found->kbuild)->arch->name),
			       "Use div_u64(), div64_u64() or do_div(), from <linux/math64.h>.");
		if (str_starts(symbol, "__bad_") ||
		    str_is_any(symbol, "__divti3", "__udivti3", "__modti3", "__umodti3"))
			report(check->found, unit, symbol,
			       arena_printf(
				       arena,
				       "this needs '%s', which the kernel leaves undefined on purpose",
				       symbol),
			       "The constant or the type is too large for that operation: use mdelay() for a long udelay(), and <linux/math64.h> to divide.");
		if (is_long_division(symbol) || is_generated(symbol))
			continue;
		if (!provider_find(&check->providers, unit, symbol, &provider, err))
			return false;
		if (provider.provision == PROVIDED && unit->module.n &&
		    !is_part_of(unit, provider.file))
			map_put(arena, symvers, symbol,
				arena_printf(arena,
					     "0x00000000\t%s\tvmlinux\tEXPORT_SYMBOL%s\t%s\n",
					     symbol, provider.gpl_only ? "_GPL" : "",
					     provider.namespace));
		if (provider.provision == PROVIDED)
			continue;
		/* Built-in code needs hundreds of symbols that nothing exports. Those of the base have linked. */
		if (unit->module.n ? !module_defines(view, unit, symbol) :
				     provider.provision != NO_PROVIDER ||
					     count_word(now, symbol) > count_word(before, symbol) ||
					     series_withholds(check, symbol))
			strv_push(arena, &suspects, symbol);
	}
	strv_sort(&suspects);
	return !suspects.n || check_suspects(check, unit, &suspects, err);
}
