/* GCC asks these four of any freestanding program, and so does the library. */

#include <stddef.h>
#include <stdint.h>

void *memmove(void *to, const void *from, size_t size)
{
    volatile char *out = to;
    const char *in = from;
    for (size_t n = 0; n < size; n++) {
        size_t at = (uintptr_t)to < (uintptr_t)from ? n : size - 1 - n;
        out[at] = in[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    return memmove(to, from, size);
}

void *memset(void *to, int value, size_t size)
{
    for (volatile char *out = to; size > 0; size--)
        *out++ = (char)value;
    return to;
}

int memcmp(const void *first, const void *second, size_t size)
{
    for (const unsigned char *a = first, *b = second; size > 0; size--, a++, b++)
        if (*a != *b)
            return *a - *b;
    return 0;
}
