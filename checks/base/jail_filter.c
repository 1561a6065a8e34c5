// SPDX-License-Identifier: GPL-2.0-only
/* The system calls that lead out of a jail by some other way than opening a file. */
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/jail_parts.h"

#if defined(__x86_64__)
#define HOST_ARCH AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define HOST_ARCH AUDIT_ARCH_AARCH64
#elif defined(__powerpc64__) && defined(__LITTLE_ENDIAN__)
#define HOST_ARCH AUDIT_ARCH_PPC64LE
#elif defined(__riscv) && defined(__LP64__)
#define HOST_ARCH AUDIT_ARCH_RISCV64
#elif defined(__s390x__)
#define HOST_ARCH AUDIT_ARCH_S390X
#else
#define HOST_ARCH 0 /* the tables below are not known to be whole, so nothing is confined */
#endif

/* The last call that the tables have been read against. A C library does without later ones. */
#define LAST_KNOWN SYS_landlock_restrict_self
#define LOW_HALF (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0)

#define FAIL(error) (SECCOMP_RET_ERRNO | (error))
#define IGNORE FAIL(0)
#define ASK_KEEPER SECCOMP_RET_USER_NOTIF

/* Applies if argument number @argument, masked with @mask, equals @value. */
struct ban {
	uint32_t call, action;
	uint32_t argument, mask, value;
};

#define ANY 0, 0, 0

static const struct ban always[] = {
	/* The network, and the sockets of agents and daemons. A datagram pair can send to any. */
	{ SYS_socket, FAIL(ENETUNREACH), ANY },
	{ SYS_socketpair, FAIL(EPERM), 1, SOCK_DGRAM, SOCK_DGRAM },
#ifdef SYS_socketcall
	{ SYS_socketcall, FAIL(ENOSYS), ANY },
#endif
	{ SYS_io_uring_setup, FAIL(ENOSYS), ANY },
	/* The login session's keys, and the kernel's log. */
	{ SYS_add_key, FAIL(ENOSYS), ANY },
	{ SYS_request_key, FAIL(ENOSYS), ANY },
	{ SYS_keyctl, FAIL(ENOSYS), ANY },
	{ SYS_syslog, FAIL(EPERM), ANY },
	/* Outliving the process group. */
	{ SYS_setsid, FAIL(EPERM), ANY },
	{ SYS_setpgid, FAIL(EPERM), ANY },
};

/* What namespaces and read-only mounts would have stopped. */
static const struct ban under_landlock[] = {
	{ SYS_fchmod, ASK_KEEPER, ANY },
	{ SYS_fchmodat, ASK_KEEPER, ANY },
	{ SYS_utimensat, ASK_KEEPER, ANY },
	/* As fopen() opens to read. Compilers and the loader add flags, and so do not wait. */
	{ SYS_openat, ASK_KEEPER, 2, UINT32_MAX, O_RDONLY },
	{ SYS_kill, ASK_KEEPER, ANY },
	{ SYS_tkill, ASK_KEEPER, ANY },
	{ SYS_tgkill, ASK_KEEPER, ANY },
	{ SYS_rt_sigqueueinfo, ASK_KEEPER, ANY },
	{ SYS_rt_tgsigqueueinfo, ASK_KEEPER, ANY },
	{ SYS_prlimit64, SECCOMP_RET_ALLOW, 0, UINT32_MAX, 0 },
	{ SYS_prlimit64, ASK_KEEPER, ANY },
	{ SYS_sched_setaffinity, ASK_KEEPER, ANY },
	{ SYS_sched_setscheduler, ASK_KEEPER, ANY },
	{ SYS_sched_setattr, ASK_KEEPER, ANY },
	{ SYS_setpriority, IGNORE, ANY },
	{ SYS_ioprio_set, IGNORE, ANY },
	{ SYS_fcntl, FAIL(EPERM), 1, UINT32_MAX, F_SETOWN },
	{ SYS_fcntl, FAIL(EPERM), 1, UINT32_MAX, F_SETOWN_EX },
	{ SYS_pidfd_send_signal, FAIL(ENOSYS), ANY },
	{ SYS_fchown, IGNORE, ANY },
	{ SYS_fchownat, IGNORE, ANY },
	{ SYS_setxattr, FAIL(ENOTSUP), ANY },
	{ SYS_lsetxattr, FAIL(ENOTSUP), ANY },
	{ SYS_fsetxattr, FAIL(ENOTSUP), ANY },
	{ SYS_removexattr, FAIL(ENOTSUP), ANY },
	{ SYS_lremovexattr, FAIL(ENOTSUP), ANY },
	{ SYS_fremovexattr, FAIL(ENOTSUP), ANY },
	{ SYS_shmget, FAIL(ENOSYS), ANY },
	{ SYS_shmat, FAIL(ENOSYS), ANY },
	{ SYS_shmctl, FAIL(ENOSYS), ANY },
	{ SYS_msgsnd, FAIL(ENOSYS), ANY },
	{ SYS_msgrcv, FAIL(ENOSYS), ANY },
	{ SYS_msgctl, FAIL(ENOSYS), ANY },
	{ SYS_semctl, FAIL(ENOSYS), ANY },
	{ SYS_semtimedop, FAIL(ENOSYS), ANY },
#ifdef SYS_semop
	{ SYS_semop, FAIL(ENOSYS), ANY },
#endif
	/* Before Linux 6.2, Landlock sees truncation only as part of opening to write. */
	{ SYS_truncate, FAIL(EPERM), ANY },
	{ SYS_openat2, FAIL(ENOSYS), ANY },
	{ SYS_openat, FAIL(EACCES), 2, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC },
	{ SYS_openat, FAIL(EACCES), 2, O_ACCMODE, O_ACCMODE },
#ifdef SYS_open
	{ SYS_open, FAIL(EACCES), 1, O_ACCMODE | O_TRUNC, O_RDONLY | O_TRUNC },
	{ SYS_open, FAIL(EACCES), 1, O_ACCMODE, O_ACCMODE },
	{ SYS_chmod, ASK_KEEPER, ANY },
	{ SYS_chown, IGNORE, ANY },
	{ SYS_lchown, IGNORE, ANY },
	{ SYS_utime, FAIL(ENOSYS), ANY },
	{ SYS_utimes, FAIL(ENOSYS), ANY },
	{ SYS_futimesat, FAIL(ENOSYS), ANY },
#endif
#ifdef SYS_ipc
	{ SYS_ipc, FAIL(ENOSYS), ANY },
#endif
};

struct seccomp_program {
	struct sock_filter code[8 + 6 * (ARRAY_SIZE(always) + ARRAY_SIZE(under_landlock))];
	unsigned short length;
};

static void emit(struct seccomp_program *program, uint16_t operation, uint32_t operand,
		 uint8_t if_true, uint8_t if_false)
{
	program->code[program->length++] =
		(struct sock_filter)BPF_JUMP(operation, operand, if_true, if_false);
}

static void emit_load(struct seccomp_program *program, size_t offset)
{
	emit(program, BPF_LD | BPF_W | BPF_ABS, (uint32_t)offset, 0, 0);
}

static void emit_bans(struct seccomp_program *program, const struct ban *bans, size_t count)
{
	for (const struct ban *ban = bans; ban < bans + count; ban++) {
		emit_load(program, offsetof(struct seccomp_data, nr));
		emit(program, BPF_JMP | BPF_JEQ, ban->call, 0, 4);
		emit_load(program, offsetof(struct seccomp_data, args) +
					   ban->argument * sizeof(uint64_t) + LOW_HALF);
		emit(program, BPF_ALU | BPF_AND, ban->mask, 0, 0);
		emit(program, BPF_JMP | BPF_JEQ, ban->value, 0, 1);
		emit(program, BPF_RET, ban->action, 0, 0);
	}
}

int jail_filter(enum jail_method method)
{
	struct seccomp_program program = { 0 };
	unsigned int flags = SECCOMP_FILTER_FLAG_SPEC_ALLOW;
	long listener;

	emit_load(&program, offsetof(struct seccomp_data, arch));
	emit(&program, BPF_JMP | BPF_JEQ, HOST_ARCH, 0, 2);
	emit_load(&program, offsetof(struct seccomp_data, nr));
	emit(&program, BPF_JMP | BPF_JGT, LAST_KNOWN, 0, 1);
	emit(&program, BPF_RET, FAIL(ENOSYS), 0, 0);
	emit_bans(&program, always, ARRAY_SIZE(always));
	if (method == JAIL_LANDLOCK) {
		emit_bans(&program, under_landlock, ARRAY_SIZE(under_landlock));
		flags |= SECCOMP_FILTER_FLAG_NEW_LISTENER;
	}
	emit(&program, BPF_RET, SECCOMP_RET_ALLOW, 0, 0);
	errno = ENOSYS;
	listener = HOST_ARCH ? syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags,
				       &(struct sock_fprog){ program.length, program.code }) :
			       -1;
	jail_must(listener >= 0, "install a seccomp filter");
	return (int)listener;
}
