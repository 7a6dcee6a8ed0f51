//! The same bring-up on a Cortex-M7 control processor, with the model in place of `Mmio`.

#![no_std]
#![no_main]

mod board;
mod rdn2;

use cmn700::Node;
use cmn700::model::files::built_in;

#[unsafe(no_mangle)]
extern "C" fn main() -> ! {
    let mut model = built_in("rdn2").expect("it is built in").model().expect("it is valid");
    let result = board::bring_up(&mut model, &mut [Node::EMPTY; board::NODES]).map(drop);
    let report = model.report();
    defmt::assert!(report.is_clean(), "{}", defmt::Display2Format(report));
    rt::finish(result)
}
