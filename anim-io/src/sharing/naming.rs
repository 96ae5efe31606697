use std::collections::{BTreeMap, BTreeSet};

use super::Guest;
use crate::error::Result;
use crate::files;

/// Names after its file each of the guests' clips that has no name, or one that is `taken` or that another has too.
pub(super) fn settle<'a>(guests: &mut [Guest], taken: impl Iterator<Item = &'a str>) -> Result<()> {
    let mut uses = BTreeMap::from([(String::new(), 1)]);
    let mut count = |name: &str| *uses.entry(name.to_owned()).or_insert(0) += 1;
    let mut taken: BTreeSet<_> = taken.map(String::from).collect();
    taken.iter().for_each(|name| count(name));
    guests.iter().flat_map(|guest| &guest.clips).for_each(|clip| count(clip.name()));
    taken.extend(uses.iter().filter(|(_, uses)| **uses == 1).map(|(name, _)| name.clone()));

    for Guest { path, clips, .. } in guests {
        let stem = files::stem(Some(path));
        let mut changes = Vec::new();
        for (index, clip) in clips.iter().enumerate().filter(|(_, clip)| uses[clip.name()] > 1) {
            let wanted = match clip.name() {
                _ if clips.len() == 1 => stem.clone(),
                "" => format!("{stem}/{index}"),
                name => format!("{stem}/{name}"),
            };
            let numbered = (2..).map(|number| format!("{wanted}/{number}"));
            let name = std::iter::once(wanted.clone()).chain(numbered).find(|name| taken.insert(name.clone()));
            changes.push((index, clip.name().to_owned(), name.expect("only so many names are taken")));
        }
        for (index, clip) in clips.iter_mut().enumerate() {
            let name = changes.binary_search_by_key(&index, |change| change.0).ok().map(|at| changes[at].2.clone());
            let settings = clip.settings();
            let next = settings.next.as_ref().and_then(|_| changes.iter().find(|(_, old, _)| settings.leads_to(old)));
            if name.is_some() || next.is_some() {
                let next = next.map(|(.., new)| new.clone()).or(settings.next.clone());
                clip.relabel(&name.unwrap_or_else(|| clip.name().into()), next)?;
            }
        }
    }
    Ok(())
}
