/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The PMUs of a program. One is found wherever a function is stored in the
 * event_init of a struct pmu: by an initialiser, a compound literal or an
 * assignment. Other stores to the same object, and its registration, join it.
 */
#ifndef PERFVET_STAGES_PMU_DRIVER_H
#define PERFVET_STAGES_PMU_DRIVER_H

#include "base/error.h"
#include "csrc/program.h"

/* Which struct pmu an expression is, as far as the text shows. */
struct identity {
	const struct node *global; /* the variable that it is, or lies in */
	const struct node *slot; /* the member that it is of a larger struct */
};

struct driver {
	const char *name; /* the variable, or the function that fills it in */
	const struct node *site; /* the store to event_init */
	const struct node *init; /* the function stored there: a choice of two makes two PMUs */
	const struct ifdef *config; /* the #if tests that hold for it */
	struct identity identity;
	struct nodes stores; /* to its members, in the order of the source */
	struct nodes registrations; /* calls of perf_pmu_register() */
	struct nodes removals; /* calls of perf_pmu_unregister() */
	struct nodes callbacks;
	struct nodes code; /* its callbacks, and all that they call */
	struct nodes kin; /* the functions and variables of each file that has a part in it */
	const struct node *place; /* where a fault of the whole PMU is reported */
	struct init_behaviour *behaviour;
};

struct drivers {
	struct driver *at;
	size_t n, cap;
};

/* The members of struct pmu that hold the code which the rules follow. */
#define DRIVER_CALLBACKS \
	"event_init add del start stop read pmu_enable pmu_disable filter filter_match"

struct drivers drivers_find(struct c_program *program);

/* A set-up helper may serve several drivers. This is the PMU of the one with @registration. */
struct driver driver_variant(struct arena *arena, const struct driver *driver,
			     const struct node *registration);
/* The PMU as it is in a config in which @config holds. */
struct driver driver_in_config(struct arena *arena, const struct driver *driver,
			       const struct ifdef *config);

/* The last store to @member that is not of NULL; NULL if there is none. */
const struct node *driver_store(const struct driver *driver, const char *member);
/* The functions in @member. */
struct nodes driver_callbacks(struct c_program *program, const struct driver *driver,
			      const char *member);
/* Whether its capabilities can have one of the flags in @list. */
bool driver_has_capability(const struct c_program *program, const struct driver *driver,
			   const char *list);
/* The same, whichever way each "if" and "?:" of its set-up goes. */
bool driver_always_has(const struct c_program *program, const struct driver *driver,
		       const char *capability);

/* Whether @store gives @member a value other than NULL; the last of @stores that does. */
bool store_sets(const struct node *store, const char *member);
const struct node *last_store(const struct nodes *stores, const char *member);
/* The case of a switch, or the arm of an "if", that @node is in. */
const struct node *branch_around(const struct node *node);
/* Adds the functions and variables of @file to @nodes. */
void file_members(struct arena *arena, const struct syntax *file, struct nodes *nodes);

#endif
