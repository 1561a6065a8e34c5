// SPDX-License-Identifier: GPL-2.0-only
/* What a user chooses: the config and the CPU, followed from event_init into the other callbacks. */
#include "base/str.h"
#include "stages/pmu/model/declared.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "config-bound",
		.severity = SEVERITY_ERROR,
		.summary = "A config field, or event->cpu, indexes or shifts without a bound",
		.harm = "Any user can choose the config, and gets as far as event_init even without "
			"the right to open the event. A task's event has the CPU -1 there. An index "
			"that is tested, but can be overrun in speculation, is a note.",
		.bad = "hwc->config = demo_codes[event->attr.config];",
		.good = "if (event->attr.config >= ARRAY_SIZE(demo_codes))\n"
			"\treturn -EINVAL;\n"
			"hwc->config = demo_codes[array_index_nospec(event->attr.config,\n"
			"\t\t\t\t\t    ARRAY_SIZE(demo_codes))];",
		.cure = "Refuse in event_init, before its first use, a value that is out of range.",
	},
	{
		.id = "config-late",
		.severity = SEVERITY_WARNING,
		.summary = "Only add refuses a bad config",
		.harm = "The event opens, never counts, and keeps its whole group off the PMU. The "
			"user gets no error.",
		.bad = "if (event->attr.config > DEMO_MAX_EVENT)\t/* in add */\n"
		       "\treturn -EINVAL;",
		.cure = "Make the test in event_init.",
	},
	{
		.id = "user-log",
		.severity = SEVERITY_WARNING,
		.summary = "A user's request makes the driver write to the kernel log",
		.harm = "Any user gets as far as event_init, and can flood the log. A WARN there can "
			"panic the machine; one that fires only once is a note.",
		.bad = "dev_err(demo->dev, \"no sampling\\n\");",
		.good = "dev_dbg(demo->dev, \"no sampling\\n\");",
		.cure = "Use a debug message, or none: the errno says it.",
	},
};

#define LOGS                                                                                          \
	"printk printk_ratelimited pr_err* pr_warn* pr_notice* pr_info* pr_crit* dev_err* dev_warn* " \
	"dev_notice* dev_info* dev_crit* pci_err* pci_warn* pci_info* drm_err* drm_warn* drm_info*"
#define PREDICATES "is_sampling_event has_branch_stack is_software_event event_has_any_exclude_flag"
/* The CPU is the argument of this number. */
static const char *const takes_cpu[] = {
	"cpu_to_node cpumask_of cpumask_test_cpu topology_* cpu_data get_cpu_device cpu_logical_map",
	"per_cpu per_cpu_ptr",
};
#define LARGE_DRIVER 6000 /* nodes: only then are helpers left out that do not look at the event */
#define LONGEST_TABLE 4096 /* where the size is not known */

enum { FROM_CONFIG = 1 << 0, FROM_CPU = 1 << 1, FROM_EVENT = 1 << 2, FROM_DRIVER = 1 << 3 };
enum {
	BY_STATE = 1 << 0, /* the latest test of the path was about the driver's state */
	BY_NEW_FIELD = 1 << 1, /* it was about a field that event_init has not looked at */
	REFUSED = 1 << 2, /* a helper has failed for such a field */
	CPU_TESTED = 1 << 3,
};

/* The bits of config, config1 and so on that a value is made of. */
struct config_bits {
	uint64_t word[5];
};

struct request_walk {
	struct pmu_ctx *ctx;
	const struct node *callback;
	const struct term *event;
	const struct term *equality; /* the latest test of the config for one value */
	bool in_init, for_task;
	/* What has been compared with anything, on any path: in event_init, and anywhere so far. */
	struct config_bits vetted, compared, compared_unsigned;
	struct config_bits enumerated; /* compared with single values, which joined paths mix up */
};

/* Adds to @bits those that the bits @mask of @term come from. False if others are in it too. */
static bool trace(const struct request_walk *request, const struct term *term, uint64_t mask,
		  struct config_bits *bits)
{
	const struct term *left = term->left, *right = term->right;
	bool pure;

	if (term->kind == TERM_MEMBER && term_root(term) == request->event &&
	    str_eq(left->name, "attr") && str_starts(term->name, "config")) {
		bits->word[(term->name[6] & 7) % ARRAY_SIZE(bits->word)] |= mask;
		return true;
	}
	/* What a helper or two paths have made of the config may be any part of it. */
	if (term->kind != TERM_OP && term->reads & FROM_CONFIG)
		memset(bits, 0xff, sizeof(*bits));
	if (term->kind != TERM_OP)
		return term->kind == TERM_CONST;
	if (term_is_op(term, "&") && left->kind == TERM_CONST)
		return trace(request, right, mask & (uint64_t)left->number, bits);
	if (term_is_op(term, "&") && right->kind == TERM_CONST)
		return trace(request, left, mask & (uint64_t)right->number, bits);
	if (term_is_op(term, ">>") && right->kind == TERM_CONST)
		return trace(request, left, mask << (right->number & 63), bits);
	pure = trace(request, left, UINT64_MAX, bits);
	return (!right || trace(request, right, UINT64_MAX, bits)) && pure;
}

static bool overlap(const struct config_bits *one, const struct config_bits *other)
{
	for (size_t i = 0; i < ARRAY_SIZE(one->word); i++)
		if (one->word[i] & other->word[i])
			return true;
	return false;
}

/* The highest value of @term on this path; with no @state, on any. */
static uint64_t highest(const struct path_state *state, const struct term *term)
{
	struct value_range range = state_range(state ? state : &(struct path_state){ 0 }, term);
	uint64_t left, right;

	if (range.high < INT64_MAX || term->kind != TERM_OP || !term->right)
		return range.high < INT64_MAX ? (uint64_t)range.high : UINT64_MAX;
	left = highest(state, term->left);
	right = highest(state, term->right);
	if (term_is_op(term, "%") && right)
		return right - 1;
	if (term_is_op(term, "&"))
		return left < right ? left : right;
	if (term_is_op(term, ">>") && term->right->kind == TERM_CONST)
		return left >> (right & 63);
	if (left > UINT32_MAX || right > UINT32_MAX)
		return UINT64_MAX;
	if (term_is_op(term, "-") && term->right->kind == TERM_CONST)
		return left > right ? left - right : 0;
	return term_is_op(term, "*") ? left * right :
	       term_is_op(term, "+") ? left + right :
				       UINT64_MAX;
}

/* Whether @term is made of the config and of constants alone, by arithmetic that is followed. */
static bool is_field(const struct request_walk *request, const struct term *term,
		     struct config_bits *bits)
{
	*bits = (struct config_bits){ 0 };
	return term->reads & FROM_CONFIG && trace(request, term, UINT64_MAX, bits);
}

/* @node is used where only values below @limit are safe. A @limit of 0 is not known. */
static void check_bound(struct walk *walk, const struct path_state *state, const struct node *node,
			int64_t limit, const char *use)
{
	struct request_walk *request = walk->context;
	const struct term *value = walk_value(walk, state, node);
	struct pmu_report report = { "config-bound", node, request->callback->text, .key = use };
	struct c_type type = program_type(walk->program, node);
	uint64_t most = highest(state, value), unchecked = highest(NULL, value);
	uint64_t size = limit ? (uint64_t)limit : LONGEST_TABLE;
	struct config_bits bits;

	if (value->kind == TERM_CONST && value->reads & FROM_CPU && value->number < 0 &&
	    !(state->marks & CPU_TESTED))
		pmu_emit(request->ctx, report,
			 "event->cpu is -1 for a task's event, and is used as %s", use);
	if (request->for_task || !is_field(request, value, &bits) ||
	    (type.bits && type.bits < 32 && 1ULL << type.bits <= size))
		return;
	if (most >= size && (!overlap(&bits, &request->compared) ||
			     (limit && most < unchecked &&
			      (most == size || !overlap(&bits, &request->enumerated))))) {
		pmu_emit(request->ctx, report,
			 most < unchecked ?
				 "the config is tested, but can still be too large for %s" :
				 "a value from the config is used as %s, and nothing bounds it",
			 use);
	} else if (type.is_signed && unchecked > INT32_MAX && state_range(state, value).low < 0 &&
		   most < size && !overlap(&bits, &request->compared_unsigned)) {
		pmu_emit(
			request->ctx, report,
			"a value from the config is tested as a signed one, so it can be negative in %s",
			use);
	} else if (limit && unchecked >= size && node->parent->kind == NODE_INDEX &&
		   request->in_init) {
		report.as_note = true;
		report.at = object_of(node->parent) ? object_of(node->parent) : node;
		report.key = "speculation";
		report.cure = "Pass the index through array_index_nospec().";
		pmu_emit(request->ctx, report, "only a branch bounds this index from the config");
	}
}

static void visit(struct walk *walk, struct path_state *state, const struct node *node)
{
	struct request_walk *request = walk->context;
	const struct node *first = node_kid(node, 0);
	int64_t length = 0;

	if (node->kind == NODE_INDEX) {
		if (!program_length(walk->program, first, &length))
			length = 0;
		check_bound(walk, state, node_last(node), length, "an index");
	} else if (node_is(node, NODE_BINARY, "<<") && first->kind == NODE_NUMBER) {
		check_bound(walk, state, node_last(node), program_type(walk->program, first).bits,
			    "a shift");
	} else if (node->kind == NODE_BINARY && name_in(node->text, "< <= > >= == !=")) {
		struct c_type left = program_type(walk->program, first);
		struct c_type right = program_type(walk->program, node_last(node));
		int64_t number;

		if (term_is_error(walk_value(walk, state, first)) && state->marks & BY_NEW_FIELD)
			state->marks |= REFUSED;
		/* An enumerator has no type here, and is an int. */
		right.is_signed |= !right.bits && node_last(node)->kind != NODE_CALL &&
				   program_constant(walk->program, node_last(node), &number);
		if (!left.is_signed || !right.is_signed || strchr("=!", *node->text)) {
			trace(request, walk_value(walk, state, first), UINT64_MAX,
			      &request->compared_unsigned);
			trace(request, walk_value(walk, state, node_last(node)), UINT64_MAX,
			      &request->compared_unsigned);
		}
	}
}

static bool is_request(const struct term *term)
{
	if (term->kind == TERM_OP)
		return is_request(term->left) || (term->right && is_request(term->right));
	if (term->kind == TERM_RESULT)
		return name_in(term->name, PREDICATES);
	return (term->kind == TERM_MEMBER || term->kind == TERM_CONST) && term->reads;
}

static bool is_in_table(const struct term *term)
{
	while (term->kind == TERM_MEMBER)
		term = term->left;
	return term->kind == TERM_INDEX || (term->kind == TERM_NAME && *term->name != '$');
}

/* "if (field)" bounds nothing, nor does one special value or another event's. A switch or a table may. */
static bool is_bound(struct request_walk *request, const struct term *test, bool pure,
		     const struct config_bits *bits)
{
	struct config_bits earlier;

	if (term_is_op(test, "<"))
		return true;
	if (!pure)
		return !term_is_op(test, "==") || is_in_table(test->left) ||
		       is_in_table(test->right);
	if (request->equality && request->equality != test &&
	    is_field(request, request->equality, &earlier) && overlap(&earlier, bits))
		return true;
	request->equality = test;
	return false;
}

static void decide(struct walk *walk, struct path_state *state, const struct term *term, bool truth)
{
	struct request_walk *request = walk->context;
	struct config_bits bits;
	bool pure = is_field(request, term, &bits);
	bool bounds = is_bound(request, term, pure, &bits);

	(void)truth;
	/* Against a number that is unsigned or the driver's own, -1 does not get through. */
	if (request->for_task && term->kind == TERM_OP && term->reads & FROM_CPU)
		state->marks |= CPU_TESTED;
	if (term_is_error(term) && state->marks & BY_NEW_FIELD)
		state->marks |= REFUSED;
	if (term->kind == TERM_CONST && !(term->reads & FROM_CPU))
		return;
	state->tested.guard |= is_request(term) ? 0 : FROM_DRIVER;
	state->marks = (state->marks & (REFUSED | CPU_TESTED)) |
		       (state->tested.guard & FROM_DRIVER ? BY_STATE : 0);
	if (pure && !(state->marks & BY_STATE) && !request->in_init &&
	    !overlap(&bits, &request->vetted))
		state->marks |= BY_NEW_FIELD;
	for (size_t i = 0; i < ARRAY_SIZE(bits.word); i++) {
		request->vetted.word[i] |= request->in_init ? bits.word[i] : 0;
		request->compared.word[i] |= bounds ? bits.word[i] : 0;
		request->enumerated.word[i] |= term_is_op(term, "==") ? bits.word[i] : 0;
	}
}

/* A path on which all counters are busy: that too is a user's doing. */
static bool precedes_busy(const struct node *call)
{
	const struct node *next = node_kid(call->parent->parent, call->parent->position + 1);

	return node_is(next, NODE_RETURN, NULL) && node_find(next, NODE_NAME, "EAGAIN ENOSPC");
}

static void check_log(struct request_walk *request, const struct path_state *state,
		      const struct call *call)
{
	struct pmu_report report = { "user-log", call->node, .via = request->callback->text };
	const struct term *test = call->arguments[0];
	struct config_bits bits;

	if (name_in(call->name, "WARN WARN_ON* WARN_ONCE")) {
		if (request->in_init && !(state->marks & BY_STATE) &&
		    state_truth(state, test) == NOT_KNOWN && is_field(request, test, &bits) &&
		    !overlap(&request->vetted, &bits))
			pmu_emit(request->ctx,
				 (struct pmu_report){ report.rule, report.at, report.via,
						      .as_note = str_ends(call->name, "ONCE") },
				 "any user can make this warn");
	} else if (name_in(call->name, LOGS) && !strstr(call->name, "once") &&
		   !str_eq(node_argument(call->node, 0) ? node_argument(call->node, 0)->text : "",
			   "KERN_DEBUG")) {
		if (request->in_init && !(state->marks & BY_STATE))
			pmu_emit(request->ctx, report, "any user can make event_init call %s",
				 call->name);
		else if (!request->in_init &&
			 (state->marks & BY_NEW_FIELD || precedes_busy(call->node)))
			pmu_emit(request->ctx, report,
				 "an open event can make %s run each time that it is scheduled",
				 call->name);
	}
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	struct request_walk *request = walk->context;
	int64_t length;

	if (str_eq(call->name, "array_index_nospec")) {
		walk_result(walk, *state, term_fresh(&walk->terms, 0));
		return true;
	}
	for (size_t i = 0; request->for_task && i < ARRAY_SIZE(takes_cpu); i++)
		if (name_in(call->name, takes_cpu[i]) && node_argument(call->node, i))
			check_bound(walk, state, node_argument(call->node, i), 0,
				    "the number of a CPU");
	if (name_in(call->name, BIT_OPERATIONS) && node_argument(call->node, 1)) {
		if (!program_bitmap_length(walk->program, node_argument(call->node, 1), &length))
			length = 0;
		check_bound(walk, state, node_argument(call->node, 0), length,
			    "the number of a bit");
	}
	check_log(request, state, call);
	return false;
}

static const struct term *load(struct walk *walk, const struct term *place, const struct node *node)
{
	const struct request_walk *request = walk->context;
	bool own = term_root(place) == request->event;

	if (place->kind != TERM_MEMBER || node->kind != NODE_MEMBER)
		return NULL;
	if (own && place->left == request->event && str_eq(place->name, "cpu"))
		return request->for_task ? term_const(&walk->terms, -1, FROM_CPU) :
					   term_reading(&walk->terms, place, FROM_CPU);
	if (own && request->for_task && name_in(place->name, "attach_state target")) {
		int64_t flag = 0;

		interface_constant(walk->program, "PERF_ATTACH_TASK", &flag);
		return term_const(&walk->terms, flag, FROM_CPU);
	}
	if (own && str_eq(place->left->name, "attr") && str_starts(place->name, "config"))
		return term_reading(&walk->terms, place, FROM_CONFIG);
	if (str_eq(place->left->name, "attr") ||
	    name_in(place->name, "attach_state group_leader") ||
	    (str_eq(place->name, "pmu") &&
	     str_eq(program_owner(walk->program, node), "perf_event")) ||
	    (own && str_eq(place->name, "sample_period")))
		return !own || !name_in(place->name, "pmu group_leader") ?
			       term_reading(&walk->terms, place, FROM_EVENT) :
			       NULL;
	return NULL;
}

static struct path_states run(struct walk *walk, const struct node *callback,
			      struct path_state start)
{
	struct request_walk *request = walk->context;
	const struct term *arguments[] = { term_address(&walk->terms, request->event), NULL };
	bool large = program_summary(walk->program, callback, "config*").nodes > LARGE_DRIVER;

	request->callback = callback;
	walk->interests = request->for_task ? "cpu" :
			  large		    ? "config config1 config2 config3" :
					      NULL;
	walk->terms.patience = large ? 4 : FEW_PATHS;
	walk->steps = 0;
	return pmu_walk(request->ctx, walk, callback, start, arguments);
}

static void check_later(struct walk *walk, const struct driver *driver, const char *member,
			struct path_state start)
{
	struct request_walk *request = walk->context;
	struct nodes callbacks = driver_callbacks(walk->program, driver, member);

	vec_each(callback, &callbacks) {
		struct path_states ends;

		if (program_summary(walk->program, *callback, "config*").nodes > LARGE_DRIVER)
			continue;
		ends = run(walk, *callback, start);
		vec_each(end, &ends)
			if (end->marks & (BY_NEW_FIELD | REFUSED) && term_is_error(end->value) &&
			    str_eq(member, "add"))
				pmu_emit(request->ctx,
					 (struct pmu_report){ .rule = "config-late",
							      .at = *callback },
					 "add fails for a config that event_init accepts");
	}
}

static void check_request(struct pmu_ctx *ctx, const struct driver *driver, bool for_task)
{
	static const struct hooks hooks = {
		.load = load, .call = call, .decide = decide, .visit = visit
	};
	SCRATCH(scratch);
	struct request_walk request = { ctx, .in_init = true, .for_task = for_task };
	struct walk *walk = walk_new(scratch, &ctx->program, &hooks, &request);
	struct path_states ends, accepted = { 0 };
	struct path_state start = { 0 };

	walk->terms.inputs.shallow = FROM_CONFIG | FROM_CPU | FROM_EVENT;
	request.event = term_name(&walk->terms, "$event");
	/* Only a task's event has no CPU. */
	state_narrow(&walk->terms, &start,
		     term_reading(&walk->terms, term_member(&walk->terms, request.event, "cpu"),
				  FROM_CPU),
		     (struct value_range){ .high = INT32_MAX });
	ends = run(walk, driver->init, start);
	vec_each(end, &ends)
		if (state_truth(end, end->value) != KNOWN_TRUE)
			vec_push(scratch, &accepted,
				 ((struct path_state){ end->places, .facts = end->facts }));
	states_merge(&walk->terms, &accepted);
	request.in_init = false;
	if (for_task || !accepted.n)
		return;
	accepted.at[0].marks = BY_STATE;
	check_later(walk, driver, "add", accepted.at[0]);
	check_later(walk, driver, "read", accepted.at[0]);
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	if (!driver->init || pmu_served_by_core(ctx, driver))
		return;
	check_request(ctx, driver, false);
	check_request(ctx, driver, true);
}

PMU_RULES(rules, .for_pmu = check_pmu)
