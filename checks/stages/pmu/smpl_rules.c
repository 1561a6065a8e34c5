// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/smpl_rules.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/pmu.h"

#define FOLDER "cocci/pmu"
#define MAX_FOLDER_DEPTH 16
/* The walker reports these too, and takes their explanation from FOLDER. */
#define WALKER_RULES \
	"attrs-unterminated errno-foreign errno-owned filter-missing filter-polarity init-early-write"

static struct {
	struct arena *arena;
	struct rule_files bundled, user;
	struct error failure; /* of loading the bundled ones */
} rules;

static bool list_folder(const char *folder, unsigned int depth, struct strv *paths,
			struct error *err)
{
	struct strv names = { 0 };

	if (!fs_list(rules.arena, folder, &names, err))
		return false;
	vec_each(name, &names) {
		const char *path = path_join(rules.arena, folder, *name);

		/* An editor's lock file, such as .#rule.cocci, is a dangling symlink. */
		if (**name == '.')
			continue;
		if (!fs_is_dir(path) && str_ends(path, ".cocci"))
			strv_push(rules.arena, paths, path);
		else if (fs_is_dir(path) && depth && !list_folder(path, depth - 1, paths, err))
			return false;
	}
	return true;
}

static void load_bundled(const char *path)
{
	struct rule_file *file = rule_file_read(rules.arena, path, &rules.failure);

	/* event_init.cocci only gathers its neighbours for "make coccicheck". */
	if (!file || str_eq(file->rule.id, "event_init"))
		return;
	file->rule.stage = "pmu";
	/* If the id is taken, the walker has the rule, and its explanation stands. */
	rule_register(&file->rule);
	vec_push(rules.arena, &rules.bundled, file);
}

void smpl_rules_load(void)
{
	struct strv paths = { 0 }, needed;
	const char *folder;

	if (rules.arena)
		return;
	rules.arena = arena_new();
	folder = data_path(rules.arena, FOLDER, &rules.failure);
	if (!folder || !list_folder(folder, MAX_FOLDER_DEPTH, &paths, &rules.failure))
		return;
	vec_each(path, &paths)
		load_bundled(*path);
	needed = str_split(rules.arena, WALKER_RULES, " ");
	vec_each(id, &needed)
		if (!rule_find(*id) && !*rules.failure.text)
			error_format(&rules.failure, "%s/%s.cocci is missing: reinstall perfvet",
				     folder, *id);
}

static bool is_loaded(const struct rule_files *files, const struct rule_file *file)
{
	vec_each(known, files)
		if (str_eq((*known)->rule.id, file->rule.id) && str_eq((*known)->text, file->text))
			return true;
	return false;
}

static bool add_user_file(const char *path, struct error *err)
{
	struct rule_file *file = rule_file_read(rules.arena, path, err);

	if (!file)
		return false;
	if (is_loaded(&rules.user, file))
		return true;
	if (!rule_file_check(rules.arena, file, err))
		return false;
	file->rule.stage = "pmu";
	file->rule.flags = RULE_FROM_USER | RULE_VAGUE_KEY;
	if (!rule_register(&file->rule))
		return error_set(err, "%s: there is a rule '%s' already: rename the file", path,
				 file->rule.id);
	vec_push(rules.arena, &rules.user, file);
	return true;
}

bool smpl_rules_add(const struct strv *paths, struct error *err)
{
	smpl_rules_load();
	vec_each(path, paths) {
		struct strv files = { 0 };

		if (!fs_exists(*path))
			return error_set(
				err,
				"%s does not exist: give --cocci a .cocci file, or a folder of them",
				*path);
		if (!fs_is_dir(*path))
			strv_push(rules.arena, &files, *path);
		else if (!list_folder(*path, MAX_FOLDER_DEPTH, &files, err))
			return false;
		if (!files.n)
			return error_set(
				err,
				"%s holds no .cocci file: give --cocci one, or a folder of them",
				*path);
		vec_each(file, &files)
			if (!add_user_file(*file, err))
				return false;
	}
	return true;
}

bool pmu_has_user_rules(void)
{
	return rules.user.n;
}

/* A finalize script speaks of all files so far, and OCaml's output lags behind Python's. */
static bool is_stateful(const struct rule_file *file)
{
	return strstr(file->rules, "finalize:") || strstr(file->rules, ":ocaml");
}

static bool can_join(const struct rule_file *file)
{
	return file->output == OUTPUT_LINES && str_eq(file->mode, "report") && !file->options.n &&
	       !is_stateful(file) && !word_find(file->rules, "file in") &&
	       !strstr(file->rules, "].file");
}

/* Adds @more to @words. The empty word is in every text, as no words at all stand for. */
static void add_words(struct arena *arena, struct strv *words, const struct strv *more)
{
	vec_each(word, more)
		strv_push_unique(arena, words, *word);
	if (!more->n)
		strv_push_unique(arena, words, "");
}

static void finish_group(struct arena *arena, struct smpl_group *group)
{
	const struct rule_file *first = group->files.at[0];
	struct strv walker_rules = str_split(arena, WALKER_RULES, " ");
	struct smpl_rule *script = &group->script;

	*script = rule_files_script(arena, &group->files);
	script->path = group->joined ? FOLDER : first->path;
	script->stateful = is_stateful(first);
	script->every_line = group->user;
	if (first->output == OUTPUT_DIFF)
		strv_add(arena, &script->options, "--show-diff", "-U", "0");
	vec_each(item, &group->files) {
		const struct rule_file *file = *item;
		/* spatch knows no word for a name that a constraint chooses, as in f =~ "^dev_". */
		bool any_name = !strstr(file->text, "Words:") &&
				(strstr(file->rules, "=~") || strstr(file->rules, ": script:"));

		add_words(arena, &group->words, &file->words);
		if (rule_find(file->rule.id) == &file->rule &&
		    !strv_has(&walker_rules, file->rule.id))
			add_words(arena, &script->words,
				  any_name ? &(struct strv){ 0 } : &file->words);
	}
	group->backed = !script->words.n;
}

/* A user's file gets a spatch of its own: its options, transformations and globals are its own. */
bool smpl_rules_group(struct arena *arena, struct smpl_groups *groups, struct error *err)
{
	struct smpl_group joined = { .joined = true };

	smpl_rules_load();
	if (*rules.failure.text)
		return error_set(err, "%s", rules.failure.text);
	vec_each(file, &rules.bundled) {
		struct smpl_group *group = can_join(*file) ? &joined : vec_add(arena, groups);

		if ((!(*file)->words.n || !can_join(*file)) &&
		    !rule_file_check(rules.arena, *file, err))
			return false;
		vec_push(arena, &group->files, *file);
	}
	if (joined.files.n)
		vec_push(arena, groups, joined);
	vec_each(file, &rules.user) {
		struct smpl_group *group = vec_add(arena, groups);

		group->user = true;
		vec_push(arena, &group->files, *file);
	}
	vec_each(group, groups)
		finish_group(arena, group);
	return true;
}
