// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/errno_probe.h"

#include <errno.h>
#include <string.h>

#include "base/str.h"

#define STAGE "boot"

static void add_finding(struct result *result, const struct probe_answer *answer)
{
	bool excused = answer->verdict == PROBE_EXCUSED;
	struct finding finding = {
		.rule = "probe-errno",
		.severity = excused ? SEVERITY_NOTE : SEVERITY_ERROR,
		.symbol = answer->pmu,
		.key = answer->trial,
		.message = answer->text,
	};

	if (excused)
		finding.cure =
			"On a fixed or shared type this may be meant: it passes the event on.";
	else if (str_eq(answer->pmu, PROBE_NO_PMU))
		finding.cure = "Some PMU's event_init() rejects an event before it has compared "
			       "attr.type with its own; 'perfvet pmu' finds which.";
	result_add(result, &finding);
}

static void report(void *context, const struct probe_answer *answer)
{
	SCRATCH(scratch);
	struct result *result = context;
	const char *what = arena_printf(scratch, "%s: %s", answer->pmu, answer->trial);

	if (answer->verdict == PROBE_DENIED)
		result_gap(
			result, CAUSE_TOOL_FAILED,
			(struct coverage){
				STAGE, answer->pmu,
				.why = "perf_event_open() is denied, so there is no telling; run as root or "
				       "with CAP_PERFMON, outside any seccomp filter" });
	else if (answer->verdict == PROBE_UNKNOWN)
		result_gap(result, CAUSE_TOOL_FAILED,
			   (struct coverage){ STAGE, what, .why = answer->text });
	else
		result_checked(result, (struct coverage){ STAGE, .what = what });
	if (answer->verdict == PROBE_BROKEN || answer->verdict == PROBE_EXCUSED)
		add_finding(result, answer);
	result_append(result, "probe",
		      json_pack("{s:o, s:s, s:s?}", "pmu", json_text(answer->pmu), "trial",
				answer->trial, "errno",
				answer->error ? strerrorname_np(answer->error) : NULL));
}

void errno_probe_run(struct pmu_probe probe, struct result *result)
{
	SCRATCH(scratch);

	probe.report = report;
	probe.context = result;
	if (!probe_pmus(&probe))
		result_gap(
			result, CAUSE_TOOL_FAILED,
			(struct coverage){
				STAGE, "every PMU",
				.why = arena_printf(
					scratch,
					"cannot list %s: %s; it needs sysfs and CONFIG_PERF_EVENTS",
					probe.sysfs, strerror(errno)) });
}
