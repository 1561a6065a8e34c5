// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/subject.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/str.h"
#include "csrc/token.h"
#include "csrc/words.h"
#include "guest/module/abi.h"

struct folder_file {
	const char *path;
	struct map words;
	struct strv functions; /* those that it defines, and that are not static */
	bool has_driver;
};

struct folder_files {
	const struct folder_file **at;
	size_t n, cap;
};

/* What neither RAM nor a hook can stand in for. */
static const struct {
	const char *words, *why;
} obstacles[] = {
	{ "arm_pmu_device_probe riscv_pmu_alloc", "it drives the PMU of a CPU" },
	{ "read_sysreg* write_sysreg* csr_read rdmsr* mfspr kryo_l2_get_indirect_reg __dsu_pmu_*",
	  "its counters are behind system registers" },
	{ "arm_smccc_* sbi_ecall", "it calls firmware" },
	{ "regmap_init* devm_regmap_init*",
	  "its registers are behind a regmap, which the mock does not play" },
};

const char *subject_stem(struct arena *arena, const char *path)
{
	const char *name = path_base(path), *dot = strrchr(name, '.');

	return arena_strndup(arena, name, dot ? (size_t)(dot - name) : strlen(name));
}

static bool is_static(const struct token *name)
{
	while (name->kind != TOKEN_END && !str_is_any(name->text, "static", ";", "}"))
		name--;
	return token_is(name, "static");
}

/* Elsewhere, a PCI driver's PMU is a small part of a device that the mock does not play. */
static bool starts_driver(const struct folder_file *file, const struct token *token)
{
	return !token->brace && token_is(token - 1, "struct") && token[1].kind == TOKEN_WORD &&
	       (token_is(token, "platform_driver") ||
		(token_is(token, "pci_driver") && str_starts(file->path, "drivers/perf/")));
}

static const struct folder_file *read_file(struct arena *arena, const char *path, const char *text)
{
	struct folder_file *file = arena_make(arena, struct folder_file);
	struct tokens tokens;

	file->path = path;
	tokens_read(arena, text, &tokens);
	vec_each(token, &tokens.code) {
		const struct token *name = token_function(token);

		if (name && !is_static(name))
			strv_push(arena, &file->functions, name->text);
		if (token->kind != TOKEN_WORD)
			continue;
		map_put(arena, &file->words, token->text, NULL);
		file->has_driver |= starts_driver(file, token);
	}
	return file;
}

static struct folder_files read_folder(struct arena *arena, const struct view *view,
				       const char *dir)
{
	struct strv paths = view_folder(arena, view, dir), texts = { 0 };
	struct folder_files files = { 0 };
	bool has_pmu = false, has_driver = str_starts(dir, "drivers/perf");

	vec_each(path, &paths) {
		const char *text = str_ends(*path, ".c") ? view_read(arena, view, *path) : NULL;

		strv_push(arena, &texts, text);
		has_pmu |= text && strstr(text, "perf_pmu_register");
		has_driver |= text && strstr(text, "struct platform_driver");
	}
	for (size_t i = 0; has_pmu && has_driver && i < paths.n; i++)
		if (texts.at[i])
			vec_push(arena, &files, read_file(arena, paths.at[i], texts.at[i]));
	return files;
}

static bool calls(const struct folder_file *user, const struct folder_file *file)
{
	vec_each(function, &file->functions)
		if (map_has(&user->words, *function) && !strv_has(&user->functions, *function))
			return true;
	return false;
}

/* It stops at one file more than can run. */
static void add_needs(struct arena *arena, const struct folder_files *folder,
		      const struct folder_file *user, struct strv *seen, struct folder_files *needs)
{
	strv_push(arena, seen, user->path);
	vec_each(file, folder)
		if (seen->n <= MOCK_MODULES && !strv_has(seen, (*file)->path) && calls(user, *file))
			add_needs(arena, folder, *file, seen, needs);
	vec_push(arena, needs, user);
}

static bool mention(const struct folder_files *files, const char *list)
{
	vec_each(file, files)
		vec_each(word, &(*file)->words.entries)
			if (name_in(word->key, list))
				return true;
	return false;
}

static void add_headers(struct arena *arena, const struct view *view, const struct strv *folder,
			const char *user, struct strv *headers)
{
	const char *text = view_read(arena, view, user);

	vec_each(path, folder) {
		if (!text || !str_ends(*path, ".h") || strv_has(headers, *path) ||
		    !strstr(text, arena_printf(arena, "\"%s\"", path_base(*path))))
			continue;
		strv_push(arena, headers, *path);
		add_headers(arena, view, folder, *path, headers);
	}
}

static void find_obstacle(const struct folder_files *needs, struct mock_subject *subject)
{
	for (size_t i = 0; !subject->why && i < ARRAY_SIZE(obstacles); i++)
		if (mention(needs, obstacles[i].words))
			subject->why = obstacles[i].why;
	if (!subject->why && needs->n > MOCK_MODULES)
		subject->why = "its PMU is one part of a larger driver";
}

static bool serves_driver(const struct folder_files *folder, const struct folder_file *file)
{
	vec_each(user, folder)
		if ((*user)->has_driver && calls(*user, file))
			return true;
	return false;
}

/* In a subsystem such as CoreSight, each driver reaches the PMU, and none is its driver. */
static bool has_own_pmu(const struct folder_file *file, const struct folder_files *needs)
{
	if (needs->n <= MOCK_MODULES)
		return mention(needs, "perf_pmu_register");
	return str_starts(file->path, "drivers/perf/") ||
	       map_has(&file->words, "perf_pmu_register");
}

/* False if @file is only a helper, or has nothing to do with a PMU. */
static bool describe(struct arena *arena, const struct view *view,
		     const struct folder_files *folder, const struct folder_file *file,
		     struct mock_subject *subject)
{
	struct strv listed = view_folder(arena, view, path_dir(arena, file->path));
	struct folder_files needs = { 0 };

	*subject = (struct mock_subject){ .path = file->path };
	add_needs(arena, folder, file, &(struct strv){ 0 }, &needs);
	vec_each(need, &needs) {
		strv_push(arena, &subject->sources, (*need)->path);
		subject->back_end |= (*need)->has_driver && !file->has_driver;
	}
	if (!file->has_driver && (!subject->back_end || serves_driver(folder, file)))
		return false;
	if (!has_own_pmu(file, &needs))
		return false;
	vec_each(source, &subject->sources)
		add_headers(arena, view, &listed, *source, &subject->headers);
	subject->has_exit = mention(
		&needs, "module_exit module_driver module_platform_driver* module_pci_driver");
	find_obstacle(&needs, subject);
	return true;
}

static void add_once(struct arena *arena, struct mock_subjects *subjects,
		     const struct mock_subject *subject)
{
	vec_each(known, subjects)
		if (str_eq(known->path, subject->path))
			return;
	vec_push(arena, subjects, *subject);
}

void subjects_add(struct arena *arena, const struct view *view, const struct strv *paths,
		  bool exact, struct mock_subjects *subjects)
{
	struct strv dirs = { 0 };

	vec_each(path, paths)
		strv_push_unique(arena, &dirs, path_dir(arena, *path));
	vec_each(dir, &dirs) {
		struct folder_files folder = read_folder(arena, view, *dir);
		struct mock_subjects all = { 0 };
		struct strv drivers = { 0 };

		vec_each(file, &folder) {
			if (describe(arena, view, &folder, *file, vec_add(arena, &all)))
				strv_push(arena, &drivers, (*file)->path);
			else
				all.n--;
		}
		vec_each(subject, &all)
			vec_each(path, paths)
				if (exact && strv_has(&drivers, *path) ?
					    str_eq(*path, subject->path) :
					    subject_has(subject, *path))
					add_once(arena, subjects, subject);
	}
}

bool subject_has(const struct mock_subject *subject, const char *path)
{
	return strv_has(&subject->sources, path) || strv_has(&subject->headers, path);
}
