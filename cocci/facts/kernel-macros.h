/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Kernel macros that spatch must know to parse a file without its headers.
 * Given as --macro-file-builtins, this replaces Coccinelle's standard.h, which
 * expands some function-like macros and so hides their calls.
 */

/* A declaration that may have an initial value. */
#define DECLARE_BITMAP(name, bits) unsigned long name[bits]

/* Types. */
#define typeof_unqual typeof
#define __typeof_unqual__ typeof
#define TYPEOF_UNQUAL typeof

/* Strings. */
#define KBUILD_MODNAME YACFE_STRING
#define KBUILD_BASENAME YACFE_STRING

/* Annotations. */
#define __init
#define __exit
#define __initdata
#define __initconst
#define __exitdata
#define __ref
#define __refdata
#define __read_mostly
#define __ro_after_init
#define __cpuinit
#define __meminit
#define __init_or_module
#define __user
#define __kernel
#define __iomem
#define __percpu
#define __rcu
#define __force
#define __bitwise
#define __private
#define __nocast
#define __maybe_unused
#define __always_unused
#define __used
#define __weak
#define __packed
#define __cold
#define __pure
#define __noreturn
#define __must_check
#define __visible
#define __sched
#define __kprobes
#define __deprecated
#define __attribute_const__
#define __latent_entropy
#define __randomize_layout
#define __nonstring
#define __cacheline_aligned
#define __cacheline_aligned_in_smp
#define ____cacheline_aligned
#define ____cacheline_aligned_in_smp
#define ____cacheline_internodealigned_in_smp
#define __page_aligned_bss
#define __no_kcsan
#define __no_sanitize_address
#define __bpf_kfunc
#define asmlinkage
#define notrace
#define noinline
#define noinline_for_stack
#define noinstr
#define __always_inline inline
#define nokprobe_inline inline
#define __free(x)
#define __cleanup(x)
#define __aligned(x)
#define __section(x)
#define __counted_by(x)
#define __counted_by_le(x)
#define __counted_by_be(x)
#define __counted_by_ptr(x)
#define __printf(a, b)
#define __scanf(a, b)
#define __alloc_size(...)
#define __realloc_size(...)
#define __assume_aligned(...)
#define __nonnull_args(...)
#define __malloc
#define __flatten
#define __noipa
#define __noclone
#define __nocfi
#define __no_profile
#define __no_stack_protector
#define __no_kstack_erase
#define __no_randomize_layout
#define __nonstring_array
#define __data_racy
#define __uninitialized
#define noinline_for_tracing
#define at_least

/* Context analysis: include/linux/compiler-context-analysis.h. */
#define __must_hold(...)
#define __must_hold_shared(...)
#define __must_not_hold(...)
#define __acquires(...)
#define __acquires_shared(...)
#define __acquires_ret
#define __acquires_shared_ret
#define __releases(...)
#define __releases_shared(...)
#define __cond_acquires(...)
#define __cond_acquires_shared(...)
#define __cond_releases(...)
#define __guarded_by(...)
#define __pt_guarded_by(...)
#define __no_context_analysis
#define __context_unsafe(...)
#define __ctx_lock_type(...)
#define __reentrant_ctx_lock
#define __acquires_ctx_lock(...)
#define __acquires_shared_ctx_lock(...)
#define __try_acquires_ctx_lock(...)
#define __try_acquires_shared_ctx_lock(...)
#define __releases_ctx_lock(...)
#define __releases_shared_ctx_lock(...)
#define __returns_ctx_lock(...)
#define __excludes_ctx_lock(...)
#define __requires_ctx_lock(...)
#define __requires_shared_ctx_lock(...)
#define __assumes_ctx_lock(...)
#define __assumes_shared_ctx_lock(...)
#define context_lock_struct(name, ...) struct name
