// SPDX-License-Identifier: GPL-2.0-only
#include "spatch/smpl.h"

#include <stdlib.h>
#include <string.h>

#include "base/data.h"
#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "base/tool.h"
#include "csrc/token.h"
#include "spatch/batch.h"
#include "spatch/rename_iterators.h"

#define FRAME "cocci/facts/frame.cocci"
#define MACROS "cocci/facts/kernel-macros.h"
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
	const char *frame = read_data(arena, FRAME, err);
	const char *text = frame ? read_data(arena, rule->path, err) : NULL;
	const char *hole, *rules;

	if (!text)
		return NULL;
	hole = strstr(frame, PLACEHOLDER);
	rules = strstr(text, "\n@");
	if (!hole || !rules) {
		error_format(err, "%s is not a rule file for spatch: reinstall perfvet",
			     hole ? rule->path : FRAME);
		return NULL;
	}
	return arena_printf(arena, "%.*s\n%.*s%s\n%s", (int)(rules - text), text,
			    (int)(hole - frame), frame, rules, hole + strlen(PLACEHOLDER));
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
	hasher_str(hasher, rule->define);
	tool_hash(hasher, "spatch");
	return true;
}

static struct digest key_of(struct hasher hasher, const char *text)
{
	hasher_str(&hasher, text);
	return hasher_finish(&hasher);
}

/* Splits the frame's lines from the rule's own, and names the functions that it left out. */
static void account(struct arena *arena, struct smpl_source *source, const char *output)
{
	SCRATCH(scratch);
	struct buf facts = { .arena = arena };
	struct tokens tokens;
	bool *parsed;

	tokens_read(scratch, source->text, &tokens);
	parsed = arena_array(scratch, tokens.lines.n + 1, sizeof(*parsed));
	while (*output) {
		const char *end = strchrnul(output, '\n');
		const char *number = *output == '@' ? str_after(output, "@function ") : NULL;
		unsigned long line = number ? strtoul(number, NULL, 10) : 0;

		end += *end == '\n';
		if (!number)
			buf_add(&facts, output, (size_t)(end - output));
		else if (line <= tokens.lines.n)
			parsed[line] = true;
		output = end;
	}
	source->facts = buf_str(&facts);
	for (size_t i = 1; i < tokens.code.n; i++) {
		const struct token *name = token_function(&tokens.code.at[i]);

		if (name && !parsed[name->line])
			strv_push(arena, &source->unparsed, arena_strdup(arena, name->text));
	}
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
	for (size_t i = 0; i < count; i++) {
		const char *text = disguise_macros(scratch, sources[i].text), *output;

		keys[i] = key_of(hasher, text);
		output = cache ? cache_get(scratch, cache, &keys[i], NULL) : NULL;
		if (output) {
			account(arena, &sources[i], output);
			continue;
		}
		items[i].text = text;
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
		account(arena, &sources[i], items[i].output);
	}
	return true;
}
