/* SPDX-License-Identifier: GPL-2.0-only */
/* Whether a PMU that is yet to be unregistered needs what a call frees, unmaps or stops. */
#ifndef PERFVET_STAGES_PMU_MODEL_RELEASE_H
#define PERFVET_STAGES_PMU_MODEL_RELEASE_H

#include "stages/pmu/model/init_behaviour.h"

#define FREES                                                                                         \
	"kfree kfree_sensitive kvfree vfree free_percpu free_page free_pages bitmap_free devm_kfree " \
	"free_cpumask_var dma_free_coherent kmem_cache_free kfree_rcu* kvfree_rcu*"
#define UNMAPS "iounmap memunmap devm_iounmap devm_memunmap pci_iounmap pcim_iounmap"
#define CUTS_OFF \
	UNMAPS " clk_disable clk_disable_unprepare clk_bulk_disable clk_bulk_disable_unprepare"
#define RELEASES FREES " " CUTS_OFF

struct release {
	const struct node *call, *argument;
	const struct term *what, *place;
};

/* A call of perf_pmu_unregister(), for one of the PMUs that it may be about. */
struct removal {
	const struct driver *driver;
	const struct node *call;
	struct nodes code; /* what the core runs for the open events */
	bool in_use; /* events can be open when it is reached */
};

struct nodes event_code(struct pmu_ctx *ctx, const struct driver *driver);
/* Which argument of @call it gives up: some take a device, a size or a cache first. */
size_t released_argument(const struct node *call);
/* Whether @place is reached from @origin, as a->b[1].c is from *a. */
bool stems_from(const struct term *place, const struct term *origin);
/* Where @value is kept. What probe itself has stored is known by its value, not by its place. */
const struct term *place_of(const struct path_state *state, const struct term *value);
/*
 * Whether the PMU at @pmu still needs what @release gave up. A managed action is given its PMU
 * in probe, so @pmu is NULL for one, and only the types tell.
 */
bool removal_needs(struct walk *walk, const struct path_state *state, const struct removal *removal,
		   const struct term *pmu, const struct release *release);
/* A cheap test, which keeps the paths few: removal_needs() decides. */
bool removal_may_need(const struct c_program *program, const struct removal *removal,
		      const struct release *release);

#endif
