/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a scenario on a mock device has to work with. A scenario is a row of trials. If one crashes
 * or spoils the guest, perfvet starts another at the next, so a trial relies on none before it.
 *
 * The lines that tell perfvet of all this are described in stages/boot/mock/transcript.h.
 */
#ifndef PERFVET_GUEST_MOCK_BENCH_H
#define PERFVET_GUEST_MOCK_BENCH_H

#include "guest/event.h"
#include "guest/mock/checks.h"
#include "guest/module/abi.h"

#define DECLARE(name, ...) void scenario_##name(void);
MOCK_SCENARIOS(DECLARE)
#undef DECLARE

/* A driver that takes the CPU of its probe as the owner then differs from the interrupt's. */
#define PROBE_CPU 1

/* init.c: trials, and what they show */

extern struct mock_job job;
extern struct mock_state state;

/* False if an earlier guest has run this one. A report that shows no driver code is put at @code. */
bool trial(uint64_t code, const char *format, ...) FORMAT(2, 3);
/* Whether the trial that was just declined has ended the last guest. */
bool trial_was_fatal(void);
/* The next trial starts a TRIAL_BLOCK, however many there were in this one. */
void next_block(void);
#define did(...) tap_line("step " __VA_ARGS__)
/* @key tells two faults of one check apart, and may be "". */
void fault_at(enum mock_check check, const char *key, uint64_t code, const char *format, ...)
	FORMAT(4, 5);
/* The same for what hardware that is more than RAM could explain. It becomes a note. */
void doubt_at(enum mock_check check, uint64_t code, const char *format, ...) FORMAT(3, 4);
#define not_applicable(...) tap_line("skip " __VA_ARGS__)
#define unchecked(...) tap_line("gap " __VA_ARGS__)
/* While this is on, the driver is given what no hardware would, and may rightly WARN(). */
#define tolerate_warnings(on) tap_line("tolerate %d", on)
/* Ends this guest. Another starts at this trial, or at the next. */
_Noreturn void repeat_in_new_guest(void);
_Noreturn void go_on_in_new_guest(void);

/* device.c: the mock, and the driver's modules */

long mock_do(enum mock_command command, unsigned long argument);
#define mock_with(command, pointer) mock_do(command, (unsigned long)(pointer))
void mock_open(void);
/* A file that perfvet has given to QEMU. Gives its size, or a negative errno. */
long mock_fetch(const char *name, void *data, size_t size);
void refresh_state(void);
const char *symbol_of(uint64_t code);

bool driver_is_loaded(void);
/* Loads the modules that are missing; 0 or a negative errno. The last one's @nth call fails. */
int driver_load(unsigned int nth);
/* 0 or a negative errno. */
int driver_unload(void);
/* Whether a PMU is registered afterwards. */
bool device_probe(void);
bool device_is_probed(void);
/* These end the guest if the driver cannot be brought there. */
void need_loaded(void);
void need_probed(void);
void need_unprobed(void);

/* pmu.c: a PMU as sysfs shows it, and its events */

#define CONFIG_WORDS 3
#define MAX_FIELDS 32
#define MAX_EVENTS 1024
#define MAX_KINDS 4
/* A PMU that runs so many at once has no limit. */
#define MAX_COUNTERS 40

struct sysfs_field {
	char name[MOCK_NAME_SIZE];
	unsigned int word;
	uint64_t mask;
};

struct named_event {
	char name[MOCK_NAME_SIZE];
	uint64_t config[CONFIG_WORDS];
	bool incomplete; /* the user must give a term, or sysfs has one that is no field */
};

struct bench_pmu {
	struct mock_pmu code;
	struct sysfs_field fields[MAX_FIELDS];
	struct named_event events[MAX_EVENTS];
	size_t field_count, event_count;
	struct named_event usual; /* one that opens and runs */
	struct named_event kinds[MAX_KINDS]; /* that, and one for each fixed counter */
	size_t kind_count;
	bool opens_disabled; /* it refuses an event that is enabled from the start */
};

extern struct bench_pmu pmu;

/* Runs @work with each different PMU of the device as @pmu. */
void each_pmu(void (*work)(void));
/* The same for the first alone, within a trial. */
void use_first_pmu(void (*work)(void));
/* Runs @work for the usual event, and for some that get another counter on an idle PMU. */
void each_kind_of_event(void (*work)(const struct named_event *event));
/* The CPUs of its cpumask file, a bit for each; -1 if it has none. */
long pmu_cpus(const struct mock_pmu *code);
int pmu_owner(void);
struct named_event with_field(struct named_event event, const struct sysfs_field *field,
			      uint64_t value);
/* As for "perf stat -e". */
const char *event_text(const struct named_event *event);
/* Pinned, so that one without a counter stops for good, and is not rotated in. */
struct perf_event_attr attr_of(const struct named_event *event);
/* Opens and enables it. These give a negative errno if it is refused. */
int try_start(const struct named_event *event);
int try_member(const struct named_event *event, int leader);
int start_usual(void);
struct mock_event look_at(int fd);
/* Opens @event until one does not run. Gives the number of those that do, which stay open. */
size_t fill_counters(const struct named_event *event, int fds[MAX_COUNTERS]);
void close_all(const int *fds, size_t count);

/* counter.c: the registers behind an event */

struct bench_counter {
	int fd;
	uint32_t address; /* 0 if no register moves the count */
	unsigned int size;
	uint64_t scale; /* of the count to the register */
	bool reads_nothing;
	bool backwards; /* the count falls as a register rises */
	bool divided; /* only a large step of a register moves the count */
	bool composite; /* another register moves the count too */
	bool selected; /* a read of the event writes a register first */
	bool acknowledged; /* and afterwards, which may clear the counter */
	bool rewritten; /* it writes the counter itself */
};

uint64_t count_of(int fd);
const struct mock_trace *take_trace(void);
bool trace_has(const struct mock_trace *trace, uint32_t address, bool write);
bool trace_writes(const struct mock_trace *trace);
/* Whether @trace writes some register with a value that @other does not. */
bool writes_more(const struct mock_trace *trace, const struct mock_trace *other);
struct bench_counter counter_find(int fd);
uint64_t counter_get(const struct bench_counter *counter);
void counter_set(const struct bench_counter *counter, uint64_t value);
void counter_add(const struct bench_counter *counter, uint64_t delta);
/* By how much the count has moved since *@last, which it updates. */
int64_t counter_moved(const struct bench_counter *counter, uint64_t *last);

/* The first handler; 0 if no interrupt is requested. */
uint64_t irq_handler(void);
/* Whether an interrupt with @status makes the handler read the counter. */
bool overflow_reaches(const struct bench_counter *counter, uint64_t status);
/* Finds such a status, trying *@status first. It is 0 if the handler needs none. */
bool overflow_find(const struct bench_counter *counter, uint64_t *status);

#endif
