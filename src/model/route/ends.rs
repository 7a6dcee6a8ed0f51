//! The rules for writing the address at which a region ends.

use crate::hw::decode::{Format, HomeSam, SamBuild};
use crate::hw::regs::{Field, RegArray, Register, hnf_sam, rnsam};
use crate::model::{Hit, Model, Rule};

impl Model {
    /// The rule that a write breaks by setting these `reserved` bits, or by giving an end address
    /// to a map that has none. Firmware that mistakes a map's format does both at once, so the
    /// format is reported in place of the reserved bits.
    pub(in crate::model) fn misplaced_bits(&self, hit: &Hit, reserved: u64) -> Option<Rule> {
        let stray = (reserved != 0).then_some(Rule::Reserved(reserved));
        let Some((format, lowest_bit)) = self.end_register(hit) else { return stray };
        if !format.has_ends() && (hit.new & !hit.old) >> lowest_bit != 0 {
            Some(Rule::EndIgnored)
        } else if format.has_ends() && reserved != 0 && reserved >> lowest_bit == 0 {
            Some(Rule::Assumed("an end address names the last granule, so its low bits are zero"))
        } else {
            stray
        }
    }

    /// If the access is to a region's end, the format of its table and the lowest address bit.
    fn end_register(&self, hit: &Hit) -> Option<(Format, usize)> {
        fn within<R: Register>(hit: &Hit, ends: RegArray<R>, end: Field<R>) -> Option<usize> {
            hit.within(ends).map(|_| end.shift)
        }
        macro_rules! lowest_bit {
            ($block:ident: $($ends:ident),+) => {
                None$(.or_else(|| within(hit, $block::$ends, $block::$ends::end_addr)))+
            };
        }
        let read = &self.reader(hit.node);
        if let Some(bit) = lowest_bit!(rnsam: non_hash_mem_region_cfg2_reg) {
            return Some((SamBuild::read(read).non_hashed_format(), bit));
        }
        if let Some(bit) =
            lowest_bit!(rnsam: hashed_tgt_grp_cfg2_region, hashed_target_grp_secondary_cfg2_reg)
        {
            return Some((SamBuild::read(read).hashed_format(), bit));
        }
        let bit = lowest_bit!(hnf_sam: por_hnf_sam_memregion_end_addr, por_hnf_sam_nonhash_cfg2_memregion, por_hnf_sam_htg_cfg2_memregion)?;
        // Arm has not published where an r2 home reports its format.
        let known = self.revision().features().home_regions();
        known.then(|| (HomeSam::new(self.revision(), read).build().format(), bit))
    }
}
