#include <generated/limit.h>
#include <linux/shared.h>

int counters[LIMIT];
