// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/layout.h"

#include "base/fs.h"
#include "base/str.h"
#include "base/tool.h"
#include "stages/layout/alloc.h"
#include "stages/layout/review.h"
#include "stages/layout/survey.h"

struct layout_stage {
	struct contracts contracts;
	struct digest base;
	struct search search;
	struct allocator allocator;
	struct map exhibits;
};

struct layout_stage *layout_open(struct arena *arena, struct cache *cache,
				 const struct digest *base, const struct strv *contracts,
				 const struct strv *promised, struct error *err)
{
	struct layout_stage *stage = arena_make(arena, struct layout_stage);

	stage->base = *base;
	stage->search = (struct search){ arena, cache, .base = &stage->base };
	stage->allocator.search = &stage->search;
	return contracts_load(arena, contracts, promised, &stage->contracts, err) ? stage : NULL;
}

bool layout_hash(const struct layout_stage *stage, struct hasher *hasher, struct error *err)
{
	vec_each(contract, &stage->contracts) {
		hasher_str(hasher, path_base(contract->path));
		hasher_add(hasher, &contract->promised, sizeof(contract->promised));
		hasher_str(hasher, contract->digest.hex);
	}
	tool_hash(hasher, "pahole");
	return smpl_hash(hasher, &alloc_rule, err);
}

static const char *config_value(const void *kbuild, const char *symbol)
{
	return kbuild_config(kbuild, symbol);
}

/* Asking twice for one struct costs nothing. */
static const struct subject *ask(struct arena *arena, struct survey *survey, struct wanted wanted)
{
	struct request *request;

	vec_each(known, &survey->requests) {
		const struct wanted *other = &(*known)->wanted;

		if (str_eq(other->name, wanted.name) && str_eq(other->file, wanted.file) &&
		    str_eq(other->keyword, wanted.keyword))
			return &(*known)->subject;
	}
	request = arena_make(arena, struct request);
	request->wanted = wanted;
	vec_push(arena, &survey->requests, request);
	return &request->subject;
}

/* Before the survey this files the requests, and after it, it collects the answers. */
static void consult(struct arena *arena, struct survey *survey, struct hearing *hearing)
{
	const struct contract *contract = hearing->contract;
	const struct statement *embedding = contract_embedding(contract);
	struct question question = { hearing->setting, .has = UNKNOWN };

	if (condition_test(contract->condition, &question) == NO)
		return;
	hearing->subject =
		*ask(arena, survey,
		     (struct wanted){ contract->keyword, contract->name, contract->file });
	if (embedding)
		hearing->outer =
			*ask(arena, survey, (struct wanted){ "struct", embedding->name, NULL });
}

bool layout_measure(struct layout_stage *stage, struct kbuild *kbuild, const char *vmlinux,
		    const struct strv *touched, struct result *result, struct error *err)
{
	SCRATCH(arena);
	const struct target *target = kbuild_target(kbuild);
	const struct abi *named = abi_named(target->arch->name);
	struct setting setting = { named, kbuild_release(kbuild), config_value, kbuild, 0 };
	struct survey survey = { &stage->search, &stage->exhibits, kbuild, .vmlinux = vmlinux };
	struct review review = { target->name, kbuild_source(kbuild), stage->search.cache,
				 .cross_check = true, .every_picture = true };

	stage->search.root = kbuild_source(kbuild);
	stage->search.touched = touched;
	vec_each(contract, &stage->contracts) {
		struct hearing *hearing = vec_add(arena, &review.hearings);

		*hearing = (struct hearing){ contract, &setting, .allocator = &stage->allocator };
		consult(arena, &survey, hearing);
	}
	if (!survey_run(arena, &survey, err))
		return false;
	setting.line_size = survey.line_size;
	vec_each(hearing, &review.hearings)
		consult(arena, &survey, hearing);
	review_run(arena, &review, result);
	return true;
}
