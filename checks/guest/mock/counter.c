// SPDX-License-Identifier: GPL-2.0-only
/*
 * Finds registers with no map. Of those that a read of an event touches, the counter is the one
 * that moves the count. An overflow's status is the value that makes the handler read the counter.
 */
#include "guest/mock/bench.h"

#define NUDGE 3
#define SHOVE 0x1000

uint64_t count_of(int fd)
{
	return read_event(fd).count;
}

const struct mock_trace *take_trace(void)
{
	static struct mock_trace trace;

	must(mock_with(MOCK_TRACE, &trace), "reading the trace");
	return &trace;
}

bool trace_has(const struct mock_trace *trace, uint32_t address, bool write)
{
	for (size_t i = 0; i < trace->count; i++)
		if (trace->accesses[i].address == address && trace->accesses[i].write == write)
			return true;
	return false;
}

bool trace_writes(const struct mock_trace *trace)
{
	for (size_t i = 0; i < trace->count; i++)
		if (trace->accesses[i].write)
			return true;
	return false;
}

bool writes_more(const struct mock_trace *trace, const struct mock_trace *other)
{
	for (size_t i = 0; i < trace->count; i++) {
		const struct mock_access *access = &trace->accesses[i];
		bool more = access->write;

		for (size_t j = 0; more && j < other->count; j++)
			more = !other->accesses[j].write ||
			       other->accesses[j].address != access->address ||
			       other->accesses[j].value != access->value;
		if (more)
			return true;
	}
	return false;
}

static void poke(uint32_t address, unsigned int size, uint64_t value, bool counts)
{
	mock_with(MOCK_POKE, (&(struct mock_access){ value, address, (uint16_t)size, counts }));
}

uint64_t counter_get(const struct bench_counter *counter)
{
	struct mock_access access = { .address = counter->address,
				      .size = (uint16_t)counter->size };

	mock_with(MOCK_PEEK, &access);
	return access.value;
}

void counter_set(const struct bench_counter *counter, uint64_t value)
{
	poke(counter->address, counter->size, value, true);
}

void counter_add(const struct bench_counter *counter, uint64_t delta)
{
	counter_set(counter, counter_get(counter) + delta);
}

int64_t counter_moved(const struct bench_counter *counter, uint64_t *last)
{
	uint64_t before = *last;

	*last = count_of(counter->fd);
	return (int64_t)(*last - before);
}

/* By how much one unit in that register moves the count, beyond what an idle read adds. */
static uint64_t scale_of(int fd, const struct mock_access *access, uint64_t nudge)
{
	const struct bench_counter candidate = { fd, access->address, access->size };
	uint64_t last = count_of(fd), idle = (uint64_t)counter_moved(&candidate, &last);
	uint64_t value = counter_get(&candidate), moved;

	counter_set(&candidate, value + nudge);
	moved = (uint64_t)counter_moved(&candidate, &last) - idle;
	if (!moved)
		poke(access->address, access->size, value, false);
	return nudge != NUDGE ? moved : moved % NUDGE ? 0 : moved / NUDGE;
}

static void take_register(struct bench_counter *counter, const struct mock_access *access)
{
	uint64_t scale = scale_of(counter->fd, access, NUDGE);
	struct bench_counter other = *counter;

	if (!scale) {
		uint64_t moved = scale_of(counter->fd, access, SHOVE);

		/* Below any mask, -SHOVE is a power of two less SHOVE. */
		if (moved > SHOVE && !((moved + SHOVE) & (moved + SHOVE - 1)))
			counter->backwards = true;
		else
			counter->divided |= moved != 0;
		return;
	}
	if (!counter->address || scale < counter->scale) {
		counter->address = access->address;
		counter->size = access->size;
		counter->scale = scale;
	} else {
		other = (struct bench_counter){ .address = access->address, .scale = scale };
	}
	/* The halves of one counter, which readq() may read apart. */
	if (other.address == counter->address + 4 && other.scale == counter->scale << 32)
		counter->size = 8;
	else
		counter->composite |= other.address != 0;
}

struct bench_counter counter_find(int fd)
{
	struct bench_counter counter = { fd, .reads_nothing = true };
	struct mock_trace trace, earlier;
	bool read = false;

	take_trace();
	count_of(fd);
	earlier = trace = *take_trace();
	for (earlier.count = 0; earlier.count < trace.count; earlier.count++) {
		const struct mock_access *access = &trace.accesses[earlier.count];

		counter.reads_nothing &= access->write;
		if (!access->write && !trace_has(&earlier, access->address, false))
			take_register(&counter, access);
	}
	for (size_t i = 0; i < trace.count; i++) {
		const struct mock_access *access = &trace.accesses[i];

		if (access->address == counter.address)
			*(access->write ? &counter.rewritten : &read) = true;
		else if (access->write)
			*(read ? &counter.acknowledged : &counter.selected) = true;
	}
	return counter;
}

uint64_t irq_handler(void)
{
	refresh_state();
	for (size_t i = 0; i < MOCK_IRQS; i++)
		if (state.irqs[i].handler)
			return state.irqs[i].handler;
	return 0;
}

bool overflow_reaches(const struct bench_counter *counter, uint64_t status)
{
	take_trace();
	mock_do(MOCK_FIRE, status);
	return trace_has(take_trace(), counter->address, false);
}

bool overflow_find(const struct bench_counter *counter, uint64_t *status)
{
	unsigned int index = (unsigned int)look_at(counter->fd).index;
	const uint64_t likely[] = { 0, *status, 1ULL << index % 32, *status << 1 };
	bool found = false;

	tolerate_warnings(true);
	for (size_t i = 0; !found && i < COUNT_OF(likely) + 64 + 32; i++) {
		size_t bit = i - COUNT_OF(likely);
		/* Last, the counter's own bit together with one that a register above it wants. */
		uint64_t value = i < COUNT_OF(likely) ? likely[i] :
				 bit < 64	      ? 1ULL << bit :
							1ULL << (bit - 64) | 1ULL << index % 32;

		found = overflow_reaches(counter, value);
		if (found)
			*status = value;
	}
	tolerate_warnings(false);
	return found;
}
