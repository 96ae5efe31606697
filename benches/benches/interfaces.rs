//! The same unusual crowds through `Crowd`, `anim crowd` and the C library, in alternating rounds on one thread. Each
//! character loops one of its model's clips. The arguments are the built `anim` and `bindings/c/benches/calls.c`.
//!
//! It leaves the models in `target/tmp/models`, for the benchmark of the Bevy plugin.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anim_benches::{Scene, face, many_clips, rig};
use anim_graph::Model;
use anyhow::{Context, Result, bail, ensure};

const ROUNDS: usize = 3;
/// As in `calls.c`.
const SAMPLES: usize = 101;

struct Case {
    name: &'static str,
    files: Vec<PathBuf>,
    count: usize,
    is_churned: bool,
}

fn cases() -> Result<Vec<Case>> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("models");
    std::fs::create_dir_all(&folder)?;
    let case = |name, models: Vec<Model>, count| {
        let files: Vec<_> = (0..models.len()).map(|number| folder.join(format!("{name}.{number}.anim"))).collect();
        models.iter().zip(&files).try_for_each(|(model, file)| anim_io::save(model, file).map(drop))?;
        anyhow::Ok(Case { name, files, count, is_churned: false })
    };
    let mut cases = vec![
        case("5-joints", vec![rig(5)?], 1_000)?,
        case("100-joints", vec![rig(100)?], 1_000)?,
        case("1000-joints", vec![rig(1_000)?], 1_000)?,
        case("face", vec![face()?], 1_000)?,
        case("64-joints", vec![rig(64)?], 10_000)?,
        Case { is_churned: true, ..case("churned", vec![rig(64)?], 10_000)? },
        case("500-clips", vec![many_clips()?], 10_000)?,
        case("10-skeletons", (59..69).map(rig).collect::<Result<_>>()?, 10_000)?,
    ];
    let capture = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/bvh/Boxing_Toes.bvh");
    if capture.exists() {
        cases.push(case("capture", vec![anim_io::load(capture)?], 1_000)?);
    }
    Ok(cases)
}

/// Each of these gives the nanoseconds that a frame takes for one of `count` characters.
impl Case {
    fn rust(&self, count: usize) -> Result<f64> {
        let models = self.files.iter().map(anim_io::load).collect::<Result<Vec<_>, _>>()?;
        let (mut scene, passes) = (Scene::mixed(&models, count)?, 1_000usize.div_ceil(count));
        let _clutter = self.is_churned.then(|| scene.churn()).transpose()?;
        let mut times = [(); SAMPLES].map(|()| {
            let start = Instant::now();
            (0..passes).for_each(|_| scene.frame());
            start.elapsed()
        });
        times.sort_unstable();
        Ok(times[SAMPLES / 2].as_secs_f64() * 1e9 / (passes * count) as f64)
    }

    /// The command runs one model, and replaces nobody.
    fn command_line(&self, anim: &str, count: usize) -> Result<f64> {
        let ([file], false) = (&self.files[..], self.is_churned) else { return Ok(f64::NAN) };
        let options =
            format!("--count {count} --frames {} --threads 1 --gpu off", SAMPLES * 1_000usize.div_ceil(count));
        let report = output(Command::new(anim).arg("crowd").arg(file).args(options.split(' ')))?;
        number_before(" ns a character", &report)
    }

    fn c(&self, calls: &str, count: usize) -> Result<f64> {
        let options = format!("-n {count} {}", if self.is_churned { "-cf" } else { "-f" });
        number_before(" ns", &output(Command::new(calls).args(options.split(' ')).args(&self.files))?)
    }
}

fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn number_before(unit: &str, report: &str) -> Result<f64> {
    let number = report.split_once(unit).and_then(|(before, _)| before.rsplit(' ').next());
    Ok(number.with_context(|| format!("there is no figure in {report:?}"))?.parse()?)
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let [anim, calls, chosen @ ..] = &arguments[..] else {
        bail!("give the paths of `anim` and `calls`, then any cases")
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build()?;
    println!("{:<14}{:>11}{:>8}{:>8}{:>8}   ns for each", "", "characters", "Rust", "anim", "C");
    for case in cases()?.iter().filter(|case| chosen.is_empty() || chosen.iter().any(|name| name == case.name)) {
        for count in [1, case.count] {
            let mut best = [f64::NAN; 3];
            for _ in 0..ROUNDS {
                let round =
                    [pool.install(|| case.rust(count))?, case.command_line(anim, count)?, case.c(calls, count)?];
                best = std::array::from_fn(|side| best[side].min(round[side]));
            }
            println!("{:<14}{count:>11}{:>8.0}{:>8.0}{:>8.0}", case.name, best[0], best[1], best[2]);
        }
    }
    Ok(())
}
