// SPDX-License-Identifier: GPL-2.0-only
/* style_docs(): the pages of Documentation/ against the toctrees that name them. */
#include "stages/style/style.h"

#include <fnmatch.h>
#include <string.h>

#include "base/fs.h"
#include "base/str.h"

#define ROOT "Documentation"

struct page_link {
	const char *page; /* a path from the kernel's root, or a glob */
	unsigned int line;
	bool in_toctree;
};

struct page_links {
	struct page_link *at;
	size_t n, cap;
};

/* @entry is such as "acme-pmu", "/admin-guide/x.rst" or "The title <acme-pmu>". */
static const char *page_of(struct arena *arena, const char *from, const char *entry)
{
	const char *angle = str_ends(entry, ">") ? strrchr(entry, '<') : NULL;
	const char *name = angle ? arena_strndup(arena, angle + 1, strlen(angle) - 2) : entry;

	return path_normal(arena, arena_printf(arena, "%s/%s%s",
					       *name == '/' ? ROOT : path_dir(arena, from), name,
					       str_ends(name, ".rst") ? "" : ".rst"));
}

static struct page_links links_of(struct arena *arena, const struct view *view, const char *path)
{
	const char *text = view_read(arena, view, path);
	struct strv lines = str_lines(
		arena,
		text && (strstr(text, "toctree::") || strstr(text, "include::")) ? text : "");
	struct page_links links = { 0 };
	size_t toctree = SIZE_MAX; /* the indent of the one that is open */

	for (unsigned int i = 0; i < lines.n; i++) {
		size_t indent = strspn(lines.at[i], " \t");
		const char *line = str_trim(arena, lines.at[i]),
			   *include = strstr(line, "include:: ");

		if (!*line)
			continue;
		if (indent <= toctree || toctree == SIZE_MAX)
			toctree = str_starts(line, "..") && strstr(line, "toctree::") ? indent :
											SIZE_MAX;
		else if (*line != ':' && !str_starts(line, ".. ") && !strstr(line, "://") &&
			 !str_eq(line, "self"))
			*vec_add(arena, &links) =
				(struct page_link){ page_of(arena, path, line), i + 1, true };
		if (include && str_starts(line, ".."))
			*vec_add(arena, &links) = (struct page_link){
				.page = page_of(arena, path, include + strlen("include:: "))
			};
	}
	return links;
}

static bool names_page(const struct view *view, const char *index, const char *page)
{
	SCRATCH(scratch);
	struct page_links links = links_of(scratch, view, index);

	vec_each(link, &links)
		if (fnmatch(link->page, page, FNM_PATHNAME) == 0)
			return true;
	return false;
}

static bool is_named(struct style *style, const char *page)
{
	const char *text = view_read(style->arena, &style->view, page);
	struct strv all;

	if (!text || strstr(text, ":orphan:") || str_eq(page, ROOT "/index.rst"))
		return true;
	for (const char *dir = page; strchr(dir, '/');) {
		dir = path_dir(style->arena, dir);
		if (names_page(&style->view, path_join(style->arena, dir, "index.rst"), page))
			return true;
	}
	all = style_files(style, ROOT "/*.rst");
	vec_each(index, &all)
		if (names_page(&style->view, *index, page))
			return true;
	return false;
}

/* The pages that the series touches, and those that it takes out of an index. */
static struct strv pages_at_stake(struct style *style)
{
	const struct series_scope *scope = style->setup->scope;
	struct view base = scope_view(scope, 0), tip = scope_view(scope, scope->tip);
	struct strv pages = style_touched(style, ROOT "/*.rst");

	vec_each(path, &scope->touched) {
		struct page_links links = str_ends(*path, ".rst") ?
						  links_of(style->arena, &base, *path) :
						  (struct page_links){ 0 };

		vec_each(link, &links)
			if (str_starts(link->page, ROOT "/") &&
			    view_has(&style->view, link->page) &&
			    !names_page(&tip, *path, link->page))
				strv_push_unique(style->arena, &pages, link->page);
		/* The indexes above a page that is moved or removed. */
		for (const char *dir = *path; str_starts(dir, ROOT "/") &&
					      str_ends(*path, ".rst") && !view_has(&tip, *path);) {
			dir = path_dir(style->arena, dir);
			if (view_has(&style->view, path_join(style->arena, dir, "index.rst")))
				strv_push_unique(style->arena, &pages,
						 path_join(style->arena, dir, "index.rst"));
		}
	}
	return pages;
}

void style_docs(struct style *style)
{
	struct strv pages = pages_at_stake(style);

	vec_each(page, &pages) {
		struct page_links links = links_of(style->arena, &style->view, *page);

		if (!is_named(style, *page))
			style_add(style, (struct finding){ "docs", SEVERITY_WARNING, *page,
							   .message = "no toctree names this page",
							   .key = "orphan" });
		vec_each(link, &links)
			if (link->in_toctree && !strpbrk(link->page, "*?[") &&
			    !view_has(&style->view, link->page))
				style_add(
					style,
					(struct finding){
						"docs", SEVERITY_WARNING, *page, link->line,
						.message = arena_printf(
							style->arena,
							"the toctree names %s, which is not there",
							link->page),
						.cure = "Correct the entry, or add the page.",
						.key = link->page });
		style_cover(style, "toctree", *page, CAUSE_NONE, NULL);
	}
}
