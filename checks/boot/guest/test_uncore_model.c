// SPDX-License-Identifier: GPL-2.0-only
/*
 * The uncore driver on the series' software model, which makes it count: the fixed
 * counter once a nanosecond, a general one its event code each microsecond.
 */
#include "program.h"
#include "uncore.h"

#define MODEL "/sys/module/intel_uncore/parameters/model"
#define WRAPS 4
#define MIGRATIONS 8
/*
 * A host that stalls the guest for a whole wrap loses that wrap on any driver. A
 * driver that does not poll loses them every time, so trying again hides nothing.
 */
#define ATTEMPTS 5

/* Returns the number of nanoseconds in which the fixed counter wraps. */
static uint64_t use_model(const char *poll_us)
{
	require(*read_text(MODEL) == 'Y', "the model is off");
	override(MODEL "_poll_us", poll_us);
	return 1ULL << read_number(MODEL "_bits");
}

static uint64_t distance(uint64_t left, uint64_t right)
{
	return left > right ? left - right : right - left;
}

/* Returns the index of a member that is more than 5% off its rate, or -1. */
static int member_off_rate(int leader, const struct reading *before)
{
	struct reading after[UNCORE_GENERAL + 1];

	read_group(leader, after, COUNT_OF(after));
	for (int i = 0; i <= UNCORE_GENERAL; i++) {
		struct reading gain = reading_since(after[i], before[i]);
		uint64_t due =
			i < UNCORE_GENERAL ? gain.running * uncore_member(i) / 1000 : gain.running;

		if (!due || distance(gain.count, due) > due / 20)
			return i;
	}
	return -1;
}

/* One read after @time: another would fold in the counter, and hide a dead timer. */
static void require_rates(int leader, uint64_t time)
{
	struct reading before[UNCORE_GENERAL + 1];
	int wrong = 0;

	for (int attempt = 0; attempt < ATTEMPTS && wrong >= 0; attempt++) {
		read_group(leader, before, COUNT_OF(before));
		nap(time << attempt / 2);
		wrong = member_off_rate(leader, before);
	}
	require(wrong < 0, "the event %#" PRIx64 " does not count at its rate",
		uncore_member(wrong));
}

void uncore_counts(void)
{
	use_model("10000");
	require_rates(uncore_open_full_group(FIRST_CORE), 200 * MS);
}

void uncore_multiplex(void)
{
	int general[UNCORE_GENERAL + 1], fixed[2];

	use_model("10000");
	for (size_t i = 0; i < COUNT_OF(general); i++)
		general[i] = open_cpu(uncore(0x20), 0, NO_GROUP);
	require_turns(general, COUNT_OF(general), UNCORE_GENERAL);
	for (size_t i = 0; i < COUNT_OF(general); i++)
		close(general[i]);
	/* Opened on two CPUs, they share the counter fairly only if both go to one. */
	fixed[0] = open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);
	fixed[1] = open_cpu(uncore(UNCORE_FIXED), SECOND_CORE, NO_GROUP);
	require_turns(fixed, COUNT_OF(fixed), 1);
}

static void require_lost_wraps(const char *poll_us, bool all)
{
	uint64_t wrap = use_model(poll_us), lost = 0;
	struct reading total = { 0 };

	for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
		int fd = open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);
		uint64_t polls = read_number(MODEL "_polls");

		nap(WRAPS * wrap + wrap / 2);
		total = read_event(fd);
		polls = read_number(MODEL "_polls") - polls;
		close(fd);
		lost = all ? total.running / wrap : 0;
		note(READING ", %" PRIu64 " polls", READING_OF(total), polls);
		if (total.running > WRAPS * wrap && (polls == 0) == all &&
		    distance(total.count + lost * wrap, total.running) < wrap / 8)
			return;
	}
	fail("the count should be short of the time by %" PRIu64 " wraps of %" PRIu64 ": " READING,
	     lost, wrap, READING_OF(total));
}

void uncore_wrap(void)
{
	require_lost_wraps("10000", false);
}

void uncore_wrap_control(void)
{
	require_lost_wraps("600000000", true);
}

void uncore_migrate(void)
{
	uint64_t wrap = use_model("10000");
	int leader = uncore_open_full_group(SECOND_CORE);
	struct reading before[UNCORE_GENERAL + 1], after[UNCORE_GENERAL + 1];

	nap(50 * MS);
	read_group(leader, before, COUNT_OF(before));
	uncore_unplug_owner();
	read_group(leader, after, COUNT_OF(after));
	for (size_t i = 0; i < COUNT_OF(after); i++)
		reading_since(after[i], before[i]);
	require_rates(leader, 2 * wrap + wrap / 2);
}

void uncore_migrate_disabled(void)
{
	int never, stopped, running;

	use_model("10000");
	never = open_cpu(disabled(uncore(0x10)), FIRST_CORE, NO_GROUP);
	stopped = open_cpu(uncore(0x20), FIRST_CORE, NO_GROUP);
	running = open_cpu(uncore(0x30), FIRST_CORE, NO_GROUP);
	disable(stopped);
	uncore_unplug_owner();
	require_frozen(never, 0, "an event that was never enabled");
	require_frozen(stopped, 0, "a disabled event");
	require_counting(running, 0, "an enabled event");
	enable(stopped);
	require_counting(stopped, 0, "an event enabled after the move");
}

/* With a short period and a delay, the timer fires before the box has its new owner. */
void uncore_migrate_poll(void)
{
	use_model("500");
	delay_return_of("perf_pmu_migrate_context");
	open_cpu(uncore(UNCORE_FIXED), FIRST_CORE, NO_GROUP);
	for (int round = 1; round <= MIGRATIONS; round++) {
		int old = uncore_unplug_owner();
		uint64_t polls = read_number(MODEL "_polls");

		await(read_number(MODEL "_polls") > polls + 1, "polling ended with migration %d",
		      round);
		cpu_up(old);
	}
}
