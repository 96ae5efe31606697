//! The viewer, used as through its window but with none.

mod files;
mod graphs;
mod playing;

use anim_graph::glam::Vec3;
use clap::Parser;
use tempfile::TempDir;

use super::*;
use crate::input::Reading;

const CHARACTER: &str = r#"(
    parameters: {"speed": Float(0), "jump": Trigger, "fear": Float(0), "spare": Integer(7)},
    clips: {"Walk": (ground_velocity: (0, 0, 2), markers: [(name: "step", at: 0.25)])},
    nodes: {
        "gait": BlendSpace(x: "speed", samples: [(at: 0, node: Clip("Idle")), (at: 2, node: Clip("Walk"))]),
        "legs": StateMachine(
            states: {"move": "gait", "jump": Clip("Jump")},
            transitions: [
                (from: "move", to: "jump", on: "jump", by: Fade(0.2)),
                (from: "move", to: "jump", when: [Above("fear", 3)]),
            ],
        ),
    },
    output: "legs",
    root_motion: true,
)"#;

/// A viewer, and a folder for its files.
struct Desk {
    viewer: Viewer,
    folder: TempDir,
}

fn sources(model: Option<PathBuf>) -> Sources {
    #[derive(Parser)]
    struct Defaults {
        #[command(flatten)]
        reading: Reading,
    }
    Sources { model, graph: None, reading: Defaults::parse_from(["anim"]).reading }
}

impl Desk {
    /// With the built-in character.
    fn new() -> Self {
        Self { viewer: Viewer::open(sources(None)).unwrap(), folder: TempDir::new().unwrap() }
    }

    /// With a file of this name and content dropped on it.
    fn with(name: &str, content: &str) -> Self {
        let mut desk = Self::new();
        desk.act(Action::Open(vec![desk.write(name, content)]));
        desk
    }

    fn write(&self, name: &str, content: &str) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    #[track_caller]
    fn act(&mut self, action: Action) {
        self.viewer.apply(action);
        self.settle();
        assert_eq!(self.viewer.error, None);
    }

    /// Lets any read end, with no time passing.
    fn settle(&mut self) {
        self.viewer.tick(Duration::ZERO);
        while self.viewer.is_reading() {
            std::thread::sleep(Duration::from_millis(1));
            self.viewer.tick(Duration::ZERO);
        }
    }

    fn wait(&mut self, milliseconds: u32) {
        (0..milliseconds / 50).for_each(|_| self.viewer.tick(Duration::from_millis(50)));
        self.settle();
    }

    fn choose(&mut self, clip: &str) {
        let index = self.viewer.show.document.model.clips().iter().position(|it| it.name() == clip).unwrap();
        self.act(Action::Choose(Subject::Clip(index)));
    }

    fn set(&mut self, name: &str, value: impl Into<Value>) {
        self.act(Action::SetParameter(name.into(), value.into()));
    }

    fn player(&self) -> &Player {
        &self.viewer.show.player
    }

    fn milliseconds(&self) -> f64 {
        (1e3 * self.player().time().seconds()).round()
    }

    fn travel(&self) -> Vec3 {
        self.player().actor.travel.translation()
    }

    fn log(&self) -> Vec<String> {
        let entries = self.player().journal.entries().iter();
        entries.map(|entry| format!("{:.2} {}", entry.time.seconds(), entry.words())).collect()
    }

    /// Each lane's name and weight at `time`.
    fn weights(&self, time: Ticks) -> Vec<String> {
        self.player().sheet().lanes.iter().map(|lane| format!("{} {:.2}", lane.name, lane.at(time))).collect()
    }
}

fn at(milliseconds: i32) -> Ticks {
    Ticks::frames(milliseconds, 1000)
}

/// Two joints, ten units tall, that go `distance` along X in two seconds.
fn slide(distance: u32) -> String {
    format!(
        "HIERARCHY\nROOT hips\n{{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\nEnd Site\n{{\nOFFSET 0 10 0\n}}\n}}\n\
         MOTION\nFrames: 2\nFrame Time: 2\n0 0 0\n{distance} 0 0\n"
    )
}
