// SPDX-License-Identifier: GPL-2.0-only
#include "stages/pmu/model/device.h"

#include "base/str.h"

static const struct node *function_in(struct pmu_ctx *ctx, const struct node *variable,
				      const char *members)
{
	const struct node *field = node_find(variable, NODE_FIELD, members);
	struct nodes functions = { 0 };

	if (field)
		program_pointees(&ctx->program, store_value(field), &functions);
	return functions.n ? functions.at[0] : NULL;
}

/* The function in "macro(function)" at file scope. */
static const struct node *named_by(const struct syntax *file, const char *macros)
{
	vec_each(token, &file->code) {
		if (token->brace || !name_in(token->text, macros) || !token_is(token + 1, "("))
			continue;
		vec_each(top, &file->top)
			if (node_is(*top, NODE_FUNCTION, token[2].text))
				return *top;
	}
	return NULL;
}

const char *initcall_of(const struct node *function)
{
	vec_each(token, &function->file->code)
		if (!token->brace && token_is(token, function->text) && token_is(token - 1, "(") &&
		    (strstr(token[-2].text, "_initcall") || token_is(token - 2, "module_init")))
			return token[-2].text;
	return NULL;
}

bool is_show_or_store(const struct node *function)
{
	return function->kids.n > 3 && str_eq(node_kid(function, 1)->tag, "device_attribute");
}

bool runs_once(struct pmu_ctx *ctx, const struct node *function)
{
	const struct token *word = function->first;
	bool at_init = initcall_of(function);

	while (word[-1].kind == TOKEN_WORD || token_is(word - 1, "*"))
		at_init |= token_is(--word, "__init");
	return at_init && !file_is_modular(ctx->sources, function->file->path);
}

struct entry_points entry_points_of(struct pmu_ctx *ctx, const struct syntax *file)
{
	struct entry_points entries = {
		.init = named_by(file, "module_init device_initcall subsys_initcall late_initcall"),
		.exit = named_by(file, "module_exit"),
	};
	struct nodes members = { 0 };

	file_members(ctx->arena, file, &members);
	vec_each(variable, &members) {
		struct binding binding = { .variable = *variable };

		if ((*variable)->kind != NODE_VARIABLE || !(*variable)->tag)
			continue;
		binding.probe = function_in(ctx, *variable, "probe");
		binding.remove = function_in(ctx, *variable, "remove remove_new");
		if (binding.probe)
			vec_push(ctx->arena, &entries.bindings, binding);
	}
	return entries;
}

bool is_entry_point(struct c_program *program, const struct node *function)
{
	if (function->kind != NODE_FUNCTION)
		return false;
	vec_each(caller, program_calls(program, function->text))
		if ((*caller)->file == function->file)
			return false;
	return true;
}
