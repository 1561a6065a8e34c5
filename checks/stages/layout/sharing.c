// SPDX-License-Identifier: GPL-2.0-only
#include "stages/layout/sharing.h"

#include <sys/param.h>

#include "base/str.h"

/* A pair is news if it shares a line at this fraction of the starts more than it did. */
#define MIN_GAIN 0.25

/* A member, over all hot paths. */
struct hot_member {
	const struct touch *touch, *before; /* .before is NULL if no path of the base touched it */
	const struct hot_path *path; /* one that writes it, if any does */
	bool written, was_written;
};

static const struct touch *touch_named(const struct footprint *footprint, const char *name)
{
	vec_each(member, &footprint->members)
		if (str_eq(member->name, name))
			return member;
	return NULL;
}

const struct touch *touch_before(const struct hot_path *path, const struct touch *member)
{
	const struct touch *old = touch_named(&path->before, member->name);

	vec_each(other, &path->before.members)
		if (!old && other->bytes.start == member->bytes.start &&
		    other->bytes.end == member->bytes.end && !touch_named(&path->now, other->name))
			old = other;
	return old && old->when > RARELY ? old : NULL;
}

static const struct member *declaration_of(const struct hot_struct *hot, const char *name)
{
	struct outline outline = outline_of(hot->arena, hot->type);
	const struct outline_member *inner = map_get(&outline.by_name, name);
	struct place place = { 0 };

	if (!inner && path_is_member(name))
		type_resolve(hot->arena, &(struct map){ 0 }, hot->type, name, &place, NULL);
	return inner ? inner->member : place.top;
}

struct finding *hot_finding(const struct hot_struct *hot, const struct hot_path *path,
			    const char *name, const char *text)
{
	const struct member *member = declaration_of(hot, name);
	struct finding *finding = vec_add(hot->arena, &path->result->findings);

	*finding = (struct finding){
		.rule = path->result->statement->rule,
		.severity = SEVERITY_NOTE,
		.file = member ? member->file : hot->type->file,
		.line = member ? member->line : hot->type->line,
		.message = arena_printf(hot->arena, "%s %s: %s", type_keyword(hot->type), hot->name,
					text),
		.key = arena_printf(hot->arena, "%s: %s", path->result->statement->path->name,
				    name),
	};
	return finding;
}

static struct map hot_members(struct arena *arena, const struct hot_struct *hot, bool with_base)
{
	struct map members = { 0 };

	vec_each(path, &hot->paths) {
		vec_each(touch, &path->now.members) {
			struct hot_member *member = map_get(&members, touch->name);
			const struct touch *old = with_base ? touch_before(path, touch) : NULL;

			if (touch->when <= RARELY)
				continue;
			member = member ? member : arena_make(arena, struct hot_member);
			if (!member->path || (!member->written && touch->written > RARELY))
				member->path = path;
			member->touch = touch;
			member->before = old ? old : member->before;
			member->written |= touch->written > RARELY;
			member->was_written |= old && old->written > RARELY;
			map_put(arena, &members, touch->name, member);
		}
	}
	return members;
}

double sharing_in(const struct hot_struct *hot, const struct type *type)
{
	SCRATCH(arena);
	struct map members = hot_members(arena, hot, false), index = { 0 };
	struct byte_spans sides[2] = { 0 };
	struct place place;
	double pairs = 0;

	vec_each(entry, &members.entries)
		if (type_resolve(arena, &index, type, entry->key, &place, NULL))
			vec_push(arena, &sides[((const struct hot_member *)entry->value)->written],
				 place.bytes);
	vec_each(read, &sides[0])
		vec_each(written, &sides[1])
			pairs += starts_sharing(*read, *written, &hot->starts);
	return pairs;
}

static uint64_t distance(const struct touch *left, const struct touch *right)
{
	return MAX(left->bytes.start, right->bytes.start) -
	       MIN(left->bytes.start, right->bytes.start);
}

/* A pair that only starts elsewhere in a line is not news: any patch can shift it back. */
static bool is_news(const struct hot_struct *hot, const struct hot_member *written,
		    const struct hot_member *read)
{
	double share = starts_sharing(written->touch->bytes, read->touch->bytes, &hot->starts);

	if (!written->was_written || !read->before || read->was_written)
		return !read->was_written && share >= MIN_GAIN;
	return distance(written->touch, read->touch) < distance(written->before, read->before) &&
	       share - starts_sharing(written->before->bytes, read->before->bytes,
				      &hot->old_starts) >=
		       MIN_GAIN;
}

/* Whether the finding is about @read, and not about @written. */
static bool reader_came(const struct hot_struct *hot, const struct hot_member *written,
			const struct hot_member *read)
{
	return written->was_written && !strv_has(&hot->edits.moved, written->touch->name) &&
	       (!read->before || strv_has(&hot->edits.moved, read->touch->name));
}

static void judge_member(const struct hot_struct *hot, const struct map *members,
			 const struct hot_member *own)
{
	const struct hot_path *path = own->path;
	struct strv others = { 0 };
	struct finding *finding;
	const char *text;

	vec_each(entry, &members->entries) {
		const struct hot_member *other = entry->value;
		const struct hot_member *written = own->written ? own : other;
		const struct hot_member *read = own->written ? other : own;

		if (own->written == other->written || !is_news(hot, written, read) ||
		    reader_came(hot, written, read) == own->written)
			continue;
		path = written->path;
		strv_push(hot->arena, &others, entry->key);
	}
	if (!others.n)
		return;
	text = arena_printf(
		hot->arena,
		own->written ?
			"%s, which the %s path writes, now shares a line with %s, which hot paths only read" :
			"%s, which the %s path only reads, now shares a line with %s, which hot paths write",
		own->touch->name, own->path->result->statement->path->name,
		strv_join(hot->arena, &others, ", "));
	finding = hot_finding(hot, path, own->touch->name, text);
	finding->rule = "layout-false-sharing";
	finding->key = own->touch->name;
}

void sharing_judge(const struct hot_struct *hot)
{
	struct map members = hot_members(hot->arena, hot, true);

	vec_each(entry, &members.entries)
		judge_member(hot, &members, entry->value);
}
