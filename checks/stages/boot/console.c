// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/console.h"

#include <string.h>

#include "base/str.h"

#define MAX_SPLATS 50

struct console_reader {
	struct arena *arena;
	struct console *console;
	size_t next; /* the outcome that is running, or due */
	bool shutting_down;
};

/* Drops "[    1.234567]", the "[  T12]" that may follow it, and one space. */
static const char *without_stamp(const char *line)
{
	const char *rest = line;

	while (*rest == '[') {
		size_t inside = strspn(rest + 1, " .0123456789TC");

		if (!inside || rest[1 + inside] != ']')
			break;
		rest += inside + 2;
	}
	return rest != line && *rest == ' ' ? rest + 1 : rest;
}

struct strv console_lines(struct arena *arena, const char *text, size_t size)
{
	struct buf copy = { .arena = arena };
	struct strv lines, whole = { 0 };

	for (size_t i = 0; i < size; i++)
		if (text[i] != '\0' && text[i] != '\r')
			buf_putc(&copy, text[i]);
	lines = str_lines(arena, buf_str(&copy));
	vec_each(line, &lines) {
		/* An urgent message takes the console in the middle of a line, and prints that again. */
		if (strstr(*line, "** replaying previous printk message **") && whole.n)
			whole.at[--whole.n] = NULL;
		else
			strv_push(arena, &whole, str_printable(arena, without_stamp(*line)));
	}
	return whole;
}

static struct scenario_outcome *due_outcome(const struct console_reader *reader)
{
	const struct console *console = reader->console;

	return console->started && reader->next < console->outcomes.n ?
		       &console->outcomes.at[reader->next] :
		       NULL;
}

static struct scenario_outcome *running_outcome(const struct console_reader *reader)
{
	struct scenario_outcome *outcome = due_outcome(reader);

	return outcome && outcome->progress == UNFINISHED ? outcome : NULL;
}

/* "PMU TRIAL TEXT" */
static void read_violation(struct arena *arena, struct scenario_outcome *outcome, const char *text)
{
	char *rest = arena_strdup(arena, text);
	const char *pmu = strsep(&rest, " "), *trial = strsep(&rest, " ");

	if (rest)
		vec_push(arena, &outcome->violations,
			 ((struct errno_violation){ pmu, trial, rest }));
}

static void read_comment(struct arena *arena, struct scenario_outcome *outcome, const char *comment)
{
	const char *reason = str_after(comment, "failed: "),
		   *violation = str_after(comment, "errno ");

	if (violation)
		read_violation(arena, outcome, violation);
	else if (!reason)
		outcome->remark = comment;
	else if (!outcome->reason)
		outcome->reason = reason;
}

static void read_in_scenario(struct console_reader *reader, struct scenario_outcome *outcome,
			     const char *tap)
{
	SCRATCH(scratch);
	const char *ok =
		arena_printf(scratch, "ok %zu %s", reader->next + 1, outcome->scenario->name);
	const char *comment = str_after(tap, "# ");

	if (comment) {
		read_comment(reader->arena, outcome, comment);
	} else if (str_eq(tap, ok) || str_eq(str_after(tap, "not "), ok)) {
		/* A child, such as a racer of hotplug-race, may say "failed" before an "ok". */
		outcome->progress = str_eq(tap, ok) && !outcome->reason ? PASSED : FAILED;
		reader->next++;
	}
}

static void read_taint(struct console_reader *reader, const char *taint)
{
	const char *text = arena_printf(reader->arena, "the kernel has tainted itself (%s)", taint);

	if (!reader->console->splats.n)
		vec_add(reader->arena, &reader->console->splats)->splat =
			(struct splat){ .headline = text, .kind = "tainted" };
}

static void read_tap(struct console_reader *reader, const char *tap)
{
	struct console *console = reader->console;
	struct scenario_outcome *due = due_outcome(reader);
	uint64_t count;

	if (!console->started)
		console->started = str_starts(tap, "1..") && str_to_u64(tap + 3, &count) &&
				   count == console->outcomes.n;
	else if (running_outcome(reader))
		read_in_scenario(reader, due, tap);
	else if (due && str_eq(str_after(tap, "# run "), due->scenario->name))
		due->progress = UNFINISHED;
	else if (str_starts(tap, "# tainted "))
		read_taint(reader, str_after(tap, "# tainted "));
	else if (!due && str_eq(tap, "# shutdown"))
		reader->shutting_down = true;
	else if (reader->shutting_down && str_eq(tap, GUEST_KEXEC_ARRIVED))
		console->ended = true;
}

/* Returns the number of lines that the report has. */
static size_t read_splat(struct console_reader *reader, size_t index)
{
	struct console *console = reader->console;
	struct scenario_outcome *outcome = running_outcome(reader);
	struct console_splat *seen;

	if (outcome)
		outcome->splatted = true;
	if (console->splats.n == MAX_SPLATS)
		return 1;
	seen = vec_add(reader->arena, &console->splats);
	seen->during = outcome ? outcome->scenario : NULL;
	return splat_read(reader->arena, console->lines.at + index, console->lines.n - index,
			  &seen->splat);
}

struct console *console_read(struct arena *arena, const char *text, size_t size,
			     const struct scenarios *due)
{
	struct console *console = arena_make(arena, struct console);
	struct console_reader reader = { .arena = arena, .console = console };
	size_t splat_end = 0;

	console->lines = console_lines(arena, text, size);
	vec_each(scenario, due)
		vec_add(arena, &console->outcomes)->scenario = *scenario;
	for (size_t i = 0; i < console->lines.n; i++) {
		const char *line = console->lines.at[i], *tap = str_after(line, GUEST_PREFIX);
		struct scenario_outcome *outcome = running_outcome(&reader);

		if (outcome)
			strv_push(arena, &outcome->lines, line);
		if (tap)
			read_tap(&reader, tap);
		else if (i >= splat_end && splat_starts(line))
			splat_end = i + read_splat(&reader, i);
		else if (reader.shutting_down && str_starts(line, "reboot: Restarting system"))
			console->ended = true;
	}
	return console;
}

bool console_is_clean(const struct console *console)
{
	vec_each(outcome, &console->outcomes)
		if (outcome->progress != PASSED)
			return false;
	return console->ended && !console->splats.n;
}
