// SPDX-License-Identifier: GPL-2.0-only
/* Real objects start on a cacheline, however the slab allocator is set up. */
#include <stdlib.h>
#include <string.h>

#include "event.h"

#define SLAB "/sys/kernel/slab/perf_event"

static unsigned long field(const char *text, const char *name)
{
	const char *at = strstr(text, name);

	require(at, "the test client says '%s'", text);
	return strtoul(at + strlen(name), NULL, 10);
}

/* Returns the size of a cacheline. */
static unsigned long require_aligned(void)
{
	const char *text = read_text(TEST_CLIENT "/alignment");
	unsigned long line = field(text, "line "), events = field(text, "events ");
	unsigned long misaligned = field(text, "misaligned ");

	require(events > 0 && !misaligned, "%lu of %lu events do not start on a line of %lu bytes",
		misaligned, events, line);
	return line;
}

void align_default(void)
{
	require_aligned();
}

void align_nomerge(void)
{
	unsigned long line = require_aligned();
	uint64_t promised = read_number(SLAB "/align");

	require(read_number(SLAB "/aliases") == 0, "the cache is merged in spite of slab_nomerge");
	require(promised >= line, "the cache promises only an alignment of %" PRIu64, promised);
}

/* The red zone moves each object, so a size that is a multiple of the line no longer helps. */
void align_redzone(void)
{
	require(read_number(SLAB "/red_zone") == 1, "slub_debug gave the cache no red zones");
	require_aligned();
}
