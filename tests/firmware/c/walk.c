/* Walks the mesh through volatile pointers, as C boot firmware does, and shares no code with the
 * driver. With BREAK_A_RULE it also writes to a read-only register. */

#include <stdint.h>

#define BASE 0x140000000ull
#define UART ((volatile uint32_t *)0x09000000)

enum { NODE_INFO = 0x0, CHILD_INFO = 0x80 };
enum { TYPE_HNF = 0x5, TYPE_XP = 0x6 };

static volatile uint64_t *reg(uint32_t node, uint32_t offset)
{
    return (volatile uint64_t *)(BASE + node + offset);
}

static unsigned count(uint32_t node, unsigned type)
{
    unsigned found = (*reg(node, NODE_INFO) & 0xffff) == type;
    uint64_t children = *reg(node, CHILD_INFO);
    volatile uint64_t *pointer = reg(node, (children >> 16) & 0xffff);

    for (unsigned left = children & 0xffff; left > 0; left--) {
        uint64_t child = *pointer++;
        if (!(child >> 31 & 1))
            found += count(child & 0x3fffffff, type);
    }
    return found;
}

static void print(const char *text)
{
    while (*text)
        *UART = *text++;
}

static void print_number(unsigned number)
{
    if (number >= 10)
        print_number(number / 10);
    *UART = '0' + number % 10;
}

__attribute__((noinline)) void rename_root(void)
{
    *reg(0, NODE_INFO) = 0x1234; /* the broken rule */
}

int main(void)
{
    print_number(count(0, TYPE_XP));
    print(" crosspoints, ");
    print_number(count(0, TYPE_HNF));
    print(" homes\n");
#ifdef BREAK_A_RULE
    rename_root();
#endif
    return 0;
}
