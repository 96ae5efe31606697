use std::sync::Arc;

use anim_core::{JointMap, RawJoint, Skeleton, Transform, raw_mannequin};

use crate::fixtures::nth;

/// Each convention's trunk, arm, index finger and leg, with `%` for the side. A joint that the mannequin has no
/// counterpart of is in brackets, and the arms hang from the one with a `+`.
const CONVENTIONS: [(&str, [&str; 2], [&str; 4]); 12] = [
    (
        "Mixamo",
        ["Left", "Right"],
        [
            "mixamorig:Hips,mixamorig:Spine,(mixamorig:Spine1),+mixamorig:Spine2,mixamorig:Neck,mixamorig:Head,(mixamorig:HeadTop_End)",
            "mixamorig:%Shoulder,mixamorig:%Arm,mixamorig:%ForeArm,mixamorig:%Hand",
            "mixamorig:%HandIndex1,mixamorig:%HandIndex2,mixamorig:%HandIndex3,(mixamorig:%HandIndex4)",
            "mixamorig:%UpLeg,mixamorig:%Leg,mixamorig:%Foot,mixamorig:%ToeBase,(mixamorig:%Toe_End)",
        ],
    ),
    (
        "MotionBuilder",
        ["Left", "Right"],
        [
            "Bob_Hips,Bob_LowerBack,(Bob_Spine),+Bob_Spine1,(Bob_Neck),Bob_Neck1,Bob_Head",
            "Bob_%Shoulder,Bob_%Arm,(Bob_%ArmRoll),Bob_%ForeArm,Bob_%Hand",
            "(Bob_%InHandIndex),Bob_%HandIndex1,Bob_%HandIndex2,Bob_%HandIndex3",
            "(Bob_%HipJoint),Bob_%UpLeg,Bob_%Leg,Bob_%Foot,Bob_%ToeBase",
        ],
    ),
    (
        "Unreal",
        ["l", "r"],
        [
            "pelvis,spine_01,(spine_02),+spine_03,neck_01,head",
            "clavicle_%,upperarm_%,lowerarm_%,hand_%",
            "(index_metacarpal_%),index_01_%,index_02_%,index_03_%",
            "thigh_%,calf_%,foot_%,ball_%",
        ],
    ),
    (
        "Rigify",
        ["L", "R"],
        [
            "DEF-spine,DEF-spine.001,(DEF-spine.002),+DEF-spine.003,(DEF-spine.004),DEF-spine.005,DEF-spine.006",
            "DEF-shoulder.%,DEF-upper_arm.%,(DEF-upper_arm.%.001),DEF-forearm.%,(DEF-forearm.%.001),DEF-hand.%",
            "(DEF-palm.01.%),DEF-f_index.01.%,DEF-f_index.02.%,DEF-f_index.03.%",
            "DEF-thigh.%,(DEF-thigh.%.001),DEF-shin.%,(DEF-shin.%.001),DEF-foot.%,DEF-toe.%",
        ],
    ),
    (
        "Biped",
        ["L", "R"],
        [
            "Bip01 Pelvis,Bip01 Spine,Bip01 Spine1,+Bip01 Neck,Bip01 Head,(Bip01 HeadNub)",
            "Bip01 % Clavicle,Bip01 % UpperArm,Bip01 % Forearm,Bip01 % Hand",
            "Bip01 % Finger1,Bip01 % Finger11,Bip01 % Finger12,(Bip01 % Finger1Nub)",
            "Bip01 % Thigh,Bip01 % Calf,Bip01 % Foot,Bip01 % Toe0",
        ],
    ),
    (
        "MakeHuman",
        ["L", "R"],
        [
            "root,spine05,(spine04),(spine03),(spine02),+spine01,(neck01),(neck02),neck03,head",
            "clavicle.%,(shoulder01.%),upperarm01.%,(upperarm02.%),lowerarm01.%,(lowerarm02.%),wrist.%",
            "(metacarpal1.%),finger2-1.%,finger2-2.%,finger2-3.%",
            "(pelvis.%),upperleg01.%,(upperleg02.%),lowerleg01.%,(lowerleg02.%),foot.%,toe1-1.%",
        ],
    ),
    (
        "VRM",
        ["left", "right"],
        [
            "hips,spine,(chest),+upperChest,neck,head",
            "%Shoulder,%UpperArm,%LowerArm,%Hand",
            "%IndexProximal,%IndexIntermediate,%IndexDistal",
            "%UpperLeg,%LowerLeg,%Foot,%Toes",
        ],
    ),
    (
        "VRoid",
        ["L", "R"],
        [
            "J_Bip_C_Hips,J_Bip_C_Spine,+J_Bip_C_Chest,J_Bip_C_Neck,J_Bip_C_Head",
            "J_Bip_%_Shoulder,J_Bip_%_UpperArm,J_Bip_%_LowerArm,J_Bip_%_Hand",
            "J_Bip_%_Index1,J_Bip_%_Index2,J_Bip_%_Index3",
            "J_Bip_%_UpperLeg,J_Bip_%_LowerLeg,J_Bip_%_Foot,J_Bip_%_ToeBase",
        ],
    ),
    (
        "Poser",
        ["l", "r"],
        [
            "hip,abdomen,+chest,neck,head",
            "%Collar,%Shldr,%ForeArm,%Hand",
            "%Index1,%Index2,%Index3",
            "%Thigh,%Shin,%Foot,%Toe",
        ],
    ),
    (
        "Daz",
        ["l", "r"],
        [
            "hip,abdomenLower,(abdomenUpper),(chestLower),+chestUpper,(neckLower),neckUpper,head",
            "%Collar,%ShldrBend,(%ShldrTwist),%ForearmBend,(%ForearmTwist),%Hand",
            "(%Carpal1),%Index1,%Index2,%Index3",
            "%ThighBend,(%ThighTwist),%Shin,%Foot,(%Metatarsals),%Toe",
        ],
    ),
    (
        "Character Creator",
        ["L", "R"],
        [
            "CC_Base_Hip,CC_Base_Waist,+CC_Base_Spine02,CC_Base_NeckTwist01,CC_Base_Head",
            "CC_Base_%_Clavicle,CC_Base_%_Upperarm,CC_Base_%_Forearm,CC_Base_%_Hand",
            "CC_Base_%_Index1,CC_Base_%_Index2,CC_Base_%_Index3",
            "CC_Base_%_Thigh,CC_Base_%_Calf,CC_Base_%_Foot,CC_Base_%_ToeBase",
        ],
    ),
    (
        "SMPL",
        ["left", "right"],
        [
            "pelvis,spine1,(spine2),+spine3,neck,head",
            "%_collar,%_shoulder,%_elbow,%_wrist",
            "%_index1,%_index2,%_index3",
            "%_hip,%_knee,%_ankle,%_foot",
        ],
    ),
];

/// A convention's skeleton, and those of its joints that should be paired, in the same order for every convention.
fn skeleton((_, sides, [trunk, arm, finger, leg]): (&str, [&str; 2], [&str; 4])) -> (Arc<Skeleton>, Vec<String>) {
    let (mut joints, mut wanted) = (Vec::new(), Vec::new());
    let mut add = |chain: String, mut parent: Option<u32>| {
        for entry in chain.split(',') {
            let (name, source) = (entry.trim_matches(['(', ')', '+']).to_owned(), joints.len() as u32);
            wanted.extend((!entry.starts_with('(')).then(|| name.clone()));
            joints.push(RawJoint { name, source, parent: parent.replace(source), rest: Transform::IDENTITY });
        }
    };
    add(trunk.into(), None);
    for side in sides {
        add(
            format!("{arm},{finger}").replace('%', side),
            trunk.split(',').position(|entry| entry.starts_with('+')).map(|chest| chest as u32),
        );
        add(leg.replace('%', side), Some(0));
    }
    (Skeleton::new(&joints, &[]).unwrap(), wanted)
}

#[test]
fn every_common_naming_is_recognised() {
    let (vroid, expected) = skeleton(CONVENTIONS[7]);
    for convention in CONVENTIONS {
        let (motion, wanted) = skeleton(convention);
        let map = JointMap::guess(&motion, &vroid);
        let driver =
            |name: &String| map.driver(vroid.joint(name).unwrap()).map_or("", |joint| motion.joint_name(joint));
        assert_eq!(Vec::from_iter(expected.iter().map(driver)), wanted, "{}", convention.0);
    }
}

#[test]
fn a_map_reads_back_whatever_its_names_hold() {
    let names = ["plain", "with space", "a=b", "#1", "@0", "", "twice", "twice", " padded", "line\nbreak", "左腕"];
    let joint = |(source, name): (u32, &str)| RawJoint {
        name: name.into(),
        source: source * 2,
        parent: None,
        rest: Transform::IDENTITY,
    };
    let skeleton = Skeleton::new(&Vec::from_iter((0..).zip(names).map(joint)), &[]).unwrap();
    let mut map = JointMap::new(&skeleton, &skeleton);
    (0..9).for_each(|index| map.insert(nth(&skeleton, index * 2), nth(&skeleton, 20 - index * 2)));
    let text = map.to_string();
    for text in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").replace(" = ", "\t=\t"))] {
        assert!(JointMap::parse(&text, &skeleton, &skeleton).unwrap().pairs().eq(map.pairs()), "{text}");
    }
}

#[test]
fn a_faulty_map_names_its_line() {
    let skeleton = raw_mannequin().skeleton;
    for (text, message) in [
        ("# note\n\nhips hips", "line 3: expected `MOTION'S JOINT = MODEL'S JOINT`"),
        ("hips = hips\r\nhed = head", "line 2: in the motion, there is no joint named `hed`; the nearest is `head`"),
        ("hips = @99", "line 1: the model has no joint number 99"),
        ("hips = head\nneck = head", "line 2: the model's `head` already follows `hips`"),
    ] {
        assert_eq!(JointMap::parse(text, &skeleton, &skeleton).unwrap_err().to_string(), message);
    }
}
