/// Gives a controller the public controls of its `transport`, which runs over the field `$course`.
macro_rules! transport_controls {
    ($controller:ty, $course:ident) => {
        impl $controller {
            /// What it does at its end.
            pub fn playback(&self) -> $crate::Playback {
                self.transport.playback
            }

            /// Sets what it does at its end.
            #[doc(alias("setLoop", "setLoopMode"))]
            pub fn set_playback(&mut self, playback: $crate::Playback) {
                self.transport.set_playback(playback);
            }

            /// Whether it plays once and has reported its end.
            pub fn is_finished(&self) -> bool {
                self.transport.is_finished()
            }

            /// Where it is.
            #[inline]
            #[doc(alias = "currentTime")]
            pub fn time(&self) -> $crate::Ticks {
                self.transport.time(&*self.$course)
            }

            /// Jumps to `time`, which is clamped if it plays once and wraps otherwise. For a frame, use
            /// [`Ticks::frames`](crate::Ticks::frames).
            ///
            /// Nothing fires for the jump. A marker at exactly `time` fires in the next step. Setting the time that
            /// it already has changes nothing.
            #[inline]
            #[doc(alias("setTime", "setFrame"))]
            pub fn set_time(&mut self, time: impl $crate::IntoTicks) -> Result<(), $crate::GraphError> {
                $crate::Clocked::seek(self, time.into_ticks()?);
                Ok(())
            }

            /// Where it is, from 0 at its start to 1 at its end.
            pub fn position(&self) -> f32 {
                let length = self.$course.duration().count();
                if length == 0 { 1.0 } else { (self.time().count() as f64 / length as f64) as f32 }
            }

            /// Pauses at `position`, from 0 at its start to 1 at its end. Others are clamped; NaN is 0.
            #[doc(alias = "strength")]
            pub fn hold(&mut self, position: f32) {
                let position = f32::from($crate::clamped::Clamped::<1>::from(position));
                $crate::Clocked::seek(self, self.$course.duration().scaled(position));
                self.pause();
            }

            /// How fast it plays when it is not paused.
            pub fn rate(&self) -> f32 {
                self.transport.rate().into()
            }

            /// Sets how fast it plays. A negative rate plays it backwards.
            #[doc(alias("setRate", "setSpeed"))]
            pub fn set_rate(&mut self, rate: f32) -> Result<(), $crate::GraphError> {
                rate.try_into().map(|rate| self.transport.set_rate(rate))
            }

            /// Goes on after [`pause`](Self::pause) or [`stop`](Self::stop), or starts again if it has finished.
            pub fn play(&mut self) {
                self.transport.resume();
                if self.transport.on(&*self.$course).is_parked() {
                    self.transport.rewind(&*self.$course);
                }
            }

            /// Stays where it is, and keeps its rate.
            pub fn pause(&mut self) {
                self.transport.set_drive($crate::transport::Drive::Paused);
            }

            /// Pauses at its start or, if its rate is negative, at its end.
            pub fn stop(&mut self) {
                self.pause();
                self.transport.rewind(&*self.$course);
            }

            /// Whether it is neither paused, stopped nor finished.
            #[doc(alias("isPlaying", "isStopped"))]
            pub fn is_playing(&self) -> bool {
                self.transport.drive != $crate::transport::Drive::Paused && !self.is_finished()
            }
        }

        impl $crate::Clocked for $controller {
            fn time(&self) -> $crate::Ticks {
                self.time()
            }

            #[inline]
            fn seek(&mut self, time: $crate::Ticks) {
                self.transport.seek(&*self.$course, time);
            }

            fn rate(&self) -> f32 {
                self.rate()
            }

            fn set_rate(&mut self, rate: f32) -> Result<(), $crate::GraphError> {
                self.set_rate(rate)
            }
        }
    };
}

pub(super) use transport_controls;
