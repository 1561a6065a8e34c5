// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/driver.h"

#include "base/str.h"

/* Of helpers and variables, on the way to a capability. They may lead in a circle. */
#define MAX_FLAG_DEPTH 4

bool store_sets(const struct node *store, const char *member)
{
	return str_eq(store_member(store), member) && !node_is_null(store_value(store)) &&
	       !node_is(store_value(store), NODE_NAME, "PERF_PMU_SCOPE_NONE");
}

const struct node *last_store(const struct nodes *stores, const char *member)
{
	for (size_t i = stores->n; i--;)
		if (store_sets(stores->at[i], member))
			return stores->at[i];
	return NULL;
}

const struct node *branch_around(const struct node *node)
{
	for (; node->parent; node = node->parent) {
		const struct node *block = node->parent;

		if (block->kind == NODE_IF && node->position &&
		    node_kid(block, 0)->kind != NODE_CONFIG)
			return node;
		if (!node_is(block->parent, NODE_SWITCH, NULL))
			continue;
		for (size_t i = node->position + 1; i--;)
			if (block->kids.at[i]->kind == NODE_CASE)
				return block->kids.at[i];
	}
	return NULL;
}

void file_members(struct arena *arena, const struct syntax *file, struct nodes *nodes)
{
	vec_each(top, &file->top) {
		if ((*top)->kind != NODE_DECLARATION)
			vec_push(arena, nodes, *top);
		else
			vec_each(kid, &(*top)->kids)
				if ((*kid)->kind == NODE_VARIABLE)
					vec_push(arena, nodes, *kid);
	}
}

static struct nodes without_rivals(struct arena *arena, const struct driver *driver,
				   const struct syntax *own, const struct nodes *nodes)
{
	struct nodes kept = { 0 };

	vec_each(node, nodes) {
		const struct syntax *file = (*node)->file;
		bool rival = false;

		vec_each(call, &driver->registrations)
			rival |= (*call)->file == file && file != own && file != driver->site->file;
		if (!rival)
			vec_push(arena, &kept, *node);
	}
	return kept;
}

struct driver driver_variant(struct arena *arena, const struct driver *driver,
			     const struct node *registration)
{
	const struct syntax *own = registration->file;
	struct driver variant = *driver;

	variant.place = registration;
	variant.stores = without_rivals(arena, driver, own, &driver->stores);
	variant.registrations = without_rivals(arena, driver, own, &driver->registrations);
	variant.code = without_rivals(arena, driver, own, &driver->code);
	variant.kin = without_rivals(arena, driver, own, &driver->kin);
	return variant;
}

struct driver driver_in_config(struct arena *arena, const struct driver *driver,
			       const struct ifdef *config)
{
	struct driver variant = *driver;

	variant.config = config;
	variant.stores = (struct nodes){ 0 };
	vec_each(store, &driver->stores)
		if (ifdef_agrees((*store)->ifdef, config))
			vec_push(arena, &variant.stores, *store);
	return variant;
}

const struct node *driver_store(const struct driver *driver, const char *member)
{
	return last_store(&driver->stores, member);
}

struct nodes driver_callbacks(struct c_program *program, const struct driver *driver,
			      const char *member)
{
	const struct node *last = driver_store(driver, member);
	struct nodes functions = { 0 };

	if (driver->init && str_eq(member, "event_init")) {
		nodes_add(program->arena, &functions, driver->init);
		return functions;
	}
	/* What the PMU's own arm stores replaces the default before it. */
	vec_each(store, &driver->stores)
		if (store_sets(*store, member) &&
		    (*store == last || (*store)->ifdef != last->ifdef ||
		     branch_around(last) != branch_around(driver->site) ||
		     node_holder(*store) != node_holder(last)))
			program_pointees(program, store_value(*store), &functions);
	/* Generic code may leave a callback to each architecture. */
	if (last && !functions.n && !path_arch(last->file->path))
		vec_each(function, program_definitions(program, store_value(last)->text))
			if (!(*function)->internal && path_arch((*function)->file->path))
				nodes_add(program->arena, &functions, *function);
	return functions;
}

/* Whether a value has a flag of .list: for .always on every path, else on some. */
struct flag_query {
	const struct c_program *program;
	const char *list;
	bool always;
	int depth;
};

static bool has_flag(struct flag_query query, const struct node *value);

/* Whether every path through @scope takes one of @values. A case of a switch is trusted. */
static bool is_sure(const struct nodes *values, const struct node *scope, const struct node *site)
{
	const struct node *tried = NULL;

	vec_each(value, values) {
		const struct node *arm = branch_around(*value), *choice = NULL;

		if (!node_within(*value, scope))
			continue;
		for (; arm && arm != scope && arm->kind != NODE_CASE && !node_within(site, arm);
		     arm = branch_around(arm->parent))
			choice = arm->parent;
		if (!choice || (choice != tried && choice->kids.n == 3 &&
				is_sure(values, node_kid(choice, 1), site) &&
				is_sure(values, node_kid(choice, 2), site)))
			return true;
		tried = choice;
	}
	return false;
}

/* @values are all added to one variable, which is used at @site. */
static bool any_has_flag(struct flag_query query, const struct nodes *values,
			 const struct node *site)
{
	SCRATCH(scratch);
	struct nodes with = { 0 };

	vec_each(value, values) {
		if (!has_flag(query, *value))
			continue;
		if (!query.always || node_holder(*value) != node_holder(site))
			return true;
		vec_push(scratch, &with, *value);
	}
	return is_sure(&with, node_holder(site), site);
}

static bool returns_flag(struct flag_query query, const struct node *function)
{
	node_walk(node, function)
		if (node->kind == NODE_RETURN && node->kids.n &&
		    has_flag(query, node_kid(node, 0)) != query.always)
			return !query.always;
	return query.always;
}

static bool has_flag(struct flag_query query, const struct node *value)
{
	const struct c_program *program = query.program;
	const struct node *first = node_kid(value, 0);

	if (node_is(value, NODE_UNARY, "~")) {
		query.always = !query.always;
		return !has_flag(query, first);
	}
	if (value->kind == NODE_CHOICE)
		first = node_kid(value, value->kids.n - 2);
	if (node_is(value, NODE_BINARY, "&") || (value->kind == NODE_CHOICE && query.always))
		return has_flag(query, first) && has_flag(query, node_last(value));
	if (node_is(value, NODE_BINARY, "|") || value->kind == NODE_CHOICE ||
	    value->kind == NODE_CAST)
		return has_flag(query, first) ||
		       (value->kids.n > 1 && has_flag(query, node_last(value)));
	if (value->kind == NODE_CALL) {
		const struct node *helper = program_function(program, first);

		return helper && query.depth++ < MAX_FLAG_DEPTH && returns_flag(query, helper);
	}
	if (value->kind == NODE_NAME && value->local && query.depth++ < MAX_FLAG_DEPTH) {
		struct nodes values = local_values(program->arena, value->local);

		return any_has_flag(query, &values, value);
	}
	/* As in "pmu->capabilities = info->caps". */
	if (value->kind == NODE_MEMBER && !str_eq(value->text, "capabilities"))
		vec_each(store, program_stores(program, value->text))
			if ((*store)->file == value->file &&
			    program_mentions(program, store_value(*store), query.list))
				return true;
	return program_mentions(program, value, query.list);
}

static bool has_capability(struct flag_query query, const struct driver *driver)
{
	SCRATCH(scratch);
	struct nodes values = { 0 };

	vec_each(store, &driver->stores) {
		if (!store_sets(*store, "capabilities"))
			continue;
		if (!node_is(*store, NODE_ASSIGN, "&="))
			vec_push(scratch, &values, store_value(*store));
		else if ((query.always || !branch_around(*store)) &&
			 node_holder(*store) == node_holder(driver->site) &&
			 !has_flag(query, store_value(*store)))
			values.n = 0;
	}
	return any_has_flag(query, &values, driver->site);
}

bool driver_has_capability(const struct c_program *program, const struct driver *driver,
			   const char *list)
{
	return has_capability((struct flag_query){ program, .list = list }, driver);
}

bool driver_always_has(const struct c_program *program, const struct driver *driver,
		       const char *capability)
{
	return has_capability((struct flag_query){ program, capability, .always = true }, driver);
}
