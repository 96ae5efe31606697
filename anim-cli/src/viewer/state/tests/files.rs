use anim_graph::StateMachineController;

use super::*;

/// Long enough for the two looks that a change needs.
const NOTICE: u32 = 500;

fn reach(desk: &Desk) -> f32 {
    desk.player().path().last().unwrap().x.round()
}

#[test]
fn a_bad_graph_shows_its_error_while_the_last_good_one_plays_and_a_mended_one_takes_over() {
    let mut desk = Desk::with("hero.ron", CHARACTER);
    desk.set("fear", 4.0);
    desk.write("hero.ron", &CHARACTER.replace("Idle", "Idlle"));
    desk.wait(NOTICE);
    assert!(desk.viewer.error.as_ref().is_some_and(|it| it.contains("hero.ron: line 5") && it.contains("`Idlle`")));
    desk.wait(100);
    assert_eq!(desk.milliseconds(), 600.0);

    desk.write("hero.ron", &CHARACTER.replace("at: 2,", "at: 2.5,"));
    desk.wait(NOTICE);
    assert_eq!((&desk.viewer.error, desk.milliseconds()), (&None, 1100.0));
    assert_eq!(desk.viewer.show.ranges[0], 0.0..=2.5);
    let graph = &desk.player().actor.graph;
    let legs = &graph[graph.find::<StateMachineController>("legs").unwrap()];
    assert_eq!((legs.state(), legs.time_in_state()), ("jump", at(1100)));
}

#[test]
fn a_model_that_is_cut_short_deleted_and_saved_again_goes_on_from_the_same_moment() {
    let mut desk = Desk::with("slide.bvh", &slide(5));
    desk.act(Action::Seek(at(700)));
    let path = desk.write("slide.bvh", &slide(5)[..40]);
    desk.wait(NOTICE);
    assert!(desk.viewer.error.take().is_some_and(|it| it.contains("slide.bvh")));
    std::fs::remove_file(path).unwrap();
    desk.wait(NOTICE);
    assert!(desk.viewer.error.is_some() && reach(&desk) == 5.0);
    desk.write("slide.bvh", &slide(40));
    desk.wait(NOTICE);
    assert_eq!((&desk.viewer.error, reach(&desk), desk.milliseconds()), (&None, 40.0, 700.0));
}

#[test]
fn a_file_that_is_still_being_written_is_not_read() {
    let mut desk = Desk::with("slide.bvh", &slide(5));
    for length in 1..6 {
        desk.write("slide.bvh", &slide(5)[..length]);
        desk.wait(250);
        assert_eq!(desk.viewer.error, None);
    }
}

#[test]
fn a_model_is_read_again_for_a_file_beside_it_but_not_for_its_graph() {
    let mut desk = Desk::with("slide.bvh", &slide(5));
    let model = desk.viewer.show.document.model.clone();
    desk.act(Action::Open(vec![desk.write("still.ron", "(output: Pose)")]));
    assert!(std::sync::Arc::ptr_eq(&model, &desk.viewer.show.document.model));
    desk.write("skin.png", "");
    desk.wait(NOTICE);
    assert!(!std::sync::Arc::ptr_eq(&model, &desk.viewer.show.document.model));
}

#[test]
fn once_a_bad_drop_is_dismissed_the_open_file_is_watched_again() {
    let mut desk = Desk::with("slide.bvh", &slide(5));
    desk.viewer.apply(Action::Open(vec![desk.write("notes.txt", "buy milk")]));
    desk.settle();
    assert!(desk.viewer.error.as_ref().is_some_and(|it| it.contains("notes.txt")));
    desk.act(Action::Dismiss);
    desk.write("slide.bvh", &slide(40));
    desk.wait(NOTICE);
    assert_eq!(reach(&desk), 40.0);
}

#[test]
fn another_model_closes_the_graph_and_added_clips_play_and_are_watched() {
    let mut desk = Desk::with("hero.ron", CHARACTER);
    desk.act(Action::Open(vec![desk.write("slide.bvh", &slide(5))]));
    assert!(desk.viewer.show.document.graph.is_none());
    desk.act(Action::AddClips(vec![desk.write("dash.bvh", &slide(9))]));
    assert_eq!((desk.player().subject, reach(&desk)), (Subject::Clip(1), 9.0));
    desk.write("dash.bvh", &slide(70));
    desk.wait(NOTICE);
    assert_eq!(reach(&desk), 70.0);
}

#[test]
fn saving_the_open_file_after_a_bad_drop_reloads_it() {
    let mut desk = Desk::with("slide.bvh", &slide(5));
    desk.viewer.apply(Action::Open(vec![desk.write("notes.txt", "buy milk")]));
    desk.wait(NOTICE);
    assert!(desk.viewer.error.is_some());
    desk.write("slide.bvh", &slide(40));
    desk.wait(NOTICE);
    assert_eq!((&desk.viewer.error, reach(&desk)), (&None, 40.0));
}

#[test]
fn bad_files_at_the_start_show_their_errors_and_play_once_they_are_mended() {
    let mut desk = Desk::new();
    let (model, graph) = (desk.write("slide.bvh", &slide(5)[..40]), desk.write("hero.ron", "(output: "));
    let both = Sources { graph: Some(graph), ..sources(Some(model)) };
    let shown = |desk: &Desk| (desk.viewer.show.document.sources.model_name(), desk.player().subject);
    desk.viewer = Viewer::open(both.clone()).unwrap();
    desk.wait(NOTICE);
    assert!(desk.viewer.error.as_ref().is_some_and(|it| it.contains("slide.bvh")));
    assert_eq!(shown(&desk), ("Built-in character".into(), Subject::Clip(0)));

    desk.write("slide.bvh", &slide(5));
    desk.wait(NOTICE);
    assert!(desk.viewer.error.as_ref().is_some_and(|it| it.contains("hero.ron")));
    desk.viewer = Viewer::open(both).unwrap();
    assert!(desk.viewer.error.as_ref().is_some_and(|it| it.contains("hero.ron")));
    assert_eq!(shown(&desk), ("slide.bvh".into(), Subject::Clip(0)));

    desk.write("hero.ron", "(output: Pose)");
    desk.wait(NOTICE);
    assert_eq!((&desk.viewer.error, shown(&desk)), (&None, ("slide.bvh".into(), Subject::Graph)));
}
