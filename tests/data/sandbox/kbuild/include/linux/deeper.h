#define DEEPER 4
