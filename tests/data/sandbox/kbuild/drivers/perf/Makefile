obj-y += demo.o
