// SPDX-License-Identifier: GPL-2.0-only
/* An open event, the cpumask file and the interrupt stay together, on a CPU that is online. */
#include <string.h>

#include "guest/mock/bench.h"

static bool came_online;

/* The one that has run last. */
static uint64_t callback(void)
{
	if (came_online && state.online)
		return state.online;
	return state.offline ? state.offline : pmu.code.registered_at;
}

static void check_irqs(const char *when)
{
	long owners = 0;

	refresh_state();
	for (size_t i = 0; i < MOCK_PMUS && state.pmus[i].name[0]; i++)
		owners |= pmu_cpus(&state.pmus[i]);
	for (size_t i = 0; i < MOCK_IRQS; i++) {
		const struct mock_irq *irq = &state.irqs[i];

		if (irq->handler && !(owners & 1L << irq->cpu)) {
			fault_at(HOTPLUG_IRQ, "", irq->requested_at,
				 "%s, the interrupt goes to CPU %d and the events run on CPU %d",
				 when, irq->cpu, pmu_owner());
			return;
		}
	}
}

/* False if the event is lost. */
static bool check(int fd, const char *when)
{
	struct mock_event event = look_at(fd);
	long cpus = pmu_cpus(&pmu.code);

	/* A driver that goes by the MPIDR has only two CPUs in its cluster, and both may be offline. */
	if (!event.active && state.reads_mpidr && !cpu_is_online(event.cpu) &&
	    !cpu_is_online(event.cpu ^ 1))
		return false;
	if (!event.active) {
		fault_at(HOTPLUG_EVENT, "", callback(), "%s, the event runs no more", when);
		return false;
	}
	if (!(cpus & 1L << event.cpu)) {
		fault_at(HOTPLUG_CPUMASK, "", callback(),
			 "%s, the event runs on CPU %d, which cpumask does not name", when,
			 event.cpu);
		return false;
	}
	check_irqs(when);
	count_of(fd);
	return true;
}

static bool turn(int fd, int cpu, bool online, const char *when)
{
	int other = 0, result;

	while (other == cpu || !cpu_is_online(other))
		other++;
	run_on(other);
	did("take CPU %d %s", cpu, online ? "online" : "offline");
	came_online = online;
	result = try_set_online(cpu, online);
	if (result)
		fault_at(HOTPLUG_REFUSED, "", callback(),
			 "the driver keeps a CPU from going %s: -%s", online ? "online" : "offline",
			 strerrorname_np(-result));
	return !result && check(fd, when);
}

/* Not if its cpumask has every CPU, or if it has none and leaves each event where that asks to be. */
static bool has_owner(void)
{
	int cpu = (pmu_owner() + 1) % CPUS, fd = try_open_cpu(attr_of(&pmu.usual), cpu, NO_GROUP);
	long cpus = pmu_cpus(&pmu.code);
	bool moves = fd < 0 || look_at(fd).cpu != cpu;

	close(fd);
	return cpus < 0 ? moves : cpus != (1L << CPUS) - 1;
}

static void follow(int fd)
{
	int first = look_at(fd).cpu, second, other = (first + 2) % CPUS;

	if (!check(fd, "after probe") ||
	    !turn(fd, other, false, "after another CPU goes offline") ||
	    !turn(fd, other, true, "after another CPU comes back") ||
	    !turn(fd, first, false, "after the owning CPU goes offline"))
		return;
	second = look_at(fd).cpu;
	if (turn(fd, second, false, "after the next owner goes offline too") &&
	    turn(fd, first, true, "after the first owner comes back"))
		turn(fd, second, true, "after both owners come back");
}

static void hotplug_pmu(void)
{
	int fd;

	if (!trial(callback(), "take CPUs offline and online under an open event"))
		return;
	if (!has_owner()) {
		not_applicable("its events run on any CPU");
		return;
	}
	fd = start_usual();
	came_online = false;
	follow(fd);
	close(fd);
	for (int cpu = 0; cpu < CPUS; cpu++)
		if (!cpu_is_online(cpu))
			go_on_in_new_guest();
}

void scenario_hotplug(void)
{
	each_pmu(hotplug_pmu);
}
