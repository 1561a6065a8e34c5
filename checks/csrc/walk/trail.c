// SPDX-License-Identifier: GPL-2.0-only
#include "csrc/walk/trail.h"

/* Where a search backwards along one path has got to. */
enum trail_phase { AFTER_RETURN, AFTER_DECISION, BEFORE_DECISION };

struct trail {
	struct trail *before, *other;
	struct passed_test test;
	const struct node *error;
	uint8_t visited; /* a bit for each phase, during trail_read() */
};

struct trail_visit {
	struct trail *step;
	enum trail_phase phase;
};

static struct trail *extend(struct arena *arena, struct trail step)
{
	return memcpy(arena_make(arena, struct trail), &step, sizeof(step));
}

struct trail *trail_test(struct arena *arena, struct trail *before, struct passed_test test)
{
	return extend(arena, (struct trail){ before, .test = test });
}

struct trail *trail_return(struct arena *arena, struct trail *before, const struct node *error)
{
	return extend(arena, (struct trail){ before, .error = error });
}

struct trail *trail_join(struct arena *arena, struct trail *left, struct trail *right)
{
	return left == right ? left : extend(arena, (struct trail){ left, .other = right });
}

static void add_test(struct arena *arena, struct passed_tests *tests, struct passed_test test)
{
	vec_each(known, tests)
		if (known->node == test.node && known->truth == test.truth &&
		    known->decides == test.decides && known->reads == test.reads)
			return;
	vec_push(arena, tests, test);
}

struct passed_tests trail_read(struct arena *arena, struct trail *trail, const struct node *error)
{
	SCRATCH(scratch);
	VEC(struct trail_visit) visits = { 0 };
	struct passed_tests tests = { 0 };

	*vec_add(scratch, &visits) =
		(struct trail_visit){ trail, error ? AFTER_RETURN : AFTER_DECISION };
	for (size_t i = 0; i < visits.n; i++) {
		struct trail *step = visits.at[i].step;
		enum trail_phase phase = visits.at[i].phase;
		struct passed_test test;

		if (!step || step->visited & 1 << phase)
			continue;
		step->visited |= 1 << phase;
		test = step->test;
		test.decides &= phase == AFTER_DECISION;
		if (test.node && phase != AFTER_RETURN)
			add_test(arena, &tests, test);
		if (phase == AFTER_RETURN ? step->error == error : test.decides)
			phase++;
		*vec_add(scratch, &visits) = (struct trail_visit){ step->before, phase };
		if (step->other)
			*vec_add(scratch, &visits) = (struct trail_visit){ step->other, phase };
	}
	vec_each(visit, &visits)
		if (visit->step)
			visit->step->visited = 0;
	return tests;
}
