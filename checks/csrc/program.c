// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/program.h"

#include <string.h>

#include "base/str.h"

#define MAX_KEY 1024
/* Variables may refer to one another in a circle. */
#define MAX_HOPS 6

static void join(char key[MAX_KEY], const char *left, char between, const char *right)
{
	key = mempcpy(key, left, strnlen(left, MAX_KEY / 3));
	*key++ = between;
	*(char *)mempcpy(key, right, strnlen(right, MAX_KEY / 3)) = '\0';
}

static void list_under(struct c_program *program, struct map *map, const char *key,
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

static void index_node(struct c_program *program, const struct node *node)
{
	/* A header's stub, "#define perf_ftrace_event_register NULL", renames the real function. */
	if (node_is(node, NODE_FUNCTION, "NULL"))
		return;
	if (node->kind == NODE_CALL && *node->text)
		list_under(program, &program->calls, node->text, node);
	else if (node->kind == NODE_FUNCTION)
		list_under(program, &program->functions, node->text, node);
	else if (node->kind == NODE_PROTOTYPE)
		list_under(program, &program->prototypes, node->text, node);
	else if (node->kind == NODE_ENUMERATOR ||
		 (node->kind == NODE_VARIABLE && node_holder(node) == node))
		list_under(program, &program->variables, node->text, node);
	else if (node->kind == NODE_SLOT && node->owner)
		list_under(program, &program->slots,
			   arena_printf(program->arena, "%s.%s", node->owner, node->text), node);
	else if (store_member(node))
		list_under(program, &program->stores, store_member(node), node);
	if (store_member(node))
		vec_push(program->arena, &program->all_stores, node);
}

void program_add(struct c_program *program, const struct syntax *file)
{
	vec_push(program->arena, &program->files, file);
	program->targets = program->callees = program->summaries = (struct map){ 0 };
	vec_each(top, &file->top) {
		node_walk(node, *top)
			index_node(program, node);
	}
	vec_each(header, &file->headers)
		map_put(program->arena, &program->includes,
			arena_printf(program->arena, "%s\n%s", file->path, *header), program);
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
static size_t visibility(const struct c_program *program, const struct syntax *from,
			 const struct node *node)
{
	const char *path = node->file->path;
	char key[MAX_KEY];
	size_t shared = 0;

	if (node->file == from)
		return SIZE_MAX;
	join(key, from->path, '\n', path);
	if (map_has(&program->includes, key))
		return SIZE_MAX - 1;
	if (str_ends(path, ".h")) {
		if (node->kind != NODE_SLOT)
			return 0;
	} else if (node->internal || node->kind == NODE_SLOT || node->file == program->core) {
		return 0;
	}
	while (path[shared] && path[shared] == from->path[shared])
		shared++;
	return path_links(from->path, path) ? shared + 1 : 0;
}

static const struct node *look_up(const struct c_program *program, const struct map *map,
				  const char *key, const struct syntax *from)
{
	const struct node *best = NULL;
	size_t best_score = 0;

	vec_each(node, listed(map, key)) {
		size_t score = visibility(program, from, *node);

		if (score > best_score) {
			best = *node;
			best_score = score;
		} else if (best && score == best_score) {
			/* Prefer a variable's definition to its forward declaration. */
			best = best->kind == NODE_VARIABLE && !best->kids.n ? *node : best;
		}
	}
	return best;
}

const struct node *program_function(const struct c_program *program, const struct node *name)
{
	if (!node_is(name, NODE_NAME, NULL) || name->local)
		return NULL;
	return look_up(program, &program->functions, name->text, name->file);
}

void program_functions(const struct c_program *program, const struct node *name,
		       struct nodes *functions)
{
	const struct node *best = program_function(program, name);

	if (best && !best->ifdef)
		nodes_add(program->arena, functions, best);
	if (!best || !best->ifdef)
		return;
	/* A stub in a header stands in for a function of another file. */
	vec_each(other, listed(&program->functions, name->text))
		if (visibility(program, name->file, *other) &&
		    ifdef_agrees((*other)->ifdef, name->ifdef))
			nodes_add(program->arena, functions, *other);
}

const struct node *program_prototype(const struct c_program *program, const struct node *name)
{
	if (!node_is(name, NODE_NAME, NULL) || name->local)
		return NULL;
	return look_up(program, &program->prototypes, name->text, name->file);
}

const struct node *program_variable(const struct c_program *program, const struct node *name)
{
	if (!node_is(name, NODE_NAME, NULL))
		return NULL;
	return name->local ? name->local :
			     look_up(program, &program->variables, name->text, name->file);
}

const struct nodes *program_definitions(const struct c_program *program, const char *name)
{
	return listed(&program->functions, name);
}

const struct nodes *program_calls(const struct c_program *program, const char *name)
{
	return listed(&program->calls, name);
}

const struct nodes *program_stores(const struct c_program *program, const char *member)
{
	return listed(&program->stores, member);
}

struct nodes local_values(struct arena *arena, const struct node *variable)
{
	const struct node *function = node_holder(variable);
	struct nodes values = { 0 };

	nodes_add(arena, &values, store_value(variable));
	node_walk(node, function)
		if ((node->kind == NODE_ASSIGN && node_kid(node, 0)->local == variable) ||
		    (node->kind == NODE_VARIABLE && node->local == variable))
			nodes_add(arena, &values, store_value(node));
	return values;
}

static const char *tag_of(const struct c_program *program, const struct node *node, int hops);

/* A field takes its tag from its parent, so the parent must not take its own from the field. */
static const char *operand_tag(const struct c_program *program, const struct node *node, int hops)
{
	const struct node *operand = node_kid(node, 0);

	return node_is(operand, NODE_FIELD, NULL) ? NULL : tag_of(program, operand, hops);
}

static const char *owner_of(const struct c_program *program, const struct node *node, int hops)
{
	if (node->kind == NODE_ASSIGN)
		node = node_kid(node, 0);
	return node->kind == NODE_FIELD ? tag_of(program, node->parent, hops) :
					  operand_tag(program, node, hops);
}

static const struct node *slot_of(const struct c_program *program, const char *owner,
				  const struct node *node)
{
	char key[MAX_KEY];

	if (!owner)
		return NULL;
	join(key, owner, '.', node->kind == NODE_MEMBER ? node->text : store_member(node));
	return look_up(program, &program->slots, key, node->file);
}

static const char *member_tag(const struct c_program *program, const struct node *node, int hops)
{
	const char *owner = owner_of(program, node, hops);
	const struct node *slot = slot_of(program, owner, node);
	char key[MAX_KEY];

	if (!slot && owner) {
		join(key, owner, '.', node->text);
		slot = map_get(&program->interface, key);
	}
	return slot ? slot->tag : NULL;
}

bool interface_has_struct(const struct c_program *program, const char *tag)
{
	char key[MAX_KEY];

	join(key, tag, '.', "");
	return map_has(&program->interface, key);
}

/* A variable that is declared with typeof() or __auto_type has the tag of its first value. */
static const char *declared_tag(const struct c_program *program, const struct node *declared,
				int hops)
{
	if (!declared || declared->tag || declared->kind != NODE_VARIABLE || declared->braces)
		return declared ? declared->tag : NULL;
	return hops ? tag_of(program, node_last(declared), hops - 1) : NULL;
}

static const char *tag_of(const struct c_program *program, const struct node *node, int hops)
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
	case NODE_LITERAL:
		return hops && node->parent->kind != NODE_CALL ?
			       tag_of(program, node->parent, hops - 1) :
			       NULL;
	case NODE_CHOICE:
	case NODE_COMPOUND:
		return tag_of(program, node_last(node), hops);
	case NODE_INDEX:
	case NODE_UNARY:
	case NODE_ASSIGN:
		return operand_tag(program, node, hops);
	default:
		return NULL;
	}
}

const char *program_tag(const struct c_program *program, const struct node *node)
{
	return tag_of(program, node, MAX_HOPS);
}

const char *program_owner(const struct c_program *program, const struct node *node)
{
	return owner_of(program, node, MAX_HOPS);
}

const struct node *program_slot(const struct c_program *program, const struct node *node)
{
	return slot_of(program, program_owner(program, node), node);
}

bool program_passes(const struct c_program *program, const struct node *call, const char *tags)
{
	for (size_t i = 0; node_argument(call, i); i++) {
		const char *tag = program_tag(program, node_argument(call, i));

		if (tag && name_in(tag, tags))
			return true;
	}
	return false;
}

static bool mentions(const struct c_program *program, const struct node *value, const char *list,
		     struct nodes *followed)
{
	node_walk(node, value) {
		const struct node *variable = program_variable(program, node);
		struct nodes values;

		if (node->kind == NODE_NAME && name_in(node->text, list))
			return true;
		if (!variable || !(node->local || variable->constant) ||
		    nodes_has(followed, variable))
			continue;
		nodes_add(program->arena, followed, variable);
		values = local_values(program->arena, variable);
		vec_each(source, &values)
			if (mentions(program, *source, list, followed))
				return true;
	}
	return false;
}

bool program_mentions(const struct c_program *program, const struct node *value, const char *list)
{
	struct nodes followed = { 0 };

	return mentions(program, value, list, &followed);
}
