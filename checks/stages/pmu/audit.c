// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/audit.h"

#include "base/fs.h"
#include "base/str.h"
#include "stages/pmu/rules/rules.h"

/* These rules miss something, which may be in the very function that was not read. */
#define ABSENCES \
	"cap-* pmu-* task-context event-cpu hotplug-missing hotplug-no-migrate hotplug-leak register-leak irq-affinity timer-leak"

bool audit_covers(const struct audit *audit, const char *path)
{
	vec_each(prefix, audit->scope)
		if (str_eq(path, *prefix) || path_below(path, *prefix))
			return true;
	return !audit->scope->n;
}

/* By place, not by node: code with an #if in it is parsed once for each arm. */
static const char *id_of(struct audit *audit, const struct pmu_report *fault)
{
	return arena_printf(audit->arena, "%s %s %u %s", fault->rule, fault->at->file->path,
			    fault->at->first->offset, fault->key ? fault->key : "");
}

bool audit_reported(struct audit *audit, const struct pmu_report *fault)
{
	return map_has(&audit->reported, id_of(audit, fault));
}

/* Text that a macro made cannot be edited where the macro is used. */
static bool touches_macro(const struct pmu_report *fault)
{
	vec_each(edit, &fault->fix)
		if (syntax_expanded_at(edit->file, edit->start))
			return true;
	return fault->at->first->expanded || fault->at->last->expanded;
}

void audit_report(struct audit *audit, struct pmu_report fault, const char *format, ...)
{
	const struct syntax *file = fault.at->file;
	const struct token *token = fault.at->first;
	bool as_note = fault.as_note ||
		       (name_in(fault.rule, ABSENCES) && strv_has(&audit->incomplete, file->path));
	struct finding finding = {
		.rule = fault.rule,
		.severity = as_note ? SEVERITY_NOTE : rule_find(fault.rule)->severity,
		.file = file->path,
		.line = token->line,
		.column = (unsigned int)(token->offset - syntax_line_start(file, token) + 1),
		.symbol = node_holder(fault.at)->text,
		.cure = fault.cure,
		.source = syntax_line(audit->arena, file, token),
		.key = fault.key,
	};
	va_list args;

	if (audit_reported(audit, &fault))
		return;
	map_put(audit->arena, &audit->reported, id_of(audit, &fault), audit);
	if (!audit_covers(audit, file->path))
		return;
	finding.via = str_eq(fault.via, finding.symbol) ? NULL : fault.via;
	va_start(args, format);
	finding.message = arena_vprintf(audit->arena, format, args);
	va_end(args);
	result_add(audit->result, &finding);
	if (!as_note && !touches_macro(&fault))
		edits_accept(audit->arena, &audit->fixes, &fault.fix);
}

void audit_unchecked(struct audit *audit, enum cause cause, const struct syntax *file,
		     const char *name, const char *why)
{
	const struct coverage entry = {
		.stage = PMU_STAGE,
		.what = name ? arena_printf(audit->arena, "%s: %s", file->path, name) : file->path,
		.why = why,
		.file = file->path,
	};

	strv_push_unique(audit->arena, &audit->incomplete, file->path);
	if (audit_covers(audit, file->path))
		result_gap(audit->result, cause, entry);
}

static void list_driver(struct audit *audit, const struct driver *driver,
			struct filtering filtering)
{
	struct strv members = str_split(audit->arena, DRIVER_CALLBACKS, " ");
	json_t *callbacks;

	if (!audit_covers(audit, driver->site->file->path))
		return;
	callbacks = json_object();
	vec_each(member, &members) {
		struct nodes functions = driver_callbacks(&audit->program, driver, *member);

		if (functions.n)
			json_object_set_new(callbacks, *member, json_text(functions.at[0]->text));
	}
	result_append(audit->result, "pmus",
		      json_pack("{s:o, s:o, s:i, s:o, s:s, s:s}", "name", json_text(driver->name),
				"file", json_text(driver->site->file->path), "line",
				(int)driver->site->first->line, "callbacks", callbacks, "filter",
				filtering.status, "filter_reason", filtering.reason));
}

void audit_run(struct audit *audit)
{
	/* Whether a type is shared depends on the other PMUs, so all are tried first. */
	vec_each(driver, &audit->drivers)
		driver->behaviour = init_observe(audit, driver);
	vec_each(driver, &audit->drivers) {
		check_ownership(audit, driver);
		list_driver(audit, driver, check_filter(audit, driver));
		check_setup(audit, driver);
		check_groups(audit, driver);
		check_hotplug(audit, driver);
		check_interrupts(audit, driver);
		check_callbacks(audit, driver);
	}
	vec_each(file, &audit->program.files) {
		if (*file == audit->program.core ||
		    !sources_get(audit->sources, (*file)->path)->seed)
			continue;
		check_lifetime(audit, *file);
		check_unregister(audit, *file);
		check_unbind(audit, *file);
		check_timers(audit, *file);
	}
	audit_account(audit);
}
