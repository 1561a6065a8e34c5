// SPDX-License-Identifier: GPL-2.0-only
/* Any bytes as ELF or BTF. Every struct that is read is drawn, and compared with itself. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "stages/layout/draw.h"
#include "stages/layout/snapshot.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void use(struct arena *arena, const struct type *type)
{
	struct resolved_type resolved = { RESOLVED_FOUND, .type = type, .align = type->align,
					  .align_from = "read" };
	struct buf out = { .arena = arena };

	draw_struct(&out, &resolved, 64, NULL, NULL);
	draw_contract(&out, &resolved, NULL, 64);
	json_decref(snapshot_of(type, type->align));
	if (!type_same_layout(type, type))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	SCRATCH(arena);
	int fd = memfd_create("object", MFD_CLOEXEC);
	struct map all = { 0 }, named = { 0 };
	struct strv names = { 0 };
	struct object *object;
	struct error err;

	if (fd < 0 || write(fd, data, size) != (ssize_t)size)
		abort();
	strv_add(arena, &names, "ring", "atomic_t");
	object = object_open(arena, arena_printf(arena, "/proc/self/fd/%d", fd), &err);
	if (object && object_find(object, NULL, &all, &err) &&
	    object_find(object, &names, &named, &err)) {
		object_release(object);
		vec_each(entry, &all.entries) {
			const struct definitions *definitions = entry->value;

			vec_each(type, &definitions->types)
				use(arena, *type);
		}
	}
	close(fd);
	return 0;
}
