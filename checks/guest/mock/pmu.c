// SPDX-License-Identifier: GPL-2.0-only
/* Reads a PMU's formats and events from sysfs, as the perf tool does, and opens them. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "guest/mock/bench.h"

/* The configs that are tried for a PMU that lists no event. */
#define BARE_CONFIGS 16

struct bench_pmu pmu;

/* "0-3,8" */
static uint64_t parse_ranges(const char *text)
{
	uint64_t mask = 0;

	for (char *end; *text >= '0' && *text <= '9'; text = end + (*end == ',')) {
		unsigned long low = strtoul(text, &end, 10);
		unsigned long high = *end == '-' ? strtoul(end + 1, &end, 10) : low;

		for (; low <= high && low < 64; low++)
			mask |= 1ULL << low;
	}
	return mask;
}

long pmu_cpus(const struct mock_pmu *code)
{
	const char *path = text_of(PMUS "/%s/cpumask", code->name);

	return access(path, R_OK) == 0 ? (long)parse_ranges(read_text(path)) : -1;
}

int pmu_owner(void)
{
	long cpus = pmu_cpus(&pmu.code);

	return cpus > 0 ? __builtin_ctzl((unsigned long)cpus) : PROBE_CPU;
}

/* "config1:0-3,8" */
static void add_field(const char *name, const char *text)
{
	struct sysfs_field *field = &pmu.fields[pmu.field_count];
	const char *bits = strchr(text, ':');

	if (!bits || pmu.field_count == MAX_FIELDS)
		return;
	snprintf(field->name, sizeof(field->name), "%s", name);
	field->word = bits[-1] == 'g' ? 0 : (unsigned int)(bits[-1] - '0');
	field->mask = parse_ranges(bits + 1);
	pmu.field_count += field->word < CONFIG_WORDS && field->mask;
}

struct named_event with_field(struct named_event event, const struct sysfs_field *field,
			      uint64_t value)
{
	event.config[field->word] &= ~field->mask;
	for (uint64_t rest = field->mask; rest; rest &= rest - 1, value >>= 1)
		event.config[field->word] |= value & 1 ? rest & -rest : 0;
	return event;
}

static bool set_term(struct named_event *event, const char *name, uint64_t value)
{
	static const char *const words[CONFIG_WORDS] = { "config", "config1", "config2" };

	for (size_t i = 0; i < pmu.field_count; i++) {
		if (strcmp(pmu.fields[i].name, name) == 0) {
			*event = with_field(*event, &pmu.fields[i], value);
			return true;
		}
	}
	for (size_t i = 0; i < CONFIG_WORDS; i++) {
		if (strcmp(words[i], name) == 0) {
			event->config[i] |= value;
			return true;
		}
	}
	return false;
}

/* "event=0x11,edge,node=?" */
static void add_event(const char *name, const char *text)
{
	struct named_event *event = &pmu.events[pmu.event_count];
	char terms[512], *rest = terms;

	if (strchr(name, '.') || pmu.event_count == MAX_EVENTS)
		return;
	*event = (struct named_event){ 0 };
	snprintf(event->name, sizeof(event->name), "%s", name);
	snprintf(terms, sizeof(terms), "%s", text);
	for (size_t i = 0; i < COUNT_OF(job.terms) && job.terms[i].name[0]; i++)
		set_term(event, job.terms[i].name, job.terms[i].value);
	for (char *value; (value = strsep(&rest, ",\n"));) {
		const char *term = strsep(&value, "=");

		term += strspn(term, " ");
		if (*term && ((value && *value == '?') ||
			      !set_term(event, term, value ? strtoull(value, NULL, 0) : 1)))
			event->incomplete = true;
	}
	pmu.event_count++;
}

static void read_folder(const char *folder, void (*add)(const char *name, const char *text))
{
	struct dirent **entries = NULL;
	int count =
		scandir(text_of(PMUS "/%s/%s", pmu.code.name, folder), &entries, NULL, alphasort);

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		/* The mock takes a long silence for a hang. */
		mock_do(MOCK_TRACE, 0);
		if (*name != '.')
			add(name,
			    read_text(text_of(PMUS "/%s/%s/%s", pmu.code.name, folder, name)));
		free(entries[i]);
	}
	free(entries);
}

const char *event_text(const struct named_event *event)
{
	const uint64_t *config = event->config;

	return text_of("%s/config=%#" PRIx64 "%s%s/", pmu.code.name, config[0],
		       config[1] ? text_of(",config1=%#" PRIx64, config[1]) : "",
		       config[2] ? text_of(",config2=%#" PRIx64, config[2]) : "");
}

struct perf_event_attr attr_of(const struct named_event *event)
{
	struct perf_event_attr attr = pinned(event_of(pmu.code.type, event->config[0]));

	attr.config1 = event->config[1];
	attr.config2 = event->config[2];
	attr.disabled = pmu.opens_disabled;
	return attr;
}

static int owner;

int try_member(const struct named_event *event, int leader)
{
	struct perf_event_attr attr = attr_of(event);
	int fd;

	attr.pinned = leader == NO_GROUP;
	fd = try_open_cpu(attr, owner, leader);
	if (fd >= 0 && attr.disabled)
		enable(fd);
	return fd;
}

int try_start(const struct named_event *event)
{
	return try_member(event, NO_GROUP);
}

int start_usual(void)
{
	int fd;

	owner = pmu_owner();
	did("open %s on CPU %d", event_text(&pmu.usual), owner);
	fd = try_start(&pmu.usual);
	require(fd >= 0, "an event that has opened before gives %s", strerrorname_np(-fd));
	return fd;
}

struct mock_event look_at(int fd)
{
	struct mock_event event = { .fd = fd };

	must(mock_with(MOCK_EVENT, &event), "looking at an event");
	return event;
}

size_t fill_counters(const struct named_event *event, int fds[MAX_COUNTERS])
{
	size_t count = 0;

	while (count < MAX_COUNTERS && (fds[count] = try_start(event)) >= 0) {
		if (!look_at(fds[count]).active) {
			close(fds[count]);
			break;
		}
		count++;
	}
	return count;
}

void close_all(const int *fds, size_t count)
{
	while (count)
		close(fds[--count]);
}

static bool try_as_usual(const struct named_event *event)
{
	bool runs = false;

	for (int disabled = 0; !runs && disabled < 2; disabled++) {
		int fd;

		pmu.opens_disabled = disabled;
		fd = try_start(event);
		runs = fd >= 0 && look_at(fd).active;
		close(fd);
	}
	pmu.usual = *event;
	return runs;
}

/* Cycles often have a counter of their own, which would show little of the others. */
static bool choose_usual(void)
{
	for (int cycles = 0; cycles < 2; cycles++)
		for (size_t i = 0; i < pmu.event_count; i++)
			if ((cycles || !(strcasestr(pmu.events[i].name, "cycle") ||
					 strcasestr(pmu.events[i].name, "clk") ||
					 strcasestr(pmu.events[i].name, "clock"))) &&
			    try_as_usual(&pmu.events[i]))
				return true;
	for (uint64_t config = 1; config <= BARE_CONFIGS; config++)
		if (try_as_usual(&(struct named_event){ "an event", { config % BARE_CONFIGS } }))
			return true;
	return false;
}

static void take_pmu(const struct mock_pmu *code)
{
	if (memcmp(&pmu.code, code, sizeof(*code)) != 0) {
		pmu.code = *code;
		pmu.field_count = pmu.event_count = pmu.kind_count = 0;
		tap_line("probe-event %s", symbol_of(code->event_init));
		did("read the files of %s in sysfs, and open one of its events", code->name);
		read_folder("format", add_field);
		read_folder("events", add_event);
		owner = pmu_owner();
		mock_do(MOCK_SET_MODE, MOCK_GUESSES);
		if (!choose_usual()) {
			tap_line("unprobed no event of %s opens and runs", code->name);
			exit(EXIT_SUCCESS);
		}
		mock_do(MOCK_SET_MODE, 0);
		tap_line("probed");
	}
	owner = pmu_owner();
	run_on(owner);
}

void use_first_pmu(void (*work)(void))
{
	need_probed();
	take_pmu(&state.pmus[0]);
	work();
}

void each_pmu(void (*work)(void))
{
	struct mock_pmu pmus[MOCK_PMUS];

	need_probed();
	memcpy(pmus, state.pmus, sizeof(pmus));
	for (size_t i = 0; i < MOCK_PMUS && pmus[i].name[0]; i++) {
		bool seen = false;

		for (size_t j = 0; j < i; j++)
			seen |= pmus[j].attributes == pmus[i].attributes &&
				pmus[j].read == pmus[i].read;
		if (seen)
			continue;
		take_pmu(&pmus[i]);
		work();
		next_block();
	}
}

void each_kind_of_event(void (*work)(const struct named_event *event))
{
	int indexes[MAX_KINDS] = { 0 };
	bool wanted = !pmu.kind_count;

	if (!trial(pmu.code.event_init, "open each event of sysfs, to see which counter it gets") &&
	    trial_was_fatal()) {
		pmu.kinds[0] = pmu.usual;
		pmu.kind_count = 1;
		wanted = false;
	}
	for (size_t i = 0; wanted && i <= pmu.event_count && pmu.kind_count < MAX_KINDS; i++) {
		const struct named_event *event = i ? &pmu.events[i - 1] : &pmu.usual;
		int fd = try_start(event);
		struct mock_event seen = fd >= 0 ? look_at(fd) : (struct mock_event){ 0 };

		close(fd);
		for (size_t j = 0; j < pmu.kind_count; j++)
			seen.active &= indexes[j] != seen.index;
		if (seen.active) {
			indexes[pmu.kind_count] = seen.index;
			pmu.kinds[pmu.kind_count++] = *event;
		}
	}
	for (size_t i = 0; i < pmu.kind_count; i++)
		work(&pmu.kinds[i]);
}
