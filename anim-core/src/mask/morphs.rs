use std::sync::Arc;

use crate::{Mask, MaskError, Model};

impl Model {
    /// The mask of a [pattern](Mask::from_pattern), in which each part's morph weights go with the node that holds it,
    /// unless the pattern names them. A model without its meshes has no parts to go by.
    pub fn mask(&self, pattern: &str) -> Result<Arc<Mask>, MaskError> {
        let skeleton = self.skeleton();
        let nodes = Mask::from_pattern(skeleton, pattern)?;
        let mut curves = vec![0.0; skeleton.curves().len()];
        self.parts().iter().for_each(|part| curves[part.morphs()].fill(nodes.joint(part.node)));
        Mask::from_weights(skeleton, &vec![0.0; skeleton.joints().len()], &curves)?.with_pattern(skeleton, pattern)
    }
}
