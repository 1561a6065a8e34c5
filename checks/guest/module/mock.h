/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The kernel module that plays a driver's hardware and firmware, inside QEMU only.
 *
 * The driver is linked with --wrap for each function that a HOOK line here names. A hook takes its
 * arguments as plain words, so that a function whose prototype changes, or which one release lacks,
 * does not stop the module from building.
 */
#ifndef PERFVET_GUEST_MODULE_MOCK_H
#define PERFVET_GUEST_MODULE_MOCK_H

#include <linux/device.h>
#include <linux/io.h>
#include <linux/module.h>

#include "abi.h"

extern struct mock_job job;
extern struct mock_state state;
extern unsigned int mode;
/* The last place in the driver that has called the mock. */
extern unsigned long last_caller;

#define CALLER (_RET_IP_ - AARCH64_INSN_SIZE)
#define tell(format, ...) pr_notice(MOCK_PREFIX format "\n", ##__VA_ARGS__)
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define each_named(item, list, name) \
	for (typeof(&(list)[0]) item = list; item < list + ARRAY_SIZE(list) && item->name; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* hooks.c */

/* Twice the argument registers, for printk() and its like. */
#define HOOK_PARAMETERS                                                                         \
	long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, \
		long l, long m, long n, long o, long p

struct hooked_call {
	const char *name;
	long (*real)(HOOK_PARAMETERS);
	unsigned long caller;
	long args[16];
};

#define ARG(type, index) ((type)call->args[index])

enum hook_failure { NEVER_FAILS, FAILS_NULL, FAILS_ERRNO };

long hook_run(struct hooked_call *call, enum hook_failure failure,
	      long (*handler)(struct hooked_call *call));
long call_real(struct hooked_call *call);
long return_zero(struct hooked_call *call);
void hooks_fail(unsigned int nth);
unsigned long hooks_take_logged(void);

/* Code reaches a weak symbol by a relocation that no module may have. Data does not. */
#define HOOK(symbol, failure, handler)                                                     \
	extern long real_##symbol(HOOK_PARAMETERS) __asm__(#symbol) __attribute__((weak)); \
	static long (*volatile address_##symbol)(HOOK_PARAMETERS) = real_##symbol;         \
	long __wrap_##symbol(HOOK_PARAMETERS);                                             \
	long __wrap_##symbol(HOOK_PARAMETERS)                                              \
	{                                                                                  \
		struct hooked_call call = {                                                \
			#symbol,                                                           \
			address_##symbol,                                                  \
			CALLER,                                                            \
			{ a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p },                \
		};                                                                         \
                                                                                           \
		return hook_run(&call, failure, handler);                                  \
	}                                                                                  \
	EXPORT_SYMBOL_GPL(__wrap_##symbol)

/* ledger.c: what the driver has registered */

/* Keeps the name of @address, which may be in init code or in a module that goes. Returns it. */
unsigned long code_keep(unsigned long address);
void code_name(struct mock_text *code);
void ledger_read(void);
void ledger_drop_states(void);
extern bool probing;

/* registers.c */

void registers_reset(void);
bool registers_written(void);
u64 register_read(u32 address, unsigned int size);
void register_write(u32 address, unsigned int size, u64 value);
void register_peek(struct mock_access *access);
void register_poke(const struct mock_access *access);
void registers_take_trace(struct mock_trace *trace);
void registers_end_polls(void);
/* Between these, a register reads as @status until the next write, and then as 0. */
void registers_raise(u64 status);
void registers_lower(void);

/* irq.c */

int irqs_init(void);
int irq_of_line(unsigned int line);
void irqs_read(void);
void irqs_fire(u64 status);

/* firmware.c and acpi.c */

extern const struct fwnode_operations mock_fwnode_ops;
struct device_node *firmware_of_node(const char *compatible);
struct fwnode_handle *firmware_acpi_node(const char *id);
struct resource memory_resource(unsigned int index);

/* device.c, platform.c and pci.c */

struct mock_bus {
	struct device *(*add_device)(unsigned int id);
};

extern const struct mock_id *present_id;
/* False unless it is the first driver. Then add its IDs. */
bool driver_adopt(struct device_driver *driver, const struct mock_bus *bus, unsigned long caller);
void driver_add_id(const char *name, unsigned long data);
void driver_forget(const struct device_driver *driver);
int device_plug(unsigned int id);
void device_unbind(void);
void device_read(void);
struct device *pci_add_function(unsigned int id);

#endif
