// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/mock/emit.h"

#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "base/word.h"
#include "kbuild/code_place.h"

#define LAST_STEPS 4
#define LAST_GUESSES 12
#define LAST_LOGGED 3

struct mock_emitter {
	struct arena *arena;
	struct result *result;
	const struct view *view;
	const struct driver_trials *driver;
	const char *command;
	VEC(struct code_map *) maps; /* one for each module */
	struct map events; /* "CHECK EVENT" for each that is counted */
};

void mock_emit_gap(struct result *result, const char *path, const char *part, enum cause cause,
		   const char *why)
{
	SCRATCH(scratch);

	result_gap(result, cause,
		   (struct coverage){ "boot",
				      part ? arena_printf(scratch, "%s: %s", path, part) : path,
				      why, MOCK_TARGET, .file = path });
}

/* @line has "function+0x10/0x40 [module]". A caller's address is that after its call. */
static bool place_of(const struct mock_emitter *emitter, const char *line, bool caller,
		     struct code_place *place)
{
	const char *plus = line ? strstr(line, "+0x") : NULL, *start = plus;
	const struct external_modules *modules = &emitter->driver->modules;

	while (start && start > line && (is_word_char(start[-1]) || start[-1] == '.'))
		start--;
	for (size_t i = 0; plus && i < modules->list.n; i++) {
		uint64_t offset = strtoull(plus + 1, NULL, 16);

		if (strstr(plus, arena_printf(emitter->arena, " [%s]", modules->list.at[i].name)) &&
		    code_map_find(emitter->maps.at[i],
				  arena_strndup(emitter->arena, start, (size_t)(plus - start)),
				  offset - (caller && offset), &emitter->driver->subject->sources,
				  place))
			return true;
	}
	return false;
}

static bool is_caller(const char *frame)
{
	return !str_starts(frame, "pc : ") && !str_ends(frame, "(P)");
}

static struct code_place locate(const struct mock_emitter *emitter, const struct sighting *sighting)
{
	struct code_place place;

	vec_each(line, &sighting->stack)
		if (place_of(emitter, *line, is_caller(*line), &place))
			return place;
	if (place_of(emitter, sighting->code, false, &place) &&
	    (!str_eq(sighting->rule, "mock-probe") ||
	     str_eq(place.file, emitter->driver->subject->path)))
		return place;
	return (struct code_place){ .file = emitter->driver->subject->path };
}

static const char *step_text(const struct mock_emitter *emitter, const char *step)
{
	const char *call = str_after(step, STEP_FAILING);
	struct code_place place;

	if (!call)
		return step;
	return arena_printf(
		emitter->arena, "%.*s() fails%s", (int)word_length(call), call,
		place_of(emitter, call, false, &place) ?
			arena_printf(emitter->arena, ", called at %s:%u", place.file, place.line) :
			"");
}

/* Registers, the state of the machine, and the frames that print a report or make a system call. */
static bool is_noise(const char *line)
{
	const char *word = line + strspn(line, " ");

	return !*line || (*line == 'x' && strstr(line, ": ")) ||
	       (str_starts(line, "  ") && !strstr(line, "+0x")) ||
	       strstr(line, "[" MOCK_MODULE "]") || strstr(line, "pgd") ||
	       str_starts_any(word, "Mem abort", "Data abort",
			      "sp : ", "lr : ", "pstate: ", "Hardware name",
			      "Tainted: ", "Modules linked", "====", "----", "---[", "irq event",
			      "hardirqs ", "softirqs ", "show_stack", "dump_stack", "print_report",
			      "kasan_", "__kasan_", "poison_", "el0", "do_el0", "__arm64_sys");
}

static void add_console(const struct mock_emitter *emitter, struct buf *detail, const char *text)
{
	struct strv lines = str_lines(emitter->arena, external_relative(emitter->arena, text));

	buf_puts(detail, "Console:\n");
	vec_each(line, &lines) {
		struct code_place place;

		if (line != lines.at && str_starts_any(*line, "Code: ", "Kernel panic"))
			break;
		if (is_noise(*line))
			continue;
		buf_printf(detail, "  %s", *line);
		if (!str_starts(*line, "WARNING") &&
		    place_of(emitter, *line, is_caller(*line), &place))
			buf_printf(detail, " %s:%u", place.file, place.line);
		buf_putc(detail, '\n');
	}
}

static const char *evidence(const struct mock_emitter *emitter, const struct guest_record *guest,
			    const struct sighting *sighting)
{
	struct buf detail = { .arena = emitter->arena };
	const struct strv *steps = &sighting->steps;

	buf_printf(&detail, "Steps, on a mock %s:\n", guest->id ? guest->id : "device");
	if (!steps->n)
		buf_puts(&detail, "  load the driver, and probe\n");
	for (size_t i = 0; i < steps->n; i++) {
		if (!i || i + LAST_STEPS >= steps->n)
			buf_printf(&detail, "  %s\n", step_text(emitter, steps->at[i]));
		else if (i == 1)
			buf_puts(&detail, "  ...\n");
	}
	if (sighting->console)
		add_console(emitter, &detail, sighting->console);
	if (sighting->scenario)
		buf_printf(&detail, "To repeat it: %s --scenario %s\n", emitter->command,
			   sighting->scenario);
	return buf_str(&detail);
}

static const char *source_line(const struct mock_emitter *emitter, const struct code_place *place)
{
	const char *text = view_read(emitter->arena, emitter->view, place->file);
	struct strv lines = str_lines(emitter->arena, text ? text : "");

	return place->line && place->line <= lines.n ? lines.at[place->line - 1] : NULL;
}

static struct finding *find_same(const struct result *result, const struct finding *finding)
{
	vec_each(known, &result->findings)
		if (str_eq(known->file, finding->file) && known->line == finding->line &&
		    str_eq(known->key, finding->key))
			return known;
	return NULL;
}

/* One test in the driver may refuse many events of sysfs. They are one finding, with a weight. */
static bool counts_event(struct mock_emitter *emitter, const struct sighting *sighting)
{
	const char *name = arena_printf(emitter->arena, "%s %s", sighting->check, sighting->key);
	bool fresh = !map_has(&emitter->events, name);

	map_put(emitter->arena, &emitter->events, name, NULL);
	return fresh;
}

static void add_sighting(struct mock_emitter *emitter, const struct guest_record *guest,
			 const struct sighting *sighting)
{
	const struct code_place place = locate(emitter, sighting);
	bool of_event = str_starts(sighting->key, EVENT_KEY);
	struct finding *known, finding = {
		.rule = sighting->rule,
		.severity = sighting->doubt ? SEVERITY_NOTE : rule_find(sighting->rule)->severity,
		.file = place.file,
		.line = place.line,
		.symbol = place.function,
		.message = sighting->message,
		.target = MOCK_TARGET,
		.key = arena_printf(emitter->arena, "%s|%s", sighting->check,
				    of_event ? EVENT_KEY : sighting->key),
		.weight = of_event && counts_event(emitter, sighting),
	};

	known = find_same(emitter->result, &finding);
	if (known && known->severity >= finding.severity) {
		known->weight += finding.weight;
		return;
	}
	if (!check_find(sighting->check) && sighting->scenario)
		finding.message = arena_printf(emitter->arena, "%s, in the scenario %s",
					       sighting->message, sighting->scenario);
	finding.source = source_line(emitter, &place);
	finding.detail = evidence(emitter, guest, sighting);
	if (known)
		*known = finding_copy(emitter->result->arena, &finding);
	else
		result_add(emitter->result, &finding);
}

static void add_last(struct buf *why, const char *title, const struct strv *items, size_t count)
{
	for (size_t i = items->n > count ? items->n - count : 0; i < items->n; i++) {
		buf_printf(why, "%s%s", title ? title : "; ", items->at[i]);
		title = NULL;
	}
}

static void add_unprobed(struct mock_emitter *emitter, const struct guest_record *guest,
			 const char *part)
{
	const struct transcript *transcript = guest->transcript;
	const char *path = emitter->driver->subject->path;
	struct buf why = { .arena = emitter->arena };

	if (transcript->unknown_symbols.n) {
		add_last(&why,
			 "it calls what the mock's kernel lacks: ", &transcript->unknown_symbols,
			 LAST_LOGGED);
		mock_emit_gap(emitter->result, path, part, CAUSE_OTHER_CONFIG, buf_str(&why));
		return;
	}
	buf_puts(&why, transcript->unprobed);
	add_last(&why, ". It logged: ", &transcript->probe_log, LAST_LOGGED);
	add_last(&why,
		 ". It last read these, which have no value of their own: ", &transcript->guesses,
		 LAST_GUESSES);
	if (!transcript->died_probing)
		add_sighting(emitter, guest,
			     &(struct sighting){ "mock-probe", "probe", part ? part : "",
						 arena_printf(emitter->arena, "on a mock %s, %s",
							      guest->id ? guest->id : "device",
							      transcript->unprobed),
						 .doubt = true, .code = transcript->probe_code });
	buf_printf(&why,
		   ". Write what it needs in %s" DESCRIPTION_SUFFIX
		   ", beside the series or for --device",
		   subject_stem(emitter->arena, path));
	mock_emit_gap(emitter->result, path, part, CAUSE_NOT_MODELLED, buf_str(&why));
}

/* The first guest with that ID in which the driver gave no PMU that works; or NULL. */
static const struct guest_record *unprobed_guest(const struct driver_trials *driver, const char *id)
{
	vec_each(guest, &driver->guests)
		if (guest->transcript->unprobed && str_eq(guest->id, id))
			return guest;
	return NULL;
}

static void add_guest(struct mock_emitter *emitter, const struct guest_record *guest, bool ran)
{
	const struct driver_trials *driver = emitter->driver;
	const struct guest_record *unprobed = unprobed_guest(driver, guest->id);

	vec_each(sighting, &guest->transcript->sightings)
		if (!map_has(&driver->description->skips, sighting->check))
			add_sighting(emitter, guest, sighting);
	if (ran && guest == unprobed)
		add_unprobed(emitter, guest, arena_printf(emitter->arena, "id %s", guest->id));
	vec_each(remark, &guest->transcript->remarks)
		if (!unprobed)
			mock_emit_gap(emitter->result, driver->subject->path, remark->scenario,
				      remark->cause, remark->text);
}

void mock_emit(struct result *result, const struct view *view, const struct driver_trials *driver,
	       const char *command)
{
	SCRATCH(arena);
	struct mock_emitter emitter = { arena, result, view, driver, .command = command };
	const char *path = driver->subject->path;
	bool ran = false;

	vec_each(module, &driver->modules.list)
		vec_push(arena, &emitter.maps, code_map_open(arena, module->data, module->size));
	vec_each(guest, &driver->guests)
		ran |= !unprobed_guest(driver, guest->id);
	vec_each(guest, &driver->guests)
		add_guest(&emitter, guest, ran);
	if (!ran) {
		add_unprobed(&emitter, unprobed_guest(driver, driver->guests.at[0].id), NULL);
		return;
	}
	result_checked(result,
		       (struct coverage){ "boot", path, .target = MOCK_TARGET, .file = path });
	vec_each(skip, &driver->description->skips.entries)
		mock_emit_gap(result, path, skip->key, CAUSE_OUT_OF_SCOPE, skip->value);
}
