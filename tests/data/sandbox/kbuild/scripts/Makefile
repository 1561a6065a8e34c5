hostprogs += \
	limit
