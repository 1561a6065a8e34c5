// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/transcript.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "guest/module/abi.h"
#include "stages/boot/console.h"

#define MAX_SIGHTINGS 2000
#define HANG_LINES 60

struct transcript_reader {
	struct arena *arena;
	struct transcript *transcript;
	struct strv lines;
	size_t next;
	const char *code; /* of the trial */
	struct strv steps;
	bool probing, in_driver_probe, tolerant;
	bool explained; /* why the guest has ended */
};

/* A WARN(), and not one of lockdep's reports, which start alike. */
static bool is_warn(const char *line)
{
	return str_starts(line, "WARNING: ") &&
	       (str_starts(line, "WARNING: CPU: ") || strstr(line, ", CPU#"));
}

/* These leave the kernel's checkers on, and its memory whole. */
static bool is_harmless(const char *line)
{
	return is_warn(line) || str_starts_any(line, "BUG: using ", "BUG: sleeping function");
}

/* A report in probe would come again in every guest, so there the guest goes on if it can. */
bool spoilage_allows(struct spoilage *spoilage, const char *line)
{
	const char *said = str_after(line, MOCK_PREFIX);

	if (said && str_starts(said, "probe"))
		spoilage->probing = !str_starts(said, "probed");
	else if (!said && splat_starts(line) && !is_harmless(line) && !spoilage->probing)
		spoilage->spoiled = true;
	return !said || !spoilage->spoiled;
}

static struct sighting *add_sighting(struct transcript_reader *reader, const char *rule,
				     const char *check, const char *message)
{
	struct transcript *transcript = reader->transcript;
	struct sighting *sighting = vec_add(reader->arena, &transcript->sightings);

	*sighting = (struct sighting){ rule,
				       check,
				       "",
				       message,
				       transcript->unfinished,
				       .code = reader->probing ? transcript->probe_code :
								 reader->code };
	strv_append(reader->arena, &sighting->steps, &reader->steps);
	return sighting;
}

static void add_remark(struct transcript_reader *reader, enum cause cause, const char *text)
{
	if (reader->transcript->unfinished)
		vec_push(reader->arena, &reader->transcript->remarks,
			 ((struct scenario_remark){ reader->transcript->unfinished, text, cause }));
}

/* The faulting instruction, if the driver has it; then its callers. */
static struct strv stack_of(struct arena *arena, const char *text)
{
	struct strv lines = str_lines(arena, text), stack = { 0 };

	vec_each(line, &lines) {
		if (str_starts(*line, "Allocated by"))
			break;
		if (strstr(*line, "+0x") && !str_starts_any(*line, "lr : ", "WARNING: "))
			strv_push(arena, &stack, *line);
	}
	return stack;
}

/* KASAN sees a bad pointer just before the oops. They are one fault. */
static const char *kind_of(const struct splat *splat)
{
	if (is_warn(splat->headline))
		return "WARN()";
	if (str_starts_any(splat->kind, "BUG: KASAN: null-ptr", "Unable to handle kernel NULL"))
		return "Oops: NULL pointer dereference";
	if (str_starts_any(splat->kind, "BUG: KASAN: user-memory", "BUG: KASAN: wild-memory",
			   "Unable to handle kernel "))
		return "Oops: bad pointer";
	return splat->kind;
}

static void read_splat(struct transcript_reader *reader)
{
	const char *const *first = &reader->lines.at[reader->next];
	struct sighting *sighting;
	struct splat splat;
	const char *kind;

	reader->next += splat_read(reader->arena, first, reader->lines.n - reader->next, &splat);
	if (is_warn(*first) && reader->tolerant)
		return;
	/* The rest follows from it: an oops after KASAN's warning, a panic after that. */
	if (reader->explained)
		return;
	reader->explained = reader->transcript->crashed = !is_harmless(*first) && !reader->probing;
	kind = kind_of(&splat);
	sighting = add_sighting(
		reader, "mock-splat", kind,
		is_warn(*first) ? "a WARN() fires" :
				  arena_printf(reader->arena, "the kernel reports \"%s\"", kind));
	/* A width or a divisor that probe has read as 0 is the mock's, and not the driver's. */
	sighting->doubt = reader->probing && reader->in_driver_probe &&
			  reader->transcript->guesses.n && str_starts(kind, "UBSAN: shift");
	if (sighting->doubt)
		add_remark(
			reader, CAUSE_NOT_MODELLED,
			"probe shifts by a value that it has read as 0; give that register in a description");
	else if (reader->probing && !is_harmless(*first))
		add_remark(
			reader, CAUSE_NOT_MODELLED,
			"each guest has had a report before its first trial, which can turn lockdep off");
	sighting->console = splat.text;
	sighting->stack = stack_of(reader->arena, splat.text);
}

static void add_hang(struct transcript_reader *reader, const char *code, size_t first)
{
	struct sighting *sighting =
		add_sighting(reader, "mock-hang", "hang", "the driver does not return");
	struct strv quoted = { 0 };

	for (size_t i = first; i < reader->lines.n && quoted.n < HANG_LINES; i++)
		if (!str_starts(reader->lines.at[i], MOCK_PREFIX))
			strv_push(reader->arena, &quoted, reader->lines.at[i]);
	sighting->console = quoted.n ? strv_join(reader->arena, &quoted, "\n") : NULL;
	sighting->stack = stack_of(reader->arena, quoted.n ? sighting->console : "");
	strv_push(reader->arena, &sighting->stack, code);
	reader->explained = reader->transcript->crashed = true;
}

static const char *field(char **rest)
{
	return *rest ? strsep(rest, "|") : "";
}

static void read_fault(struct transcript_reader *reader, char *rest, bool doubt)
{
	const struct check_row *check = check_find(field(&rest));
	const char *key = field(&rest), *code = field(&rest);
	struct sighting *sighting;

	if (!check || !rest)
		return;
	sighting = add_sighting(reader, check->rule, check->name, rest);
	sighting->key = key;
	sighting->code = code;
	sighting->doubt = doubt;
}

static bool read_progress(struct transcript_reader *reader, const char *word, char *rest)
{
	struct transcript *transcript = reader->transcript;

	if (str_eq(word, "scenario") && scenario_bit(rest)) {
		transcript->unfinished = rest;
		transcript->next_trial = 0;
		reader->steps = (struct strv){ 0 };
	} else if (str_eq(word, "done")) {
		transcript->done |= scenario_bit(transcript->unfinished);
		transcript->unfinished = NULL;
	} else if (str_eq(word, "trial")) {
		transcript->next_trial = (unsigned int)strtoul(field(&rest), NULL, 10) + 1;
		reader->code = field(&rest);
		reader->steps = (struct strv){ 0 };
		strv_push(reader->arena, &reader->steps, field(&rest));
	} else if (str_eq(word, "step")) {
		strv_push(reader->arena, &reader->steps, rest);
	} else if (str_eq(word, "failing")) {
		strv_pushf(reader->arena, &reader->steps, STEP_FAILING "%s", rest);
	} else if (str_eq(word, "resume")) {
		transcript->next_trial = (unsigned int)strtoul(rest, NULL, 10);
		reader->explained = true;
	} else {
		return false;
	}
	return true;
}

static bool read_probe(struct transcript_reader *reader, const char *word, char *rest)
{
	struct transcript *transcript = reader->transcript;

	if (str_eq(word, "id")) {
		int index = (int)strtol(field(&rest), NULL, 10);

		vec_push(reader->arena, &transcript->ids,
			 ((struct match_id){ index, field(&rest) }));
	} else if (str_is_any(word, "probe", "probe-event")) {
		reader->probing = true;
		reader->in_driver_probe = str_eq(word, "probe");
		transcript->probe_code = rest;
	} else if (str_eq(word, "probed")) {
		reader->probing = false;
	} else if (str_eq(word, "guess")) {
		strv_push_unique(reader->arena, &transcript->guesses, rest);
	} else if (str_eq(word, "unprobed")) {
		transcript->unprobed = rest;
	} else {
		return false;
	}
	return true;
}

static void read_said(struct transcript_reader *reader, const char *said)
{
	char *rest = arena_printf(reader->arena, "%s%s", said, strchr(said, ' ') ? "" : " ");
	const char *word = strsep(&rest, " ");

	if (read_progress(reader, word, rest) || read_probe(reader, word, rest))
		return;
	if (str_is_any(word, "fault", "doubt")) {
		read_fault(reader, rest, str_eq(word, "doubt"));
	} else if (str_eq(word, "tolerate")) {
		reader->tolerant = str_eq(rest, "1");
	} else if (str_is_any(word, "skip", "gap")) {
		add_remark(reader, str_eq(word, "skip") ? CAUSE_OUT_OF_SCOPE : CAUSE_NOT_MODELLED,
			   rest);
	} else if (str_eq(word, "hang") && !reader->explained) {
		add_hang(reader, rest, reader->next);
		reader->next = reader->lines.n;
	} else if (str_eq(word, "#") && str_starts(rest, "failed: ")) {
		add_remark(reader, CAUSE_NOT_MODELLED,
			   arena_printf(reader->arena, "a trial %s", rest));
		reader->explained = true;
	}
}

static void read_logged(struct transcript_reader *reader, const char *line)
{
	static const char unknown[] = ": Unknown symbol ";
	const char *symbol = strstr(line, unknown);

	if (symbol) {
		symbol += strlen(unknown);
		strv_push_unique(reader->arena, &reader->transcript->unknown_symbols,
				 arena_strndup(reader->arena, symbol, strcspn(symbol, " ")));
	} else if (strstr(line, " printk messages dropped **")) {
		add_remark(reader, CAUSE_NOT_MODELLED,
			   "the guest printed so much that lines were lost");
	} else if (reader->probing && *line && !strstr(line, "taint") &&
		   !strstr(line, "of_node link") &&
		   !str_starts_any(line, "====", "----", "pci ", "pci_bus ", "PCI host")) {
		strv_push(reader->arena, &reader->transcript->probe_log, line);
	}
}

struct transcript *transcript_read(struct arena *arena, const char *text, size_t size, bool hung)
{
	struct transcript *transcript = arena_make(arena, struct transcript);
	struct transcript_reader reader = { arena, transcript,
					    .lines = console_lines(arena, text, size) };
	struct spoilage spoilage = { 0 };

	for (size_t i = 0; i < reader.lines.n; i++)
		if (!spoilage_allows(&spoilage, reader.lines.at[i]))
			reader.lines.n = i;
	while (reader.next < reader.lines.n && transcript->sightings.n < MAX_SIGHTINGS) {
		const char *line = reader.lines.at[reader.next], *said = strstr(line, MOCK_PREFIX);

		if (splat_starts(line)) {
			read_splat(&reader);
			continue;
		}
		reader.next++;
		if (said)
			read_said(&reader, said + strlen(MOCK_PREFIX));
		else
			read_logged(&reader, line);
	}
	if (hung && transcript->unfinished && !reader.explained)
		add_hang(&reader, "", reader.lines.n);
	transcript->died_probing = reader.probing && !transcript->unprobed;
	if (transcript->died_probing)
		transcript->unprobed = "the guest dies before an event has run";
	if (!transcript->unprobed && !reader.explained)
		add_remark(&reader, CAUSE_NOT_MODELLED,
			   "the guest ended in it, and gave no reason");
	return transcript;
}
