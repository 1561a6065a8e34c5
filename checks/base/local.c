// SPDX-License-Identifier: GPL-2.0-only
#include "base/local.h"

#include <ctype.h>
#include <pwd.h>
#include <string.h>
#include <unistd.h>

#include "base/digest.h"
#include "base/fs.h"
#include "base/str.h"
#include "base/word.h"

/* What stands before or after a path in a message or a command. */
#define DELIMITERS " \t\r\n'\"`:;,=()<>[]{}|"

struct local {
	enum local_kind kind;
	const char *path;
};

static struct {
	struct arena *arena;
	VEC(struct local) paths;
	const char *user;
} known;

static void add_spelling(enum local_kind kind, const char *path)
{
	size_t length = path ? strlen(path) : 0;

	while (length && path[length - 1] == '/')
		length--;
	/* A bare name tells nothing, and could be any word of the text. /dev/fd/63 is a pipe. */
	if (!length || !memchr(path, '/', length) || strspn(path, "./") >= length ||
	    str_starts(path, "/dev/"))
		return;
	*vec_add(known.arena, &known.paths) =
		(struct local){ kind, arena_strndup(known.arena, path, length) };
}

void local_add(enum local_kind kind, const char *path)
{
	if (!known.arena) {
		const struct passwd *user = getpwuid(geteuid());

		known.arena = arena_new();
		known.user = user ? arena_strdup(known.arena, user->pw_name) : NULL;
	}
	add_spelling(kind, path);
	if (path && kind != LOCAL_TARGET)
		add_spelling(kind, path_real(known.arena, path, NULL));
}

static bool ends_name(const char *at)
{
	/* strchr() finds the NUL too. */
	return strchr(DELIMITERS, at[strspn(at, ".")]) != NULL;
}

/* The longest, and of equals the first to be added. */
static const struct local *known_at(const char *text)
{
	const struct local *best = NULL;

	vec_each(local, &known.paths) {
		const char *rest = *text == *local->path ? str_after(text, local->path) : NULL;

		if (rest && (*rest == '/' || ends_name(rest)) &&
		    (!best || strlen(local->path) > strlen(best->path)))
			best = local;
	}
	return best;
}

static bool starts_private_path(const char *text)
{
	if (*text != '/' || !(is_word_char(text[1]) || text[1] & 0x80 || text[1] == '.') ||
	    text[1 + strcspn(text + 1, DELIMITERS "/")] != '/')
		return false;
	return !str_starts_any(text, "/usr/", "/bin/", "/sbin/", "/lib/", "/lib64/", "/etc/",
			       "/dev/", "/proc/", "/sys/");
}

/* After a delimiter, or after an option such as gcc's -I. */
static bool may_start_path(const char *text, const char *at)
{
	if (at == text || strchr(DELIMITERS, at[-1]))
		return true;
	return *at == '/' && at - text >= 2 && at[-2] == '-' && isupper((unsigned char)at[-1]);
}

/*
 * The name of a slot holds that of the user's tree, so STORE/slots/NAME/src/mm/slub.c becomes
 * mm/slub.c. NULL if @path is not in a cache, this one or that of a saved result.
 */
static const char *in_cache(struct arena *arena, const char *path)
{
	const char *rest = strstr(path, "/store-");

	if (!rest || !isdigit((unsigned char)rest[strlen("/store-")]))
		return NULL;
	for (int names = 0; rest && names < 3; names++)
		rest = strchr(rest + 1, '/');
	if (!rest || strstr(path, "/locks/"))
		return "<cache>";
	return str_starts(rest, "/src/") ? rest + strlen("/src/") :
					   arena_printf(arena, "<cache>%s", rest);
}

static const char *last_name(struct arena *arena, const char *path)
{
	const char *normal = path_normal(arena, path), *name = path_base(normal);

	return str_eq(name, known.user) || str_eq(path_dir(arena, normal), "/home") ? "~" : name;
}

static const char *shorten(struct arena *arena, const struct local *local, const char *path)
{
	const char *rest = local ? path + strlen(local->path) : path,
		   *cached = in_cache(arena, path);

	if (local && local->kind == LOCAL_TARGET)
		return arena_printf(arena, "%.*s:%s-%.6s", (int)strcspn(path, ":"), path,
				    last_name(arena, path), digest_of(path, strlen(path)).hex);
	rest += strspn(rest, "/");
	if (local && local->kind != LOCAL_FILE && !*rest)
		return ".";
	if (cached && !(local && local->kind == LOCAL_TREE && !strstr(rest, "store-")))
		return cached;
	return local && local->kind == LOCAL_TREE ? rest : last_name(arena, path);
}

/* The length of "(user@host)" in a kernel's banner, if @at is there; else 0. */
static size_t builder_at(const char *text, const char *at)
{
	static const char banner[] = "Linux version ";
	const char *release = at - 1;
	size_t length;

	if (*at != '(' || at == text || *release != ' ')
		return 0;
	while (release > text && release[-1] != ' ')
		release--;
	length = strcspn(at, " )\n");
	return (size_t)(release - text) >= strlen(banner) &&
			       str_starts(release - strlen(banner), banner) && at[length] == ')' &&
			       memchr(at, '@', length) ?
		       length + 1 :
		       0;
}

char *local_hide(struct arena *arena, const char *text)
{
	struct buf out = { .arena = arena };

	for (const char *at = text; *at;) {
		bool starts = may_start_path(text, at);
		const struct local *local = starts ? known_at(at) : NULL;
		size_t length = builder_at(text, at);

		if (length) {
			buf_puts(&out, "(user@host)");
		} else if (local || (starts && starts_private_path(at))) {
			length = local ? strlen(local->path) : 0;
			while (!ends_name(at + length))
				length++;
			buf_puts(&out, shorten(arena, local, arena_strndup(arena, at, length)));
		} else {
			buf_putc(&out, *at);
			length = 1;
		}
		at += length;
	}
	return buf_str(&out);
}
