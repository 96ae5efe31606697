/// A name that picks out nothing, or more than one thing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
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

/// The position of the only one of `names` that equals `name`.
pub(crate) fn find<'a>(
    kind: &'static str,
    name: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Result<usize, NameError> {
    let mut matches = names.clone().enumerate().filter(|&(_, candidate)| candidate == name);
    match (matches.next(), matches.count()) {
        (Some((index, _)), 0) => Ok(index),
        (Some(_), others) => Err(NameError::Repeated { kind, name: name.into(), count: others + 1 }),
        (None, _) => Err(NameError::Unknown { kind, name: name.into(), nearest: nearest(name, names) }),
    }
}

fn nearest<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Option<String> {
    let name = name.to_lowercase();
    let scored = names.filter(|candidate| !candidate.is_empty()).map(|candidate| {
        let lower = candidate.to_lowercase();
        // `Walk` should find `Walk_Loop`, and `Hips` should find `mixamorig:Hips`.
        let bonus = if lower.contains(&name) { 1.0 } else { 0.0 };
        (strsim::sorensen_dice(&name, &lower) + strsim::jaro(&name, &lower) + bonus, candidate)
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, candidate)| candidate.into())
}
