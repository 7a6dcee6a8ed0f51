#include <cmn700.h>

/* The control processor sees the mesh's registers elsewhere than the application cores do. */
static const cmn700_window window = {
    .address = 0x60000000,
    .size = 0x40000000,
    .system_address = 0x140000000,
};
