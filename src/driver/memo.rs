//! What one call has learnt of the address maps, so that it reads nothing twice.

/// How far an RN-SAM has been brought up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SamState {
    /// Stalled, with its tables as reset left them.
    Fresh,
    /// Stalled part of the way through being programmed.
    Interrupted,
    /// In use.
    Live,
}

/// A value that every node of a kind has in common, if they do.
#[derive(Clone, Copy, Default)]
pub(crate) enum Common<T> {
    #[default]
    Unseen,
    Shared(T),
    Mixed,
}

impl<T: Copy + PartialEq> Common<T> {
    pub fn note(&mut self, value: T) {
        *self = match *self {
            Self::Unseen => Self::Shared(value),
            Self::Shared(shared) if shared == value => return,
            _ => Self::Mixed,
        };
    }

    pub fn get(self) -> Option<T> {
        if let Self::Shared(value) = self { Some(value) } else { None }
    }
}

#[derive(Default)]
pub(crate) struct Memo {
    /// The RN-SAMs' two `unit_info` registers.
    pub sam_build: Common<[u64; 2]>,
    pub sam_state: Common<SamState>,
    /// From this non-hashed slot on, every RN-SAM is as reset left it.
    pub unused_from: Option<u16>,
    /// The homes' `unit_info_1`.
    pub home_build: Common<u64>,
    /// The first address that the mesh cannot carry.
    pub address_limit: u64,
}
