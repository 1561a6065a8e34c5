/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perfvet compiles this into the kernel's scripts/kconfig/preprocess.c. Kconfig asks the toolchain
 * a hundred questions with $(shell), which take three quarters of its time. With this, it first
 * looks in the file that $PERFVET_ANSWERS names: commands and their output, each ending in NUL.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *perfvet_popen(const char *command, const char *mode)
{
	static char *known, *answer;
	static size_t known_size, answer_size;
	const char *path = getenv("PERFVET_ANSWERS");
	FILE *file = path ? fopen(path, "a+") : NULL, *shell, *out = tmpfile();
	int found = 0;

	while (file && !found && getdelim(&known, &known_size, 0, file) > 0 &&
	       getdelim(&answer, &answer_size, 0, file) > 0)
		found = !strcmp(known, command);
	if (!out || (!found && !(shell = popen(command, mode))))
		return NULL;
	if (!found) {
		int empty = getdelim(&answer, &answer_size, 0, shell) <= 0;

		if (empty) {
			answer_size = 1;
			free(answer);
			answer = calloc(1, 1);
		}
		/* A command that was killed has not answered. */
		if (!(pclose(shell) & 0x807f) && file)
			fprintf(file, "%s%c%s%c", command, 0, answer, 0);
	}
	if (file)
		fclose(file);
	fputs(answer, out);
	rewind(out);
	return out;
}

#define popen perfvet_popen
#define pclose fclose
