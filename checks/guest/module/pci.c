// SPDX-License-Identifier: GPL-2.0-only
/* A PCI function on a root bus of its own. Its config space is made of the mock's registers. */
#include <linux/pci.h>

#include "mock.h"

static struct pci_driver *driver;
static u32 identity;

/* The BARs stay 0: the function gets its resources without them. */
static bool is_fixed(int offset)
{
	return offset < PCI_COMMAND || (offset >= PCI_BASE_ADDRESS_0 && offset <= PCI_ROM_ADDRESS);
}

static int read_config(struct pci_bus *bus, unsigned int devfn, int offset, int size, u32 *value)
{
	if (devfn)
		return PCIBIOS_DEVICE_NOT_FOUND;
	if (offset < PCI_COMMAND && identity)
		*value = identity >> (offset * 8) & GENMASK(size * 8 - 1, 0);
	else
		*value = register_read(MOCK_CONFIG + offset, size);
	return PCIBIOS_SUCCESSFUL;
}

static int write_config(struct pci_bus *bus, unsigned int devfn, int offset, int size, u32 value)
{
	if (!devfn && !is_fixed(offset))
		register_write(MOCK_CONFIG + offset, size, value);
	return PCIBIOS_SUCCESSFUL;
}

static struct pci_ops operations = { .read = read_config, .write = write_config };

struct device *pci_add_function(unsigned int id)
{
	static struct resource numbers = { .start = 0, .end = 1, .flags = IORESOURCE_BUS };
	unsigned int saved_mode = xchg(&mode, 0);
	struct pci_dev *function = NULL;
	struct pci_bus *root;
	LIST_HEAD(resources);

	if (driver)
		identity = driver->id_table[id].vendor | driver->id_table[id].device << 16;
	pci_add_resource(&resources, &numbers);
	root = pci_create_root_bus(NULL, 0, &operations, NULL, &resources);
	if (root)
		function = pci_scan_single_device(root, 0);
	mode = saved_mode;
	if (!function)
		return ERR_PTR(-ENODEV);
	for (unsigned int i = 0; driver && i < min(job.resources, (u32)PCI_STD_NUM_BARS); i++) {
		function->resource[i] = memory_resource(i);
		function->resource[i].name = pci_name(function);
		if (insert_resource(&iomem_resource, &function->resource[i]))
			return ERR_PTR(-EBUSY);
	}
	pci_bus_add_device(function);
	return &function->dev;
}

static const struct mock_bus bus = { pci_add_function };

static long register_driver(struct hooked_call *call)
{
	struct pci_driver *new = ARG(struct pci_driver *, 0);
	char name[MOCK_NAME_SIZE];

	if (driver_adopt(&new->driver, &bus, call->caller)) {
		driver = new;
		state.probe = (unsigned long)new->probe;
		state.remove = (unsigned long)new->remove;
		for (const struct pci_device_id *id = new->id_table; id && id->vendor; id++) {
			snprintf(name, sizeof(name), "%04x:%04x", id->vendor, id->device);
			driver_add_id(name, id->driver_data);
		}
	}
	return call_real(call);
}

static long unregister_driver(struct hooked_call *call)
{
	driver_forget(&ARG(struct pci_driver *, 0)->driver);
	return call_real(call);
}

/* (function, least, most, flags) */
static long allocate_vectors(struct hooked_call *call)
{
	return ARG(u32, 1) <= job.interrupts ? min(ARG(u32, 2), job.interrupts) : -ENOSPC;
}

static long vector(struct hooked_call *call)
{
	return irq_of_line(ARG(u32, 1));
}

HOOK(__pci_register_driver, FAILS_ERRNO, register_driver);
HOOK(pci_unregister_driver, NEVER_FAILS, unregister_driver);
HOOK(pci_alloc_irq_vectors, FAILS_ERRNO, allocate_vectors);
HOOK(pci_free_irq_vectors, NEVER_FAILS, return_zero);
HOOK(pci_irq_vector, NEVER_FAILS, vector);
HOOK(pci_ioremap_bar, FAILS_NULL, call_real);
HOOK(pcim_enable_device, FAILS_ERRNO, call_real);
HOOK(pcim_iomap_regions, FAILS_ERRNO, call_real);
