/* Prints how deep the stack of a program's `main` goes. Link it with --wrap=main. */

#include "support.h"

#define PAINT 0x5a5a5a5a5a5a5a5a

extern uint64_t stack[];
int __real_main(void);

int __wrap_main(void)
{
    volatile uint64_t *top, *deepest = stack;

    __asm__("mov %0, sp" : "=r"(top));
    for (volatile uint64_t *word = stack; word < top; word++)
        *word = PAINT;
    int status = __real_main();
    while (*deepest == PAINT)
        deepest++;
    print_hex("stack ", (uintptr_t)top - (uintptr_t)deepest);
    print("\n");
    return status;
}
