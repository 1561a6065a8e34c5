// SPDX-License-Identifier: GPL-2.0-only
/* What a struct pmu declares, held against how the PMU behaves. */
#include "base/str.h"
#include "stages/pmu/rules/rules.h"

#define DELIVERS_SAMPLES                                                                             \
	"perf_event_overflow perf_event_output* perf_output_sample perf_aux_output_* perf_tp_event " \
	"perf_bp_event perf_swevent_*"
#define READS_CPU "rdmsr* rdpmc* read_sysreg* mfspr csr_read"
#define LOCKS "raw_spin_lock* raw_spin_trylock* spin_lock* spin_trylock*"
#define DEVICES "device platform_device pci_dev amba_device acpi_device auxiliary_device"

static void report_fault(struct audit *audit, const struct driver *driver, struct pmu_report fault,
			 const char *message)
{
	fault.at = driver->site;
	/* What the shared helper lacks is reported there, not in each of its users. */
	if (driver->place != driver->site) {
		if (audit_reported(audit, &fault))
			return;
		fault.fix = (struct edits){ 0 };
	}
	fault.at = driver->place;
	audit_report(audit, fault, "%s", message);
}

static void report(struct audit *audit, const struct driver *driver, const char *rule,
		   struct edits fix, const char *message)
{
	report_fault(audit, driver, (struct pmu_report){ .rule = rule, .fix = fix }, message);
}

/* True too if this kernel has no such capability: nothing can be demanded then. */
static bool declares(struct audit *audit, const struct driver *driver, const char *capability)
{
	return !strv_has(&audit->offer.capabilities, capability) ||
	       driver_has_capability(&audit->program, driver, capability);
}

static struct edits add_capability(struct audit *audit, const struct driver *driver,
				   const char *capability)
{
	const struct node *store = driver_store(driver, "capabilities");
	struct edits edits = { 0 };
	size_t start;

	if (!store)
		return edit_add_member(audit->arena, driver->site, "capabilities", capability);
	if (store->parent != driver->site->parent)
		return edits;
	start = store_value(store)->first->offset;
	vec_push(audit->arena, &edits,
		 ((struct edit){ store->file, start, start,
				 arena_printf(audit->arena, "%s | ", capability) }));
	return edits;
}

/* The core itself delivers the samples of these types. */
static bool served_by_core(const struct audit *audit, const struct driver *driver)
{
	int type = driver->behaviour->registered;

	return driver->site->file == audit->program.core || type == TYPE_SOFTWARE ||
	       type == TYPE_TRACEPOINT || type == TYPE_BREAKPOINT;
}

/* Whether the callbacks hand the event to a back end that was not parsed. */
static bool delegates(struct audit *audit, const struct driver *driver)
{
	vec_each(function, &driver->code) {
		node_walk(node, *function)
			if (node_is(node, NODE_CALL, "") &&
			    program_passes(&audit->program, node,
					   "perf_event perf_event_attr pmu") &&
			    !program_targets(&audit->program, node)->n)
				return true;
	}
	return false;
}

static bool honours_exclude(struct audit *audit, const struct driver *driver)
{
	/* A software PMU filters when the event fires, outside its callbacks. */
	const struct nodes *code =
		driver->behaviour->context == CONTEXT_SW ? &driver->kin : &driver->code;

	return nodes_find(code, NODE_MEMBER, "exclude_user exclude_kernel") ||
	       (code == &driver->kin && delegates(audit, driver));
}

/* In its callbacks, or in code beside them, such as an interrupt handler, that is no other PMU's. */
static bool delivers_samples(const struct audit *audit, const struct driver *driver)
{
	vec_each(function, &driver->kin) {
		bool taken = false;

		if (!node_find(*function, NODE_CALL, DELIVERS_SAMPLES))
			continue;
		vec_each(other, &audit->drivers)
			taken |= nodes_has(&other->code, *function);
		if (!taken)
			return true;
	}
	return nodes_find(&driver->code, NODE_CALL, DELIVERS_SAMPLES);
}

static void check_capabilities(struct audit *audit, const struct driver *driver)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	struct init_case excluding = { behaviour->usual, .excluding = true };
	struct init_case sampling = { behaviour->usual, .sampling = true };
	bool exclude = !declares(audit, driver, "PERF_PMU_CAP_NO_EXCLUDE") &&
		       !honours_exclude(audit, driver) &&
		       init_run_case(audit, driver, excluding).accepts;
	bool sample = !declares(audit, driver, "PERF_PMU_CAP_NO_INTERRUPT") &&
		      !delivers_samples(audit, driver) &&
		      init_run_case(audit, driver, sampling).accepts;
	/* One edit for both, or the member would be added twice. */
	const char *wanted = !sample  ? "PERF_PMU_CAP_NO_EXCLUDE" :
			     !exclude ? "PERF_PMU_CAP_NO_INTERRUPT" :
					"PERF_PMU_CAP_NO_EXCLUDE | PERF_PMU_CAP_NO_INTERRUPT";

	if (exclude)
		report(audit, driver, "cap-exclude", add_capability(audit, driver, wanted),
		       "this PMU accepts exclude_user and exclude_kernel, but never reads them");
	if (sample)
		report(audit, driver, "cap-sampling", add_capability(audit, driver, wanted),
		       "this PMU accepts sampling events, but never delivers a sample");
	if (behaviour->outcomes[TYPE_HARDWARE].accepts && behaviour->takes_tasks &&
	    behaviour->for_cpu.vets_cpu &&
	    !declares(audit, driver, "PERF_PMU_CAP_EXTENDED_HW_TYPE"))
		report(audit, driver, "cap-extended-type",
		       add_capability(audit, driver, "PERF_PMU_CAP_EXTENDED_HW_TYPE"),
		       "this PMU serves only some CPUs, but a generic event cannot name it");
}

/* The CPU's own PMU serves generic events, or at least has state or registers in each CPU. */
static bool counts_elsewhere(struct audit *audit, const struct driver *driver)
{
	const struct init_outcome *outcomes = driver->behaviour->outcomes;

	return !outcomes[TYPE_HARDWARE].accepts && !outcomes[TYPE_RAW].accepts &&
	       !driver->behaviour->per_cpu && !delegates(audit, driver) &&
	       !nodes_find(&driver->code, NODE_CALL, READS_CPU);
}

static void check_context(struct audit *audit, const struct driver *driver)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	const struct node *store = driver_store(driver, "task_ctx_nr");
	bool hardware = behaviour->context == CONTEXT_HW;

	if ((behaviour->system && behaviour->takes_tasks) ||
	    (hardware && behaviour->for_cpu.accepts &&
	     (behaviour->system || !behaviour->takes_tasks || counts_elsewhere(audit, driver))))
		report(audit, driver, "task-context",
		       store ? edit_replace(audit->arena, store_value(store),
					    "perf_invalid_context") :
			       edit_add_member(audit->arena, driver->site, "task_ctx_nr",
					       "perf_invalid_context"),
		       behaviour->system && behaviour->takes_tasks ?
			       "this PMU is served by one CPU, but accepts events that follow a task" :
			       "this system PMU is in the hardware context, which is for the CPU's own PMU");
}

static bool add_takes_lock(struct audit *audit, const struct driver *driver)
{
	struct nodes code = driver_callbacks(&audit->program, driver, "add");

	program_close(&audit->program, &code);
	vec_each(function, &code) {
		/* A lock further away guards something else, as in the Intel IOMMU's ecmd_submit_sync(). */
		if (!strstr((*function)->file->text, "perf_event"))
			continue;
		node_walk(node, *function)
			if (node_calls(node, LOCKS) ||
			    name_in(guarded_lock(node), "raw_spinlock* spinlock*"))
				return true;
	}
	return false;
}

static void check_binding(struct audit *audit, const struct driver *driver)
{
	const struct init_behaviour *behaviour = driver->behaviour;
	struct pmu_report fault = { "event-cpu", behaviour->init, .as_note = !behaviour->scarce };

	/* A trace goes to the buffer of whichever CPU started it. */
	if (!behaviour->system || !behaviour->for_cpu.leaves_cpu ||
	    driver_store(driver, "setup_aux"))
		return;
	if (!driver_store(driver, "scope")) {
		audit_report(audit, fault,
			     "one CPU serves this PMU, but event_init leaves the event on any CPU");
		return;
	}
	/* .scope never rewrites event->cpu: it is enough only for counters that are just read. */
	if (!behaviour->scarce || add_takes_lock(audit, driver))
		return;
	fault.as_note = behaviour->per_cpu;
	fault.cure = "Set event->cpu to one CPU of the scope in event_init, or hand out and "
		     "program the counters under a raw_spinlock_t.";
	audit_report(
		audit, fault,
		"add hands out shared counters without a lock, and .scope leaves the event on any CPU");
}

static bool takes_device(const struct node *function)
{
	vec_each(parameter, &function->kids)
		if ((*parameter)->kind == NODE_VARIABLE && (*parameter)->tag &&
		    name_in((*parameter)->tag, DEVICES))
			return function->kind == NODE_FUNCTION;
	return false;
}

static bool belongs_to_device(struct audit *audit, const struct driver *driver)
{
	vec_each(call, &driver->registrations) {
		vec_each(top, &(*call)->file->top) {
			struct nodes code;

			if (!takes_device(*top))
				continue;
			code = program_reach_handed(&audit->program, *top);
			if (nodes_has(&code, node_holder(*call)))
				return true;
		}
	}
	return false;
}

static bool lacks(const struct audit *audit, const struct driver *driver, const char *member)
{
	return strv_has(&audit->offer.members, member) && !driver_store(driver, member);
}

/*
 * The core calls start and stop for sampling events and traces. One that throttles whole
 * groups calls them for any event, since a sampling software event can join any group.
 */
static bool is_restarted(struct audit *audit, const struct driver *driver)
{
	const struct init_case sampling = { driver->behaviour->usual, .sampling = true };

	return audit->offer.throttles_groups || !driver->behaviour->init ||
	       driver_store(driver, "setup_aux") ||
	       (!declares(audit, driver, "PERF_PMU_CAP_NO_INTERRUPT") &&
		init_run_case(audit, driver, sampling).accepts);
}

/* An AUX buffer keeps free_aux after its event is revoked, and event_unmapped forbids revoking. */
static bool unloading_revokes(const struct audit *audit, const struct driver *driver)
{
	return audit->offer.revokes && !driver_store(driver, "setup_aux") &&
	       !driver_store(driver, "event_unmapped");
}

static void check_members(struct audit *audit, const struct driver *driver)
{
	if (lacks(audit, driver, "module") &&
	    offer_modular(audit->sources, driver->site->file->path))
		report_fault(audit, driver,
			     (struct pmu_report){ "pmu-module",
						  .as_note = unloading_revokes(audit, driver),
						  .fix = edit_add_member(audit->arena, driver->site,
									 "module", "THIS_MODULE") },
			     "this PMU can be in a module, but has no .module to keep it loaded");
	if (lacks(audit, driver, "parent") && belongs_to_device(audit, driver))
		report(audit, driver, "pmu-parent", (struct edits){ 0 },
		       "this PMU belongs to a device, but has no .parent");
}

static void check_required(struct audit *audit, const struct driver *driver)
{
	static const char *const required[] = { "add", "del", "start", "stop", "read" };

	for (size_t i = 0; i < ARRAY_SIZE(required); i++)
		if (lacks(audit, driver, required[i]))
			audit_report(audit,
				     (struct pmu_report){
					     "pmu-callback", driver->site, .key = required[i],
					     .as_note = name_in(required[i], "start stop") &&
							!is_restarted(audit, driver) },
				     "this PMU has no %s, which the core calls without a test",
				     required[i]);
}

static void check_declared(struct audit *audit, const struct driver *driver)
{
	check_members(audit, driver);
	check_required(audit, driver);
	if (driver->init && !served_by_core(audit, driver))
		check_capabilities(audit, driver);
}

/* A store under @test is missing from some config. Without MODULE, .module is not needed. */
static void check_configs(struct audit *audit, const struct driver *driver,
			  const struct ifdef *test)
{
	for (int value = 0; test && !strstr(test->test, "MODULE") && value < 2; value++) {
		struct driver variant = driver_in_config(
			audit->arena, driver,
			ifdef_new(audit->arena, driver->config, test->test, value));

		check_declared(audit, &variant);
		if (!driver->init || served_by_core(audit, driver) ||
		    driver_store(&variant, "task_ctx_nr") == driver_store(driver, "task_ctx_nr"))
			continue;
		variant.behaviour = init_observe(audit, &variant);
		check_context(audit, &variant);
	}
}

void check_setup(struct audit *audit, const struct driver *driver)
{
	check_declared(audit, driver);
	vec_each(store, &driver->stores)
		check_configs(audit, driver, ifdef_open((*store)->ifdef, driver->config));
	if (!driver->behaviour->init || served_by_core(audit, driver))
		return;
	check_context(audit, driver);
	check_binding(audit, driver);
	vec_each(call, &driver->registrations) {
		struct driver variant = driver_variant(audit->arena, driver, *call);

		if (variant.registrations.n == driver->registrations.n)
			continue;
		check_members(audit, &variant);
		check_capabilities(audit, &variant);
	}
}
