//! Runs the examples in the README and the manual as doc tests.

macro_rules! pages {
    ($($name:ident: $path:literal),+ $(,)?) => {$(
        #[cfg(doctest)]
        #[doc = include_str!($path)]
        mod $name {}
    )+};
}

pages! {
    readme: "../README.md",
    building: "building.md",
    bvh: "bvh.md",
    clips: "clips.md",
    collada: "collada.md",
    controllers: "controllers.md",
    crowds: "crowds.md",
    detail: "detail.md",
    fbx: "fbx.md",
    files: "files.md",
    gaits: "gaits.md",
    gltf: "gltf.md",
    graph_files: "graph-files.md",
    ik: "ik.md",
    layers: "layers.md",
    md3: "md3.md",
    native: "native.md",
    playing: "playing.md",
    poses: "poses.md",
    locomotion: "locomotion.md",
    state_machines: "state-machines.md",
    queries: "queries.md",
    rays: "rays.md",
    retargeting: "retargeting.md",
    rewiring: "rewiring.md",
    time_and_events: "time-and-events.md",
    timelines: "timelines.md",
    tweens: "tweens.md",
    units: "units.md",
}
