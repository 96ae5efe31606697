//! Skins and morphs, and the mesh behind them.

use anim_core::{Influence, JointMatrix, RawCurve};
use glam::{DMat4, Vec3};

use super::geometry;
use super::source::matrix;
use super::xml::Element;
use crate::assembly::{Points, Shape, Weights};
use crate::error::Result;

/// What an instance shows: a geometry, which a morph may change, and a skin may then move.
#[derive(Clone, Copy)]
pub(super) struct Chain<'a> {
    pub(super) skin: Option<Element<'a>>,
    pub(super) morph: Option<Element<'a>>,
    pub(super) geometry: Element<'a>,
}

impl<'a> Chain<'a> {
    /// `head` is a `<geometry>` or a `<controller>`.
    pub(super) fn read(head: Element<'a>) -> Result<Self> {
        let behind = |own: Option<Element<'a>>, otherwise| {
            own.map_or(Ok(otherwise), |own| own.follow("source", &["geometry", "controller"]))
        };
        let skin = head.child("skin");
        let skinned = behind(skin, head)?;
        let morph = skinned.child("morph");
        let geometry = behind(morph, skinned)?;
        if geometry.tag() != "geometry" {
            return head.fail("a controller must be a morph of a geometry, or a skin of either");
        }
        Ok(Self { skin, morph, geometry })
    }

    /// `mesh` is that of its geometry.
    pub(super) fn points(self, mesh: Element<'a>) -> Result<Points> {
        let positions = geometry::positions(mesh)?;
        Ok(Points {
            shapes: self.morph.map_or(Ok(Vec::new()), |morph| shapes(morph, &positions))?,
            weights: self.skin.map(|skin| weights(skin, positions.len())).transpose()?,
            positions,
            ..Points::default()
        })
    }
}

/// The `<geometry>` of each target of a `<morph>`.
fn targets(morph: Element<'_>) -> Result<Vec<Element<'_>>> {
    let input = morph.required("targets")?.required_input("MORPH_TARGET")?;
    input.names()?.iter().map(|id| input.resolve(id, &["geometry"])).collect()
}

/// The `<source>` that holds the weights of a `<morph>`, and a curve for each.
pub(super) fn morph_curves(morph: Element<'_>) -> Result<(Element<'_>, Vec<RawCurve>)> {
    let input = morph.required("targets")?.required_input("MORPH_WEIGHT")?;
    let (targets, weights) = (targets(morph)?, input.table()?);
    if weights.values.len() != targets.len() {
        return input.fail(format_args!("there are {} weights for {} targets", weights.values.len(), targets.len()));
    }
    let curve = |(target, &rest): (&Element<'_>, &f64)| {
        target.reserve(1, size_of::<RawCurve>())?;
        Ok(RawCurve { name: target.label().into(), rest: rest as f32 })
    };
    Ok((input.source()?, targets.iter().zip(&weights.values).map(curve).collect::<Result<_>>()?))
}

fn shapes(morph: Element<'_>, base: &[Vec3]) -> Result<Vec<Shape>> {
    let method = morph.attribute("method").unwrap_or("NORMALIZED");
    let share_of_base = morph.keyword(method, &[("NORMALIZED", 1.0), ("RELATIVE", 0.0)])?;
    let shape = |target: Element<'_>| {
        let positions = geometry::positions(target.required("mesh")?)?;
        if positions.len() != base.len() {
            return target.fail(format_args!(
                "it has {} positions, but morphs a mesh of {}",
                positions.len(),
                base.len()
            ));
        }
        let offsets = positions.into_iter().zip(base).map(|(position, &base)| position - base * share_of_base);
        Ok((0..).zip(offsets).filter(|&(_, offset)| offset != Vec3::ZERO).collect())
    };
    targets(morph)?.into_iter().map(shape).collect()
}

/// What a `<skin>` says of its joints.
pub(super) struct Joints {
    /// Each with its inverse bind matrix, which includes the bind shape.
    pub(super) slots: Vec<(String, JointMatrix)>,
    /// Where the mesh was when it was bound.
    pub(super) bind_shape: DMat4,
    /// Whether the names are `id`s, and not `sid`s.
    pub(super) are_ids: bool,
}

pub(super) fn joints(skin: Element<'_>) -> Result<Joints> {
    let bind_shape = skin.child("bind_shape_matrix").map(|element| element.finite_floats(16)).transpose()?;
    let bind_shape = bind_shape.map_or(DMat4::IDENTITY, |numbers| matrix(&numbers));
    let list = skin.required("joints")?;
    let input = list.required_input("JOINT")?;
    let (names, matrices) = (input.names()?, list.required_input("INV_BIND_MATRIX")?.table()?);
    if matrices.values.len() != 16 * names.len() {
        let numbers = matrices.values.len();
        return list.fail(format_args!("there are {} joints, but {numbers} numbers for their matrices", names.len()));
    }
    list.reserve(names.len(), size_of::<(String, JointMatrix)>())?;
    let inverse_bind = |numbers| JointMatrix::from_mat4((matrix(numbers) * bind_shape).as_mat4());
    let slots = names.into_iter().zip(matrices.values.chunks_exact(16).map(inverse_bind)).collect();
    Ok(Joints { slots, bind_shape, are_ids: input.source()?.child("IDREF_array").is_some() })
}

fn weights(skin: Element<'_>, points: usize) -> Result<Weights> {
    let joints = skin.required("joints")?.required_input("JOINT")?.names()?.len();
    let list = skin.required("vertex_weights")?;
    let offset = |input: Element<'_>| -> Result<usize> { Ok(input.number::<u16>("offset")?.unwrap_or(0).into()) };
    let stride = list.children("input").try_fold(1, |stride, input| offset(input).map(|own| stride.max(own + 1)))?;
    let weight_input = list.required_input("WEIGHT")?;
    let (joint_offset, weight_offset) = (offset(list.required_input("JOINT")?)?, offset(weight_input)?);
    let table = weight_input.table()?;

    let counts = list.child("vcount").map_or(Ok(Vec::new()), Element::integers::<u32>)?;
    let indices = list.child("v").map_or(Ok(Vec::new()), Element::integers::<i32>)?;
    let needed = counts.iter().copied().map(u64::from).sum::<u64>().saturating_mul(stride as u64);
    if counts.len() != points {
        return list.fail(format_args!("there are weights for {} vertices, but the mesh has {points}", counts.len()));
    } else if needed != indices.len() as u64 {
        return list.fail(format_args!("<vcount> needs {needed} indices, but <v> has {}", indices.len()));
    }
    let influence = |indices: &[i32]| {
        let (joint, weight) = (indices[joint_offset], indices[weight_offset]);
        let slot = match joint {
            // The bind shape itself.
            -1 => joints as u32,
            _ if (joint as usize) < joints => joint as u32,
            _ => return list.fail(format_args!("a vertex follows joint {joint}, but there are {joints}")),
        };
        match table.values.get(weight as usize) {
            Some(&weight) => Ok(Influence { slot, weight: weight as f32 }),
            None => {
                list.fail(format_args!("a vertex has weight number {weight}, but there are {}", table.values.len()))
            }
        }
    };
    let mut influences = indices.chunks_exact(stride).map(influence).collect::<Result<Vec<_>>>()?.into_iter();
    let mut weights = Weights::new(joints);
    counts.iter().for_each(|&count| weights.push(influences.by_ref().take(count as usize)));
    Ok(weights)
}
