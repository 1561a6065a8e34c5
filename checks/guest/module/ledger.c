// SPDX-License-Identifier: GPL-2.0-only
/* The PMUs, hotplug states and instances that the driver has registered, and where it did. */
#include <linux/cpuhotplug.h>
#include <linux/perf_event.h>

#include "mock.h"

enum ledger_kind { LEDGER_PMU = 1, LEDGER_STATE, LEDGER_INSTANCE };

struct ledger_entry {
	enum ledger_kind kind;
	long object;
	unsigned long caller;
	bool by_probe;
	struct mock_pmu pmu; /* a copy, as the driver may free the PMU and leave it registered */
};

bool probing;

static struct ledger_entry entries[64];

static struct mock_text kept[32];
static unsigned int kept_count;

unsigned long code_keep(unsigned long address)
{
	struct mock_text *code = kept;

	while (code < kept + kept_count && code->address != address)
		code++;
	if (code == kept + ARRAY_SIZE(kept))
		return address;
	kept_count += code == kept + kept_count;
	code->address = address;
	snprintf(code->text, sizeof(code->text), "%pS", (void *)address);
	return address;
}

void code_name(struct mock_text *code)
{
	snprintf(code->text, sizeof(code->text), "%pS", (void *)code->address);
	for (unsigned int i = 0; i < kept_count; i++)
		if (kept[i].address == code->address)
			*code = kept[i];
}

static struct ledger_entry *enter(enum ledger_kind kind, long object, unsigned long caller)
{
	struct ledger_entry *entry = entries;

	while (entry->kind && entry < entries + ARRAY_SIZE(entries) - 1)
		entry++;
	*entry = (struct ledger_entry){ kind, object, code_keep(caller), probing };
	return entry;
}

static long strike(enum ledger_kind kind, long object, struct hooked_call *call)
{
	for (size_t i = 0; i < ARRAY_SIZE(entries); i++)
		if (entries[i].kind == kind && entries[i].object == object)
			entries[i].kind = 0;
	return call_real(call);
}

void ledger_read(void)
{
	size_t pmus = 0;

	memset(state.pmus, 0, sizeof(state.pmus));
	state.instance_at = state.state_at = state.probe_state_at = state.probe_states = 0;
	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		const struct ledger_entry *entry = &entries[i];

		if (entry->kind == LEDGER_PMU && pmus < MOCK_PMUS)
			state.pmus[pmus++] = entry->pmu;
		else if (entry->kind == LEDGER_INSTANCE)
			state.instance_at = entry->caller;
		else if (entry->kind == LEDGER_STATE)
			state.state_at = entry->caller;
		if (entry->kind == LEDGER_STATE && entry->by_probe) {
			state.probe_state_at = entry->caller;
			state.probe_states++;
		}
	}
}

void ledger_drop_states(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(entries); i++) {
		if (entries[i].kind != LEDGER_STATE || !entries[i].by_probe)
			continue;
		cpuhp_remove_state_nocalls(entries[i].object);
		entries[i].kind = 0;
	}
}

static long add_pmu(struct hooked_call *call)
{
	const struct pmu *pmu = ARG(struct pmu *, 0);
	int result = call_real(call);
	struct mock_pmu *copy;

	if (result)
		return result;
	copy = &enter(LEDGER_PMU, (long)pmu, call->caller)->pmu;
	*copy = (struct mock_pmu){
		.registered_at = call->caller,
		.event_init = (unsigned long)pmu->event_init,
		.add = (unsigned long)pmu->add,
		.del = (unsigned long)pmu->del,
		.start = (unsigned long)pmu->start,
		.stop = (unsigned long)pmu->stop,
		.read = (unsigned long)pmu->read,
		.attributes = (unsigned long)pmu->attr_groups,
		.type = pmu->type,
#ifdef PERF_EV_CAP_READ_SCOPE
		.scoped = pmu->scope != PERF_PMU_SCOPE_NONE,
#endif
	};
	strscpy(copy->name, pmu->name ?: "?", sizeof(copy->name));
	return 0;
}

static long remove_pmu(struct hooked_call *call)
{
	return strike(LEDGER_PMU, ARG(long, 0), call);
}

HOOK(perf_pmu_register, FAILS_ERRNO, add_pmu);
HOOK(perf_pmu_unregister, NEVER_FAILS, remove_pmu);

/* (state, name, invoke, startup, teardown, multi_instance) gives a dynamic state's number, or 0. */
static long add_state(struct hooked_call *call)
{
	int result = call_real(call);

	if (result >= 0) {
		enter(LEDGER_STATE, result ?: ARG(int, 0), call->caller);
		state.online = ARG(unsigned long, 3);
		state.offline = ARG(unsigned long, 4);
	}
	return result;
}

static long remove_state(struct hooked_call *call)
{
	return strike(LEDGER_STATE, ARG(int, 0), call);
}

static long add_instance(struct hooked_call *call)
{
	int result = call_real(call);

	if (!result)
		enter(LEDGER_INSTANCE, ARG(long, 1), call->caller);
	return result;
}

static long remove_instance(struct hooked_call *call)
{
	return strike(LEDGER_INSTANCE, ARG(long, 1), call);
}

/* Without its callback, nothing in adding an instance can fail. */
static long add_instance_or_fail(struct hooked_call *call)
{
	return hook_run(call, ARG(u8, 2) ? FAILS_ERRNO : NEVER_FAILS, add_instance);
}

/* The same holds for a state with a number of its own, but a dynamic one can run out. */
static long add_state_or_fail(struct hooked_call *call)
{
	bool can_fail = ARG(int, 0) == CPUHP_AP_ONLINE_DYN || (ARG(u8, 2) && ARG(long, 3));

	return hook_run(call, can_fail ? FAILS_ERRNO : NEVER_FAILS, add_state);
}

HOOK(__cpuhp_setup_state, NEVER_FAILS, add_state_or_fail);
HOOK(__cpuhp_setup_state_cpuslocked, NEVER_FAILS, add_state_or_fail);
HOOK(__cpuhp_remove_state, NEVER_FAILS, remove_state);
HOOK(__cpuhp_remove_state_cpuslocked, NEVER_FAILS, remove_state);
HOOK(__cpuhp_state_add_instance, NEVER_FAILS, add_instance_or_fail);
HOOK(__cpuhp_state_remove_instance, NEVER_FAILS, remove_instance);
