use super::schema::Document;
use crate::error::{Locate, Result, unsupported};

const SUPPORTED: [&str; 1] = ["KHR_mesh_quantization"];

/// Extensions are named `VENDOR_scope_feature`. Those with these scopes change how a model looks, never how it moves.
const SHADING_SCOPES: [&str; 5] = ["materials", "texture", "lights", "techniques", "packing"];

/// Refuses a file whose geometry or animation could be misread without an extension.
pub(super) fn check_required(document: &Document) -> Result<()> {
    let is_shading = |name: &str| name.split('_').nth(1).is_some_and(|scope| SHADING_SCOPES.contains(&scope));
    let required = document.extensions_required.iter().map(String::as_str);
    let missing: Vec<_> = required.filter(|name| !SUPPORTED.contains(name) && !is_shading(name)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    Err(unsupported(format!("the file requires {}, which this reader does not support", missing.join(" and "))))
        .at("extensionsRequired")
}
