mod convert;
mod crowd;
mod info;
mod render;
mod retarget;
mod run;
mod sample;
#[cfg(feature = "viewer")]
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::output::note;

/// Inspect, sample, run, draw and convert animated models.
#[derive(Parser)]
#[command(name = "anim", version, after_help = "Exits with 0 on success, 1 on bad input and 2 on wrong usage.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Info(info::Info),
    Sample(sample::Sample),
    Run(run::Run),
    Crowd(crowd::RunCrowd),
    Retarget(retarget::Retarget),
    Render(render::Render),
    #[cfg(feature = "viewer")]
    View(view::View),
    Convert(convert::Convert),
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    let result = match Arguments::parse().command {
        Command::Info(command) => command.run(),
        Command::Sample(command) => command.run(),
        Command::Run(command) => command.run(),
        Command::Crowd(command) => command.run(),
        Command::Retarget(command) => command.run(),
        Command::Render(command) => command.run(),
        #[cfg(feature = "viewer")]
        Command::View(command) => command.run(),
        Command::Convert(command) => command.run(),
    };
    result.inspect_err(|error| note("error", &format!("{error:#}"))).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
