/* Reset. Output and the exit status reach the host by semihosting. */

#include <string.h>
#include <unistd.h>

extern char bss_start[], end[], stack_top[];
void initialise_monitor_handles(void);
int main(void);

void reset(void)
{
    memset(bss_start, 0, (size_t)(end - bss_start));
    initialise_monitor_handles();
    _exit(main());
}

__attribute__((section(".vectors"), used)) static const struct {
    void *stack_top;
    void (*reset)(void);
} vectors = { stack_top, reset };
