//! The `anim` command, run as a user runs it.

mod crowd;
mod model;

use std::path::PathBuf;
use std::process::Command;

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

#[test]
fn wrong_usage_exits_with_2() {
    let workspace = Workspace::new();
    for line in
        ["dance", "info", "crowd --count 0", "crowd --simd mmx", "crowd --workload nap", "sample lift.gltf --time soon"]
    {
        assert_eq!(workspace.run(line).code, 2, "{line}");
    }
}
