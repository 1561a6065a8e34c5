/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * SHA-256 names for content, and keys made of several fields.
 */
#ifndef PERFVET_BASE_DIGEST_H
#define PERFVET_BASE_DIGEST_H

#include <nettle/sha2.h>

#include "base/error.h"
#include "base/vec.h"

struct digest {
	char hex[2 * SHA256_DIGEST_SIZE + 1];
};

struct hasher {
	struct sha256_ctx state;
};

/* @domain keeps the keys of different users apart. */
void hasher_init(struct hasher *hasher, const char *domain);
/* Each call adds one field, so "ab", "c" differs from "a", "bc". NULL is a field too. */
void hasher_add(struct hasher *hasher, const void *data, size_t size);
void hasher_str(struct hasher *hasher, const char *text);
void hasher_strv(struct hasher *hasher, const struct strv *strv);
/* A file's content, or the names and content of everything in a folder. */
bool hasher_path(struct hasher *hasher, const char *path, struct error *err);
struct digest hasher_finish(struct hasher *hasher);

struct digest digest_of(const void *data, size_t size);
bool digest_file(const char *path, struct digest *digest, struct error *err);
bool digest_eq(const struct digest *left, const struct digest *right);

#endif
