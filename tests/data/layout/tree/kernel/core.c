static struct kmem_cache *event_cache;

static struct event *event_alloc(int node)
{
	struct event *event;
	struct event **list = kcalloc(4, sizeof(*list), GFP_KERNEL);
	void *table = kmalloc(sizeof(struct event *), GFP_KERNEL);

	event = kmem_cache_alloc_node(event_cache, GFP_KERNEL | __GFP_ZERO,
				      node);
	event->name = kzalloc(16, GFP_KERNEL);
	return event;
}

void event_open(void)
{
	struct event *event = event_alloc(0);
}

void __init event_init(void)
{
	event_cache = KMEM_CACHE(event, SLAB_PANIC | SLAB_HWCACHE_ALIGN);
}
