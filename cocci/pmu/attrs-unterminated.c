// SPDX-License-Identifier: GPL-2.0-only

static struct attribute *format_attrs[] = { /* expect: attrs-unterminated error */
	&format_attr_event.attr,
	&format_attr_umask.attr,
};
static const struct attribute_group format_group = { .name = "format", .attrs = format_attrs };

static struct attribute *cpumask_attrs[] = { &dev_attr_cpumask.attr, NULL };
static const struct attribute_group cpumask_group = { .attrs = cpumask_attrs };

static struct attribute *event_attrs[] = { /* known miss: attrs-unterminated error */
	EVENT_PTR(cycles),
};
static const struct attribute_group event_group = { .name = "events", .attrs = event_attrs };

static struct attribute *copied_attrs[] = { &format_attr_edge.attr };
static struct attribute *roomy_attrs[8] = { &format_attr_edge.attr };
static const struct attribute_group roomy_group = { .attrs = roomy_attrs };

static const struct attribute_group *groups[] = { /* expect: attrs-unterminated error */
	&format_group,
	&cpumask_group
};

static int any_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}
static struct pmu demo = { .event_init = any_init, .attr_groups = groups };
