/* Writes the command line that semihosting gives it to standard error, after a line of noise. */

#include "guest.h"

int main(void)
{
    enum { APPEND = 8 };
    static char text[100] = "\xff\n";
    long line[] = { (long)(text + 2), sizeof text - 2 };
    long console[] = { (long)":tt", APPEND, 3 };

    semihost(SYS_GET_CMDLINE, line);
    long write[] = { semihost(SYS_OPEN, console), (long)text, 2 + line[1] };
    return semihost(SYS_WRITE, write) != 0;
}
