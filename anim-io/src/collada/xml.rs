//! Elements that know their place, and can follow references.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::fmt::Display;
use std::rc::Rc;
use std::str::FromStr;

use percent_encoding::percent_decode_str;
use roxmltree::{Document, Node, NodeId};

use super::source::Table;
use crate::assembly::Omissions;
use crate::budget::Budget;
use crate::error::{Locate, Result, invalid, unsupported};

/// One file, indexed.
pub(super) struct File<'a> {
    root: Node<'a, 'a>,
    /// By tag and `id`, in order. Exporters repeat them.
    ids: HashMap<(&'a str, &'a str), Vec<Node<'a, 'a>>>,
    /// What has been looked at since the budget was last asked. References can lead to it again and again.
    visits: Cell<usize>,
    pub(super) tables: RefCell<HashMap<NodeId, Rc<Table>>>,
    budget: &'a Budget,
    pub(super) omissions: &'a Omissions,
}

impl<'a> File<'a> {
    pub(super) fn new(document: &'a Document<'a>, budget: &'a Budget, omissions: &'a Omissions) -> Self {
        let mut ids = HashMap::<_, Vec<_>>::new();
        for node in document.descendants() {
            if let Some(id) = node.attribute("id") {
                ids.entry((node.tag_name().name(), id)).or_default().push(node);
            }
        }
        Self { root: document.root_element(), ids, visits: Cell::new(0), tables: RefCell::default(), budget, omissions }
    }

    pub(super) fn root(&'a self) -> Element<'a> {
        Element { node: self.root, file: self }
    }

    fn visit(&self, amount: usize) {
        self.visits.set(self.visits.get().saturating_add(amount));
    }
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: Node<'a, 'a>,
    pub(super) file: &'a File<'a>,
}

impl<'a> Element<'a> {
    /// Different for each element of the file.
    pub(super) fn key(self) -> NodeId {
        self.node.id()
    }

    pub(super) fn tag(self) -> &'a str {
        self.node.tag_name().name()
    }

    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        let value = self.node.attribute(name);
        self.file.visit(self.node.attributes().len() + value.map_or(0, str::len) / 4);
        value
    }

    /// What its author calls it.
    pub(super) fn label(self) -> &'a str {
        ["name", "id", "sid"].into_iter().find_map(|name| self.attribute(name)).unwrap_or_default()
    }

    pub(super) fn elements(self) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        self.among(self.node.children())
    }

    pub(super) fn children(self, tag: &'static str) -> impl Iterator<Item = Self> + use<'a> {
        self.elements().filter(move |child| child.tag() == tag)
    }

    pub(super) fn descendants(self, tag: &'static str) -> impl Iterator<Item = Self> + use<'a> {
        self.among(self.node.descendants()).filter(move |element| element.tag() == tag)
    }

    fn among<I>(self, nodes: I) -> impl DoubleEndedIterator<Item = Self> + use<'a, I>
    where
        I: DoubleEndedIterator<Item = Node<'a, 'a>>,
    {
        nodes.inspect(move |_| self.file.visit(1)).filter(Node::is_element).map(move |node| Self { node, ..self })
    }

    pub(super) fn child(self, tag: &'static str) -> Option<Self> {
        self.children(tag).next()
    }

    /// A child, its child, and so on.
    pub(super) fn path(self, tags: &[&'static str]) -> Option<Self> {
        tags.iter().try_fold(self, |element, tag| element.child(tag))
    }

    pub(super) fn required(self, tag: &'static str) -> Result<Self> {
        self.child(tag).map_or_else(|| self.fail(format_args!("there is no <{tag}>")), Ok)
    }

    /// Its text, which comments can break into pieces.
    pub(super) fn text(self) -> Cow<'a, str> {
        let mut text = Cow::Borrowed("");
        for child in self.node.children() {
            let piece = child.text().filter(|_| child.is_text()).unwrap_or_default();
            self.file.visit(1 + piece.len());
            text += piece;
        }
        text
    }

    /// The words of its text, each of which must be `meaning`.
    pub(super) fn words<T>(self, meaning: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Vec<T>> {
        let text = self.text();
        self.reserve(0, 0)?;
        let parse = |(index, word)| match parse(word) {
            Some(value) => Ok(value),
            None => self.fail(format_args!("entry {index} is `{word}`, which is not {meaning}")),
        };
        text.split_ascii_whitespace().enumerate().map(parse).collect()
    }

    /// Microsoft's C library prints what is not finite as `1.#INF` or `-1.#IND`.
    pub(super) fn floats(self) -> Result<Vec<f64>> {
        self.words("a number", |word| fast_float2::parse(word).ok().or_else(|| word.contains(".#").then_some(f64::NAN)))
    }

    pub(super) fn finite_floats(self, count: usize) -> Result<Vec<f64>> {
        match self.floats()? {
            numbers if numbers.len() == count && numbers.iter().all(|number| number.is_finite()) => Ok(numbers),
            numbers if numbers.len() == count => self.fail("a number is not finite"),
            numbers => self.fail(format_args!("there are {} numbers where {count} belong", numbers.len())),
        }
    }

    pub(super) fn integers<T: FromStr>(self) -> Result<Vec<T>> {
        self.words("an index or a count", |word| word.parse().ok())
    }

    /// The attribute called `name`, if it has one.
    pub(super) fn number<T: FromStr>(self, name: &str) -> Result<Option<T>> {
        let fail = |text| self.fail(format_args!("`{name}` is `{text}`, which is not a number that it can be"));
        self.attribute(name).map(|text| text.trim().parse().or_else(|_| fail(text))).transpose()
    }

    /// What `word` stands for, in any letter case.
    pub(super) fn keyword<T: Copy>(self, word: &str, choices: &[(&str, T)]) -> Result<T> {
        if let Some(&(_, meaning)) = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word)) {
            return Ok(meaning);
        }
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        self.fail(format_args!("`{word}` is not one of {}", names.join(", ")))
    }

    /// The element that the attribute called `name` refers to, which must have one of `tags`.
    pub(super) fn follow(self, name: &str, tags: &[&'a str]) -> Result<Self> {
        let Some(url) = self.attribute(name) else { return self.fail(format_args!("there is no `{name}`")) };
        self.resolve(url, tags)
    }

    pub(super) fn resolve(self, url: &str, tags: &[&'a str]) -> Result<Self> {
        self.reserve(0, 0)?;
        match self.find(url, tags) {
            Some(found) => Ok(found),
            None if is_elsewhere(url) => self.locate(Err(unsupported(format!("`{url}` is in another file")))),
            None => self.fail(format_args!("there is no <{}> with the id of `{url}`", tags.join("> or <"))),
        }
    }

    /// Of several with one `id`, this takes the one in the same animation or mesh as itself.
    pub(super) fn find(self, url: &str, tags: &[&'a str]) -> Option<Self> {
        let is_scope =
            |node: &Node<'_, '_>| ["source", "mesh", "skin", "morph", "animation"].contains(&node.tag_name().name());
        let scope = self.node.ancestors().take(3).find(is_scope).map_or(0, |scope| scope.id().get());
        let with_id = |id: &str| {
            let nodes = tags.iter().find_map(|&tag| self.file.ids.get(&(tag, id)))?;
            let node = nodes.get(nodes.partition_point(|node| node.id().get() < scope)).unwrap_or(&nodes[0]);
            Some(node.id())
        };
        let id = url.trim().trim_start_matches('#');
        let found = with_id(id).or_else(|| with_id(&percent_decode_str(id).decode_utf8_lossy()))?;
        Some(Self { node: self.node.document().get_node(found)?, ..self })
    }

    /// Asks for the memory of `count` things of `size` bytes each, and pays for all that has been looked at.
    pub(super) fn reserve(self, count: usize, size: usize) -> Result<()> {
        let File { budget, visits, .. } = self.file;
        self.locate(budget.reserve(visits.take(), 4).and_then(|()| budget.reserve(count, size)))
    }

    #[cold]
    pub(super) fn fail<T>(self, cause: impl Display) -> Result<T> {
        self.locate(Err(invalid(cause)))
    }

    /// Makes this element the place of an error.
    pub(super) fn locate<T>(self, result: Result<T>) -> Result<T> {
        result.or_else(|error| {
            let line = self.node.document().text_pos_at(self.node.range().start).row;
            let id = self.node.attribute("id").map(|id| format!(" id=\"{id}\"")).unwrap_or_default();
            Err(error).at(format_args!("line {line}, <{}{id}>", self.tag()))
        })
    }
}

/// Whether `url` names another file.
pub(super) fn is_elsewhere(url: &str) -> bool {
    url.trim().find('#').is_some_and(|position| position > 0)
}
