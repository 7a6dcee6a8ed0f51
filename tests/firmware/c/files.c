/* Tries each way in which semihosting reaches the host, on files in the current folder. */

#include "guest.h"

#define TEXT(text) (long)text, sizeof text - 1

static void tell(const char *what, int worked)
{
    print(what);
    print(worked ? ": done\n" : ": failed\n");
}

int main(void)
{
    enum { READ = 0, WRITE = 4 };
    static const long read[] = { (long)"read", READ, 4 }, empty[] = { (long)"emptied", WRITE, 7 },
        create[] = { (long)"created", WRITE, 7 }, remove[] = { TEXT("removed") },
        rename[] = { TEXT("renamed"), TEXT("moved") }, command[] = { TEXT(": > ran") };

    tell("read", semihost(SYS_OPEN, read) != -1);
    tell("empty", semihost(SYS_OPEN, empty) != -1);
    tell("create", semihost(SYS_OPEN, create) != -1);
    tell("remove", semihost(SYS_REMOVE, remove) == 0);
    tell("rename", semihost(SYS_RENAME, rename) == 0);
    tell("command", semihost(SYS_SYSTEM, command) == 0);
    return 0;
}
