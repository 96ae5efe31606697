/// A float for a message. `Display` would spell out all 301 digits of 1e300.
pub fn brief(number: impl std::fmt::Debug) -> String {
    format!("{number:?}").trim_end_matches(".0").into()
}
