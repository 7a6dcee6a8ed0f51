//! `cmn700 plan`, and what `apply` and `show` do with a plan.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use cmn700::host::board::BoardFile;
use cmn700::model::{Model, Recorder};
use cmn700::plan::{Cause, Compiler, Form, Listing, Plan};

use crate::{Verdict, cores, fold, input, mesh, output};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "M", help = mesh::HELP)]
    mesh: PathBuf,
    #[command(flatten)]
    loading: mesh::Options,
    /// A configuration for each variant, in TOML
    #[arg(value_name = "CONFIG", required = true)]
    configs: Vec<PathBuf>,
    /// Where the plan goes: FILE.plan for its bytes, FILE.rs for Rust, or FILE.h for C
    #[arg(long, value_name = "FILE")]
    output: PathBuf,
}

/// Which of a plan's bring-ups to run. `apply` takes it with `#[command(flatten)]`.
#[derive(clap::Args, Default, PartialEq)]
pub struct Choice {
    /// Which variant of a plan, from 0 [default: 0]
    #[arg(long, value_name = "N")]
    variant: Option<u16>,
    /// The DRAM size in bytes, for a plan that has it as a parameter
    #[arg(long, value_name = "SIZE", value_parser = input::number::<u64>)]
    dram_size: Option<u64>,
}

pub fn execute(args: &Args) -> Result<Verdict> {
    let form = Form::to_write(&args.output)?;
    match form {
        Form::Bytes => output::check_plan(&args.output, args.configs.iter().chain([&args.mesh]))?,
        _ => output::check(&args.output)?,
    }
    let model = args.loading.load(&args.mesh)?;
    let boards: Vec<_> =
        args.configs.iter().map(|it| BoardFile::read(it)).collect::<Result<_>>()?;
    let compilers = cores::side_by_side(args.configs.iter().zip(&boards), |(path, board)| {
        let mut compiler = Compiler::new();
        compiler.add_board(&model, path, board).map(|()| compiler)
    });
    let plan = match compilers.map(Compiler::joined).and_then(Compiler::finish) {
        Ok(plan) => plan,
        Err(refusal) => {
            eprintln!("error: {refusal}");
            return Ok(Verdict::Failed);
        }
    };
    if plan.has_offsets() && !mesh::has_own_offsets(&args.mesh) {
        eprintln!(
            "warning: silicon will refuse this plan, because it finds harvested or external nodes \
             by the model's own offsets; for silicon, compile it from a dump"
        );
    }
    output::write(&args.output, plan.in_form(&form))?;
    let (variants, bytes) = (fold::counted(boards.len(), "variant"), plan.bytes().len());
    output::line(format_args!(
        "{variants} in {bytes} bytes, with storage for {} nodes",
        plan.nodes()
    ))?;
    Ok(Verdict::Fine)
}

pub fn is_plan(path: &Path) -> bool {
    matches!(Form::of(path), Ok(Form::Bytes))
}

/// Reads a plan file. One that is damaged, or in another format, is unusable input.
fn read(path: &Path) -> Result<(Vec<u8>, Listing)> {
    let bytes = input::bytes(path, input::PLAN_LIMIT)?;
    let listing = Listing::of(&bytes).with_context(|| path.display().to_string())?;
    Ok((bytes, listing))
}

/// The steps of the plan in a file.
pub fn list(path: &Path) -> Result<String> {
    Ok(read(path)?.1.to_string())
}

/// Runs the plan in a file on `mesh`, as firmware would. The outer error is for an unusable file or
/// argument, and the inner one is the executor's refusal.
pub fn run(path: &Path, choice: &Choice, mesh: Model) -> Result<Result<Recorder<Model>>> {
    let ((bytes, listing), number) = (read(path)?, choice.variant.unwrap_or(0));
    let (name, count) = (path.display(), listing.variants.len());
    let Some(variant) = listing.variants.get(usize::from(number)) else {
        bail!("{name}: --variant must be below {count}, the plan's number of variants");
    };
    let plan = Plan::new(&bytes).variant(number);
    let plan = choice.dram_size.map_or(plan, |size| plan.with_dram_size(size));
    let mut run = Recorder::new(variant.prepare(mesh));
    let Err(error) = plan.run(&mut run, &mut vec![0; plan.nodes()]) else { return Ok(Ok(run)) };
    let revision = run.bus.revision();
    Ok(Err(match (error.cause, variant.step(error.site)) {
        (Cause::BadDramSize, _) => match (variant.dram_sizes(), choice.dram_size) {
            (Some(sizes), Some(size)) => {
                anyhow!(
                    "the plan was checked for DRAM sizes {sizes}, and {size:#x} is none of those"
                )
            }
            (Some(sizes), None) => bail!("{name}: the plan needs a --dram-size {sizes}"),
            (None, _) => {
                bail!("{name}: the plan has a fixed DRAM size, so it takes no --dram-size")
            }
        },
        (Cause::OtherBuild, _) if revision != variant.revision => {
            anyhow!("the plan is for revision {}, and the mesh is {revision}", variant.revision)
        }
        (_, Some(step)) => anyhow!("{error}: {step}"),
        (_, None) => error.into(),
    }))
}
