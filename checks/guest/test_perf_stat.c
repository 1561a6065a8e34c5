// SPDX-License-Identifier: GPL-2.0-only
/* The real perf tool, which knows nothing of keep_offline, on a CPU that comes and goes. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "event.h"

#if defined(__aarch64__)
#define EVENT "cycles"
#else
#define EVENT "cpu-clock"
#endif

/* The intervals in which a change falls may show either state. */
#define MAX_LAG 2
#define STEADY 2

static FILE *start_perf(void)
{
	int ends[2];

	must(pipe(ends), "pipe");
	if (must(fork(), "fork") == 0) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		setenv("LD_LIBRARY_PATH", "/lib", 1);
		must(execl("/bin/perf", "perf", "stat", "-I", "200", "-C", "1", "-e", EVENT, NULL),
		     "starting perf");
	}
	close(ends[1]);
	return fdopen(ends[0], "r");
}

/* An interval reads "TIME COUNT EVENT ..." or "TIME <not counted> EVENT". */
static bool next_interval_counts(FILE *perf)
{
	char line[256], *count;

	do {
		require(fgets(line, sizeof(line), perf), "perf has ended");
		line[strcspn(line, "\n")] = '\0';
		note("perf: %s", line);
	} while (strtod(line, &count) <= 0 || !strstr(line, EVENT));
	if (strstr(count, "<not counted>"))
		return false;
	require(strtod(count, NULL) > 0, "perf shows neither a count nor <not counted>");
	return true;
}

static void require_intervals(FILE *perf, bool online)
{
	const char *wrong =
		online ? "<not counted> while CPU 1 is online" : "a count while CPU 1 is offline";

	for (int lag = 0; next_interval_counts(perf) != online; lag++)
		require(lag < MAX_LAG, "perf goes on showing %s", wrong);
	for (int i = 0; i < STEADY; i++)
		require(next_interval_counts(perf) == online, "perf shows %s", wrong);
}

void hotplug_perf_stat(void)
{
	FILE *perf;

	override(KEEP_OFFLINE_SYSCTL, "1");
	perf = start_perf();
	require(perf, "out of memory");
	require_intervals(perf, true);
	cpu_down(1);
	require_intervals(perf, false);
	cpu_up(1);
	require_intervals(perf, true);
	fclose(perf);
}
