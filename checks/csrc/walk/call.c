// SPDX-License-Identifier: GPL-2.0-only
/* Calls: by a rule's hook, by what the kernel's small macros mean, or by walking the callee. */
#include "base/str.h"
#include "csrc/walk/frame.h"

#define MAX_DEPTH 100
/* The heights of the functions on the way, added up: the walk recurses as deeply. */
#define MAX_NESTING 3000
#define LARGE_CALLEE 250 /* nodes */
#define ALLOCATES "kmalloc* kzalloc* kcalloc* kvmalloc* kvzalloc* vzalloc devm_kzalloc devm_kcalloc"
#define SAME_VALUE                                                                         \
	"likely unlikely READ_ONCE data_race WARN_ON WARN_ON_ONCE WARN WARN_ONCE ERR_PTR " \
	"PTR_ERR ERR_CAST ACPI_FAILURE array_index_nospec IS_ENABLED IS_BUILTIN"
#define TAKES_POINTER "no_free_ptr retain_and_null_ptr"
#define NEVER_RETURNS "BUG unreachable __builtin_unreachable panic"

struct walk *walk_new(struct arena *arena, struct c_program *program, const struct hooks *hooks,
		      void *context)
{
	struct walk *walk = arena_make(arena, struct walk);

	*walk = (struct walk){
		.terms.arena = arena, .program = program, .hooks = hooks, .context = context
	};
	return walk;
}

void walk_result(struct walk *walk, struct path_state state, const struct term *value)
{
	state.value = value;
	vec_push(walk->terms.arena, walk->outcomes, state);
}

static void read_call(struct walk *walk, const struct path_state *state, const struct node *node,
		      struct call *call)
{
	const struct term *absent = term_name(&walk->terms, "");

	call->node = node;
	call->name = node->text;
	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++)
		call->arguments[i] = node_argument(node, i) ?
					     walk_value(walk, state, node_argument(node, i)) :
					     absent;
}

static void error_or_zero(struct walk *walk, struct path_state state, const struct term *pointer)
{
	const struct term *zero = term_const(&walk->terms, 0, 0);
	struct path_states errors = { 0 }, others = { 0 };

	walk_split(walk, state, term_op(&walk->terms, "<", pointer, zero), &errors, &others);
	vec_each(error, &errors)
		walk_result(walk, *error, pointer);
	vec_each(other, &others)
		walk_result(walk, *other, zero);
}

static const struct term *field_of(struct terms *terms, uint64_t mask, const struct term *word)
{
	int low = __builtin_ctzll(mask);

	if (low)
		word = term_op(terms, ">>", word, term_const(terms, low, 0));
	return term_op(terms, "&", word, term_const(terms, (int64_t)(mask >> low), 0));
}

/* An error pointer is its errno here, and every other pointer is positive. */
static bool call_builtin(struct walk *walk, struct path_state *state, const struct call *call)
{
	struct terms *terms = &walk->terms;
	const struct term *first = call->arguments[0], *second = call->arguments[1],
			  *value = second;
	int64_t length;

	if (name_in(call->name, NEVER_RETURNS))
		return true;
	if (str_eq(call->name, "PTR_ERR_OR_ZERO")) {
		error_or_zero(walk, *state, first);
		return true;
	}
	if (name_in(call->name, TAKES_POINTER) && node_argument(call->node, 0))
		walk_store(walk, state, node_argument(call->node, 0), term_const(terms, 0, 0));
	if (name_in(call->name, SAME_VALUE " " TAKES_POINTER))
		value = first;
	else if (name_in(call->name, "IS_ERR IS_ERR_VALUE IS_ERR_OR_NULL"))
		value = term_op(terms, str_ends(call->name, "NULL") ? "<=" : "<", first,
				term_const(terms, 0, 0));
	else if (name_in(call->name, "ACPI_SUCCESS ZERO_OR_NULL_PTR"))
		value = term_not(terms, first);
	else if (str_eq(call->name, "container_of"))
		value = first->kind == TERM_ADDRESS && first->left->kind == TERM_MEMBER ?
				term_address(terms, first->left->left) :
				term_op(terms, call->name, first, second);
	else if (str_eq(call->name, "FIELD_GET") && first->kind == TERM_CONST && first->number)
		value = field_of(terms, (uint64_t)first->number, second);
	else if (str_eq(call->name, "ARRAY_SIZE"))
		value = program_constant(walk->program, call->node, &length) ?
				term_const(terms, length, 0) :
				term_op(terms, call->name, first, first);
	else if (str_eq(call->name, "WRITE_ONCE") && node_argument(call->node, 1))
		walk_store(walk, state, node_argument(call->node, 0), second);
	else if (str_eq(call->name, "memcpy") && first->kind == TERM_ADDRESS && first->left->frame)
		state_set(terms, state, first->left,
			  walk_load(walk, state, term_deref(terms, second), call->node));
	else if (!str_eq(call->name, "dev_err_probe"))
		return false;
	walk_result(walk, *state, value);
	return true;
}

static uint32_t reads_of(const struct walk *walk, const struct term *argument)
{
	if (argument->reads || !walk->subject)
		return argument->reads;
	return term_root(argument) == walk->subject ? walk->subject_reads : 0;
}

/* A call that cannot be followed may write through the addresses of locals that it gets. */
static void call_unknown(struct walk *walk, struct path_state state, const struct call *call,
			 int64_t serial)
{
	struct term result = { .kind = TERM_RESULT, .name = call->name };
	const struct term *value;

	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++)
		result.reads |= reads_of(walk, call->arguments[i]);
	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++)
		if (call->arguments[i]->kind == TERM_ADDRESS && call->arguments[i]->left->frame)
			state_set(&walk->terms, &state, call->arguments[i]->left,
				  term_fresh(&walk->terms, result.reads));
	/* Macros such as rdmsrl() and readl_poll_timeout() assign to an argument. */
	if (name_in(call->name, "rdmsr* get_user") || strstr(call->name, "poll_timeout"))
		vec_each(kid, &call->node->kids)
			if ((*kid)->local && (*kid)->local->parent->kind == NODE_DECLARATION)
				state_set(&walk->terms, &state, walk_local(walk, (*kid)->local),
					  NULL);
	/* An errno may come out as it went in, as from min(ret, 0). */
	for (size_t i = 0; i < WALK_MAX_ARGUMENTS; i++)
		if (term_is_error(call->arguments[i]) && call->arguments[i]->number < -1 &&
		    (call->node->parent->kind == NODE_RETURN || name_in(call->name, "min min_t")))
			walk_result(walk, state, call->arguments[i]);
	result.node = call->node;
	result.number = serial;
	value = term_make(&walk->terms, result);
	if (name_in(call->name, ALLOCATES))
		state_narrow(&walk->terms, &state, value,
			     (struct value_range){ .high = INT64_MAX });
	walk_result(walk, state, value);
}

/* A recursive call has an unknown result: the outer call walks the same returns. */
static bool may_enter(const struct walk *walk, const struct node *function)
{
	for (const struct frame *frame = walk->frame; frame; frame = frame->caller)
		if (frame->function == function)
			return false;
	return true;
}

static bool passes_guest(struct walk *walk, const struct node *node,
			 const struct path_states *states)
{
	for (size_t i = 0; walk->guest && states->n && node_argument(node, i); i++)
		if (term_root(walk_value(walk, states->at, node_argument(node, i))) == walk->guest)
			return true;
	return false;
}

static bool is_dull(const struct walk *walk, const struct node *function)
{
	struct summary summary;

	if (!walk->interests)
		return false;
	summary = program_summary(walk->program, function, walk->interests);
	return !summary.mentions && summary.nodes > (walk->large ? walk->large : LARGE_CALLEE);
}

struct arrival {
	struct path_state state;
	struct call call;
};

static struct path_states run(struct walk *walk, const struct node *function,
			      const struct arrival *arrivals, size_t count)
{
	struct frame frame = { .function = function, .caller = walk->frame, .depth = 1 };
	struct path_states states = { 0 }, other_configs = { 0 };

	frame.depth += frame.caller ? frame.caller->depth : 0;
	if (frame.depth > MAX_DEPTH || walk->nesting > MAX_NESTING) {
		walk->gap = "its calls are nested too deeply to follow";
		return states;
	}
	walk->frame = &frame;
	walk->nesting += function->height;
	for (size_t i = 0; i < count; i++) {
		struct path_state state = arrivals[i].state;

		for (size_t p = 0; p + 1 < function->kids.n && p < WALK_MAX_ARGUMENTS; p++)
			if (arrivals[i].call.arguments[p])
				state_set(&walk->terms, &state,
					  walk_local(walk, node_kid(function, p)),
					  arrivals[i].call.arguments[p]);
		vec_push(walk->terms.arena, &states, state);
	}
	if (frame.caller && program_definitions(walk->program, function->text)->n > 1)
		walk_ifdef(walk, function->ifdef, &states, &other_configs);
	walk_body(walk, &states);
	walk->nesting -= function->height;
	walk->frame = frame.caller;
	return frame.returned;
}

struct path_states walk_function(struct walk *walk, const struct node *function,
				 struct path_state start, const struct term *const *arguments)
{
	struct arrival arrival = { .state = start };

	for (size_t i = 0; i < WALK_MAX_ARGUMENTS && arguments && arguments[i]; i++)
		arrival.call.arguments[i] = arguments[i];
	return run(walk, function, &arrival, 1);
}

/*
 * The callee, if every path agrees on the pointer's value; else all that it can be.
 * Sets @others if the call may also go to a function that is not to be entered.
 */
static struct nodes callees(struct walk *walk, const struct node *node,
			    const struct path_states *states, bool *others)
{
	const struct nodes *targets = program_targets(walk->program, node);
	const struct node *pointer = node_bare(node_kid(node, 0));
	struct nodes known = { 0 }, possible = { 0 };
	bool exact = pointer->local || pointer->kind == NODE_MEMBER;

	vec_each(target, targets)
		if (may_enter(walk, *target) &&
		    (!is_dull(walk, *target) || passes_guest(walk, node, states)))
			nodes_add(walk->terms.arena, &possible, *target);
	*others = possible.n < targets->n || !targets->n;
	for (size_t i = 0; exact && i < states->n; i++) {
		const struct term *value = walk_value(walk, &states->at[i], pointer);

		exact = value->kind == TERM_FUNCTION && may_enter(walk, value->node);
		nodes_add(walk->terms.arena, &known, value->node);
	}
	*others &= !exact;
	return exact ? known : possible;
}

void walk_call(struct walk *walk, const struct node *node, struct path_states *states)
{
	struct arena *arena = walk->terms.arena;
	bool others;
	struct nodes functions = callees(walk, node, states, &others);
	bool used = node->parent->kind != NODE_STATEMENT;
	struct path_states outcomes = { 0 };
	VEC(struct arrival) arrivals = { 0 };
	int64_t serial = ++walk->terms.serial;

	walk->outcomes = &outcomes;
	vec_each(state, states) {
		struct call call;

		read_call(walk, state, node, &call);
		if (walk->hooks->call && walk->hooks->call(walk, state, &call))
			continue;
		if (call_builtin(walk, state, &call))
			continue;
		if (others)
			call_unknown(walk, *state, &call, serial);
		if (functions.n)
			vec_push(arena, &arrivals, ((struct arrival){ *state, call }));
	}
	for (size_t i = 0; arrivals.n && i < functions.n; i++) {
		struct path_states returned = run(walk, functions.at[i], arrivals.at, arrivals.n);

		states_take(arena, &outcomes, &returned);
	}
	walk->outcomes = NULL;
	vec_each(state, &outcomes)
		state->value = used ? state->value : NULL;
	if (arrivals.n)
		states_merge(&walk->terms, &outcomes);
	vec_each(state, &outcomes) {
		if (state->value)
			state_set(&walk->terms, state, walk_temp(walk, node), state->value);
		state->value = NULL;
	}
	*states = outcomes;
}
