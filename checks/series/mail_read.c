// SPDX-License-Identifier: GPL-2.0-only
/* From a file, perhaps gzipped or in UTF-16, to undecoded messages. */
#include <fcntl.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/fs.h"
#include "base/git.h"
#include "series/diff.h"
#include "series/mail_header.h"

static bool too_big(const char *name, struct error *err)
{
	return error_set(err, "%s: the series is over the limit of %zu MiB; check it in parts",
			 name, SERIES_MAX_BYTES >> 20);
}

static bool too_many(const char *name, struct error *err)
{
	return error_set(err, "%s: more than %d messages, which is the limit; check it in parts",
			 name, SERIES_MAX_MAILS);
}

/* zlib passes on what is not gzipped as it is. */
static bool read_stream(int fd, const char *name, size_t limit, struct buf *text, struct error *err)
{
	gzFile stream = gzdopen(fd, "rb");
	char chunk[65536];
	int got, code;

	if (!stream)
		return error_errno(err, "cannot read %s", name);
	while (text->length <= limit && (got = gzread(stream, chunk, sizeof(chunk))) > 0)
		buf_add(text, chunk, (size_t)got);
	gzerror(stream, &code);
	if (code == Z_ERRNO)
		error_errno(err, "cannot read %s", name);
	else if (code != Z_OK)
		error_set(err, "%s: its gzip data is damaged or cut short; fetch it again", name);
	gzclose(stream);
	return code == Z_OK && (text->length <= limit || too_big(name, err));
}

static bool read_input(const char *path, const char *name, size_t limit, struct buf *text,
		       struct error *err)
{
	int fd = str_eq(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
	struct stat info;

	if (fd < 0)
		return error_errno(err, "cannot read %s", name);
	if (isatty(fd))
		error_set(err, "%s is a terminal; pipe the patches in, or name their file", name);
	else if (fstat(fd, &info) == 0 && (uint64_t)info.st_size > limit)
		too_big(name, err);
	else
		return read_stream(fd, name, limit, text, err);
	close(fd);
	return false;
}

/* What "git diff > file" gives in PowerShell. */
static bool from_utf16(struct buf *text, const char *name, struct error *err)
{
	size_t left = text->length, capacity = 2 * left, room = capacity;
	char *in = text->data, *start = arena_alloc(text->arena, capacity + 1), *out = start;
	iconv_t converter = iconv_open("UTF-8", "UTF-16");
	bool opened = (intptr_t)converter != -1;
	bool ok = opened && iconv(converter, &in, &left, &out, &room) != (size_t)-1;

	if (opened)
		iconv_close(converter);
	*text = (struct buf){ text->arena, start, capacity - room, capacity + 1 };
	return ok || error_set(err, "%s: its UTF-16 is damaged; save it as UTF-8", name);
}

static bool refuse_other_compression(const char *text, const char *name, struct error *err)
{
	static const char *const magics[][2] = { { "\3757zXZ", "xz" },
						 { "BZh", "bzip2" },
						 { "\x28\xb5\x2f\xfd", "zstd" },
						 { "PK\3\4", "zip" } };

	for (size_t i = 0; i < ARRAY_SIZE(magics); i++)
		if (str_starts(text, magics[i][0]))
			return error_set(err, "%s is packed with %s; unpack it first", name,
					 magics[i][1]);
	return true;
}

static bool add_message(struct arena *arena, struct mails *mails, const char *name,
			const char *text, size_t size, struct error *err)
{
	size_t first_line = strcspn(text, "\n");
	const char *second = text + first_line + (text[first_line] == '\n');
	size_t second_line = strcspn(second, "\n");
	struct mail *mail = arena_make(arena, struct mail);

	/* The "From " line of an mbox may end in LF where the mail below it has CRLF. */
	if ((first_line && text[first_line - 1] == '\r') ||
	    (str_starts(text, "From ") && second_line && second[second_line - 1] == '\r'))
		text = diff_strip_cr(arena, text, &size);
	else
		text = arena_strndup(arena, text, size);
	*mail = (struct mail){ text, size, STRIP_GUESS, .patch.origin = name };
	vec_push(arena, mails, mail);
	return mails->n <= SERIES_MAX_MAILS || too_many(name, err);
}

static size_t count_from_lines(const char *text, size_t size)
{
	const char *end = text + size;
	size_t count = 0;

	while ((text = memmem(text, (size_t)(end - text), "\nFrom ", strlen("\nFrom ")))) {
		text++;
		count++;
	}
	return count;
}

/* mailsplit also cuts at the "From " line of an attached patch, if the mbox does not escape it. */
static size_t last_piece(const struct mails *pieces, size_t first)
{
	SCRATCH(scratch);
	const char *boundary =
		header_parameter(scratch, pieces->at[first]->text, "Content-Type", "boundary");
	const char *close = boundary ? arena_printf(scratch, "\n--%s--", boundary) : NULL;

	for (size_t i = first; close && i < pieces->n; i++) {
		if (i > first && str_eq(boundary, header_parameter(scratch, pieces->at[i]->text,
								   "Content-Type", "boundary")))
			break;
		if (strstr(pieces->at[i]->text, close))
			return i;
	}
	return first;
}

static bool split(struct arena *arena, struct mails *mails, const char *name, const char *text,
		  size_t size, struct error *err)
{
	SCRATCH(scratch);
	const char *dir = fs_temp_dir(scratch, NULL, err);
	struct proc git = git_proc(scratch, NULL, "mailsplit", "-b", "-d6", "--keep-cr", "-o.");
	struct mails pieces = { 0 };
	struct strv names;

	git.cwd = dir;
	git.input = text;
	git.input_size = size;
	if (!dir || !proc_check(scratch, &git, err) || !fs_list(scratch, dir, &names, err))
		return error_prefix(err, "%s", name);
	vec_each(part, &names) {
		text = fs_read(scratch, path_join(scratch, dir, *part), &size, err);
		if (!text || !add_message(arena, &pieces, name, text, size, err))
			return false;
	}
	for (size_t i = 0; i < pieces.n; i++) {
		struct mail *mail = pieces.at[i];
		struct buf whole = { .arena = arena };

		for (size_t last = last_piece(&pieces, i); i < last; i++) {
			if (!whole.length)
				buf_add(&whole, mail->text, mail->size);
			buf_add(&whole, pieces.at[i + 1]->text, pieces.at[i + 1]->size);
			mail->text = buf_str(&whole);
			mail->size = whole.length;
		}
		vec_push(arena, mails, mail);
	}
	return mails->n <= SERIES_MAX_MAILS || too_many(name, err);
}

bool mail_read(struct arena *arena, const char *path, const char *name, struct mails *mails,
	       size_t *bytes, struct error *err)
{
	SCRATCH(scratch);
	struct buf input = { .arena = scratch };
	const char *text;
	size_t size, more;

	if (!read_input(path, name, SERIES_MAX_BYTES - *bytes, &input, err))
		return false;
	*bytes += input.length;
	text = buf_str(&input);
	if (str_starts_any(text, "\xff\xfe", "\xfe\xff") && !from_utf16(&input, name, err))
		return false;
	text = input.data ? input.data : text;
	size = input.length;
	if (!refuse_other_compression(text, name, err))
		return false;
	more = (size_t)(str_skip_bom(text) - text);
	more += strspn(text + more, " \t\r\n");
	text += more;
	size -= more;

	more = count_from_lines(text, size);
	if (more >= SERIES_MAX_MAILS)
		return too_many(name, err);
	return more ? split(arena, mails, name, text, size, err) :
		      add_message(arena, mails, name, text, size, err);
}
