// SPDX-License-Identifier: GPL-2.0-only
/*
 * A core that revokes open events calls del and destroy from perf_pmu_unregister(), and refuses
 * to unregister a PMU with event_unmapped while it has events. What the callbacks use must
 * therefore stay until that call has succeeded.
 */
#include "base/str.h"
#include "pmu/rules/device.h"
#include "pmu/rules/rules.h"

#define REGISTER "perf_pmu_register"
#define UNREGISTER "perf_pmu_unregister"
#define FREES                                                                                         \
	"kfree kfree_sensitive kvfree vfree free_percpu free_page free_pages bitmap_free devm_kfree " \
	"free_cpumask_var dma_free_coherent"
#define CUTS_OFF \
	"iounmap memunmap devm_iounmap pci_iounmap pcim_iounmap clk_disable clk_disable_unprepare"
#define RELEASES FREES " " CUTS_OFF
#define SMALL_CALLEE 40 /* nodes */
#define RUNS_ACTIONS "devm_release_action devm_remove_action* devres_release*"
/* The core calls these for the events that are open. */
#define EVENT_CALLBACKS "add del start stop read pmu_enable pmu_disable"

/*
 * The marks of a path. It forks at each release, and the new path follows that release alone:
 * to keep every set of releases apart would double the paths at each.
 */
#define REGISTERED (1U << 31)
#define REFUSED (1U << 30)
#define FOLLOWED (REFUSED - 1) /* the number of that release, from 1 */
#define RELEASED "$released" /* the place that holds what it released */

struct release {
	const struct node *call, *argument;
	const struct term *what;
};

/* A call of perf_pmu_unregister(), for one of the PMUs that it may be about. */
struct removal {
	const struct driver *driver;
	const struct node *call;
	struct nodes code; /* what the core runs for the open events */
	bool in_use; /* events can be open when it is reached */
};

struct teardown {
	struct audit *audit;
	const struct node *entrance;
	VEC(struct removal) removals;
	struct nodes releases;
	const struct removal *refused;
	const struct term *refused_pmu;
};

static struct nodes event_code(struct audit *audit, const struct driver *driver)
{
	struct strv members = str_split(audit->arena, EVENT_CALLBACKS, " ");
	struct nodes code = { 0 };

	vec_each(member, &members) {
		struct nodes callbacks = driver_callbacks(&audit->program, driver, *member);

		vec_each(callback, &callbacks)
			nodes_add(audit->arena, &code, *callback);
	}
	vec_each(store, program_stores(&audit->program, "destroy"))
		if (nodes_has(&driver->code, node_holder(*store)))
			program_pointees(&audit->program, store_value(*store), &code);
	program_close(&audit->program, &code);
	return code;
}

/* Some take a device, or a device and a size, first. */
static size_t released_argument(const struct node *call)
{
	return node_calls(call, "dma_*") ? 2 : node_calls(call, "devm_* pci*");
}

static bool is_step(const struct term *term)
{
	return term->kind == TERM_MEMBER || term->kind == TERM_INDEX || term->kind == TERM_DEREF ||
	       term->kind == TERM_ADDRESS;
}

/* Whether @place is reached from @origin, as a->b[1].c is from *a. */
static bool stems_from(const struct term *place, const struct term *origin)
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

/*
 * Whether the PMU at @pmu still needs what @release gave up. A managed action is given its PMU
 * in probe, so @pmu is NULL for one, and only the types tell.
 */
static bool needs(struct walk *walk, const struct state *state, const struct removal *removal,
		  const struct term *pmu, const struct release *release)
{
	const struct term *holder = holder_of(release->what),
			  *now = state_get(state, release->what);
	const struct node *slot = removal->driver->identity.slot;
	const char *home = slot ? slot->owner : "pmu";
	bool frees = node_calls(release->call, FREES), beside;

	if (frees && (pmu ? term_deref(&walk->terms, release->what) == term_root(pmu) :
			    str_eq(home, program_tag(walk->program, release->argument))))
		return true;
	if (!removal->in_use || !holder || (pmu && !belongs(release->what, pmu)))
		return false;
	beside = holder->kind == TERM_MEMBER &&
		 (pmu ? pmu->kind == TERM_MEMBER && holder->left == pmu->left :
			release->argument->kind == NODE_MEMBER &&
				  str_eq(home, program_owner(walk->program, release->argument)));
	/* The callbacks name no clock, and may reach the registers by a copy of their address. */
	if (beside && !frees)
		return true;
	return is_used(&removal->code, holder, now && state_truth(state, now) == TRUTH_NO);
}

/* @call may be about several PMUs, as in a driver with a callback for each kind of unit. */
static bool all_need(struct walk *walk, const struct state *state, const struct node *call,
		     const struct term *pmu, const struct release *release)
{
	const struct teardown *teardown = walk->context;

	vec_each(removal, &teardown->removals)
		if (removal->call == call && !needs(walk, state, removal, pmu, release))
			return false;
	return true;
}

static void check_release(struct walk *walk, const struct state *state,
			  const struct removal *removal, const struct term *pmu)
{
	const struct teardown *teardown = walk->context;
	struct release release;

	if (!(state->marks & FOLLOWED))
		return;
	release.call = teardown->releases.at[(state->marks & FOLLOWED) - 1];
	release.argument = node_argument(release.call, released_argument(release.call));
	release.what = state_get(state, term_name(&walk->terms, RELEASED));
	if (all_need(walk, state, removal->call, pmu, &release))
		audit_report(teardown->audit,
			     (struct fault){ "unregister-order", release.call,
					     teardown->entrance->text, .key = release.call->text },
			     "%s releases %s, which the PMU needs until %s has returned",
			     release.call->text,
			     node_spelling(teardown->audit->arena, release.argument),
			     pmu ? UNREGISTER "()" : "the managed action that unregisters it");
}

static void report_busy(const struct teardown *teardown, const struct node *call, const char *how)
{
	audit_report(teardown->audit,
		     (struct fault){ "unregister-busy", call, .via = teardown->entrance->text },
		     "this PMU has event_unmapped, so this fails while it has events, %s", how);
}

static void unregister(struct walk *walk, struct state state, const struct call *call)
{
	struct teardown *teardown = walk->context;
	const struct term *pmu = term_deref(&walk->terms, call->arguments[0]);
	const struct node *user = call->node->parent;
	struct state refused = state;

	user = user->kind == NODE_CAST ? user->parent : user;
	vec_each(removal, &teardown->removals) {
		if (removal->call != call->node)
			continue;
		check_release(walk, &state, removal, pmu);
		if (!removal->in_use || !driver_store(removal->driver, "event_unmapped"))
			continue;
		if (user->kind == NODE_STATEMENT) {
			report_busy(teardown, call->node, "but the result is ignored");
			continue;
		}
		teardown->refused = removal;
		teardown->refused_pmu = pmu;
		refused.marks |= REFUSED;
		walk_result(walk, refused, walk_error(walk, call->node, WALK_OTHER_ERRNO));
	}
	state.marks &= ~REFUSED;
	walk_result(walk, state, term_const(&walk->terms, 0, 0));
}

/* Whether the struct pmu that @removal names may lie in a struct @tag. */
static bool may_lie_in(const struct program *program, const struct removal *removal,
		       const char *tag)
{
	const struct node *slot = removal->driver->identity.slot;

	node_walk(node, removal->call)
		if (str_eq(tag, program_tag(program, node)))
			return true;
	return slot && str_eq(tag, slot->owner);
}

/* A cheap test, which keeps the paths few: needs() decides. */
static bool may_matter(const struct teardown *teardown, const struct release *release)
{
	const struct program *program = &teardown->audit->program;
	const char *tag = program_tag(program, release->argument);
	const struct term *holder = holder_of(release->what);

	vec_each(removal, &teardown->removals)
		if ((tag && may_lie_in(program, removal, tag)) ||
		    (removal->in_use && holder &&
		     (node_calls(release->call, CUTS_OFF) ||
		      is_used(&removal->code, holder, false))))
			return true;
	return false;
}

static void note_release(struct walk *walk, struct state state, const struct call *call)
{
	struct teardown *teardown = walk->context;
	size_t at = released_argument(call->node);
	struct release release = { call->node, node_argument(call->node, at), call->arguments[at] };
	size_t index = 0;

	if (!release.argument || !may_matter(teardown, &release))
		return;
	if (state.marks & REFUSED &&
	    needs(walk, &state, teardown->refused, teardown->refused_pmu, &release))
		report_busy(teardown, teardown->refused->call, "but the teardown goes on");
	nodes_add(teardown->audit->arena, &teardown->releases, call->node);
	while (teardown->releases.at[index] != call->node)
		index++;
	state_set(&walk->terms, &state, term_name(&walk->terms, RELEASED), release.what);
	state.marks |= (uint32_t)index + 1;
	walk_result(walk, state, term_const(&walk->terms, 0, 0));
}

static bool leads_to(struct walk *walk, const struct call *call, const char *list)
{
	vec_each(target, program_targets(walk->program, call->node))
		if (program_summary(walk->program, *target, list).mentions)
			return true;
	return false;
}

/* Such as a helper that finds the driver's struct from the PMU or the device. */
static bool is_small(struct walk *walk, const struct call *call)
{
	const struct nodes *targets = program_targets(walk->program, call->node);

	return targets->n == 1 &&
	       program_summary(walk->program, targets->at[0], UNREGISTER).nodes <= SMALL_CALLEE;
}

static bool call(struct walk *walk, struct state *state, const struct call *call)
{
	bool forks = state->marks & REGISTERED && !(state->marks & FOLLOWED);

	if (str_eq(call->name, UNREGISTER)) {
		unregister(walk, *state, call);
		return true;
	}
	/* A set-up helper undoes its own failures, and is walked on its own. */
	if (str_eq(call->name, REGISTER) || leads_to(walk, call, REGISTER)) {
		walk_result(walk, *state, walk_error(walk, call->node, WALK_OTHER_ERRNO));
		state->marks |= REGISTERED;
		walk_result(walk, *state, term_const(&walk->terms, 0, 0));
		return true;
	}
	if (forks && name_in(call->name, RELEASES))
		note_release(walk, *state, call);
	/* To follow every ops pointer that may free something would take too many paths. */
	if (!program_targets(walk->program, call->node)->n || is_small(walk, call) ||
	    leads_to(walk, call, UNREGISTER) ||
	    (forks && *call->name && leads_to(walk, call, RELEASES)))
		return false;
	walk_result(walk, *state, term_fresh(&walk->terms, 0));
	return true;
}

/* Adds the calls of perf_pmu_unregister() in @code. */
static void add_removals(struct teardown *teardown, const struct nodes *code, bool at_exit,
			 bool at_boot)
{
	struct audit *audit = teardown->audit;

	vec_each(driver, &audit->drivers) {
		/* An open event pins .module, so there is none when the module's exit runs. */
		bool in_use = audit->offer.revokes && !at_boot &&
			      !(at_exit && driver_store(driver, "module"));

		vec_each(call, &driver->removals)
			if (nodes_has(code, node_holder(*call)))
				vec_push(audit->arena, &teardown->removals,
					 ((struct removal){ driver, *call,
							    event_code(audit, driver), in_use }));
	}
}

/* The managed actions of @probe, which run after remove, and all that they call. */
static struct nodes managed_actions(struct audit *audit, const struct node *probe)
{
	struct nodes code = program_reach(&audit->program, probe), actions = { 0 };

	vec_each(function, &code) {
		node_walk(node, *function)
			if (node_calls(node, DEFERS))
				program_pointees(&audit->program, node_argument(node, 1), &actions);
	}
	program_close(&audit->program, &actions);
	return actions;
}

static void check_entrance(struct audit *audit, const struct entrances *entrances,
			   const struct node *function)
{
	static const struct hooks hooks = { .call = call };
	SCRATCH(scratch);
	struct teardown teardown = { audit, .entrance = function };
	struct nodes code = program_reach(&audit->program, function);
	bool sets_up = nodes_find(&code, NODE_CALL, REGISTER);
	struct walk *walk = walk_new(scratch, &audit->program, &hooks, &teardown);
	struct states ends;
	size_t direct;

	/* Built-in code that undoes its own set-up does so before any user can open an event. */
	add_removals(&teardown, &code, function == entrances->exit,
		     sets_up && !offer_modular(audit->sources, function->file->path));
	direct = teardown.removals.n;
	vec_each(binding, &entrances->bindings) {
		struct nodes actions;

		if (binding->remove != function || nodes_find(&code, NODE_CALL, RUNS_ACTIONS))
			continue;
		actions = managed_actions(audit, binding->probe);
		add_removals(&teardown, &actions, false, false);
	}
	if (!teardown.removals.n)
		return;
	walk->errors = ERRORS_NONE;
	ends = audit_walk(audit, walk, function,
			  (struct state){ .marks = sets_up ? 0 : REGISTERED }, NULL);
	vec_each(end, &ends)
		for (size_t i = direct; i < teardown.removals.n; i++)
			check_release(walk, end, &teardown.removals.at[i], NULL);
}

void check_unregister(struct audit *audit, const struct syntax *file)
{
	struct entrances entrances = entrances_of(audit, file);

	vec_each(function, &file->top)
		if (is_entrance(&audit->program, *function) ||
		    ((*function)->kind == NODE_FUNCTION &&
		     program_reaches(&audit->program, *function, REGISTER)))
			check_entrance(audit, &entrances, *function);
}
