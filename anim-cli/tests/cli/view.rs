//! `anim view` on X11. What it does without drawing is tested beside its state.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::*;

/// A process that ends with the test, however that goes.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// An X server of the test's own.
struct Screen {
    display: String,
    _server: Running,
}

impl Screen {
    const WIDTH: u32 = 1440;
    const HEIGHT: u32 = 880;

    fn new() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-screen",
            "0",
            &format!("{}x{}x24", Self::WIDTH, Self::HEIGHT),
        ]);
        let (mut server, mut number) = (Running(xvfb.stdout(Stdio::piped()).spawn().unwrap()), String::new());
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { display: format!(":{}", number.trim()), _server: server }
    }

    fn run(&self, line: &str) -> Vec<u8> {
        let mut words = line.split(' ');
        let output = Command::new(words.next().unwrap()).args(words).env("DISPLAY", &self.display).output().unwrap();
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        output.stdout
    }

    /// The top of the viewport, away from the panels' own colours. A dump ends with its pixels, blue first.
    fn viewport(&self) -> RgbImage {
        let dump = self.run("xwd -root -silent -nobdrs");
        let pixels = &dump[dump.len() - (4 * Self::WIDTH * Self::HEIGHT) as usize..];
        RgbImage::from_fn(880, 380, |x, y| {
            let pixel = &pixels[4 * ((y + 40) * Self::WIDTH + x + 250) as usize..];
            [pixel[2], pixel[1], pixel[0]].into()
        })
    }

    #[track_caller]
    fn wait_until(&self, is_shown: impl Fn(&RgbImage) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(120);
        while !is_shown(&self.viewport()) {
            assert!(Instant::now() < deadline, "the window never showed it");
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

#[test]
fn with_no_display_it_suggests_render_and_still_tells_of_a_bad_file() {
    let workspace = Workspace::new();
    for (options, bad) in [("", ""), (" --graph absent.ron", "absent.ron"), (" --with absent.bvh", "absent.bvh")] {
        let mut command = workspace.command(&format!("view lift.gltf{options}"));
        let Outcome { code, err, .. } = Outcome::of(command.env_remove("DISPLAY"));
        assert!(code == 1 && err.contains("no display") && err.contains("`anim render`") && err.contains(bad), "{err}");
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and an adapter"]
fn the_window_draws_takes_clicks_and_shows_a_bad_graph_until_it_is_mended() {
    let (workspace, screen) = (Workspace::new(), Screen::new());
    let save = |clip: &str| std::fs::write(workspace.path("hero.ron"), format!("(output: Clip({clip:?}))")).unwrap();
    save("Idle");
    let view = || {
        let mut command = workspace.command("view --graph hero.ron");
        command.env("DISPLAY", &screen.display);
        command
    };
    let Outcome { code, err, .. } = Outcome::of(view().env("WGPU_BACKEND", "none"));
    assert!(code == 1 && err.contains("no graphics adapter") && err.contains("`anim render`"), "{err}");

    let _viewer = Running(view().spawn().unwrap());
    let has_ground = |picture: &RgbImage| picture.get_pixel(20, 300)[RED] > 140;
    screen.wait_until(|picture| has_ground(picture) && azure_pixels(picture) < 20);
    // The box for the skeleton.
    screen.run("xdotool mousemove 1060 16 sleep 0.5 click 1");
    screen.wait_until(|picture| azure_pixels(picture) > 200);

    // The box for the joints' names, which are written on dark tags.
    let dark_pixels = |picture: &RgbImage| picture.pixels().filter(|pixel| pixel.0.iter().all(|&it| it < 95)).count();
    let unnamed = dark_pixels(&screen.viewport());
    screen.run("xdotool mousemove 1150 16 sleep 0.5 click 1");
    screen.wait_until(|picture| dark_pixels(picture) > unnamed + 2000);
    screen.run("xdotool click 1");

    let has_error = |picture: &RgbImage| pixels_of(picture, RED).len() > 10_000;
    save("Wlak");
    screen.wait_until(|picture| has_error(picture) && azure_pixels(picture) > 200);
    save("Run");
    screen.wait_until(|picture| !has_error(picture) && has_ground(picture));
}
