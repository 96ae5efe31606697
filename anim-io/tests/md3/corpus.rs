use std::path::Path;

#[test]
#[ignore = "needs ../shared/corpus"]
fn corpus_models_have_their_parts_and_rows_and_face_outwards() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/md3");
    for (file, parts, clips) in
        [("human_base/lower.md3", 8, 25), ("level0/nonseg.md3", 1, 27), ("telenode/telenode.md3", 4, 1)]
    {
        let model = anim_io::load(folder.join(file)).unwrap();
        assert_eq!((model.parts().len(), model.clips().len()), (parts, clips), "{file}");
        assert!(model.warnings().iter().all(|warning| !warning.contains("asks for frame")), "{file}");
        let meshes = model.parts().iter().map(|part| part.mesh.data());
        let normals = meshes.flat_map(|mesh| mesh.computed_normals().into_iter().zip(&mesh.normals));
        let agreement: Vec<_> = normals.map(|(wound, stored)| wound.dot(*stored)).collect();
        assert!(agreement.iter().sum::<f32>() > 0.7 * agreement.len() as f32, "{file}");
    }
}
