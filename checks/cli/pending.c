// SPDX-License-Identifier: GPL-2.0-only
/* Stands in for the stages that are not linked in yet. */
#include <stdio.h>
#include <stdlib.h>
void boot_run(void); __attribute__((weak)) void boot_run(void) { fputs("boot_run is not there yet\n", stderr); abort(); }
void layout_compare(void); __attribute__((weak)) void layout_compare(void) { fputs("layout_compare is not there yet\n", stderr); abort(); }
void layout_hash(void); __attribute__((weak)) void layout_hash(void) { fputs("layout_hash is not there yet\n", stderr); abort(); }
void layout_measure(void); __attribute__((weak)) void layout_measure(void) { fputs("layout_measure is not there yet\n", stderr); abort(); }
void layout_open(void); __attribute__((weak)) void layout_open(void) { fputs("layout_open is not there yet\n", stderr); abort(); }
void pmu_hash(void); __attribute__((weak)) void pmu_hash(void) { fputs("pmu_hash is not there yet\n", stderr); abort(); }
void pmu_measure(void); __attribute__((weak)) void pmu_measure(void) { fputs("pmu_measure is not there yet\n", stderr); abort(); }
void pmu_open(void); __attribute__((weak)) void pmu_open(void) { fputs("pmu_open is not there yet\n", stderr); abort(); }
void sandbox_check(void); __attribute__((weak)) void sandbox_check(void) { fputs("sandbox_check is not there yet\n", stderr); abort(); }
void sandbox_wrap(void); __attribute__((weak)) void sandbox_wrap(void) { fputs("sandbox_wrap is not there yet\n", stderr); abort(); }
void series_apply(void); __attribute__((weak)) void series_apply(void) { fputs("series_apply is not there yet\n", stderr); abort(); }
void series_load(void); __attribute__((weak)) void series_load(void) { fputs("series_load is not there yet\n", stderr); abort(); }
void source_checkout(void); __attribute__((weak)) void source_checkout(void) { fputs("source_checkout is not there yet\n", stderr); abort(); }
void source_open(void); __attribute__((weak)) void source_open(void) { fputs("source_open is not there yet\n", stderr); abort(); }
void worktree_checkout(void); __attribute__((weak)) void worktree_checkout(void) { fputs("worktree_checkout is not there yet\n", stderr); abort(); }
void worktree_open(void); __attribute__((weak)) void worktree_open(void) { fputs("worktree_open is not there yet\n", stderr); abort(); }
