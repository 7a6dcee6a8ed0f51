//! `cmn700 simulate`: runs a workload on the model, once for each configuration.

mod built_in;
mod dram;
mod figures;
mod file;
mod panels;
mod plot;
mod report;

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail};
use cmn700::model::traffic::{Results, Simulation, Timing, Workload};
use cmn700::model::{Model, Report, Severity, files};

use crate::guards::Guards;
use crate::progress::Progress;
use crate::{Verdict, cores, mesh, output};
use built_in::BuiltIn;
use cmn700::host::board::BoardFile;
use dram::Dram;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "M", help = mesh::HELP)]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// Configurations to compare, in TOML. With none, the mesh runs as it is
    #[arg(value_name = "CONFIG")]
    configs: Vec<PathBuf>,
    #[command(flatten)]
    guards: Guards,
    /// stream, mixed, lock, shootdown, or a workload file
    #[arg(long, value_name = "W")]
    workload: PathBuf,
    /// The same seed gives the same run
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Measure exactly this many transactions [default: the workload's own number, and more until
    /// the margins of error are narrow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=Workload::MAX_TRANSACTIONS))]
    transactions: Option<u64>,
    /// Measure from the first request, with empty caches and no warm-up
    #[arg(long)]
    cold: bool,
    /// Set a timing parameter, such as memory=150. None is calibrated against silicon
    #[arg(long, value_name = "KEY=VALUE")]
    timing: Vec<String>,
    /// Draw the figures, the latencies and the course of the run, as SVG
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Print the result as JSON: an object, or for several configurations an array of them
    #[arg(long)]
    json: bool,
}

/// A workload that has yet to be fitted to a mesh.
enum Recipe {
    BuiltIn(BuiltIn),
    File(file::File),
}

/// One configuration's outcome.
struct Run {
    name: String,
    default_map: bool,
    /// The name of each group.
    groups: Vec<String>,
    results: Results,
    report: Report,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let inputs = || args.configs.iter().chain([&args.mesh, &args.workload]);
    args.plot.iter().try_for_each(|path| output::check_picture(path, inputs()))?;
    let recipe = Recipe::read(&args.workload)?;
    let timing = timing(&recipe, &args.timing)?;
    let mesh = args.loading.load(&args.mesh)?;
    let configs =
        args.configs.iter().map(|path| Ok((path.display().to_string(), BoardFile::read(path)?)));
    let mut configs = configs.collect::<Result<Vec<_>>>()?;
    if configs.is_empty() {
        configs.push((args.mesh.display().to_string(), BoardFile::default()));
    }

    // Every configuration is applied before the first run, so that a refusal comes at once.
    let mut chips = Vec::new();
    for (name, config) in configs {
        let applied = args.guards.bring_up(&config, mesh.clone());
        let Ok(mut cmn) = applied.inspect_err(|refusal| eprintln!("error: {name}: {refusal:#}"))
        else {
            return Ok(Verdict::Failed);
        };
        let dram = recipe
            .needs_dram()
            .then(|| Dram::find_or_map(&mut cmn, &name, args.guards))
            .transpose()?;
        chips.push((name, cmn.into_bus().bus, dram.unwrap_or_default()));
    }

    let runs = with_progress(chips, |(name, chip, dram), progress| {
        let context = format!("{} on {name}", args.workload.display());
        simulate(name, chip, &dram, &recipe, timing, args, progress).context(context)
    })?;
    if let Some(path) = &args.plot {
        output::write(path, plot::svg(&runs)?)?;
    }
    output::line(if args.json { report::json(&runs, args, timing) } else { report::text(&runs) })?;
    for Run { name, report, .. } in runs.iter().filter(|run| !run.report.findings().is_empty()) {
        eprint!("{name}:\n{report}");
    }
    for Run { name, results, .. } in runs.iter().filter(|run| !run.results.settled && !args.cold) {
        let measured = results.transactions;
        eprintln!(
            "warning: {name} has not settled in {measured} transactions; give it more --transactions"
        );
    }
    let broken = runs.iter().any(|run| run.report.count(Severity::Violation) > 0);
    Ok(if broken { Verdict::Failed } else { Verdict::Fine })
}

/// Runs the jobs side by side, with one line of progress for them all.
fn with_progress<Job: Send>(
    jobs: Vec<Job>,
    run: impl Fn(Job, &dyn Fn(u64)) -> Result<Run> + Sync,
) -> Result<Vec<Run>> {
    let progress = Mutex::new((0, Progress::start("Simulated", "transactions".into())));
    let advance = |more| {
        let (done, line) = &mut *progress.lock().expect("showing does not panic");
        *done += more;
        line.show(*done);
    };
    cores::side_by_side(jobs, |job| run(job, &advance))
}

fn simulate(
    name: String,
    mut chip: Model,
    dram: &Dram,
    recipe: &Recipe,
    timing: Timing,
    args: &Args,
    progress: &dyn Fn(u64),
) -> Result<Run> {
    const STEP: u64 = 1 << 14;
    let (mut workload, groups) = match recipe {
        Recipe::BuiltIn(built_in) => built_in.workload(&chip, dram),
        Recipe::File(file) => (file.workload(&chip, dram)?, file.names()?),
    };
    workload.transactions = args.transactions.unwrap_or(workload.transactions);
    let mut simulation = Simulation::new(&mut chip, &workload, timing, args.seed)?;
    if !args.cold {
        simulation.warm_up(progress)?;
        if args.transactions.is_none() {
            simulation.refine(progress)?;
        }
    }
    while simulation.advance(STEP)? {
        progress(STEP);
    }
    let results = simulation.finish()?;
    Ok(Run { name, default_map: dram.is_default, groups, results, report: chip.take_report() })
}

impl Recipe {
    fn read(path: &Path) -> Result<Self> {
        match BuiltIn::ALL.into_iter().find(|(name, _)| path == Path::new(name)) {
            Some((_, built_in)) => Ok(Self::BuiltIn(built_in)),
            None if path.extension().is_none() && !path.exists() => {
                let names = BuiltIn::ALL.map(|(name, _)| name).join(", ");
                bail!("{} is neither a file nor a built-in workload ({names})", path.display())
            }
            None => file::File::read(path).map(Self::File),
        }
    }

    fn needs_dram(&self) -> bool {
        match self {
            Self::BuiltIn(built_in) => *built_in != BuiltIn::Shootdown,
            Self::File(file) => file.needs_dram(),
        }
    }
}

/// The workload's timing, with each `KEY=VALUE` laid over it.
fn timing(recipe: &Recipe, settings: &[String]) -> Result<Timing> {
    let base = if let Recipe::File(file) = recipe { file.timing } else { Timing::default() };
    settings.iter().try_fold(base, |timing, setting| {
        let overlay = || -> Result<Timing> {
            // Read alone first, because TOML's errors name the value and its limit.
            files::parse_toml::<Timing>(setting).map_err(|error| error.cause)?;
            let mut all: serde_json::Map<_, _> =
                serde_json::from_value(serde_json::to_value(timing)?)?;
            all.append(&mut files::parse_toml(setting)?);
            Ok(serde_json::from_value(all.into())?)
        };
        overlay().with_context(|| format!("--timing {setting}"))
    })
}
