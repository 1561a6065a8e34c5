obj-y += exit.o
