// SPDX-License-Identifier: GPL-2.0-only
/* The orders in which the core calls add, start, stop and del, and what each must leave. */
#include "base/str.h"
#include "stages/pmu/model/counter_run.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "count-base",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "prev_count does not follow the counter when that is set or handed out",
		.harm = "The next delta is taken from a value that the counter no longer has, so the "
			"count jumps by up to a whole period.",
		.bad = "writel(0, counter);",
		.good = "local64_set(&hwc->prev_count, 0);\n"
			"writel(0, counter);",
		.cure = "Set prev_count to what the counter holds, in start and wherever the counter is "
			"written.",
	},
	{
		.id = "add-start",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary =
			"add does not start the event as PERF_EF_START asks, or does so too early",
		.harm = "The core does not call start after add, so an event that add leaves stopped "
			"counts nothing, and one that it programs last counts something else first. To start it without the flag is only a note, as the core "
			"always passes that.",
		.bad = "hwc->state = PERF_HES_STOPPED | PERF_HES_UPTODATE;\n"
		       "return 0;",
		.good = "hwc->state = PERF_HES_STOPPED | PERF_HES_UPTODATE;\n"
			"if (flags & PERF_EF_START)\n"
			"\tdemo_start(event, PERF_EF_RELOAD);\n"
			"return 0;",
		.cure = "Start the event if, and only if, flags has PERF_EF_START, and do that last.",
	},
	{
		.id = "del-update",
		.severity = SEVERITY_ERROR,
		.flags = RULE_MISSING_CODE,
		.summary = "del does not update the count",
		.harm = "The core does not read an event that it takes off the PMU. All that was "
			"counted since the last read is lost, each time that the event is disabled "
			"or rotated out.",
		.bad = "demo_stop(event, flags);",
		.good = "demo_stop(event, PERF_EF_UPDATE);",
		.cure = "Call stop with PERF_EF_UPDATE: the core passes del no flags.",
	},
	{
		.id = "throttle-count",
		.severity = SEVERITY_WARNING,
		.summary =
			"Counts are lost between a stop without PERF_EF_UPDATE and the next start",
		.harm = "When one member of a group is throttled, the core stops them all without "
			"that flag, and later starts them. If start takes a new base, all since the "
			"last read is lost. On a core that throttles single events it is a note.",
		.bad = "if (flags & PERF_EF_UPDATE)\n"
		       "\tdemo_update(event);",
		.good = "demo_update(event);",
		.cure = "Update the count in each stop, or take a new base only for PERF_EF_RELOAD.",
	},
	{
		.id = "stop-twice",
		.severity = SEVERITY_WARNING,
		.summary = "A stopped event warns, is torn down again, or cannot be started again",
		.harm = "The core stops a throttled event, and later starts or removes it. Any user "
			"who can open the event can bring that about. It is a note if the PMU does "
			"not sample and the core throttles single events.",
		.bad = "WARN_ON_ONCE(hwc->state & PERF_HES_STOPPED);",
		.good = "if (hwc->state & PERF_HES_STOPPED)\n"
			"\treturn;",
		.cure = "Let stop skip what it has done already, and let start take any stopped event.",
	},
};

struct sequence {
	struct counter_run run;
	const struct node *add, *del, *start, *stop, *read;
	int64_t start_flag, reload, stopped, up_to_date;
	bool counts, keeps_state;
};

static const struct node *callback(struct pmu_ctx *ctx, const struct driver *driver,
				   const char *member)
{
	struct nodes functions = driver_callbacks(&ctx->program, driver, member);

	return functions.n == 1 ? functions.at[0] : NULL;
}

static void check_reset(struct sequence *sequence, const struct node *function, int64_t state,
			int64_t flags)
{
	struct counter_run *run = &sequence->run;
	struct path_states ends = counter_run_fresh(run, state);
	bool lost = false, kept = false;

	ends = counter_run_call(run, function, &ends, flags);
	vec_each(end, &ends) {
		lost |= (end->marks & (DID_RESET | DID_REBASE)) == DID_RESET;
		kept |= (end->marks & (DID_RESET | DID_REBASE)) == (DID_RESET | DID_REBASE);
	}
	if (lost && !kept)
		pmu_emit(run->ctx,
			 (struct pmu_report){ "count-base", run->reset, function->text,
					      .key = "reset" },
			 "the counter is written here, and prev_count keeps its old value");
}

static void check_base(struct sequence *sequence)
{
	struct counter_run *run = &sequence->run;
	struct nodes handlers = code_handlers(run->ctx, run->driver);
	struct nodes code = code_of(run->ctx, run->driver, "add start pmu_enable");
	struct nodes ending = code_of(run->ctx, run->driver, "stop del pmu_disable");
	struct nodes reading = program_reach(run->walk->program, sequence->read);

	/* The base for the next start may be set when the counter is stopped. */
	vec_each(function, &ending)
		if (!nodes_has(&reading, *function))
			nodes_add(run->ctx->arena, &code, *function);
	if (!nodes_find(&code, NODE_MEMBER, "prev_count"))
		pmu_emit(
			run->ctx,
			(struct pmu_report){ "count-base", sequence->start, .key = "none" },
			"neither add nor start sets prev_count, from which the first delta is taken");
	else if (run->counters.n)
		check_reset(sequence, sequence->start, sequence->stopped | sequence->up_to_date,
			    sequence->reload);
	if (!run->counters.n)
		return;
	check_reset(sequence, sequence->read, 0, 0);
	vec_each(handler, &handlers)
		if (program_summary(run->walk->program, *handler, "prev_count").mentions)
			check_reset(sequence, *handler, 0, 0);
}

/* A register that add writes from the config, once start has been called. */
static void check_order(struct pmu_ctx *ctx, const struct node *add, const struct node *start)
{
	const struct node *started = NULL;

	node_walk(node, add) {
		if (node->kind == NODE_RETURN && node->parent->kind == NODE_BLOCK &&
		    node_within(started, node->parent))
			started = NULL;
		if (node->kind != NODE_CALL)
			continue;
		if (program_function(&ctx->program, node_kid(node, 0)) == start)
			started = node;
		else if (started && !exclude_each_other(started, node) &&
			 value_source(node, NODE_MEMBER, "config config1 config2") &&
			 (node_calls(node, WRITES_REGISTER) ||
			  program_reaches(&ctx->program, node, WRITES_REGISTER)))
			pmu_emit(ctx, (struct pmu_report){ "add-start", node, .key = "early" },
				 "the counter is programmed here, after add has started it");
	}
}

static void check_add(struct sequence *sequence)
{
	struct counter_run *run = &sequence->run;
	struct path_states fresh = counter_run_fresh(run, 0), ends;
	struct nodes later = code_of(run->ctx, run->driver, "pmu_enable commit_txn");
	struct pmu_report report = { .rule = "add-start", .at = sequence->add };
	struct nodes own = program_reach(run->walk->program, sequence->add);
	bool starts, runs = false;

	check_order(run->ctx, sequence->add, sequence->start);
	ends = counter_run_call(run, sequence->add, &fresh, sequence->start_flag);
	starts = run->marks & DID_START;
	vec_each(end, &ends)
		runs |= state_truth(end, end->value) != KNOWN_TRUE &&
			counter_run_has(run, end, sequence->stopped) != KNOWN_TRUE;
	/* With no state to tell by, it must at least call something that start calls. */
	if (runs && !nodes_find(&own, NODE_NAME, "PERF_EF_START PERF_HES_STOPPED")) {
		runs = !sequence->start->next_call;
		code_each_call(call, sequence->start)
			runs |= !*call->text || nodes_find(&own, NODE_CALL, call->text);
	}
	if (!starts && !runs && !nodes_find(&later, NODE_MEMBER, "state prev_count"))
		pmu_emit(run->ctx, report,
			 "add leaves the event stopped although it is to start it");
	report.as_note = true;
	if (starts && !nodes_find(&own, NODE_NAME, "PERF_EF_START"))
		pmu_emit(run->ctx, report, "add starts the event without a test of PERF_EF_START");
}

/* The paths of start that leave the event running. */
static struct path_states started(struct sequence *sequence)
{
	struct counter_run *run = &sequence->run;
	struct path_states ends = counter_run_fresh(run, sequence->stopped | sequence->up_to_date);
	struct path_states running = { 0 };

	ends = counter_run_call(run, sequence->start, &ends, sequence->reload);
	vec_each(end, &ends)
		if (counter_run_has(run, end, sequence->stopped) == KNOWN_FALSE)
			vec_push(run->walk->terms.arena, &running, *end);
	/* A driver need not keep hw.state. */
	sequence->keeps_state = running.n;
	return running.n ? running : counter_run_fresh(run, 0);
}

static void check_after_stop(struct sequence *sequence, const struct node *function,
			     const struct path_states *stopped, bool undone)
{
	struct counter_run *run = &sequence->run;
	struct pmu_ctx *ctx = run->ctx;
	struct pmu_report report = { "stop-twice", .via = function->text };
	struct path_states ends = counter_run_call(run, function, stopped, 0);
	bool stuck = function == sequence->start && sequence->keeps_state && ends.n;

	report.as_note = !ctx->features.throttles_groups &&
			 !nodes_find(&run->driver->kin, NODE_CALL, "perf_event_overflow");
	report.at = run->warning;
	if (run->sure_marks & DID_WARN)
		pmu_emit(ctx, report, "this warns when %s follows the stop of a throttled event",
			 function == sequence->del ? "del" : "start");
	vec_each(end, &ends)
		stuck &= counter_run_has(run, end, sequence->stopped) == KNOWN_TRUE;
	report.at = function;
	if (stuck)
		pmu_emit(ctx, report, "start leaves a throttled event stopped");
	report.at = run->undo;
	if (run->sure_marks & DID_UNDO && undone && function == sequence->del &&
	    program_reaches(&ctx->program, sequence->stop, report.at->text) == report.at)
		pmu_emit(ctx, report, "%s runs a second time when del follows a stop",
			 report.at->text);
}

static void check_stops(struct sequence *sequence)
{
	struct counter_run *run = &sequence->run;
	struct path_states running = started(sequence), stopped, sure = { 0 };
	struct nodes later = code_of(run->ctx, run->driver, "pmu_disable pmu_enable");
	uint32_t did;

	counter_run_call(run, sequence->del, &running, 0);
	if (sequence->counts && !(run->marks & DID_UPDATE) &&
	    !nodes_find(&later, NODE_MEMBER, "count"))
		pmu_emit(run->ctx, (struct pmu_report){ .rule = "del-update", .at = sequence->del },
			 "del takes a running event off the PMU, and does not update its count");
	stopped = counter_run_call(run, sequence->stop, &running, 0);
	did = run->marks;
	/* If some path marks the event as stopped, the others have found nothing to stop. */
	vec_each(path, &stopped)
		if (counter_run_has(run, path, sequence->stopped) == KNOWN_TRUE)
			vec_push(run->walk->terms.arena, &sure, *path);
	check_after_stop(sequence, sequence->del, sure.n ? &sure : &stopped, did & DID_UNDO);
	check_after_stop(sequence, sequence->start, sure.n ? &sure : &stopped, false);
	if (sequence->counts && !((did | run->marks) & DID_UPDATE) &&
	    run->marks & (DID_REBASE | DID_WRITE))
		pmu_emit(
			run->ctx,
			(struct pmu_report){ "throttle-count", sequence->stop,
					     .as_note = !run->ctx->features.throttles_groups },
			"without PERF_EF_UPDATE this does not update the count, and %s takes a new base",
			sequence->start->text);
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	SCRATCH(scratch);
	struct sequence sequence = {
		.add = callback(ctx, driver, "add"),
		.del = callback(ctx, driver, "del"),
		.start = callback(ctx, driver, "start"),
		.stop = callback(ctx, driver, "stop"),
		.read = callback(ctx, driver, "read"),
	};

	if (!sequence.add || !sequence.del || !sequence.start || !sequence.stop ||
	    str_starts(driver->site->file->path, "kernel/"))
		return;
	interface_constant(&ctx->program, "PERF_EF_START", &sequence.start_flag);
	interface_constant(&ctx->program, "PERF_EF_RELOAD", &sequence.reload);
	interface_constant(&ctx->program, "PERF_HES_STOPPED", &sequence.stopped);
	interface_constant(&ctx->program, "PERF_HES_UPTODATE", &sequence.up_to_date);
	sequence.counts = counter_run_begin(scratch, ctx, driver, &sequence.run);
	if (sequence.run.uses_prev)
		check_base(&sequence);
	if (sequence.counts)
		check_add(&sequence);
	check_stops(&sequence);
}

PMU_RULES(rules, .for_pmu = check_pmu)
