/* Makes ROUNDS reads and as many writes of the mesh's registers, for the benchmarks. */

#include "guest.h"

enum { NODE_INFO = 0x0, SECURE_ACCESS = 0x980 };

int main(void)
{
    for (long round = 0; round < ROUNDS; round++) {
        REG32(WINDOW + NODE_INFO);
        REG32(WINDOW + SECURE_ACCESS) = round & 1;
    }
    return 0;
}
