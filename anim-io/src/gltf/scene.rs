//! Chooses the nodes, meshes and skins that make the model.

use super::schema::{Document, Index, Listed, Mesh, Node, Skin};
use crate::error::{Locate, Result, invalid};

/// The default scene. Its lists are in the file's order, and every index in them exists.
pub(super) struct Scene {
    /// The skeleton's nodes, each with its parent.
    pub(super) nodes: Vec<(Index<Node>, Option<Index<Node>>)>,
    pub(super) meshes: Vec<(Index<Node>, Index<Mesh>)>,
    pub(super) skins: Vec<Index<Skin>>,
}

impl Scene {
    pub(super) fn select(document: &Document) -> Result<Self> {
        let parents = parents(&document.nodes)?;
        check_cycles(&document.nodes, &parents)?;
        let is_shown = shown_nodes(document)?;

        let mut meshes = Vec::new();
        let has_no_mesh = document.nodes.iter().all(|node| node.mesh.is_none());
        let mut is_skin_used = vec![has_no_mesh; document.skins.len()];
        for (index, node) in Index::all(&document.nodes).filter(|(index, _)| is_shown[index.get()]) {
            let Some(mesh) = node.mesh else { continue };
            mesh.find(&document.meshes).at("mesh").at(index)?;
            meshes.push((index, mesh));
            if let Some(skin) = node.skin {
                skin.find(&document.skins).at("skin").at(index)?;
                is_skin_used[skin.get()] = true;
            }
        }

        let mut needed: Vec<_> = marked(&document.nodes, &is_shown).collect();
        let skins: Vec<_> = marked(&document.skins, &is_skin_used).collect();
        for &skin in &skins {
            let joints = &document.skins[skin.get()].joints;
            check_nodes(&document.nodes, joints, "joints").at(skin)?;
            needed.extend(joints);
        }
        let is_kept = reachable(&document.nodes, needed, |node| parents[node.get()].as_slice());
        let nodes = marked(&document.nodes, &is_kept).map(|node| (node, parents[node.get()])).collect();
        Ok(Self { nodes, meshes, skins })
    }
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<Index<Node>>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in Index::all(nodes) {
        check_nodes(nodes, &node.children, "children").at(index)?;
        for child in &node.children {
            if let Some(other) = parents[child.get()].replace(index) {
                return Err(invalid(format!("{child} is already a child of {other}, and a node has one parent")))
                    .at("children")
                    .at(index);
            }
        }
    }
    Ok(parents)
}

fn check_cycles(nodes: &[Node], parents: &[Option<Index<Node>>]) -> Result<()> {
    let all = || Index::all(nodes).map(|(index, _)| index);
    let has_root = descendants(nodes, all().filter(|node| parents[node.get()].is_none()).collect());
    let rootless = all().find(|node| !has_root[node.get()]);
    // That node may only hang from the cycle, but enough steps upwards must end on it.
    match std::iter::successors(rootless, |node| parents[node.get()]).nth(nodes.len()) {
        Some(node) => Err(invalid("the node is its own ancestor: the hierarchy has a cycle")).at(node),
        None => Ok(()),
    }
}

fn shown_nodes(document: &Document) -> Result<Vec<bool>> {
    // A file of clips alone often has nothing to show, and so an empty scene.
    let is_unstaged = document.meshes.is_empty() && document.scenes.iter().all(|scene| scene.nodes.is_empty());
    if document.scenes.is_empty() || is_unstaged {
        return Ok(vec![true; document.nodes.len()]);
    }
    let index = document.scene.unwrap_or(Index::FIRST);
    let roots = &index.find(&document.scenes).at("scene")?.nodes;
    check_nodes(&document.nodes, roots, "nodes").at(index)?;
    Ok(descendants(&document.nodes, roots.clone()))
}

fn check_nodes(nodes: &[Node], references: &[Index<Node>], field: &str) -> Result<()> {
    let check =
        |(position, node): (_, &Index<Node>)| node.find(nodes).map(drop).at(format_args!("{field}[{position}]"));
    references.iter().enumerate().try_for_each(check)
}

fn descendants(nodes: &[Node], roots: Vec<Index<Node>>) -> Vec<bool> {
    reachable(nodes, roots, |node| &nodes[node.get()].children)
}

/// Marks `pending` and all that `next` leads to, without recursion: a hierarchy can be deeper than the stack.
fn reachable<'a>(
    nodes: &[Node],
    mut pending: Vec<Index<Node>>,
    next: impl Fn(Index<Node>) -> &'a [Index<Node>],
) -> Vec<bool> {
    let mut is_reached = vec![false; nodes.len()];
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node.get()], true) {
            pending.extend(next(node));
        }
    }
    is_reached
}

fn marked<T: Listed>(list: &[T], marks: &[bool]) -> impl Iterator<Item = Index<T>> {
    Index::all(list).map(|(index, _)| index).filter(|index| marks[index.get()])
}
