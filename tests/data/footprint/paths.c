/*
 * Each line "// FUNCTION: ..." is the footprint of struct s from that function, sorted: a member
 * is read or written, always (!), sometimes (?) or rarely (-); f() is a call that is not followed.
 */
#include "types.h"

struct inner { long x, y; union { long u; struct { int v, w; }; }; };

struct s {
	struct large base;
	int a, b, c, d;
	atomic_t count;
	struct inner in;
	unsigned int low : 1, mid : 2, high : 1, : 3, top : 1, : 16, far : 1;
	union { unsigned int all; struct { unsigned int go : 1, stop : 1; }; };
	long *pointer;
	struct s *parent;
	struct list entry;
	char marker[0];
	int slots[8];
	void (*handler)(struct s *);
	long rest[];
};

// plain: a r!, b w!, c w!
void plain(struct s *p) { p->b = p->a; p->c++; }

// through_pointer: pointer r!
void through_pointer(struct s *p) { *p->pointer = 1; }

// other_object: a r!, parent r!
int other_object(struct s *p, struct s *q) { return p->a + q->b + p->parent->c; }

// alias: in.v w!, in.y r!
void alias(struct s *p) { struct inner *in = &p->in; in->v = in->y; }

// once: b r!, in.u r!
long once(struct s *p) { return READ_ONCE(p->b) + READ_ONCE(p->in.u); }

// branches: a r!, b w!, c w?, d r-
int branches(struct s *p)
{
	if (unlikely(!p->a))
		return p->d;
	if (p->a > 5)
		p->b = 1, p->c = 1;
	else
		elsewhere(0), p->b = 2;
	return 0;
}

// before_cold_call: a r!, b w-
void before_cold_call(struct s *p) { if (p->a) { p->b = 1; complain(); } }

// after_likely_loop: a r!, b w!
void after_likely_loop(struct s *p) { while (likely(READ_ONCE(p->a))) elsewhere(0); p->b = 1; }

// by_switch: a r!, b w?, c w?
void by_switch(struct s *p)
{
	switch (p->a) { case 1: p->b = 1; break; case 7: p->c = 1; break; case 9: elsewhere(0); }
}

// bit_tests: high r!, low r?
void bit_tests(struct s *p) { if (p->high) { elsewhere(0); if (p->low) elsewhere(0); } }

// top_bit: top r!
void top_bit(struct s *p) { if (p->top) elsewhere(0); }

// joined_bits: low r!, mid r!
void joined_bits(struct s *p) { if (p->low || p->mid) elsewhere(0); }

// bit_store: far w!, stop r!
void bit_store(struct s *p) { if (p->stop) elsewhere(0); p->far = 1; }

// by_asm: a r!, count w!
void by_asm(struct s *p) { __asm__ volatile("# \"x\" : y\n" : "+m"(p->count.counter) : "m"(p->a)); }

static noinline void exchange_32(volatile void *p) { __atomic_fetch_add((int *)p, 1, 0); }
// numbered_helper: count w!
void numbered_helper(struct s *p) { exchange_32(&p->count); }

static noinline void set_if(struct s *p, int on) { if (on) p->a = 1; else p->b = 1; }
// constant_argument: a w!
void constant_argument(struct s *p) { set_if(p, 1); }

static noinline struct inner *inner_of(struct s *p) { return &p->in; }
// returned_pointer: in.x w!
void returned_pointer(struct s *p) { inner_of(p)->x = 1; }

// maybe_parent: a w?, parent r!
void maybe_parent(struct s *p) { if (p->parent) p = p->parent; p->a = 1; }

struct handle { long size; struct s *owner; };
static noinline void begin(struct handle *h, struct s *p) { h->owner = p; }
static noinline void end(struct handle *h) { h->owner->d = 1; }
// by_handle: d w?
void by_handle(struct s *p) { struct handle h; begin(&h, p); end(&h); }

static noinline void touch_c(struct s *p) { p->c = 1; }
static noinline void apply(struct s *p, void (*f)(struct s *)) { f(p); }
// known_callback: c w!
void known_callback(struct s *p) { apply(p, touch_c); }

// indirect: handler r!, handler()
void indirect(struct s *p) { p->handler(p); }

// unknown_callee: elsewhere()
void unknown_callee(struct s *p) { elsewhere(p); }

// opaque_member: entry w!, list_insert()
void opaque_member(struct s *p) { list_insert(&p->entry); }

static noinline void from_entry(struct list *entry) { container_of(entry, struct s, entry)->b = 1; }
// back_to_container: b w!
void back_to_container(struct s *p) { from_entry(&p->entry); }

// elements: rest[2] r!, slots[3] w!
void elements(struct s *p) { p->slots[3] = p->rest[2]; }

// any_element: slots w?
void any_element(struct s *p, int n) { for (int *at = p->slots; n--; at++) *at = 0; }

// cleared: b w!, c w!, d w!
void cleared(struct s *p) { __builtin_memset(&p->b, 0, 12); }

// past_marker: entry w!, slots w!
void past_marker(struct s *p) { __builtin_memset(&p->entry, 0, sizeof(p->entry) + sizeof(p->slots)); }

// copied: in r!
void copied(struct s *p, struct inner *to) { *to = p->in; }

// by_offset: c r!
int by_offset(struct s *p) { return *(int *)((char *)p + __builtin_offsetof(struct s, c)); }

static noinline void descend(struct s *p, int n) { if (n) { descend(p, n / 2); elsewhere(0); } p->a++; }
// recursive: a w!
void recursive(struct s *p, int n) { descend(p, n); }

// given_its_base: a w!, base.tail r!
void given_its_base(struct large *base) { ((struct s *)base)->a = base->tail; }

struct s *lookup(int id);
// given_none: b r!, c w!
void given_none(int id) { struct s *p = lookup(id); touch_c(p); elsewhere((void *)(long)p->b); }

struct big { long word[8]; struct s *owner; };
static noinline void by_value(struct big big) { big.owner->a = 1; }
// passed_by_value: a w?
void passed_by_value(struct s *p) { struct big big = { .owner = p }; by_value(big); }

static noinline struct big wrap(struct s *p) { return (struct big){ .owner = p }; }
// returned_by_value: b w?
void returned_by_value(struct s *p) { wrap(p).owner->b = 1; }

static noinline struct big wrap_and_count(struct s *p) { p->c++; return wrap(0); }
// result_of_call: c w!
struct big result_of_call(struct s *p) { return wrap_and_count(p); }

struct outer { struct handle *handle; };
static noinline void unwrap(struct outer *outer) { outer->handle->owner->c = 1; }
// nested_handles: c w?
void nested_handles(struct s *p) { struct handle h = { 0, p }; struct outer o = { &h }; unwrap(&o); }

// either_handle: d w?
void either_handle(struct s *p, int n) { struct handle h = { 0, p }, g = { 0 }; end(n ? &h : &g); }

// handle_elsewhere: elsewhere()
void handle_elsewhere(struct s *p) { struct handle h = { 0, p }; elsewhere(&h); }

struct s *current_one;
// stored_away: current_one(), owner()
void stored_away(struct s *p, struct handle *h) { h->owner = p; current_one = p; }

// from_first_element: slots w!
void from_first_element(struct s *p, int i) { int *at = &p->slots[0]; at[i]++; }

// as_words: in w!
void as_words(struct s *p, int i) { ((long *)&p->in)[i] = 1; }

// any_offset: a variable offset()
void any_offset(struct s *p, long offset) { *(long *)((char *)p + offset) = 1; }

// string_copy: base.pad w!
void string_copy(struct s *p, const char *text) { __builtin_strcpy(p->base.pad, text); }

// unknown_builtin: __builtin_snprintf()
void unknown_builtin(struct s *p, int n) { __builtin_snprintf(p->base.pad, 9, "%d", n); }

// bit_instruction: b w!
void bit_instruction(struct s *p, long n) { __asm__ volatile("# btsq %1,%0" : : "m"(p->b), "r"(n) : "memory"); }

// hidden_pointer: c w!
void hidden_pointer(struct s *p) { struct s *q; __asm__("" : "=r"(q) : "0"(p)); q->c++; }

static noinline void untag(unsigned long word) { ((struct s *)(word & ~1UL))->d = 1; }
// tagged_pointer: d w?
void tagged_pointer(struct s *p) { untag((unsigned long)p | 1); }
