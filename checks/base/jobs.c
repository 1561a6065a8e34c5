// SPDX-License-Identifier: GPL-2.0-only
#include "base/jobs.h"

#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"

static struct {
	bool known;
	unsigned int limit;
	int pipe; /* of the jobserver, or -1 */
	char auth[512];
} jobs = { .pipe = -1 };

void jobs_set(unsigned int count)
{
	jobs.known = true;
	jobs.limit = count ? count : 1;
	jobs.pipe = -1;
}

/* A descriptor of our own, since O_NONBLOCK on the inherited one would reach make too. */
static int open_jobserver(struct arena *arena, const char *auth)
{
	const char *path = str_after(auth, "fifo:");
	struct stat info;

	if (!path)
		path = arena_printf(arena, "/proc/self/fd/%ld", strtol(auth, NULL, 10));
	if (stat(path, &info) != 0 || !S_ISFIFO(info.st_mode))
		return -1;
	return open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
}

static void discover(void)
{
	SCRATCH(scratch);
	const char *flags = getenv("MAKEFLAGS");
	struct strv words = str_split(scratch, flags ? flags : "", " ");
	cpu_set_t cpus;

	jobs_set(sched_getaffinity(0, sizeof(cpus), &cpus) == 0 ? (unsigned int)CPU_COUNT(&cpus) :
								  1);
	vec_each(word, &words) {
		const char *auth = str_after(*word, "--jobserver-auth=");
		uint64_t count;

		if (str_eq(*word, "--"))
			break;
		if (str_starts(*word, "-j") && str_to_u64(*word + 2, &count) && count)
			jobs.limit = count < 4096 ? (unsigned int)count : 4096;
		if (auth && strlen(auth) < sizeof(jobs.auth)) {
			jobs.pipe = open_jobserver(scratch, auth);
			memcpy(jobs.auth, auth, strlen(auth) + 1);
		}
	}
}

unsigned int jobs_limit(void)
{
	if (!jobs.known)
		discover();
	return jobs.limit;
}

bool jobs_take_token(void)
{
	char token;

	return jobs.pipe < 0 || read(jobs.pipe, &token, 1) == 1;
}

void jobs_return_token(void)
{
	if (jobs.pipe >= 0 && write(jobs.pipe, "+", 1) != 1)
		jobs.limit = 1;
}

const char *jobs_makeflags(struct arena *arena)
{
	unsigned int limit = jobs_limit();

	if (jobs.pipe < 0)
		return arena_printf(arena, "-j%u", limit);
	return arena_printf(arena, "-j%u --jobserver-auth=%s", limit, jobs.auth);
}

const char *jobs_fifo(void)
{
	return jobs_limit() && jobs.pipe >= 0 ? str_after(jobs.auth, "fifo:") : NULL;
}

bool jobs_uses_fd(int fd)
{
	char *comma;

	if (jobs.pipe < 0 || jobs_fifo())
		return false;
	return fd == strtol(jobs.auth, &comma, 10) || (*comma && fd == strtol(comma + 1, NULL, 10));
}
