// SPDX-License-Identifier: GPL-2.0-only

static ssize_t name_show(struct device *dev, struct device_attribute *attr, char *buf)
{
	return sprintf(buf, "%s\n", dev_name(dev)); /* expect: sysfs-sprintf note */
}

static ssize_t mode_show(struct device *dev, struct device_attribute *unused, char *page)
{
	char word[8];

	sprintf(word, "%d", 1);
	if (dev->offline)
		return sprintf(page, "off\n"); /* expect: sysfs-sprintf note */
	return sysfs_emit(page, "%s\n", word);
}

static void make_name(struct device *dev, char *name)
{
	sprintf(name, "demo_%d", dev->id);
}

static int any_init(struct perf_event *event)
{
	return event->attr.type == event->pmu->type ? 0 : -ENOENT;
}
static struct pmu demo = { .event_init = any_init };
