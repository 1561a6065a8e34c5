// SPDX-License-Identifier: GPL-2.0-only
#include "stages/boot/cpio.h"

#include <string.h>
#include <sys/stat.h>

#define CONSOLE_MAJOR 5
#define CONSOLE_MINOR 1

static void pad(struct buf *archive)
{
	buf_add(archive, "\0\0\0", -archive->length % 4);
}

static void add_entry(struct buf *archive, const char *name, size_t length, mode_t mode,
		      const void *data, size_t size)
{
	const size_t fields[] = {
		0, /* inode */
		mode,
		0, /* user */
		0, /* group */
		1, /* links */
		0, /* time */
		size,
		0, /* the device that holds it */
		0,
		S_ISCHR(mode) ? CONSOLE_MAJOR : 0,
		S_ISCHR(mode) ? CONSOLE_MINOR : 0,
		length + 1,
		0, /* checksum */
	};

	buf_puts(archive, "070701");
	for (size_t i = 0; i < ARRAY_SIZE(fields); i++)
		buf_printf(archive, "%08zX", fields[i]);
	buf_add(archive, name, length);
	buf_add(archive, "", 1);
	pad(archive);
	buf_add(archive, data, size);
	pad(archive);
}

static void add_path(struct buf *archive, const char *path, mode_t mode, const void *data,
		     size_t size)
{
	path += strspn(path, "/");
	for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
		add_entry(archive, path, (size_t)(slash - path), S_IFDIR | 0755, "", 0);
	add_entry(archive, path, strlen(path), mode, data, size);
}

void cpio_add_program(struct buf *archive, const char *path, const void *data, size_t size)
{
	add_path(archive, path, S_IFREG | 0755, data, size);
}

void cpio_finish(struct buf *archive)
{
	add_path(archive, "/dev/console", S_IFCHR | 0600, "", 0);
	add_path(archive, "TRAILER!!!", 0, "", 0);
}
