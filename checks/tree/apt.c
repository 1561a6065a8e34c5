// SPDX-License-Identifier: GPL-2.0-only
#include "tree/apt.h"

#include <string.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"

#define KEYRING "/usr/share/keyrings/debian-archive-keyring.gpg"

/* The hooks and the default release are about the system's list. All else is inherited. */
static const char settings[] = "#clear APT::Update::Pre-Invoke;\n"
			       "#clear APT::Update::Post-Invoke;\n"
			       "#clear APT::Update::Post-Invoke-Success;\n"
			       "#clear APT::Update::Post-Invoke-Stats;\n"
			       "#clear APT::Default-Release;\n"
			       "Dir::Cache::pkgcache \"pkgcache.bin\";\n"
			       "Dir::State::status \"/dev/null\";\n";

static const char *const private_paths[][2] = {
	{ "Dir::Etc::sourcelist", "sources.list" },
	{ "Dir::Etc::sourceparts", "empty" },
	{ "Dir::State::Lists", "lists" },
	{ "Dir::Cache", "cache" },
};

struct mirrors {
	const char *archive, *security;
};

bool apt_run(const struct apt *apt, struct proc *proc, struct error *err)
{
	struct arena *arena = apt->arena;

	strv_add(arena, &proc->argv, "-q", "-c", path_join(arena, apt->dir, "apt.conf"));
	for (size_t i = 0; i < ARRAY_SIZE(private_paths); i++)
		strv_add(arena, &proc->argv, "-o",
			 arena_printf(arena, "%s=%s/%s", private_paths[i][0], apt->dir,
				      private_paths[i][1]));
	proc->cwd = apt->dir;
	return proc_check(arena, proc, err);
}

/* Before the first "apt-get update" no source has a label, so the folder's name must do. */
static void note_mirror(struct arena *arena, const char *line, struct mirrors *mirrors)
{
	struct strv fields = str_split(arena, line, "|");
	const char *label;

	if (fields.n != 2)
		return;
	label = fields.at[1];
	if (str_eq(label, "$(LABEL)")) {
		struct strv parts = str_split(arena, fields.at[0], "/");
		const char *folder = parts.n ? parts.at[parts.n - 1] : "";

		label = str_starts(folder, "debian-security") ? "Debian-Security" :
			str_starts(folder, "debian")	      ? "Debian" :
								"";
	}
	if (!mirrors->archive && str_eq(label, "Debian"))
		mirrors->archive = fields.at[0];
	if (!mirrors->security && str_eq(label, "Debian-Security"))
		mirrors->security = fields.at[0];
}

static bool find_mirrors(struct arena *arena, struct mirrors *mirrors, struct error *err)
{
	static const char *const modes[] = { "--release-info", "--no-release-info" };

	for (size_t i = 0; i < ARRAY_SIZE(modes) && !mirrors->archive; i++) {
		struct proc query = { 0 };
		struct strv lines;

		strv_add(arena, &query.argv, "apt-get", "indextargets", modes[i], "--format",
			 "$(REPO_URI)|$(LABEL)", "Component: main");
		if (!proc_run(arena, &query, err))
			return error_set(err, "this machine has no apt");
		if (query.status)
			return error_set(err, "apt cannot read its own sources: %s",
					 str_trim(arena, str_tail(query.err, 2)));
		lines = str_lines(arena, query.out);
		vec_each(line, &lines)
			note_mirror(arena, *line, mirrors);
	}
	return mirrors->archive || error_set(err, "apt's sources name no Debian mirror");
}

static bool write_sources(const struct apt *apt, const char *type, const struct strv *suites,
			  const struct mirrors *mirrors, struct strv *listed, struct error *err)
{
	static const char *const folders[] = { "empty", "lists/partial", "cache" };
	struct arena *arena = apt->arena;
	struct buf text = { .arena = arena };

	vec_each(suite, suites) {
		const char *mirror =
			str_ends(*suite, "-security") ? mirrors->security : mirrors->archive;

		if (!mirror)
			continue;
		buf_printf(&text, "%s [signed-by=" KEYRING " target=%s] %s %s main\n", type,
			   str_eq(type, "deb") ? "Packages" : "Sources", mirror, *suite);
		strv_push(arena, listed, *suite);
	}
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (!fs_mkdirs(path_join(arena, apt->dir, folders[i]), err))
			return false;
	return fs_write_text(path_join(arena, apt->dir, "apt.conf"), settings, err) &&
	       fs_write_text(path_join(arena, apt->dir, "sources.list"), buf_str(&text), err);
}

/* The line below the first "Err:" gives the cause. */
static const char *first_failure(struct arena *arena, const struct proc *update)
{
	const char *failure = strstr(update->out, "Err:");
	struct strv lines = str_lines(arena, failure ? failure : "");

	return str_trim(arena, lines.n > 1 ? lines.at[1] : str_tail(update->err, 1));
}

bool apt_update(struct apt *apt, const char *type, const struct strv *suites, struct error *err)
{
	struct arena *arena = apt->arena;
	struct proc update = { 0 }, query = { 0 };
	struct mirrors mirrors = { 0 };
	struct strv listed = { 0 }, read;

	if (!find_mirrors(arena, &mirrors, err) ||
	    !write_sources(apt, type, suites, &mirrors, &listed, err))
		return false;
	progress("fetching Debian's package lists");
	strv_add(arena, &update.argv, "apt-get", "update");
	/* It fails if one suite does, and succeeds if the network is down: ask what it has read. */
	if (!apt_run(apt, &update, err) && !update.status)
		return false;
	strv_add(arena, &query.argv, "apt-get", "indextargets", "--format", "$(RELEASE)");
	if (!apt_run(apt, &query, err))
		return false;
	read = str_lines(arena, query.out);
	vec_each(suite, &listed)
		if (!strv_has(&read, *suite))
			strv_push(arena, &apt->unread, *suite);
	if (apt->unread.n == listed.n)
		return error_set(err, "apt cannot read Debian's package lists (%s)",
				 first_failure(arena, &update));
	return true;
}
