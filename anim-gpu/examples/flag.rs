//! A flag that waves and scrolls its texture from a clip's curves, with no joints moving:
//! `cargo run --package anim-gpu --example flag -- flag.png`. It shows one clip at three moments.

mod canvas;

use anim_gpu::{GpuContext, GpuOptions, GpuPart, Groups, Palettes};
use anim_graph::glam::{Vec2, Vec3};
use anim_graph::{
    Channel, Crowd, Graph, InterpolatorController, KeyTimes, Mesh, Model, Part, RawClip, RawCurve, RawJoint, RawMesh,
    RawModel, Skeleton, Skin, SkinController, Track, Transform,
};
use canvas::{Canvas, Result};

const GROUPS: Groups = Groups { palettes: 0, mesh: 1 };

/// Each curve's name, and its keys at 0, 1.5 and 3 seconds.
const CURVES: [(&str, [f32; 3]); 3] =
    [("PHASE", [0.0, 2.0, 4.0]), ("WIND", [0.15, 1.0, 0.15]), ("SCROLL", [0.0, 0.5, 1.0])];

const SHADER: &str = "
struct Cloth { @builtin(position) clip: vec4f, @location(0) uv: vec2f, @location(1) light: f32 }

@vertex fn wave(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Cloth {
    let palette = anim_mesh_palette(index);
    let uv = anim_mesh_surface(vertex).uv0;
    let angle = 6.2832 * (1.5 * uv.x + 0.25 * uv.y - anim_curve(palette, PHASE));
    let height = anim_curve(palette, WIND) * uv.x;
    let at = anim_mesh_skin(palette, vertex).position + vec3f(0.05, 0.12, 0.0) * height * sin(angle);
    let clip = vec4f(0.36 * at.x + 0.64 * f32(index) - 0.91, 0.72 * at.y - 0.36, 0.5, 1.0);
    return Cloth(clip, uv - vec2f(anim_curve(palette, SCROLL), 0.0), 0.65 + 0.35 * height * cos(angle));
}

// An engine would sample its texture at `uv`. This one is a disc between two bands, and repeats.
@fragment fn paint(in: Cloth) -> @location(0) vec4f {
    let offset = fract(in.uv) - 0.5;
    let field = select(vec3f(0.6, 0.03, 0.04), vec3f(0.95), abs(offset.y) > 0.36);
    return vec4f(select(field, vec3f(1.0, 0.7, 0.05), length(offset * vec2f(1.5, 1.0)) < 0.24) * in.light, 1.0);
}";

fn cloth() -> RawMesh {
    const SIDE: u32 = 48;
    let corner = |corner| Vec2::new((corner % SIDE) as f32, (corner / SIDE) as f32) / (SIDE - 1) as f32;
    let uvs: Vec<_> = (0..SIDE * SIDE).map(corner).collect();
    let squares = (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE != SIDE - 1);
    RawMesh {
        positions: uvs.iter().map(|uv| Vec3::new(1.5 * uv.x, uv.y, 0.0)).collect(),
        triangles: squares.flat_map(|at| [[at, at + 1, at + SIDE], [at + 1, at + SIDE + 1, at + SIDE]]).collect(),
        uvs: [uvs, Vec::new()],
        ..Default::default()
    }
}

fn flag() -> Result<Model> {
    let pole = RawJoint { name: "pole".into(), source: 0, parent: None, rest: Transform::IDENTITY };
    let skeleton = Skeleton::new(&[pole], &CURVES.map(|(name, _)| RawCurve { name: name.into(), rest: 0.0 }))?;
    let mut gust = RawClip { name: "Gust".into(), ..Default::default() };
    for (name, keys) in CURVES {
        let track = Track::linear(KeyTimes::new([0.0, 1.5, 3.0])?, keys.into())?;
        gust.channels.push(Channel::Curve(skeleton.curve(name)?, track));
    }
    let (node, mesh) = (skeleton.joint("pole")?, Mesh::new(cloth())?);
    let parts =
        vec![Part { node, surface: 0, mesh, skin: 0, first_slot: 0, first_morph: 0, material: Default::default() }];
    let skins = vec![Skin::at_rest(&skeleton)?];
    Ok(Model::new(RawModel {
        skeleton,
        skins,
        parts,
        clips: vec![gust],
        coordinates: Default::default(),
        warnings: Vec::new(),
    })?)
}

fn draw() -> Result<Canvas> {
    let (canvas, model) = (Canvas::new()?, flag()?);
    let gpu = GpuContext::new(&canvas.device, &canvas.queue, GpuOptions::default());
    let mut source = gpu.wgsl(GROUPS) + SHADER;
    for (name, _) in CURVES {
        source += &format!("\nconst {name} = {}u;", model.skeleton().curve(name)?.index());
    }
    let pipeline = canvas.pipeline(&source, &[Some(gpu.palette_layout()), Some(gpu.mesh_layout())], &[]);
    let parts = GpuPart::upload(&gpu, model.parts(), model.skins())?;

    let mut graph = Graph::new();
    let gust = graph.add(InterpolatorController::looping(model.clip("Gust")?))?;
    graph.add(SkinController::new(gust, model.skin(0)?))?;
    let (mut crowd, mut palettes) = (Crowd::new(), Palettes::new(&gpu));
    for _ in 0..3 {
        crowd.spawn(graph.clone());
        graph.advance(0.65)?;
    }
    palettes.upload(&mut crowd)?;
    canvas.frame(|pass| {
        pass.set_pipeline(&pipeline);
        Ok(palettes.pieces().try_for_each(|(_, piece)| parts[0].draw(pass, GROUPS, piece, piece.indices()))?)
    })?;
    Ok(canvas)
}

fn main() -> Result<()> {
    draw()?.save("flag.png")
}

#[test]
#[ignore = "needs a GPU"]
fn the_disc_scrolls_and_the_cloth_waves_with_the_wind() -> Result<()> {
    let pixels = draw()?.pixels()?;
    let pixel = |flag: u8, u: f32, row: usize| {
        let column = 512.0 * (0.54 * u + 0.64 * f32::from(flag) + 0.09);
        pixels.as_chunks::<4>().0[1024 * row + column as usize]
    };
    // The third flag has scrolled by 0.43.
    let is_disc = |(flag, u)| pixel(flag, u, 256)[1] > 120;
    assert_eq!([(0, 0.5), (0, 0.9), (2, 0.5), (2, 0.9)].map(is_disc), [true, false, false, true]);

    let ripple = |flag| {
        let top = |u| (0..256).position(|row| pixel(flag, u, row) != pixel(flag, u, 0)).unwrap();
        let tops = Vec::from_iter((10..90).map(|percent| top(percent as f32 / 100.0)));
        tops.iter().max().unwrap() - tops.iter().min().unwrap()
    };
    assert!(ripple(0) < 8 && ripple(2) > 18, "{} and {} pixels", ripple(0), ripple(2));
    Ok(())
}
