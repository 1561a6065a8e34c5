/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * What perfvet, the guest's init and the mock module tell each other. perfvet writes a struct
 * mock_job as it is in memory, so every member has the same place on any 64-bit machine.
 */
#ifndef PERFVET_GUEST_MODULE_ABI_H
#define PERFVET_GUEST_MODULE_ABI_H

#include <linux/types.h>

#define MOCK_MODULE "perfvet_mock"
#define MOCK_PREFIX "perfvet: "
#define MOCK_NAME_SIZE 64

/* Nothing answers in this part of the PCI window of QEMU's virt, and nothing aborts. */
#define MOCK_WINDOW 0x10000000U
#define MOCK_STRIDE 0x02000000U
#define MOCK_RESOURCES 20
#define MOCK_RESOURCE(index) (MOCK_WINDOW + MOCK_STRIDE * (index))
/* The registers of a PCI function's config space have addresses from here. */
#define MOCK_CONFIG 0x1000U
#define MOCK_CONFIG_SIZE 0x1000U

#define MOCK_IRQS 16
#define MOCK_CHILDREN 4
#define MOCK_IDS 32
#define MOCK_PMUS 8
#define MOCK_MODULES 4
#define MOCK_VALUES 8
#define MOCK_TRACE_SIZE 256

struct mock_constant {
	__u32 address, value;
};

struct mock_property {
	char name[MOCK_NAME_SIZE], text[MOCK_NAME_SIZE];
	__u32 count, absent;
	__u64 values[MOCK_VALUES];
};

struct mock_term {
	char name[MOCK_NAME_SIZE];
	__u64 value;
};

/* In each list, an empty name or address ends it. */
struct mock_job {
	__u32 resources, resource_size, interrupts;
	__u32 irq_count; /* what platform_irq_count() says */
	__u32 platform_data; /* it points to a pointer to the mapped registers */
	__u32 own_device; /* the driver looks for a PCI function, and makes its device itself */
	__u32 built_in; /* Kconfig cannot make it a module */
	struct mock_constant constants[128];
	struct mock_property properties[24];
	struct mock_term terms[8]; /* for each event that does not set them */
	char children[MOCK_CHILDREN][MOCK_NAME_SIZE]; /* ACPI IDs */
	char skipped_ids[MOCK_IDS][MOCK_NAME_SIZE]; /* globs */
	char modules[MOCK_MODULES][MOCK_NAME_SIZE]; /* in the order of loading */

	__s32 id; /* the index in the driver's match tables; -1 for the first that is not skipped */
	__u32 scenarios; /* a bit for each */
	__u32 first_trial; /* of the first of them */
	__u32 brief; /* another ID has had the whole run */
	__u32 padding;
};

struct mock_id {
	char name[MOCK_NAME_SIZE];
	__u64 data;
};

/* A code address is a __u64, and 0 if there is none. */
struct mock_pmu {
	char name[MOCK_NAME_SIZE];
	__u64 registered_at, event_init, add, del, start, stop, read, attributes;
	__u32 type, scoped;
};

struct mock_irq {
	__u64 handler, requested_at; /* 0 unless it is requested */
	__s32 cpu;
	__u32 padding;
};

struct mock_state {
	struct mock_id ids[MOCK_IDS];
	struct mock_pmu pmus[MOCK_PMUS];
	struct mock_irq irqs[MOCK_IRQS];
	__u64 probe, remove, online, offline; /* callbacks */
	__u64 driver_at, instance_at; /* where one that is still there was registered */
	__u64 state_at, probe_state_at; /* a hotplug state: any, and one that probe has set up */
	__u64 failed_at; /* the call that MOCK_FAIL has made fail */
	char failed_call[MOCK_NAME_SIZE];
	__u32 bound, can_unbind, probes_once;
	__u16 probe_states, reads_mpidr;
};

struct mock_access {
	__u64 value;
	__u32 address;
	__u16 size, write;
};

struct mock_trace {
	__u32 count, padding;
	struct mock_access accesses[MOCK_TRACE_SIZE];
};

/* What the core knows of an open event. */
struct mock_event {
	__s32 fd, cpu, index;
	__u16 active, throttled;
	__u64 prev_count;
};

struct mock_text {
	char text[2 * MOCK_NAME_SIZE];
	__u64 address, size;
};

enum mock_mode {
	MOCK_QUIET = 1, /* what the driver logs is noted for MOCK_LOGGED, and not printed */
	MOCK_PENDING = 2, /* each interrupt is pending when it is requested */
	MOCK_IDLE = 4, /* with interrupts off, registers read as 0: nothing has overflowed */
	MOCK_GUESSES = 8, /* print each register and property that is read and has no value */
};

/* The ioctls of the file MOCK_MODULE in debugfs, and their arguments. */
enum mock_command {
	MOCK_FETCH = 0x4d00, /* mock_text: copies QEMU's file .text to .address; gives its size */
	MOCK_SET_JOB, /* mock_job */
	MOCK_SET_MODE, /* enum mock_mode */
	MOCK_GET_STATE, /* mock_state */
	MOCK_PLUG, /* the index of an ID: resets the registers, and probes */
	MOCK_UNBIND,
	MOCK_FAIL, /* n: the n-th call that can fail does so; 0 for none */
	MOCK_DROP_STATES, /* removes the hotplug states that probe has set up */
	MOCK_TRACE, /* mock_trace, or NULL: the accesses since the last time */
	MOCK_PEEK, /* mock_access */
	MOCK_POKE, /* mock_access: the register also keeps its value in a handler */
	MOCK_FIRE, /* a value: raises each interrupt; each register reads as that, at first */
	MOCK_EVENT, /* mock_event */
	MOCK_LOGGED, /* a __u64: where the driver has logged since the last time */
	MOCK_SYMBOL, /* mock_text: the name of .address */
};

#endif
