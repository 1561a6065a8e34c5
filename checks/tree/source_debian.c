// SPDX-License-Identifier: GPL-2.0-only
/*
 * A base from Debian's linux-source package: the installed one, else one from any suite. The
 * tarball of a fetched package stays beside its copy, as "VERSION.tar.xz", and serves offline.
 */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "base/fs.h"
#include "base/progress.h"
#include "base/str.h"
#include "cache/slot.h"
#include "tree/apt.h"
#include "tree/source_origin.h"

#define PACKAGE "linux-source-"
#define TARBALL ".tar.xz"
#define RECHECK_SECONDS (24 * 60 * 60)

static const char suites[] = "experimental unstable testing stable-backports stable "
			     "stable-security oldstable-backports oldstable oldstable-security";

struct package {
	const char *name, *version; /* NULL for none */
};

struct debian_request {
	struct arena *arena;
	struct cache *cache;
	const char *spec;
	struct package best; /* of those in the cache */
	const char *note;
};

static bool is_release(const char *spec)
{
	return isdigit((unsigned char)*spec) && strchr(spec, '.') &&
	       !spec[strspn(spec, "0123456789.")];
}

bool source_is_debian(const char *spec)
{
	return (str_eq(spec, SOURCE_LATEST) || is_release(spec)) && !source_is_kernel(spec);
}

static bool is_wanted(const struct debian_request *request, const char *name)
{
	const char *release = str_after(name, PACKAGE);

	return release && is_release(release) &&
	       (str_eq(request->spec, SOURCE_LATEST) || str_eq(request->spec, release));
}

/* Any release ranks above any release candidate. */
static bool is_better(const struct package *package, const struct package *other)
{
	bool candidate = strstr(package->version, "~rc") != NULL;

	if (!other->name)
		return true;
	if (candidate != (strstr(other->version, "~rc") != NULL))
		return !candidate;
	return strverscmp(package->version, other->version) > 0;
}

static const char *tarball_of(const struct debian_request *request, const struct package *package)
{
	return arena_printf(request->arena, "%s/%s" TARBALL,
			    slot_new(request->arena, request->cache, package->name)->dir,
			    package->version);
}

static void find_cached(struct debian_request *request)
{
	struct arena *arena = request->arena;
	const char *slots = path_dir(arena, slot_new(arena, request->cache, PACKAGE)->dir);
	struct strv names, files;

	if (!fs_list(arena, slots, &names, NULL))
		return;
	vec_each(name, &names) {
		if (!is_wanted(request, *name) ||
		    !fs_list(arena, path_join(arena, slots, *name), &files, NULL))
			continue;
		vec_each(file, &files) {
			struct package package = { *name, NULL };

			if (!str_ends(*file, TARBALL))
				continue;
			package.version =
				arena_strndup(arena, *file, strlen(*file) - strlen(TARBALL));
			if (is_better(&package, &request->best))
				request->best = package;
		}
	}
}

static bool find_offered(const struct debian_request *request, const struct apt *apt,
			 struct package *best, struct error *err)
{
	struct arena *arena = request->arena;
	struct strv lines, releases = { 0 };
	struct proc names = { 0 }, madison = { 0 };

	strv_add(arena, &names.argv, "apt-cache", "pkgnames", PACKAGE);
	if (!apt_run(apt, &names, err))
		return false;
	lines = str_split(arena, names.out, "\n");
	strv_add(arena, &madison.argv, "apt-cache", "madison");
	strv_append(arena, &madison.argv, &lines);
	if (!apt_run(apt, &madison, err))
		return false;
	lines = str_lines(arena, madison.out);
	vec_each(line, &lines) {
		struct strv fields = str_split(arena, *line, " |");
		struct package package;

		if (fields.n < 2 || !str_starts(fields.at[0], PACKAGE) || strchr(fields.at[1], '/'))
			continue;
		package = (struct package){ fields.at[0], fields.at[1] };
		strv_push(arena, &releases, package.name + strlen(PACKAGE));
		if (is_wanted(request, package.name) && is_better(&package, best))
			*best = package;
	}
	if (best->name)
		return true;
	strv_sort(&releases);
	error_set(err, "Debian's suites have %s",
		  releases.n ? arena_printf(arena, "only %s", strv_join(arena, &releases, ", ")) :
			       "no kernel source");
	if (apt->unread.n)
		error_set(err, "%s (apt could not read %s)", err->text,
			  strv_join(arena, &apt->unread, ", "));
	return false;
}

/* Moves @tarball into the package's slot, in place of an older version's. */
static bool keep(const struct debian_request *request, const struct package *package,
		 const char *tarball, struct error *err)
{
	SCRATCH(scratch);
	const char *kept = tarball_of(request, package), *dir;
	struct strv files;

	/* Another run may have fetched it meanwhile, and be reading its copy for a long time. */
	if (fs_is_file(kept))
		return true;
	dir = cache_slot(scratch, request->cache, package->name, err);
	if (!dir || !fs_list(scratch, dir, &files, err))
		return false;
	vec_each(file, &files)
		if (str_ends(*file, TARBALL) && !fs_remove(path_join(scratch, dir, *file), err))
			return false;
	return rename(tarball, kept) == 0 || error_errno(err, "cannot write %s", kept);
}

static bool download(const struct debian_request *request, const struct apt *apt,
		     const struct package *package, struct error *err)
{
	struct arena *arena = request->arena;
	struct proc get = { 0 }, extract = { .cwd = apt->dir };
	struct strv files;

	progress("fetching %s %s", package->name, package->version);
	strv_add(arena, &get.argv, "apt-get", "download",
		 arena_printf(arena, "%s=%s", package->name, package->version));
	if (!apt_run(apt, &get, err) || !fs_list(arena, apt->dir, &files, err))
		return false;
	strv_add(arena, &extract.argv, "dpkg-deb", "--extract");
	vec_each(file, &files)
		if (str_ends(*file, ".deb"))
			strv_add(arena, &extract.argv, *file, "package");
	return proc_check(arena, &extract, err) &&
	       keep(request, package,
		    arena_printf(arena, "%s/package/usr/src/%s" TARBALL, apt->dir, package->name),
		    err);
}

/* Brings the best that Debian has into the cache. */
static bool fetch(struct debian_request *request, struct error *err)
{
	SCRATCH(scratch);
	struct apt apt = { request->arena, cache_temp_dir(scratch, request->cache, err), { 0 } };
	struct strv names = str_split(request->arena, suites, " ");
	struct package offered = { 0 };

	if (!apt.dir || !apt_update(&apt, "deb", &names, err) ||
	    !find_offered(request, &apt, &offered, err))
		return false;
	if (is_better(&offered, &request->best)) {
		if (!download(request, &apt, &offered, err))
			return false;
		request->best = offered;
	}
	/* The suites are in order of age, and the old ones never hold the newest kernel. */
	if (str_eq(request->spec, SOURCE_LATEST) && apt.unread.n &&
	    !str_starts(apt.unread.at[0], "old"))
		request->note = arena_printf(
			request->arena,
			"apt could not read Debian's %s, which may have a newer kernel",
			strv_join(request->arena, &apt.unread, ", "));
	return true;
}

static struct digest stamp_key(const struct debian_request *request)
{
	struct hasher hasher;

	hasher_init(&hasher, "debian source");
	hasher_str(&hasher, request->spec);
	hasher_str(&hasher, request->best.version);
	return hasher_finish(&hasher);
}

/* Whether Debian had nothing better when it was asked, less than a day ago. */
static bool is_recent(struct debian_request *request)
{
	struct digest key = stamp_key(request);
	const json_t *stamp = cache_get_json(request->arena, request->cache, &key);
	json_int_t age = time(NULL) - json_integer_value(json_object_get(stamp, "asked"));

	if (age < 0 || age >= RECHECK_SECONDS)
		return false;
	request->note = json_string_value(json_object_get(stamp, "note"));
	return true;
}

static bool resolve(struct debian_request *request, struct error *err)
{
	struct arena *arena = request->arena;
	struct digest key;

	find_cached(request);
	if (is_recent(request))
		return true;
	if (fetch(request, err)) {
		key = stamp_key(request);
		cache_put_json(
			request->cache, &key,
			json_keep(arena, json_pack("{sI ss*}", "asked", (json_int_t)time(NULL),
						   "note", request->note)));
		return true;
	}
	if (request->best.name) {
		request->note = arena_printf(arena, "%s %s is from the cache, and may be old: %s",
					     request->best.name, request->best.version, err->text);
		return true;
	}
	if (str_eq(request->spec, SOURCE_LATEST))
		return error_set(
			err,
			"no linux-source package is in the cache, and none can be fetched: "
			"%s; name a kernel tree or a tarball with --kernel",
			err->text);
	return error_set(err,
			 "Linux %s is not in the cache, and cannot be fetched: %s; install the "
			 "package " PACKAGE "%s, or name a kernel tree with --kernel",
			 request->spec, err->text, request->spec);
}

static const char *installed_version(struct arena *arena, const char *name)
{
	struct proc query = { 0 };

	strv_add(arena, &query.argv, "dpkg-query", "--show", "--showformat=${Version}", name);
	return proc_check(arena, &query, NULL) && *query.out ? query.out : NULL;
}

bool origin_debian(struct arena *arena, struct cache *cache, const char *spec,
		   struct origin *origin, struct source *source, struct error *err)
{
	struct package package = { arena_printf(arena, PACKAGE "%s", spec), NULL };
	const char *tarball = arena_printf(arena, "/usr/src/%s" TARBALL, package.name);
	struct debian_request request = { .arena = arena, .cache = cache, .spec = spec };

	if (fs_is_file(tarball)) {
		package.version = installed_version(arena, package.name);
	} else if (resolve(&request, err)) {
		package = request.best;
		tarball = tarball_of(&request, &package);
	} else {
		return false;
	}
	if (!origin_tarball(arena, tarball, origin, source, err))
		return false;
	if (request.best.name)
		origin->key = arena_printf(arena, "debian %s", package.version);
	if (request.note)
		strv_push(arena, &source->notes, request.note);
	source->family = package.name;
	source->debian_version = package.version;
	source->description = package.version ?
				      arena_printf(arena, "%s %s", package.name, package.version) :
				      package.name;
	return true;
}
