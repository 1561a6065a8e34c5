#!/bin/sh
# SPDX-License-Identifier: GPL-2.0-only
exec "${PERFVET:-perfvet}" hooks run nipa patch
