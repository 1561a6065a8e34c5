#include <stdio.h>
#include "../include/linux/shared.h"

int main(void)
{
	return printf("#define LIMIT %d\n", SHARED) < 0;
}
