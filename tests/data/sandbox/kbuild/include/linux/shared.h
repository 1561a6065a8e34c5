#include "deeper.h"

#define SHARED (2 * DEEPER)
