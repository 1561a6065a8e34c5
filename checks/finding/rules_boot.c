// SPDX-License-Identifier: GPL-2.0-only
#include "finding/rule.h"

const struct rule boot_rules[] = {
	{ 0 },
};
