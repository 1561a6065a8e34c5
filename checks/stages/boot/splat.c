// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/splat.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "guest/scenarios.h"

#define MAX_QUOTED 70

struct splat_form {
	const char *start;
	const char *kind; /* NULL: the headline's first words */
	bool fatal; /* then what follows, up to the panic, is the same report */
};

/* Matched at the start of a line only: a healthy boot has "WARNING" in the middle of some. */
static const struct splat_form forms[] = {
	{ "WARNING: CPU: ", "WARNING", false },
	{ "WARNING: ", NULL, false },
	{ "BUG: kernel NULL pointer dereference", NULL, true },
	{ "BUG: unable to handle", NULL, true },
	{ "BUG: ", NULL, false },
	{ "[ BUG: ", "BUG: invalid wait context", false },
	{ "BUG ", "slab corruption", false },
	{ "kernel BUG at ", "kernel BUG", true },
	{ "Unable to handle kernel ", NULL, true },
	{ "general protection fault", NULL, true },
	{ "Oops", NULL, true },
	{ "Internal error: ", NULL, true },
	{ "Kernel panic - ", NULL, true },
	{ "PANIC: ", NULL, true },
	{ "UBSAN: ", NULL, false },
	{ "INFO: trying to register non-static key", NULL, false },
	{ "INFO: task ", "hung task", false },
	{ "rcu: INFO: ", "RCU stall", false },
	{ "watchdog: BUG: ", "lockup", false },
	{ "unchecked MSR access error", NULL, false },
};

static const struct splat_form *form_of(const char *line)
{
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		if (str_starts(line, forms[i].start))
			return &forms[i];
	return NULL;
}

bool splat_starts(const char *line)
{
	return form_of(line);
}

/* Stops at a place, a task, or anything with a number in it. */
static const char *first_words(struct arena *arena, const char *headline)
{
	struct strv words = str_split(arena, headline, " \t,"), kept = { 0 };

	vec_each(word, &words) {
		if (strpbrk(*word, "0123456789/[") || str_eq(*word, "in") || str_eq(*word, "at"))
			break;
		strv_push(arena, &kept, *word);
	}
	return strv_join(arena, &kept, " ");
}

/* The functions that print a report are at the top of its stack. */
static bool is_reporter(const char *function)
{
	return str_starts_any(function, "dump_", "show_stack", "panic", "vpanic", "__might_",
			      "__schedule_bug", "check_preemption_", "debug_smp_", "lockdep_",
			      "__warn", "__ubsan_", "ubsan_", "__list_", "print_",
			      "__this_cpu_preempt", "check_object", "check_bytes_",
			      "register_lock_", "__lock_acquire", "lock_acquire");
}

/* The name in "name.isra.0+0x1c/0x40", unless the unwinder doubts it with a "?". */
static const char *function_in(struct arena *arena, const char *line)
{
	const char *end = strstr(line, "+0x"), *start = end, *name;

	if (!end || line[strspn(line, " ")] == '?')
		return NULL;
	while (start > line && (isalnum((unsigned char)start[-1]) || strchr("_.", start[-1])))
		start--;
	name = arena_strndup(arena, start, strcspn(start, ".+"));
	return *name && !is_reporter(name) ? name : NULL;
}

/* Finds "kernel/events/core.c:123". A path outside the tree is of no use to a report. */
static void find_place(struct arena *arena, struct splat *splat)
{
	struct strv words = str_split(arena, splat->headline, " ");

	vec_each(word, &words) {
		const char *colon = strchr(*word, ':'), *file;
		unsigned long line = colon ? strtoul(colon + 1, NULL, 10) : 0;

		if (!line || line > INT_MAX)
			continue;
		file = arena_strndup(arena, *word, (size_t)(colon - *word));
		if (!str_ends_any(file, ".c", ".h"))
			continue;
		if (str_starts(file, "./"))
			file += 2;
		if (*file != '/' && !strstr(file, "../")) {
			splat->file = file;
			splat->line = (unsigned int)line;
		}
		return;
	}
}

static bool is_last(const char *line)
{
	return str_starts_any(line, "---[ end ", "================");
}

/* The guest may go on printing from another CPU after an oops, so GUEST_PREFIX ends any report. */
static size_t extent(const char *const *lines, size_t count, bool fatal)
{
	for (size_t i = 1; i < count; i++) {
		if (str_starts(lines[i], GUEST_PREFIX))
			return i;
		if (!fatal && (form_of(lines[i]) || strstr(lines[i], "[ cut here ]")))
			return i;
		if (!fatal && is_last(lines[i]))
			return i + 1;
	}
	return count;
}

size_t splat_read(struct arena *arena, const char *const *lines, size_t count, struct splat *splat)
{
	const struct splat_form *form = form_of(lines[0]);
	size_t length = extent(lines, count, form->fatal);
	struct buf text = { .arena = arena };

	*splat = (struct splat){
		.headline = lines[0],
		.kind = form->kind ? form->kind : first_words(arena, lines[0]),
	};
	find_place(arena, splat);
	for (size_t i = 0; i < length && i < MAX_QUOTED; i++) {
		if (!splat->function)
			splat->function = function_in(arena, lines[i]);
		buf_printf(&text, "%s\n", lines[i]);
	}
	splat->text = buf_str(&text);
	return length;
}
