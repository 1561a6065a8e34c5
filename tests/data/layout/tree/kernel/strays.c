static struct event *spare;
static struct event fixed; /* stray */

struct holder {
	struct event *pointer;
	struct event embedded; /* stray */
};

void by_size(struct holder *holder)
{
	struct event *event = kzalloc(sizeof(*event), GFP_KERNEL); /* stray */
	void *raw = kvcalloc(2, sizeof(struct event), GFP_KERNEL); /* stray */

	/* event = kzalloc(sizeof(*event), GFP_KERNEL); */
	holder->pointer = kmalloc_node(sizeof(*holder->pointer), GFP_KERNEL, 0); /* stray */
	holder = kzalloc(sizeof(*holder), GFP_KERNEL);
}

void by_type(struct event *parent)
{
	spare = (struct event *)vmalloc(SIZE); /* stray */
	parent = kmem_cache_zalloc(other_cache, GFP_KERNEL); /* stray */
}

SYSCALL_DEFINE2(event_clone, int, fd,
		unsigned long, flags)
{
	struct event *parent = lookup(fd), *child;

	scoped_guard(mutex, &lock) {
		child = kmemdup(parent, size, GFP_KERNEL); /* stray */
	}
	return 0;
}

struct event *by_object(struct holder *holder, struct event **table)
{
	struct event *one = kzalloc_obj(*one); /* stray */
	struct event *same = kmalloc_obj(typeof(*same), GFP_ATOMIC); /* stray */
	auto guessed = kvmalloc_obj(struct event); /* stray */
	void *raw = kvzalloc_objs(*one, 2); /* stray */

	holder->pointer = kzalloc_objs(struct event, 4); /* stray */
	one = kzalloc_obj(struct event, GFP_ATOMIC); /* stray */
	raw = kmalloc_objs(const struct event, 4, GFP_KERNEL); /* stray */
	raw = kmalloc_obj(typeof(*one)); /* stray */
	raw = kmalloc_flex(*holder->pointer, rest, 3); /* stray */
	raw = kvzalloc_flex(struct event, rest, 3, GFP_KERNEL); /* stray */
	raw = kzalloc_obj(struct event[4]); /* stray */
	raw = kzalloc_obj(typeof(struct event)); /* stray */
	raw = kzalloc_obj(TYPEOF_UNQUAL(*one)); /* stray */
	raw = kzalloc(struct_size(one, rest, 3), GFP_KERNEL); /* stray */
	raw = kzalloc(struct_size_t(struct event, rest, 3), GFP_KERNEL); /* stray */
	table = kzalloc_objs(struct event *, 4);
	table = kzalloc_objs(*table, 4);
	raw = kzalloc_obj(one);
	holder = kzalloc_obj(struct holder);
	return NULL;
}

void *by_return(void)
{
	return kzalloc_obj(struct event); /* stray */
}
