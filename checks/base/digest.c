// SPDX-License-Identifier: GPL-2.0-only
#include "base/digest.h"

#include <nettle/base16.h>
#include <string.h>

#include "base/fs.h"

void hasher_init(struct hasher *hasher, const char *domain)
{
	sha256_init(&hasher->state);
	hasher_str(hasher, domain);
}

void hasher_add(struct hasher *hasher, const void *data, size_t size)
{
	uint64_t length = data ? size : UINT64_MAX;

	sha256_update(&hasher->state, sizeof(length), (const uint8_t *)&length);
	if (data)
		sha256_update(&hasher->state, size, data);
}

void hasher_str(struct hasher *hasher, const char *text)
{
	hasher_add(hasher, text, text ? strlen(text) : 0);
}

void hasher_strv(struct hasher *hasher, const struct strv *strv)
{
	vec_each(text, strv)
		hasher_str(hasher, *text);
	hasher_str(hasher, NULL);
}

bool hasher_path(struct hasher *hasher, const char *path, struct error *err)
{
	SCRATCH(scratch);
	struct digest content;
	struct strv names;

	if (!fs_is_dir(path)) {
		if (!digest_file(path, &content, err))
			return false;
		hasher_str(hasher, content.hex);
		return true;
	}
	if (!fs_list(scratch, path, &names, err))
		return false;
	hasher_strv(hasher, &names);
	vec_each(name, &names)
		if (!hasher_path(hasher, path_join(scratch, path, *name), err))
			return false;
	return true;
}

struct digest hasher_finish(struct hasher *hasher)
{
	uint8_t raw[SHA256_DIGEST_SIZE];
	struct digest digest = { 0 };

	sha256_digest(&hasher->state, sizeof(raw), raw);
	base16_encode_update(digest.hex, sizeof(raw), raw);
	return digest;
}

struct digest digest_of(const void *data, size_t size)
{
	struct hasher hasher;

	sha256_init(&hasher.state);
	if (size)
		sha256_update(&hasher.state, size, data);
	return hasher_finish(&hasher);
}

bool digest_file(const char *path, struct digest *digest, struct error *err)
{
	SCRATCH(scratch);
	size_t size;
	const char *data = fs_read(scratch, path, &size, err);

	if (data)
		*digest = digest_of(data, size);
	return data != NULL;
}

bool digest_eq(const struct digest *left, const struct digest *right)
{
	return strcmp(left->hex, right->hex) == 0;
}
