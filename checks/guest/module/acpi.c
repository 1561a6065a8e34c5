// SPDX-License-Identifier: GPL-2.0-only
/*
 * The device's ACPI companion, and its children. The kernel has no ACPI: only the driver and this
 * module are compiled as if it had. A driver that calls more of it than is here does not load.
 */
#include <linux/acpi.h>
#include <linux/resource_ext.h>

#include "mock.h"

#define CHILD_SIZE 0x100000

struct mock_companion {
	struct acpi_device device;
	const char *id;
	struct resource resource;
};

/* The first is the device's own. Each is its own handle. */
static struct mock_companion companions[1 + MOCK_CHILDREN];

static struct acpi_device parent = { .pnp.unique_id = "0" };

int acpi_disabled;
EXPORT_SYMBOL_GPL(acpi_disabled);

static void set_up(struct mock_companion *companion, const char *id, struct resource resource)
{
	companion->id = id;
	companion->resource = resource;
	companion->device.handle = companion;
	companion->device.dev.parent = &parent.dev;
	companion->device.status.present = true;
	companion->device.pnp.unique_id = "0";
	fwnode_init(&companion->device.fwnode, &mock_fwnode_ops);
}

struct fwnode_handle *firmware_acpi_node(const char *id)
{
	set_up(companions, id, memory_resource(0));
	for (size_t i = 0; i < MOCK_CHILDREN && job.children[i][0]; i++)
		set_up(&companions[1 + i], job.children[i],
		       (struct resource)DEFINE_RES_MEM(
			       MOCK_RESOURCE(MOCK_RESOURCES) + i * CHILD_SIZE, CHILD_SIZE));
	return &companions->device.fwnode;
}

static long is_companion(struct hooked_call *call)
{
	for (size_t i = 0; i < ARRAY_SIZE(companions); i++)
		if (ARG(void *, 0) == &companions[i].device.fwnode)
			return true;
	return false;
}

static long return_first(struct hooked_call *call)
{
	return ARG(long, 0);
}

static long id_of(struct hooked_call *call)
{
	return (long)ARG(struct mock_companion *, 0)->id;
}

static const struct acpi_device_id *find_id(const struct acpi_device_id *ids,
					    const struct mock_companion *companion)
{
	for (; ids && companion && companion->id && ids->id[0]; ids++)
		if (strcmp(ids->id, companion->id) == 0)
			return ids;
	return NULL;
}

static long match_device(struct hooked_call *call)
{
	return (long)find_id(ARG(void *, 0), companions);
}

static long match_companion(struct hooked_call *call)
{
	return (long)find_id(ARG(void *, 0), ARG(void *, 1));
}

static long match_ids(struct hooked_call *call)
{
	return find_id(ARG(void *, 1), ARG(void *, 0)) ? 0 : -ENOENT;
}

static long match_data(struct hooked_call *call)
{
	return companions->id ? present_id->data : 0;
}

/* (type, start, depth, descending callback, ascending callback, context, result) */
static long walk_children(struct hooked_call *call)
{
	acpi_status status = AE_OK;

	for (size_t i = 1; i < ARRAY_SIZE(companions) && companions[i].id && !status; i++)
		status = ARG(acpi_walk_callback, 3)(&companions[i], 1, ARG(void *, 5),
						    ARG(void **, 6));
	return status;
}

static long list_resources(struct hooked_call *call)
{
	struct resource_entry *entry =
		resource_list_create_entry(&ARG(struct mock_companion *, 0)->resource, 0);

	if (!entry)
		return -ENOMEM;
	resource_list_add_tail(entry, ARG(struct list_head *, 1));
	return 1;
}

static long free_resources(struct hooked_call *call)
{
	resource_list_free(ARG(struct list_head *, 0));
	return 0;
}

static long uid_as_integer(struct hooked_call *call)
{
	*ARG(u64 *, 1) = 0;
	return 0;
}

/* (handle, method, arguments, result) */
static long evaluate_integer(struct hooked_call *call)
{
	if (strcmp(ARG(char *, 1), "_UID") != 0)
		return AE_NOT_FOUND;
	*ARG(u64 *, 3) = 0;
	return AE_OK;
}

static long lack(struct hooked_call *call)
{
	return -ENODEV;
}

HOOK(is_acpi_device_node, NEVER_FAILS, is_companion);
HOOK(is_acpi_data_node, NEVER_FAILS, return_zero);
HOOK(acpi_fetch_acpi_dev, NEVER_FAILS, return_first);
HOOK(acpi_bus_get_status, NEVER_FAILS, return_zero);
HOOK(acpi_device_hid, NEVER_FAILS, id_of);
HOOK(acpi_match_device, NEVER_FAILS, match_device);
HOOK(acpi_match_acpi_device, NEVER_FAILS, match_companion);
HOOK(acpi_match_device_ids, NEVER_FAILS, match_ids);
HOOK(acpi_device_get_match_data, NEVER_FAILS, match_data);
HOOK(acpi_walk_namespace, NEVER_FAILS, walk_children);
HOOK(acpi_dev_get_resources, FAILS_ERRNO, list_resources);
HOOK(acpi_dev_get_memory_resources, FAILS_ERRNO, list_resources);
HOOK(acpi_dev_free_resource_list, NEVER_FAILS, free_resources);
HOOK(acpi_dev_uid_to_integer, NEVER_FAILS, uid_as_integer);
HOOK(acpi_evaluate_integer, NEVER_FAILS, evaluate_integer);
HOOK(acpi_dev_get_property, NEVER_FAILS, lack);
HOOK(acpi_dev_get_first_match_dev, NEVER_FAILS, return_zero);
HOOK(acpi_get_cpu_uid, NEVER_FAILS, lack);
HOOK(acpi_cpu_get_madt_gicc, NEVER_FAILS, return_zero);
