// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes can be read as a device's description, and as the console of a guest with a driver. */
#include <stdlib.h>

#include "stages/boot/mock/description.h"
#include "stages/boot/mock/transcript.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	const char *text = arena_strndup(arena, (const char *)data, size);
	const struct transcript *transcript = transcript_read(arena, text, size, size % 2);
	struct error err = { "" };

	if (!description_parse(arena, "d", text, &err) && !*err.text)
		abort();
	vec_each(sighting, &transcript->sightings)
		if (!sighting->rule || !sighting->message)
			abort();
	return 0;
}
