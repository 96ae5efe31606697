use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::sync::Arc;

use anim_core::find_name;

use super::{Parameter, ParameterId, ParameterType, Port, Trigger, Value};
use crate::clock::RATE_LIMIT;
use crate::controllers::share;
use crate::{AnyHandle, Graph, GraphError, ParameterError};

/// A graph's parameters. Clones share all but the values.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(try_from = "Saved", into = "Saved"))]
pub(crate) struct Parameters {
    table: Arc<Table>,
    values: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
struct Table {
    entries: Vec<Entry>,
    by_id: Vec<(ParameterId, usize)>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Entry {
    name: String,
    bindings: Vec<(AnyHandle, Port)>,
}

impl Parameters {
    pub(crate) fn add(&mut self, name: &str, value: Value) -> Result<(), ParameterError> {
        let id = ParameterId::of(name);
        let place = self.search(id).err().ok_or_else(|| ParameterError::Repeated { name: name.into() })?;
        check_finite(name, value)?;
        let table = Arc::make_mut(&mut self.table);
        table.by_id.insert(place, (id, table.entries.len()));
        table.entries.push(Entry { name: name.into(), bindings: Vec::new() });
        self.values.push(value);
        Ok(())
    }

    #[inline]
    fn search(&self, id: ParameterId) -> Result<usize, usize> {
        self.table.by_id.binary_search_by_key(&id, |&(id, _)| id).map(|place| self.table.by_id[place].1)
    }

    #[inline]
    pub(crate) fn get(&self, id: ParameterId) -> Option<Value> {
        self.search(id).ok().map(|index| self.values[index])
    }

    pub(crate) fn named(&self, name: &str) -> Result<Value, ParameterError> {
        let suggesting = || find_name("parameter", name, self.iter().map(|(name, _)| name));
        Ok(self.values[self.search(ParameterId::of(name)).or_else(|_| suggesting())?])
    }

    fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Value)> + Clone {
        self.table.entries.iter().map(|entry| entry.name.as_str()).zip(self.values.iter().copied())
    }

    pub(crate) fn clear_trigger(&mut self, id: ParameterId) {
        self.search(id).into_iter().for_each(|index| self.values[index] = Trigger::Clear.into());
    }

    pub(crate) fn restore(&mut self, source: &Self) {
        share(&mut self.table, &source.table);
        self.values.clone_from(&source.values);
    }

    pub(crate) fn hash_state(&self, graph: &Graph, hasher: &mut impl Hasher) {
        for (Entry { name, bindings }, value) in self.table.entries.iter().zip(&self.values) {
            (name, value.kind(), value.number().to_bits()).hash(hasher);
            bindings.iter().for_each(|(handle, port)| (graph.serial(*handle), port).hash(hasher));
        }
    }

    pub(crate) fn heap_bytes(&self) -> usize {
        self.values.capacity() * size_of::<Value>()
    }
}

fn check_finite(name: &str, value: Value) -> Result<(), ParameterError> {
    if value.number().is_finite() { Ok(()) } else { Err(ParameterError::NotFinite { name: name.into() }) }
}

impl Graph {
    /// Adds a parameter with its first value: an `f32`, a `bool`, an `i32` or a [`Trigger`].
    pub fn add_parameter<T: ParameterType>(&mut self, name: &str, value: T) -> Result<Parameter<T>, GraphError> {
        self.direction_mut().parameters.add(name, value.into())?;
        Ok(Parameter(ParameterId::of(name), PhantomData))
    }

    /// The parameter with this name, which must be of this type.
    pub fn parameter<T: ParameterType>(&self, name: &str) -> Result<Parameter<T>, GraphError> {
        let found = self.parameter_table().named(name)?;
        let wrong = || ParameterError::WrongType { name: name.into(), found: found.kind(), expected: T::KIND };
        Ok(T::from_value(found).map(|_| Parameter(ParameterId::of(name), PhantomData)).ok_or_else(wrong)?)
    }

    /// Each parameter's name and value, in the order that they were added.
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = (&str, Value)> {
        self.parameter_table().iter()
    }

    /// A parameter's value.
    #[inline]
    pub fn value<T: ParameterType>(&self, parameter: Parameter<T>) -> Result<T, GraphError> {
        Ok(self.parameter_table().get(parameter.0).and_then(T::from_value).ok_or(ParameterError::Foreign)?)
    }

    /// Sets a parameter, and whatever is [bound](Self::bind) to it. State machines see it when time next advances.
    #[inline]
    pub fn set<T: ParameterType>(&mut self, parameter: Parameter<T>, value: T) -> Result<(), GraphError> {
        self.assign(parameter.0, value.into())
    }

    /// Sets a trigger.
    pub fn fire(&mut self, trigger: Parameter<Trigger>) -> Result<(), GraphError> {
        self.set(trigger, Trigger::Set)
    }

    /// [`set`](Self::set), for a caller that learns names and types as it runs.
    pub fn set_named(&mut self, name: &str, value: impl Into<Value>) -> Result<(), GraphError> {
        self.parameter_table().named(name)?;
        self.assign(ParameterId::of(name), value.into())
    }

    /// Has a parameter set one of a controller's settings, now and whenever it changes, in place of any that did.
    pub fn bind<T: ParameterType>(
        &mut self,
        parameter: Parameter<T>,
        handle: impl Into<AnyHandle>,
        port: Port,
    ) -> Result<(), GraphError> {
        self.bind_value(parameter.0, self.value(parameter)?.into(), handle.into(), port)
    }

    /// [`bind`](Self::bind), for a caller that learns names and types as it runs.
    pub fn bind_named(&mut self, name: &str, handle: impl Into<AnyHandle>, port: Port) -> Result<(), GraphError> {
        self.bind_value(ParameterId::of(name), self.parameter_table().named(name)?, handle.into(), port)
    }

    fn bind_value(&mut self, id: ParameterId, value: Value, handle: AnyHandle, port: Port) -> Result<(), GraphError> {
        if matches!(value, Value::Trigger(_)) {
            return Err(ParameterError::BoundTrigger.into());
        }
        if !self.set_port(handle, port, value)? {
            return Err(ParameterError::NoPort { controller: self.describe(handle.key), port }.into());
        }
        self.unbind(handle, port);
        let parameters = &mut self.direction_mut().parameters;
        let index = parameters.search(id).or(Err(ParameterError::Foreign))?;
        Arc::make_mut(&mut parameters.table).entries[index].bindings.push((handle, port));
        Ok(())
    }

    /// Undoes [`bind`](Self::bind). The setting stays as it is.
    pub fn unbind(&mut self, handle: impl Into<AnyHandle>, port: Port) {
        let handle = handle.into();
        self.rebind(handle, |bound| Some(bound).filter(|&bound| bound != port));
    }

    /// The name of each parameter that is bound to a controller, with the setting that it sets.
    pub fn bindings<H: Into<AnyHandle>>(&self, handle: H) -> impl Iterator<Item = (&str, Port)> + use<'_, H> {
        let (handle, entries) = (handle.into(), &self.parameter_table().table.entries);
        entries.iter().flat_map(move |entry| {
            entry.bindings.iter().filter(move |(bound, _)| *bound == handle).map(|&(_, port)| (&*entry.name, port))
        })
    }

    /// Moves or drops the bindings of one controller.
    pub(crate) fn rebind(&mut self, handle: AnyHandle, change: impl Fn(Port) -> Option<Port>) {
        if self.bindings(handle).any(|(_, port)| change(port) != Some(port)) {
            for entry in &mut Arc::make_mut(&mut self.direction_mut().parameters.table).entries {
                entry
                    .bindings
                    .retain_mut(|(bound, port)| *bound != handle || change(*port).map(|new| *port = new).is_some());
            }
        }
    }

    fn assign(&mut self, id: ParameterId, value: Value) -> Result<(), GraphError> {
        let parameters = self.parameter_table();
        let index = parameters.search(id).or(Err(ParameterError::Foreign))?;
        let (Entry { name, bindings }, old) = (&parameters.table.entries[index], parameters.values[index]);
        if std::mem::discriminant(&old) != std::mem::discriminant(&value) {
            return Err(
                ParameterError::WrongType { name: name.clone(), found: old.kind(), expected: value.kind() }.into()
            );
        }
        check_finite(name, value)?;
        for binding in 0..if old == value { 0 } else { bindings.len() } {
            let (handle, port) = self.parameter_table().table.entries[index].bindings[binding];
            // Rewiring may since have left it with no such setting.
            _ = self.set_port(handle, port, value);
        }
        self.direction_mut().parameters.values[index] = value;
        Ok(())
    }

    pub(crate) fn set_port(&mut self, handle: AnyHandle, port: Port, value: Value) -> Result<bool, GraphError> {
        let number = value.number() as f32;
        match port {
            Port::Rate => self.set_rate(handle, number.clamp(-RATE_LIMIT, RATE_LIMIT)).map(|()| true),
            _ => Ok(self.controller_mut(handle)?.set_port(port, number)),
        }
    }
}

#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
struct Saved(Vec<(Entry, Value)>);

#[cfg(feature = "serde")]
impl From<Parameters> for Saved {
    fn from(Parameters { table, values }: Parameters) -> Self {
        Self(table.entries.iter().cloned().zip(values).collect())
    }
}

#[cfg(feature = "serde")]
impl TryFrom<Saved> for Parameters {
    type Error = ParameterError;

    fn try_from(Saved(saved): Saved) -> Result<Self, ParameterError> {
        let mut parameters = Self::default();
        saved.iter().try_for_each(|(entry, value)| parameters.add(&entry.name, *value))?;
        Arc::make_mut(&mut parameters.table).entries = saved.into_iter().map(|(entry, _)| entry).collect();
        Ok(parameters)
    }
}
