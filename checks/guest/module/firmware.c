// SPDX-License-Identifier: GPL-2.0-only
/*
 * The device's node and its properties. A number that the description does not give is 1, and a
 * flag is absent.
 */
#include <linux/of.h>
#include <linux/property.h>

#include "mock.h"

static struct device_node node;
static struct property of_properties[ARRAY_SIZE(job.properties) + 1];

struct resource memory_resource(unsigned int index)
{
	return (struct resource)DEFINE_RES_MEM(MOCK_RESOURCE(index), job.resource_size);
}

static const struct mock_property *described(const char *name)
{
	each_named(property, job.properties, name[0])
		if (strcmp(property->name, name) == 0)
			return property;
	return NULL;
}

static bool is_present(const struct fwnode_handle *fwnode, const char *name)
{
	const struct mock_property *property = described(name);

	return property && !property->absent;
}

/* Without @values, gives how many there are. */
static int read_numbers(const struct fwnode_handle *fwnode, const char *name, unsigned int size,
			void *values, size_t count)
{
	const struct mock_property *property = described(name);

	if (!property && mode & MOCK_GUESSES)
		tell("guess property %s 1", name);
	if (property && property->absent)
		return -EINVAL;
	if (!values)
		return property ? property->count : 1;
	if (property && count > property->count)
		return -EOVERFLOW;
	for (size_t i = 0; i < count; i++)
		memcpy(values + i * size, property ? &property->values[i] : &(u64){ 1 }, size);
	return 0;
}

static int read_strings(const struct fwnode_handle *fwnode, const char *name, const char **values,
			size_t count)
{
	const struct mock_property *property = described(name);

	if (!property && mode & MOCK_GUESSES)
		tell("guess property %s \"mock\"", name);
	if (property && property->absent)
		return -EINVAL;
	if (values)
		*values = property ? property->text : "mock";
	return 1;
}

static const void *match_data(const struct fwnode_handle *fwnode, const struct device *dev)
{
	return (void *)present_id->data;
}

static bool is_available(const struct fwnode_handle *fwnode)
{
	return true;
}

static const char *node_name(const struct fwnode_handle *fwnode)
{
	return "pmu";
}

/* Newer kernels have property_read_bool too, which the hook below stands in for. */
const struct fwnode_operations mock_fwnode_ops = {
	.device_is_available = is_available,
	.device_get_match_data = match_data,
	.property_present = is_present,
	.property_read_int_array = read_numbers,
	.property_read_string_array = read_strings,
	.get_name = node_name,
};

static long read_flag(struct hooked_call *call)
{
	return is_present(NULL, ARG(char *, 1));
}

HOOK(device_property_read_bool, NEVER_FAILS, read_flag);
HOOK(fwnode_property_read_bool, NEVER_FAILS, read_flag);

/* The OF core matches it, and finds which properties it has. Their values come from the hooks. */
struct device_node *firmware_of_node(const char *compatible)
{
	struct property *last = of_properties;

	*last = (struct property){ .name = "compatible",
				   .length = strlen(compatible) + 1,
				   .value = (void *)compatible };
	each_named(property, job.properties, name[0]) {
		if (property->absent)
			continue;
		last->next = last + 1;
		*++last = (struct property){ .name = property->name };
	}
	fwnode_init(&node.fwnode, &mock_fwnode_ops);
	node.name = node.full_name = "pmu";
	node.properties = of_properties;
	return &node;
}

/* (node, name, values, least, most) gives their count, or 0 if @most is 0. */
static long read_array(struct hooked_call *call, unsigned int size)
{
	size_t count = ARG(size_t, 3) ?: 1;

	if (ARG(void *, 0) != &node)
		return call_real(call);
	return read_numbers(NULL, ARG(char *, 1), size, ARG(void *, 2), count) ?: count;
}

static long read_u32s(struct hooked_call *call)
{
	return read_array(call, sizeof(u32));
}

static long read_u64s(struct hooked_call *call)
{
	return read_array(call, sizeof(u64));
}

static long read_u64(struct hooked_call *call)
{
	if (ARG(void *, 0) != &node)
		return call_real(call);
	return read_numbers(NULL, ARG(char *, 1), sizeof(u64), ARG(void *, 2), 1);
}

static long read_string(struct hooked_call *call)
{
	if (ARG(void *, 0) != &node || strcmp(ARG(char *, 1), "compatible") == 0)
		return call_real(call);
	return min(read_strings(NULL, ARG(char *, 1), ARG(const char **, 2), 1), 0);
}

HOOK(of_property_read_variable_u32_array, NEVER_FAILS, read_u32s);
HOOK(of_property_read_variable_u64_array, NEVER_FAILS, read_u64s);
HOOK(of_property_read_u64, NEVER_FAILS, read_u64);
HOOK(of_property_read_string, NEVER_FAILS, read_string);

static long address_of(struct hooked_call *call)
{
	if (ARG(void *, 0) != &node || ARG(u32, 1) >= job.resources)
		return call_real(call);
	*ARG(struct resource *, 2) = memory_resource(ARG(u32, 1));
	return 0;
}

static long map_address(struct hooked_call *call)
{
	if (ARG(void *, 0) != &node || ARG(u32, 1) >= job.resources)
		return call_real(call);
	return (long)ioremap(MOCK_RESOURCE(ARG(u32, 1)), job.resource_size);
}

static long irq_of(struct hooked_call *call)
{
	return ARG(void *, 0) == &node ? max(irq_of_line(ARG(u32, 1)), 0) : call_real(call);
}

HOOK(of_address_to_resource, NEVER_FAILS, address_of);
HOOK(of_iomap, FAILS_NULL, map_address);
HOOK(of_irq_get, FAILS_ERRNO, irq_of);
HOOK(irq_of_parse_and_map, NEVER_FAILS, irq_of);
