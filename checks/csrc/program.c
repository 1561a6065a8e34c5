// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/program.h"

#include <stdio.h>
#include <string.h>

#include "base/str.h"

#define MAX_KEY 1024
/* Macros and local variables may refer to one another in a circle. */
#define MAX_HOPS 6

static void list_under(struct program *program, struct map *map, const char *key,
		       const struct node *node)
{
	struct nodes *nodes = map_get(map, key);

	if (!nodes) {
		nodes = arena_make(program->arena, struct nodes);
		map_put(program->arena, map, key, nodes);
	}
	vec_push(program->arena, nodes, node);
}

static const struct nodes *listed(const struct map *map, const char *key)
{
	static const struct nodes none;
	const struct nodes *nodes = map_get(map, key);

	return nodes ? nodes : &none;
}

const char *store_member(const struct node *store)
{
	if (store->kind == NODE_FIELD)
		return store->text;
	if (store->kind == NODE_ASSIGN && node_is(node_kid(store, 0), NODE_MEMBER, NULL))
		return node_kid(store, 0)->text;
	return NULL;
}

const struct node *store_value(const struct node *store)
{
	return store->braces ? store : node_last(store);
}

static void index_node(struct program *program, const struct node *node)
{
	if (node->kind == NODE_CALL && *node->text)
		list_under(program, &program->calls, node->text, node);
	else if (node->kind == NODE_FUNCTION)
		list_under(program, &program->functions, node->text, node);
	else if (node->kind == NODE_VARIABLE && node_holder(node) == node)
		list_under(program, &program->variables, node->text, node);
	else if (node->kind == NODE_SLOT && node->owner)
		list_under(program, &program->slots,
			   arena_printf(program->arena, "%s.%s", node->owner, node->text), node);
	else if (store_member(node))
		list_under(program, &program->stores, store_member(node), node);
}

void program_add(struct program *program, const struct syntax *file)
{
	vec_push(program->arena, &program->files, file);
	program->targets = program->summaries = (struct map){ 0 };
	vec_each(top, &file->top) {
		if (node_is(*top, NODE_FUNCTION, "perf_pmu_register") && !(*top)->internal)
			program->core = file;
		node_walk(node, *top)
			index_node(program, node);
	}
}

void program_include(struct program *program, const char *path, const char *header)
{
	map_put(program->arena, &program->includes,
		arena_printf(program->arena, "%s\n%s", path, header), program);
}

size_t path_arch(const char *path)
{
	const char *name = str_after(path, "arch/");
	const char *end = name ? strchr(name, '/') : NULL;

	return end ? (size_t)(end + 1 - path) : 0;
}

bool path_links(const char *from, const char *path)
{
	return !strncmp(from, path, path_arch(path));
}

/* How well code in @from sees @node: 0 for not at all. */
static size_t visibility(const struct program *program, const struct syntax *from,
			 const struct node *node)
{
	const char *path = node->file->path;
	char key[MAX_KEY];
	size_t shared = 0;

	if (node->file == from)
		return SIZE_MAX;
	if (str_ends(path, ".h")) {
		snprintf(key, sizeof(key), "%s\n%s", from->path, path);
		if (map_has(&program->includes, key))
			return SIZE_MAX - 1;
		if (node->kind != NODE_SLOT)
			return 0;
	} else if (node->internal || node->kind == NODE_SLOT || node->file == program->core) {
		return 0;
	}
	while (path[shared] && path[shared] == from->path[shared])
		shared++;
	return path_links(from->path, path) ? shared + 1 : 0;
}

static const struct node *look_up(const struct program *program, const struct map *map,
				  const char *key, const struct syntax *from)
{
	const struct node *best = NULL;
	size_t best_score = 0;
	bool disputed = false;

	vec_each(node, listed(map, key)) {
		size_t score = visibility(program, from, *node);

		if (score > best_score) {
			best = *node;
			best_score = score;
			disputed = false;
		} else if (best && score == best_score) {
			/* A macro with two definitions depends on the config. */
			disputed |= best->macro;
			/* Prefer a variable's definition to its forward declaration. */
			best = best->kind == NODE_VARIABLE && !best->kids.n ? *node : best;
		}
	}
	return disputed ? NULL : best;
}

const struct node *program_function(const struct program *program, const struct node *name)
{
	if (!node_is(name, NODE_NAME, NULL) || name->local)
		return NULL;
	return look_up(program, &program->functions, name->text, name->file);
}

const struct node *program_variable(const struct program *program, const struct node *name)
{
	if (!node_is(name, NODE_NAME, NULL))
		return NULL;
	return name->local ? name->local :
			     look_up(program, &program->variables, name->text, name->file);
}

const struct nodes *program_definitions(const struct program *program, const char *name)
{
	return listed(&program->functions, name);
}

const struct nodes *program_calls(const struct program *program, const char *name)
{
	return listed(&program->calls, name);
}

const struct nodes *program_stores(const struct program *program, const char *member)
{
	return listed(&program->stores, member);
}

struct nodes local_values(struct arena *arena, const struct node *variable)
{
	const struct node *function = node_holder(variable);
	struct nodes values = { 0 };

	nodes_add(arena, &values, store_value(variable));
	node_walk(node, function)
		if (node->kind == NODE_ASSIGN && node_kid(node, 0)->local == variable)
			nodes_add(arena, &values, node_kid(node, 1));
	return values;
}

static const char *tag_of(const struct program *program, const struct node *node, int hops);

/* A field takes its tag from its parent, so the parent must not take its own from the field. */
static const char *operand_tag(const struct program *program, const struct node *node, int hops)
{
	const struct node *operand = node_kid(node, 0);

	return node_is(operand, NODE_FIELD, NULL) ? NULL : tag_of(program, operand, hops);
}

static const char *owner_of(const struct program *program, const struct node *node, int hops)
{
	if (node->kind == NODE_ASSIGN)
		node = node_kid(node, 0);
	return node->kind == NODE_FIELD ? tag_of(program, node->parent, hops) :
					  operand_tag(program, node, hops);
}

static const struct node *slot_of(const struct program *program, const char *owner,
				  const struct node *node)
{
	char key[MAX_KEY];

	if (!owner)
		return NULL;
	snprintf(key, sizeof(key), "%s.%s", owner,
		 node->kind == NODE_MEMBER ? node->text : store_member(node));
	return look_up(program, &program->slots, key, node->file);
}

static const char *member_tag(const struct program *program, const struct node *node, int hops)
{
	const char *owner = owner_of(program, node, hops);
	const struct node *slot = slot_of(program, owner, node);

	if (slot)
		return slot->tag;
	/* The core's own header is not parsed. */
	if (str_eq(owner, "perf_event") && name_in(node->text, "group_leader parent"))
		return "perf_event";
	if (str_eq(owner, "perf_event") && str_eq(node->text, "attr"))
		return "perf_event_attr";
	return str_eq(owner, "perf_event") && str_eq(node->text, "pmu") ? "pmu" : NULL;
}

static const char *declared_tag(const struct program *program, const struct node *declared,
				int hops)
{
	if (!declared || !declared->macro)
		return declared ? declared->tag : NULL;
	return hops ? tag_of(program, node_last(declared), hops - 1) : NULL;
}

static const char *tag_of(const struct program *program, const struct node *node, int hops)
{
	if (!node || node->tag)
		return node ? node->tag : NULL;
	switch (node->kind) {
	case NODE_NAME:
		return declared_tag(program, program_variable(program, node), hops);
	case NODE_CALL:
		return declared_tag(program, program_function(program, node_kid(node, 0)), hops);
	case NODE_MEMBER:
	case NODE_FIELD:
		return member_tag(program, node, hops);
	case NODE_INDEX:
	case NODE_UNARY:
	case NODE_ASSIGN:
		return operand_tag(program, node, hops);
	default:
		return NULL;
	}
}

const char *program_tag(const struct program *program, const struct node *node)
{
	return tag_of(program, node, MAX_HOPS);
}

const char *program_owner(const struct program *program, const struct node *node)
{
	return owner_of(program, node, MAX_HOPS);
}

const struct node *program_slot(const struct program *program, const struct node *node)
{
	return slot_of(program, program_owner(program, node), node);
}

bool program_passes_event(const struct program *program, const struct node *call)
{
	for (size_t i = 0; node_argument(call, i); i++) {
		const char *tag = program_tag(program, node_argument(call, i));

		if (tag && name_in(tag, "perf_event perf_event_attr pmu"))
			return true;
	}
	return false;
}

static bool mentions(const struct program *program, const struct node *value, const char *list,
		     struct nodes *followed)
{
	node_walk(node, value) {
		const struct node *variable = program_variable(program, node);
		struct nodes values;

		if (node->kind == NODE_NAME && name_in(node->text, list))
			return true;
		if (!variable || !(node->local || variable->macro) || nodes_has(followed, variable))
			continue;
		nodes_add(program->arena, followed, variable);
		values = local_values(program->arena, variable);
		vec_each(source, &values)
			if (mentions(program, *source, list, followed))
				return true;
	}
	return false;
}

bool program_mentions(const struct program *program, const struct node *value, const char *list)
{
	struct nodes followed = { 0 };

	return mentions(program, value, list, &followed);
}
