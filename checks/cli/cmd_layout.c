// SPDX-License-Identifier: GPL-2.0-only
/* perfvet layout: contracts against a vmlinux, module, object file or raw BTF. */

#include "base/data.h"
#include "base/fs.h"
#include "base/str.h"
#include "cli/commands.h"
#include "cli/common_flags.h"
#include "cli/objects.h"
#include "stages/layout/alloc.h"
#include "stages/layout/emit.h"
#include "tree/dotconfig.h"

static const struct flag flags[] = {
	{ "contracts", "FILE_OR_DIR", "check these instead of the bundled contracts", 0, true },
	OBJECT_FLAGS,
	{ "config", "FILE", "the kernel's .config, for conditions on CONFIG_ symbols", 0, false },
	{ "kernel-version", "VERSION", "for conditions, if the object does not tell it", 0, false },
	{ "kernel", "DIR", "the kernel's source, for kmem-cache and for source lines", 0, false },
	{ "cross-check", NULL, "have pahole confirm every offset and size that is used", 0, false },
	{ 0 },
};

static const char *config_value(const void *values, const char *symbol)
{
	return map_get(values, symbol);
}

static bool read_config(struct arena *arena, const char *path, struct kernel_facts *kernel,
			struct error *err)
{
	struct map *config = arena_make(arena, struct map);
	const char *text = dotconfig_read(arena, path, err);

	if (!text)
		return false;
	*config = dotconfig_parse(arena, text);
	kernel->config = config_value;
	kernel->config_source = config;
	return true;
}

static bool read_facts(struct arena *arena, const struct args *args, const struct opened *opened,
		       struct kernel_facts *kernel, struct error *err)
{
	const char *version = args_get(args, "kernel-version"), *config = args_get(args, "config");
	unsigned long parts[3];

	if (version && !version_parse(version, parts))
		return error_set(err, "--kernel-version: '%s' is not a version such as 6.12",
				 version);
	*kernel = (struct kernel_facts){ opened->object->abi,
					 version ? version : object_release(opened->object),
					 .line_size = opened->line_size };
	return !config || read_config(arena, config, kernel, err);
}

static bool read_contracts(struct arena *arena, const struct args *args,
			   struct contracts *contracts, struct strv *names, struct error *err)
{
	struct strv paths = args_all(arena, args, "contracts");

	if (!paths.n) {
		strv_push(arena, &paths, data_path(arena, "layouts", err));
		if (!paths.at[0])
			return false;
	}
	if (!contracts_load(arena, &paths, NULL, contracts, err))
		return false;
	vec_each(contract, contracts) {
		strv_push(arena, names, contract->name);
		if (contract_embedding(contract))
			strv_push(arena, names, contract_embedding(contract)->name);
	}
	return true;
}

static void add_contract(struct arena *arena, const struct opened *opened,
			 const struct contract *contract, struct layout_check *check)
{
	const struct statement *embedding = contract_embedding(contract);
	struct contract_result *result = vec_add(arena, &check->contracts);

	result->contract = contract;
	result->resolved = object_resolve(arena, opened->object,
					  map_get(&opened->found, contract->name), contract->file);
	if (embedding)
		result->outer = object_resolve(arena, opened->object,
					       map_get(&opened->found, embedding->name), NULL);
}

/* The bundled contracts only note a missing struct, so an object with none of them would pass. */
static bool has_any(const struct layout_check *check, const char *path, struct error *err)
{
	vec_each(result, &check->contracts)
		if (result->resolved.state != RESOLVED_MISSING)
			return true;
	return error_set(err,
			 "%s has none of the structs of the bundled contracts; name yours with "
			 "--contracts",
			 path);
}

static int run(struct arena *arena, const struct args *args, struct error *err)
{
	struct layout_check check = { .tree = args_get(args, "kernel"),
				      .cross_check = args_has(args, "cross-check") };
	struct source_search search = { arena, .root = check.tree };
	struct allocator allocator = { .search = &search };
	struct result *result = result_new(arena);
	struct contracts contracts = { 0 };
	struct strv names = { 0 };
	struct opened opened;

	if (check.tree && !fs_is_dir(check.tree))
		return command_error(err, "--kernel: %s is not a folder; give the kernel's source",
				     check.tree);
	/* kmem-cache runs spatch, which needs a folder. */
	if ((check.tree && !judge_cache(arena, args, err)) ||
	    !read_contracts(arena, args, &contracts, &names, err) ||
	    !objects_open(arena, args, args->operands.at[0], &names, &opened, err) ||
	    !read_facts(arena, args, &opened, &check.kernel, err))
		return COMMAND_FAILED;
	check.tools.allocator = check.tree ? &allocator : NULL;
	check.target = args_get(args, "target");
	vec_each(contract, &contracts)
		add_contract(arena, &opened, contract, &check);
	if (!args_has(args, "contracts") && !has_any(&check, args->operands.at[0], err))
		return COMMAND_FAILED;
	layout_emit(arena, &check, result);
	return judge_finish(args, result, err);
}

const struct command cmd_layout = {
	.name = "layout",
	.operands = "OBJECT",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "check contracts against a vmlinux, module, object file or raw BTF",
	.flags = flags,
	.judges = true,
	.run = run,
};
