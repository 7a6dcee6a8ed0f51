//! Making the DRAM size a parameter. The driver checks the board with every size.

use super::error::CompileError::{self, BadSizes};
use super::recipe::DramSizes;
use super::script::Script;
use crate::hw::regs::rnsam::sys_cache_grp_region;
use crate::plan::format::Sizes;

const MOST_SIZES: usize = 4096;

/// Every size from the least up to `most`.
pub fn each(sizes: &DramSizes, most: Option<u64>) -> Result<Vec<u64>, CompileError> {
    let most = most.ok_or(BadSizes("the configuration has no such DRAM range"))?;
    if !sizes.step.unwrap_or(sizes.least).is_power_of_two() {
        return Err(BadSizes(
            "the step must be a power of two, and without one so must the least size",
        ));
    }
    let next = |&size: &u64| size.checked_add(sizes.step.unwrap_or(size));
    let all = std::iter::successors(Some(sizes.least), next).take_while(|&size| size <= most);
    let all = Vec::from_iter(all.take(MOST_SIZES + 1));
    match all.last() {
        _ if all.len() > MOST_SIZES => {
            Err(BadSizes("there are more than the limit of 4096 sizes; take a larger step"))
        }
        Some(&last) if last == most => Ok(all),
        _ => Err(BadSizes("the steps from the least size must arrive at the range's own size")),
    }
}

/// Marks the accesses in `least`, the script for the least size, whose values go up with the size.
/// It finds them by comparing with the script for the largest. It then checks, for every size in
/// `all`, that the executor's arithmetic gives just what the driver does.
pub fn mark(
    least: &mut Script,
    all: &[u64],
    step: Option<u64>,
    steps_for: &dyn Fn(u64) -> Result<Script, CompileError>,
) -> Result<Sizes, CompileError> {
    let (smallest, most) = (all[0], all[all.len() - 1]);
    let (plain, largest) = (least.clone(), steps_for(most)?);
    let pairs = least.0.values_mut().flatten().zip(largest.0.values().flatten());
    pairs.for_each(|(access, other)| access.sized = access.value != other.value);
    let sized = |sizes: &Sizes, size| {
        let mut script = plain.clone();
        for (access, marked) in script.0.values_mut().flatten().zip(least.0.values().flatten()) {
            access.value += if marked.sized { sizes.addend(size) } else { 0 };
        }
        script
    };
    // A table has either the end of a range, or a code for its size that counts doublings.
    let sizes = [0, sys_cache_grp_region::size.val(1).value]
        .map(|per_doubling| Sizes { least: smallest, most, step: step.unwrap_or(0), per_doubling })
        .into_iter()
        .find(|sizes| sized(sizes, most) == largest);
    let irregular =
        BadSizes("the tables do not all follow the size in one way; use a variant for each size");
    let Some(sizes) = sizes else { return Err(irregular) };
    for &size in all {
        if sized(&sizes, size) != steps_for(size)? {
            return Err(irregular);
        }
    }
    Ok(sizes)
}
