// SPDX-License-Identifier: GPL-2.0-only
#include "tree/kconfig.h"

#include <string.h>

#include "base/fs.h"
#include "base/map.h"
#include "base/str.h"
#include "base/word.h"

#define BLANKS " \t"
/* Of "source" lines, and of brackets and dependencies. */
#define MAX_SOURCE_DEPTH 16
#define MAX_DEPTH 400

static size_t indent_of(const char *line)
{
	size_t indent = 0;

	for (; *line == ' ' || *line == '\t'; line++)
		indent = *line == '\t' ? (indent | 7) + 1 : indent + 1;
	return indent;
}

char *kconfig_without_help(struct arena *arena, const char *text)
{
	SCRATCH(scratch);
	struct strv lines = str_lines(scratch, text);
	struct buf out = { .arena = arena };
	bool in_help = false, continued = false;
	size_t help_indent = 0;

	vec_each(line, &lines) {
		const char *first = *line + strspn(*line, BLANKS);

		if (in_help && *first) {
			help_indent = help_indent ? help_indent : indent_of(*line);
			in_help = help_indent && indent_of(*line) >= help_indent;
		}
		if (in_help || (!continued && (!*first || *first == '#')))
			continue;
		in_help = !continued && str_eq(first, "help");
		help_indent = 0;
		continued = str_ends(first, "\\");
		buf_add(&out, first, strlen(first) - continued);
		buf_putc(&out, continued ? ' ' : '\n');
	}
	return buf_str(&out);
}

/* One way for an option to be on: its prompt, a default, or another's "select". */
struct way {
	const char *condition;
	const struct buf *depends; /* of the entry that has the line */
	bool prompt;
};

struct ways {
	VEC(struct way) all;
};

struct kconfig_options {
	struct arena *arena;
	const struct view *view;
	const char *folder;
	unsigned int bits;
	struct map ways; /* "PCI" -> struct ways */

	/* While reading: */
	struct map files; /* each is read once */
	VEC(struct buf *) blocks; /* the conditions of the menus, choices and ifs that are open */
	struct buf *depends; /* of the present entry */
	const char *option; /* that it defines; may be NULL */
};

static void add_way(struct kconfig_options *options, const char *option, const char *condition,
		    bool prompt)
{
	struct ways *ways = map_get(&options->ways, option);

	if (!ways) {
		ways = arena_make(options->arena, struct ways);
		map_put(options->arena, &options->ways, option, ways);
	}
	*vec_add(options->arena, &ways->all) = (struct way){ condition, options->depends, prompt };
}

static void start_entry(struct kconfig_options *options, const char *option)
{
	options->option = option;
	options->depends = arena_make(options->arena, struct buf);
	options->depends->arena = options->arena;
	buf_puts(options->depends,
		 options->blocks.n ? options->blocks.at[options->blocks.n - 1]->data : "y");
}

/* Cuts "if CONDITION" off @text, and returns the condition. */
static const char *cut_condition(char *text)
{
	const char *quote = *text == '"' ? strchr(text + 1, '"') : NULL;
	char *word = (char *)word_find(quote ? quote : text, "if");

	if (!word)
		return "y";
	*word = '\0';
	return word + strlen("if");
}

static void read_property(struct kconfig_options *options, const char *keyword, char *rest)
{
	struct arena *arena = options->arena;
	const char *condition = cut_condition(rest), *option = options->option;

	if (str_eq(keyword, "depends") && str_starts(rest, "on") && str_eq(condition, "y"))
		buf_printf(options->depends, " && (%s)", rest + 2);
	else if (str_eq(keyword, "depends") && str_starts(rest, "on"))
		buf_printf(options->depends, " && (!(%s) || (%s))", condition, rest + 2);
	else if (option && str_is_any(keyword, "bool", "tristate", "prompt") && *rest)
		add_way(options, option, condition, true);
	else if (option && str_is_any(keyword, "default", "def_bool", "def_tristate"))
		add_way(options, option, arena_printf(arena, "(%s) && (%s)", rest, condition),
			false);
	else if (option && str_eq(keyword, "select"))
		add_way(options, arena_strndup(arena, rest, word_length(rest)),
			arena_printf(arena, "%s && (%s)", option, condition), false);
}

static void read_file(struct kconfig_options *options, const char *path, unsigned int depth)
{
	SCRATCH(scratch);
	struct arena *arena = options->arena;
	const char *text = map_has(&options->files, path_normal(scratch, path)) ?
				   NULL :
				   view_read(scratch, options->view, path);
	char *line = kconfig_without_help(arena, text && depth < MAX_SOURCE_DEPTH ? text : "");

	map_put(arena, &options->files, path_normal(scratch, path), NULL);
	for (char *end; (end = strchr(line, '\n')); line = end + 1) {
		const char *keyword = arena_strndup(scratch, line, strcspn(line, BLANKS "\"(\n"));
		char *rest = line + strlen(keyword);

		*end = '\0';
		rest += strspn(rest, BLANKS);
		if (!strchr(rest, '"'))
			rest[strcspn(rest, "#")] = '\0';
		if (str_is_any(keyword, "config", "menuconfig")) {
			start_entry(options, arena_strndup(arena, rest, word_length(rest)));
		} else if (str_is_any(keyword, "menu", "choice", "if")) {
			start_entry(options, NULL);
			if (str_eq(keyword, "if"))
				buf_printf(options->depends, " && (%s)", rest);
			vec_push(arena, &options->blocks, options->depends);
		} else if (str_is_any(keyword, "endmenu", "endchoice", "endif", "comment")) {
			options->blocks.n -= options->blocks.n && *keyword == 'e';
			start_entry(options, NULL);
		} else if (str_eq(keyword, "source") && *rest == '"') {
			rest[1 + strcspn(rest + 1, "\"")] = '\0';
			read_file(options,
				  str_starts(rest + 1, "arch/$(SRCARCH)/") ?
					  arena_printf(scratch, "arch/%s%s", options->folder,
						       strchr(rest, ')') + 1) :
					  rest + 1,
				  depth + 1);
		} else {
			read_property(options, keyword, rest);
		}
	}
}

struct kconfig_options *kconfig_read(struct arena *arena, const struct view *view,
				     const char *folder, unsigned int bits)
{
	struct kconfig_options *options = arena_make(arena, struct kconfig_options);

	*options = (struct kconfig_options){ arena, view, folder, .bits = bits };
	start_entry(options, NULL);
	read_file(options, "Kconfig", 0);
	return options;
}

/* What it takes to make something true. NULL stands for "nothing can". */
typedef const struct strv *settings;

static const struct strv no_settings;

struct solver {
	struct arena *arena;
	const struct kconfig_options *options;
	struct map known; /* "PCI" -> settings */
	unsigned int depth;
};

static settings both(struct solver *solver, settings left, settings right)
{
	struct strv *all;

	if (!left || !right)
		return NULL;
	if (!left->n || !right->n)
		return left->n ? left : right;
	all = arena_make(solver->arena, struct strv);
	strv_append(solver->arena, all, left);
	vec_each(line, right)
		strv_push_unique(solver->arena, all, *line);
	return all;
}

static settings either(settings left, settings right)
{
	return left && (!right || left->n <= right->n) ? left : right;
}

/* Nothing is turned off: what is not on by itself is off already. */
static settings negation(settings inner)
{
	return inner && !inner->n ? NULL : &no_settings;
}

static settings solve_or(struct solver *solver, const char **at);

static settings solve(struct solver *solver, const char *condition)
{
	return solve_or(solver, &condition);
}

/* A prompt hides the defaults: "allnoconfig" answers it with no. */
static settings solve_option(struct solver *solver, const char *option)
{
	const struct ways *ways = map_get(&solver->options->ways, option);
	struct strv *own = arena_make(solver->arena, struct strv);
	settings best = NULL;

	if (map_has(&solver->known, option) || !ways)
		return map_get(&solver->known, option);
	map_put(solver->arena, &solver->known, option, NULL);
	strv_pushf(solver->arena, own, "CONFIG_%s=y", option);
	vec_each(way, &ways->all)
		if (way->prompt)
			best = either(best, both(solver, solve(solver, way->depends->data),
						 both(solver, solve(solver, way->condition), own)));
	vec_each(way, &ways->all) {
		settings needed = NULL;

		if (!way->prompt && !(best && !best->n))
			needed = solve(solver, way->depends->data);
		if (needed)
			needed = both(solver, needed, solve(solver, way->condition));
		/* A default is written "(VALUE) && ...", and a select is not. */
		if (!best || !strv_has(best, own->at[0]) || *way->condition != '(')
			best = either(best, needed);
	}
	map_put(solver->arena, &solver->known, option, best);
	return best;
}

static bool take(const char **at, const char *token)
{
	const char *rest = str_after(*at + strspn(*at, BLANKS), token);

	*at = rest ? rest : *at;
	return rest != NULL;
}

/* A word, a string, or a macro such as $(cc-option,-m32). */
static const char *take_operand(struct arena *arena, const char **at)
{
	const char *start = *at += strspn(*at, BLANKS);

	if (**at == '"') {
		*at += 1 + strcspn(*at + 1, "\"");
		*at += **at == '"';
	} else if (take(at, "$(")) {
		for (int open = 1; **at && open; ++*at)
			open += (**at == '(') - (**at == ')');
	} else {
		*at += word_length(*at);
	}
	return arena_strndup(arena, start, (size_t)(*at - start));
}

/* What only the toolchain or a number decides is taken to hold. */
static settings solve_comparison(struct solver *solver, const char **at)
{
	const char *left = take_operand(solver->arena, at), *right;
	bool differs = take(at, "!=");

	if (take(at, "<") || take(at, ">")) {
		take(at, "=");
		take_operand(solver->arena, at);
		return &no_settings;
	}
	right = differs || take(at, "=") ? take_operand(solver->arena, at) : "y";
	if (strchr("\"$", *left) || !str_is_any(right, "y", "m", "n"))
		return &no_settings;
	if (*right == 'm')
		return differs ? &no_settings : NULL;
	return (*right == 'n') == differs ? solve_option(solver, left) :
					    negation(solve_option(solver, left));
}

static settings solve_term(struct solver *solver, const char **at)
{
	settings needed = NULL;

	if (++solver->depth > MAX_DEPTH) {
		*at += strlen(*at);
	} else if (take(at, "!")) {
		needed = negation(solve_term(solver, at));
	} else if (take(at, "(")) {
		needed = solve_or(solver, at);
		take(at, ")");
	} else {
		needed = solve_comparison(solver, at);
	}
	solver->depth--;
	return needed;
}

static settings solve_or(struct solver *solver, const char **at)
{
	settings best = NULL;

	do {
		settings needed = &no_settings;

		do
			needed = both(solver, needed, solve_term(solver, at));
		while (take(at, "&&"));
		best = either(best, needed);
	} while (take(at, "||"));
	return best;
}

bool kconfig_satisfy(struct arena *arena, const struct kconfig_options *options,
		     const char *condition, bool with_compile_test, struct strv *lines)
{
	SCRATCH(scratch);
	struct solver solver = { scratch, .options = options };
	settings needed;

	map_put(scratch, &solver.known, "y", &no_settings);
	map_put(scratch, &solver.known, "EXPERT", &no_settings);
	map_put(scratch, &solver.known, "64BIT", options->bits == 64 ? &no_settings : NULL);
	if (!with_compile_test)
		map_put(scratch, &solver.known, "COMPILE_TEST", NULL);
	needed = solve(&solver, condition);
	for (size_t i = 0; needed && i < needed->n; i++)
		strv_push(arena, lines, arena_strdup(arena, needed->at[i]));
	return needed != NULL;
}
