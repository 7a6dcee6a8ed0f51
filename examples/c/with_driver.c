/* The bring-up by the run-time driver, which checks the board against the mesh that it finds. */

#include <cmn700.h>
#include <stdio.h>

/* The control processor sees the mesh's registers elsewhere than the application cores do. */
static const cmn700_window window = {
    .address = 0x60000000,
    .size = 0x40000000,
    .CMN700_SET(system_address, 0x140000000),
};

#define MIB(n) ((uint64_t)(n) << 20)
#define GIB(n) ((uint64_t)(n) << 30)

/* `cmn700 show rdn2` draws the nodes. */
enum { HN_I = 0x0, HN_D = 0x104, SBSX = 0xc4 };
enum { HN_P0 = 0x144, HN_P1 = 0x154, HN_P2 = 0x15c, HN_P3 = 0x16a, HN_P4 = 0x16c };

/* All of the chip's space is hashed over the homes, except where an I/O range lies on top. */
static const cmn700_dram dram[] = { { .base = 0, .size = GIB(0x10000) } };

static const cmn700_target memory[] = {
    { .id = 0x40 }, { .id = 0x80 }, { .id = 0xc0 }, { .id = 0x100 },
    { .id = 0x6c }, { .id = 0xac }, { .id = 0xea }, { .id = 0x12a },
};

static const cmn700_subregion on_chip_ram[] = { { .base = 0, .size = MIB(128), .target.id = SBSX } };

static const cmn700_io io[] = {
    { .base = 0x0008000000, .size = MIB(128), .target = HN_I },
    { .base = 0x0010000000, .size = MIB(256), .target = HN_D },
    { .base = 0x0020000000, .size = MIB(512), .target = HN_D },
    { .base = 0x0040000000, .size = MIB(32), .target = HN_P0 },
    { .base = 0x0042000000, .size = MIB(32), .target = HN_P1 },
    { .base = 0x0044000000, .size = MIB(32), .target = HN_P2 },
    { .base = 0x0046000000, .size = MIB(32), .target = HN_P3 },
    { .base = 0x0048000000, .size = MIB(32), .target = HN_P4 },
    { .base = 0x0060000000, .size = MIB(128), .target = HN_P0 },
    { .base = 0x0068000000, .size = MIB(128), .target = HN_P1 },
    { .base = 0x0070000000, .size = MIB(128), .target = HN_P2 },
    { .base = 0x0078000000, .size = MIB(128), .target = HN_P3 },
    { .base = 0x1010000000, .size = MIB(64), .target = HN_P0 },
    { .base = 0x1014000000, .size = MIB(64), .target = HN_P1 },
    { .base = 0x1018000000, .size = MIB(64), .target = HN_P2 },
    { .base = 0x101c000000, .size = MIB(64), .target = HN_P3 },
    { .base = 0x4000000000, .size = GIB(64), .target = HN_P0 },
    { .base = 0x5000000000, .size = GIB(64), .target = HN_P1 },
    { .base = 0x6000000000, .size = GIB(64), .target = HN_P2 },
    { .base = 0x7000000000, .size = GIB(64), .target = HN_P3 },
    { .base = 0x0140000000, .size = GIB(1), .target = HN_D },
    { .base = 0x1050000000, .size = MIB(128), .target = HN_D },
    { .base = 0x105c000000, .size = MIB(64), .target = HN_D },
    { .base = 0x1080000000, .size = GIB(1), .target = HN_P4 },
};

static const cmn700_map map = {
    .dram = CMN700_LIST(dram),
    .io = CMN700_LIST(io),
    .memory_targets = CMN700_LIST(memory),
    .subregions = CMN700_LIST(on_chip_ram),
};

int main(void)
{
    static uint64_t storage[CMN700_STORAGE_WORDS(256, 34)];
    cmn700_handle cmn;
    cmn700_mesh mesh;
    cmn700_error error;

    if (cmn700_discover(&window, storage, sizeof storage, &cmn, &error) != CMN700_OK ||
        cmn700_get_mesh(cmn, &mesh, &error) != CMN700_OK ||
        cmn700_apply(cmn, &map, NULL, 0, &error) != CMN700_OK ||
        cmn700_verify(cmn, &map, NULL, 0, &error) != CMN700_OK) {
        char message[200];

        cmn700_error_message(&error, message, sizeof message);
        printf("error %d: %s\n", error.code, message);
        return 1;
    }
    printf("The driver has brought up a %dx%d mesh with %d homes\n", mesh.width, mesh.height,
        mesh.homes);
    return 0;
}
