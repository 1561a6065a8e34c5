/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What a scenario has to work with. Each runs in a process of its own, on CPU 0
 * of four, and passes by returning. Every helper here fails the scenario rather
 * than return an error, unless its name starts with "try".
 *
 * The guest's clock mostly counts instructions, so that sleeping is free and the
 * host's load does not show. A stock scenario must pass on the host's clock too:
 * wait for what must happen, and sleep only to show that something does not.
 */
#ifndef PERFVET_GUEST_GUEST_H
#define PERFVET_GUEST_GUEST_H

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>
#include <unistd.h>

#include "scenarios.h"

#define DECLARE(name, function, ...) void function(void);
SCENARIOS(DECLARE)
#undef DECLARE

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define FORMAT(string, first) __attribute__((format(printf, string, first)))

#define CPUS 4
#define MS 1000000ULL /* in nanoseconds, as all times are */
#define TRACING "/sys/kernel/tracing"
#define PMUS "/sys/bus/event_source/devices"

/* tap.c: the console */

void tap_open(void);
void tap_line(const char *format, ...) FORMAT(1, 2);
#define note(...) tap_line("# " __VA_ARGS__)
/* Names what the scenario is at, for the message of a later failure. */
void step(const char *format, ...) FORMAT(1, 2);
_Noreturn void fail(const char *format, ...) FORMAT(1, 2);
#define require(condition, ...) ((condition) ? (void)0 : fail(__VA_ARGS__))
/* For a call that sets errno. Returns @result. */
long must(long result, const char *what);
/* @result is that of a "try" helper: a negative errno, or success. */
void require_errno(long result, int wanted, const char *what);

/* system.c: time, files and CPUs */

void mount_all(void);
uint64_t now(void);
void nap(uint64_t time);

/* Naps, a little longer after each try. Returns false after some ten seconds of that. */
bool patient(unsigned int tries);
#define await(condition, ...)                               \
	for (unsigned int tries = 1; !(condition); tries++) \
	require(patient(tries), __VA_ARGS__)

/* These two return one of a few static buffers. A file loses its last newline. */
const char *text_of(const char *format, ...) FORMAT(1, 2);
const char *read_text(const char *path);
uint64_t read_number(const char *path);
int try_write(const char *path, const char *text);
void write_text(const char *path, const char *text);
/* Writes a setting for as long as the scenario runs. */
void override(const char *path, const char *text);

bool cpu_is_online(int cpu);
int try_set_online(int cpu, bool online);
void cpu_down(int cpu);
void cpu_up(int cpu);
/* The number of the hotplug state @name, as text. */
const char *hotplug_state(const char *name);
void run_on(int cpu);
pid_t find_thread(const char *name);

/* work.c: things to count */

#define WORK_FAULTS 4

extern volatile uint64_t watched;

/* Takes one page fault, and returns its address. */
uint64_t fault(void);
void *fresh_page(void);
/* A little of all: CPU time, page faults, getppid(), writes to @watched and a sleep. */
void work(void);
/* The same on @cpu, coming back to CPU 0. */
void work_on(int cpu);

/* A child process that does work_on() when it is told to. */
struct worker_task {
	pid_t pid;
	int orders, answers;
};

struct worker_task worker_start(void);
void worker_work_on(const struct worker_task *worker, int cpu);
void worker_stop(const struct worker_task *worker);
/* Waits for a child, which must exit with 0. */
void join(pid_t pid);

#endif
