// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/driver.h"

#include "base/str.h"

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

static bool may_have(const struct c_program *program, const struct node *value, const char *flag)
{
	if (node_is(value, NODE_UNARY, "~"))
		return !may_have(program, node_kid(value, 0), flag);
	if (node_is(value, NODE_BINARY, "&"))
		return may_have(program, node_kid(value, 0), flag) &&
		       may_have(program, node_last(value), flag);
	if (node_is(value, NODE_BINARY, "|"))
		return may_have(program, node_kid(value, 0), flag) ||
		       may_have(program, node_last(value), flag);
	if (value->kind == NODE_CALL) {
		const struct node *helper = program_function(program, node_kid(value, 0));

		return helper && program_mentions(program, helper, flag);
	}
	/* As in "pmu->capabilities = info->caps". */
	if (value->kind == NODE_MEMBER && !str_eq(value->text, "capabilities"))
		vec_each(store, program_stores(program, value->text))
			if ((*store)->file == value->file &&
			    program_mentions(program, store_value(*store), flag))
				return true;
	return program_mentions(program, value, flag);
}

bool driver_has_capability(const struct c_program *program, const struct driver *driver,
			   const char *list)
{
	bool has = false;

	vec_each(store, &driver->stores) {
		const struct node *value = store_value(*store);

		if (!store_sets(*store, "capabilities"))
			continue;
		if (!node_is(*store, NODE_ASSIGN, "&="))
			has |= may_have(program, value, list);
		else if (!branch_around(*store) && node_holder(*store) == node_holder(driver->site))
			has &= may_have(program, value, list);
	}
	return has;
}
