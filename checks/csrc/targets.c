// SPDX-License-Identifier: GPL-2.0-only
/* The call graph of program.h. */
#include <stdio.h>

#include "base/str.h"
#include "csrc/program.h"

#define STATIC_CALLS "static_call static_call_cond"

struct search {
	struct program *program;
	struct nodes visited, members, functions;
};

static void follow(struct search *search, const struct node *value);

static bool same_member(const struct program *program, const struct node *use,
			const struct node *store)
{
	const char *used = program_owner(program, use), *stored = program_owner(program, store);

	if (!used || !stored)
		return use->file == store->file;
	return str_eq(used, stored) && program_slot(program, use) == program_slot(program, store) &&
	       path_links(use->file->path, store->file->path) &&
	       (use->file == store->file || !name_in(used, "pmu perf_event"));
}

static void follow_member(struct search *search, const struct node *member)
{
	nodes_add(search->program->arena, &search->members, member);
	vec_each(store, program_stores(search->program, member->text))
		if (same_member(search->program, member, *store))
			follow(search, store_value(*store));
}

static bool used_in_code(const struct node *function)
{
	vec_each(top, &function->file->top) {
		/* A macro at file scope is a declaration without variables. */
		if ((*top)->kind == NODE_DECLARATION &&
		    !node_is(node_kid(*top, 0), NODE_VARIABLE, NULL))
			continue;
		if (!(*top)->macro && node_find(*top, NODE_NAME, function->text))
			return true;
	}
	return false;
}

/*
 * Callers that a macro writes cannot be seen. What they pass can: a static function
 * that takes an event, and that no parsed code uses.
 */
static void follow_parameter(struct search *search, const struct node *parameter)
{
	const struct node *function = parameter->parent;
	bool called = false;

	vec_each(call, program_calls(search->program, function->text)) {
		if (program_function(search->program, node_kid(*call, 0)) != function)
			continue;
		called |= !node_holder(*call)->macro;
		follow(search, node_argument(*call, parameter->position));
	}
	if (called)
		return;
	vec_each(top, &function->file->top)
		if ((*top)->kind == NODE_FUNCTION && (*top)->internal &&
		    str_eq(node_kid(*top, 0)->tag, "perf_event") && !used_in_code(*top))
			nodes_add(search->program->arena, &search->functions, *top);
}

static void follow_name(struct search *search, const struct node *name)
{
	struct program *program = search->program;
	const struct node *function = program_function(program, name);
	const struct node *variable = function ? NULL : program_variable(program, name);
	struct nodes values;

	nodes_add(program->arena, &search->functions, function);
	if (!variable)
		return;
	if (variable->parent && variable->parent->kind == NODE_FUNCTION && !variable->parent->macro)
		follow_parameter(search, variable);
	values = local_values(program->arena, variable);
	vec_each(value, &values)
		follow(search, *value);
}

static void follow_static_call(struct search *search, const struct node *key)
{
	vec_each(update, program_calls(search->program, "static_call_update"))
		if (key && node_is(node_argument(*update, 0), NODE_NAME, key->text))
			follow(search, node_argument(*update, 1));
}

static void follow(struct search *search, const struct node *value)
{
	value = node_bare(value);
	if (!value || nodes_has(&search->visited, value))
		return;
	nodes_add(search->program->arena, &search->visited, value);
	if (value->kind == NODE_NAME)
		follow_name(search, value);
	else if (value->kind == NODE_MEMBER)
		follow_member(search, value);
	else if (node_calls(value, STATIC_CALLS))
		follow_static_call(search, node_argument(value, 0));
	else if (value->kind == NODE_INDEX || value->kind == NODE_CHOICE || value->braces)
		vec_each(kid, &value->kids)
			follow(search, *kid);
	else if (value->kind == NODE_ASSIGN || node_calls(value, "READ_ONCE"))
		follow(search, node_last(value));
}

void program_pointees(struct program *program, const struct node *value, struct nodes *functions)
{
	struct search search = { .program = program, .functions = *functions };

	follow(&search, value);
	*functions = search.functions;
}

struct nodes program_pointers(struct program *program, const struct node *call)
{
	struct search search = { .program = program };

	follow(&search, node_kid(call, 0));
	return search.members;
}

const struct nodes *program_targets(struct program *program, const struct node *call)
{
	struct nodes *targets, found = { 0 };
	char key[32];

	snprintf(key, sizeof(key), "%p", (const void *)call);
	targets = map_get(&program->targets, key);
	if (targets)
		return targets;
	targets = arena_make(program->arena, struct nodes);
	program_pointees(program, node_kid(call, 0), &found);
	vec_each(function, &found)
		if (*call->text || (*function)->kids.n == call->kids.n)
			nodes_add(program->arena, targets, *function);
	map_put(program->arena, &program->targets, key, targets);
	return targets;
}

void program_close(struct program *program, struct nodes *code)
{
	for (size_t i = 0; i < code->n; i++) {
		const struct node *root = code->at[i];

		node_walk(node, root) {
			const struct nodes *targets;

			if (node->kind != NODE_CALL)
				continue;
			targets = program_targets(program, node);
			vec_each(target, targets)
				nodes_add(program->arena, code, *target);
		}
	}
}

struct nodes program_reach(struct program *program, const struct node *root)
{
	struct nodes code = { 0 };

	nodes_add(program->arena, &code, root);
	program_close(program, &code);
	return code;
}

struct nodes program_reach_handed(struct program *program, const struct node *root)
{
	struct nodes code = program_reach(program, root);

	for (size_t i = 0; i < code.n; i++) {
		const struct node *function = code.at[i];

		node_walk(node, function)
			if (node_is(node->parent, NODE_CALL, NULL))
				nodes_add(program->arena, &code, program_function(program, node));
	}
	return code;
}

const struct node *program_reaches(struct program *program, const struct node *root,
				   const char *list)
{
	struct nodes code = program_reach(program, root);

	return nodes_find(&code, NODE_CALL, list);
}

static struct summary *own_summary(struct program *program, const struct node *function,
				   const char *list, const char *key)
{
	struct summary *summary = arena_make(program->arena, struct summary);

	node_walk(node, function) {
		summary->nodes++;
		summary->mentions =
			summary->mentions || (node->kind != NODE_CALL && name_in(node->text, list));
	}
	map_put(program->arena, &program->summaries, key, summary);
	return summary;
}

/* A function that two others call counts twice, as it would be walked twice. */
struct summary program_summary(struct program *program, const struct node *function,
			       const char *list)
{
	struct summary *summary;
	char key[64];

	snprintf(key, sizeof(key), "%p %p", (const void *)function, (const void *)list);
	summary = map_get(&program->summaries, key);
	if (summary)
		return *summary;
	summary = own_summary(program, function, list, key);
	node_walk(node, function) {
		const struct nodes *targets;

		if (node->kind != NODE_CALL)
			continue;
		targets = program_targets(program, node);
		vec_each(target, targets) {
			struct summary inner = program_summary(program, *target, list);

			summary->nodes += inner.nodes < UINT32_MAX ? inner.nodes : 0;
			summary->mentions |= inner.mentions;
		}
	}
	return *summary;
}
