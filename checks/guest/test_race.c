// SPDX-License-Identifier: GPL-2.0-only
/* CPU hotplug under stress: racing system calls, and operations that are rolled back. */
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include "event.h"

#define RACERS 2
#define SLOTS 8
/* After so many cycles, the racers check that each event that they hold still counts. */
#define HEAT_CYCLES 10

/* An odd slot holds a sibling of the event before it, if there was one at the time. */
struct race_slot {
	int fd;
	struct reading last;
};

struct race_state {
	atomic_bool finished;
	atomic_ulong moves;
};

static struct perf_event_attr kinds[4];

static void slot_open(struct race_slot *slots, size_t index, unsigned int choice)
{
	int leader = index % 2 ? slots[index - 1].fd : NO_GROUP;
	struct perf_event_attr attr = kept(kinds[choice % COUNT_OF(kinds)]);

	attr.disabled = choice / COUNT_OF(kinds) % 2;
	slots[index] = (struct race_slot){ .fd = open_cpu(attr, 1, leader) };
}

static void slot_read(struct race_slot *slot)
{
	struct reading reading = read_event(slot->fd);

	reading_since(reading, slot->last);
	slot->last = reading;
}

static void open_plain(void)
{
	int fd = try_open_cpu(cpu_clock(), 1, NO_GROUP);

	if (fd < 0)
		require_errno(fd, ENODEV, "a plain event");
	else
		close(fd);
}

static void move(struct race_slot *slots, unsigned int *seed)
{
	size_t index = (size_t)rand_r(seed) % SLOTS;
	struct race_slot *slot = &slots[index];

	if (slot->fd < 0) {
		slot_open(slots, index, (unsigned int)rand_r(seed));
		return;
	}
	slot_read(slot);
	switch (rand_r(seed) % 8) {
	case 0:
		close(slot->fd);
		slot->fd = -1;
		break;
	case 1:
	case 2:
		disable(slot->fd);
		break;
	case 3:
		open_plain();
		break;
	default:
		enable(slot->fd);
	}
}

static void restart(int fd)
{
	if (fd >= 0) {
		disable(fd);
		enable(fd);
	}
}

/*
 * A leader must count as it is. Even without hotplug, the core leaves a sibling
 * waiting for its group to be scheduled again if it joins a running leader of another
 * software PMU, or outlives a disabled one.
 */
static void require_all_counting(const struct race_slot *slots)
{
	for (size_t i = 0; i < SLOTS; i += 2) {
		if (slots[i].fd < 0)
			continue;
		enable(slots[i].fd);
		require_counting(slots[i].fd, 1, "a leader that was opened in the race");
	}
	for (size_t i = 1; i < SLOTS; i += 2) {
		if (slots[i].fd < 0)
			continue;
		restart(slots[i].fd);
		restart(slots[i - 1].fd);
		require_counting(slots[i].fd, 1, "a sibling that was opened in the race");
	}
}

static _Noreturn void race(struct race_state *state, int cpu, unsigned int seed)
{
	struct race_slot slots[SLOTS];

	step("the racer on CPU %d", cpu);
	run_on(cpu);
	for (size_t i = 0; i < SLOTS; i++)
		slots[i].fd = -1;
	while (!state->finished) {
		move(slots, &seed);
		state->moves++;
		/* QEMU turns to another CPU when a timer fires, so this varies the interleaving. */
		nap((uint64_t)rand_r(&seed) % MS);
	}
	require_all_counting(slots);
	_exit(0);
}

static void await_moves(struct race_state *state)
{
	unsigned long before = state->moves;

	await(state->moves > before, "the racers have stopped");
}

static void run_heat(struct race_state *state, struct race_slot *steady, unsigned int done)
{
	pid_t racers[RACERS];

	state->finished = false;
	/* QEMU favours the lower CPUs, so one racer cuts into hotplug and one is cut into. */
	for (int i = 0; i < RACERS; i++) {
		racers[i] = (pid_t)must(fork(), "fork");
		if (racers[i] == 0)
			race(state, 2 * i, done + (unsigned int)i);
	}
	for (unsigned int cycle = done + 1; cycle <= done + HEAT_CYCLES; cycle++) {
		step("cycle %u", cycle);
		require(waitpid(-1, NULL, WNOHANG) == 0, "a racer has failed");
		await_moves(state);
		cpu_down(1);
		slot_read(steady);
		cpu_up(1);
		await(read_event(steady->fd).count > steady->last.count,
		      "an event does not resume");
		slot_read(steady);
	}
	state->finished = true;
	for (int i = 0; i < RACERS; i++)
		join(racers[i]);
}

void hotplug_race(void)
{
	struct race_state *state = mmap(NULL, sizeof(*state), PROT_READ | PROT_WRITE,
					MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct race_slot steady = { .fd = open_cpu(kept(cpu_clock()), 1, NO_GROUP) };
	const char *setting = getenv("cycles");
	unsigned long wanted = setting ? strtoul(setting, NULL, 10) : 0;
	bool has_cycles = try_open_cpu(disabled(cycles()), 0, NO_GROUP) >= 0;

	require(state != MAP_FAILED && wanted, "no memory, or no cycles= on the command line");
	kinds[0] = cpu_clock();
	kinds[1] = context_switches();
	kinds[2] = page_faults();
	/* Only one, since a group cannot span two hardware PMUs. */
	kinds[3] = has_cycles ? cycles() : pmu_event("test_pmu", ON_ANY_CPU);
	run_on(CPUS - 1);
	for (unsigned int done = 0; done < wanted; done += HEAT_CYCLES) {
		run_heat(state, &steady, done);
		note("%u cycles raced %lu calls", done + HEAT_CYCLES, (unsigned long)state->moves);
	}
}

void hotplug_rollback(void)
{
	/* Each state lies beyond one of perf's, in the direction of travel. */
	static const struct {
		bool up;
		const char *state;
	} failures[] = {
		{ false, "smpboot/threads:online" },
		{ true, "workqueue:prepare" },
		{ true, "workqueue:online" },
	};
	int clock = open_cpu(kept(cpu_clock()), 1, NO_GROUP);
	int faults = open_cpu(kept(page_faults()), 1, NO_GROUP);

	for (size_t i = 0; i < COUNT_OF(failures); i++) {
		bool up = failures[i].up;

		step("going %s, and failing at %s", up ? "up" : "down", failures[i].state);
		if (up)
			cpu_down(1);
		write_text("/sys/devices/system/cpu/cpu1/hotplug/fail",
			   hotplug_state(failures[i].state));
		require(try_set_online(1, up) < 0 && cpu_is_online(1) != up, "it did not fail");
		if (up) {
			require_frozen(clock, 0, "cpu-clock");
			require_errno(try_open_cpu(cpu_clock(), 1, NO_GROUP), ENODEV,
				      "a plain event");
			cpu_up(1);
		}
		require_counting(clock, 1, "cpu-clock");
		require_counting(faults, 1, "page-faults");
	}
}
