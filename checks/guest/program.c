// SPDX-License-Identifier: GPL-2.0-only
#include "program.h"

#include <linux/bpf.h>
#include <string.h>
#include <sys/syscall.h>

#define DELAY_CALLS 4000

/* clang-format off */
#define INSN(code, to, from, offset, value) { code, BPF_REG_##to, from, offset, value }
#define LOAD_MAP(to, kind, fd) INSN(BPF_LD | BPF_DW | BPF_IMM, to, kind, 0, fd), { 0 }
#define LOAD(to, field) \
	INSN(BPF_LDX | BPF_DW | BPF_MEM, to, BPF_REG_6, offsetof(struct mailbox, field), 0)
#define STORE(mode, field, from) \
	INSN(BPF_STX | BPF_DW | (mode), 6, BPF_REG_##from, offsetof(struct mailbox, field), 0)
#define SET(to, value) INSN(BPF_ALU64 | BPF_MOV | BPF_K, to, 0, 0, value)
#define SHIFT(how, to, bits) INSN(BPF_ALU64 | (how) | BPF_K, to, 0, 0, bits)
#define CALL_KFUNC(id) INSN(BPF_JMP | BPF_CALL, 0, BPF_PSEUDO_KFUNC_CALL, 0, id)
#define CALL(helper) INSN(BPF_JMP | BPF_CALL, 0, 0, 0, helper)
#define RETURN(value) SET(0, value), INSN(BPF_JMP | BPF_EXIT, 0, 0, 0, 0)
/* clang-format on */

/* The kernel insists that the rest of the union is zero, which an initializer need not do. */
#define BPF_ATTR(name)       \
	union bpf_attr name; \
	memset(&(name), 0, sizeof(name))

static int try_bpf(enum bpf_cmd command, union bpf_attr *attr)
{
	long result = syscall(SYS_bpf, command, attr, sizeof(*attr));

	return result < 0 ? -errno : (int)result;
}

static int checked(int result, const char *what)
{
	require(result >= 0, "%s gave %s", what, strerrorname_np(-result));
	return result;
}

static int map_new(enum bpf_map_type type, uint32_t value_size, uint32_t entries)
{
	BPF_ATTR(attr);

	attr.map_type = type;
	attr.key_size = sizeof(uint32_t);
	attr.value_size = value_size;
	attr.max_entries = entries;
	return checked(try_bpf(BPF_MAP_CREATE, &attr), "creating a BPF map");
}

static int try_element(enum bpf_cmd command, int map, uint32_t key, void *value)
{
	BPF_ATTR(attr);

	attr.map_fd = (uint32_t)map;
	attr.key = (uintptr_t)&key;
	attr.value = (uintptr_t)value;
	return try_bpf(command, &attr);
}

int event_array(unsigned int slots)
{
	return map_new(BPF_MAP_TYPE_PERF_EVENT_ARRAY, sizeof(int), slots);
}

int try_set_slot(int array, uint32_t slot, int event)
{
	return try_element(BPF_MAP_UPDATE_ELEM, array, slot, &event);
}

void set_slot(int array, uint32_t slot, int event)
{
	checked(try_set_slot(array, slot, event), "putting an event in a map");
}

void clear_slot(int array, uint32_t slot)
{
	checked(try_element(BPF_MAP_DELETE_ELEM, array, slot, NULL), "deleting a slot");
}

void mailbox_put(struct loaded_program program, struct mailbox mailbox)
{
	checked(try_element(BPF_MAP_UPDATE_ELEM, program.mailbox, 0, &mailbox), "writing a map");
}

struct mailbox mailbox_get(struct loaded_program program)
{
	struct mailbox mailbox = { 0 };

	checked(try_element(BPF_MAP_LOOKUP_ELEM, program.mailbox, 0, &mailbox), "reading a map");
	return mailbox;
}

static int try_load_as(union bpf_attr *attr, const struct bpf_insn *code, size_t length)
{
	static const char license[] = "GPL";

	attr->insns = (uintptr_t)code;
	attr->insn_cnt = (uint32_t)length;
	attr->license = (uintptr_t)license;
	return try_bpf(BPF_PROG_LOAD, attr);
}

static int try_load(enum bpf_prog_type type, const struct bpf_insn *code, size_t length)
{
	BPF_ATTR(attr);

	attr.prog_type = type;
	return try_load_as(&attr, code, length);
}

void deny_event_writes(void)
{
	const struct bpf_insn code[] = { RETURN(-EPERM) };
	BPF_ATTR(load);
	BPF_ATTR(link);

	load.prog_type = BPF_PROG_TYPE_LSM;
	load.expected_attach_type = BPF_LSM_MAC;
	load.attach_btf_id = (uint32_t)btf_function("bpf_lsm_perf_event_write");
	link.raw_tracepoint.prog_fd = (uint32_t)checked(try_load_as(&load, code, COUNT_OF(code)),
							"loading an LSM program");
	checked(try_bpf(BPF_RAW_TRACEPOINT_OPEN, &link), "attaching an LSM program");
}

static void attach(int event, struct loaded_program program)
{
	must(ioctl(event, PERF_EVENT_IOC_SET_BPF, checked(program.fd, "loading a BPF program")),
	     "PERF_EVENT_IOC_SET_BPF");
}

struct loaded_program attach_overflow_counter(int event, bool keep)
{
	int mailbox = map_new(BPF_MAP_TYPE_ARRAY, sizeof(struct mailbox), 1);
	const struct bpf_insn code[] = {
		LOAD_MAP(6, BPF_PSEUDO_MAP_VALUE, mailbox),
		SET(1, 1),
		STORE(BPF_ATOMIC, result, 1),
		RETURN(keep),
	};
	struct loaded_program program = { try_load(BPF_PROG_TYPE_PERF_EVENT, code, COUNT_OF(code)),
					  mailbox };

	attach(event, program);
	return program;
}

static struct bpf_insn call_sample_disable(void)
{
	int32_t helper = series_abi()->helper;

	if (helper)
		return (struct bpf_insn)CALL(helper);
	return (struct bpf_insn)CALL_KFUNC(btf_function("bpf_perf_event_sample_disable"));
}

struct loaded_program try_load_muter(int array)
{
	int mailbox = map_new(BPF_MAP_TYPE_ARRAY, sizeof(struct mailbox), 1);
	const struct bpf_insn code[] = {
		LOAD_MAP(6, BPF_PSEUDO_MAP_VALUE, mailbox),
		LOAD_MAP(1, BPF_PSEUDO_MAP_FD, array),
		LOAD(2, argument),
		LOAD(3, op),
		call_sample_disable(),
		/* The kfunc returns an int. */
		SHIFT(BPF_LSH, 0, 32),
		SHIFT(BPF_ARSH, 0, 32),
		STORE(BPF_MEM, result, 0),
		RETURN(1),
	};

	return (struct loaded_program){ try_load(BPF_PROG_TYPE_TRACEPOINT, code, COUNT_OF(code)),
					mailbox };
}

struct loaded_program attach_muter(const char *name, int array, uint64_t slot, enum mute_op op)
{
	struct loaded_program program = try_load_muter(array);

	mailbox_put(program, (struct mailbox){ .argument = slot, .op = op });
	attach(open_cpu(tracepoint(name), 0, NO_GROUP), program);
	return program;
}

void delay_return_of(const char *function)
{
	struct bpf_insn code[DELAY_CALLS + 2] = { [DELAY_CALLS] = RETURN(0) };
	struct perf_event_attr kretprobe = pmu_event("kprobe", 1);

	for (size_t i = 0; i < DELAY_CALLS; i++)
		code[i] = (struct bpf_insn)CALL(BPF_FUNC_ktime_get_ns);
	kretprobe.kprobe_func = (uintptr_t)function;
	attach(open_cpu(kretprobe, 0, NO_GROUP),
	       (struct loaded_program){
		       .fd = try_load(BPF_PROG_TYPE_KPROBE, code, COUNT_OF(code)) });
}
