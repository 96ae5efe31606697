use glam::DVec3;

use crate::retarget::names::{Humanoid, Role, Side};
use crate::retarget::posture::Posture;
use crate::{Feet, Joint, JointMap, Rig};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Leg {
    pub(crate) hip: Joint,
    pub(crate) knee: Joint,
    pub(crate) ankle: Joint,
    pub(crate) toes: Option<Joint>,
}

impl Leg {
    /// The model's legs that follow legs of the motion: those that `body` names, or else those that look like legs.
    pub(crate) fn all(model: Rig<'_>, body: &Humanoid, map: &JointMap) -> Vec<Self> {
        let rest = Posture::at_rest(model.skeleton);
        let named = Side::BOTH.into_iter().filter_map(|side| {
            let [hip, knee, ankle, toes] =
                [Role::Thigh, Role::Shin, Role::Foot, Role::Toes].map(|role| body.joint(role(side)));
            Some(Self { hip: hip?, knee: knee?, ankle: ankle?, toes })
        });
        let motion = Posture::at_rest(&map.motion);
        let is_usable = |leg: &Self| {
            let bends = model.skeleton.is_above(leg.hip, leg.knee) && leg.length(&rest) > 0.0;
            bends && leg.driver(map).is_some_and(|driver| driver.length(&motion) > 0.0)
        };
        let pair = |legs: Vec<Self>| Some(legs).filter(|legs| legs.len() >= 2);
        let by_shape = || Self::by_shape(&rest, model.axes.map_or(DVec3::Y, |axes| axes.y_axis), map);
        let legs = pair(named.filter(is_usable).collect())
            .or_else(|| pair(by_shape().into_iter().filter(is_usable).collect()));
        legs.unwrap_or_default()
    }

    /// Each mapped chain that comes down to the ground, bending between the two bones that come down farthest.
    fn by_shape(rest: &Posture<'_>, up: DVec3, map: &JointMap) -> Vec<Self> {
        let (parents, children) = (map.mapped_parents(), map.mapped_children());
        let height = |joint: Joint| rest.position(joint).dot(up);
        let ground = map.pairs().map(|(_, joint)| height(joint)).fold(f64::MAX, f64::min);
        let tips = map.pairs().map(|(_, joint)| joint).filter(|joint| children[joint.index()].is_empty());
        let legs = tips.filter_map(|tip| {
            let upwards = std::iter::successors(Some(tip), |joint| parents[joint.index()]);
            let chain: Vec<_> = upwards.take_while(|joint| children[joint.index()].len() <= 1).collect();
            let legs = chain.array_windows().enumerate().map(|(below, &[ankle, knee, hip])| Self {
                hip,
                knee,
                ankle,
                toes: below.checked_sub(1).map(|toes| chain[toes]),
            });
            let leg = legs.max_by(|a, b| a.rise(rest).dot(up).total_cmp(&b.rise(rest).dot(up)))?;
            let length = leg.length(rest);
            (leg.rise(rest).dot(up) > 0.7 * length && height(tip) - ground < 0.25 * length).then_some(leg)
        });
        legs.take(Feet::LEG_LIMIT).collect()
    }

    /// The motion's leg that this one follows.
    pub(crate) fn driver(&self, map: &JointMap) -> Option<Self> {
        let [hip, knee, ankle] = self.joints().map(|joint| map.driver(joint));
        Some(Self { hip: hip?, knee: knee?, ankle: ankle?, toes: self.toes.and_then(|toes| map.driver(toes)) })
    }

    pub(crate) fn joints(&self) -> [Joint; 3] {
        [self.hip, self.knee, self.ankle]
    }

    /// From the ankle to the hip.
    pub(crate) fn rise(&self, posture: &Posture<'_>) -> DVec3 {
        posture.position(self.hip) - posture.position(self.ankle)
    }

    /// Along its two bones.
    pub(crate) fn length(&self, posture: &Posture<'_>) -> f64 {
        let [hip, knee, ankle] = self.joints().map(|joint| posture.position(joint));
        hip.distance(knee) + knee.distance(ankle)
    }
}
