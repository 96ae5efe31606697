/// A name that picks out nothing, or more than one thing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NameError {
    /// Nothing has this name.
    #[error("there is no {kind} named `{name}`{}", hint(.nearest))]
    Unknown {
        /// What was looked for, such as `"joint"`.
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// The most similar name that does exist.
        nearest: Option<String>,
    },
    /// Several things have this name.
    #[error("{count} {kind}s are named `{name}`; choose one by its number")]
    Repeated {
        /// What was looked for.
        kind: &'static str,
        /// The name asked for.
        name: String,
        /// How many have it.
        count: usize,
    },
}

fn hint(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!("; the nearest is `{name}`"))
}

/// Labels by position, with an index, so that looking up all of them is not quadratic.
#[derive(Debug)]
pub(crate) struct Names {
    names: Vec<String>,
    sorted: Vec<u16>,
}

impl Names {
    /// There are at most `u16::MAX` of `names`.
    pub(crate) fn new(names: Vec<String>) -> Self {
        let mut sorted: Vec<_> = (0..names.len() as u16).collect();
        sorted.sort_by_key(|&index| &names[usize::from(index)]);
        Self { names, sorted }
    }

    /// The position of the only label that equals `name`, if any does.
    pub(crate) fn get(&self, kind: &'static str, name: &str) -> Option<Result<u16, NameError>> {
        only(kind, name, self.all(name).iter().copied())
    }

    /// The positions of the labels that equal `name`, in order.
    pub(crate) fn all(&self, name: &str) -> &[u16] {
        let label = |index: &u16| self[usize::from(*index)].as_str();
        let from = &self.sorted[self.sorted.partition_point(|index| label(index) < name)..];
        &from[..from.partition_point(|index| label(index) == name)]
    }

    /// [`get`](Self::get), with a suggestion if there is none.
    pub(crate) fn find(&self, kind: &'static str, name: &str) -> Result<u16, NameError> {
        self.get(kind, name).unwrap_or_else(|| Err(unknown(kind, name, self.iter().map(String::as_str))))
    }
}

impl std::ops::Deref for Names {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.names
    }
}

pub(crate) fn unknown<'a>(kind: &'static str, name: &str, names: impl Iterator<Item = &'a str>) -> NameError {
    NameError::Unknown { kind, name: name.into(), nearest: nearest(name, names) }
}

/// The position of the only one of `names` that equals `name`. `kind` says what they name, for the error.
pub fn find_name<'a>(
    kind: &'static str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, NameError> {
    let matches = names.clone().enumerate().filter(|&(_, candidate)| candidate == name);
    only(kind, name, matches.map(|(index, _)| index)).unwrap_or_else(|| Err(unknown(kind, name, names)))
}

/// The one of `matches`, which are the things called `name`, unless there are none.
pub(crate) fn only<T>(
    kind: &'static str,
    name: &str,
    mut matches: impl Iterator<Item = T>,
) -> Option<Result<T, NameError>> {
    let first = matches.next()?;
    Some(match matches.count() {
        0 => Ok(first),
        others => Err(NameError::Repeated { kind, name: name.into(), count: others + 1 }),
    })
}

fn nearest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    // Edit distance is quadratic, and a file can hold names of any length.
    let fold = |name: &str| name.chars().take(100).collect::<String>().to_lowercase();
    let name = fold(name);
    let scored = names.filter(|candidate| !candidate.is_empty()).map(|candidate| {
        let lower = fold(candidate);
        // `Walk` should find `Walk_Loop`, and `Hips` should find `mixamorig:Hips`.
        let bonus = if lower.contains(&name) { 1.0 } else { 0.0 };
        let likeness = strsim::normalized_damerau_levenshtein(&name, &lower) + strsim::jaro(&name, &lower);
        (likeness + strsim::sorensen_dice(&name, &lower) / 2.0 + bonus, candidate)
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate.into())
}
