void by_macro(void)
{
	event_cache = KMEM_CACHE(event, SLAB_PANIC); /* unaligned */
	event_cache = KMEM_CACHE(event, (SLAB_HWCACHE_ALIGN|SLAB_PANIC));
	event_cache = KMEM_CACHE(event, SLAB_HWCACHE_ALIGN | (memcg ? SLAB_ACCOUNT : 0));
	event_cache = KMEM_CACHE(event, fast ? SLAB_HWCACHE_ALIGN : 0); /* unaligned */
	event_cache = KMEM_CACHE(event, flags & ~SLAB_HWCACHE_ALIGN); /* unaligned */
	other_cache = KMEM_CACHE(other, 0);
}

void by_call(void)
{
	struct kmem_cache_args args = { .ctor = setup, .align = L1_CACHE_BYTES };

	event_cache = kmem_cache_create("event", sizeof(struct event), 0, 0, NULL); /* unaligned */
	event_cache = kmem_cache_create("event", sizeof(struct event), 32, 0, NULL); /* unaligned */
	event_cache = kmem_cache_create("event", sizeof(struct event), 128, 0, NULL);
	event_cache = kmem_cache_create("event", sizeof(struct event), SMP_CACHE_BYTES, 0, NULL);
	event_cache = kmem_cache_create("event", sizeof(struct event), &args, SLAB_PANIC);
}
