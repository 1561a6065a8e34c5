// SPDX-License-Identifier: GPL-2.0-only
#include "pmu_sysfs.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LINE_SIZE 256

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

struct listing listing_of(const char *dir, const char *name)
{
	struct listing listing = { NULL, -1 };
	char path[PATH_MAX];

	if (snprintf(path, sizeof(path), "%s/%s", dir, name) < (int)sizeof(path))
		listing.n = scandir(path, &listing.at, is_visible, alphasort);
	return listing;
}

void listing_free(struct listing *listing)
{
	for (int i = 0; i < listing->n; i++)
		free(listing->at[i]);
	free(listing->at);
}

static bool read_line(const char *dir, const char *folder, const char *name, char *line)
{
	char path[PATH_MAX];
	FILE *file = NULL;
	bool ok;

	if (snprintf(path, sizeof(path), "%s/%s/%s", dir, folder, name) < (int)sizeof(path))
		file = fopen(path, "re");
	if (!file)
		return false;
	ok = fgets(line, LINE_SIZE, file) != NULL;
	fclose(file);
	if (ok)
		line[strcspn(line, "\n")] = '\0';
	return ok;
}

long pmu_number(const char *dir, const char *name)
{
	char line[LINE_SIZE];

	return read_line(dir, ".", name, line) && isdigit((unsigned char)*line) ?
		       strtol(line, NULL, 10) :
		       -1;
}

static __u64 *config_word(struct perf_event_attr *attr, const char *name)
{
	if (strcmp(name, "config") == 0)
		return &attr->config;
	if (strcmp(name, "config1") == 0)
		return &attr->config1;
	return strcmp(name, "config2") == 0 ? &attr->config2 : NULL;
}

/* A format such as "config:0-7,21" spreads the value over those bits, lowest first. */
static bool set_term(const char *dir, const char *name, __u64 value, struct perf_event_attr *attr)
{
	char format[LINE_SIZE], *ranges = format, *range;
	__u64 *word = config_word(attr, name);

	if (word) {
		*word |= value;
		return true;
	}
	if (!read_line(dir, "format", name, format))
		return false;
	word = config_word(attr, strsep(&ranges, ":"));
	while (word && (range = strsep(&ranges, ","))) {
		unsigned long bit = strtoul(range, &range, 10);
		unsigned long last = *range == '-' ? strtoul(range + 1, NULL, 10) : bit;

		for (; bit <= last && bit < 64; bit++, value >>= 1)
			*word |= (value & 1) << bit;
	}
	return word != NULL;
}

/* An event reads "event=0x3c,umask=1,edge". A value of "?" is the user's to give. */
bool pmu_encode(const char *dir, const char *name, struct perf_event_attr *attr)
{
	char line[LINE_SIZE], *terms = line, *value;

	/* These are NAME.scale, NAME.unit and the like. */
	if (strchr(name, '.') || !read_line(dir, "events", name, line))
		return false;
	attr->config = attr->config1 = attr->config2 = 0;
	while ((value = strsep(&terms, ","))) {
		const char *term = strsep(&value, "=");

		if ((value && !isdigit((unsigned char)*value)) ||
		    !set_term(dir, term, value ? strtoull(value, NULL, 0) : 1, attr))
			return false;
	}
	return true;
}
