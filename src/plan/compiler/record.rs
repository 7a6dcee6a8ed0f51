//! Having the driver check a recipe, and recording the accesses that it would make.

use std::cell::RefCell;
use std::ops::Range;

use super::recipe::{Recipe, Sections};
use super::script::{Script, record};
use super::{states, tables};
use crate::driver::apply::{BoardSections, emit_tuning};
use crate::driver::bringup::link::drive::ALL_MEETINGS;
use crate::driver::bringup::link::handshake::{Agents, Turn};
use crate::driver::bringup::link::{Gateway, GatewaySet, Links};
use crate::driver::bringup::sam::{Guard, Parts};
use crate::driver::engine::Chip;
use crate::driver::tuning::dvm::point_at_its_dn;
use crate::hw::bus::{Bus, Window};
use crate::hw::mesh::Node;
use crate::model::Image;
use crate::plan::format::Part;
use crate::{Cmn, Error};

/// The steps of a variant, still without their premises.
pub struct Recording {
    pub script: Script,
    /// The offset of every register that the driver read, in order.
    pub reads: Vec<u32>,
    /// The span of `reads` that served only to learn the RN-SAMs' state. The executor tests that itself.
    pub survey: Range<usize>,
    /// Whether the plan fills the RN-SAMs from reset. Entries that it does not write then matter only
    /// when it has to change a mesh that is in use. Otherwise they are premises of every run.
    pub owns_the_maps: bool,
}

/// Records `sections` on a mesh whose registers hold what `image` does.
pub fn record_on(
    image: &mut Image,
    recipe: &Recipe,
    sections: &Sections,
) -> Result<Recording, Error> {
    let (reads, mesh) = (&RefCell::new(Vec::new()), recipe.mesh.mesh());
    let mut storage = vec![Node::EMPTY; mesh.nodes().len()];
    let mut cmn =
        Cmn::discover_with(Watched { image, reads }, &mut storage, &recipe.mesh.unread())?;
    let mut external = Vec::new();
    for (place, node) in recipe.external.iter().filter_map(|&id| mesh.external(id).ok()?) {
        cmn.state.external_sams.set(place, true);
        external.push(node);
    }

    let (chip, mut script) = (&cmn.chip(), Script::default());
    let named = BoardSections::check(chip, sections)?;
    let board = named.board::<true>(chip, Guard::Driver);
    *script.part(Part::Power) = record(|sink| board.emit_power(sink));
    *script.part(Part::Tuning) = record(|sink| {
        // Without new domains, an external RN-SAM still has to learn which DN serves it.
        let unserved = external.iter().filter(|_| board.reach.new_domains == 0);
        unserved.for_each(|&sam| point_at_its_dn(chip, sink, sam));
        emit_tuning(chip, sections, sink);
        sink.barrier();
    });
    let (mut survey, mut owns_the_maps) = (0..0, false);
    if board.parts() == Parts::NONE {
        states::without_tables(chip, &mut script);
    } else {
        let before = reads.borrow().len();
        let sams = &mut board.survey()?;
        survey = before..reads.borrow().len();
        owns_the_maps = sams.are_fresh() && (board.map.io.is_some() || board.links().is_none());
        tables::record_all(&board, sams, recipe, reads, &mut script)?;
        if let Some(links) = board.links().filter(|links| !links.polled) {
            record_handshakes(chip, links, &mut script);
        }
    }
    let reads = reads.take();
    states::record_non_secure_test(chip, &mut script);
    Ok(Recording { script, reads, survey, owns_the_maps })
}

/// Records each link's handshake, with the waits for the other links that it depends on.
fn record_handshakes(chip: &Chip, links: &Links, script: &mut Script) {
    let handshake = |gateway: &Gateway| {
        let agents = &Agents::of(chip.mesh, gateway.logical_id).expect("the links were checked");
        record(|sink| _ = Turn { chip, sink, agents, meetings: ALL_MEETINGS }.come_up(gateway))
    };
    // A link is up once the last step of its handshake is met.
    let are_up = |set: GatewaySet| {
        let chosen = links.each_gateway().filter(move |it| set.contains(it.logical_id));
        chosen.filter_map(|gateway| handshake(gateway).pop())
    };
    for gateway in links.each_gateway() {
        // A bundle's range goes with its leader, which therefore waits for the others.
        let others = links.bundle(gateway).without(GatewaySet::only(gateway.logical_id));
        let awaited = if links.is_leader(gateway) { others } else { GatewaySet::NONE };
        let steps = are_up(links.prerequisites_of(gateway))
            .chain(handshake(gateway))
            .chain(are_up(awaited));
        script.of_gateway(tables::place_of(chip, gateway), Part::Handshake).extend(steps);
    }
}

/// A bus over plain register values, which notes the offset of every read.
pub struct Watched<'a> {
    pub image: &'a mut Image,
    pub reads: &'a RefCell<Vec<u32>>,
}

impl Bus for Watched<'_> {
    fn window(&self) -> Window {
        self.image.window()
    }

    fn read32(&mut self, offset: u32) -> u32 {
        self.reads.borrow_mut().push(offset);
        self.image.read32(offset)
    }

    fn read64(&mut self, offset: u32) -> u64 {
        self.reads.borrow_mut().push(offset);
        self.image.read64(offset)
    }

    // The only writes are those of the driver's probe for Secure access, which it undoes.
    fn write32(&mut self, offset: u32, value: u32) {
        self.image.write32(offset, value);
    }

    fn write64(&mut self, offset: u32, value: u64) {
        self.image.write64(offset, value);
    }

    fn barrier(&mut self) {}
}
