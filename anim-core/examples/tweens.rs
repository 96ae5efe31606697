//! A door, a warning lamp and a sandstorm, animated with no skeleton: `cargo run -p anim-core --example tweens`.

use anim_core::Interpolation::Linear;
use anim_core::glam::{Quat, Vec2, Vec3, vec2};
use anim_core::{Alpha, Ease, Easing, PropertyClip, Ramp, RawAlpha, Repeat, Slope, Ticks, Track, Tween};

#[derive(Default)]
struct Storm {
    strength: f32,
    wind: Vec2,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let open = Quat::from_rotation_y(90_f32.to_radians());
    let mut door = Tween::new(Quat::IDENTITY, open, Alpha::rising(2.0)?)?.eased(Easing::Out(Ease::Bounce));

    let slope = Some(Slope { seconds: 0.5, ramp: Ramp::Smooth { seconds: 0.2 } });
    let pulse = RawAlpha { rise: slope, fall: slope, rest: 0.25, repeat: Repeat::Forever, ..RawAlpha::default() };
    let mut lamp = Tween::new(Vec3::splat(0.1), Vec3::X, Alpha::new(pulse)?)?;

    let strength = Track::through(Linear, [(0.0, 0.0), (1.0, 0.8), (2.0, 1.0)])?;
    let wind = Track::through(Linear, [(0.0, Vec2::ZERO), (1.0, vec2(0.2, 0.0)), (1.5, Vec2::X)])?;
    let sandstorm = PropertyClip::<Storm>::new("sandstorm")
        .with(strength, |storm, value| storm.strength = value)
        .with(wind, |storm, value| storm.wind = value);

    let (step, mut storm) = (Ticks::frames(1, 4), Storm::default());
    println!("time   door  lamp                storm  wind");
    while !door.is_finished() {
        let degrees = door.advance(step)?.angle_between(Quat::IDENTITY).to_degrees();
        let (colour, time) = (lamp.advance(step)?, door.alpha().time());
        sandstorm.sample(time, &mut storm);
        println!("{:.2}  {degrees:4.1}°  {colour:.2}  {:.2}   {:.2}", time.seconds(), storm.strength, storm.wind);
    }
    Ok(())
}
