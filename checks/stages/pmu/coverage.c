// SPDX-License-Identifier: GPL-2.0-only
/* audit_coverage(): spatch says nothing of what it skips, so the tokens are held against the tree. */
#include "base/str.h"
#include "stages/pmu/audit.h"

#define SKIPPED \
	"spatch could not parse it: run spatch --parse-c on the file, and simplify that line"
/* What makes a function part of a PMU's set-up or teardown. */
#define LIFETIME "perf_pmu_register perf_pmu_unregister perf_pmu_migrate_context cpuhp_*"

bool audit_unparsed(const struct audit *audit, const struct syntax *from, const char *name)
{
	vec_each(file, &audit->program.files)
		if (strv_has(&(*file)->unparsed, name) && path_links(from->path, (*file)->path))
			return true;
	return false;
}

/* The callbacks and what they call, and whatever sets a PMU up, moves it or takes it down. */
static struct nodes pmu_code(struct audit *audit)
{
	struct nodes code = { 0 }, lifetime = { 0 };

	vec_each(file, &audit->program.files) {
		if (*file == audit->program.core ||
		    !sources_get(audit->sources, (*file)->path)->seed)
			continue;
		vec_each(top, &(*file)->top)
			if (node_find(*top, NODE_CALL, LIFETIME) ||
			    node_find(*top, NODE_FIELD, "probe"))
				vec_push(audit->arena, &lifetime, *top);
	}
	program_close(&audit->program, &lifetime);
	vec_each(function, &lifetime)
		vec_push(audit->arena, &code, *function);
	vec_each(driver, &audit->drivers) {
		vec_each(store, &driver->stores)
			vec_push(audit->arena, &code, *store);
		vec_each(function, &driver->code)
			vec_push(audit->arena, &code, *function);
	}
	return code;
}

static bool leads_to(struct audit *audit, const struct node *call, const char *name)
{
	struct nodes pointers = program_pointers(&audit->program, call);

	vec_each(pointer, &pointers) {
		vec_each(store, program_stores(&audit->program, (*pointer)->text))
			if (node_is(node_bare(store_value(*store)), NODE_NAME, name))
				return true;
	}
	return false;
}

static bool uses(struct audit *audit, const struct nodes *code, const struct syntax *file,
		 const char *name)
{
	vec_each(root, code) {
		if (!path_links((*root)->file->path, file->path))
			continue;
		node_walk(node, *root) {
			if (node_is(node, NODE_NAME, name) && !node->local &&
			    !program_function(&audit->program, node))
				return true;
			if (node->kind == NODE_CALL && !*node->text && leads_to(audit, node, name))
				return true;
		}
	}
	return false;
}

/* The function or variable whose outermost braces hold @token. */
static const char *holder_name(const struct token_list *code, const struct token *token)
{
	while (token->brace)
		token = &code->at[token->brace];
	if (token_function(token))
		return token_function(token)->text;
	while (token->kind && token->kind != TOKEN_WORD)
		token--;
	return token->text;
}

static bool in_tree(const struct syntax *file, const struct token *token)
{
	vec_each(top, &file->top)
		if (!(*top)->macro && (*top)->first <= token && token <= (*top)->last)
			return true;
	return false;
}

static bool stores_event_init(const struct token *token)
{
	return token_is(token, "event_init") && token_is(token + 1, "=") &&
	       (token_is(token - 1, ".") || token_is(token - 1, "->"));
}

static void cover_file(struct audit *audit, const struct nodes *code, const struct syntax *file)
{
	const struct coverage entry = { PMU_STAGE, file->path, .file = file->path };
	bool seed = file != audit->program.core && sources_get(audit->sources, file->path)->seed;

	if (file->failure) {
		audit_unchecked(audit, file, NULL, file->failure);
		return;
	}
	if (audit_covers(audit, file->path))
		result_cover(audit->result, CHECKED, &entry);
	vec_each(name, &file->unparsed)
		if (uses(audit, code, file, *name))
			audit_unchecked(audit, file, *name, SKIPPED);
	vec_each(token, &file->tokens.code) {
		bool matters = stores_event_init(token) ||
			       (seed && token->brace && name_in(token->text, LIFETIME));

		if (matters && !in_tree(file, token))
			audit_unchecked(audit, file, holder_name(&file->tokens.code, token),
					SKIPPED);
	}
	vec_each(token, &file->tokens.directives)
		if (stores_event_init(token))
			audit_unchecked(
				audit, file, "event_init",
				"it is stored by a macro, which spatch does not expand: store it in plain code");
}

static bool claimed(const struct audit *audit, const struct node *call)
{
	vec_each(driver, &audit->drivers)
		if (nodes_has(&driver->registrations, call))
			return true;
	return false;
}

static void cover_callbacks(struct audit *audit, const struct driver *driver)
{
	vec_each(store, &driver->stores) {
		const struct node *value = node_bare(store_value(*store));
		const char *member = store_member(*store);

		if (!name_in(member, "event_init add del start stop read filter filter_match") ||
		    node_is_null(value) || driver_callbacks(&audit->program, driver, member).n ||
		    audit_unparsed(audit, value->file, value->text))
			continue;
		audit_unchecked(
			audit, value->file, node_spelling(audit->arena, value),
			arena_printf(
				audit->arena,
				"no function was found for this %s callback: define it in plain code",
				member));
	}
}

void audit_coverage(struct audit *audit)
{
	struct nodes code = pmu_code(audit);

	vec_each(file, &audit->program.files)
		cover_file(audit, &code, *file);
	vec_each(driver, &audit->drivers)
		cover_callbacks(audit, driver);
	vec_each(call, program_calls(&audit->program, "perf_pmu_register"))
		if (!claimed(audit, *call))
			audit_unchecked(
				audit, (*call)->file, node_holder(*call)->text,
				"it registers a PMU whose event_init was not found: store that in plain code");
}
