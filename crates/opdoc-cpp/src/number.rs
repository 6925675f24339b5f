//! Arithmetic as a 64-bit Linux compiler does it. What C++ leaves undefined is an error here.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IntType {
    /// One for `bool`.
    pub bits: u8,
    pub signed: bool,
    /// Tells one enum from another; zero for a plain integer.
    pub enum_id: u32,
}

impl IntType {
    pub const BOOL: Self = Self::new(1, false);
    pub const CHAR: Self = Self::new(8, true);
    pub const INT: Self = Self::new(32, true);
    pub const UNSIGNED: Self = Self::new(32, false);
    pub const LONG: Self = Self::new(64, true);
    pub const SIZE: Self = Self::new(64, false);

    pub const fn new(bits: u8, signed: bool) -> Self {
        Self { bits, signed, enum_id: 0 }
    }

    pub fn min(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.min()..=self.max()).contains(&value)
    }

    pub fn promoted(self) -> Self {
        if self.bits < 32 { Self::INT } else { Self::new(self.bits, self.signed) }
    }

    fn wrap(self, value: i128) -> i128 {
        if self.bits == 1 {
            i128::from(value != 0)
        } else {
            (value.wrapping_sub(self.min()) & ((1 << self.bits) - 1)) + self.min()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    Int(IntType),
    Float,
    Double,
}

impl NumberType {
    /// The type that the usual arithmetic conversions give both operands.
    pub fn common(self, other: Self) -> Self {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => {
                let (a, b) = (a.promoted(), b.promoted());
                Self::Int(if (a.bits, !a.signed) >= (b.bits, !b.signed) { a } else { b })
            }
            (Self::Double, _) | (_, Self::Double) => Self::Double,
            _ => Self::Float,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Int(i128, IntType),
    Float(f32),
    Double(f64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    BitAnd,
    BitXor,
    BitOr,
    And,
    Or,
    Comma,
}

impl Operator {
    /// What a comparison says of operands in this order (`None` for NaN). `None` if it is no comparison.
    pub fn compare(self, order: Option<std::cmp::Ordering>) -> Option<bool> {
        Some(match self {
            Self::Less => order.is_some_and(|order| order.is_lt()),
            Self::LessOrEqual => order.is_some_and(|order| order.is_le()),
            Self::Greater => order.is_some_and(|order| order.is_gt()),
            Self::GreaterOrEqual => order.is_some_and(|order| order.is_ge()),
            Self::Equal => order.is_some_and(|order| order.is_eq()),
            Self::NotEqual => !order.is_some_and(|order| order.is_eq()),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Plus,
    Minus,
    Not,
    Complement,
}

const OVERFLOW: &str = "this overflows a signed integer";

impl Number {
    /// `std::string::npos`.
    pub const NO_POSITION: Self = Self::Int(u64::MAX as i128, IntType::SIZE);

    pub fn bool(value: bool) -> Self {
        Self::Int(value.into(), IntType::BOOL)
    }

    pub fn char(byte: u8) -> Self {
        Self::Int((byte as i8).into(), IntType::CHAR)
    }

    pub fn int(value: i32) -> Self {
        Self::Int(value.into(), IntType::INT)
    }

    pub fn size(value: usize) -> Self {
        Self::Int(value as i128, IntType::SIZE)
    }

    pub fn ty(self) -> NumberType {
        match self {
            Self::Int(_, ty) => NumberType::Int(ty),
            Self::Float(_) => NumberType::Float,
            Self::Double(_) => NumberType::Double,
        }
    }

    pub fn is_true(self) -> bool {
        self.to_f64() != 0.0
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value, _) => value as f64,
            Self::Float(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    pub fn convert(self, to: NumberType) -> Result<Self, &'static str> {
        Ok(match (self, to) {
            (Self::Int(value, _), NumberType::Int(ty)) => Self::Int(ty.wrap(value), ty),
            (_, NumberType::Int(IntType::BOOL)) => Self::bool(self.is_true()),
            (_, NumberType::Int(ty)) => {
                let whole = Some(self.to_f64()).filter(|value| !value.is_nan()).map(|value| value as i128);
                Self::Int(
                    whole
                        .filter(|whole| ty.holds(*whole))
                        .ok_or("this number does not fit its integer type")?,
                    ty,
                )
            }
            (Self::Int(value, _), NumberType::Float) => Self::Float(value as f32),
            (_, NumberType::Float) => Self::Float(self.to_f64() as f32),
            (_, NumberType::Double) => Self::Double(self.to_f64()),
        })
    }

    pub fn unary(self, sign: Sign) -> Result<Self, &'static str> {
        match (sign, self) {
            (Sign::Not, _) => Ok(Self::bool(!self.is_true())),
            (Sign::Plus, _) => self.convert(self.ty().common(self.ty())),
            (Sign::Minus, Self::Int(..)) => Self::int(0).binary(Operator::Subtract, self),
            (Sign::Minus, Self::Float(value)) => Ok(Self::Float(-value)),
            (Sign::Minus, Self::Double(value)) => Ok(Self::Double(-value)),
            (Sign::Complement, _) => Self::int(-1).binary(Operator::BitXor, self),
        }
    }

    pub fn binary(self, operator: Operator, other: Self) -> Result<Self, &'static str> {
        match (operator, self, other) {
            (Operator::And, ..) => return Ok(Self::bool(self.is_true() && other.is_true())),
            (Operator::Or, ..) => return Ok(Self::bool(self.is_true() || other.is_true())),
            (Operator::Comma, ..) => return Ok(other),
            (Operator::ShiftLeft | Operator::ShiftRight, Self::Int(value, ty), Self::Int(count, _)) => {
                let ty = ty.promoted();
                if !(0..ty.bits.into()).contains(&count) {
                    return Err("this shifts by more bits than the type has");
                }
                let shifted = if operator == Operator::ShiftLeft { value << count } else { value >> count };
                return Ok(Self::Int(ty.wrap(shifted), ty));
            }
            _ => {}
        }
        let ty = self.ty().common(other.ty());
        match (self.convert(ty)?, other.convert(ty)?) {
            (Self::Int(a, ty), Self::Int(b, _)) => integer(operator, a, b, ty),
            (a, b) => {
                // A double holds the exact result of two floats closely enough that rounding twice is harmless.
                let (a, b) = (a.to_f64(), b.to_f64());
                let result = match operator {
                    Operator::Add => a + b,
                    Operator::Subtract => a - b,
                    Operator::Multiply => a * b,
                    Operator::Divide => a / b,
                    _ => {
                        return operator
                            .compare(a.partial_cmp(&b))
                            .map(Self::bool)
                            .ok_or("this needs integers");
                    }
                };
                Self::Double(result).convert(ty)
            }
        }
    }
}

fn integer(operator: Operator, a: i128, b: i128, ty: IntType) -> Result<Number, &'static str> {
    let exact = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a.wrapping_mul(b),
        Operator::Divide | Operator::Remainder if b == 0 => return Err("this divides by zero"),
        Operator::Divide => a / b,
        Operator::Remainder if !ty.holds(a / b) => return Err(OVERFLOW),
        Operator::Remainder => a % b,
        Operator::BitAnd => a & b,
        Operator::BitXor => a ^ b,
        Operator::BitOr => a | b,
        _ => {
            return operator.compare(Some(a.cmp(&b))).map(Number::bool).ok_or("this operator does not apply");
        }
    };
    if ty.signed && !ty.holds(exact) { Err(OVERFLOW) } else { Ok(Number::Int(ty.wrap(exact), ty)) }
}
