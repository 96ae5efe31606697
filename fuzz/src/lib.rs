//! What the fuzz targets of the file readers share.

use anim_graph::{Kernels, Model, Pose, Ticks};
use anim_io::{Format, LoadCause, LoadError, Loader, SaveCause};

/// Whatever `bytes` are, they are refused in one line, or give a model that can be posed; and whatever it is
/// written as can be read again.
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
        match format.encode(&model).map(|file| Loader::default().read_bytes(&file.bytes)) {
            Ok(Ok(_)) | Err(SaveCause::Unsupported(_)) => {}
            Ok(Err(error)) => {
                assert!(matches!(error.cause(), LoadCause::TooLarge { .. }), "written as {format:?}: {error}")
            }
            Err(cause) => panic!("writing {format:?}: {cause}"),
        }
    }
}
