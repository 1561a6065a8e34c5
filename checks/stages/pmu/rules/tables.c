// SPDX-License-Identifier: GPL-2.0-only
/* The tables that a driver hands to sysfs and to the driver core. */
#include "base/str.h"
#include "base/word.h"
#include "stages/pmu/model/declared.h"
#include "stages/pmu/rule.h"

/* cocci/pmu/attrs-unterminated.cocci explains that rule. Here it also sees through macros. */
static struct rule rules[] = {
	{
		.id = "ids-unterminated",
		.severity = SEVERITY_ERROR,
		.summary = "A table of device IDs has no empty entry at its end",
		.harm = "The bus compares each device with the entries up to an empty one, and reads "
			"past the table without it.",
		.bad = "{ .compatible = \"acme,demo-pmu\" },\n"
		       "};",
		.good = "{ .compatible = \"acme,demo-pmu\" },\n"
			"{}\n"
			"};",
		.cure = "End the table with {}.",
	},
	{
		.id = "ids-unexported",
		.severity = SEVERITY_WARNING,
		.summary = "A module's table of device IDs has no MODULE_DEVICE_TABLE",
		.harm = "The module is not loaded when its device is found, so the PMU is missing.",
		.good = "MODULE_DEVICE_TABLE(of, demo_of_match);",
		.cure = "Add MODULE_DEVICE_TABLE() for the table.",
	},
	{
		.id = "cpumask-missing",
		.severity = SEVERITY_WARNING,
		.flags = RULE_MISSING_CODE,
		.summary = "A PMU binds its events to one CPU, and does not say which",
		.harm = "Without the sysfs file cpumask, perf stat opens the event once for each CPU. "
			"They all land on one, where they use up the counters, and their counts are "
			"added up.",
		.good = "static DEVICE_ATTR_RO(cpumask);",
		.cure = "Show the owning CPU in an attribute named cpumask.",
	},
};

#define ATTRIBUTE_USERS "attrs attr_groups attr_update groups dev_groups"
#define ID_USERS "of_match_table acpi_match_table id_table"

/* Whether @table goes to code that looks for its end: by a member of @users, or to a function. */
static bool is_walked(const struct node *table, const char *users)
{
	const struct token_list *code = &table->file->code;
	bool walked = false, counted = false;

	vec_each(token, code) {
		const struct token *before = token - 1;

		if (token_is(token, "ATTRIBUTE_GROUPS") && str_starts(table->text, token[2].text) &&
		    str_eq(table->text + strlen(token[2].text), "_attrs"))
			return true;
		if (!token_is(token, table->text) || token == table->first)
			continue;
		counted |= token_is(before, "(") && name_in(before[-1].text, "ARRAY_SIZE sizeof");
		counted |= token_is(before, ",") && token_is(token + 1, ",") &&
			   strstr(table->file->text, "memcpy");
		walked |= !token_is(token + 1, "[");
		before -= 2 * token_is(before, "(");
		if (token_is(before, "=") && name_in(before[-1].text, users))
			return true;
	}
	return walked && !counted;
}

static bool is_empty(const struct node *entry)
{
	if (entry->kind == NODE_STRING)
		return str_eq(entry->text, "\"\"");
	if (!entry->braces && entry->kind != NODE_FIELD)
		return node_is_null(entry);
	return !entry->kids.n ||
	       (is_empty(node_kid(entry, 0)) && !node_find(entry, NODE_CALL, "*"));
}

/* A name may be a kernel macro that holds the end, or a slot that is filled in later. */
static bool lacks_end(const struct pmu_ctx *ctx, const struct node *table)
{
	const struct node *size = node_kid(table->extents, 0), *last = node_last(table);
	int64_t length;

	if (!last || last->kind == NODE_NAME ||
	    (size->kind != NODE_EMPTY &&
	     (!program_constant(&ctx->program, size, &length) || length > (int64_t)table->kids.n)))
		return false;
	vec_each(entry, &table->kids)
		if (is_empty(*entry))
			return false;
	return true;
}

static bool is_exported(const struct node *table)
{
	/* A part of a larger module may be loaded for another reason. */
	if (!word_find(table->file->text, "MODULE_LICENSE"))
		return true;
	vec_each(token, &table->file->code)
		if (str_starts(token->text, "MODULE_ALIAS") ||
		    (token_is(token, "MODULE_DEVICE_TABLE") && token_is(token + 1, "(") &&
		     token_is(token_closer(token + 1) - 1, table->text)))
			return true;
	return false;
}

static bool is_bound_by(const struct pmu_ctx *ctx, const struct node *table)
{
	struct strv members = str_split(ctx->arena, ID_USERS, " ");

	vec_each(member, &members) {
		vec_each(store, program_stores(&ctx->program, *member))
			if ((*store)->file == table->file &&
			    node_find(*store, NODE_NAME, table->text))
				return true;
	}
	return false;
}

static void check_table(struct pmu_ctx *ctx, const struct node *table)
{
	struct pmu_report report = { .rule = "attrs-unterminated", .at = table };
	bool ids = table->kind == NODE_VARIABLE && table->tag &&
		   (str_ends(table->tag, "_device_id") || str_eq(table->tag, "x86_cpu_id"));

	if (!table->type.array || !table->braces || !table->tag)
		return;
	if (table->type.pointer && name_in(table->tag, "attribute attribute_group") &&
	    lacks_end(ctx, table) &&
	    (table->kind == NODE_LITERAL ? name_in(table->parent->text, ATTRIBUTE_USERS) :
					   is_walked(table, ATTRIBUTE_USERS)) &&
	    rule_find(report.rule)) {
		const struct token *end = node_last(table)->last + 1;

		if (token_is(end, ",") && !end->expanded)
			vec_push(ctx->arena, &report.fix,
				 ((struct edit){ table->file, end->offset + 1, end->offset + 1,
						 "\n\tNULL," }));
		pmu_emit(ctx, report, "this table does not end with NULL");
	}
	if (ids && lacks_end(ctx, table) && is_walked(table, ID_USERS))
		pmu_emit(ctx, (struct pmu_report){ .rule = "ids-unterminated", .at = table },
			 "this table does not end with an empty entry");
	if (ids && !is_exported(table) && is_bound_by(ctx, table) &&
	    file_is_modular(ctx->sources, table->file->path))
		pmu_emit(
			ctx, (struct pmu_report){ .rule = "ids-unexported", .at = table },
			"no MODULE_DEVICE_TABLE() names this table, so its devices do not load the module");
}

static void check_code(struct pmu_ctx *ctx, const struct node *root)
{
	node_walk(node, root)
		if ((node == root && node->kind == NODE_VARIABLE) || node->kind == NODE_LITERAL)
			check_table(ctx, node);
}

/* Whether a group that holds an attribute about CPUs is in no table. */
static bool loses_cpu_group(struct pmu_ctx *ctx, const struct syntax *file)
{
	vec_each(store, program_stores(&ctx->program, "attrs")) {
		const struct node *group = node_holder(*store),
				  *table = program_variable(&ctx->program, store_value(*store));
		unsigned int uses = 0;
		bool about_cpus = false;

		if (group->file != file || group->kind != NODE_VARIABLE || !group->internal ||
		    !table)
			continue;
		vec_each(token, &file->code)
			uses += token_is(token, group->text);
		node_walk(node, table)
			about_cpus |= node->kind == NODE_NAME && strstr(node->text, "cpu");
		if (uses == 1 && about_cpus)
			return true;
	}
	return false;
}

static void check_cpumask(struct pmu_ctx *ctx, const struct driver *driver)
{
	const struct syntax *tried = NULL;

	/* Tools do not find the events of a PMU that has no attributes at all. */
	if (!driver->behaviour->for_cpu.binds ||
	    !text_stores(driver->site->file->text, "attr_groups") ||
	    driver_store(driver, "scope") || pmu_served_by_core(ctx, driver))
		return;
	vec_each(member, &driver->kin) {
		if ((*member)->file != tried && shows_cpumask((*member)->file) &&
		    !loses_cpu_group(ctx, (*member)->file))
			return;
		tried = (*member)->file;
	}
	pmu_emit(ctx, (struct pmu_report){ .rule = "cpumask-missing", .at = driver->site },
		 "event_init binds events to one CPU, and no cpumask attribute tells tools so");
}

PMU_RULES(rules, .for_pmu = check_cpumask, .for_code = check_code)
