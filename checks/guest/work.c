// SPDX-License-Identifier: GPL-2.0-only
/* Things to count, and processes that do them. */
#include <sys/mman.h>
#include <sys/wait.h>

#include "guest.h"

/* On a page of its own: QEMU slows down every access to a page with a watchpoint. */
volatile uint64_t watched __attribute__((aligned(4096)));

void *fresh_page(void)
{
	void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	require(page != MAP_FAILED, "out of memory");
	return page;
}

uint64_t fault(void)
{
	void *page = fresh_page();

	*(volatile char *)page = 1;
	munmap(page, 1);
	return (uintptr_t)page;
}

void work(void)
{
	uint64_t end = now() + MS / 2;

	for (unsigned int i = 0; i < WORK_FAULTS; i++) {
		fault();
		getppid();
		watched = i;
	}
	while (now() < end)
		continue;
	nap(MS / 2);
}

void work_on(int cpu)
{
	run_on(cpu);
	work();
	run_on(0);
}

struct worker_task worker_start(void)
{
	int orders[2], answers[2], cpu;
	pid_t pid;

	must(pipe(orders), "pipe");
	must(pipe(answers), "pipe");
	pid = (pid_t)must(fork(), "fork");
	if (pid == 0) {
		while (read(orders[0], &cpu, sizeof(cpu)) == sizeof(cpu) && cpu >= 0) {
			work_on(cpu);
			must(write(answers[1], "", 1), "answering");
		}
		_exit(0);
	}
	close(orders[0]);
	close(answers[1]);
	return (struct worker_task){ pid, orders[1], answers[0] };
}

void worker_work_on(const struct worker_task *worker, int cpu)
{
	char answer;

	must(write(worker->orders, &cpu, sizeof(cpu)), "ordering a worker");
	require(read(worker->answers, &answer, 1) == 1, "a worker has died");
}

void worker_stop(const struct worker_task *worker)
{
	const int none = -1;

	must(write(worker->orders, &none, sizeof(none)), "stopping a worker");
	join(worker->pid);
}

void join(pid_t pid)
{
	int status = 0;

	must(waitpid(pid, &status, 0), "waitpid");
	require(status == 0, "a child process ended with wait status %#x", status);
}
