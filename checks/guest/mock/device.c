// SPDX-License-Identifier: GPL-2.0-only
/* Talks to the mock, and brings the driver to where a trial needs it. */
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

#include "guest/mock/bench.h"

/* The largest block that kmalloc() gives, less the request for it. */
#define MAX_MODULE ((4 << 20) - 64)

struct mock_state state;

static int mock_fd;
static size_t loaded;
static bool ids_told;

void mock_open(void)
{
	mock_fd = (int)must(open("/sys/kernel/debug/" MOCK_MODULE, O_RDWR), MOCK_MODULE);
}

long mock_do(enum mock_command command, unsigned long argument)
{
	return ioctl(mock_fd, command, argument);
}

long mock_fetch(const char *name, void *data, size_t size)
{
	struct mock_text file = { .address = (uintptr_t)data, .size = size };

	snprintf(file.text, sizeof(file.text), "opt/perfvet/%s", name);
	return mock_with(MOCK_FETCH, &file);
}

void refresh_state(void)
{
	must(mock_with(MOCK_GET_STATE, &state), "reading the mock's state");
}

const char *symbol_of(uint64_t code)
{
	struct mock_text name = { .address = code };

	if (code)
		mock_with(MOCK_SYMBOL, &name);
	return text_of("%s", name.text);
}

static bool is_skipped(const char *id)
{
	for (size_t i = 0; i < MOCK_IDS && job.skipped_ids[i][0]; i++)
		if (fnmatch(job.skipped_ids[i], id, 0) == 0)
			return true;
	return false;
}

/* Of IDs with the same match data, one stands for all. */
static void tell_ids(void)
{
	refresh_state();
	for (int i = 0; i < MOCK_IDS && state.ids[i].name[0]; i++) {
		bool wanted = !is_skipped(state.ids[i].name);

		for (int j = 0; j < i; j++)
			wanted &= state.ids[j].data != state.ids[i].data ||
				  is_skipped(state.ids[j].name);
		if (wanted)
			tap_line("id %d|%s", i, state.ids[i].name);
		if (wanted && job.id < 0)
			job.id = i;
	}
	ids_told = true;
}

bool driver_is_loaded(void)
{
	return loaded == COUNT_OF(job.modules) || !job.modules[loaded][0];
}

int driver_load(unsigned int nth)
{
	static char image[MAX_MODULE];

	while (!driver_is_loaded()) {
		long size =
			must(mock_fetch(text_of("%zu", loaded), image, sizeof(image)), "a module");

		loaded++;
		mock_do(MOCK_FAIL, driver_is_loaded() ? nth : 0);
		if (syscall(SYS_init_module, image, size, "") != 0) {
			loaded--;
			return -errno;
		}
	}
	if (!ids_told && !nth)
		tell_ids();
	return 0;
}

int driver_unload(void)
{
	for (; loaded; loaded--)
		if (syscall(SYS_delete_module, job.modules[loaded - 1], O_NONBLOCK) != 0)
			return -errno;
	return 0;
}

bool device_is_probed(void)
{
	refresh_state();
	return state.pmus[0].name[0];
}

bool device_probe(void)
{
	run_on(PROBE_CPU);
	mock_do(MOCK_PLUG, (unsigned long)job.id);
	return device_is_probed();
}

static _Noreturn void give_up(const char *why)
{
	tap_line("unprobed %s", why);
	exit(EXIT_SUCCESS);
}

void need_loaded(void)
{
	int result;

	if (driver_is_loaded() && ids_told)
		return;
	tap_line("probe");
	mock_do(MOCK_SET_MODE, MOCK_GUESSES);
	result = driver_load(0);
	mock_do(MOCK_SET_MODE, 0);
	if (result)
		give_up(text_of("its module does not load: %s", strerrorname_np(-result)));
	tap_line("probed");
}

void need_probed(void)
{
	need_loaded();
	if (device_is_probed())
		return;
	tap_line("probe %s", symbol_of(state.probe));
	mock_do(MOCK_SET_MODE, MOCK_GUESSES);
	if (!device_probe())
		give_up(!state.driver_at ? "its module registers no driver" :
			state.bound	 ? "its probe registers no PMU" :
					   "its probe fails");
	mock_do(MOCK_SET_MODE, 0);
	tap_line("probed");
}

void need_unprobed(void)
{
	need_loaded();
	if (device_is_probed() || state.bound)
		repeat_in_new_guest();
}
