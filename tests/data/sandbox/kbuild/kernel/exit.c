int exited;
