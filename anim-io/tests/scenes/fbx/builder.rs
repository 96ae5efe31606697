//! Writes FBX 7.4 in both of its encodings.

use std::fmt::Write;

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
pub(crate) const ROOT: i64 = 0;

#[derive(Clone)]
pub(crate) enum Value {
    Integer(i64),
    Number(f64),
    Text(String),
    /// A class, and a name.
    Name(&'static str, String),
    Integers(Vec<i64>),
    Numbers(Vec<f64>),
}

#[derive(Clone)]
pub(crate) struct Record(&'static str, Vec<Value>, Vec<Record>);

pub(crate) fn text(name: &'static str, text: &str) -> Record {
    Record(name, vec![Value::Text(text.into())], Vec::new())
}

pub(crate) fn integers(name: &'static str, values: &[i64]) -> Record {
    Record(name, vec![Value::Integers(values.into())], Vec::new())
}

pub(crate) fn numbers(name: &'static str, values: &[f64]) -> Record {
    Record(name, vec![Value::Numbers(values.into())], Vec::new())
}

/// A layer of a mesh that has a value for each `mapping`, such as `ByPolygon`.
pub(crate) fn layer(name: &'static str, mapping: &str, values: Record) -> Record {
    let children = vec![text("MappingInformationType", mapping), text("ReferenceInformationType", "Direct"), values];
    Record(name, vec![Value::Integer(0)], children)
}

pub(crate) fn properties(all: &[(&str, &[f64])]) -> Record {
    let property = |&(name, values): &(&str, &[f64])| {
        let value = |&value: &f64| if value.abs() > 1e9 { Value::Integer(value as i64) } else { Value::Number(value) };
        let words = [name, "", "", "A"].map(|word| Value::Text(word.into()));
        Record("P", words.into_iter().chain(values.iter().map(value)).collect(), Vec::new())
    };
    Record("Properties70", Vec::new(), all.iter().map(property).collect())
}

/// What a key does until the next.
#[derive(Clone, Copy)]
pub(crate) enum Way {
    Step = 0x2,
    Linear = 0x4,
    /// A cubic with flat tangents.
    Eased = 0x408,
}

#[derive(Clone, Default)]
pub(crate) struct Fbx {
    pub(crate) settings: Vec<(&'static str, &'static [f64])>,
    objects: Vec<Record>,
    connections: Vec<Record>,
}

impl Fbx {
    /// Returns its ID.
    pub(crate) fn add(&mut self, [tag, class, kind]: [&'static str; 3], name: &str, children: Vec<Record>) -> i64 {
        let id = self.objects.len() as i64 + 1;
        let values = vec![Value::Integer(id), Value::Name(class, name.into()), Value::Text(kind.into())];
        self.objects.push(Record(tag, values, children));
        id
    }

    /// To one of the properties of `parent` or, if that is empty, to the object. Returns `child`.
    pub(crate) fn connect(&mut self, child: i64, parent: i64, property: &str) -> i64 {
        let kind = Value::Text(if property.is_empty() { "OO" } else { "OP" }.into());
        let mut values = vec![kind, Value::Integer(child), Value::Integer(parent)];
        values.extend((!property.is_empty()).then(|| Value::Text(property.into())));
        self.connections.push(Record("C", values, Vec::new()));
        child
    }

    pub(crate) fn add_to(&mut self, parent: i64, kind: [&'static str; 3], name: &str, children: Vec<Record>) -> i64 {
        let id = self.add(kind, name, children);
        self.connect(id, parent, "")
    }

    /// It inherits as a plain hierarchy does, unless `own` says otherwise.
    pub(crate) fn node(&mut self, name: &str, parent: i64, own: &[(&str, &[f64])]) -> i64 {
        let mut all = own.to_vec();
        all.extend(own.iter().all(|(name, _)| *name != "InheritType").then_some(("InheritType", &[1.0][..])));
        self.add_to(parent, ["Model", "Model", "Null"], name, vec![properties(&all)])
    }

    /// The last corner of each polygon is given as `!index`.
    pub(crate) fn mesh(&mut self, node: i64, points: &[[f64; 3]], corners: &[i64], layers: &[Record]) -> i64 {
        let shape = [numbers("Vertices", points.as_flattened()), integers("PolygonVertexIndex", corners)];
        self.add_to(node, ["Geometry", "Geometry", "Mesh"], "", [&shape, layers].concat())
    }

    /// Returns its layer.
    pub(crate) fn take(&mut self, name: &str, seconds: [f64; 2]) -> i64 {
        let [start, stop] = seconds.map(|seconds| [seconds * TICKS_PER_SECOND]);
        let span = properties(&[("LocalStart", &start), ("LocalStop", &stop)]);
        let take = self.add(["AnimationStack", "AnimStack", ""], name, vec![span]);
        self.add_to(take, ["AnimationLayer", "AnimLayer", ""], "Layer", Vec::new())
    }

    /// Keys one component, such as `d|X`, of a property. Each key is seconds and a value.
    pub(crate) fn key(
        &mut self,
        layer: i64,
        object: i64,
        [property, component]: [&str; 2],
        way: Way,
        keys: &[[f64; 2]],
    ) {
        let value = self.add_to(layer, ["AnimationCurveNode", "AnimCurveNode", ""], "", Vec::new());
        self.connect(value, object, property);
        let times: Vec<_> = keys.iter().map(|key| (key[0] * TICKS_PER_SECOND) as i64).collect();
        // Two weights of a third, as 16-bit ten-thousandths in the bits of a float.
        let thirds = f32::from_bits(3333 << 16 | 3333).into();
        let curve = vec![
            integers("KeyTime", &times),
            numbers("KeyValueFloat", &keys.iter().map(|key| key[1]).collect::<Vec<_>>()),
            integers("KeyAttrFlags", &[way as i64]),
            numbers("KeyAttrDataFloat", &[0.0, 0.0, thirds, 0.0]),
            integers("KeyAttrRefCount", &[keys.len() as i64]),
        ];
        let curve = self.add(["AnimationCurve", "AnimCurve", ""], "", curve);
        self.connect(curve, value, component);
    }

    /// Has the last curve go on past both ends of its keys, in the way that FBX's letter names.
    pub(crate) fn extrapolate(&mut self, way: char) {
        let setting = |name, value| Record(name, vec![Value::Integer(value)], Vec::new());
        let side = |name| Record(name, Vec::new(), vec![setting("Type", way as i64), setting("Repetition", -1)]);
        self.objects.last_mut().unwrap().2.extend(["Pre-Extrapolation", "Post-Extrapolation"].map(side));
    }

    fn sections(&self) -> [Record; 4] {
        let version = Record("FBXVersion", vec![Value::Integer(7400)], Vec::new());
        [
            ("FBXHeaderExtension", vec![version]),
            ("GlobalSettings", vec![properties(&self.settings)]),
            ("Objects", self.objects.clone()),
            ("Connections", self.connections.clone()),
        ]
        .map(|(name, children)| Record(name, Vec::new(), children))
    }

    pub(crate) fn ascii(&self) -> String {
        let mut out = "; FBX 7.4.0 project file\n".to_owned();
        self.sections().iter().for_each(|section| section.write_text(&mut out));
        out
    }

    pub(crate) fn binary(&self) -> Vec<u8> {
        let mut out = [b"Kaydara FBX Binary  \0\x1a\0".as_slice(), &7400_u32.to_le_bytes()].concat();
        self.sections().iter().for_each(|section| section.write_bytes(&mut out));
        out.extend([0; 13]);
        out
    }
}

impl Record {
    fn write_text(&self, out: &mut String) {
        fn array(values: &[impl ToString]) -> String {
            let words: Vec<_> = values.iter().map(ToString::to_string).collect();
            format!("*{} {{\n\ta: {}\n}}", words.len(), words.join(","))
        }
        let Self(name, values, children) = self;
        let values = values.iter().map(|value| match value {
            Value::Integer(integer) => integer.to_string(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => format!("\"{text}\""),
            Value::Name(class, name) => format!("\"{class}::{name}\""),
            Value::Integers(integers) => array(integers),
            // These are written as their bits.
            Value::Numbers(numbers) if *name == "KeyAttrDataFloat" => {
                array(&numbers.iter().map(|&number| (number as f32).to_bits()).collect::<Vec<_>>())
            }
            Value::Numbers(numbers) => array(numbers),
        });
        write!(out, "{name}: {}", values.collect::<Vec<_>>().join(", ")).unwrap();
        if !children.is_empty() || self.1.is_empty() {
            out.push_str(" {\n");
            children.iter().for_each(|child| child.write_text(out));
            out.push('}');
        }
        out.push('\n');
    }

    fn write_bytes(&self, out: &mut Vec<u8>) {
        let Self(name, values, children) = self;
        let word = |number: usize| (number as u32).to_le_bytes();
        let string = |text: &str| [b"S".as_slice(), &word(text.len()), text.as_bytes()].concat();
        let array = |code: &[u8], all: Vec<[u8; 8]>| {
            [code, &word(all.len()), &word(0), &word(8 * all.len()), all.as_flattened()].concat()
        };
        let body = values.iter().flat_map(|value| match value {
            Value::Integer(integer) => [b"L".as_slice(), &integer.to_le_bytes()].concat(),
            Value::Number(number) => [b"D".as_slice(), &number.to_le_bytes()].concat(),
            Value::Text(text) => string(text),
            Value::Name(class, name) => string(&format!("{name}\0\u{1}{class}")),
            Value::Integers(all) => array(b"l", all.iter().map(|integer| integer.to_le_bytes()).collect()),
            Value::Numbers(all) => array(b"d", all.iter().map(|number| number.to_le_bytes()).collect()),
        });
        let (body, start): (Vec<_>, _) = (body.collect(), out.len());
        out.extend(
            [&word(0)[..], &word(values.len()), &word(body.len()), &[name.len() as u8], name.as_bytes(), &body]
                .concat(),
        );
        children.iter().for_each(|child| child.write_bytes(out));
        out.extend(if children.is_empty() { &[][..] } else { &[0; 13] });
        let end = word(out.len());
        out[start..start + 4].copy_from_slice(&end);
    }
}
