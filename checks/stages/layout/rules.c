// SPDX-License-Identifier: GPL-2.0-only
/* The rules about struct layouts and their allocators. */
#include "finding/rule.h"

static const struct rule rules[] = {
	{
		.id = "layout-same-line",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "Members that belong in one cacheline can fall into two",
		.harm = "A hot path that reads them together pays a second cache miss. Neighbouring "
			"offsets are not enough: an object that is aligned to 8 bytes can start "
			"anywhere in a line, and some start splits them.",
		.bad = "atomic_t muted;\nhandler_t handler;",
		.good = "atomic_t muted ____cacheline_aligned;\nhandler_t handler;",
		.cure = "Declare the members next to each other, and align the first of them. The "
			"allocator must honour that alignment, as KMEM_CACHE() does.",
	},
	{
		.id = "layout-apart",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "Members that must be kept apart can share a cacheline",
		.harm = "This is false sharing: each write to one takes the line away from every CPU "
			"that uses the other.",
		.bad = "struct rb_root tree;\nstruct rw_semaphore lock;",
		.good = "struct rb_root tree;\nstruct rw_semaphore lock ____cacheline_aligned;",
		.cure = "Put a line's worth of other members between them, or start the later one on a "
			"new line.",
	},
	{
		.id = "layout-alone",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A member that needs a cacheline to itself can share it",
		.harm = "Each write to the member takes the line away from the users of whatever else "
			"is in it, which may be a part of the next object.",
		.bad = "atomic_t hits ____cacheline_aligned;\nint limit;",
		.good = "atomic_t hits ____cacheline_aligned;\nint limit ____cacheline_aligned;",
		.cure = "Align both the member and the one after it to a line.",
	},
	{
		.id = "layout-size",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A struct is larger than its budget",
		.harm = "Every object costs more memory and cache, and may move to the next slab size.",
		.bad = "u32 flags;\nu64 count;\nu32 added;",
		.good = "u32 flags;\nu32 added;\nu64 count;",
		.cure = "Put the new member into a hole or a union, or raise the budget and say why.",
	},
	{
		.id = "layout-lines",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "An object can touch more cachelines than its budget",
		.harm = "Code that reads the whole object pays a miss for each line. An object that "
			"starts in the middle of a line touches one more than its size suggests.",
		.bad = "struct slot { u64 word[8]; };",
		.good = "struct slot { u64 word[8]; } ____cacheline_aligned;",
		.cure = "Shrink the struct, or align it.",
	},
	{
		.id = "layout-holes",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A struct wastes more bytes in holes than its budget",
		.harm = "Holes cost memory and cache. In a struct that user space sees, they leak "
			"stale bytes and differ between 32 and 64 bits.",
		.bad = "u32 flags;\nu64 count;\nu32 index;",
		.good = "u32 flags;\nu32 index;\nu64 count;",
		.cure = "Pair the small members up; 'perfvet show' draws the holes.",
	},
	{
		.id = "layout-aligned",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A struct is not proven to be as aligned as it must be",
		.harm = "Its members fall into different cachelines from one object to the next, "
			"whatever pahole draws.",
		.bad = "struct sample { u64 flags, period; };",
		.good = "struct sample { u64 flags, period; } ____cacheline_aligned;",
		.cure = "Mark the struct or one of its members ____cacheline_aligned, or create its "
			"kmem_cache with SLAB_HWCACHE_ALIGN and name that in the contract.",
	},
	{
		.id = "layout-offset",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A member is not at its fixed offset",
		.harm = "Programs, firmware or assembly that were built for the old offset now read "
			"something else.",
		.bad = "__u64 added;\n__u8 reserved[116 * 8];",
		.good = "__u64 added;\n__u8 reserved[115 * 8];",
		.cure = "Take the bytes of a new member out of the reserved space, or add it at the end.",
	},
	{
		.id = "layout-footprint",
		.stage = "layout",
		.severity = SEVERITY_WARNING,
		.summary = "A hot path touches more cachelines of a struct than it did",
		.harm = "Each further line can be a cache miss on every sample, read or context switch.",
		.bad = "handler_t handler;\nu64 cold[16];\natomic_t muted;",
		.good = "handler_t handler;\natomic_t muted;\nu64 cold[16];",
		.cure = "Put the member into a hole beside those that the path touches anyway, or move the "
			"access under unlikely(). 'perfvet footprint' draws the path.",
	},
	{
		.id = "layout-false-sharing",
		.stage = "layout",
		.severity = SEVERITY_NOTE,
		.summary =
			"A member that a hot path writes now shares a line with one that is only read",
		.harm = "If several CPUs use the object, each write takes the line away from the readers. "
			"Whether they do is not in the source.",
		.bad = "handler_t handler;\nu64 overflows;",
		.good = "u64 interrupts;\nu64 overflows;",
		.cure = "If the object is shared, put written members beside other written ones.",
	},
	{
		.id = "layout-abi",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A struct of perf's uapi changes for programs that are already built",
		.harm = "They now read or write something else. If the layout depends on the word size, a "
			"32-bit program cannot run on a 64-bit kernel.",
		.bad = "__u32 type;\n__u32 added;\n__u64 config;",
		.good = "__u64 config3;\n__u64 added; /* with PERF_ATTR_SIZE_VER9 */",
		.cure = "Take the bytes of a new member out of reserved space, or add it at the end of a "
			"struct that can grow.",
	},
	{
		.id = "layout-group",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A member is outside the group that it belongs in",
		.harm = "A path that should stay within its __cacheline_group pays for another line, or a "
			"group that should only be read holds a member that is cold or written.",
		.bad = "__cacheline_group_end(read_rx);\nu8 scaling_ratio;",
		.good = "u8 scaling_ratio;\n__cacheline_group_end(read_rx);",
		.cure = "Move the member to the group of the paths that touch it.",
	},
	{
		.id = "layout-missing",
		.flags = RULE_ABSENT_SUBJECT,
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A contract names a struct, member, function or cache that is not there",
		.harm = "The statements that use it guard nothing.",
		.cure = "If it was renamed, rename it in the contract too. If only some kernels have "
			"it, add a condition such as 'if has MEMBER'.",
	},
	{
		.id = "layout-ambiguous",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "Several different structs have the name that a contract uses",
		.harm = "A verdict on the first of them would say nothing of the one that was meant.",
		.bad = "struct cpu_hw_events {",
		.good = "struct cpu_hw_events in arch/x86/events/perf_event.h {",
		.cure = "Name the file that declares it, with 'in FILE' after the struct's name.",
	},
	{
		.id = "alloc-unaligned",
		.stage = "layout",
		.severity = SEVERITY_ERROR,
		.summary = "A struct can come from memory that is not cacheline-aligned",
		.harm = "Its layout is planned for objects that start on a line. kmalloc() knows only "
			"the size, and slab debugging shifts what it returns.",
		.bad = "event = kzalloc(sizeof(*event), GFP_KERNEL);",
		.good = "event = kmem_cache_zalloc(perf_event_cache, GFP_KERNEL);",
		.cure = "Take every object from the struct's own cache, and create that with "
			"SLAB_HWCACHE_ALIGN.",
	},
};
REGISTER_RULES(rules)
