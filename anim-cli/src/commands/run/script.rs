//! The parameters that a command line sets, and when.

use anim_graph::{Graph, IntoTicks, Ticks, Trigger, Value, find_name};
use anyhow::{Context, Result, ensure};

/// One `--set` or `--fire`.
#[derive(Clone)]
pub(super) struct Assignment {
    time: Ticks,
    name: String,
    /// None for `--fire`.
    value: Option<String>,
}

/// Seconds, such as `0.5` or `1/60`.
pub(super) fn time(text: &str) -> Result<Ticks> {
    let (count, rate) = text.split_once('/').unwrap_or((text, "1"));
    let time = (count.trim().parse::<f64>()? / rate.trim().parse::<f64>()?).into_ticks()?;
    ensure!(time >= Ticks::ZERO, "a time cannot be negative");
    Ok(time)
}

impl Assignment {
    pub(super) fn setting(text: &str) -> Result<Self> {
        let (name, rest) = text.rsplit_once('=').context("it must be NAME=VALUE, or NAME=VALUE@SECONDS")?;
        let (value, time) = timed(rest)?;
        Ok(Self { time, name: name.trim().into(), value: Some(value.into()) })
    }

    pub(super) fn trigger(text: &str) -> Result<Self> {
        timed(text).map(|(name, time)| Self { time, name: name.into(), value: None })
    }

    fn value_in(&self, graph: &Graph) -> Result<Value> {
        let (name, parameters) = (&self.name, graph.parameters().collect::<Vec<_>>());
        let (_, old) = parameters[find_name("parameter", name, parameters.iter().map(|&(name, _)| name))?];
        let value = match (old, self.value.as_deref()) {
            (Value::Float(_), Some(text)) => text.parse().ok().filter(|it: &f32| it.is_finite()).map(Value::Float),
            (Value::Integer(_), Some(text)) => text.parse().ok().map(Value::Integer),
            (Value::Bool(_), Some(text)) => text.parse().ok().map(Value::Bool),
            (Value::Trigger(_), None | Some("true")) => Some(Trigger::Set.into()),
            (Value::Trigger(_), Some("false")) => Some(Trigger::Clear.into()),
            _ => None,
        };
        value.with_context(|| match &self.value {
            Some(text) => format!("parameter `{name}` is {}, so it cannot be set to `{text}`", old.kind()),
            None => format!("parameter `{name}` is {}, so it needs --set, not --fire", old.kind()),
        })
    }
}

fn timed(text: &str) -> Result<(&str, Ticks)> {
    let (what, when) = text.rsplit_once('@').unwrap_or((text, "0"));
    Ok((what.trim(), time(when)?))
}

/// The assignments in time order, each with a value of its parameter's type.
pub(super) fn schedule<'a>(
    assignments: impl Iterator<Item = &'a Assignment>,
    graph: &Graph,
) -> Result<Vec<(Ticks, &'a str, Value)>> {
    let mut assignments = assignments
        .map(|assignment| Ok((assignment.time, &*assignment.name, assignment.value_in(graph)?)))
        .collect::<Result<Vec<_>>>()?;
    assignments.sort_by_key(|&(time, ..)| time);
    Ok(assignments)
}
