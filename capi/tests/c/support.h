/* What the C tests share. tests/target/c_library builds and runs them, with no C library. */

#include <cmn700.h>

#ifdef __aarch64__
#define WINDOW_ADDRESS 0x140000000
#else
#define WINDOW_ADDRESS 0x60000000
#endif

extern const cmn700_window window;
extern cmn700_error error;

void print(const char *text);
void print_hex(const char *label, uint64_t value);

/* Prints how a call ended: "ok", or the error's code, node, value and message. */
void show(const char *what, cmn700_result result);

void finish(int status);

/* Ends the run with status 1 if a call fails. */
void must(cmn700_result result);

/* A handle for the whole mesh, with ample storage. */
cmn700_handle discover(void);
