// SPDX-License-Identifier: GPL-2.0-only
/*
 * Calls that can be made to fail, and those that log. The kernel's fail-nth would count each
 * allocation of the core too: hundreds for one PMU's sysfs files, and none with a line of the driver.
 */
#include <linux/string.h>

#include "mock.h"

/* The second call from one place tries the unwinding of a loop. A third shows nothing new. */
#define CALLS_PER_PLACE 2

unsigned long last_caller;

static unsigned long places[256];
static unsigned int place_count, failing;
static unsigned long logged;

void hooks_fail(unsigned int nth)
{
	failing = min_t(unsigned int, nth, ARRAY_SIZE(places));
	place_count = 0;
	state.failed_at = 0;
}

static bool is_due(const struct hooked_call *call)
{
	unsigned int earlier = 0;

	if (place_count >= failing)
		return false;
	for (unsigned int i = 0; i < place_count; i++)
		earlier += places[i] == call->caller;
	if (earlier == CALLS_PER_PLACE)
		return false;
	places[place_count++] = call->caller;
	return place_count == failing;
}

long hook_run(struct hooked_call *call, enum hook_failure failure,
	      long (*handler)(struct hooked_call *call))
{
	last_caller = call->caller;
	if (failure == NEVER_FAILS || !is_due(call))
		return handler(call);
	state.failed_at = call->caller;
	strscpy(state.failed_call, call->name, sizeof(state.failed_call));
	tell("failing %s %pS", call->name, (void *)call->caller);
	return failure == FAILS_NULL ? 0 : -ENOMEM;
}

long call_real(struct hooked_call *call)
{
	const long *a = call->args;

	return call->real(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11],
			  a[12], a[13], a[14], a[15]);
}

long return_zero(struct hooked_call *call)
{
	return 0;
}

HOOK(devm_kmalloc, FAILS_NULL, call_real);
HOOK(devm_krealloc, FAILS_NULL, call_real);
HOOK(devm_kmemdup, FAILS_NULL, call_real);
HOOK(devm_kstrdup, FAILS_NULL, call_real);
HOOK(devm_kasprintf, FAILS_NULL, call_real);
HOOK(devm_bitmap_zalloc, FAILS_NULL, call_real);
HOOK(__devm_alloc_percpu, FAILS_NULL, call_real);
HOOK(__devm_add_action, FAILS_ERRNO, call_real);
HOOK(__kmalloc_noprof, FAILS_NULL, call_real);
HOOK(__kmalloc_cache_noprof, FAILS_NULL, call_real);
HOOK(__kmalloc_node_noprof, FAILS_NULL, call_real);
HOOK(__kmalloc_cache_node_noprof, FAILS_NULL, call_real);
HOOK(__kmalloc_large_noprof, FAILS_NULL, call_real);
HOOK(__kvmalloc_node_noprof, FAILS_NULL, call_real);
HOOK(kmemdup_noprof, FAILS_NULL, call_real);
HOOK(kstrdup, FAILS_NULL, call_real);
HOOK(kasprintf, FAILS_NULL, call_real);
HOOK(bitmap_zalloc, FAILS_NULL, call_real);
HOOK(pcpu_alloc_noprof, FAILS_NULL, call_real);
HOOK(ida_alloc_range, FAILS_ERRNO, call_real);

HOOK(devm_ioremap, FAILS_NULL, call_real);
HOOK(devm_ioremap_resource, FAILS_ERRNO, call_real);
HOOK(devm_platform_ioremap_resource, FAILS_ERRNO, call_real);
HOOK(devm_platform_get_and_ioremap_resource, FAILS_ERRNO, call_real);
HOOK(__devm_request_region, FAILS_NULL, call_real);
HOOK(platform_get_irq, FAILS_ERRNO, call_real);

/* NULL is a clock that always runs. */
HOOK(clk_get, FAILS_ERRNO, return_zero);
HOOK(devm_clk_get, FAILS_ERRNO, return_zero);
HOOK(devm_clk_get_enabled, FAILS_ERRNO, return_zero);
HOOK(devm_clk_get_prepared, FAILS_ERRNO, return_zero);
HOOK(devm_clk_get_optional, FAILS_ERRNO, return_zero);
HOOK(devm_clk_get_optional_enabled, FAILS_ERRNO, return_zero);

/* The kernel has no reset controllers. The driver is compiled as if it had. */
HOOK(__devm_reset_control_get, FAILS_ERRNO, return_zero);
HOOK(devm_reset_control_array_get, FAILS_ERRNO, return_zero);
HOOK(__device_reset, NEVER_FAILS, return_zero);
HOOK(reset_control_assert, NEVER_FAILS, return_zero);
HOOK(reset_control_deassert, NEVER_FAILS, return_zero);
HOOK(reset_control_reset, NEVER_FAILS, return_zero);

unsigned long hooks_take_logged(void)
{
	return xchg(&logged, 0);
}

static long log_message(struct hooked_call *call)
{
	if (!(mode & MOCK_QUIET))
		return call_real(call);
	logged = call->caller;
	return 0;
}

HOOK(_printk, NEVER_FAILS, log_message);
HOOK(_dev_crit, NEVER_FAILS, log_message);
HOOK(_dev_err, NEVER_FAILS, log_message);
HOOK(_dev_warn, NEVER_FAILS, log_message);
HOOK(_dev_notice, NEVER_FAILS, log_message);
HOOK(_dev_info, NEVER_FAILS, log_message);

/* A message with a rate limit floods nothing. */
HOOK(___ratelimit, NEVER_FAILS, return_zero);
