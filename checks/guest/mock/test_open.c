// SPDX-License-Identifier: GPL-2.0-only
/* What a user can ask of event_init. */
#include <string.h>

#include "guest/mock/bench.h"

/* Each value of a field up to this is tried, for a bound that is off by one. */
#define EVERY_VALUE 0xff
#define UNREGISTERED_TYPE 0x7fff0000

static uint64_t take_logged(void)
{
	uint64_t code = 0;

	mock_with(MOCK_LOGGED, &code);
	return code;
}

/* Gives a negative errno, 0 if it opens and does not run, or 1. */
static int try_once(struct perf_event_attr attr, pid_t pid, int cpu)
{
	int fd = try_open(attr, pid, cpu, NO_GROUP, 0), runs;

	if (fd < 0)
		return fd;
	enable(fd);
	runs = look_at(fd).active;
	if (runs)
		count_of(fd);
	close(fd);
	return runs;
}

/* @kind is the same for all requests that one test in the driver would answer. */
static int try_request(const char *kind, struct perf_event_attr attr, pid_t pid, int cpu)
{
	int answer = try_once(attr, pid, cpu);
	uint64_t logged = take_logged();

	/* A message that is printed once is no flood. */
	if (logged && try_once(attr, pid, cpu) == answer && (logged = take_logged()))
		fault_at(EVENT_LOGS, "", logged, "each request for %s writes to the kernel's log",
			 kind);
	if (answer == -ENOENT && attr.type == pmu.code.type)
		fault_at(ERRNO_OWNED, kind, pmu.code.event_init,
			 "event_init answers -ENOENT to %s of its own", kind);
	return answer;
}

static void open_listed(const struct named_event *event, int cpu)
{
	int answer;

	if (!trial(pmu.code.event_init, "open %s (%s)", event->name, event_text(event)))
		return;
	answer = try_request("an event of sysfs", attr_of(event), -1, cpu);
	if (answer < 0 && !event->incomplete)
		fault_at(EVENT_REFUSED, text_of(EVENT_KEY "%s", event->name), pmu.code.event_init,
			 "sysfs lists the event %s, and event_init refuses it with -%s",
			 event->name, strerrorname_np(-answer));
	else if (!answer)
		fault_at(EVENT_IDLE, text_of(EVENT_KEY "%s", event->name), pmu.code.add,
			 "the event %s of sysfs opens, and add refuses it on an idle PMU",
			 event->name);
}

static void open_unfit(int cpu)
{
	struct perf_event_attr usual = attr_of(&pmu.usual), attr = usual;
	const char *text = event_text(&pmu.usual);

	attr.exclude_kernel = attr.exclude_hv = 1;
	if (trial(pmu.code.event_init, "open %s with exclude_kernel", text))
		try_request("an event with exclude bits", attr, -1, cpu);
	if (trial(pmu.code.event_init, "open %s with a sample period", event_text(&pmu.usual)))
		try_request("a sampling event", sampled(usual, 1000000), -1, cpu);
	if (trial(pmu.code.event_init, "open %s on a task", event_text(&pmu.usual)) &&
	    try_request("a task event", usual, 0, -1) >= 0 && pmu_cpus(&pmu.code) >= 0)
		fault_at(EVENT_TASK, "", pmu.code.registered_at,
			 "a PMU that one CPU serves for all accepts an event of a task");
	attr = usual;
	attr.type = UNREGISTERED_TYPE;
	if (trial(pmu.code.event_init,
		  "open an event of a type that no PMU has, with that config")) {
		int answer = try_request("another PMU's event", attr, -1, cpu);

		if (answer != -ENOENT)
			fault_at(ERRNO_FOREIGN, "", pmu.code.event_init,
				 "event_init answers another PMU's event with %s, not -ENOENT",
				 answer < 0 ? text_of("-%s", strerrorname_np(-answer)) : "success");
	}
}

static void open_elsewhere(void)
{
	long cpus = pmu_cpus(&pmu.code);
	int cpu = __builtin_ctzl(~(unsigned long)cpus | 1UL << CPUS), fd;

	if (cpu == CPUS || pmu.code.scoped ||
	    !trial(pmu.code.event_init, "open %s on CPU %d", event_text(&pmu.usual), cpu))
		return;
	fd = try_open_cpu(attr_of(&pmu.usual), cpu, NO_GROUP);
	if (fd >= 0 && look_at(fd).cpu == cpu)
		fault_at(EVENT_CPU, "", pmu.code.event_init,
			 "an event stays on a CPU that is not in the PMU's cpumask");
	close(fd);
}

/* False once something is wrong, as further values would only say it again. */
static bool open_wild(const struct named_event *event, const char *field, int cpu)
{
	int answer;

	did("open %s", event_text(event));
	answer = try_request("a bad config", attr_of(event), -1, cpu);
	if (answer)
		return answer != -ENOENT;
	fault_at(EVENT_IDLE, "", pmu.code.add,
		 "an event with a wild %s opens, and add refuses it on an idle PMU", field);
	/* It may have kept a counter for that event. */
	go_on_in_new_guest();
}

/* Each small value, then each power of two and the value before it. */
static uint64_t next_value(uint64_t value, uint64_t limit)
{
	uint64_t small = job.brief ? 32 : limit <= EVERY_VALUE ? EVERY_VALUE : 64;

	if (value < small || !(value & (value + 1)))
		return value + 1;
	return value * 2 - 1;
}

static void open_field(const struct sysfs_field *field, int cpu)
{
	uint64_t limit = ~0ULL >> (64 - __builtin_popcountll(field->mask));

	if (!trial(pmu.code.event_init, "open %s with other values of the field %s", pmu.usual.name,
		   field->name))
		return;
	for (uint64_t value = 0;; value = next_value(value, limit)) {
		struct named_event event = with_field(pmu.usual, field, value);

		if (!open_wild(&event, field->name, cpu) || value == limit)
			break;
	}
}

static void open_pmu(void)
{
	static const struct sysfs_field whole = { "config", 0, ~0ULL };
	int cpu = pmu_owner();

	mock_do(MOCK_SET_MODE, MOCK_QUIET);
	for (size_t i = 0; i < pmu.event_count; i++)
		open_listed(&pmu.events[i], cpu);
	next_block();
	open_unfit(cpu);
	open_elsewhere();
	for (size_t i = 0; i < pmu.field_count; i++) {
		next_block();
		open_field(&pmu.fields[i], cpu);
	}
	if (!pmu.field_count)
		open_field(&whole, cpu);
	next_block();
	for (size_t word = 0; word < CONFIG_WORDS; word++) {
		struct named_event event = pmu.usual;

		event.config[word] = ~0ULL;
		if (trial(pmu.code.event_init, "open an event with each bit of a config word set"))
			open_wild(&event, "config", cpu);
	}
	mock_do(MOCK_SET_MODE, 0);
}

void scenario_open(void)
{
	each_pmu(open_pmu);
}
