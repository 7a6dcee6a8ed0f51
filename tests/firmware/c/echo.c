/* Writes the command line that semihosting gives it to standard error, after a line of noise. */

static long semihost(long operation, void *block)
{
    register long x0 __asm__("x0") = operation;
    register void *x1 __asm__("x1") = block;
    __asm__ volatile("hlt #0xf000" : "+r"(x0) : "r"(x1) : "memory");
    return x0;
}

int main(void)
{
    enum { SYS_OPEN = 0x01, SYS_WRITE = 0x05, SYS_GET_CMDLINE = 0x15, APPEND = 8 };
    static char text[100] = "\xff\n";
    long line[] = { (long)(text + 2), sizeof text - 2 };
    long console[] = { (long)":tt", APPEND, 3 };

    semihost(SYS_GET_CMDLINE, line);
    long write[] = { semihost(SYS_OPEN, console), (long)text, 2 + line[1] };
    return semihost(SYS_WRITE, write) != 0;
}
