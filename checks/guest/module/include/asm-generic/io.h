/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * A driver's build finds this before the kernel's own. asm/io.h includes it after it has defined
 * the raw accessors, so readl() and all others are built on the mock's.
 */
#ifndef PERFVET_GUEST_MODULE_IO_H
#define PERFVET_GUEST_MODULE_IO_H

#include <asm/cputype.h>

u64 mock_io_read(const volatile void __iomem *address, unsigned int size);
void mock_io_write(u64 value, volatile void __iomem *address, unsigned int size);
u64 mock_mpidr(void);

#undef __raw_readb
#undef __raw_readw
#undef __raw_readl
#undef __raw_readq
#undef __raw_writeb
#undef __raw_writew
#undef __raw_writel
#undef __raw_writeq
#define __raw_readb(address) ((u8)mock_io_read(address, 1))
#define __raw_readw(address) ((u16)mock_io_read(address, 2))
#define __raw_readl(address) ((u32)mock_io_read(address, 4))
#define __raw_readq(address) mock_io_read(address, 8)
#define __raw_writeb(value, address) mock_io_write(value, address, 1)
#define __raw_writew(value, address) mock_io_write(value, address, 2)
#define __raw_writel(value, address) mock_io_write(value, address, 4)
#define __raw_writeq(value, address) mock_io_write(value, address, 8)

#define read_cpuid_mpidr() mock_mpidr()

#include_next <asm-generic/io.h>

#endif
