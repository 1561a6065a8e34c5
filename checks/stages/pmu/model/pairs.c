// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/pairs.h"

#include "base/str.h"

#define LOCK (PAIR_SCOPED | PAIR_ATOMIC | PAIR_PINS)
#define MEMORY (PAIR_PASSIVE | PAIR_NEEDED)
#define REFERENCE (PAIR_PASSIVE | PAIR_MAY_LACK)
/* The work may free anything. */
#define PUTS_OFF "schedule_work queue_work call_rcu"
#define MAX_DEPTH 3
#define KFREE "kfree* kvfree* __free_kfree __free_kvfree krealloc* kref_put put_device kobject_put"

/* The first row that has a name is its row. */
static const struct call_pair pairs[] = {
	{ "memory",
	  "kmalloc* kzalloc* kcalloc* kvmalloc* kvzalloc* kvcalloc* kstrdup kmemdup* kasprintf",
	  KFREE, FAILS_NULL, MEMORY },
	{ "memory", "vmalloc vmalloc_node vmalloc_array vzalloc* vcalloc", "vfree kvfree",
	  FAILS_NULL, MEMORY },
	{ "memory", "kmem_cache_alloc* kmem_cache_zalloc", "kmem_cache_free kfree", FAILS_NULL,
	  MEMORY },
	{ "memory", "bitmap_alloc bitmap_zalloc", "bitmap_free __free_bitmap kfree", FAILS_NULL,
	  MEMORY },
	{ "per-CPU memory", "alloc_percpu alloc_percpu_gfp __alloc_percpu",
	  "free_percpu __free_free_percpu", FAILS_NULL, MEMORY },
	{ "a page",
	  "alloc_page alloc_pages alloc_pages_node __get_free_page __get_free_pages get_zeroed_page",
	  "free_page free_pages __free_page __free_pages put_page", FAILS_NULL, MEMORY },
	{ "a CPU mask", "alloc_cpumask_var* zalloc_cpumask_var*",
	  "free_cpumask_var __free_free_cpumask_var", FAILS_FALSE, MEMORY },
	{ "DMA memory", "dma_alloc_coherent", "dma_free_coherent", FAILS_NULL, MEMORY },
	{ "a mapping", "ioremap* of_iomap pci_iomap pci_ioremap_bar",
	  "iounmap pci_iounmap __free_iounmap", FAILS_NULL, MEMORY },
	{ "a mapping", "memremap", "memunmap", FAILS_NULL, MEMORY },
	{ "a region", "request_mem_region request_region", "release_mem_region release_region",
	  FAILS_NULL, .flags = PAIR_NEEDED },
	{ "an ID", "ida_alloc* ida_simple_get idr_alloc",
	  "ida_free ida_simple_remove idr_remove ida_destroy", FAILS_NEGATIVE, MEMORY },
	{ "a reference to a PCI device",
	  "pci_get_device pci_get_class pci_get_slot pci_get_domain_bus_and_slot",
	  "pci_dev_put __free_pci_dev_put pci_get_device pci_get_class", FAILS_NULL, REFERENCE },
	{ "a reference to a device",
	  "driver_find_device* bus_find_device* class_find_device* device_find_child*",
	  "put_device __free_put_device", FAILS_NULL, REFERENCE },
	{ "a reference to a device", "of_find_device_by_node", "put_device platform_device_put",
	  FAILS_NULL, REFERENCE },
	{ "a reference to an ACPI device", "acpi_dev_get_first_match_dev acpi_get_acpi_dev",
	  "acpi_dev_put acpi_put_acpi_dev", FAILS_NULL, REFERENCE },
	{ "a reference to a node",
	  "of_parse_phandle of_find_node_by_* of_find_compatible_node of_get_child_by_name of_get_parent "
	  "of_get_cpu_node of_cpu_device_node_get",
	  "of_node_put __free_device_node of_find_compatible_node", FAILS_NULL, REFERENCE },
	{ "an ACPI table", "acpi_get_table", "acpi_put_table", FAILS_NEGATIVE, REFERENCE },
	{ "a reference to a module", "try_module_get", "module_put", FAILS_FALSE,
	  .flags = PAIR_MAY_LACK },
	{ "an interrupt",
	  "request_irq request_threaded_irq request_percpu_irq* request_nmi request_percpu_nmi",
	  "free_irq free_percpu_irq free_nmi free_percpu_nmi", FAILS_NEGATIVE,
	  .flags = PAIR_NEEDED },
	{ "an NMI handler", "register_nmi_handler", "unregister_nmi_handler",
	  .fails = FAILS_NEGATIVE },
	{ "an interrupt handler", "register_external_irq", "unregister_external_irq",
	  .fails = FAILS_NEGATIVE },
	{ "the PMC hardware", "reserve_pmc_hardware", "release_pmc_hardware",
	  .fails = FAILS_NEGATIVE },
	{ "a driver", "platform_driver_register pci_register_driver amba_driver_register",
	  "platform_driver_unregister pci_unregister_driver amba_driver_unregister",
	  .fails = FAILS_NEGATIVE },
	{ "a device", "platform_device_register_*", "platform_device_unregister",
	  .fails = FAILS_ERR_PTR },
	{ "a notifier", "bus_register_notifier cpu_pm_register_notifier register_reboot_notifier",
	  "bus_unregister_notifier cpu_pm_unregister_notifier unregister_reboot_notifier",
	  .fails = FAILS_NEGATIVE },
	{ "a sysfs group", "sysfs_create_group*", "sysfs_remove_group*", .fails = FAILS_NEGATIVE },
	{ "a misc device", "misc_register", "misc_deregister", .fails = FAILS_NEGATIVE },
	{ "a debug area", "debug_register", "debug_unregister", FAILS_NULL, .flags = PAIR_PASSIVE },
	{ "a workqueue", "alloc_workqueue alloc_ordered_workqueue", "destroy_workqueue", FAILS_NULL,
	  MEMORY },
	{ "a clock", "clk_get", "clk_put", FAILS_ERR_PTR, .flags = PAIR_PASSIVE },
	{ "a running clock", "clk_prepare_enable clk_enable clk_bulk_prepare_enable",
	  "clk_disable* clk_bulk_disable*", FAILS_NEGATIVE, .flags = PAIR_NEEDED },
	{ "an enabled device", "pci_enable_device", "pci_disable_device", FAILS_NEGATIVE,
	  .flags = PAIR_NEEDED },
	{ "a power reference", "pm_runtime_resume_and_get", "pm_runtime_put*",
	  .fails = FAILS_NEGATIVE },
	{ "a semaphore", "down_write_trylock down_read_trylock", "up_write up_read", FAILS_FALSE,
	  .flags = PAIR_MAY_LACK },

	{ "preemption",
	  "get_cpu get_cpu_var get_cpu_ptr preempt_disable* local_bh_disable local_lock local_lock_irq*",
	  "put_cpu put_cpu_var put_cpu_ptr preempt_enable* local_bh_enable local_unlock*",
	  .flags = LOCK },
	{ "interrupts", "local_irq_save local_irq_disable",
	  "local_irq_restore local_irq_enable spin_unlock_irq* raw_spin_unlock_irq*",
	  .flags = LOCK },
	{ "migration", "migrate_disable", "migrate_enable", .flags = PAIR_SCOPED | PAIR_PINS },
	{ "a spinlock",
	  "spin_lock spin_lock_irq* spin_lock_bh raw_spin_lock raw_spin_lock_irq* raw_spin_lock_bh",
	  "spin_unlock* raw_spin_unlock*", .flags = LOCK },
	{ "the RCU lock", "rcu_read_lock", "rcu_read_unlock", .flags = PAIR_SCOPED | PAIR_ATOMIC },
	{ "a mutex", "mutex_lock", "mutex_unlock", .flags = PAIR_SCOPED },
	{ "the hotplug lock", "cpus_read_lock", "cpus_read_unlock", .flags = PAIR_SCOPED },

	{ "memory",
	  "devm_kmalloc* devm_kzalloc devm_kcalloc devm_kasprintf devm_kstrdup devm_kmemdup* devm_alloc_percpu "
	  "devm_bitmap_* dmam_alloc_coherent",
	  "", FAILS_NULL, MEMORY },
	{ "a mapping", "devm_ioremap devm_ioremap_wc pcim_iomap", "", FAILS_NULL, MEMORY },
	{ "a mapping",
	  "devm_ioremap_resource devm_platform_ioremap_resource* devm_platform_get_and_ioremap_resource "
	  "devm_of_iomap devm_memremap pcim_iomap_region",
	  "", FAILS_ERR_PTR, MEMORY },
	{ "a handle",
	  "devm_clk_get* devm_reset_control_get* devm_regmap_init* syscon_regmap_lookup_* syscon_node_to_regmap "
	  "kthread_run kthread_create perf_event_create_kernel_counter",
	  "", .fails = FAILS_ERR_PTR },
	{ "a resource", "platform_get_resource*", "", FAILS_NULL, .flags = PAIR_MAY_LACK },
	{ "an interrupt", "platform_get_irq platform_get_irq_byname pci_irq_vector", "",
	  .fails = FAILS_NEGATIVE },
	{ "a registration",
	  "devm_request_irq devm_request_threaded_irq perf_pmu_register cpuhp_state_add_instance*",
	  "", FAILS_NEGATIVE, .flags = PAIR_NEEDED },
};

_Static_assert(ARRAY_SIZE(pairs) <= MAX_PAIRS, "each pair has a bit");

/* What a name is in the table, which is asked for each call of each walk. */
struct pair_use {
	const struct call_pair *takes;
	uint64_t gives;
};

static const struct pair_use *use_of(const char *name)
{
	static struct arena *arena;
	static struct map known;
	struct pair_use *use = map_get(&known, name);

	if (use)
		return use;
	arena = arena ? arena : arena_new();
	use = arena_make(arena, struct pair_use);
	for (size_t i = ARRAY_SIZE(pairs); i--;) {
		use->takes = name_in(name, pairs[i].takes) ? &pairs[i] : use->takes;
		use->gives |= (uint64_t)(name_in(name, pairs[i].gives) ||
					 (pairs[i].flags & PAIR_PASSIVE && name_in(name, PUTS_OFF)))
			      << i;
	}
	map_put(arena, &known, name, use);
	return use;
}

const struct call_pair *pair_taken_by(const struct node *call)
{
	return use_of(call->text)->takes;
}

uint64_t pairs_given_by(const struct node *call)
{
	return use_of(call->text)->gives;
}

uint64_t pairs_given_by_name(const char *name)
{
	return use_of(name)->gives;
}

uint64_t pair_bit(const struct call_pair *pair)
{
	return 1ULL << (pair - pairs);
}

uint32_t pairs_depth(const struct node *call, unsigned int flag, uint32_t depth)
{
	const struct pair_use *use = use_of(call->text);

	if (use->takes && use->takes->flags & flag)
		return depth + ((depth & MAX_DEPTH) != MAX_DEPTH);
	for (size_t i = 0; i < ARRAY_SIZE(pairs) && use->gives >> i; i++)
		depth -= use->gives >> i & 1 && pairs[i].flags & flag && depth & MAX_DEPTH;
	return depth;
}

uint32_t pairs_depth_after(const struct node *helper, unsigned int flag, uint32_t depth)
{
	code_each_call(call, helper)
		depth = pairs_depth(call, flag, depth);
	return depth;
}

bool is_guarded_by(const struct node *node, const char *classes)
{
	for (; node->parent; node = node->parent) {
		const struct node *around = node->parent;

		if (around->kind == NODE_SWITCH && node->position &&
		    name_in(guarded_lock(node_kid(around, 0)), classes))
			return true;
		for (size_t i = 0; around->kind == NODE_BLOCK && i < node->position; i++) {
			const struct node *call = node_kid(node_kid(around, i), 0);

			if (node_kid(around, i)->kind == NODE_STATEMENT &&
			    node_is(call, NODE_CALL, "") &&
			    name_in(guarded_lock(node_kid(call, 0)), classes))
				return true;
		}
	}
	return false;
}

/* Adds a bit for each way in which the pointer @value can fail. NEVER_FAILS stands for not known. */
static void add_failures(const struct node *value, unsigned int *ways, int hops)
{
	SCRATCH(scratch);

	if (node_is_null(value)) {
		*ways |= 1U << FAILS_NULL;
	} else if (node_calls(value, "ERR_PTR ERR_CAST IOMEM_ERR_PTR")) {
		*ways |= 1U << FAILS_ERR_PTR;
	} else if (value->kind == NODE_CALL &&
		   !(pair_taken_by(value) && value->parent->kind != NODE_RETURN)) {
		*ways |= 1U << (pair_taken_by(value) ? pair_taken_by(value)->fails : NEVER_FAILS);
	} else if (value->kind == NODE_CHOICE) {
		add_failures(node_kid(value, value->kids.n - 2), ways, hops);
		add_failures(node_last(value), ways, hops);
	} else if (value->local && hops) {
		struct nodes values = local_values(scratch, value->local);

		vec_each(source, &values)
			if ((*source)->kind == NODE_CALL)
				add_failures(*source, ways, hops - 1);
	}
}

enum failure_value call_failure(struct c_program *program, const struct node *call)
{
	const struct node *helper = program_function(program, node_kid(call, 0));
	unsigned int ways = 0;

	if (!helper || !helper->type.pointer || helper->ifdef)
		return pair_taken_by(call) ? pair_taken_by(call)->fails : NEVER_FAILS;
	node_walk(node, helper)
		if (node->kind == NODE_RETURN && node->kids.n)
			add_failures(node_kid(node, 0), &ways, 1);
	if (ways == 1U << FAILS_NULL && !node_find(helper, NODE_CALL, "IS_ERR*"))
		return FAILS_NULL;
	return ways == 1U << FAILS_ERR_PTR ? FAILS_ERR_PTR : NEVER_FAILS;
}
