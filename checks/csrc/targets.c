// SPDX-License-Identifier: GPL-2.0-only
/* The call graph of program.h. */
#include "base/str.h"
#include "csrc/program.h"

#define STATIC_CALLS "static_call static_call_cond"

struct pointee_search {
	struct c_program *program;
	struct nodes visited, members, functions, undefined;
};

static void follow(struct pointee_search *search, const struct node *value);

static bool same_member(const struct c_program *program, const struct node *use, const char *used,
			const struct node *store)
{
	const char *stored;

	if (!path_links(use->file->path, store->file->path) || (!used && use->file != store->file))
		return false;
	stored = program_owner(program, store);
	if (!used || !stored)
		return use->file == store->file;
	return str_eq(used, stored) && program_slot(program, use) == program_slot(program, store) &&
	       (use->file == store->file || !interface_has_struct(program, used));
}

static void follow_member(struct pointee_search *search, const struct node *member)
{
	const char *owner = program_owner(search->program, member);

	nodes_add(search->program->arena, &search->members, member);
	vec_each(store, program_stores(search->program, member->text))
		if (!node_is(store_value(*store), NODE_NUMBER, NULL) &&
		    same_member(search->program, member, owner, *store))
			follow(search, store_value(*store));
}

static void follow_parameter(struct pointee_search *search, const struct node *parameter)
{
	const struct node *function = parameter->parent;

	vec_each(call, program_calls(search->program, function->text))
		if (program_function(search->program, node_kid(*call, 0)) == function)
			follow(search, node_argument(*call, parameter->position));
}

/* A helper may choose the function, and return it. */
static void follow_result(struct pointee_search *search, const struct node *call)
{
	const struct node *function = program_function(search->program, node_kid(call, 0));

	node_walk(node, function)
		if (node->kind == NODE_RETURN)
			follow(search, node_kid(node, 0));
}

static void follow_name(struct pointee_search *search, const struct node *name)
{
	struct c_program *program = search->program;
	const struct node *function = program_function(program, name);
	const struct node *variable = function ? NULL : program_variable(program, name);
	struct nodes values;

	program_functions(program, name, &search->functions);
	if (!function && !variable && !node_is_null(name))
		nodes_add(program->arena, &search->undefined, name);
	if (!variable)
		return;
	if (variable->parent && variable->parent->kind == NODE_FUNCTION)
		follow_parameter(search, variable);
	values = local_values(program->arena, variable);
	vec_each(value, &values)
		follow(search, *value);
}

static void follow_static_call(struct pointee_search *search, const struct node *key)
{
	vec_each(update, program_calls(search->program, "static_call_update"))
		if (key && node_is(node_argument(*update, 0), NODE_NAME, key->text))
			follow(search, node_argument(*update, 1));
}

static void follow(struct pointee_search *search, const struct node *value)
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
	else if (value->kind == NODE_INDEX)
		follow(search, node_kid(value, 0));
	else if (value->kind == NODE_CHOICE || value->braces)
		for (size_t i = !value->braces && value->kids.n == 3; i < value->kids.n; i++)
			follow(search, node_kid(value, i));
	else if (value->kind == NODE_ASSIGN || value->kind == NODE_COMPOUND ||
		 node_calls(value, "READ_ONCE"))
		follow(search, node_last(value));
	else if (value->kind == NODE_CALL)
		follow_result(search, value);
}

void program_pointees(struct c_program *program, const struct node *value, struct nodes *functions)
{
	struct pointee_search search = { .program = program, .functions = *functions };

	follow(&search, value);
	*functions = search.functions;
}

struct nodes program_undefined(struct c_program *program, const struct node *value)
{
	struct pointee_search search = { .program = program };

	follow(&search, value);
	return search.undefined;
}

struct nodes program_pointers(struct c_program *program, const struct node *call)
{
	struct pointee_search search = { .program = program };

	follow(&search, node_kid(call, 0));
	return search.members;
}

const struct nodes *program_targets(struct c_program *program, const struct node *call)
{
	struct nodes *targets, found = { 0 };
	const struct address_key key = address_key(call);

	targets = map_get(&program->targets, key.text);
	if (targets)
		return targets;
	targets = arena_make(program->arena, struct nodes);
	program_pointees(program, node_kid(call, 0), &found);
	vec_each(function, &found)
		if (*call->text || (*function)->kids.n == call->kids.n)
			nodes_add(program->arena, targets, *function);
	map_put(program->arena, &program->targets, key.text, targets);
	return targets;
}

const struct nodes *program_callees(struct c_program *program, const struct node *root)
{
	const struct address_key key = address_key(root);
	struct nodes *callees = map_get(&program->callees, key.text);

	if (callees)
		return callees;
	callees = arena_make(program->arena, struct nodes);
	node_walk(node, root) {
		const struct nodes *targets;

		if (node->kind != NODE_CALL)
			continue;
		targets = program_targets(program, node);
		vec_each(target, targets)
			nodes_add(program->arena, callees, *target);
	}
	map_put(program->arena, &program->callees, key.text, callees);
	return callees;
}

void program_close(struct c_program *program, struct nodes *code)
{
	for (size_t i = 0; i < code->n; i++) {
		const struct nodes *callees = program_callees(program, code->at[i]);

		vec_each(callee, callees)
			nodes_add(program->arena, code, *callee);
	}
}

struct nodes program_reach(struct c_program *program, const struct node *root)
{
	struct nodes code = { 0 };

	nodes_add(program->arena, &code, root);
	program_close(program, &code);
	return code;
}

struct nodes program_reach_handed(struct c_program *program, const struct node *root)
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

const struct node *program_reaches(struct c_program *program, const struct node *root,
				   const char *list)
{
	struct nodes code = program_reach(program, root);

	return nodes_find(&code, NODE_CALL, list);
}

static struct summary *own_summary(struct c_program *program, const struct node *function,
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
struct summary program_summary(struct c_program *program, const struct node *function,
			       const char *list)
{
	struct summary *summary;
	char key[64];

	stpcpy(stpcpy(key, address_key(function).text), address_key(list).text);
	summary = map_get(&program->summaries, key);
	if (summary)
		return *summary;
	summary = own_summary(program, function, list, key);
	for (const struct node *call = function->next_call; call; call = call->next_call) {
		const struct nodes *targets = program_targets(program, call);

		vec_each(target, targets) {
			struct summary inner = program_summary(program, *target, list);

			summary->nodes += inner.nodes < UINT32_MAX ? inner.nodes : 0;
			summary->mentions |= inner.mentions;
		}
	}
	return *summary;
}
