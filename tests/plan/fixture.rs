//! Compiling a plan, and running it.

use cmn700::model::{Model, Recorder};
use cmn700::plan::{Cause, CompileError, Compiler, Error, Plan, Variant};
use cmn700::{Bus, Config, Timeout};

pub fn try_compile(variant: Variant, config: &impl Config) -> Result<Plan<'static>, CompileError> {
    let mut compiler = Compiler::new();
    compiler.add(variant, config)?;
    Ok(plan_of(compiler.finish()?.bytes()))
}

#[track_caller]
pub fn compile(mesh: &Model, config: &impl Config) -> Plan<'static> {
    try_compile(Variant::on(mesh), config).unwrap()
}

/// One that gives up after a few polls.
pub fn plan_of(bytes: &[u8]) -> Plan<'static> {
    Plan::new(bytes.to_vec().leak()).with_timeout(Timeout::polls(20))
}

/// With storage that holds rubbish.
pub fn run(plan: &Plan, bus: &mut impl Bus) -> Result<(), Error> {
    plan.run(bus, &mut [0x5a5a_5a5a_5a5a_5a5a; 256])
}

pub fn verify(plan: &Plan, bus: &mut impl Bus) -> Result<(), Error> {
    plan.verify(bus, &mut [0; 256])
}

/// `model` once `plan` has run on it.
#[track_caller]
pub fn after(plan: &Plan, mut model: Model) -> Model {
    assert_eq!(run(plan, &mut model), Ok(()));
    assert_eq!(verify(plan, &mut model), Ok(()));
    model
}

/// `model` once the driver has applied `config` to it.
#[track_caller]
pub fn by_driver(config: &impl Config, mut model: Model) -> Model {
    let unread = model.unread();
    let storage = crate::support::storage();
    cmn700::Cmn::discover_with(&mut model, storage, &unread).unwrap().apply(config).unwrap();
    model
}

/// Why `plan` is refused on `model`, and at which node. It must write nothing.
#[track_caller]
pub fn refusal(plan: &Plan, model: &Model) -> (Cause, u16) {
    let bus = &mut Recorder::new(model.clone());
    let error = run(plan, bus).unwrap_err();
    assert_eq!(bus.writes, [], "{error}");
    (error.cause, error.site.node.0)
}
