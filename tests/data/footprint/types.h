/* What the kernel's other headers would declare. */
typedef struct { int counter; } atomic_t;
struct list { struct list *next, *prev; };
struct large { long head; char pad[100]; long tail; };
void list_insert(struct list *entry);
void elsewhere(void *pointer);
void complain(void) __attribute__((cold));
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)
#define READ_ONCE(x) (*(const volatile __typeof__(x) *)&(x))
#define noinline __attribute__((noinline))
#define container_of(p, type, member) ((type *)((char *)(p) - __builtin_offsetof(type, member)))
