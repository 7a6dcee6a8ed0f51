//! The report as a person reads it.

use std::fmt::{self, Display, Formatter};

use cmn700::model::arm11::BTAC_ENTRIES;

use super::ending::Ending;
use super::report::{Report, Row, Totals};
use crate::fold::counted;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(
            f,
            "Modelled ARM11 branch prediction. These figures are not measured on silicon."
        )?;
        let branches = if self.total.branches == 1 { "branch" } else { "branches" };
        let instructions = counted(self.instructions as usize, "instruction");
        write!(f, "{instructions}, {} {branches}, until ", self.total.branches)?;
        f.write_str(match self.ended_by {
            Ending::Exit => "the guest exited",
            Ending::Parked => "the guest parked",
            Ending::Text => "the guest printed the text",
            Ending::Address => "the guest reached the place",
            Ending::Instructions => "the count was reached",
            Ending::Timeout => "the time ran out",
            Ending::CtrlC => "Ctrl-C",
            Ending::Crash => "the guest crashed",
        })?;
        self.parked_at.iter().try_for_each(|place| write!(f, " at {place}"))?;
        writeln!(f)?;
        match (self.cycles_lost_to_prediction_off, self.branches_with_prediction_off) {
            (Some(lost), _) => writeln!(
                f,
                "\nThe image never turns prediction on (SCTLR.Z), which costs it {lost} cycle{}.\n\
                 The figures below are those that it would have with prediction on.",
                if lost == 1 { "" } else { "s" }
            )?,
            (None, 0) => {}
            (None, off) => writeln!(f, "{off} of the branches ran with prediction off (SCTLR.Z)")?,
        }

        table(f, "Predicted by", &self.predictors)?;
        row(f, "total", self.total)?;
        table(f, "Switched off", &self.switched_off)?;

        let columns = "       runs       taken  mispredicted  lost cycles";
        list(f, "Worst branches", columns, &self.worst_branches, |f, branch| {
            let Totals { branches, taken, mispredicted, lost_cycles, .. } = branch.totals;
            writeln!(
                f,
                "{branches:11} {taken:11} {mispredicted:13} {lost_cycles:12}  {}",
                branch.at
            )
        })?;

        let title = "Branches that evict each other from the BTAC";
        list(f, title, "  evictions  slot", &self.btac_clashes, |f, clash| {
            let [first, second] = &clash.between;
            writeln!(f, "{:11} {:5}  {first}\n{:19}{second}", clash.evictions, clash.slot, "")?;
            match clash.rests_on_assumed_index {
                true => writeln!(f, "{:19}(this rests on the assumed index; see --assume)", ""),
                false => Ok(()),
            }
        })?;

        let title = format!("Loops with more branches than the BTAC's {BTAC_ENTRIES}");
        list(f, &title, "      turns  branches", &self.oversized_loops, |f, found| {
            writeln!(f, "{:11} {:9}  {}", found.turns, found.distinct_branches, found.at)
        })?;

        let columns = "    entered  turns each  lost cycles";
        list(f, "Loops worth unrolling", columns, &self.short_loops, |f, found| {
            let (entered, turns, lost) = (found.entered, found.turns_each, found.lost_cycles);
            writeln!(f, "{entered:11} {turns:11} {lost:12}  {}", found.at)
        })?;

        let title = "Loops that would be faster if aligned to 8 bytes";
        list(f, title, "lost cycles", &self.misaligned_loops, |f, found| {
            writeln!(f, "{:11}  {}", found.lost_cycles, found.at)
        })?;

        let title = "Calls without BL or BLX, which the return stack misses";
        list(f, title, "spoiled returns  lost cycles", &self.disguised_calls, |f, call| {
            writeln!(f, "{:15} {:12}  {}", call.spoiled_returns, call.lost_cycles, call.at)
        })?;

        let title = "Call chains that overflow the return stack";
        list(f, title, "lost returns", &self.return_stack_overflows, |f, chain| {
            chain.calls.iter().enumerate().try_for_each(|(depth, call)| match depth {
                0 => writeln!(f, "{:12}  {call}", chain.lost_returns),
                _ => writeln!(f, "{:12}> {call}", ""),
            })
        })
    }
}

fn table(f: &mut Formatter, title: &str, rows: &[Row]) -> fmt::Result {
    writeln!(f, "\n{title:14}    branches  mispredicted  accuracy  branch cycles  lost cycles")?;
    rows.iter().try_for_each(|Row { name, totals }| row(f, name, *totals))
}

fn row(f: &mut Formatter, name: &str, totals: Totals) -> fmt::Result {
    let Totals { branches, mispredicted, cycles, lost_cycles, .. } = totals;
    let accuracy = match branches {
        0 => "-".to_owned(),
        _ => format!("{:.1}%", 100.0 * (branches - mispredicted) as f64 / branches as f64),
    };
    writeln!(
        f,
        "  {name:12} {branches:11} {mispredicted:13} {accuracy:>9} {cycles:14} {lost_cycles:12}"
    )
}

fn list<T>(
    f: &mut Formatter,
    title: &str,
    columns: &str,
    items: &[T],
    print: impl Fn(&mut Formatter, &T) -> fmt::Result,
) -> fmt::Result {
    if items.is_empty() {
        return writeln!(f, "\n{title}: none");
    }
    writeln!(f, "\n{title}\n{columns}")?;
    items.iter().try_for_each(|item| print(f, item))
}
