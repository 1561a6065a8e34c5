/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The BPF programs that scenarios need, and their maps. A struct loaded_program shares
 * a mailbox with user space.
 */
#ifndef PERFVET_GUEST_PROGRAM_H
#define PERFVET_GUEST_PROGRAM_H

#include "event.h"

struct mailbox {
	uint64_t argument, op;
	int64_t result;
};

struct loaded_program {
	int fd; /* or a negative errno */
	int mailbox;
};

/* btf.c: the id of a function of the kernel. */
int32_t btf_function(const char *name);

int event_array(unsigned int slots);
int try_set_slot(int array, uint32_t slot, int event);
void set_slot(int array, uint32_t slot, int event);
void clear_slot(int array, uint32_t slot);

/* Attaches to @event a program that counts its runs in .result, and keeps samples if @keep. */
struct loaded_program attach_overflow_counter(int event, bool keep);
/* A tracepoint program: .result = bpf_perf_event_sample_disable(@array, .argument, .op) */
struct loaded_program try_load_muter(int array);
/* Loads that, and attaches it to a system call's tracepoint, for every task. */
struct loaded_program attach_muter(const char *name, int array, uint64_t slot, enum mute_op op);

/* Holds up the caller of the kernel's @function for thousands of clock reads, as that returns. */
void delay_return_of(const char *function);

/* Has the LSM hook perf_event_write answer EPERM, for as long as the scenario runs. */
void deny_event_writes(void);

void mailbox_put(struct loaded_program program, struct mailbox mailbox);
struct mailbox mailbox_get(struct loaded_program program);

#endif
