//! Arm's list of events: a node type, a selector, a number, a filter value and `perf`'s name.

use anyhow::{Context, Result, bail};
use cmn700::mesh::NodeKind;
use cmn700::pmu::Event;

use crate::regdefs::hex;

/// How many events `list` has, and a line for each that the crate lacks or has otherwise.
pub fn compare(list: &str) -> Result<(usize, Vec<String>)> {
    let rows = list.lines().zip(1..).filter(|(row, _)| !row.trim().is_empty());
    let compared = rows.map(|(row, line)| difference(row).with_context(|| format!("line {line}")));
    let compared: Vec<_> = compared.collect::<Result<_>>()?;
    Ok((compared.len(), compared.into_iter().flatten().collect()))
}

fn difference(row: &str) -> Result<Option<String>> {
    let [node_type, _, number, filter, name, ..] = row.split(',').collect::<Vec<_>>()[..] else {
        bail!("it has too few columns");
    };
    let kind = NodeKind::from_type(hex(node_type)?.try_into()?);
    let arms = (hex(number)?, if filter.is_empty() { 0 } else { hex(filter)? });
    let Some(event) = Event::from_name(name) else {
        return Ok(Some(format!("{name}: Arm has it, and the crate does not")));
    };
    let ours = (event.number().into(), event.filter_value().unwrap_or(0).into());
    Ok((ours != arms || !event.unit().is_in(kind)).then(|| {
        let [ours, arms] =
            [ours, arms].map(|(number, filter)| format!("{number:#x}, filter {filter}"));
        format!("{name}: is {ours} of {:?}, but Arm's is {arms} of {kind}", event.unit())
    }))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_kind_of_difference_is_named() {
        let list = "0x200,0,0xd,0x1,hns_mc_reqs_local_sn,\n0x1,0,0x1,,dn_nothing,\n\
            0x1,0,0x2,,dn_dvmop_tlbi,\n0x5,0,0x1,,dn_dvmop_tlbi,\n0x200,0,0x1,0x1,hns_cache_miss_lbt,";
        let (events, differences) = super::compare(list).unwrap();
        assert_eq!(events, 5);
        assert_eq!(
            differences,
            [
                "dn_nothing: Arm has it, and the crate does not",
                "dn_dvmop_tlbi: is 0x1, filter 0 of Dn, but Arm's is 0x2, filter 0 of DN",
                "dn_dvmop_tlbi: is 0x1, filter 0 of Dn, but Arm's is 0x1, filter 0 of HN-F",
                "hns_cache_miss_lbt: is 0x1, filter 2 of Home, but Arm's is 0x1, filter 1 of HN-S",
            ]
        );
    }
}
