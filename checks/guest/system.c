// SPDX-License-Identifier: GPL-2.0-only
/* Time, files and CPUs. */
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <time.h>

#include "guest.h"

#define TEXT_SIZE 8192
#define MAX_TRIES 140

/* A scenario that needs one that the kernel lacks will say so itself. */
void mount_all(void)
{
	static const char *const mounts[][2] = {
		{ "devtmpfs", "/dev" }, { "proc", "/proc" },
		{ "sysfs", "/sys" },	{ "debugfs", "/sys/kernel/debug" },
		{ "tracefs", TRACING },
	};

	for (size_t i = 0; i < COUNT_OF(mounts); i++) {
		mkdir(mounts[i][1], 0755);
		mount("none", mounts[i][1], mounts[i][0], 0, NULL);
	}
}

uint64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (uint64_t)time.tv_sec * 1000 * MS + (uint64_t)time.tv_nsec;
}

void nap(uint64_t time)
{
	struct timespec left = { (time_t)(time / (1000 * MS)), (long)(time % (1000 * MS)) };

	while (nanosleep(&left, &left) != 0 && errno == EINTR)
		continue;
}

bool patient(unsigned int tries)
{
	nap(MS * tries);
	return tries < MAX_TRIES;
}

static char *next_buffer(void)
{
	static char buffers[8][TEXT_SIZE];
	static size_t used;

	return buffers[used++ % COUNT_OF(buffers)];
}

const char *text_of(const char *format, ...)
{
	char *text = next_buffer();
	va_list args;

	va_start(args, format);
	vsnprintf(text, TEXT_SIZE, format, args);
	va_end(args);
	return text;
}

const char *read_text(const char *path)
{
	int fd = (int)must(open(path, O_RDONLY), path);
	char *text = next_buffer();
	long size = must(read(fd, text, TEXT_SIZE - 1), path);

	close(fd);
	text[size && text[size - 1] == '\n' ? size - 1 : size] = '\0';
	return text;
}

uint64_t read_number(const char *path)
{
	const char *text = read_text(path);
	char *end;
	uint64_t number = strtoull(text, &end, 10);

	require(end != text && !*end, "%s holds '%s', not a number", path, text);
	return number;
}

int try_write(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY), result;

	if (fd < 0)
		return -errno;
	result = write(fd, text, strlen(text)) < 0 ? -errno : 0;
	close(fd);
	return result;
}

void write_text(const char *path, const char *text)
{
	int result = try_write(path, text);

	require(result == 0, "writing %s to %s: %s", text, path, strerror(-result));
}

struct saved_setting {
	pid_t owner;
	char path[128], value[32];
};

static struct saved_setting settings[16];
static size_t setting_count;

static void restore_last(void)
{
	const struct saved_setting *setting = &settings[--setting_count];

	if (setting->owner == getpid())
		try_write(setting->path, setting->value);
}

void override(const char *path, const char *text)
{
	struct saved_setting *setting = &settings[setting_count];

	require(setting_count < COUNT_OF(settings), "too many settings");
	setting->owner = getpid();
	snprintf(setting->path, sizeof(setting->path), "%s", path);
	snprintf(setting->value, sizeof(setting->value), "%s", read_text(path));
	setting_count++;
	atexit(restore_last);
	write_text(path, text);
}

static const char *online_file(int cpu)
{
	return text_of("/sys/devices/system/cpu/cpu%d/online", cpu);
}

bool cpu_is_online(int cpu)
{
	return read_number(online_file(cpu)) == 1;
}

int try_set_online(int cpu, bool online)
{
	return try_write(online_file(cpu), online ? "1" : "0");
}

void cpu_down(int cpu)
{
	write_text(online_file(cpu), "0");
}

void cpu_up(int cpu)
{
	write_text(online_file(cpu), "1");
}

const char *hotplug_state(const char *name)
{
	const char *states = read_text("/sys/devices/system/cpu/hotplug/states");
	const char *line = strstr(states, text_of(": %s\n", name));

	require(line, "there is no hotplug state %s", name);
	while (line > states && line[-1] != '\n')
		line--;
	return text_of("%ld", strtol(line, NULL, 10));
}

void run_on(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	/* With cpusets, a CPU that has just come up is usable a moment later. */
	await(sched_setaffinity(0, sizeof(set), &set) == 0, "cannot run on CPU %d", cpu);
}

pid_t find_thread(const char *name)
{
	DIR *proc = opendir("/proc");
	const struct dirent *entry;

	require(proc, "no /proc");
	while ((entry = readdir(proc))) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid && strcmp(read_text(text_of("/proc/%d/comm", pid)), name) == 0) {
			closedir(proc);
			return pid;
		}
	}
	fail("there is no thread %s", name);
}
