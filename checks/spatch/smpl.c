// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/smpl.h"

#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/proc.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tool.h"
#include "spatch/batch.h"
#include "spatch/simplify.h"
#include "spatch/skipped.h"

#define FRAME "cocci/facts/frame.cocci"
#define MACROS "cocci/facts/kernel-macros.h"
#define EVERY_LINE "// EVERY LINE\n"
#define PLACEHOLDER "// RULES\n"
#define ANNOUNCED_FILES 8

static char *read_data(struct arena *arena, const char *relative, struct error *err)
{
	const char *path = data_path(arena, relative, err);

	return path ? fs_read(arena, path, NULL, err) : NULL;
}

/* Virtual rules must be declared before any other rule, so the rule's head goes first. */
static char *framed(struct arena *arena, const struct smpl_rule *rule, struct error *err)
{
	const char *text = rule->text ? rule->text : read_data(arena, rule->path, err);
	const char *frame = text ? read_data(arena, FRAME, err) : NULL;
	const char *hole, *rules, *cut;

	if (!frame)
		return NULL;
	hole = strstr(frame, PLACEHOLDER);
	cut = rule->every_line ? hole : strstr(frame, EVERY_LINE);
	rules = strstr(text, "\n@");
	if (!hole || !cut || !rules) {
		error_format(err, "%s is not a rule file for spatch: reinstall perfvet",
			     rules ? FRAME : rule->path);
		return NULL;
	}
	return arena_printf(arena, "%.*s\n%.*s%s\n%s", (int)(rules - text), text,
			    (int)(cut - frame), frame, rules, hole + strlen(PLACEHOLDER));
}

bool smpl_hash(struct hasher *hasher, const struct smpl_rule *rule, struct error *err)
{
	SCRATCH(scratch);
	const char *script = framed(scratch, rule, err);
	const char *macros = script ? read_data(scratch, MACROS, err) : NULL;

	if (!macros)
		return false;
	hasher_str(hasher, script);
	hasher_str(hasher, macros);
	hasher_strv(hasher, &rule->options);
	tool_hash(hasher, "spatch");
	return true;
}

static struct digest key_of(struct hasher hasher, const struct smpl_source *source)
{
	hasher_str(&hasher, source->path);
	hasher_str(&hasher, source->text);
	return hasher_finish(&hasher);
}

bool smpl_may_match(const struct strv *words, const char *text)
{
	vec_each(word, words)
		if (strstr(text, *word))
			return true;
	return !words->n;
}

/* Splits the frame's lines from the rule's own. */
static void account(struct arena *arena, const struct smpl_rule *rule, struct smpl_source *source,
		    const char *output)
{
	struct buf facts = { .arena = arena }, frame = { .arena = arena };

	while (*output) {
		const char *end = strchrnul(output, '\n');
		bool framing = str_starts(output, "@function ") || str_starts(output, "@line ") ||
			       str_starts(output, "@end\n");

		end += *end == '\n';
		buf_add(framing ? &frame : &facts, output, (size_t)(end - output));
		output = end;
	}
	source->facts = buf_str(&facts);
	skipped_list(arena, rule, source, buf_str(&frame));
}

bool smpl_run(struct arena *arena, struct cache *cache, const struct smpl_rule *rule,
	      struct smpl_source *sources, size_t count, struct error *err)
{
	SCRATCH(scratch);
	struct batch_item *items = arena_array(scratch, count + 1, sizeof(*items));
	struct digest *keys = arena_array(scratch, count + 1, sizeof(*keys));
	struct batch_plan plan = { .rule = rule };
	struct hasher hasher;

	hasher_init(&hasher, "smpl");
	if (!tool_find(scratch, "spatch", err) || !smpl_hash(&hasher, rule, err))
		return false;
	cache = rule->tree ? NULL : cache;
	for (size_t i = 0; i < count; i++) {
		const char *output;

		keys[i] = key_of(hasher, &sources[i]);
		output = cache ? cache_get(scratch, cache, &keys[i], NULL) : NULL;
		if (output) {
			account(arena, rule, &sources[i], output);
			continue;
		}
		items[i].path = sources[i].path;
		items[i].text =
			simplify_source(scratch, sources[i].text, rule->text ? rule->text : "");
		vec_push(scratch, &plan.items, &items[i]);
	}
	if (plan.items.n >= ANNOUNCED_FILES)
		progress("spatch: reading %zu files", plan.items.n);
	plan.script = framed(scratch, rule, err);
	plan.macros = plan.script ? data_path(scratch, MACROS, err) : NULL;
	if (!plan.macros || !batch_run(scratch, &plan, err))
		return false;
	for (size_t i = 0; i < count; i++) {
		sources[i].failure = arena_strdup(arena, items[i].failure);
		if (!items[i].output)
			continue;
		if (cache)
			cache_put(cache, &keys[i], items[i].output, strlen(items[i].output));
		account(arena, rule, &sources[i], items[i].output);
	}
	return true;
}

char *smpl_transform(struct arena *arena, const struct smpl_rule *rule, const char *text,
		     struct error *err)
{
	SCRATCH(scratch);
	const char *macros = data_path(scratch, MACROS, err);
	struct proc proc = { .cwd = macros ? fs_temp_dir(scratch, NULL, err) : NULL };
	const char *file = proc.cwd ? path_join(scratch, proc.cwd, "source.c") : NULL;

	if (!file || !batch_timeout(&proc.timeout, err) || !fs_write_text(file, text, err) ||
	    !fs_write_text(path_join(scratch, proc.cwd, BATCH_SCRIPT), rule->text, err))
		return NULL;
	batch_command(scratch, &proc, rule, macros);
	strv_add(scratch, &proc.argv, "--in-place", "source.c");
	return proc_check(scratch, &proc, err) ? fs_read(arena, file, NULL, err) : NULL;
}
