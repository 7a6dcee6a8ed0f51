//! Decodes EL1's TLBI instructions. Pure, so that host tests can run it.

use cmn700::model::dvm::{Operation, Pages, Shareability};

/// A TLBI, by the two fields of its encoding that vary.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tlbi {
    pub crm: u8,
    pub op2: u8,
}

impl Tlbi {
    /// The TLBI behind a trapped system instruction, and the register that holds its operand.
    pub fn from_syndrome(esr: u64) -> Option<(Self, usize)> {
        let field = |low: u8, width: u8| (esr >> low & ((1 << width) - 1)) as u8;
        let (op0, op1, crn, crm) = (field(20, 2), field(14, 3), field(10, 4), field(1, 4));
        // CRn 9 has the nXS forms.
        let is_tlbi = (op0, op1) == (1, 0) && matches!(crn, 8 | 9) && crm < 8;
        is_tlbi.then(|| (Self { crm, op2: field(17, 3) }, field(5, 5).into()))
    }

    /// What it broadcasts, or `None` if it stays in its core.
    pub fn operation(self, operand: u64, vmid: u16) -> Option<Operation> {
        let shareability = match self.crm {
            2 | 3 => Shareability::Inner,
            1 | 5 => Shareability::Outer,
            _ => return None,
        };
        let pages = match (self.crm, self.op2) {
            (2 | 5, _) => range(operand),
            (_, 0 | 2) => Pages::All,
            _ => Pages::One(operand & ((1 << 44) - 1)),
        };
        let asid = matches!(self.op2, 1 | 2 | 5).then_some((operand >> 48) as u16);
        Some(Operation { shareability, asid, pages, ..Operation::tlbi(vmid) })
    }
}

fn range(operand: u64) -> Pages {
    let field = |low: u8, width: u8| operand >> low & ((1 << width) - 1);
    // Granules of 4, 16 and 64 KiB are coded 1, 2 and 3.
    let granule_shift = 2 * field(46, 2).saturating_sub(1);
    let granules = (field(39, 5) + 1) << (5 * field(44, 2) + 1);
    let first = field(0, 37) << granule_shift;
    Pages::Range { first, last: first + (granules << granule_shift) - 1 }
}
