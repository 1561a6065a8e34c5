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
	const char *path = getenv("PERFVET_ANSWERS"), *text;
	FILE *file = path ? fopen(path, "a+") : NULL, *shell = NULL;
	int found = 0;

	while (file && !found && getdelim(&known, &known_size, 0, file) > 0 &&
	       getdelim(&answer, &answer_size, 0, file) > 0)
		found = !strcmp(known, command);
	if (!found && !(shell = popen(command, mode)))
		return NULL;
	/* Kconfig drops the newline, and fmemopen() needs a byte. */
	text = found || getdelim(&answer, &answer_size, 0, shell) > 0 ? answer : "\n";
	/* A command that was killed has not answered. */
	if (shell && !(pclose(shell) & 0x807f) && file)
		fprintf(file, "%s%c%s%c", command, 0, text, 0);
	if (file)
		fclose(file);
	return fmemopen((char *)text, strlen(text), "r");
}

#define popen perfvet_popen
#define pclose fclose
