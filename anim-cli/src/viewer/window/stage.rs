//! Draws a show with the renderer of `anim render`, onto a texture that the window can place.

use std::sync::Arc;
use std::time::Instant;

use anim_gpu::Palettes;
use anim_graph::glam::{Mat4, Vec3};
use anim_graph::{Bounds, CharacterId, Evaluator, JointMatrix, Model};
use anyhow::Result;
use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;

use super::cost::Cost;
use crate::gpu::{Budget, Gpu};
use crate::measure::triangles;
use crate::picture;
use crate::render::{Bone, Camera, Canvas, Figure, Instance, Renderer, Scene, Size, Troupe, Winding};
use crate::viewer::state::Show;

/// For each frame.
const TRIANGLE_BUDGET: Budget = Budget { software: 200_000, hardware: 20_000_000 };
/// The most joints in all the skeletons that are drawn, of a model that has no triangles.
const JOINT_BUDGET: usize = 5_000;
/// How far from the character shadows are cast.
const SHADOW_REACH: f32 = 6.0;

/// How a show is to be seen.
pub(super) struct Viewpoint {
    pub(super) camera: Camera,
    /// From the camera to what it looks at.
    pub(super) reach: f32,
    pub(super) size: Size,
    pub(super) has_skeleton: bool,
}

pub(super) struct Stage {
    window: RenderState,
    gpu: Gpu,
    renderer: Renderer,
    screen: Option<Screen>,
    figure: Option<(Arc<Model>, Figure)>,
    /// Of the crowd that has this character.
    palettes: Option<(CharacterId, Palettes)>,
    evaluator: Evaluator,
}

/// A canvas, and a copy of its picture for egui, which wants sRGB left undecoded.
struct Screen {
    canvas: Canvas,
    copy: wgpu::Texture,
    id: TextureId,
}

impl Stage {
    pub(super) fn new(window: &RenderState) -> Self {
        let gpu = Gpu::adopt(&window.adapter, &window.device, &window.queue);
        let (renderer, evaluator) = (Renderer::new(&gpu.context), Evaluator::new());
        Self { window: window.clone(), gpu, renderer, screen: None, figure: None, palettes: None, evaluator }
    }

    pub(super) fn draw(&mut self, show: &mut Show, viewpoint: &Viewpoint, cost: &mut Cost) -> Result<TextureId> {
        let (model, puppet) = (show.document.model.clone(), show.cast.puppet());
        let instances = self.instances(show)?;
        let bones = self.bones(show, &instances, viewpoint)?;
        let screen = self.screen_of(viewpoint.size)?;
        let screen = self.screen.insert(screen);
        let figure = match self.figure.take().filter(|(uploaded, _)| Arc::ptr_eq(uploaded, &model)) {
            Some((_, figure)) => figure,
            None => picture::figure(&self.renderer, &model)?,
        };
        let (_, figure) = self.figure.insert((model, figure));
        self.palettes.take_if(|(owner, _)| *owner != puppet);
        let (_, palettes) = self.palettes.get_or_insert_with(|| (puppet, Palettes::new(&self.gpu.context)));

        let started = Instant::now();
        palettes.upload(&mut show.cast.crowd)?;
        (cost.evaluated, cost.drawn) = (started.elapsed(), instances.len());

        let to_world = show.to_world();
        let spread = show.stand.spot(instances.len() - 1).length().min(SHADOW_REACH) * Vec3::new(1.0, 0.0, 1.0);
        let Bounds { min, max } = show.bounds.transformed(&to_world);
        let winding = Winding::of(show.cast.crowd.palettes(puppet)?);
        let casters = (0..instances.len()).take_while(|&it| show.stand.spot(it).length() < SHADOW_REACH).count();
        let scene = Scene {
            camera: viewpoint.camera,
            shadowed: Scene::with_shadow(Bounds { min: min - spread, max: max + spread }),
            visibility: 16.0 * viewpoint.reach.max(2.0),
            grid: Some(show.stand.square() * show.stand.scale),
            troupe: Some(Troupe { figure, palettes, instances: &instances, casters, winding }),
            bones: &bones,
        };
        let mut encoder = self.window.device.create_command_encoder(&Default::default());
        self.renderer.draw(&mut encoder, &scene, &screen.canvas)?;
        let (picture, copy) = (screen.canvas.picture.texture(), &screen.copy);
        encoder.copy_texture_to_texture(picture.as_image_copy(), copy.as_image_copy(), copy.size());
        self.window.queue.submit([encoder.finish()]);
        self.gpu.check().map(|()| screen.id)
    }

    /// As many of the crowd as can be drawn, nearest first. The copies keep their places behind the character.
    fn instances(&self, show: &Show) -> Result<Vec<Instance>> {
        let affordable = match triangles(&show.document.model) {
            0 => JOINT_BUDGET / show.joints.len().max(1),
            triangles => self.gpu.allowance(TRIANGLE_BUDGET) / triangles,
        };
        let (members, to_world) = (show.cast.members.iter().take(affordable.max(1)), show.to_world());
        let place = |(number, &id)| {
            let moved = JointMatrix::from_mat4(Mat4::from_translation(show.stand.spot(number)));
            Ok(Instance::plain(show.cast.crowd.place(id)?.index as u32, moved * to_world))
        };
        members.enumerate().map(place).collect()
    }

    /// The character's if they are asked for, and everyone's if there is nothing else to see.
    fn bones(&mut self, show: &Show, instances: &[Instance], viewpoint: &Viewpoint) -> Result<Vec<Bone>> {
        let (model, own) = (&show.document.model, || show.linkage.bones(&show.joints, &show.to_world()));
        if triangles(model) > 0 {
            return Ok(if viewpoint.has_skeleton { own() } else { Vec::new() });
        }
        let mut bones = own();
        for (&id, instance) in show.cast.members.iter().zip(instances).skip(1) {
            let pose = self.evaluator.pose(&show.cast.crowd[id], show.player.actor.output)?;
            bones.extend(show.linkage.bones(&model.skeleton().model_matrices(pose), &instance.to_world));
        }
        Ok(bones)
    }

    /// The last screen if it is of this size, or else a new one.
    fn screen_of(&mut self, size: Size) -> Result<Screen> {
        let (device, mut textures) = (&self.window.device, self.window.renderer.write());
        match self.screen.take() {
            Some(screen) if screen.canvas.size == size => return Ok(screen),
            Some(screen) => textures.free_texture(&screen.id),
            None => {}
        }
        let canvas = Canvas::new(&self.gpu.context, size)?;
        let picture = canvas.picture.texture();
        let copy = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("viewport"),
            size: picture.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: picture.format().remove_srgb_suffix(),
            usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let view = copy.create_view(&Default::default());
        Ok(Screen { id: textures.register_native_texture(device, &view, wgpu::FilterMode::Linear), canvas, copy })
    }
}
