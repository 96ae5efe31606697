use anim_graph::SimdLevel;

use crate::Workspace;

#[test]
fn the_checksum_depends_on_the_workload_and_not_on_threads_or_simd() {
    let workspace = Workspace::new();
    let mut checksums = Vec::new();
    for workload in ["mixed", "play", "blend", "layered", "seek"] {
        let run = |options: &str| {
            workspace.json(&format!("crowd --workload {workload} --count 700 --frames 2 --gpu off {options}"))
        };
        let checksum = run("--threads 1")["checksum"].clone();
        for level in SimdLevel::available().filter(|&level| level != SimdLevel::Portable) {
            let report = run(&format!("--threads 3 --simd {level}"));
            assert_eq!((&report["checksum"], report["simd"].as_str()), (&checksum, Some(level.name())), "{workload}");
        }
        assert!(!checksums.contains(&checksum), "{workload}");
        checksums.push(checksum);
    }
}

#[test]
fn a_users_model_runs_every_workload() {
    let workspace = Workspace::new();
    for workload in ["mixed", "play", "blend", "layered", "seek", "skin"] {
        let report = workspace.json(&format!("crowd lift.gltf --workload {workload} --count 20 --frames 2 --gpu off"));
        assert_eq!(report["palette_bytes_per_character"], 48);
        assert_eq!(report["ns_per_vertex"].is_number(), workload == "skin");
    }
}

#[test]
fn a_bad_cast_is_refused() {
    let workspace = Workspace::new();
    workspace.assert_refused("crowd --clips Wlak", "the nearest is `Walk`");
    workspace.assert_refused("crowd --workload layered --clips Walk,Run", "needs 4 clips");
    workspace.assert_refused("crowd --workload layered --mask *chets", "the nearest is `chest`");
    workspace.assert_refused("crowd --count 10000000", "past the limit");
}
