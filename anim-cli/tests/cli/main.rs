//! The `anim` command, run as a user runs it.

mod convert;
mod crowd;
mod crowd_picture;
mod model;
mod render;
mod retarget;
mod run;
mod surfaces;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod view;

use std::path::PathBuf;
use std::process::Command;

use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

/// A folder to run in, with `lift.gltf`: a triangle whose node rises from 1 to 3 over two seconds.
struct Workspace(TempDir);

/// What a run printed, and its exit code.
struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Workspace {
    fn new() -> Self {
        let workspace = Self(TempDir::new().unwrap());
        let numbers: [f32; 17] = [0., 0., 0., 1., 0., 0., 0., 1., 0., 0., 2., 0., 1., 0., 0., 3., 0.];
        std::fs::write(workspace.path("lift.bin"), bytemuck::cast_slice(&numbers)).unwrap();
        workspace.write("lift.gltf", &Self::lift());
        workspace
    }

    fn lift() -> Value {
        let accessor = |offset: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "count": count, "type": kind, "componentType": 5126});
        json!({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": "lift.bin", "byteLength": 68}],
            "bufferViews": [{"buffer": 0, "byteLength": 68}],
            "accessors": [accessor(0, 3, "VEC3"), accessor(36, 2, "SCALAR"), accessor(44, 2, "VEC3")],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
            "nodes": [{"name": "shaft", "children": [1]}, {"name": "car", "mesh": 0}],
            "animations": [{
                "name": "Rise",
                "samplers": [{"input": 1, "output": 2}],
                "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}}],
            }],
        })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, document: &Value) {
        std::fs::write(self.path(name), document.to_string()).unwrap();
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_anim"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    fn run_with_no_adapter(&self, line: &str) -> Outcome {
        Outcome::of(self.command(line).env("WGPU_BACKEND", "none"))
    }

    fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// The files that commands have left, hidden ones too.
    fn new_files(&self) -> Vec<String> {
        let entries = std::fs::read_dir(&self.0).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        names.filter(|name| !name.starts_with("lift.")).collect()
    }

    fn json(&self, line: &str) -> Value {
        let outcome = self.run(&format!("{line} --json"));
        assert_eq!(outcome.code, 0, "{}", outcome.err);
        serde_json::from_str(&outcome.out).unwrap()
    }

    #[track_caller]
    fn assert_refused(&self, line: &str, cause: &str) {
        let Outcome { code, out, err } = self.run(line);
        assert_eq!((code, out.as_str(), err.lines().count()), (1, "", 1), "{err}");
        assert!(err.contains(cause), "{err}");
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }
}

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

/// The places of the pixels in which one channel is far above the others, as it is nowhere on the ground or in the sky.
fn pixels_of(picture: &RgbImage, channel: usize) -> Vec<[u32; 2]> {
    let stands_out = |pixel: [u8; 3]| (1..3).all(|step| pixel[channel] / 2 > pixel[(channel + step) % 3].max(20));
    picture.enumerate_pixels().filter(|(_, _, pixel)| stands_out(pixel.0)).map(|(x, y, _)| [x, y]).collect()
}

/// How many pixels are a bright blue or cyan, far deeper than the sky's.
fn azure_pixels(picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel[BLUE] > 140 && pixel[BLUE] / 2 > pixel[RED]).count()
}

/// How many pixels differ by more than rounding and dithering would make them.
fn differences(first: &RgbImage, second: &RgbImage) -> usize {
    let pairs = first.pixels().zip(second.pixels());
    pairs.filter(|(first, second)| (0..3).any(|channel| first[channel].abs_diff(second[channel]) > 24)).count()
}

#[test]
fn wrong_usage_exits_with_2() {
    let workspace = Workspace::new();
    for line in [
        "dance",
        "info",
        "crowd --count 0",
        "crowd --simd mmx",
        "crowd --workload nap",
        "sample lift.gltf --time soon",
        "crowd --gpu maybe",
        "render lift.gltf",
        "render -o a.png --size 5000x100",
        "render -o a.png --elevation 90",
    ] {
        assert_eq!(workspace.run(line).code, 2, "{line}");
    }
}
