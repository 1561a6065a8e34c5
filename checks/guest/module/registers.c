// SPDX-License-Identifier: GPL-2.0-only
/* The device's registers: sparse RAM of 32-bit words, with a trace of each access. */
#include <linux/hash.h>
#include <linux/smp.h>
#include <linux/spinlock.h>

#include <asm/sysreg.h>

#include "mock.h"

#define WORD_BITS 13
#define MAX_GUESSES 200
/* So many reads of one register in a row are a poll, and the next ends it by giving the inverse. */
#define POLL_LENGTH 16
/* A handler may read the status once for each counter. */
#define STATUS_READS 64

struct mock_word {
	u32 address, value;
	u32 raised, read_at, reads; /* the last interrupt in which it was read, and how */
	bool constant, counter;
};

/* Lockdep must see nothing of this. */
static arch_spinlock_t lock = __ARCH_SPIN_LOCK_UNLOCKED;
static struct mock_word words[1 << WORD_BITS];
static unsigned int word_count, guesses;
static struct mock_trace trace;
static bool written, raised;
static u32 raise_count, write_count, polled, poll_count;
static u64 raised_status;

static unsigned long lock_registers(void)
{
	unsigned long flags;

	raw_local_irq_save(flags);
	arch_spin_lock(&lock);
	return flags;
}

static void unlock_registers(unsigned long flags)
{
	arch_spin_unlock(&lock);
	raw_local_irq_restore(flags);
}

/* When the table is full, all further words are one that forgets. */
static struct mock_word *word_at(u32 address, bool *fresh)
{
	static struct mock_word spare;
	u32 slot = hash_32(address & ~3U, WORD_BITS);

	while (words[slot].address && words[slot].address != (address & ~3U))
		slot = (slot + 1) % ARRAY_SIZE(words);
	if (words[slot].address)
		return &words[slot];
	if (fresh)
		*fresh = true;
	if (word_count > ARRAY_SIZE(words) * 7 / 8)
		return memset(&spare, 0, sizeof(spare));
	word_count++;
	words[slot].address = address & ~3U;
	return &words[slot];
}

static u64 load(u32 address, unsigned int size, bool *fresh)
{
	u64 value = word_at(address, fresh)->value >> (address % 4 * 8);

	if (size == 8)
		value |= (u64)word_at(address + 4, NULL)->value << 32;
	return value & GENMASK_ULL(size * 8 - 1, 0);
}

static void store(u32 address, unsigned int size, u64 value)
{
	struct mock_word *word = word_at(address, NULL);
	u32 mask = GENMASK(min(size, 4U) * 8 - 1, 0) << (address % 4 * 8);

	if (!word->constant)
		word->value = (word->value & ~mask) | (value << (address % 4 * 8) & mask);
	if (size == 8)
		store(address + 4, 4, value >> 32);
}

void registers_reset(void)
{
	unsigned long flags = lock_registers();

	memset(words, 0, sizeof(words));
	word_count = guesses = 0;
	written = false;
	each_named(constant, job.constants, address) {
		struct mock_word *word = word_at(constant->address, NULL);

		word->value = constant->value;
		word->constant = true;
	}
	unlock_registers(flags);
}

bool registers_written(void)
{
	return written;
}

static void record(u32 address, unsigned int size, u64 value, bool write)
{
	if (trace.count < MOCK_TRACE_SIZE)
		trace.accesses[trace.count++] = (struct mock_access){ value, address, size, write };
}

/* In the words of a description. */
static void tell_guess(u32 address, unsigned int size)
{
	const char *word = size == 8 ? "register64" : "register";
	u32 resource = (address - MOCK_WINDOW) / MOCK_STRIDE;

	if (address < MOCK_WINDOW)
		tell("guess %s config:0x%x 0", word, (address - MOCK_CONFIG) & ~3U);
	else if (resource)
		tell("guess %s %u:0x%x 0", word, resource, address % MOCK_STRIDE & ~3U);
	else
		tell("guess %s 0x%x 0", word, address % MOCK_STRIDE & ~3U);
}

/* Any write after its first read is taken to clear it. */
static u64 status_of(struct mock_word *word)
{
	if (word->raised != raise_count) {
		word->raised = raise_count;
		word->read_at = write_count;
		word->reads = 0;
	}
	return word->read_at == write_count && word->reads++ < STATUS_READS ? raised_status : 0;
}

u64 register_read(u32 address, unsigned int size)
{
	bool idle = mode & MOCK_IDLE && irqs_disabled(), fresh = false;
	unsigned long flags = lock_registers();
	u64 value = load(address, size, &fresh);
	struct mock_word *word = word_at(address, NULL);

	poll_count = address == polled ? poll_count + 1 : 0;
	polled = address;
	if (!word->constant && !word->counter) {
		if (raised)
			value = status_of(word);
		else if (idle)
			value = 0;
		if (poll_count % POLL_LENGTH == POLL_LENGTH - 1 &&
		    (!raised || poll_count > 2 * STATUS_READS))
			value = ~value;
	}
	value &= GENMASK_ULL(size * 8 - 1, 0);
	record(address, size, value, false);
	unlock_registers(flags);
	if (fresh && mode & MOCK_GUESSES && guesses++ < MAX_GUESSES)
		tell_guess(address, size);
	return value;
}

void register_write(u32 address, unsigned int size, u64 value)
{
	unsigned long flags = lock_registers();

	store(address, size, value);
	record(address, size, value, true);
	written = true;
	write_count++;
	polled = 0;
	unlock_registers(flags);
}

void register_peek(struct mock_access *access)
{
	unsigned long flags = lock_registers();

	access->value = load(access->address, access->size, NULL);
	unlock_registers(flags);
}

/* .write says whether it is a counter. */
void register_poke(const struct mock_access *access)
{
	unsigned long flags = lock_registers();

	store(access->address, access->size, access->value);
	word_at(access->address, NULL)->counter = access->write;
	if (access->size == 8)
		word_at(access->address + 4, NULL)->counter = access->write;
	unlock_registers(flags);
}

void registers_take_trace(struct mock_trace *copy)
{
	unsigned long flags = lock_registers();

	memcpy(copy, &trace, offsetof(struct mock_trace, accesses[trace.count]));
	trace.count = 0;
	unlock_registers(flags);
}

void registers_end_polls(void)
{
	polled = 0;
}

void registers_raise(u64 status)
{
	raised_status = status;
	raise_count++;
	raised = true;
}

void registers_lower(void)
{
	raised = false;
}

/* The driver's mapping is real. Where there is none, the access faults as it would on hardware. */
static u32 physical(const volatile void __iomem *address)
{
	unsigned long flags;
	u64 result;

	raw_local_irq_save(flags);
	asm volatile("at s1e1r, %0" : : "r"(address));
	isb();
	result = read_sysreg(par_el1);
	raw_local_irq_restore(flags);
	if (result & SYS_PAR_EL1_F)
		(void)*(const volatile u8 __force *)address;
	return (result & GENMASK_ULL(31, 12)) | ((unsigned long)address & GENMASK(11, 0));
}

u64 mock_io_read(const volatile void __iomem *address, unsigned int size)
{
	last_caller = CALLER;
	return register_read(physical(address), size);
}
EXPORT_SYMBOL_GPL(mock_io_read);

void mock_io_write(u64 value, volatile void __iomem *address, unsigned int size)
{
	last_caller = CALLER;
	register_write(physical(address), size, value);
}
EXPORT_SYMBOL_GPL(mock_io_write);

/* Two dies of one cluster each, so that a PMU has near CPUs and far ones. */
u64 mock_mpidr(void)
{
	u64 cpu = raw_smp_processor_id();

	state.reads_mpidr = true;
	return cpu / 2 << MPIDR_LEVEL_SHIFT(2) | cpu / 2 << MPIDR_LEVEL_SHIFT(1) | cpu % 2;
}
EXPORT_SYMBOL_GPL(mock_mpidr);
