// SPDX-License-Identifier: GPL-2.0-only
/*
 * The guest's first process. It runs the scenarios that the kernel's command line
 * names, as scenarios=NAME,NAME, reports them as TAP, and reboots.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/reboot.h>
#include <sys/wait.h>

#include "guest.h"

/* A bad page, an oops, a warning and a soft lockup. */
#define TAINT_OF_A_SPLAT (1 << 5 | 1 << 7 | 1 << 9 | 1 << 14)

struct guest_scenario {
	const char *name;
	void (*run)(void);
	unsigned int traits;
};

#define ENTRY(name, function, machine, traits, ...) { name, function, traits },
static const struct guest_scenario scenarios[] = { SCENARIOS(ENTRY) };

static const struct guest_scenario *find(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(scenarios); i++)
		if (strcmp(scenarios[i].name, name) == 0)
			return &scenarios[i];
	return NULL;
}

static void clean_up(void)
{
	kill(-1, SIGKILL);
	while (wait(NULL) > 0)
		continue;
	for (int cpu = 1; cpu < CPUS; cpu++)
		try_set_online(cpu, true);
}

/* Returns whether a scenario has stopped itself, to hold its events through the shutdown. */
static bool run(const char *name, unsigned int number)
{
	const struct guest_scenario *scenario = find(name);
	int status = 0;
	bool holds;
	pid_t pid;

	note("run %s", name);
	pid = (pid_t)must(fork(), "fork");
	if (pid == 0) {
		require(scenario, "the guest has no such scenario; reinstall perfvet");
		run_on(0);
		scenario->run();
		exit(EXIT_SUCCESS);
	}
	must(waitpid(pid, &status, WUNTRACED), "waitpid");
	holds = WIFSTOPPED(status) && scenario && scenario->traits & SHUTS_DOWN;
	if (WIFSIGNALED(status))
		note("failed: killed by SIG%s", sigabbrev_np(WTERMSIG(status)));
	if (!holds)
		clean_up();
	tap_line("%s %u %s", holds || status == 0 ? "ok" : "not ok", number, name);
	return holds;
}

/* The taint gives away a report in a form that perfvet does not know. */
static void report_taint(void)
{
	const char *path = "/proc/sys/kernel/tainted";
	uint64_t taint = access(path, R_OK) == 0 ? read_number(path) & TAINT_OF_A_SPLAT : 0;

	if (taint)
		note("tainted %" PRIu64, taint);
}

int main(void)
{
	char *list = getenv("scenarios");
	const char *names[COUNT_OF(scenarios)], *name;
	unsigned int count = 0;
	bool holds = false;

	/* Anywhere else it would kill every process, unplug CPUs and reboot. */
	if (getpid() != 1 || !list) {
		fputs("This is the init of perfvet's guest; 'perfvet boot' runs it.\n", stderr);
		return EXIT_FAILURE;
	}
	mount_all();
	tap_open();
	while (count < COUNT_OF(names) && (name = strsep(&list, ",")))
		names[count++] = name;
	tap_line("TAP version 13");
	tap_line("1..%u", count);
	for (unsigned int i = 0; i < count; i++)
		holds = run(names[i], i + 1);
	report_taint();
	note("shutdown");
	/* This returns unless the scenario has loaded something. */
	if (holds)
		reboot(RB_KEXEC);
	return (int)must(reboot(RB_AUTOBOOT), "reboot");
}
