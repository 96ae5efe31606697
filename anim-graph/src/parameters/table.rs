use std::hash::{Hash, Hasher};
use std::sync::Arc;

use anim_core::find_name;

use super::{ParameterId, Port, Trigger, Value};
use crate::controllers::share;
use crate::{AnyHandle, Graph, ParameterError};

/// A graph's parameters. Clones share all but the values.
#[derive(Clone, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(try_from = "Saved", into = "Saved"))]
pub(crate) struct Parameters {
    pub(super) table: Arc<Table>,
    pub(super) values: Vec<Value>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pub(super) entries: Vec<Entry>,
    by_id: Vec<(ParameterId, usize)>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) bindings: Vec<(AnyHandle, Port)>,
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
    pub(super) fn search(&self, id: ParameterId) -> Result<usize, usize> {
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

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (&str, Value)> + Clone {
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

pub(super) fn check_finite(name: &str, value: Value) -> Result<(), ParameterError> {
    if value.number().is_finite() { Ok(()) } else { Err(ParameterError::NotFinite { name: name.into() }) }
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
