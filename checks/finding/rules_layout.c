// SPDX-License-Identifier: GPL-2.0-only
#include "finding/rule.h"

const struct rule layout_rules[] = {
	{ 0 },
};
