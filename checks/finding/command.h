/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The command that reproduces a run is saved as a shell line. This takes it apart
 * again, to fold it for a mail or to join the commands of shards.
 */
#ifndef PERFVET_FINDING_COMMAND_H
#define PERFVET_FINDING_COMMAND_H

#include "base/vec.h"

/* The words of @line with their quotes still on, so that joining them gives the same command. */
struct strv command_words(struct arena *arena, const char *line);
/* One of those words, as the shell would pass it on. */
char *command_unquote(struct arena *arena, const char *word);

#endif
