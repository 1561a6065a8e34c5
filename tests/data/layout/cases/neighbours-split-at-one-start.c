struct event {
	char head[48];
	void *handler;
	void *context;
};

/* contract
struct event {
	same-line handler context because "one miss, not two"
}
*/
/* expect
fails: event: same-line handler context

3: error: struct event: handler and context are not in one 64-byte line at 1 of 8 possible starts [layout-same-line]
broken when the object starts at byte 8 of a line:
because "one miss, not two"
Align the struct to 16 bytes, with __aligned(16) or in its kmem_cache; or mark handler __aligned(16).

fail
*/
