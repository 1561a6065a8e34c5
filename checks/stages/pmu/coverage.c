// SPDX-License-Identifier: GPL-2.0-only
/* What was checked. A callback is unchecked until a rule has walked all of it. */
#include "base/str.h"
#include "stages/pmu/model/code.h"
#include "stages/pmu/scan.h"

#define UNPARSED "perfvet cannot parse it: look for a computed goto, or a macro that is not plain C"
/* What makes a function part of a PMU's set-up or teardown. */
#define LIFETIME "perf_pmu_register perf_pmu_unregister perf_pmu_migrate_context cpuhp_*"

bool pmu_unparsed(const struct pmu_ctx *ctx, const struct syntax *from, const char *name)
{
	vec_each(file, &ctx->program.files)
		if (strv_has(&(*file)->unparsed, name) && path_links(from->path, (*file)->path))
			return true;
	return false;
}

/* The callbacks and what they call, and whatever sets a PMU up, moves it or takes it down. */
static struct nodes pmu_code(struct pmu_ctx *ctx)
{
	struct nodes code = { 0 }, lifetime = { 0 };

	vec_each(file, &ctx->program.files) {
		if (*file == ctx->program.core || !sources_get(ctx->sources, (*file)->path)->seed)
			continue;
		vec_each(top, &(*file)->top)
			if (node_find(*top, NODE_CALL, LIFETIME) ||
			    node_find(*top, NODE_FIELD, "probe"))
				vec_push(ctx->arena, &lifetime, *top);
	}
	program_close(&ctx->program, &lifetime);
	vec_each(function, &lifetime)
		vec_push(ctx->arena, &code, *function);
	vec_each(driver, &ctx->drivers) {
		vec_each(store, &driver->stores)
			vec_push(ctx->arena, &code, *store);
		vec_each(function, &driver->code)
			nodes_add(ctx->arena, &code, *function);
	}
	return code;
}

static void report_unparsed(struct pmu_ctx *ctx, const struct node *name)
{
	const struct node *parsed = program_function(&ctx->program, name);

	/* Under an #if, the definition that parses may be the stub. */
	vec_each(file, &ctx->program.files)
		if (strv_has(&(*file)->unparsed, name->text) &&
		    path_links(name->file->path, (*file)->path) && (!parsed || parsed->ifdef))
			pmu_unchecked(ctx, CAUSE_CANNOT_PARSE, *file, name->text, UNPARSED);
}

/* Lists the functions and variables that @code uses, and that do not parse. */
static void cover_unparsed(struct pmu_ctx *ctx, const struct nodes *code)
{
	struct map unparsed = { 0 };

	vec_each(file, &ctx->program.files) {
		vec_each(name, &(*file)->unparsed)
			map_put(ctx->arena, &unparsed, *name, *file);
	}
	for (size_t i = 0; unparsed.entries.n && i < code->n; i++) {
		struct nodes names = { 0 };

		node_walk(node, code->at[i]) {
			struct nodes more = { 0 };

			if (node->kind == NODE_NAME && !node->local &&
			    map_has(&unparsed, node->text) &&
			    (node->parent->kind != NODE_ASSIGN || node->parent == code->at[i]))
				nodes_add(ctx->arena, &names, node);
			if (node->kind == NODE_CALL && (!*node->text || node_kid(node, 0)->local))
				more = program_undefined(&ctx->program, node_kid(node, 0));
			vec_each(name, &more)
				nodes_add(ctx->arena, &names, *name);
		}
		vec_each(name, &names)
			report_unparsed(ctx, *name);
	}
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
		if ((*top)->first <= token && token <= (*top)->last)
			return true;
	return false;
}

static bool stores_event_init(const struct token *token)
{
	return token->kind == TOKEN_WORD && token_is(token, "event_init") &&
	       token_is(token + 1, "=") && (token_is(token - 1, ".") || token_is(token - 1, "->"));
}

static void cover_file(struct pmu_ctx *ctx, const struct syntax *file)
{
	bool seed = file != ctx->program.core && sources_get(ctx->sources, file->path)->seed;

	if (file->failure)
		pmu_unchecked(ctx, CAUSE_CANNOT_PARSE, file, NULL, file->failure);
	vec_each(token, &file->code) {
		bool matters = stores_event_init(token) ||
			       (seed && token->kind == TOKEN_WORD && token->brace &&
				name_in(token->text, LIFETIME));

		if (matters && !in_tree(file, token))
			pmu_unchecked(ctx, CAUSE_CANNOT_PARSE, file,
				      holder_name(&file->tokens.code, token), UNPARSED);
	}
}

static bool claimed(const struct pmu_ctx *ctx, const struct node *call)
{
	vec_each(driver, &ctx->drivers)
		if (nodes_has(&driver->registrations, call) &&
		    (driver->init ||
		     pmu_unparsed(ctx, call->file, store_value(driver->site)->text)))
			return true;
	return false;
}

static void cover_callback(struct pmu_ctx *ctx, const struct driver *driver,
			   const struct node *store)
{
	const struct node *value = store_value(store);
	struct nodes missing = program_undefined(&ctx->program, value);
	const char *member = store_member(store);

	if (!missing.n && !node_is_null(value) &&
	    !driver_callbacks(&ctx->program, driver, member).n)
		nodes_add(ctx->arena, &missing, value);
	vec_each(name, &missing)
		if (!pmu_unparsed(ctx, value->file, (*name)->text) &&
		    (path_arch(value->file->path) ||
		     !nodes_find(&driver->code, NODE_FUNCTION, (*name)->text)))
			pmu_unchecked(ctx, CAUSE_NOT_MODELLED, value->file,
				      node_spelling(ctx->arena, *name),
				      arena_printf(ctx->arena,
						   "no function was found for this %s callback",
						   member));
}

void pmu_list_unread(struct pmu_ctx *ctx)
{
	struct nodes code = pmu_code(ctx);

	vec_each(file, &ctx->program.files)
		cover_file(ctx, *file);
	cover_unparsed(ctx, &code);
	vec_each(driver, &ctx->drivers) {
		vec_each(store, &driver->stores)
			if (name_in(store_member(*store),
				    "event_init add del start stop read filter*"))
				cover_callback(ctx, driver, *store);
	}
	vec_each(path, &ctx->sources->dangling)
		pmu_unchecked(ctx, CAUSE_CANNOT_PARSE, &(struct syntax){ .path = *path }, NULL,
			      "it is a symlink that leads nowhere, and may stand for a PMU driver");
	vec_each(call, program_calls(&ctx->program, "perf_pmu_register"))
		if (!claimed(ctx, *call))
			pmu_unchecked(ctx, CAUSE_NOT_MODELLED, (*call)->file,
				      node_holder(*call)->text,
				      "it registers a PMU whose event_init was not found");
}

/* DEVICE_ATTR_RO() and its kin make up the name of the function that they use. */
static bool is_used(const struct syntax *file, const char *name)
{
	unsigned int uses = str_ends(name, "_show") || str_ends(name, "_store");

	vec_each(token, &file->code)
		uses += token_is(token, name);
	return uses > 1;
}

/* No callback leads to these, so they make no finding unsure. The rules for all code miss them. */
static void cover_rest(struct pmu_ctx *ctx, const struct syntax *file)
{
	if (!file_is_all_pmu(sources_get(ctx->sources, file->path)))
		return;
	vec_each(name, &file->unparsed)
		if (is_used(file, *name))
			pmu_unchecked(ctx, CAUSE_CANNOT_PARSE, file, *name, UNPARSED);
}

void pmu_list_checked(struct pmu_ctx *ctx)
{
	struct map used = { 0 };

	vec_each(file, &ctx->program.files)
		cover_rest(ctx, *file);
	vec_each(driver, &ctx->drivers) {
		vec_each(callback, &driver->callbacks)
			if (!nodes_has(&ctx->walked, *callback) &&
			    !strv_has(&ctx->incomplete, (*callback)->file->path))
				pmu_unchecked(ctx, CAUSE_NOT_RUN, (*callback)->file,
					      (*callback)->text, "no rule walked this callback");
		vec_each(function, &driver->code)
			map_put(ctx->arena, &used, (*function)->file->path, ctx);
	}
	vec_each(file, &ctx->program.files) {
		const char *path = (*file)->path, *text = (*file)->text;

		if (pmu_covers(ctx, path) && !strv_has(&ctx->incomplete, path) &&
		    (map_has(&used, path) || scan_uses_perf(text, strlen(text)) ||
		     strstr(text, "struct pmu")))
			result_checked(ctx->result,
				       (struct coverage){ PMU_STAGE, path, .file = path });
	}
}
