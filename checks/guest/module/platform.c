// SPDX-License-Identifier: GPL-2.0-only
/* A platform device, made for an entry of the driver's own match tables. */
#include <linux/acpi.h>
#include <linux/of.h>
#include <linux/platform_device.h>

#include "mock.h"

static struct platform_driver *driver;
/* The IDs are those of the device tree, then ACPI's, then names. */
static unsigned int first_acpi_id, first_name;

static int add_resources(struct platform_device *device)
{
	static struct resource resources[MOCK_RESOURCES + MOCK_IRQS];
	unsigned int count = 0;
	void __iomem *registers;

	for (unsigned int i = 0; i < job.resources; i++)
		resources[count++] = memory_resource(i);
	for (unsigned int i = 0; i < job.interrupts; i++)
		resources[count++] = (struct resource)DEFINE_RES_IRQ(irq_of_line(i));
	if (job.platform_data) {
		registers = ioremap(MOCK_RESOURCE(0), job.resource_size);
		if (platform_device_add_data(device, &registers, sizeof(registers)))
			return -ENOMEM;
	}
	return platform_device_add_resources(device, resources, count);
}

/* A kernel without ACPI matches such a device by its name. */
static struct device *add_device(unsigned int id)
{
	const char *id_name = state.ids[id].name;
	const char *name = driver->id_table ? driver->id_table->name : driver->driver.name;
	struct platform_device *device = platform_device_alloc(id < first_name ? name : id_name, 0);
	int result;

	if (!device)
		return ERR_PTR(-ENOMEM);
	if (id < first_acpi_id) {
		device->dev.of_node = firmware_of_node(id_name);
		device->dev.fwnode = &device->dev.of_node->fwnode;
	} else if (id < first_name) {
		device->dev.fwnode = firmware_acpi_node(id_name);
	}
	result = add_resources(device) ?: platform_device_add(device);
	return result ? ERR_PTR(result) : &device->dev;
}

static const struct mock_bus bus = { add_device };

static void adopt(struct platform_driver *new, unsigned long caller)
{
	const struct of_device_id *of = new->driver.of_match_table;
	const struct acpi_device_id *acpi = new->driver.acpi_match_table;
	const struct platform_device_id *named = new->id_table;

	if (!driver_adopt(&new->driver, &bus, caller))
		return;
	driver = new;
	state.probe = (unsigned long)new->probe;
	state.remove = (unsigned long)new->remove;
	for (first_acpi_id = 0; of && of->compatible[0]; of++, first_acpi_id++)
		driver_add_id(of->compatible, (unsigned long)of->data);
	for (first_name = first_acpi_id; acpi && acpi->id[0]; acpi++, first_name++)
		driver_add_id(acpi->id, acpi->driver_data);
	/* A device that has only a name comes from code that also gives it platform data. */
	for (; !first_name && named && named->name[0]; named++)
		driver_add_id(named->name, named->driver_data);
	if (!state.ids[0].name[0])
		driver_add_id(new->driver.name, 0);
}

static long register_driver(struct hooked_call *call)
{
	adopt(ARG(struct platform_driver *, 0), call->caller);
	return call_real(call);
}

static long register_drivers(struct hooked_call *call)
{
	adopt(*ARG(struct platform_driver **, 0), call->caller);
	return call_real(call);
}

/* Such a driver takes only the devices that are there already. */
static long probe_once(struct hooked_call *call)
{
	int result;

	adopt(ARG(struct platform_driver *, 0), call->caller);
	state.probe = ARG(unsigned long, 1);
	device_plug(max(job.id, 0));
	state.probes_once = true;
	result = call_real(call);
	if (result)
		driver_forget(&driver->driver);
	return result;
}

static long unregister_driver(struct hooked_call *call)
{
	driver_forget(&ARG(struct platform_driver *, 0)->driver);
	return call_real(call);
}

static long unregister_drivers(struct hooked_call *call)
{
	driver_forget(&(*ARG(struct platform_driver **, 0))->driver);
	return call_real(call);
}

HOOK(__platform_driver_register, FAILS_ERRNO, register_driver);
HOOK(__platform_register_drivers, FAILS_ERRNO, register_drivers);
HOOK(__platform_driver_probe, NEVER_FAILS, probe_once);
HOOK(platform_driver_unregister, NEVER_FAILS, unregister_driver);
HOOK(platform_unregister_drivers, NEVER_FAILS, unregister_drivers);

/* A name that the driver asks for goes to the first resource of its type that has none yet. */
static long by_name(struct hooked_call *call, unsigned long type, const char *name)
{
	struct platform_device *device = ARG(struct platform_device *, 0);
	bool given = platform_get_resource_byname(device, type, name);

	for (unsigned int i = 0; !given && i < device->num_resources; i++) {
		struct resource *resource = &device->resource[i];

		given = resource_type(resource) == type &&
			strcmp(resource->name, dev_name(&device->dev)) == 0;
		if (given)
			resource->name = kstrdup(name, GFP_KERNEL);
	}
	return call_real(call);
}

static long resource_by_name(struct hooked_call *call)
{
	return by_name(call, ARG(u32, 1), ARG(char *, 2));
}

static long memory_by_name(struct hooked_call *call)
{
	return by_name(call, IORESOURCE_MEM, ARG(char *, 1));
}

static long irq_by_name(struct hooked_call *call)
{
	return by_name(call, IORESOURCE_IRQ, ARG(char *, 1));
}

static long count_irqs(struct hooked_call *call)
{
	return job.irq_count;
}

HOOK(platform_irq_count, NEVER_FAILS, count_irqs);
HOOK(platform_get_resource_byname, NEVER_FAILS, resource_by_name);
HOOK(devm_platform_ioremap_resource_byname, FAILS_ERRNO, memory_by_name);
HOOK(platform_get_irq_byname, FAILS_ERRNO, irq_by_name);
HOOK(platform_get_irq_byname_optional, NEVER_FAILS, irq_by_name);
