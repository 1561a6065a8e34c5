// SPDX-License-Identifier: GPL-2.0-only
#include "kbuild/target.h"

#include <string.h>
#include <sys/utsname.h>

#include "base/fs.h"
#include "base/str.h"
#include "tree/dotconfig.h"

/* In the order in which they are tried for code that no named target compiles. */
static const struct arch arches[] = {
	{ "x86_64", "x86", "x86_64-linux-gnu", "arch/x86/boot/bzImage", 64 },
	{ "arm64", "arm64", "aarch64-linux-gnu", "arch/arm64/boot/Image", 64 },
	{ "i386", "x86", "x86_64-linux-gnu", NULL, 32 },
	{ "arm", "arm", "arm-linux-gnueabihf", NULL, 32 },
	{ "riscv", "riscv", "riscv64-linux-gnu", NULL, 64 },
	{ "powerpc", "powerpc", "powerpc64le-linux-gnu", NULL, 64 },
	{ "s390", "s390", "s390x-linux-gnu", NULL, 64 },
};

const struct arch *arch_at(size_t index)
{
	return index < ARRAY_SIZE(arches) ? &arches[index] : NULL;
}

const struct arch *arch_find(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(arches); i++)
		if (str_eq(arches[i].name, name))
			return &arches[i];
	return NULL;
}

const char *arch_cross_prefix(struct arena *arena, const struct arch *arch)
{
	struct utsname host;

	if (uname(&host) == 0 &&
	    str_starts(arch->triplet, arena_printf(arena, "%s-", host.machine)))
		return "";
	return arena_printf(arena, "%s-", arch->triplet);
}

bool target_is_ours(const struct target *target)
{
	return target->kind == CONFIG_SMALL || target->kind == CONFIG_DEBUG;
}

static bool parse_config(struct arena *arena, struct target *target, const char *config,
			 struct error *err)
{
	if (str_eq(config, "small")) {
		target->name = target->arch->name;
	} else if (str_eq(config, "debug")) {
		target->kind = CONFIG_DEBUG;
	} else if (str_eq(config, "allmodconfig")) {
		target->kind = CONFIG_ALL_MODULES;
	} else if (str_ends(config, "defconfig") && *config != '-' &&
		   !config[strspn(config, "abcdefghijklmnopqrstuvwxyz0123456789_-")]) {
		target->kind = CONFIG_DEFAULT;
		target->config = config;
	} else if (fs_is_file(config)) {
		target->kind = CONFIG_FILE;
		target->config = path_real(arena, config, err);
		return target->config && dotconfig_read(arena, config, err);
	} else {
		return error_set(err,
				 "target %s: there is no file '%s'; a config is small, debug, "
				 "defconfig, allmodconfig or the path of a .config",
				 target->name, config);
	}
	return true;
}

struct target *target_parse(struct arena *arena, const char *spec, struct error *err)
{
	struct target *target = arena_make(arena, struct target);
	size_t length = strcspn(spec, ":");
	struct strv names = { 0 };

	target->name = arena_strdup(arena, spec);
	target->arch = arch_find(arena_strndup(arena, spec, length));
	if (!target->arch) {
		for (size_t i = 0; i < ARRAY_SIZE(arches); i++)
			strv_push(arena, &names, arches[i].name);
		error_set(err, "target %s: the architecture must be one of %s", spec,
			  strv_join(arena, &names, ", "));
		return NULL;
	}
	if (spec[length] && !parse_config(arena, target, target->name + length + 1, err))
		return NULL;
	return target;
}
