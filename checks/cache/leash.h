/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * After "kill -9", a make may go on writing in a slot that is no longer locked. So
 * whoever writes in a slot holds a second lock, which its children inherit. To the
 * next owner of the slot, any process that has it is an orphan of a dead run.
 *
 * Each of these needs the slot's own lock, at @lock_path, held for writing.
 */
#ifndef PERFVET_CACHE_LEASH_H
#define PERFVET_CACHE_LEASH_H

#include "base/error.h"

/* Kills the orphans, and waits for any that it may not kill. */
void leash_end_orphans(const char *lock_path);
/* Ends the orphans first. Returns a descriptor, or -1. */
int leash_take(const char *lock_path, struct error *err);
void leash_drop(const char *lock_path, int leash);

#endif
