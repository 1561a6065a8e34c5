// SPDX-License-Identifier: GPL-2.0-only
/* The capabilities that a PMU declares, held against how it behaves. */
#include "base/str.h"
#include "stages/pmu/model/declared.h"
#include "stages/pmu/rule.h"

static struct rule rules[] = {
	{
		.id = "cap-exclude",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A PMU accepts exclude bits that it cannot honour",
		.harm = "A user who asks for user or kernel mode alone gets the count of both, "
			"and no error. An unprivileged event counts the kernel's activity.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.capabilities = PERF_PMU_CAP_NO_EXCLUDE,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set PERF_PMU_CAP_NO_EXCLUDE, and the core refuses such events.",
	},
	{
		.id = "cap-sampling",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A PMU accepts sampling events but delivers no samples",
		.harm = "perf record opens the event, runs to the end and has recorded nothing.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.capabilities = PERF_PMU_CAP_NO_INTERRUPT,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set PERF_PMU_CAP_NO_INTERRUPT, or refuse is_sampling_event() after the "
			"type test.",
	},
	{
		.id = "cap-extended-type",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "One of several CPU PMUs cannot be named by a generic event",
		.harm = "A generic event such as cycles goes to whichever PMU takes it first, "
			"and counts on that kind of CPU alone. The user cannot ask for the "
			"others.",
		.bad = "static struct pmu demo_pmu = {\n"
		       "\t.filter = demo_filter,\n"
		       "\t.event_init = demo_event_init,\n"
		       "};",
		.good = "static struct pmu demo_pmu = {\n"
			"\t.capabilities = PERF_PMU_CAP_EXTENDED_HW_TYPE,\n"
			"\t.filter = demo_filter,\n"
			"\t.event_init = demo_event_init,\n"
			"};",
		.cure = "Set PERF_PMU_CAP_EXTENDED_HW_TYPE.",
	},
};

#define DELIVERS_SAMPLES                                                                             \
	"perf_event_overflow perf_event_output* perf_output_sample perf_aux_output_* perf_tp_event " \
	"perf_bp_event perf_swevent_*"

static struct edits add_capability(struct pmu_ctx *ctx, const struct driver *driver,
				   const char *capability)
{
	const struct node *store = driver_store(driver, "capabilities");
	struct edits edits = { 0 };
	size_t start;

	if (!store)
		return edit_add_member(ctx->arena, driver->site, "capabilities", capability);
	if (store->parent != driver->site->parent)
		return edits;
	start = store_value(store)->first->offset;
	vec_push(ctx->arena, &edits,
		 ((struct edit){ store->file, start, start,
				 arena_printf(ctx->arena, "%s | ", capability) }));
	return edits;
}

static bool honours_exclude(struct pmu_ctx *ctx, const struct driver *driver)
{
	/* A software PMU filters when the event fires, outside its callbacks. */
	const struct nodes *code =
		driver->behaviour->context == CONTEXT_SW ? &driver->kin : &driver->code;

	return nodes_find(code, NODE_MEMBER, "exclude_user exclude_kernel") ||
	       (code == &driver->kin && pmu_delegates(ctx, driver));
}

/* In its callbacks, or in code beside them, such as an interrupt handler, that is no other PMU's. */
static bool delivers_samples(const struct pmu_ctx *ctx, const struct driver *driver)
{
	vec_each(function, &driver->kin) {
		bool taken = false;

		if (!node_find(*function, NODE_CALL, DELIVERS_SAMPLES))
			continue;
		vec_each(other, &ctx->drivers)
			taken |= nodes_has(&other->code, *function);
		if (!taken)
			return true;
	}
	return nodes_find(&driver->code, NODE_CALL, DELIVERS_SAMPLES);
}

static void check_capabilities(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	struct init_case excluding = { behaviour->usual, .excluding = true };
	struct init_case sampling = { behaviour->usual, .sampling = true };
	bool exclude = !pmu_declares(ctx, driver, "PERF_PMU_CAP_NO_EXCLUDE") &&
		       !honours_exclude(ctx, driver) &&
		       init_run_case(ctx, driver, excluding).accepts;
	bool sample = !pmu_declares(ctx, driver, "PERF_PMU_CAP_NO_INTERRUPT") &&
		      !delivers_samples(ctx, driver) &&
		      init_run_case(ctx, driver, sampling).accepts;
	bool of_cpu = behaviour->takes_tasks && !behaviour->system &&
		      (behaviour->outcomes[TYPE_HARDWARE].accepts ||
		       behaviour->outcomes[TYPE_RAW].accepts);
	/* One edit for both, or the member would be added twice. */
	const char *wanted = !sample ? "PERF_PMU_CAP_NO_EXCLUDE" :
			     !exclude || of_cpu ?
				       "PERF_PMU_CAP_NO_INTERRUPT" :
				       "PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT";
	struct pmu_report report = { .rule = "cap-exclude" };

	if (of_cpu)
		report.cure =
			"Program the counter's privilege filter. PERF_PMU_CAP_NO_EXCLUDE would "
			"refuse every event of a user who must set exclude_kernel.";
	else
		report.fix = add_capability(ctx, driver, wanted);
	if (exclude)
		declared_emit(
			ctx, driver, report,
			"this PMU accepts exclude_user and exclude_kernel, but never reads them");
	if (sample)
		declared_emit(ctx, driver,
			      (struct pmu_report){ "cap-sampling",
						   .fix = add_capability(ctx, driver, wanted) },
			      "this PMU accepts sampling events, but never delivers a sample");
	if (behaviour->outcomes[TYPE_HARDWARE].accepts && behaviour->takes_tasks &&
	    behaviour->for_cpu.vets_cpu &&
	    !pmu_declares(ctx, driver, "PERF_PMU_CAP_EXTENDED_HW_TYPE"))
		declared_emit(ctx, driver,
			      (struct pmu_report){
				      "cap-extended-type",
				      .fix = add_capability(ctx, driver,
							    "PERF_PMU_CAP_EXTENDED_HW_TYPE") },
			      "this PMU serves only some CPUs, but a generic event cannot name it");
}

static void check_pmu(struct pmu_ctx *ctx, const struct driver *driver)
{
	struct drivers configs = driver_configs(ctx, driver), users = driver_users(ctx, driver);

	if (!driver->init || pmu_served_by_core(ctx, driver))
		return;
	vec_each(config, &configs)
		check_capabilities(ctx, config);
	vec_each(user, &users)
		check_capabilities(ctx, user);
}

PMU_RULES(rules, .for_pmu = check_pmu)
