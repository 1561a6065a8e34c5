/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * perfvet compiles this into the kernel's scripts/kconfig/preprocess.c. Kconfig asks the toolchain
 * a hundred questions with $(shell), which take three quarters of its time. With this, it first
 * looks in the file that $PERFVET_ANSWERS names: commands and their output, each ending in NUL.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Kconfig drops a newline, and fmemopen() needs a byte. NULL if the command was killed. */
static const char *perfvet_ask(const char *command)
{
	static char *answer;
	static size_t size;
	FILE *shell = popen(command, "r");
	const char *text = shell && getdelim(&answer, &size, 0, shell) > 0 ? answer : "\n";

	return shell && !(pclose(shell) & 0x807f) ? text : NULL;
}

static FILE *perfvet_popen(const char *command, const char *mode)
{
	static char *known, *answer;
	static size_t known_size, answer_size;
	const char *path = getenv("PERFVET_ANSWERS"), *text = NULL;
	FILE *file = path ? fopen(path, "a+") : NULL;

	while (file && !text && getdelim(&known, &known_size, 0, file) > 0 &&
	       getdelim(&answer, &answer_size, 0, file) > 0)
		text = strcmp(known, command) ? NULL : answer;
	if (!text) {
		text = perfvet_ask(command);
		/* A machine that is short of something says no too, so ask again. */
		if (text && !strcmp(text, "n\n"))
			text = perfvet_ask(command);
		if (text && file)
			fprintf(file, "%s%c%s%c", command, 0, text, 0);
	}
	if (file)
		fclose(file);
	text = text ? text : "\n";
	return fmemopen((char *)text, strlen(text), mode);
}

#define popen perfvet_popen
#define pclose fclose
