/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Writes the "newc" archive that the kernel unpacks as its initramfs. Made in
 * memory, it can hold root's files and a device without any privilege.
 */
#ifndef PERFVET_STAGES_BOOT_CPIO_H
#define PERFVET_STAGES_BOOT_CPIO_H

#include "base/str.h"

/* Adds an executable, and the folders above it. */
void cpio_add_program(struct buf *archive, const char *path, const void *data, size_t size);
/* Adds /dev/console, which the kernel opens for init, and the trailer. */
void cpio_finish(struct buf *archive);

#endif
