// SPDX-License-Identifier: GPL-2.0-only
/* drivers_find() of driver.h. */
#include "base/str.h"
#include "stages/pmu/driver.h"

#define MEMBERS \
	DRIVER_CALLBACKS " module parent capabilities scope task_ctx_nr setup_aux event_unmapped"

/* The stores that one initialiser or function makes to one struct pmu. */
struct group {
	const struct node *holder;
	const char *object; /* tells the objects of one holder apart */
	struct identity identity;
	struct nodes stores;
	bool typed; /* known to be a struct pmu */
};

struct finder {
	struct c_program *program;
	VEC(struct group) groups;
	struct drivers drivers;
};

/* After "pmu = &unit->pmu", pmu is unit->pmu. */
static const struct node *unaliased(struct c_program *program, const struct node *object)
{
	struct nodes values = { 0 };

	object = node_bare(object);
	if (node_is(object, NODE_NAME, NULL) && object->local)
		values = local_values(program->arena, object->local);
	return values.n == 1 ? node_bare(values.at[0]) : object;
}

static struct identity identify(struct c_program *program, const struct node *object)
{
	struct identity identity = { 0 };

	object = unaliased(program, object);
	if (node_is(object, NODE_MEMBER, NULL))
		identity.slot = program_slot(program, object);
	while (node_is(object, NODE_MEMBER, NULL) && !object->arrow)
		object = node_kid(object, 0);
	if (node_is(object, NODE_NAME, NULL) && !object->local)
		identity.global = program_variable(program, object);
	return identity;
}

static struct identity identify_store(struct c_program *program, const struct node *store)
{
	const struct node *list = store->parent, *holder = node_holder(store);
	struct identity identity = { 0 };

	if (store->kind == NODE_ASSIGN)
		return identify(program, node_kid(node_kid(store, 0), 0));
	if (list->kind == NODE_LITERAL && list->parent->kind == NODE_ASSIGN)
		return identify(program, node_kid(list->parent, 0));
	list = list->kind == NODE_LITERAL ? list->parent : list;
	if (list->kind == NODE_FIELD)
		identity.slot = program_slot(program, list);
	if (holder->kind == NODE_VARIABLE)
		identity.global = holder;
	return identity;
}

static void add_store(struct finder *finder, const struct node *store)
{
	struct arena *arena = finder->program->arena;
	const char *owner = program_owner(finder->program, store);
	struct group key = { .holder = node_holder(store), .typed = owner }, *group = NULL;

	if (owner && !str_eq(owner, "pmu"))
		return;
	key.object = store->kind == NODE_FIELD ?
			     arena_printf(arena, "{%p", (void *)store->parent) :
			     node_spelling(arena, node_kid(node_kid(store, 0), 0));
	for (size_t i = finder->groups.n; i && finder->groups.at[i - 1].holder == key.holder; i--)
		if (str_eq(finder->groups.at[i - 1].object, key.object))
			group = &finder->groups.at[i - 1];
	if (!group) {
		key.identity = identify_store(finder->program, store);
		group = vec_add(arena, &finder->groups);
		*group = key;
	}
	vec_push(arena, &group->stores, store);
}

/* Where each arm stores its own event_init, the other arms set up other PMUs. */
static bool in_rival_arm(const struct group *group, const struct node *site,
			 const struct node *store)
{
	const struct node *arm = branch_around(store);

	if (store != site && store_sets(store, "event_init"))
		return true;
	vec_each(other, &group->stores)
		if (arm && arm != branch_around(site) && store_sets(*other, "event_init") &&
		    branch_around(*other) == arm)
			return true;
	return false;
}

static void add_drivers(struct finder *finder, const struct group *group)
{
	struct arena *arena = finder->program->arena;

	vec_each(site, &group->stores) {
		struct driver driver = { .site = *site,
					 .place = *site,
					 .config = (*site)->ifdef,
					 .identity = group->identity };

		if (!store_sets(*site, "event_init"))
			continue;
		driver.name =
			(group->identity.global ? group->identity.global : group->holder)->text;
		vec_each(store, &group->stores)
			if (!in_rival_arm(group, *site, *store) &&
			    ifdef_agrees((*store)->ifdef, driver.config))
				vec_push(arena, &driver.stores, *store);
		vec_push(arena, &finder->drivers, driver);
	}
}

/* The surest evidence comes first, and any match of one kind rules out the later kinds. */
enum bond { SAME_PLACE, SAME_OBJECT, SAME_FILE, BY_CALL, BONDS };

static bool calls_into(struct c_program *program, const struct syntax *file,
		       const struct node *holder)
{
	vec_each(call, program_calls(program, holder->text))
		if ((*call)->file == file && nodes_has(program_targets(program, *call), holder))
			return true;
	return false;
}

static bool bonded(struct c_program *program, const struct driver *driver, struct identity identity,
		   const struct node *node, enum bond bond)
{
	const struct identity *own = &driver->identity;
	bool globals = own->global && identity.global;
	bool same = globals || (identity.slot && identity.slot == own->slot);

	if (globals && own->global != identity.global)
		return false;
	switch (bond) {
	case SAME_PLACE:
		return same && node_holder(node) == node_holder(driver->site);
	case SAME_OBJECT:
		return same;
	case SAME_FILE:
		return node->file == driver->site->file;
	default:
		return calls_into(program, node->file, node_holder(driver->site)) ||
		       calls_into(program, driver->site->file, node_holder(node));
	}
}

static struct nodes *list_for(struct driver *driver, const struct node *node)
{
	if (node->kind != NODE_CALL)
		return &driver->stores;
	return node_calls(node, "perf_pmu_register") ? &driver->registrations : &driver->removals;
}

/* Gives @node, a store or a call that registers or unregisters, to the PMUs that it is about. */
static void attach(struct finder *finder, struct identity identity, const struct node *node)
{
	bool found = false;

	for (enum bond bond = SAME_PLACE; bond < BONDS && !found; bond++) {
		vec_each(driver, &finder->drivers) {
			if (!bonded(finder->program, driver, identity, node, bond))
				continue;
			nodes_add(finder->program->arena, list_for(driver, node), node);
			found = true;
		}
	}
}

/* A file that is only called by name is a library; one that fills in the ops has a part in the PMU. */
static void add_back_ends(struct c_program *program, const struct nodes *code,
			  struct nodes *back_ends)
{
	vec_each(function, code) {
		node_walk(node, *function) {
			const struct nodes *targets;

			if (!node_is(node, NODE_CALL, ""))
				continue;
			targets = program_targets(program, node);
			vec_each(target, targets)
				nodes_add(program->arena, back_ends, *target);
		}
	}
}

static void gather_code(struct c_program *program, struct driver *driver)
{
	struct strv members = str_split(program->arena, DRIVER_CALLBACKS, " ");
	struct nodes entered;
	const struct nodes *parts[] = { &driver->stores, &driver->registrations, &entered };
	struct strv paths = { 0 };

	vec_each(member, &members) {
		struct nodes callbacks = driver_callbacks(program, driver, *member);

		vec_each(callback, &callbacks)
			nodes_add(program->arena, &driver->code, *callback);
	}
	driver->callbacks = nodes_copy(program->arena, &driver->code);
	entered = nodes_copy(program->arena, &driver->code);
	program_close(program, &driver->code);
	add_back_ends(program, &driver->code, &entered);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		vec_each(node, parts[i]) {
			if (strv_has(&paths, (*node)->file->path))
				continue;
			strv_push(program->arena, &paths, (*node)->file->path);
			file_members(program->arena, (*node)->file, &driver->kin);
		}
	}
}

/* The struct pmu that @store writes to; NULL in the initialiser of a variable. */
static const struct node *object_of(struct c_program *program, const struct node *store)
{
	const struct node *literal = store->parent;

	if (store->kind == NODE_ASSIGN)
		return unaliased(program, node_kid(node_kid(store, 0), 0));
	return literal->kind == NODE_LITERAL && literal->parent->kind == NODE_ASSIGN ?
		       unaliased(program, node_kid(literal->parent, 0)) :
		       NULL;
}

/* Whether @later always runs after @store, before the PMU is registered, and replaces its value. */
static bool overwrites(struct c_program *program, const struct driver *driver,
		       const struct node *later, const struct node *store)
{
	const struct node *object = object_of(program, later), *old = object_of(program, store);
	const struct node *function = node_holder(later), *block = later;
	bool whole = later->kind == NODE_FIELD;

	if (!object || later->parent == store->parent ||
	    (!whole &&
	     (!str_eq(later->text, "=") || !str_eq(store_member(later), store_member(store)) ||
	      node_find(store_value(later), NODE_MEMBER, store_member(store)))))
		return false;
	vec_each(call, &driver->registrations)
		if (node_holder(*call) == function && (*call)->first < later->first)
			return false;
	while (block->kind != NODE_STATEMENT && block->parent)
		block = block->parent;
	block = block->parent;
	if (!old)
		return block == node_last(function) &&
		       node_find(function, NODE_NAME, node_holder(store)->text);
	return store->first < later->first && node_within(store, block) &&
	       !node_is(block->parent, NODE_SWITCH, NULL) &&
	       str_eq(node_spelling(program->arena, object), node_spelling(program->arena, old));
}

static void drop_overwritten(struct c_program *program, struct driver *driver)
{
	struct nodes kept = { 0 };

	vec_each(store, &driver->stores) {
		bool live = true;

		vec_each(later, &driver->stores)
			live = live && (*store == driver->site ||
					!overwrites(program, driver, *later, *store));
		if (live)
			vec_push(program->arena, &kept, *store);
	}
	driver->stores = kept;
}

/* Whether @function copies the variable @template, by assignment or by memcpy(). */
static bool copies(const struct node *function, const struct node *template)
{
	const struct node *name = NULL;

	if (template->kind == NODE_VARIABLE && template->file == function->file)
		name = node_find(function, NODE_NAME, template->text);
	return name && (node_is(name->parent, NODE_ASSIGN, "=") ||
			node_calls(name->parent->parent, "memcpy kmemdup devm_kmemdup"));
}

/* Code may fill in a PMU, or copy one, and then replace event_init. The other members stay. */
static void inherit(struct finder *finder, struct driver *driver)
{
	const struct identity *own = &driver->identity;

	if (driver->site->kind != NODE_ASSIGN)
		return;
	vec_each(group, &finder->groups) {
		bool same =
			own->global == group->identity.global &&
			own->slot == group->identity.slot &&
			(own->global || (own->slot && group->holder->file == driver->site->file));

		if (nodes_has(&group->stores, driver->site) ||
		    (!same && !copies(node_holder(driver->site), group->holder)))
			continue;
		vec_each(store, &group->stores)
			if (!last_store(&driver->stores, store_member(*store)) ||
			    store_sets(*store, "capabilities"))
				nodes_add(finder->program->arena, &driver->stores, *store);
	}
}

/* Adds @driver once for each function that its event_init can be. */
static void add_choices(struct c_program *program, struct drivers *drivers, struct driver driver)
{
	struct nodes inits = driver_callbacks(program, &driver, "event_init");

	for (size_t i = 0; !i || i < inits.n; i++) {
		struct driver *choice = vec_add(program->arena, drivers);

		*choice = driver;
		choice->init = inits.n ? inits.at[i] : NULL;
		gather_code(program, choice);
	}
}

struct drivers drivers_find(struct c_program *program)
{
	struct finder finder = { .program = program };
	struct drivers drivers = { 0 };

	vec_each(store, &program->all_stores)
		if (name_in(store_member(*store), MEMBERS))
			add_store(&finder, *store);
	/* An object of unknown type is a PMU if it has an add() too: private ops tables do not. */
	vec_each(group, &finder.groups)
		if (group->typed || last_store(&group->stores, "add"))
			add_drivers(&finder, group);
	vec_each(group, &finder.groups)
		if (group->typed && !last_store(&group->stores, "event_init"))
			vec_each(store, &group->stores)
				attach(&finder, group->identity, *store);
	vec_each(call, program_calls(program, "perf_pmu_register"))
		attach(&finder, identify(program, node_argument(*call, 0)), *call);
	vec_each(call, program_calls(program, "perf_pmu_unregister"))
		attach(&finder, identify(program, node_argument(*call, 0)), *call);
	vec_each(driver, &finder.drivers) {
		inherit(&finder, driver);
		drop_overwritten(program, driver);
		add_choices(program, &drivers, *driver);
	}
	return drivers;
}
