//! Reports in words.

use std::fmt::{self, Display, Formatter, Write};

use super::{ClockReport, ControllerReport, GraphReport, MachineReport};
use crate::Port;

/// Text with its control characters spelt out, so that a name from a file stays on its line.
pub(crate) struct Plain<T>(pub(crate) T);

impl<T: Display> Display for Plain<T> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|character| {
            if character.is_control() { write!(out, "{}", character.escape_debug()) } else { out.write_char(character) }
        })
    }
}

impl ControllerReport<'_> {
    pub(super) fn title(&self) -> String {
        let kind = self.kind.strip_suffix("Controller").unwrap_or(self.kind);
        self.name.map_or_else(|| kind.into(), |name| format!("{kind} `{name}`"))
    }

    /// Its settings and clocks, each in a few words.
    pub(super) fn details(&self) -> impl Iterator<Item = String> {
        let settings = self.settings.iter().map(|(port, value)| match port {
            Port::Layer(layer) => format!("layer {layer} at {value:.2}"),
            Port::Choice => format!("choice {value}"),
            Port::Weight => format!("applied at {value:.2}"),
            other => format!("{other:?} {value:.2}").to_lowercase(),
        });
        settings.chain(self.clocks.iter().map(ClockReport::to_string))
    }
}

impl Display for ClockReport<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.clip.iter().try_for_each(|clip| write!(out, "clip `{}` ", Plain(clip)))?;
        write!(out, "at {:.3}", self.time.seconds())?;
        self.duration.iter().try_for_each(|duration| write!(out, " of {:.3}", duration.seconds()))?;
        write!(out, " s, rate {:.2}", self.rate)?;
        if self.weight < 1.0 { write!(out, ", share {:.2}", self.weight) } else { Ok(()) }
    }
}

impl MachineReport<'_> {
    fn lines(&self) -> impl Iterator<Item = String> {
        let state = format!("in `{}` for {:.3} s", self.state, self.time_in_state.seconds());
        let weights: Vec<_> = self.weights.iter().map(|(state, weight)| format!("`{state}` {weight:.2}")).collect();
        let showing = (weights.len() > 1).then(|| format!("showing {}", weights.join(", ")));
        let under_way = self.transition.map(|transition| format!("under way: {transition}"));
        let verdicts = self.verdicts.iter().map(|(transition, verdict)| format!("{transition}: {verdict}"));
        [state].into_iter().chain(under_way).chain(showing).chain(verdicts)
    }
}

impl Display for GraphReport<'_> {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        self.parameters.iter().try_for_each(|(name, value)| writeln!(out, "{} = {value}", Plain(name)))?;
        for controller in &self.controllers {
            let indent = "  ".repeat(controller.depth);
            write!(out, "{indent}{}: weight {:.2}", Plain(controller.title()), controller.weight)?;
            controller.details().try_for_each(|detail| write!(out, "; {detail}"))?;
            writeln!(out)?;
            let mut lines = controller.machine.iter().flat_map(MachineReport::lines);
            lines.try_for_each(|line| writeln!(out, "{indent}  | {}", Plain(line)))?;
        }
        Ok(())
    }
}
