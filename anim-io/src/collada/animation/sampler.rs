//! A `<sampler>`: keys of one or more numbers, each with its own way to the next.

use std::rc::Rc;

use anim_core::{JointMatrix, KeyTimes, Keyable, Ticks, Transform};
use glam::DVec2;

use crate::assembly::{Span, key_times};
use crate::collada::source::{Table, matrix};
use crate::collada::xml::Element;
use crate::error::{Result, invalid};

/// Curves are sampled at these frames, which include those of 24, 30 and 60 Hz.
const FRAME: i64 = Ticks::frames(1, 120).count();
/// Keys that are this close were sampled by their exporter, and need none between them.
const DENSE: Ticks = Ticks::frames(1, 20);
/// Frames are skipped in a stretch that would still have this many, and one for each so many degrees that it turns.
const ENOUGH_FRAMES: f64 = 128.0;
const DEGREES_PER_FRAME: f64 = 1.5;

/// A time, and which of the two values of a jump at that time is meant.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment(pub(super) Ticks, Side);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Side {
    Before,
    After,
}

/// What a sampler's numbers are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning {
    /// Lengths, scales or weights, which move in straight lines as a track's values do.
    Plain,
    /// They end with an angle in degrees, or are otherwise part of a rotation.
    Angle,
    /// A whole matrix, which is interpolated as a translation, a rotation and a scale.
    Matrix,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Way {
    Step,
    Linear,
    Bezier,
    Hermite,
    BSpline,
}

pub(super) struct Sampler {
    pub(super) times: KeyTimes,
    /// How many numbers a key has.
    pub(super) width: usize,
    values: Rc<Table>,
    /// The last stands for all the keys after it.
    ways: Vec<Way>,
    /// Out of each key and into it: for each number, either a value or a time and a value.
    tangents: Option<[Rc<Table>; 2]>,
}

impl Sampler {
    /// `None` if it has no keys.
    pub(super) fn read(element: Element<'_>) -> Result<Option<Self>> {
        let (seconds, values) = (element.required_input("INPUT")?.table()?, element.required_input("OUTPUT")?.table()?);
        let (keys, numbers) = (seconds.values.len(), values.values.len());
        if keys == 0 {
            return Ok(None);
        }
        let width = numbers / keys;
        if width == 0 || numbers != keys * width || (values.width > 1 && values.width != width) {
            return element.fail(format_args!("there are {keys} key times, but {} values", values.len()));
        }
        element.reserve(keys, size_of::<Ticks>())?;
        let times = key_times(seconds.values.iter().copied()).and_then(|times| KeyTimes::new(times).map_err(invalid));

        let tangents = match element.input("OUT_TANGENT").zip(element.input("IN_TANGENT")) {
            Some((leaving, arriving)) => Some([leaving.table()?, arriving.table()?]),
            None => None,
        };
        let fits = |table: &Rc<Table>| [numbers, 2 * numbers].contains(&table.values.len());
        let tangents = tangents.filter(|tables| tables.iter().all(fits));

        let names = element.input("INTERPOLATION").map_or(Ok(Vec::new()), Element::names)?;
        let choices = [
            ("LINEAR", Way::Linear),
            ("STEP", Way::Step),
            ("BEZIER", Way::Bezier),
            ("HERMITE", Way::Hermite),
            ("CARDINAL", Way::Hermite),
            ("BSPLINE", Way::BSpline),
        ];
        let mut ways = names.iter().map(|name| element.keyword(name, &choices)).collect::<Result<Vec<_>>>()?;
        for way in ways.iter_mut().filter(|way| matches!(way, Way::Bezier | Way::Hermite) && tangents.is_none()) {
            element.file.omissions.note("made splines linear, since their tangents are missing", element.label());
            *way = Way::Linear;
        }
        Ok(Some(Self { times: element.locate(times)?, width, values, ways, tangents }))
    }

    fn way(&self, key: usize) -> Way {
        self.ways.get(key).or(self.ways.last()).copied().unwrap_or(Way::Linear)
    }

    fn key(&self, key: usize) -> &[f64] {
        &self.values.values[key * self.width..][..self.width]
    }

    /// Adds the moments of `span` between which a linear track can stand for it, in order. `pay` comes before each run.
    pub(super) fn moments(
        &self,
        span: Span,
        meaning: Meaning,
        out: &mut Vec<Moment>,
        pay: impl Fn(usize) -> Result<()>,
    ) -> Result<()> {
        let clamped = |time: Ticks| time.clamp(span.start, span.end);
        let first = self.times.partition_point(|&time| time <= span.start).saturating_sub(1);
        let last = self.times.partition_point(|&time| time <= span.end).min(self.times.len() - 1);
        pay(last - first + 1)?;
        out.push(Moment(clamped(self.times[first]), Side::After));
        for key in first..last {
            let (from, to) = (self.times[key], self.times[key + 1]);
            if let Some(period) = self.period(key, meaning) {
                let frames =
                    clamped(from).count().div_euclid(period) + 1..(clamped(to).count() - 1).div_euclid(period) + 1;
                pay((frames.end - frames.start).max(0).try_into().unwrap_or(usize::MAX))?;
                out.extend(frames.map(|frame| Moment(Ticks::new(frame * period), Side::After)));
            }
            let jumps = (from == to || self.way(key) == Way::Step) && self.key(key) != self.key(key + 1);
            out.extend((jumps && span.start < to && to <= span.end).then_some(Moment(to, Side::Before)));
            out.push(Moment(clamped(to), Side::After));
        }
        Ok(())
    }

    /// The ticks between the samples that the stretch after `key` needs, if it needs any.
    fn period(&self, key: usize, meaning: Meaning) -> Option<i64> {
        let (from, to, length) = (self.key(key), self.key(key + 1), self.times[key + 1] - self.times[key]);
        let bends = match self.way(key) {
            _ if length <= DENSE || meaning == Meaning::Matrix => false,
            Way::Step => false,
            Way::Linear => meaning == Meaning::Angle && from != to,
            Way::BSpline => true,
            Way::Bezier | Way::Hermite => (0..self.width)
                .any(|number| self.control_points(key, number).iter().any(|point| point.y != from[number])),
        };
        let turn = if meaning == Meaning::Angle { (to[self.width - 1] - from[self.width - 1]).abs() } else { 0.0 };
        let skip = (length.count() / FRAME) as f64 / ENOUGH_FRAMES.max(turn / DEGREES_PER_FRAME);
        bends.then(|| FRAME << (skip as u64).max(1).ilog2())
    }

    /// Writes its [`width`](Self::width) numbers at `moment`.
    pub(super) fn sample(&self, Moment(time, side): Moment, meaning: Meaning, out: &mut [f64]) {
        let passed = self.times.partition_point(|&key| key < time || (key == time && side == Side::After));
        let key = passed.saturating_sub(1);
        out.copy_from_slice(self.key(key));
        if passed == 0 || passed == self.times.len() || self.way(key) == Way::Step {
            return;
        }
        let fraction = (time - self.times[key]).seconds() / (self.times[passed] - self.times[key]).seconds();
        match self.way(key) {
            _ if meaning == Meaning::Matrix && fraction == 0.0 => {}
            _ if meaning == Meaning::Matrix => between_matrices(out, self.key(passed), fraction as f32),
            Way::Linear => out.iter_mut().zip(self.key(passed)).for_each(|(from, to)| *from += (to - *from) * fraction),
            _ => (0..).zip(out).for_each(|(number, out)| *out = value_at(self.control_points(key, number), fraction)),
        }
    }

    /// The spline of one number after `key` as a Bézier curve, whose X runs from 0 at that key to 1 at the next.
    fn control_points(&self, key: usize, number: usize) -> [DVec2; 4] {
        let value = |key: usize| self.key(key)[number];
        let (from, to) = (value(key), value(key + 1));
        let evenly = |values: [f64; 4]| [0, 1, 2, 3].map(|index| DVec2::new(index as f64 / 3.0, values[index]));
        let (Some([leaving, arriving]), way @ (Way::Bezier | Way::Hermite)) = (&self.tangents, self.way(key)) else {
            // A uniform B-spline, whose keys are mirrored at its ends.
            let before = key.checked_sub(1).map_or(2.0 * from - to, value);
            let after = if key + 2 < self.times.len() { value(key + 2) } else { 2.0 * to - from };
            let sixfold =
                [before + 4.0 * from + to, 4.0 * from + 2.0 * to, 2.0 * from + 4.0 * to, from + 4.0 * to + after];
            return evenly(sixfold.map(|value| value / 6.0));
        };
        let (start, length) = (self.times[key].seconds(), (self.times[key + 1] - self.times[key]).seconds());
        let mut points = evenly([from, from, to, to]);
        for (table, key, handle, sign) in [(leaving, key, 1, 1.0), (arriving, key + 1, 2, -1.0)] {
            let size = table.values.len() / self.values.values.len();
            let tangent = &table.values[(key * self.width + number) * size..][..size];
            let point = &mut points[handle];
            point.y = if way == Way::Bezier { tangent[size - 1] } else { point.y + sign * tangent[size - 1] / 3.0 };
            if let [time, _] = tangent {
                let end = (handle - 1) as f64;
                let x = if way == Way::Bezier { (time - start) / length } else { end + sign * time / length / 3.0 };
                point.x = x.clamp(0.0, 1.0);
            }
        }
        points
    }
}

/// The Y of a Bézier curve where its X, which never falls, is `x`.
fn value_at([a, b, c, d]: [DVec2; 4], x: f64) -> f64 {
    let point = |t: f64| {
        let s = 1.0 - t;
        a * (s * s * s) + b * (3.0 * s * s * t) + c * (3.0 * s * t * t) + d * (t * t * t)
    };
    if x == 0.0 {
        return a.y;
    }
    let halves = std::iter::successors(Some(0.25), |step| Some(step / 2.0)).take(30);
    point(halves.fold(0.5, |t, step| if point(t).x < x { t + step } else { t - step })).y
}

/// Moves the matrix `from` towards `to`. Number by number, a turning limb would shrink.
fn between_matrices(from: &mut [f64], to: &[f64], fraction: f32) {
    let [a, b] = [&*from, to].map(|numbers| Transform::from_matrix(&JointMatrix::from_mat4(matrix(numbers).as_mat4())));
    let between = Transform {
        translation: a.translation.interpolate(b.translation, fraction),
        rotation: a.rotation.interpolate(b.rotation, fraction),
        scale: a.scale.interpolate(b.scale, fraction),
    };
    from.iter_mut().zip(between.to_matrix().0.as_flattened()).for_each(|(out, &number)| *out = number.into());
}
