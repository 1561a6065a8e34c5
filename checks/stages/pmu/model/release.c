// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/release.h"

#include "base/str.h"

/* These keep no copy of the address that they are given. */
#define ACCESSES \
	"readb* readw* readl* readq* writeb* writew* writel* writeq* ioread* iowrite* IS_ERR* PTR_ERR " UNMAPS
/* The core calls these for the events that are open. */
#define EVENT_CALLBACKS "add del start stop read pmu_enable pmu_disable"

struct nodes event_code(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct strv members = str_split(ctx->arena, EVENT_CALLBACKS, " ");
	struct nodes code = { 0 };

	vec_each(member, &members) {
		struct nodes callbacks = driver_callbacks(&ctx->program, driver, *member);

		vec_each(callback, &callbacks)
			nodes_add(ctx->arena, &code, *callback);
	}
	vec_each(store, program_stores(&ctx->program, "destroy"))
		if (nodes_has(&driver->code, node_holder(*store)))
			program_pointees(&ctx->program, store_value(*store), &code);
	program_close(&ctx->program, &code);
	return code;
}

size_t released_argument(const struct node *call)
{
	return node_calls(call, "dma_*") ? 2 :
					   node_calls(call, "devm_* pci* kmem_cache_* clk_bulk_*");
}

static bool is_step(const struct term *term)
{
	return term->kind == TERM_MEMBER || term->kind == TERM_INDEX || term->kind == TERM_DEREF ||
	       term->kind == TERM_ADDRESS;
}

bool stems_from(const struct term *place, const struct term *origin)
{
	while (place != origin && is_step(place))
		place = place->left;
	return place == origin;
}

static const struct term *last_index(const struct term *place)
{
	while (is_step(place) && place->kind != TERM_INDEX)
		place = place->left;
	return place->kind == TERM_INDEX ? place->right : NULL;
}

/* The member or global variable that holds @what; NULL if there is none. */
static const struct term *holder_of(const struct term *what)
{
	while (what->kind == TERM_INDEX)
		what = what->left;
	return what->kind == TERM_MEMBER || what->kind == TERM_NAME ? what : NULL;
}

const struct term *place_of(const struct path_state *state, const struct term *value)
{
	if (holder_of(value) || value->kind == TERM_CONST)
		return value;
	while (value->kind == TERM_INDEX)
		value = value->left;
	vec_each(entry, &state->places)
		if (entry->value == value && !entry->key->frame && holder_of(entry->key))
			return entry->key;
	return value;
}

/* Whether @what goes with the PMU at @pmu, and not with another unit of the same driver. */
static bool belongs(const struct term *what, const struct term *pmu)
{
	const struct term *holder = holder_of(what);

	if (last_index(what) && last_index(pmu) && last_index(what) != last_index(pmu))
		return false;
	if (holder->kind == TERM_NAME ||
	    (pmu->kind == TERM_NAME && term_root(what)->kind == TERM_NAME))
		return true;
	return stems_from(pmu, holder->left) || (is_step(pmu) && stems_from(holder, pmu->left));
}

static bool is_tested(const struct node *use)
{
	const struct node *parent = use->parent;

	return node_is(parent, NODE_UNARY, "!") || parent->kind == NODE_IF ||
	       (parent->kind == NODE_BINARY && name_in(parent->text, "&& || == !="));
}

/* A pointer that was @cleared is safe from callbacks that test it. */
static bool is_used(const struct nodes *code, const struct term *holder, bool cleared)
{
	bool used = false;

	vec_each(function, code) {
		node_walk(node, *function) {
			if (!node_is(node, holder->kind == TERM_NAME ? NODE_NAME : NODE_MEMBER,
				     holder->name) ||
			    node->local)
				continue;
			if (cleared && is_tested(node))
				return false;
			used = true;
		}
	}
	return used;
}

/* Whether the driver does more with the mapping in @holder than to fill, test and access it. */
static bool is_copied(const struct driver *driver, const struct term *holder)
{
	vec_each(function, &driver->kin) {
		node_walk(node, *function) {
			const struct node *use = node;

			if (!node_is(node, NODE_MEMBER, holder->name) || is_tested(node))
				continue;
			while (use->parent->kind == NODE_BINARY || use->parent->kind == NODE_CAST)
				use = use->parent;
			if (use->parent->kind == NODE_ASSIGN ? use->position :
							       !node_calls(use->parent, ACCESSES))
				return true;
		}
	}
	return false;
}

bool removal_needs(struct walk *walk, const struct path_state *state, const struct removal *removal,
		   const struct term *pmu, const struct release *release)
{
	const struct term *holder = holder_of(release->place),
			  *now = state_get(state, release->place);
	const struct node *slot = removal->driver->identity.slot;
	const char *home = slot ? slot->owner : "pmu";
	bool frees = node_calls(release->call, FREES), beside;

	if (frees && (pmu ? term_deref(&walk->terms, release->what) == term_root(pmu) :
			    str_eq(home, program_tag(walk->program, release->argument))))
		return true;
	if (!removal->in_use || !holder || (pmu && !belongs(release->place, pmu)))
		return false;
	beside = holder->kind == TERM_MEMBER &&
		 (pmu ? pmu->kind == TERM_MEMBER && holder->left == pmu->left :
			release->argument->kind == NODE_MEMBER &&
				  str_eq(home, program_owner(walk->program, release->argument)));
	/* The callbacks name no clock, and may reach the registers by a copy of their address. */
	if (beside && !frees &&
	    (!node_calls(release->call, UNMAPS) || is_copied(removal->driver, holder)))
		return true;
	return is_used(&removal->code, holder, now && state_truth(state, now) == KNOWN_FALSE);
}

/* Whether the struct pmu that @removal names may lie in a struct @tag. */
static bool may_lie_in(const struct c_program *program, const struct removal *removal,
		       const char *tag)
{
	const struct node *slot = removal->driver->identity.slot;

	node_walk(node, removal->call)
		if (str_eq(tag, program_tag(program, node)))
			return true;
	return slot && str_eq(tag, slot->owner);
}

bool removal_may_need(const struct c_program *program, const struct removal *removal,
		      const struct release *release)
{
	const char *tag = program_tag(program, release->argument);
	const struct term *holder = holder_of(release->place);

	return (tag && may_lie_in(program, removal, tag)) ||
	       (removal->in_use && holder &&
		(node_calls(release->call, CUTS_OFF) || is_used(&removal->code, holder, false)));
}
