/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What every judging command shares: its flags, and the way from a result to a
 * report and an exit code.
 */
#ifndef PERFVET_CLI_COMMON_FLAGS_H
#define PERFVET_CLI_COMMON_FLAGS_H

#include "cache/cache.h"
#include "cli/args.h"
#include "finding/waiver.h"
#include "report/report.h"

#define DEVICE_HELP "the registers and properties of a driver's mock device"
#define COCCI_HELP "also run these Coccinelle rules of your own"

extern const struct flag judge_flags[];

/* Loads cocci/pmu and --cocci. judge_begin() does it for a command that judges. */
bool flags_load_rules(struct arena *arena, const struct args *args, struct error *err);
/* Takes an earlier run's reports out of --out. @args may be those of a line with a mistake. */
bool judge_clear(struct arena *arena, const struct args *args, struct error *err);
/* Called by main() before the command, so that a bad flag costs no work. */
bool judge_begin(struct arena *arena, const struct args *args, struct error *err);
/* The cache, as --no-cache wants it. From then on, temporary folders are made in it. */
struct cache *judge_cache(struct arena *arena, const struct args *args, struct error *err);
/* Applies waivers and --strict, renders, and returns what the command should. */
int judge_finish(const struct args *args, struct result *result, struct error *err);
/* The two halves of that, for a command with something to do in between. */
void judge_settle(const struct args *args, struct result *result);
int judge_report(const struct args *args, const struct result *result,
		 struct report_options options, struct error *err);
/* Only what judge_report() does for --out. */
bool judge_save(const struct args *args, const struct result *result, struct error *err);
/* In place of judge_report(), for --fix. */
int judge_print_fix(const struct args *args, const struct result *result, const char *patch,
		    struct error *err);
const struct waivers *judge_waivers(void);

#endif
