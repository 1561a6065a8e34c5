// SPDX-License-Identifier: GPL-2.0-only
/* What a failed init or probe, an unbind and an unload leave behind. */
#include <string.h>

#include "guest/mock/bench.h"

/* What is left points to memory that is gone, so the guest is of no more use. */
static void require_nothing_left(const char *after, bool module_gone)
{
	const struct {
		enum mock_check check;
		uint64_t code;
		const char *what;
	} things[] = {
		{ LEFT_PMU, device_is_probed() ? state.pmus[0].registered_at : 0, "PMU" },
		{ LEFT_INSTANCE, state.instance_at, "hotplug instance" },
		{ LEFT_STATE, module_gone ? state.state_at : 0, "hotplug state" },
		{ LEFT_DRIVER, module_gone ? state.driver_at : 0, "driver" },
	};
	bool left = false;

	for (size_t i = 0; i < COUNT_OF(things); i++) {
		if (things[i].code)
			fault_at(things[i].check, after, things[i].code,
				 "this %s is still registered after %s", things[i].what, after);
		left |= things[i].code != 0;
	}
	for (size_t i = 0; i < MOCK_IRQS && !left; i++) {
		left = state.irqs[i].handler;
		if (left)
			fault_at(LEFT_IRQ, after, state.irqs[i].requested_at,
				 "this interrupt is still requested after %s", after);
	}
	if (left)
		go_on_in_new_guest();
}

/* A hotplug state that probe has set up may stay, if the next probe uses it again. */
static void require_state_reused(const char *after)
{
	uint64_t code = state.probe_state_at;

	if (!code)
		return;
	did("probe again");
	if (!device_probe() || state.probe_states > 1)
		fault_at(
			LEFT_STATE, after, code,
			"this hotplug state is still set up after %s, so a second probe fails or doubles it",
			after);
	if (state.bound)
		go_on_in_new_guest();
	mock_do(MOCK_DROP_STATES, 0);
}

static void use_event(void)
{
	int fd = start_usual();

	count_of(fd);
	close(fd);
}

/* False when no call is left to fail. */
static bool fail_init(unsigned int nth)
{
	int result;

	if (driver_is_loaded())
		repeat_in_new_guest();
	result = driver_load(nth);
	refresh_state();
	if (result && state.failed_at)
		require_nothing_left("a failed module init", true);
	return state.failed_at;
}

static void remove_device(void)
{
	refresh_state();
	if (!state.bound || (!state.can_unbind && job.built_in) || state.probes_once)
		return;
	did("remove the device");
	mock_do(MOCK_SET_MODE, MOCK_IDLE);
	mock_do(MOCK_UNBIND, 0);
	mock_do(MOCK_SET_MODE, 0);
	require_nothing_left("remove", false);
	require_state_reused("remove");
}

static bool fail_probe(unsigned int nth)
{
	bool failed;

	need_unprobed();
	mock_do(MOCK_SET_MODE, MOCK_IDLE);
	mock_do(MOCK_FAIL, nth);
	device_probe();
	failed = state.failed_at;
	mock_do(MOCK_FAIL, 0);
	mock_do(MOCK_SET_MODE, 0);
	if (!failed)
		return false;
	if (!state.bound) {
		require_nothing_left("a failed probe", false);
		require_state_reused("a failed probe");
		return true;
	}
	/* Only the driver's own callback can fail that call, so it may know that none does. */
	if (strstr(state.failed_call, "add_instance"))
		go_on_in_new_guest();
	if (device_is_probed())
		use_first_pmu(use_event);
	remove_device();
	return true;
}

#define MAX_CALLS 200

void scenario_failure(void)
{
	bool more = !job.built_in;

	for (unsigned int nth = 1; more && nth <= MAX_CALLS; nth++)
		if (trial(0, "load the module, and make its call number %u fail", nth))
			more = fail_init(nth);
	next_block();
	need_loaded();
	more = !state.probes_once && !job.own_device;
	for (unsigned int nth = 1; more && nth <= MAX_CALLS; nth++)
		if (trial(state.probe, "probe, and make its call number %u fail", nth))
			more = fail_probe(nth);
	next_block();
	if (trial(state.remove ? state.remove : state.probe, "probe")) {
		need_probed();
		remove_device();
	}
}

static void use_orphan(int fd)
{
	struct reading reading;

	did("read the event, disable it, enable it and close it");
	if (read(fd, &reading, sizeof(reading)) < 0)
		note("the event is gone");
	try_ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
	try_ioctl(fd, PERF_EVENT_IOC_ENABLE, 0);
	close(fd);
	nap(20 * MS);
}

static int orphan;

static void open_orphan(void)
{
	orphan = start_usual();
}

static void prepare_removal(void)
{
	use_first_pmu(open_orphan);
	mock_do(MOCK_SET_MODE, MOCK_IDLE);
}

static void unbind(void)
{
	prepare_removal();
	did("unbind the device");
	mock_do(MOCK_UNBIND, 0);
	require_nothing_left("remove", false);
	use_orphan(orphan);
	require_state_reused("remove");
}

static void unload(void)
{
	int result;

	prepare_removal();
	did("unload the module");
	result = driver_unload();
	if (result == -EWOULDBLOCK) {
		did("that is refused; close the event, and unload it again");
		close(orphan);
		orphan = -1;
		await((result = driver_unload()) != -EWOULDBLOCK, "the module stays in use");
	}
	if (result) {
		not_applicable("its module has no exit function");
		return;
	}
	require_nothing_left("the module is unloaded", true);
	use_orphan(orphan);
}

void scenario_removal(void)
{
	need_probed();
	if (!state.can_unbind && job.built_in)
		not_applicable("it is built in, and cannot be unbound");
	if (state.can_unbind && trial(state.remove ? state.remove : state.probe,
				      "unbind the device under an open event"))
		unbind();
	if (!job.built_in && trial(state.remove ? state.remove : state.probe,
				   "unload the module under an open event"))
		unload();
}
