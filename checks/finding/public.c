// SPDX-License-Identifier: GPL-2.0-only
#include "finding/public.h"

#include <string.h>

#include "base/digest.h"
#include "base/fs.h"
#include "base/local.h"
#include "base/str.h"
#include "finding/command.h"

static bool is_tarball(const char *path)
{
	return !fs_is_dir(path) && (fs_is_file(path) || strstr(path_base(path), ".tar"));
}

/* A saved result names its paths in its command. A git range, such as origin/main.., is none. */
static const char *hide_word(struct arena *arena, const char *flag, const char *word)
{
	const char *value = command_unquote(arena, word);

	if (str_eq(flag, "--kernel") && !is_tarball(value) &&
	    (strchr(value, '/') || fs_is_dir(value))) {
		local_add(LOCAL_TREE, value);
		return ".";
	}
	if (!str_eq(flag, "--target") && (*value == '/' || *value == '.'))
		local_add(LOCAL_FILE, value);
	return str_shell_quote(arena, local_hide(arena, value));
}

static void hide_command(struct arena *arena, json_t *run)
{
	const char *command = json_get_str(run, "command"), *flag = NULL;
	struct strv words = command_words(arena, command ? command : "");

	vec_each(word, &words) {
		const char *spelled = *word;

		if (str_starts(flag ? flag : "", "--") && !str_starts(spelled, "--"))
			*word = hide_word(arena, flag, spelled);
		flag = spelled;
	}
	if (command)
		json_object_set_new(run, "command", json_text(strv_join(arena, &words, " ")));
}

/* Shards are merged only if this is equal, so the digest stands in for a folder's path. */
static void hide_base(struct arena *arena, json_t *base)
{
	const char *place = json_get_str(base, "description");
	const char *commit = json_get_str(base, "commit"), *release = json_get_str(base, "release");

	if (!place || *place != '/')
		return;
	json_object_set_new(base, "description",
			    json_text(commit ? arena_printf(arena, "commit %.12s", commit) :
					       arena_printf(arena, "Linux %s (local source %.6s)",
							    release ? release : "",
							    digest_of(place, strlen(place)).hex)));
}

static bool is_from_patch(const char *key, const char *text)
{
	static const char *const keys[] = { "hunk",	  "source",	  "subject", "author",
					    "message_id", "mail_subject", "sender",  "to",
					    "cc",	  "references" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (str_eq(key, keys[i]))
			return true;
	/* A kernel file keeps its path, even if --series names the folder that it is in. */
	return str_eq(key, "file") && *text != '/' && *text != '.' && !str_ends(text, ".layout");
}

static void hide_all(const char *key, json_t *value)
{
	const char *text = json_string_value(value), *name;
	json_t *item;
	size_t i;

	if (text && strpbrk(text, "/@") && !is_from_patch(key, text)) {
		SCRATCH(scratch);

		json_string_set(value, str_utf8(scratch, local_hide(scratch, text)));
	}
	json_array_foreach(value, i, item)
		hide_all(key, item);
	json_object_foreach(value, name, item)
		hide_all(name, item);
}

struct result *result_public(struct arena *arena, const struct result *result, struct error *err)
{
	SCRATCH(scratch);
	json_t *root =
		json_keep(scratch, json_deep_copy(json_keep(scratch, result_to_json(result))));
	json_t *run = json_object_get(root, "run");
	struct strv targets = json_get_strv(scratch, run, "targets");

	vec_each(target, &targets)
		local_add(LOCAL_TARGET, *target);
	hide_command(scratch, run);
	hide_base(scratch, json_object_get(run, "base"));
	hide_all(NULL, root);
	return result_from_json(arena, root, err);
}
