// SPDX-License-Identifier: GPL-2.0-only
#include "pmu_probe.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Types are handed out from the bottom. */
#define UNREGISTERED_TYPE 0x7fff0000
#define LINE_SIZE 256

/* The sorted entries of a folder, but for hidden ones. */
struct dir_listing {
	struct dirent **at;
	int n; /* negative, with errno set, if it cannot be read */
};

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

static struct dir_listing listing_of(const char *dir, const char *name)
{
	struct dir_listing listing = { NULL, -1 };
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", dir, name) < (int)sizeof(path))
		listing.n = scandir(path, &listing.at, is_visible, alphasort);
	return listing;
}

static void listing_free(struct dir_listing *listing)
{
	for (int i = 0; i < listing->n; i++)
		free(listing->at[i]);
	free(listing->at);
}

static bool read_line(const char *dir, const char *folder, const char *name, char *line)
{
	char path[PATH_MAX];
	FILE *file = NULL;
	bool ok;

	if (snprintf(path, sizeof(path), "%s/%s/%s", dir, folder, name) < (int)sizeof(path))
		file = fopen(path, "re");
	if (!file)
		return false;
	ok = fgets(line, LINE_SIZE, file) != NULL;
	fclose(file);
	if (ok)
		line[strcspn(line, "\n")] = '\0';
	return ok;
}

/* The number that the file @name starts with, as does a list of CPUs; else -1. */
static long pmu_number(const char *dir, const char *name)
{
	char line[LINE_SIZE];

	return read_line(dir, ".", name, line) && isdigit((unsigned char)*line) ?
		       strtol(line, NULL, 10) :
		       -1;
}

static __u64 *config_word(struct perf_event_attr *attr, const char *name)
{
	if (strcmp(name, "config") == 0)
		return &attr->config;
	if (strcmp(name, "config1") == 0)
		return &attr->config1;
	return strcmp(name, "config2") == 0 ? &attr->config2 : NULL;
}

/* A format such as "config:0-7,21" spreads the value over those bits, lowest first. */
static bool set_term(const char *dir, const char *name, __u64 value, struct perf_event_attr *attr)
{
	char format[LINE_SIZE], *ranges = format, *range;
	__u64 *word = config_word(attr, name);

	if (word) {
		*word |= value;
		return true;
	}
	if (!read_line(dir, "format", name, format))
		return false;
	word = config_word(attr, strsep(&ranges, ":"));
	while (word && (range = strsep(&ranges, ","))) {
		unsigned long bit = strtoul(range, &range, 10);
		unsigned long last = *range == '-' ? strtoul(range + 1, NULL, 10) : bit;

		for (; bit <= last && bit < 64; bit++, value >>= 1)
			*word |= (value & 1) << bit;
	}
	return word != NULL;
}

/* Sets the config words of @attr from events/@name: "event=0x3c,edge". False if a value is "?". */
static bool pmu_encode(const char *dir, const char *name, struct perf_event_attr *attr)
{
	char line[LINE_SIZE], *terms = line, *value;

	/* These are NAME.scale, NAME.unit and the like. */
	if (strchr(name, '.') || !read_line(dir, "events", name, line))
		return false;
	attr->config = attr->config1 = attr->config2 = 0;
	while ((value = strsep(&terms, ","))) {
		const char *term = strsep(&value, "=");

		if ((value && !isdigit((unsigned char)*value)) ||
		    !set_term(dir, term, value ? strtoull(value, NULL, 0) : 1, attr))
			return false;
	}
	return true;
}

enum probe_trial { PLAIN, SAMPLING, EXCLUDE, TASK, CONFIG, TRIALS };

static const struct {
	const char *name, *event;
} trials[TRIALS] = {
	[PLAIN] = { "plain", "a counting event" },
	[SAMPLING] = { "sampling", "a sampling event" },
	[EXCLUDE] = { "exclude", "an event with exclude bits" },
	[TASK] = { "task", "a task event" },
	[CONFIG] = { "config", "a bad config" },
};

struct probed_pmu {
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

static int attempt(const struct pmu_probe *probe, const struct probed_pmu *pmu,
		   enum probe_trial trial)
{
	struct perf_event_attr attr = pmu->attr;

	if (trial == SAMPLING)
		attr.sample_period = 1 << 20;
	if (trial == EXCLUDE)
		attr.exclude_kernel = attr.exclude_hv = 1;
	if (trial == CONFIG)
		attr.config = ~0ULL;
	return trial == TASK ? probe->try_event(&attr, 0, -1) :
			       probe->try_event(&attr, -1, pmu->cpu);
}

static enum probe_verdict classify(const struct probed_pmu *pmu, enum probe_trial trial, int error)
{
	if (is_denial(error))
		return PROBE_DENIED;
	/* No PMU was asked. */
	if (error == ENOSYS || error == EMFILE || error == ENFILE || error == ENOMEM)
		return PROBE_UNKNOWN;
	if (!pmu->registered)
		return error == ENOENT ? PROBE_KEPT : PROBE_BROKEN;
	if (error != ENOENT)
		return PROBE_KEPT;
	return pmu->shared && (trial == CONFIG || pmu->unknown_config) ? PROBE_EXCUSED :
									 PROBE_BROKEN;
}

static void run_trial(const struct pmu_probe *probe, const struct probed_pmu *pmu,
		      enum probe_trial trial)
{
	struct probe_answer answer = { .pmu = pmu->name, .trial = trials[trial].name };
	const char *result;
	char text[NAME_MAX + 128];

	answer.error = attempt(probe, pmu, trial);
	answer.verdict = classify(pmu, trial, answer.error);
	result = answer.error ? strerrorname_np(answer.error) : "success";
	if (!result)
		result = "an errno that user space has no name for";
	if (pmu->registered)
		snprintf(text, sizeof(text), "%s answers %s to %s of its own type", pmu->name,
			 result, trials[trial].event);
	else
		snprintf(text, sizeof(text), "%s of a type that no PMU has gives %s%s",
			 trials[trial].event, result,
			 answer.verdict == PROBE_BROKEN ? ", not ENOENT" : "");
	answer.text = text;
	probe->report(probe->context, &answer);
}

static void run_trials(const struct pmu_probe *probe, const struct probed_pmu *pmu)
{
	for (enum probe_trial trial = PLAIN; trial < TRIALS; trial++)
		run_trial(probe, pmu, trial);
}

/* A driver may look at the config first, so the other trials need a good one to get past that. */
static void find_good_config(const struct pmu_probe *probe, const char *dir, struct probed_pmu *pmu)
{
	struct dir_listing events = listing_of(dir, "events");
	int error = attempt(probe, pmu, PLAIN);

	for (int i = 0; i < events.n && error && !is_denial(error); i++) {
		struct probed_pmu other = *pmu;

		if (pmu_encode(dir, events.at[i]->d_name, &other.attr) &&
		    attempt(probe, &other, PLAIN) == 0) {
			*pmu = other;
			error = 0;
		}
	}
	pmu->unknown_config = error == ENOENT;
	listing_free(&events);
}

static struct probed_pmu probed_pmu_of(const char *name, __u32 type)
{
	int cpu = sched_getcpu();

	return (struct probed_pmu){
		.name = name,
		.attr = { .type = type, .size = PERF_ATTR_SIZE_VER1, .disabled = 1 },
		.cpu = cpu < 0 ? 0 : cpu,
	};
}

static long type_of(const struct pmu_probe *probe, const char *name, char *dir)
{
	return snprintf(dir, PATH_MAX, "%s/%s", probe->sysfs, name) < PATH_MAX ?
		       pmu_number(dir, "type") :
		       -1;
}

static bool is_shared(const struct pmu_probe *probe, const struct dir_listing *pmus, long type)
{
	char dir[PATH_MAX];
	int owners = 0;

	for (int i = 0; i < pmus->n; i++)
		owners += type_of(probe, pmus->at[i]->d_name, dir) == type;
	return type < PERF_TYPE_MAX || owners > 1;
}

static void probe_pmu(const struct pmu_probe *probe, const struct dir_listing *pmus,
		      const char *name)
{
	char dir[PATH_MAX];
	long type = type_of(probe, name, dir), cpu = pmu_number(dir, "cpumask");
	struct probed_pmu pmu = probed_pmu_of(name, (__u32)type);

	if (type < 0) {
		probe->report(probe->context,
			      &(struct probe_answer){ name, trials[PLAIN].name, EIO, PROBE_UNKNOWN,
						      "its type cannot be read from sysfs" });
		return;
	}
	if (cpu < 0)
		cpu = pmu_number(dir, "cpus");
	if (cpu >= 0)
		pmu.cpu = (int)cpu;
	pmu.registered = true;
	pmu.shared = is_shared(probe, pmus, type);
	find_good_config(probe, dir, &pmu);
	run_trials(probe, &pmu);
}

bool probe_pmus(const struct pmu_probe *probe)
{
	struct probed_pmu nobody = probed_pmu_of(PROBE_NO_PMU, UNREGISTERED_TYPE);
	struct dir_listing pmus = listing_of(probe->sysfs, ".");

	if (pmus.n < 0)
		return false;
	for (int i = 0; i < pmus.n; i++)
		probe_pmu(probe, &pmus, pmus.at[i]->d_name);
	listing_free(&pmus);
	run_trials(probe, &nobody);
	return true;
}
