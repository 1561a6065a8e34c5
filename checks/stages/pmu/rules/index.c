// SPDX-License-Identifier: GPL-2.0-only
/* Indexes that come from a search, a loop, a register or the firmware. */
#include "base/str.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = { {
	.id = "index-bound",
	.severity = SEVERITY_ERROR,
	.summary = "An index can be past the end of its array",
	.harm = "The driver reads or writes what follows the array. find_first_bit() and its kin return "
		"the size when they find nothing. A number from a register is only a note, as the "
		"hardware may never give a larger one.",
	.bad = "idx = find_first_zero_bit(demo->used, DEMO_COUNTERS);\n"
	       "if (idx > DEMO_COUNTERS)\n"
	       "\treturn -EAGAIN;",
	.good = "idx = find_first_zero_bit(demo->used, DEMO_COUNTERS);\n"
		"if (idx == DEMO_COUNTERS)\n"
		"\treturn -EAGAIN;",
	.cure = "Test the index against the size of the array.",
} };

#define READS_PROPERTY "of_property_read_u* device_property_read_u* fwnode_property_read_u*"

enum { FROM_FIRMWARE = 1 << 0, FROM_REGISTER = 1 << 1 };
/* The latest search has found nothing; something from outside has been compared. */
enum { FOUND_NONE = 1 << 0, COMPARED = 1 << 1 };

struct index_check {
	struct pmu_ctx *ctx;
	const struct node *search; /* the latest */
};

/* Holds what the latest search returns for nothing. */
static const struct term *size_place(struct walk *walk)
{
	return term_name(&walk->terms, "$size");
}

static void check_index(struct walk *walk, const struct path_state *state, const struct node *node,
			int64_t length)
{
	const struct index_check *check = walk->context;
	const struct term *index = walk_value(walk, state, node);
	struct value_range range = state_range(state, index);
	struct pmu_report report = { "index-bound", node, .key = "outside" };

	if (state->marks & FOUND_NONE && index == state_get(state, size_place(walk)) &&
	    value_source(node, NODE_CALL, "*") &&
	    (index->kind != TERM_CONST || index->number >= length)) {
		report = (struct pmu_report){ "index-bound", check->search, .key = "search" };
		pmu_emit(check->ctx, report,
			 "if %s() finds nothing, its result is still used as an index",
			 check->search->text);
	} else if (length && range.high == length && range.low < length && index->kind != TERM_OP) {
		report.key = "off by one";
		pmu_emit(check->ctx, report, "this index can be %lld, which is one past the end",
			 (long long)length);
	} else if (length && index->reads && range.high >= length && !(state->marks & COMPARED)) {
		report.as_note = !(index->reads & FROM_FIRMWARE);
		pmu_emit(check->ctx, report,
			 "this index comes from %s, and is not tested against %lld",
			 report.as_note ? "a register" : "the firmware", (long long)length);
	}
}

static void visit(struct walk *walk, struct path_state *state, const struct node *node)
{
	int64_t length;

	/* The address one past the end is a valid one. */
	if (node->kind == NODE_INDEX && !node_is(node->parent, NODE_UNARY, "&"))
		check_index(walk, state, node_last(node),
			    program_length(walk->program, node_kid(node, 0), &length) ? length : 0);
}

static bool may_be_empty(const struct node *search)
{
	const struct node *function = node_holder(search),
			  *mask = object_of(node_argument(search, 0));

	node_walk(node, function)
		if (node->kind == NODE_NAME && node->first < search->first &&
		    name_in(node->text, "EAGAIN ENOSPC EBUSY") &&
		    value_source(
			    node_kid(branch_around(node) ? branch_around(node)->parent : node, 0),
			    NODE_BINARY, ">= =="))
			return false;
	node_walk(node, function)
		if (mask && node->first < search->first && node_is(node, mask->kind, mask->text) &&
		    (is_condition(node) ||
		     node_calls(node->parent, "bitmap_empty bitmap_full bitmap_weight hweight*")))
			return false;
	return true;
}

static void search(struct walk *walk, struct path_state state, const struct call *call)
{
	struct index_check *check = walk->context;
	const struct term *size = call->arguments[1], *found = term_fresh(&walk->terms, 0);
	struct path_state none = state;

	state.marks &= ~FOUND_NONE;
	state_narrow(&walk->terms, &state, found, (struct value_range){ .high = INT32_MAX });
	state_assume(&walk->terms, &state, term_op(&walk->terms, "<", found, size), true);
	walk_result(walk, state, found);
	if (!may_be_empty(call->node))
		return;
	check->search = call->node;
	state_set(&walk->terms, &none, size_place(walk), size);
	none.marks |= FOUND_NONE;
	state_narrow(&walk->terms, &none, size, (struct value_range){ .high = INT64_MAX });
	walk_result(walk, none, size);
}

static bool call(struct walk *walk, struct path_state *state, const struct call *call)
{
	const struct term *into = call->arguments[2];
	int64_t length;

	if (name_in(call->name, BIT_OPERATIONS) && node_argument(call->node, 1))
		check_index(walk, state, node_argument(call->node, 0),
			    program_bitmap_length(walk->program, node_argument(call->node, 1),
						  &length) ?
				    length :
				    0);
	if (name_in(call->name, FINDS_BIT)) {
		search(walk, *state, call);
	} else if (name_in(call->name, READS_PROPERTY) && into->kind == TERM_ADDRESS) {
		state_set(&walk->terms, state, into->left, term_fresh(&walk->terms, FROM_FIRMWARE));
		walk_result(walk, *state, term_fresh(&walk->terms, 0));
	} else if (name_in(call->name, READS_REGISTER)) {
		walk_result(walk, *state, term_fresh(&walk->terms, FROM_REGISTER));
	} else if (name_in(call->name, "min min_t clamp* __ffs ffs fls __fls array_index_nospec")) {
		walk_result(walk, *state, term_fresh(&walk->terms, 0));
	} else {
		return false;
	}
	return true;
}

static void decide(struct walk *walk, struct path_state *state, const struct term *term, bool truth)
{
	const struct term *size = state_get(state, size_place(walk)), *other = NULL;

	(void)truth;
	if (size && (term_is_op(term, "<") || term_is_op(term, "==")) && term->left != term->right)
		other = term->left == size ? term->right : term->right == size ? term->left : NULL;
	/* Another limit may be the tighter one. */
	if (other && (other->kind != TERM_CONST || other->number))
		state->marks &= ~FOUND_NONE;
	state->marks |=
		term->reads && (term_is_op(term, "<") || term_is_op(term, "==")) ? COMPARED : 0;
}

/* The limit of a loop over @cursor, or of a search, that @node is. */
static const struct node *limit_of(const struct node *node, const struct node **cursor)
{
	const struct node *test = node_kid(node, 1);

	if (node->kind == NODE_EACH && str_ends(node->text, "_bit") && node->kids.n == 4) {
		*cursor = node_kid(node, 0)->local;
		return node_kid(node, 2);
	}
	if (node->kind != NODE_FOR || test->kind != NODE_BINARY || !name_in(test->text, "< <=") ||
	    !node_is(node_kid(node, 2), NODE_STEP, "++"))
		return NULL;
	*cursor = node_kid(test, 0)->local;
	return node_last(test);
}

/* The call by which the firmware fills in @member, if nothing compares that with a limit. */
static const struct node *unchecked_property(const struct node *member)
{
	const struct node *source = NULL;

	vec_each(top, &member->file->top) {
		node_walk(node, *top) {
			const struct node *user = node->parent;

			if (!node_is(node, NODE_MEMBER, member->text))
				continue;
			if (node_calls(user->parent, READS_PROPERTY))
				source = user->parent;
			else if (user->kind == NODE_ASSIGN && !node->position &&
				 node_last(user)->local &&
				 node_find(*top, NODE_CALL, READS_PROPERTY) &&
				 !node_find(*top, NODE_BINARY, "> >= < <="))
				source = node_find(*top, NODE_CALL, READS_PROPERTY);
			else if ((user->kind == NODE_BINARY &&
				  name_in(user->text, "< <= > >= == !=") &&
				  user->parent->kind != NODE_FOR &&
				  !node_is_null(node_kid(user, !node->position)) &&
				  !node_kid(user, !node->position)->local) ||
				 user->kind == NODE_SWITCH || node_calls(user, "min min_t clamp*"))
				return NULL;
		}
	}
	return source;
}

/* @limit, a member, bounds the indexes of an array or a bitmap of @length. */
static void check_count(struct pmu_ctx *ctx, const struct node *limit, int64_t length)
{
	const struct node *source =
		node_is(limit, NODE_MEMBER, NULL) ? unchecked_property(limit) : NULL;

	if (source)
		pmu_emit(
			ctx, (struct pmu_report){ "index-bound", source, .key = "count" },
			"%s comes from the firmware, and is not tested against the %lld entries that it counts",
			limit->text, (long long)length);
}

/* Whether the file takes @member for a number of entries, and not for the last index. */
static bool is_count(const struct node *member)
{
	bool counts = false;

	vec_each(top, &member->file->top) {
		node_walk(node, *top) {
			if (node_is(node, NODE_MEMBER, member->text) &&
			    node_is(node->parent, NODE_BINARY, "+"))
				return false;
			counts |= (node_is(node, NODE_MEMBER, member->text) &&
				   (node_calls(node->parent, FINDS_BIT " kcalloc* devm_kcalloc") ||
				    (node->position == 2 &&
				     node_is(node->parent, NODE_EACH, "for_each_set_bit")) ||
				    (node->position && node_is(node->parent, NODE_BINARY, "<") &&
				     node->parent->parent->kind == NODE_FOR)));
		}
	}
	return counts;
}

/* Whether @bitmap is a local word, such as a register's value, in which the bit @number can be set. */
static bool may_have_bit(struct pmu_ctx *ctx, const struct node *bitmap, int64_t number)
{
	const struct node *word = node_is(bitmap, NODE_UNARY, "&") ? node_kid(bitmap, 0) : NULL;

	return word && word->local && !value_source(word, NODE_BINARY, "&") &&
	       !value_source(word, NODE_CALL, "FIELD_GET") &&
	       !node_find(node_holder(word), NODE_ASSIGN, "&=") &&
	       program_width(&ctx->program, node_last(word->local)) > number;
}

static bool starts_at_zero(const struct node *loop)
{
	const struct node *start = node_kid(loop, 0);

	return node_is(node_last(start->kind == NODE_DECLARATION ? node_last(start) : start),
		       NODE_NUMBER, "0");
}

/* Every value of a loop's counter occurs, so its limit must fit the arrays that it always indexes. */
static void check_loop(struct pmu_ctx *ctx, const struct node *loop)
{
	const struct node *cursor = NULL, *limit = limit_of(loop, &cursor), *body = node_last(loop);
	int64_t most = 0, length;

	if (!limit || !cursor ||
	    (!program_constant(&ctx->program, limit, &most) && limit->kind != NODE_MEMBER))
		return;
	if (loop->kind == NODE_EACH &&
	    program_bitmap_length(&ctx->program, node_kid(loop, 1), &length) &&
	    most > (length + 63) / 64 * 64)
		pmu_emit(ctx, (struct pmu_report){ "index-bound", limit, .key = "bitmap" },
			 "%lld bits are searched in a bitmap of %lld", (long long)most,
			 (long long)length);
	node_walk(node, body) {
		if (node->local == cursor && is_condition(node))
			return;
		if (node->kind != NODE_INDEX || node_last(node)->local != cursor)
			continue;
		if (!most && str_eq(limit->parent->text, "<=") && is_count(limit) &&
		    starts_at_zero(loop))
			pmu_emit(ctx,
				 (struct pmu_report){ "index-bound", limit, .key = "off by one" },
				 "the loop includes %s, which is the number of entries",
				 limit->text);
		if (!program_length(&ctx->program, node_kid(node, 0), &length))
			continue;
		if (most > length &&
		    (loop->kind == NODE_FOR || may_have_bit(ctx, node_kid(loop, 1), length)) &&
		    !node_find(body, NODE_BREAK, "break") &&
		    !node_find(body, NODE_RETURN, "return") && !node_find(body, NODE_GOTO, "*"))
			pmu_emit(ctx, (struct pmu_report){ "index-bound", limit, .key = "loop" },
				 "the loop goes to %lld, and indexes an array of %lld",
				 (long long)most, (long long)length);
		if (!most)
			check_count(ctx, limit, length);
	}
}

/* A bit operation reads and writes whole longs. */
static void check_bitmap_cast(struct pmu_ctx *ctx, const struct node *cast)
{
	const struct node *address = node_kid(cast, 0), *user = cast->parent;
	struct c_type type = program_type(&ctx->program, node_kid(address, 0));

	if (node_is(address, NODE_UNARY, "&") && type.bits && type.bits < 64 &&
	    (user->kind == NODE_EACH || node_calls(user, FINDS_BIT " " BIT_OPERATIONS " bitmap_*")))
		pmu_emit(ctx, (struct pmu_report){ "index-bound", cast, .key = "narrow" },
			 "a variable of %u bits is taken for a bitmap, which is made of longs",
			 type.bits);
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	static const struct hooks hooks = { .call = call, .decide = decide, .visit = visit };
	SCRATCH(scratch);
	struct index_check check = { .ctx = ctx };
	bool indexes = false, suspect = false;
	struct walk *walk;
	int64_t length;

	node_walk(node, root->kind == NODE_FUNCTION ? root : NULL) {
		if (node->kind == NODE_FOR || node->kind == NODE_EACH)
			check_loop(ctx, node);
		if (node->kind == NODE_CAST && node->type.is_long && node->type.pointer)
			check_bitmap_cast(ctx, node);
		if (node_calls(node, FINDS_BIT) &&
		    program_bitmap_length(&ctx->program, node_argument(node, 0), &length))
			check_count(ctx, node_argument(node, 1), length);
		indexes |= (node->kind == NODE_INDEX && node_last(node)->kind != NODE_NUMBER) ||
			   node_calls(node, BIT_OPERATIONS);
		suspect |= node_is(node, NODE_BINARY, ">") || node_is(node, NODE_BINARY, "<=") ||
			   node_calls(node, READS_PROPERTY " " READS_REGISTER);
	}
	if (!indexes || (!suspect && !program_summary(&ctx->program, root, FINDS_BIT).mentions))
		return;
	walk = walk_near(scratch, ctx, &hooks, &check);
	walk->interests = FINDS_BIT;
	walk->terms.patience = 8;
	pmu_walk(ctx, walk, root, (struct path_state){ 0 }, NULL);
}

PMU_RULES(rules, .for_code = check_code)
