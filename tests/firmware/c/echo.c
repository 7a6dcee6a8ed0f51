/* Prints its command line, which semihosting gives it. */

static void semihost(long operation, void *block)
{
    register long x0 __asm__("x0") = operation;
    register void *x1 __asm__("x1") = block;
    __asm__ volatile("hlt #0xf000" : "+r"(x0) : "r"(x1) : "memory");
}

int main(void)
{
    enum { SYS_WRITE0 = 0x04, SYS_GET_CMDLINE = 0x15 };
    static char text[100];
    long block[] = { (long)text, sizeof text };

    semihost(SYS_GET_CMDLINE, block);
    semihost(SYS_WRITE0, text);
    return 0;
}
