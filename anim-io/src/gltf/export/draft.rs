//! A GLB while it is being written.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};

use crate::gltf::container;
use crate::gltf::schema::{ComponentType, ElementType};
use crate::{Encoded, SaveCause};

/// What an accessor is for, which decides its view's `target`.
#[derive(Clone, Copy)]
pub(super) enum Usage {
    Vertices,
    Indices,
    Other,
}

/// A type that an accessor can store.
pub(super) trait Component: Copy {
    const TYPE: ComponentType;

    fn append_to(self, bytes: &mut Vec<u8>);
}

macro_rules! components {
    ($($stored:ty => $variant:ident),*) => {$(
        impl Component for $stored {
            const TYPE: ComponentType = ComponentType::$variant;

            fn append_to(self, bytes: &mut Vec<u8>) {
                bytes.extend(self.to_le_bytes());
            }
        }
    )*};
}
components!(u8 => U8, u16 => U16, u32 => U32, f32 => F32);

#[derive(Default)]
pub(super) struct Draft {
    /// The document, apart from its lists.
    pub(super) root: Value,
    /// None is empty, which glTF forbids.
    lists: BTreeMap<&'static str, Vec<Value>>,
    shared: HashMap<(&'static str, String), usize>,
    extensions: BTreeSet<&'static str>,
    binary: Vec<u8>,
    warnings: Vec<String>,
}

impl Draft {
    /// Returns the entry's index.
    pub(super) fn push(&mut self, list: &'static str, entry: Value) -> usize {
        let list = self.lists.entry(list).or_default();
        list.push(entry);
        list.len() - 1
    }

    /// [`push`](Self::push), unless an equal entry was shared before.
    pub(super) fn share(&mut self, list: &'static str, entry: Value) -> usize {
        let key = (list, entry.to_string());
        let index = self.shared.get(&key).copied().unwrap_or_else(|| self.push(list, entry));
        *self.shared.entry(key).or_insert(index)
    }

    pub(super) fn entry(&mut self, list: &'static str, index: usize) -> &mut Value {
        &mut self.lists.entry(list).or_default()[index]
    }

    /// Returns `name`, which the file now says that it uses.
    pub(super) fn extension(&mut self, name: &'static str) -> &'static str {
        self.extensions.insert(name);
        name
    }

    pub(super) fn warn(&mut self, warning: impl Into<String>) {
        self.warnings.push(warning.into());
    }

    /// A buffer view of `components`, of which there must be some.
    pub(super) fn view<T: Component>(&mut self, usage: Usage, components: &[T]) -> usize {
        let offset = self.binary.len();
        components.iter().for_each(|component| component.append_to(&mut self.binary));
        let mut view = json!({"buffer": 0, "byteOffset": offset, "byteLength": self.binary.len() - offset});
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        match usage {
            Usage::Vertices => view["target"] = 34962.into(),
            Usage::Indices => view["target"] = 34963.into(),
            Usage::Other => {}
        }
        self.push("bufferViews", view)
    }

    pub(super) fn accessor<T: Component>(&mut self, usage: Usage, kind: ElementType, components: &[T]) -> usize {
        let (columns, rows) = kind.columns_and_rows();
        let accessor = self.zeros::<T>(kind, components.len() / (columns * rows));
        self.entry("accessors", accessor)["bufferView"] = self.view(usage, components).into();
        accessor
    }

    /// An accessor with no buffer view.
    pub(super) fn zeros<T: Component>(&mut self, kind: ElementType, count: usize) -> usize {
        self.push("accessors", json!({"componentType": T::TYPE as u32, "type": kind.name(), "count": count}))
    }

    /// States the range of an accessor's `elements`, as those of positions and key times must.
    pub(super) fn bound<const N: usize>(&mut self, accessor: usize, elements: &[[f32; N]]) {
        let extreme = |pick: fn(f32, f32) -> f32| -> Value {
            (0..N).map(|axis| elements.iter().map(|element| element[axis]).reduce(pick)).collect()
        };
        let accessor = self.entry("accessors", accessor);
        (accessor["min"], accessor["max"]) = (extreme(f32::min), extreme(f32::max));
    }

    pub(super) fn finish(self) -> Result<Encoded, SaveCause> {
        let Self { mut root, lists, extensions, binary, warnings, .. } = self;
        root["asset"] = json!({"version": "2.0", "generator": concat!("anim ", env!("CARGO_PKG_VERSION"))});
        lists.into_iter().for_each(|(name, list)| root[name] = list.into());
        if !extensions.is_empty() {
            root["extensionsUsed"] = extensions.into_iter().collect();
        }
        if !binary.is_empty() {
            root["buffers"] = json!([{"byteLength": binary.len()}]);
        }
        let bytes = container::wrap(root.to_string(), &binary);
        let bytes = bytes.ok_or_else(|| SaveCause::Unsupported("a GLB holds less than 4 GiB".into()))?;
        Ok(Encoded { bytes, warnings })
    }
}

/// Adds `item` to a list that may not exist yet.
pub(super) fn append(list: &mut Value, item: impl Into<Value>) {
    match list {
        Value::Array(items) => items.push(item.into()),
        _ => *list = vec![item.into()].into(),
    }
}

/// An object with this name, unless it is empty.
pub(super) fn named(name: &str) -> Value {
    if name.is_empty() { json!({}) } else { json!({"name": name}) }
}
