/* A function that is rewritten and run. */

#include "support.h"

#ifdef __aarch64__
#define ADD(n) (0x11000000 | (n) << 10) /* add w0, w0, #n */
#define RETURN 0xd65f03c0
#else
#define ADD(n) (0xe2800000 | (n)) /* add r0, r0, #n */
#define RETURN 0xe12fff1e
#endif

int main(void)
{
    static uint32_t code[2];

    for (uint32_t addend = 2; addend < 4; addend++) {
        code[0] = ADD(addend);
        code[1] = RETURN;
        must(cmn700_sync_code(code, code + 2, &error));
        print_hex(" ", ((uint32_t (*)(uint32_t))(uintptr_t)code)(0x40));
    }
    show("\nreversed", cmn700_sync_code((void *)8, (void *)4, &error));
    return 0;
}
