//! What the calls so far have asked for. It is worked out from their arguments alone.

use cmn700::cxl::Cxl;
use cmn700::link::{Gateway, Links};
use cmn700::sam::{AddressMap, Io};

use crate::boards::{Board, Table, WINDOW};
use crate::calls::Call;
use crate::chip::Chip;

/// In each `Option<bool>`, `None` allows either, because the call that decides it was cut off.
#[derive(Clone, Debug)]
pub struct Intent {
    pub board: Board,
    /// The gateways that may be in use, and whether each one's link is up.
    pub gateways: Vec<(Gateway, Option<bool>)>,
    pub homes_on: Option<bool>,
    /// The driver has been told that the external RN-SAM has power.
    pub external: bool,
}

impl Intent {
    pub fn reset(chip: &Chip) -> Self {
        let map = AddressMap {
            offset: chip.offset(),
            dram: Some(&[]),
            io: Some(&[]),
            gic: Some(None),
            subregions: Some(&[]),
            ..AddressMap::KEEP
        };
        let board = Board { map, links: Some(Links::NONE), cxl: Some(Cxl::new(&[])) };
        Self { board, gateways: Vec::new(), homes_on: Some(false), external: false }
    }

    pub fn links(&self) -> Links<'static> {
        self.board.links.unwrap()
    }

    /// What holds once `call` has returned `Ok`.
    pub fn after(&self, call: &Call, is_done: bool) -> Self {
        let mut next = self.clone();
        match *call {
            Call::Apply(board) | Call::Remap(board) => next.configure(board),
            Call::AddIo(io) | Call::RemapIo(io) => next.replace_io(io.range.base, |_| Some(io)),
            Call::ResizeIo { base, size } => {
                next.replace_io(base, |old| Some(Io::new(base, size, old?.target)));
            }
            Call::RemoveIo { base } => next.replace_io(base, |_| None),
            Call::PollUp(links, id) if is_done => next.set_link(links, id, Some(true)),
            Call::PollUp(..) => {}
            Call::PollDown(links, id) | Call::LinkDown(links, id) => {
                next.set_link(links, id, Some(false));
            }
            Call::Suspend(links) => {
                links
                    .gateways
                    .iter()
                    .for_each(|it| next.set_link(links, it.logical_id, Some(false)));
                next.homes_on = Some(false);
            }
            Call::Resume(_, running) => {
                let links = running.links();
                for &(gateway, was_up) in running.gateways.iter().filter(|_| !links.polled) {
                    if was_up != Some(false) {
                        next.set_link(links, gateway.logical_id, was_up);
                    }
                }
                next.homes_on = Some(true);
            }
            Call::PowerUpExternal => next.external = true,
        }
        next
    }

    fn configure(&mut self, board: Board) {
        if !board.dram().is_empty() {
            self.homes_on = Some(true);
        }
        if let Some(links) = board.links {
            let is_same = self.links().gateways == links.gateways;
            let state = |new: &Gateway| match self.gateways.iter().find(|(old, _)| old == new) {
                _ if !links.polled => Some(true),
                Some(&(_, state)) if is_same || state == Some(false) => state,
                // A link that stays as it was may go down with those that change.
                Some(_) => None,
                None if self.gateways.iter().any(|it| it.0.logical_id == new.logical_id) => None,
                None => Some(false),
            };
            self.gateways = links.gateways.iter().map(|new| (*new, state(new))).collect();
        }
        self.board = self.board.under(board);
    }

    fn replace_io(&mut self, base: u64, new: impl FnOnce(Option<Io>) -> Option<Io>) {
        let (mut old, mut kept): (Vec<_>, Vec<_>) =
            self.board.io().iter().partition(|io| io.range.base == base);
        kept.extend(new(old.pop()));
        self.board.map.io = Some(kept.leak());
    }

    fn set_link(&mut self, links: Links, id: u16, is_up: Option<bool>) {
        self.gateways.retain(|(gateway, _)| gateway.logical_id != id);
        let named = links.gateways.iter().filter(|gateway| gateway.logical_id == id);
        self.gateways.extend(named.map(|&gateway| (gateway, is_up)));
    }

    /// Whether an address of the window would go elsewhere than to the root's HN-D.
    pub fn hides_window(&self, chip: &Chip) -> bool {
        let io = || self.board.io().iter().copied().chain(self.board.map.gic.flatten());
        let root = chip.mesh().root().id();
        let is_hashed = self.board.dram().iter().any(|dram| {
            dram.range.overlaps(WINDOW) || dram.secondary.is_some_and(|it| it.overlaps(WINDOW))
        });
        io().any(|io| io.range.overlaps(WINDOW) && io.target != root)
            || is_hashed && !io().any(|io| io.range.intersection(WINDOW) == WINDOW)
    }

    /// What may hold if the way from here to `whole` was cut off: each table is as in one of them.
    pub fn on_the_way_to(&self, whole: &Self) -> Vec<Self> {
        // A link that stays as it was may go down with those that change.
        let all_stay = self.links().gateways == whole.links().gateways;
        let mut gateways = Vec::new();
        for link @ &(gateway, state) in self.gateways.iter().chain(&whole.gateways) {
            let stays = all_stay && self.gateways.contains(link) && whole.gateways.contains(link);
            gateways.push((gateway, state.filter(|_| stays)));
        }
        let homes_on = whole.homes_on.filter(|_| self.homes_on == whole.homes_on);
        let mut mixes = vec![Self { gateways, homes_on, ..whole.clone() }];
        for table in Table::ALL {
            let [old, new] = [self, whole].map(|intent| intent.board.only(&[table]));
            if (old.map, old.cxl) != (new.map, new.cxl) {
                let undone = |mix: &Self| {
                    let others = Vec::from_iter(Table::ALL.into_iter().filter(|&it| it != table));
                    Self { board: mix.board.only(&others).under(old), ..mix.clone() }
                };
                mixes.extend(Vec::from_iter(mixes.iter().map(undone)));
            }
        }
        mixes
    }
}
