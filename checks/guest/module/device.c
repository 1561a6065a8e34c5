// SPDX-License-Identifier: GPL-2.0-only
/* The driver under test and its one device, on whichever bus. */
#include "mock.h"

const struct mock_id *present_id;

static struct device_driver *driver;
static const struct mock_bus *bus;
static struct device *device;

bool driver_adopt(struct device_driver *new, const struct mock_bus *its_bus, unsigned long caller)
{
	if (driver)
		return false;
	driver = new;
	bus = its_bus;
	memset(state.ids, 0, sizeof(state.ids));
	state.driver_at = code_keep(caller);
	return true;
}

void driver_add_id(const char *name, unsigned long data)
{
	struct mock_id *id = state.ids;

	while (id->name[0] && id < state.ids + MOCK_IDS - 1)
		id++;
	strscpy(id->name, name, sizeof(id->name));
	id->data = data;
}

void driver_forget(const struct device_driver *gone)
{
	if (driver != gone)
		return;
	driver = NULL;
	state.driver_at = 0;
}

int device_plug(unsigned int id)
{
	int result = 0;

	if (job.own_device || state.probes_once)
		return 0;
	if (!driver || id >= MOCK_IDS)
		return -ENODEV;
	present_id = &state.ids[id];
	registers_reset();
	probing = true;
	if (!device)
		device = bus->add_device(id);
	else
		result = device_attach(device);
	wait_for_device_probe();
	probing = false;
	return IS_ERR(device) ? PTR_ERR(device) : min(result, 0);
}

void device_unbind(void)
{
	if (device)
		device_release_driver(device);
}

void device_read(void)
{
	state.bound = device && device->driver;
	state.can_unbind = device && driver && !driver->suppress_bind_attrs;
}
