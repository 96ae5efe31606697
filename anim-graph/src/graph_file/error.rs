use crate::report::Plain;

/// Why a graph file was refused, and where. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {}", Plain(.message))]
#[non_exhaustive]
pub struct GraphFileError {
    /// Counted from 1.
    pub line: usize,
    /// Counted in characters, from 1.
    pub column: usize,
    /// What is wrong there, with the nearest name if one is unknown.
    pub message: String,
}
