//! The tables of numbers and names that everything else indexes.

use std::rc::Rc;

use glam::DMat4;

use super::xml::Element;
use crate::error::Result;

/// Rows of equal width.
pub(super) struct Table<T = f64> {
    pub(super) values: Vec<T>,
    /// At least 1.
    pub(super) width: usize,
}

impl<T> Table<T> {
    pub(super) fn len(&self) -> usize {
        self.values.len() / self.width
    }

    pub(super) fn row(&self, index: usize) -> Option<&[T]> {
        self.values.chunks_exact(self.width).nth(index)
    }
}

/// COLLADA writes a matrix row by row.
pub(super) fn matrix(numbers: &[f64]) -> DMat4 {
    DMat4::from_cols_slice(numbers).transpose()
}

impl<'a> Element<'a> {
    /// Whether this `<input>` has `semantic`.
    pub(super) fn means(self, semantic: &str) -> bool {
        self.attribute("semantic").is_some_and(|own| own.trim().eq_ignore_ascii_case(semantic))
    }

    pub(super) fn input(self, semantic: &str) -> Option<Self> {
        self.children("input").find(|input| input.means(semantic))
    }

    pub(super) fn required_input(self, semantic: &str) -> Result<Self> {
        self.input(semantic).map_or_else(|| self.fail(format_args!("there is no {semantic} input")), Ok)
    }

    /// The `<source>` of this `<input>`.
    pub(super) fn source(self) -> Result<Self> {
        self.follow("source", &["source"])
    }

    /// The numbers of this `<input>`.
    pub(super) fn table(self) -> Result<Rc<Table>> {
        let source = self.source()?;
        if let Some(table) = self.file.tables.borrow().get(&source.key()) {
            return Ok(table.clone());
        }
        let table = Rc::new(source.rows(&["float_array", "int_array"], Self::floats)?);
        self.file.tables.borrow_mut().insert(source.key(), table.clone());
        Ok(table)
    }

    /// The names of this `<input>`.
    pub(super) fn names(self) -> Result<Vec<String>> {
        let words = |array: Self| array.words("a name", |word| Some(word.to_owned()));
        Ok(self.source()?.rows(&["Name_array", "IDREF_array", "SIDREF_array"], words)?.values)
    }

    /// What the accessor of this `<source>` picks from its array, which has one of `tags`.
    fn rows<T: Clone>(self, tags: &[&'static str], parse: impl Fn(Self) -> Result<Vec<T>>) -> Result<Table<T>> {
        let accessor = self.path(&["technique_common", "accessor"]);
        let linked = accessor.and_then(|accessor| accessor.find(accessor.attribute("source")?, tags));
        let Some(array) = linked.or_else(|| self.elements().find(|child| tags.contains(&child.tag()))) else {
            return self.fail(format_args!("there is no <{}>", tags[0]));
        };
        let mut values = parse(array)?;
        if array.number("count")?.is_some_and(|count: usize| count != values.len()) {
            self.file.omissions.note("read all that these arrays hold, though their `count` disagrees", array.label());
        }
        let Some(accessor) = accessor else { return Ok(Table { values, width: 1 }) };

        let stride = accessor.number::<u32>("stride")?.unwrap_or(1).max(1) as usize;
        let offset = accessor.number::<u32>("offset")?.unwrap_or(0) as usize;
        let count = accessor.number("count")?.unwrap_or(values.len().saturating_sub(offset) / stride);
        let picked = accessor.picked(stride);
        let (width, reach) =
            picked.as_ref().map_or((stride, stride), |picked| (picked.len(), picked[picked.len() - 1] + 1));
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(offset + reach));
        if needed > values.len() {
            let held = values.len();
            return self.fail(format_args!("its count of {count} needs {needed} values, but the data has {held}"));
        }
        if offset == 0 && width == stride {
            values.truncate(needed);
            return Ok(Table { values, width });
        }
        let column = |column: usize| picked.as_ref().map_or(column, |picked| picked[column]);
        let value = |index: usize| values[offset + index / width * stride + column(index % width)].clone();
        Ok(Table { values: (0..count * width).map(value).collect(), width })
    }

    /// The columns that this `<accessor>` names. With none, or with a matrix for a column, a row is all of its stride.
    fn picked(self, stride: usize) -> Option<Vec<usize>> {
        let is_scalar = |param: &Self| param.attribute("type").is_none_or(|kind| !kind.contains(char::is_numeric));
        let params: Vec<_> = self.children("param").take(stride).collect();
        let named = params.iter().enumerate().filter(|(_, param)| param.attribute("name").is_some());
        let picked: Vec<_> = named.map(|(column, _)| column).collect();
        // Many exporters describe a whole key or matrix with one parameter.
        let is_whole = picked.is_empty() || params.len() == 1 || !params.iter().all(is_scalar);
        (!is_whole).then_some(picked)
    }
}
