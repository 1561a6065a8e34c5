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
