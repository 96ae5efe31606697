//! Setting a graph's parameters, and binding them to its controllers.

use std::marker::PhantomData;
use std::sync::Arc;

use super::table::{Entry, check_finite};
use super::{Parameter, ParameterId, ParameterType, Port, Trigger, Value};
use crate::clock::RATE_LIMIT;
use crate::{AnyHandle, Graph, GraphError, ParameterError};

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

    #[cfg(feature = "graph-files")]
    pub(crate) fn bind_named(
        &mut self,
        name: &str,
        handle: impl Into<AnyHandle>,
        port: Port,
    ) -> Result<(), GraphError> {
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
