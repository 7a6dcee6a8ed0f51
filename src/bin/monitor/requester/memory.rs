//! Accesses to the addresses that only the model backs: those in a region of the core's RN-SAM.

use core::arch::asm;

use aarch64_cpu::registers::{FAR_EL2, Readable};
use cmn700::AddressRange;
use cmn700::decode::RnSam;
use cmn700::model::traffic::{Caching, Op, Request, Response, TrafficError};
use cmn700::model::{Matched, Model, RouteError};

use super::Core;
use crate::protocol::GUEST_RAM;
use crate::wire::event::Site;
use crate::{guest, host, window};

/// Whether this core's RN-SAM claims `address`.
pub fn is_mapped(model: &mut Model, address: u64) -> bool {
    use RouteError::{BadAddress, NoRequester, UnknownLayout};
    match Core::this().rnf(model).map(|rnf| model.route(rnf.id(), address)) {
        Some(Ok(route)) => route.region != Matched::Default,
        None | Some(Err(BadAddress(_) | NoRequester(_) | UnknownLayout)) => false,
        Some(Err(_)) => true,
    }
}

/// Addresses that this core's RN-SAM hashes, but that the board serves without a trap.
pub fn hidden_by_board(model: &Model) -> Option<AddressRange> {
    const BOARD: AddressRange = AddressRange::new(0, GUEST_RAM.end);
    let read = model.reader(model.sam_of(Core::this().rnf(model)?.id())?);
    let mut hashed = RnSam::new(&read).groups().flat_map(|it| [it.primary, it.secondary]).flatten();
    hashed.find(|range| range.overlaps(BOARD)).map(|range| range.intersection(BOARD))
}

/// The bytes behind the access that has just trapped.
#[derive(Clone, Copy)]
pub struct Operand {
    pub virtual_address: u64,
    address: u64,
    pub bytes: u8,
    caching: Caching,
}

/// The home answered with an error.
pub struct Refused;

impl Operand {
    pub fn trapped(address: u64, bytes: u8) -> Self {
        const NON_CACHEABLE: u64 = 0b0100;
        let virtual_address = FAR_EL2.get();
        // SAFETY: an address translation changes only PAR_EL1, which `translated` puts back.
        let result = guest::translated(|| unsafe { asm!("at s1e1r, {}", in(reg) virtual_address) });
        let (outer, inner) = (result >> 60, result >> 56 & 0xf);
        // An outer attribute of zero is Device memory.
        let cached = outer != 0 && outer != NON_CACHEABLE && inner != NON_CACHEABLE;
        let caching = if cached { Caching::Private } else { Caching::None };
        Self { virtual_address, address, bytes, caching }
    }

    /// Waits while the RN-SAM is stalled, as the core would. A request that is lost ends the run.
    pub fn transact(self, site: Site, op: Op) -> Result<Response, Refused> {
        let Self { address, bytes, caching, .. } = self;
        let send = |model: &mut Model| {
            let core = Core::this();
            let rnf = core.rnf(model).expect("an RN-F maps the address").id();
            let request = Request::new(rnf, address);
            let request =
                Request { lpid: core.0 as u8, bytes, caching, pc: Some(site.pc), ..request };
            let stalled = matches!(model.route(rnf, address), Err(RouteError::Stalled(_)));
            (!stalled).then(|| model.transact(&request, op))
        };
        loop {
            match window::with_model(site, send) {
                None => core::hint::spin_loop(),
                Some(Ok(response)) => return Ok(response),
                Some(Err(TrafficError::Refused(_))) => return Err(Refused),
                Some(Err(why)) => {
                    host::stop(site, format_args!("the access to {address:#x} is lost: {why}"))
                }
            }
        }
    }
}

/// A plain load or store.
#[cold]
pub fn access(site: Site, address: u64, bytes: u8, stored: Option<u64>) -> u64 {
    let op = stored.map_or(Op::Read, |value| Op::Write(value.into()));
    match Operand::trapped(address, bytes).transact(site, op) {
        Ok(response) => response.value as u64,
        Err(Refused) => {
            host::stop(site, format_args!("the home of {address:#x} refused the access"))
        }
    }
}
