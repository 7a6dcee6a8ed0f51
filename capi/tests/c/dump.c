/* Prints a dump among other lines, as a console log would have it. */

#include "support.h"

static void print_line(void *end, const char *line)
{
    print(line);
    print(end);
}

int main(void)
{
    const cmn700_partition partitions[] = {
        { .id = 1, .CMN700_SET(portions, 0x00ff) },
        { .id = 2, .CMN700_SET(portions, 0xff00) },
    };
    cmn700_handle cmn = discover();

    must(cmn700_set_partition(cmn, &partitions[0], &error));
    must(cmn700_set_partition(cmn, &partitions[1], &error));
    print("booting\n");
    must(cmn700_dump(cmn, true, print_line, "\n", &error));
    print("done\n");
    return 0;
}
