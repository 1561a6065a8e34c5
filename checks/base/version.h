/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The release. The Makefile reads it from here.
 */
#ifndef PERFVET_BASE_VERSION_H
#define PERFVET_BASE_VERSION_H

#define PERFVET_VERSION "0.1.0"

#endif
