//! The program around `pixels.s`, which is built untuned and tuned.

const PIXELS: usize = 10_000;

/// Brightness 10 + 20 + 30 + 40, but for one pixel that is over the cap.
static PICTURE: [[u8; 4]; PIXELS] = {
    let mut picture = [[10, 20, 30, 40]; PIXELS];
    picture[PIXELS / 2] = [255; 4];
    picture
};

unsafe extern "C" {
    fn total_brightness(pixels: *const [u8; 4], count: usize) -> u32;
}

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    // SAFETY: it reads `PIXELS` pixels, and there is at least one.
    let total = unsafe { total_brightness(PICTURE.as_ptr(), PIXELS) };
    rt::exit(u32::from(total != 9_999 * 100 + 1000))
}
