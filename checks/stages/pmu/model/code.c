// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/code.h"

#include "base/str.h"

#define SMALLEST_HELPERS 40 /* nodes */

bool file_is_all_pmu(const struct c_file *source)
{
	return !str_starts(source->path, "kernel/") &&
	       (source->seed || (source->uses_perf && (strstr(source->path, "/perf/") ||
						       strstr(source->path, "/events/"))));
}

bool code_has(const struct pmu_ctx *ctx, const struct node *root)
{
	return map_has(&ctx->in_code, address_key(root).text);
}

static void add_once(struct pmu_ctx *ctx, struct nodes *code, const struct node *node)
{
	if (str_starts(node->file->path, "kernel/") || code_has(ctx, node))
		return;
	map_put(ctx->arena, &ctx->in_code, address_key(node).text, ctx);
	vec_push(ctx->arena, code, node);
}

static void add_caller(struct pmu_ctx *ctx, const struct node *callee, const struct node *caller)
{
	struct nodes *callers = map_get(&ctx->callers, address_key(callee).text);

	if (!callers) {
		callers = arena_make(ctx->arena, struct nodes);
		map_put(ctx->arena, &ctx->callers, address_key(callee).text, callers);
	}
	vec_push(ctx->arena, callers, caller);
}

struct nodes code_gather(struct pmu_ctx *ctx)
{
	struct nodes code = { 0 };

	vec_each(file, &ctx->program.files) {
		struct nodes members = { 0 };

		if (file_is_all_pmu(sources_get(ctx->sources, (*file)->path)))
			file_members(ctx->arena, *file, &members);
		vec_each(member, &members)
			add_once(ctx, &code, *member);
	}
	vec_each(driver, &ctx->drivers) {
		vec_each(function, &driver->code)
			add_once(ctx, &code, *function);
	}
	for (size_t i = 0; i < code.n; i++) {
		if (code.at[i]->kind != NODE_FUNCTION)
			continue;
		vec_each(callee, program_callees(&ctx->program, code.at[i])) {
			add_caller(ctx, *callee, code.at[i]);
			if (str_ends((*callee)->file->path, ".h") &&
			    strstr((*callee)->file->text, "perf_event"))
				add_once(ctx, &code, *callee);
		}
	}
	return code;
}

struct nodes code_of(struct pmu_ctx *ctx, const struct driver *driver, const char *members)
{
	struct strv names = str_split(ctx->arena, members, " ");
	struct nodes code = { 0 };

	vec_each(name, &names) {
		struct nodes callbacks = driver_callbacks(&ctx->program, driver, *name);

		vec_each(callback, &callbacks)
			nodes_add(ctx->arena, &code, *callback);
	}
	program_close(&ctx->program, &code);
	return code;
}

const struct nodes *code_callers(struct pmu_ctx *ctx, const struct node *function)
{
	static const struct nodes none;
	const struct nodes *callers = map_get(&ctx->callers, address_key(function).text);

	return callers ? callers : &none;
}

bool code_drops_result(struct pmu_ctx *ctx, const struct node *function)
{
	vec_each(caller, code_callers(ctx, function)) {
		code_each_call(call, *caller) {
			const struct node *user = call->parent;

			if (nodes_has(program_targets(&ctx->program, call), function) &&
			    user->kind != NODE_STATEMENT &&
			    (user->kind != NODE_IF || node_find(user, NODE_RETURN, "return") ||
			     node_find(user, NODE_GOTO, "*")))
				return false;
		}
	}
	return code_callers(ctx, function)->n;
}

struct nodes code_handlers(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct nodes handlers = { 0 };

	vec_each(function, &driver->kin)
		if ((*function)->kind == NODE_FUNCTION && !nodes_has(&driver->code, *function) &&
		    !code_callers(ctx, *function)->n &&
		    !str_eq(node_kid(*function, 0)->tag, "perf_event"))
			vec_push(ctx->arena, &handlers, *function);
	return handlers;
}

/* The arguments are: [device,] number, handler, [thread,] flags. */
const struct node *irq_flags(const struct node *request)
{
	return node_argument(request, 2 + str_starts(request->text, "devm_") +
					      !!strstr(request->text, "threaded"));
}

struct nodes irq_handlers(struct pmu_ctx *ctx, const struct node *request)
{
	struct nodes handlers = { 0 };

	for (size_t i = 1 + str_starts(request->text, "devm_");
	     node_argument(request, i) && node_argument(request, i) != irq_flags(request); i++)
		program_pointees(&ctx->program, node_argument(request, i), &handlers);
	return handlers;
}

struct walk *walk_near(struct arena *arena, struct pmu_ctx *ctx, const struct hooks *hooks,
		       void *context)
{
	struct walk *walk = walk_new(arena, &ctx->program, hooks, context);

	walk->interests = "";
	walk->large = SMALLEST_HELPERS;
	walk->terms.patience = FEW_PATHS;
	return walk;
}

const struct node *object_of(const struct node *node)
{
	while (node_is(node = node_bare(node), NODE_INDEX, NULL))
		node = node_kid(node, 0);
	return node && (node->kind == NODE_MEMBER || node->kind == NODE_NAME) ? node : NULL;
}

const struct node *value_source(const struct node *value, enum node_kind kind, const char *list)
{
	SCRATCH(scratch);
	struct nodes values = { 0 }, followed = { 0 };

	nodes_add(scratch, &values, value);
	for (size_t i = 0; i < values.n; i++) {
		const struct node *root = values.at[i];

		node_walk(node, root) {
			struct nodes more;

			if (node->kind == kind && name_in(node->text, list))
				return node;
			if (!node->local || node->local->type.pointer ||
			    nodes_has(&followed, node->local))
				continue;
			vec_push(scratch, &followed, node->local);
			more = local_values(scratch, node->local);
			vec_each(source, &more)
				nodes_add(scratch, &values, *source);
		}
	}
	return NULL;
}

bool is_condition(const struct node *node)
{
	const struct node *parent = node->parent;

	switch (parent->kind) {
	case NODE_IF:
	case NODE_CHOICE:
	case NODE_SWITCH:
		return !node->position;
	case NODE_FOR:
	case NODE_DO:
		return node->position == 1;
	case NODE_BINARY:
		return name_in(parent->text, "&& || == != < <= > >=");
	case NODE_CALL:
		return name_in(parent->text, "likely unlikely WARN* BUG_ON ZERO_OR_NULL_PTR") ||
		       (str_eq(parent->text, "READ_ONCE") && is_condition(parent));
	default:
		return node_is(parent, NODE_UNARY, "!");
	}
}

bool exclude_each_other(const struct node *one, const struct node *other)
{
	for (; one->parent; one = one->parent)
		if (node_within(other, one->parent))
			return one->parent->kind == NODE_IF && one->position &&
			       !node_within(other, one) &&
			       !node_within(other, node_kid(one->parent, 0));
	return false;
}

bool same_spelling(const struct node *left, const struct node *right)
{
	if (!left || !node_is(right, left->kind, left->text) || left->kids.n != right->kids.n)
		return false;
	for (size_t i = 0; i < left->kids.n; i++)
		if (!same_spelling(node_kid(left, i), node_kid(right, i)))
			return false;
	return true;
}
