// SPDX-License-Identifier: GPL-2.0-only
/* Reading an event's ring buffer. */
#include <sys/mman.h>

#include "event.h"

#define DATA_PAGES 16

static size_t mapping_size(void)
{
	return (1 + DATA_PAGES) * (size_t)getpagesize();
}

struct ring ring_map(int fd)
{
	void *page = mmap(NULL, mapping_size(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	must(page == MAP_FAILED ? -1 : 0, "mapping a ring buffer");
	return (struct ring){ page };
}

void ring_unmap(struct ring ring)
{
	munmap(ring.page, mapping_size());
}

/* A record is made of 64-bit words, so none of those straddles the end. */
static const void *word_at(struct ring ring, uint64_t position)
{
	return (const char *)ring.page + ring.page->data_offset + position % ring.page->data_size;
}

/* The fields are those that sampled() asks for. */
static bool is_wanted(struct ring ring, uint64_t position, const struct records *wanted)
{
	const pid_t *pid = word_at(ring, position + 8);
	const uint64_t *address = word_at(ring, position + 16);

	return (!wanted->pid || *pid == wanted->pid) &&
	       (!wanted->address || *address == wanted->address);
}

struct records drain(struct ring ring, struct records wanted)
{
	uint64_t head = __atomic_load_n(&ring.page->data_head, __ATOMIC_ACQUIRE);

	for (uint64_t tail = ring.page->data_tail; tail < head;) {
		const struct perf_event_header *header = word_at(ring, tail);

		require(header->size >= sizeof(*header) && header->size % 8 == 0,
			"a record has the size %u", header->size);
		if (header->type == PERF_RECORD_SAMPLE && is_wanted(ring, tail, &wanted)) {
			wanted.samples++;
			for (size_t i = 0; i < COUNT_OF(wanted.last); i++)
				wanted.last[i] =
					*(const uint64_t *)word_at(ring, tail + 8 * (i + 1));
		}
		wanted.lost += header->type == PERF_RECORD_LOST ||
			       header->type == PERF_RECORD_LOST_SAMPLES;
		wanted.throttles += header->type == PERF_RECORD_THROTTLE;
		tail += header->size;
	}
	__atomic_store_n(&ring.page->data_tail, head, __ATOMIC_RELEASE);
	return wanted;
}

unsigned int drain_samples(struct ring ring)
{
	return drain(ring, (struct records){ 0 }).samples;
}

bool fault_is_sampled(struct ring ring)
{
	drain_samples(ring);
	return drain(ring, (struct records){ .address = fault() }).samples > 0;
}

struct perf_event_attr too_fast(struct perf_event_attr clock)
{
	/* That allows one sample a tick. */
	override("/proc/sys/kernel/perf_event_max_sample_rate", "100");
	return sampled(clock, MS / 5);
}

struct records await_throttle(struct ring ring, int cpu)
{
	struct records found = { 0 };

	await((work_on(cpu), found = drain(ring, found), found.throttles),
	      "no PERF_RECORD_THROTTLE, at 50 times the maximum rate");
	return found;
}
