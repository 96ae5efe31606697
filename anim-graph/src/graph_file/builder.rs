//! From a file's nodes to a graph's controllers: their names, their order and their settings.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anim_core::{ClipSet, Model};

use super::rig::Rig;
use super::source::{Name, Result, Source};
use super::syntax::{self, Input, Node, Setting};
use super::{GraphFile, named};
use crate::{
    AnyHandle, Controller, Duplicate, Graph, Handle, Port, SkinController, Trigger, Unwired, Value, WiringError,
};

pub(super) struct Builder<'a> {
    pub(super) source: Source<'a>,
    pub(super) rig: Rig<'a>,
    pub(super) graph: Graph,
    /// Made when the first fade needs it.
    pub(super) clip_set: Option<Arc<ClipSet>>,
    previous: Option<&'a GraphFile>,
    declared: BTreeMap<String, Input>,
    built: BTreeMap<String, AnyHandle>,
    /// How often each name has been asked for.
    claims: BTreeMap<String, usize>,
    /// The names of the nodes that are waiting for their inputs, outermost first.
    above: Vec<String>,
}

/// A node that is being built.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) place: Input,
    pub(super) name: &'a str,
    /// What the nodes written within it are named after. It skips nodes with no name of their own, so that putting a
    /// new one around the others renames nothing.
    pub(super) scope: &'a str,
}

pub(super) fn build(text: &str, model: &Model, previous: Option<&GraphFile>) -> Result<GraphFile> {
    let source = Source::new(text);
    let whole = source.whole::<syntax::File>();
    if text.len() > GraphFile::SIZE_LIMIT {
        return Err(source.error(whole, format!("a graph file can have at most {} MiB", GraphFile::SIZE_LIMIT >> 20)));
    }
    let file = source.read(whole)?;
    let nodes = source.entries("node", &file.nodes)?;
    let mut builder = Builder {
        source,
        rig: Rig::new(source, model, &file)?,
        graph: previous.map_or_else(Graph::new, |previous| previous.graph.successor()),
        clip_set: None,
        previous,
        claims: nodes.iter().map(|(name, _)| (name.clone(), 1)).collect(),
        declared: nodes.iter().cloned().collect(),
        built: BTreeMap::new(),
        above: Vec::new(),
    };
    builder.add_parameters(&file)?;
    nodes.iter().try_for_each(|(name, place)| builder.declared_node(name, *place).map(drop))?;
    builder.add_output(&file)?;
    builder.rewind_clocks();
    let Builder { mut graph, rig, built, .. } = builder;
    graph.conclude(built.values().copied());
    Ok(GraphFile { graph, handles: built, clips: rig.clips, sockets: rig.sockets })
}

impl Builder<'_> {
    fn add_parameters(&mut self, file: &syntax::File) -> Result<()> {
        for (name, place) in self.source.entries("parameter", &file.parameters)? {
            let value = match self.source.read(place)? {
                syntax::Parameter::Float(value) => Value::Float(value.0),
                syntax::Parameter::Bool(value) => Value::Bool(value),
                syntax::Parameter::Integer(value) => Value::Integer(value),
                syntax::Parameter::Trigger => Value::Trigger(Trigger::Clear),
            };
            self.source.check(place, self.graph.direction_mut().parameters.add(&name, value))?;
        }
        Ok(())
    }

    fn add_output(&mut self, file: &syntax::File) -> Result<()> {
        let (source, place) = (self.source, file.output);
        let output = self.input("output", place)?;
        for skin in self.rig.model.skins() {
            let name = self.claim("skin".into());
            self.add(Site { place, name: &name, scope: "" }, SkinController::new(output, skin))?;
        }
        if self.rig.model.skins().is_empty() {
            source.check(place, self.graph.mark_output(output))?;
        }
        let Some(place) = file.root_motion else { return Ok(()) };
        let mover = match source.as_name(place) {
            Some(name) => self.named_node(name)?,
            None if source.read(place)? => output,
            None => return Ok(()),
        };
        if !self.leads_to(mover, output) {
            return Err(
                source.error(place, "this node is not beneath the output, so it would never move the character")
            );
        }
        source.check(place, self.graph.track_root_motion(mover))
    }

    fn leads_to(&self, node: AnyHandle, output: AnyHandle) -> bool {
        let (mut seen, mut pending) = (HashSet::from([output]), vec![output]);
        while let Some(handle) = pending.pop() {
            pending.extend(self.graph.inputs(handle).into_iter().flatten().filter(|&input| seen.insert(input)));
        }
        seen.contains(&node)
    }

    /// A blend's `rate` may have reversed a clock since it was made.
    fn rewind_clocks(&mut self) {
        for &handle in self.built.values() {
            let clocked = self.graph.controller_mut(handle).into_iter().filter(|it| it.clock().is_some());
            clocked.for_each(|controller| controller.restart());
        }
    }

    /// The node that is written at `place`, or named there.
    pub(super) fn input(&mut self, scope: &str, place: Input) -> Result<AnyHandle> {
        if let Some(name) = self.source.as_name(place) {
            return self.named_node(name);
        }
        let node = self.source.read(place)?;
        let label = match node {
            Node::Clip(clip) | Node::Play { clip, .. } => self.source.read(clip)?,
            _ => self.source.text(place).chars().take_while(char::is_ascii_alphabetic).collect(),
        };
        let name = self.claim(format!("{scope}/{label}"));
        self.descend(Site { place, name: &name, scope }, node)
    }

    pub(super) fn inputs(&mut self, scope: &str, places: impl IntoIterator<Item = Input>) -> Result<Vec<AnyHandle>> {
        places.into_iter().map(|place| self.input(scope, place)).collect()
    }

    fn named_node(&mut self, reference: Name) -> Result<AnyHandle> {
        let name = self.source.read(reference)?;
        let Some(&place) = self.declared.get(&name) else {
            let error = named("node", &name, &self.declared).err().map(|it| it.to_string()).unwrap_or_default();
            let advice = self.rig.clip(reference).map(|_| format!("; to play the clip, write `Clip({name:?})`"));
            return Err(self.source.error(reference, error + &advice.unwrap_or_default()));
        };
        match self.above.iter().position(|above| *above == name) {
            Some(first) => {
                let circle = self.above[first..].join(" → ");
                Err(self.source.error(reference, format!("a node cannot be beneath itself: {circle} → {name}")))
            }
            None => self.declared_node(&name, place),
        }
    }

    fn declared_node(&mut self, name: &str, place: Input) -> Result<AnyHandle> {
        if let Some(&handle) = self.built.get(name) {
            return Ok(handle);
        }
        let node =
            if self.source.as_name(place).is_some() { Node::Reference(place) } else { self.source.read(place)? };
        self.descend(Site { place, name, scope: name }, node)
    }

    fn descend(&mut self, site: Site<'_>, node: Node) -> Result<AnyHandle> {
        if self.above.len() == Graph::DEPTH_LIMIT {
            return Err(self.source.error(site.place, WiringError::TooDeep));
        }
        self.above.push(site.name.into());
        let handle = self.node(site, node);
        self.above.pop();
        handle
    }

    /// `wanted`, with a number if that name is taken.
    fn claim(&mut self, wanted: String) -> String {
        loop {
            let count = self.claims.entry(wanted.clone()).or_default();
            *count += 1;
            if *count == 1 {
                return wanted;
            }
            let numbered = format!("{wanted} {count}");
            if self.claims.insert(numbered.clone(), 1).is_none() {
                return numbered;
            }
        }
    }

    pub(super) fn add<C: Controller + Duplicate>(&mut self, site: Site<'_>, unwired: Unwired<C>) -> Result<Handle<C>> {
        if self.built.len() == GraphFile::COUNT_LIMIT {
            return Err(self.source.too_many(site.place, "node"));
        }
        let mut handle = self.source.check(site.place, self.graph.add(unwired))?;
        let namesake = self.previous.and_then(|previous| previous.handles.get(site.name));
        if let Some(namesake) = namesake.and_then(|&namesake| self.graph.downcast(namesake).ok()) {
            self.graph.take_place(handle, namesake);
            handle = namesake;
        }
        self.source.check(site.place, self.graph.set_name(handle, site.name))?;
        self.built.insert(site.name.into(), handle.any());
        Ok(handle)
    }

    /// Sets or binds a controller's settings, and has it start as they say: at its end, or at its choice.
    pub(super) fn configure(
        &mut self,
        handle: impl Into<AnyHandle>,
        settings: &[(Port, Setting)],
    ) -> Result<AnyHandle> {
        let (source, handle) = (self.source, handle.into());
        for (port, place) in settings.iter().filter_map(|&(port, setting)| Some((port, setting?))) {
            let outcome = match source.as_name(place) {
                Some(name) => self.graph.bind_named(&source.read(name)?, handle, port),
                // A parameter's rate is clamped, since nothing can refuse it in play. One that is written is checked.
                None if port == Port::Rate => self.graph.set_rate(handle, source.read(place)?.0),
                None => self.graph.set_port(handle, port, source.read(place)?.0.into()).map(drop),
            };
            source.check(place, outcome.and_then(|()| self.graph.controller_mut(handle)))?.restart();
        }
        Ok(handle)
    }
}
