//! TensorFlow's element types.

/// In order of number, as specs spell them.
const NAMES: &str = "invalid float double int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 \
    bfloat16 qint16 quint16 uint16 complex128 half resource variant uint32 uint64 float8_e5m2 float8_e4m3fn \
    float8_e4m3fnuz float8_e4m3b11fnuz float8_e5m2fnuz int4 uint4 int2 uint2 float4_e2m1fn";

/// A reference type's number is this much above its base type's.
const REFERENCE: i64 = 100;

static BY_NUMBER: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| NAMES.split(' ').collect());

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dtype(pub i64);

impl Dtype {
    pub const INVALID: Self = Self(0);
    pub const RESOURCE: Self = Self(20);

    /// From its name in a spec: `float`, `float32`, `float_ref`.
    pub fn from_spec(name: &str) -> Option<Self> {
        let base = name.strip_suffix("_ref").unwrap_or(name);
        let canonical = match base {
            "float16" => "half",
            "float32" => "float",
            "float64" => "double",
            other => other,
        };
        let number = BY_NUMBER.iter().position(|it| *it == canonical).filter(|number| *number > 0)?;
        Some(Self(number as i64 + if base == name { 0 } else { REFERENCE }))
    }

    /// From its name in protobuf text: `DT_FLOAT`.
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        let name = symbol.strip_prefix("DT_").filter(|name| !name.contains(char::is_lowercase))?;
        let base = name.strip_suffix("_REF").unwrap_or(name);
        let number = BY_NUMBER.iter().position(|it| it.eq_ignore_ascii_case(base))?;
        Some(Self(number as i64 + if base == name { 0 } else { REFERENCE }))
    }

    /// The members of `numbertype` and its kin.
    pub fn family(name: &str) -> Option<Vec<Self>> {
        let numbers: &[i64] = match name {
            "numbertype" | "numerictype" => {
                &[1, 2, 3, 4, 5, 6, 8, 9, 11, 12, 13, 14, 15, 16, 17, 18, 19, 22, 23]
            }
            "realnumbertype" | "realnumerictype" => &[1, 2, 3, 4, 5, 6, 9, 14, 17, 19, 22, 23],
            "quantizedtype" => &[11, 12, 13, 15, 16],
            _ => return None,
        };
        Some(numbers.iter().copied().map(Self).collect())
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        BY_NUMBER.iter().skip(1).copied()
    }

    pub fn is_reference(self) -> bool {
        self.0 > REFERENCE
    }

    /// Its name in a spec, unless its number is none of TensorFlow's.
    pub fn known_name(self) -> Option<String> {
        let (number, suffix) = if self.is_reference() { (self.0 - REFERENCE, "_ref") } else { (self.0, "") };
        Some(format!("{}{suffix}", BY_NUMBER.get(usize::try_from(number).ok()?)?))
    }

    pub fn name(self) -> String {
        self.known_name().unwrap_or_else(|| self.0.to_string())
    }

    pub fn symbol(self) -> String {
        self.known_name().map_or_else(|| self.0.to_string(), |name| format!("DT_{}", name.to_uppercase()))
    }
}
