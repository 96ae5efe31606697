//! What the fuzz targets of the file readers share.

use anim_graph::{Kernels, Model, Pose, Ticks};
use anim_io::{Format, LoadError, SaveCause};

/// Whatever `bytes` are, they are refused in one line, or give a model that can be posed and written in any format.
pub fn check_reader(bytes: &[u8]) {
    check_loaded(anim_io::load_bytes(bytes));
}

/// The same, for a model that is more than one file.
pub fn check_loaded(loaded: Result<Model, LoadError>) {
    let model = match loaded {
        Ok(model) => model,
        Err(error) => return assert_eq!(error.to_string().lines().count(), 1, "{error}"),
    };
    let mut pose = Pose::default();
    for clip in model.clips().iter().take(4) {
        for time in [Ticks::ZERO, clip.duration().scaled(0.37), clip.duration()] {
            Kernels::detect().sample(clip, time, &mut pose);
        }
        assert_eq!(model.posed_parts(&pose).count(), model.parts().len());
    }
    for format in Format::ALL {
        if let Err(cause) = format.encode(&model) {
            assert!(matches!(cause, SaveCause::Unsupported(_)), ".{}: {cause}", format.extension());
        }
    }
}
