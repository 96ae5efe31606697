//! Looping GIFs.

use anyhow::Result;
use color_quant::NeuQuant;
use image::codecs::gif::{GifEncoder, Repeat};
use image::{Delay, Frame, RgbaImage};
use rayon::prelude::*;

/// A GIF counts time in hundredths of a second, of which this is a whole number.
const FRAMES_PER_SECOND: f64 = 25.0;
/// A clip that would need more frames gets a lower rate.
const FRAME_LIMIT: usize = 500;
/// How many frames the colours are chosen from.
const PREVIEWS: usize = 4;

/// The frames of one turn of a clip. The clip's end is left out, since the first frame follows there.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    duration: f64,
    frames: usize,
}

impl Timing {
    pub(crate) fn new(duration: f64) -> Self {
        Self { duration, frames: ((duration * FRAMES_PER_SECOND).round() as usize).clamp(1, FRAME_LIMIT) }
    }

    pub(crate) fn times(self) -> impl ExactSizeIterator<Item = f32> + Clone {
        (0..self.frames).map(move |frame| self.start(frame) as f32)
    }

    fn start(self, frame: usize) -> f64 {
        self.duration * frame as f64 / self.frames as f64
    }

    /// Rounded so that the errors do not add up.
    fn delay(self, frame: usize) -> Delay {
        let [start, end] = [frame, frame + 1].map(|frame| (100.0 * self.start(frame)).round());
        Delay::from_numer_denom_ms(10 * ((end - start) as u16).max(2) as u32, 1)
    }
}

/// One set of colours for every frame, so that what holds still does not flicker.
pub(crate) struct Gif(NeuQuant);

impl Gif {
    /// The file, with the pictures that `draw` gives for the times of `timing`. `tick` is called after each.
    pub(crate) fn encode(
        timing: Timing,
        mut draw: impl FnMut(f32) -> Result<RgbaImage>,
        mut tick: impl FnMut(),
    ) -> Result<Vec<u8>> {
        let previews = timing.times().step_by(timing.frames.div_ceil(PREVIEWS));
        let pixels = previews.map(|time| draw(time).map(RgbaImage::into_raw)).collect::<Result<Vec<_>>>()?.concat();
        let colors = Self(NeuQuant::new((pixels.len() / 400_000).clamp(1, 30) as i32, 256, &pixels));

        let mut bytes = Vec::new();
        let mut encoder = GifEncoder::new(&mut bytes);
        encoder.set_repeat(Repeat::Infinite)?;
        for (frame, time) in timing.times().enumerate() {
            encoder.encode_frame(Frame::from_parts(colors.reduce(draw(time)?), 0, 0, timing.delay(frame)))?;
            tick();
        }
        drop(encoder);
        Ok(bytes)
    }

    /// Dithers by a fixed pattern, which hides bands in the sky and does not crawl from frame to frame.
    fn reduce(&self, mut picture: RgbaImage) -> RgbaImage {
        const NUDGES: [[i8; 2]; 2] = [[-3, 1], [3, -1]];
        let stride = 4 * picture.width() as usize;
        picture.par_chunks_mut(stride).enumerate().for_each(|(y, row)| {
            for (x, pixel) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                pixel[..3].iter_mut().for_each(|value| *value = value.saturating_add_signed(NUDGES[y % 2][x % 2]));
                self.0.map_pixel(pixel);
                pixel[3] = u8::MAX;
            }
        });
        picture
    }
}
