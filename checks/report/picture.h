/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A struct as SVG, cacheline by cacheline, before and after. The picture carries its
 * own colours, light and dark, so it can be lifted out of the page.
 */
#ifndef PERFVET_REPORT_PICTURE_H
#define PERFVET_REPORT_PICTURE_H

#include "base/json.h"
#include "base/str.h"

/*
 * Draws an entry of "structs", with its paths from @footprints (may be NULL).
 * With @focus, cachelines far from the contract's members and
 * from what was added or removed are folded away. Returns whether any was.
 */
bool picture_draw(struct buf *out, const json_t *entry, const json_t *footprints, bool focus);

#endif
