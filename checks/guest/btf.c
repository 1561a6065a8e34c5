// SPDX-License-Identifier: GPL-2.0-only
/* Finding a function in the running kernel's BTF. */
#include <fcntl.h>
#include <linux/btf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "program.h"

#define VMLINUX_BTF "/sys/kernel/btf/vmlinux"

/* The 32-bit words that follow a type of each kind: in any case, and for each of its parts. */
static const struct {
	uint32_t fixed, each;
} tails[NR_BTF_KINDS] = {
	[BTF_KIND_INT] = { 1, 0 },	  [BTF_KIND_ARRAY] = { 3, 0 },
	[BTF_KIND_STRUCT] = { 0, 3 },	  [BTF_KIND_UNION] = { 0, 3 },
	[BTF_KIND_ENUM] = { 0, 2 },	  [BTF_KIND_ENUM64] = { 0, 3 },
	[BTF_KIND_FUNC_PROTO] = { 0, 2 }, [BTF_KIND_VAR] = { 1, 0 },
	[BTF_KIND_DATASEC] = { 0, 3 },	  [BTF_KIND_DECL_TAG] = { 1, 0 },
};

static struct btf_header *read_btf(void)
{
	int fd = (int)must(open(VMLINUX_BTF, O_RDONLY), VMLINUX_BTF);
	struct stat status;
	char *data;

	must(fstat(fd, &status), VMLINUX_BTF);
	data = calloc(1, (size_t)status.st_size);
	require(data, "out of memory");
	for (long done = 0, got; done < status.st_size; done += got) {
		got = must(read(fd, data + done, (size_t)(status.st_size - done)), VMLINUX_BTF);
		require(got, VMLINUX_BTF " ends early");
	}
	close(fd);
	return (struct btf_header *)data;
}

int32_t btf_function(const char *name)
{
	struct btf_header *header = read_btf();
	const char *body = (const char *)header + header->hdr_len;
	const char *at = body + header->type_off, *end = at + header->type_len;

	for (int32_t id = 1; at < end; id++) {
		const struct btf_type *type = (const struct btf_type *)at;
		uint32_t kind = BTF_INFO_KIND(type->info);

		require(kind < NR_BTF_KINDS, "the kernel's BTF has the unknown kind %u", kind);
		if (kind == BTF_KIND_FUNC &&
		    strcmp(body + header->str_off + type->name_off, name) == 0) {
			free(header);
			return id;
		}
		at += sizeof(*type) +
		      sizeof(uint32_t) *
			      (tails[kind].fixed + tails[kind].each * BTF_INFO_VLEN(type->info));
	}
	fail("the kernel's BTF has no %s()", name);
}
