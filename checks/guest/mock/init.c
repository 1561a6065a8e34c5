// SPDX-License-Identifier: GPL-2.0-only
/*
 * The first process of a guest with mock devices. It loads the mock and waits, and perfvet saves
 * the guest. Each copy that is restored finds a job, runs it and reboots.
 */
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/reboot.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "guest/mock/bench.h"

#define ENTRY(name, ...) { #name, scenario_##name },
static const struct {
	const char *name;
	void (*run)(void);
} scenarios[] = { MOCK_SCENARIOS(ENTRY) };

#define NAME(id, name, ...) name,
static const char *const check_names[] = { MOCK_CHECKS(NAME) };

struct mock_job job;

static unsigned int trials;

#define FORMAT_INTO(text, format)                            \
	do {                                                 \
		va_list args;                                \
                                                             \
		va_start(args, format);                      \
		vsnprintf(text, sizeof(text), format, args); \
		va_end(args);                                \
	} while (0)

bool trial(uint64_t code, const char *format, ...)
{
	char text[256];

	if (++trials < job.first_trial)
		return false;
	FORMAT_INTO(text, format);
	tap_line("trial %u|%s|%s", trials, symbol_of(code), text);
	return true;
}

bool trial_was_fatal(void)
{
	return job.first_trial == trials + 1;
}

void next_block(void)
{
	trials += TRIAL_BLOCK - trials % TRIAL_BLOCK;
}

void fault_at(enum mock_check check, const char *key, uint64_t code, const char *format, ...)
{
	char text[320];

	FORMAT_INTO(text, format);
	tap_line("fault %s|%s|%s|%s", check_names[check], key, symbol_of(code), text);
}

void doubt_at(enum mock_check check, uint64_t code, const char *format, ...)
{
	char text[320];

	FORMAT_INTO(text, format);
	tap_line("doubt %s||%s|%s", check_names[check], symbol_of(code), text);
}

void repeat_in_new_guest(void)
{
	tap_line("resume %u", trials);
	exit(EXIT_SUCCESS);
}

void go_on_in_new_guest(void)
{
	trials++;
	repeat_in_new_guest();
}

static void run_job(void)
{
	run_on(PROBE_CPU);
	must(mock_with(MOCK_SET_JOB, &job), "setting up the mock");
	for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
		if (!(job.scenarios & 1U << i))
			continue;
		tap_line("scenario %s", scenarios[i].name);
		trials = 0;
		scenarios[i].run();
		tap_line("done");
		job.first_trial = 0;
	}
}

int main(void)
{
	pid_t child;

	if (getpid() != 1) {
		fputs("This is the init of perfvet's guest; 'perfvet mock' runs it.\n", stderr);
		return EXIT_FAILURE;
	}
	mount_all();
	tap_open();
	must(syscall(SYS_finit_module, open("/" MOCK_MODULE ".ko", O_RDONLY), "", 0), MOCK_MODULE);
	mock_open();
	tap_line("ready");
	while (mock_fetch("job", &job, sizeof(job)) != sizeof(job))
		nap(10 * MS);
	child = (pid_t)must(fork(), "fork");
	if (!child) {
		run_job();
		exit(EXIT_SUCCESS);
	}
	waitpid(child, NULL, 0);
	tap_line("end");
	return (int)must(reboot(RB_AUTOBOOT), "reboot");
}
