//! Lays a held aim over a run, in local space and in model space, and prints where the chest faces.

use anim_graph::glam::Vec3;
use anim_graph::{Evaluator, Graph, GraphError, InterpolatorController, Layer, LayerController, mannequin};

fn main() -> Result<(), GraphError> {
    let (hero, mut graph, mut evaluator) = (mannequin(), Graph::new(), Evaluator::new());
    let (chest, upper_body) = (hero.joint("chest")?, hero.mask("*chest")?);
    let run = graph.add(InterpolatorController::looping(hero.clip("Run")?))?;
    let aim = graph.add(InterpolatorController::held(hero.clip("Wave")?, 0.0))?;
    let swinging = graph.add(LayerController::new(run, [Layer::over(aim).masked(&upper_body)]))?;
    let steady = graph.add(LayerController::new(run, [Layer::in_model_space(aim).masked(&upper_body)]))?;
    graph.mark_output(swinging)?;
    graph.mark_output(steady)?;

    for _ in 0..8 {
        graph.advance(1.0 / 12.0)?;
        let mut facing = |body| evaluator.joint_model(&graph, body, chest).map(|it| it.transform_vector(Vec3::Z));
        println!("local {:6.2}    model space {:6.2}", facing(swinging)?, facing(steady)?);
    }
    Ok(())
}
