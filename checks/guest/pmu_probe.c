// SPDX-License-Identifier: GPL-2.0-only
#include "pmu_probe.h"

#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "pmu_sysfs.h"

/* Types are handed out from the bottom. */
#define UNREGISTERED_TYPE 0x7fff0000

enum trial { PLAIN, SAMPLING, EXCLUDE, TASK, CONFIG, TRIALS };

static const struct {
	const char *name, *event;
} trials[TRIALS] = {
	[PLAIN] = { "plain", "a counting event" },
	[SAMPLING] = { "sampling", "a sampling event" },
	[EXCLUDE] = { "exclude", "an event with exclude bits" },
	[TASK] = { "task", "a task event" },
	[CONFIG] = { "config", "a bad config" },
};

struct subject {
	const char *name;
	struct perf_event_attr attr; /* one that the PMU accepts, if any was found */
	int cpu;
	bool registered;
	bool shared; /* its type is a fixed one, or another PMU's as well */
	bool unknown_config; /* with .attr, it answers ENOENT already */
};

int probe_try_event(const struct perf_event_attr *attr, pid_t pid, int cpu)
{
	/* The kernel writes to it if it dislikes the size. */
	struct perf_event_attr copy = *attr;
	long fd = syscall(SYS_perf_event_open, &copy, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);

	if (fd < 0)
		return errno;
	close((int)fd);
	return 0;
}

static bool is_denial(int error)
{
	return error == EACCES || error == EPERM;
}

static int attempt(const struct probe *probe, const struct subject *subject, enum trial trial)
{
	struct perf_event_attr attr = subject->attr;

	if (trial == SAMPLING)
		attr.sample_period = 1 << 20;
	if (trial == EXCLUDE)
		attr.exclude_kernel = attr.exclude_hv = 1;
	if (trial == CONFIG)
		attr.config = ~0ULL;
	return trial == TASK ? probe->try_event(&attr, 0, -1) :
			       probe->try_event(&attr, -1, subject->cpu);
}

static enum probe_verdict judge(const struct subject *subject, enum trial trial, int error)
{
	if (is_denial(error))
		return PROBE_DENIED;
	/* No PMU was asked. */
	if (error == ENOSYS || error == EMFILE || error == ENFILE || error == ENOMEM)
		return PROBE_UNKNOWN;
	if (!subject->registered)
		return error == ENOENT ? PROBE_KEPT : PROBE_BROKEN;
	if (error != ENOENT)
		return PROBE_KEPT;
	return subject->shared && (trial == CONFIG || subject->unknown_config) ? PROBE_EXCUSED :
										 PROBE_BROKEN;
}

static void run_trial(const struct probe *probe, const struct subject *subject, enum trial trial)
{
	struct probe_answer answer = { .pmu = subject->name, .trial = trials[trial].name };
	const char *result;
	char text[NAME_MAX + 128];

	answer.error = attempt(probe, subject, trial);
	answer.verdict = judge(subject, trial, answer.error);
	result = answer.error ? strerrorname_np(answer.error) : "success";
	if (!result)
		result = "an errno that user space has no name for";
	if (subject->registered)
		snprintf(text, sizeof(text), "%s answers %s to %s of its own type", subject->name,
			 result, trials[trial].event);
	else
		snprintf(text, sizeof(text), "%s of a type that no PMU has gives %s%s",
			 trials[trial].event, result,
			 answer.verdict == PROBE_BROKEN ? ", not ENOENT" : "");
	answer.text = text;
	probe->report(probe->context, &answer);
}

static void run_trials(const struct probe *probe, const struct subject *subject)
{
	for (enum trial trial = PLAIN; trial < TRIALS; trial++)
		run_trial(probe, subject, trial);
}

/* A driver may look at the config first, so the other trials need a good one to get past that. */
static void find_good_config(const struct probe *probe, const char *dir, struct subject *subject)
{
	struct listing events = listing_of(dir, "events");
	int error = attempt(probe, subject, PLAIN);

	for (int i = 0; i < events.n && error && !is_denial(error); i++) {
		struct subject other = *subject;

		if (pmu_encode(dir, events.at[i]->d_name, &other.attr) &&
		    attempt(probe, &other, PLAIN) == 0) {
			*subject = other;
			error = 0;
		}
	}
	subject->unknown_config = error == ENOENT;
	listing_free(&events);
}

static struct subject subject_of(const char *name, __u32 type)
{
	int cpu = sched_getcpu();

	return (struct subject){
		.name = name,
		.attr = { .type = type, .size = PERF_ATTR_SIZE_VER1, .disabled = 1 },
		.cpu = cpu < 0 ? 0 : cpu,
	};
}

static long type_of(const struct probe *probe, const char *name, char *dir)
{
	return snprintf(dir, PATH_MAX, "%s/%s", probe->sysfs, name) < PATH_MAX ?
		       pmu_number(dir, "type") :
		       -1;
}

static bool is_shared(const struct probe *probe, const struct listing *pmus, long type)
{
	char dir[PATH_MAX];
	int owners = 0;

	for (int i = 0; i < pmus->n; i++)
		owners += type_of(probe, pmus->at[i]->d_name, dir) == type;
	return type < PERF_TYPE_MAX || owners > 1;
}

static void probe_pmu(const struct probe *probe, const struct listing *pmus, const char *name)
{
	char dir[PATH_MAX];
	long type = type_of(probe, name, dir), cpu = pmu_number(dir, "cpumask");
	struct subject subject = subject_of(name, (__u32)type);

	if (type < 0) {
		probe->report(probe->context,
			      &(struct probe_answer){ name, trials[PLAIN].name, EIO, PROBE_UNKNOWN,
						      "its type cannot be read from sysfs" });
		return;
	}
	if (cpu < 0)
		cpu = pmu_number(dir, "cpus");
	if (cpu >= 0)
		subject.cpu = (int)cpu;
	subject.registered = true;
	subject.shared = is_shared(probe, pmus, type);
	find_good_config(probe, dir, &subject);
	run_trials(probe, &subject);
}

bool probe_pmus(const struct probe *probe)
{
	struct subject nobody = subject_of(PROBE_NO_PMU, UNREGISTERED_TYPE);
	struct listing pmus = listing_of(probe->sysfs, ".");

	if (pmus.n < 0)
		return false;
	for (int i = 0; i < pmus.n; i++)
		probe_pmu(probe, &pmus, pmus.at[i]->d_name);
	listing_free(&pmus);
	run_trials(probe, &nobody);
	return true;
}
