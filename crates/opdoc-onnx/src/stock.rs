//! C++ that stands in for ONNX's headers, so that a schema pasted alone renders.

use std::fmt::Write;

use crate::attribute;
use crate::tree::Tree;

/// `TensorProto::DataType` by value, and the names that `type_builders.h` gives their tensors.
const DATA_TYPES: &str = "Undefined Float UInt8 Int8 UInt16 Int16 Int32 Int64 String Bool Float16 Double UInt32 UInt64 \
    Complex64 Complex128 BFloat16 Float8E4M3FN Float8E4M3FNUZ Float8E5M2 Float8E5M2FNUZ UInt4 Int4 Float4E2M1 \
    Float8E8M0 UInt2 Int2";

/// The type lists of `OpSchema`, which the conformance suite checks against the releases that have them.
/// `@` is another list; `seq` and `optional` wrap its items.
const TYPE_LISTS: &str = "
_ints: uint8 uint16 uint32 uint64 int8 int16 int32 int64
_floats: float16 float double
_ir9: float8e4m3fn float8e4m3fnuz float8e5m2 float8e5m2fnuz
_ir10: @_ir9 uint4 int4
_ir11: @_ir10 float4e2m1
_ir12: @_ir11 float8e8m0
_ir13: @_ir12 uint2 int2
_non_complex: @_ints bfloat16 @_floats string bool
numeric_types_for_math_reduction: uint32 uint64 int32 int64 @_floats
numeric_types_for_math_reduction_ir4 numeric_types_for_math_reduction_with_bfloat: @numeric_types_for_math_reduction bfloat16
numeric_types_for_math_reduction_ir9 numeric_types_for_math_reduction_ir10: @numeric_types_for_math_reduction_ir4 @_ir9
all_numeric_types: @_ints @_floats
all_numeric_types_ir4 all_numeric_types_with_bfloat: @all_numeric_types bfloat16
all_numeric_types_ir#: @all_numeric_types_ir4 @_ir#
all_numeric_sequence_types: seq@all_numeric_types
all_float_types_ir4: bfloat16 @_floats
all_float_types_ir9 all_float_types_ir10: @all_float_types_ir4 @_ir9
all_float_types_plus_Xint8_ir4: @all_float_types_ir4 int8 uint8
all_non_complex_numeric_types_plus_bool_ir4: @_ints @all_float_types_ir4 bool
all_tensor_types: @all_numeric_types string bool complex64 complex128
all_tensor_types_ir4 all_tensor_types_with_bfloat: @_non_complex complex64 complex128
all_tensor_types_ir#: @all_tensor_types_ir4 @_ir#
all_non_complex_tensor_types_ir10: @_non_complex @_ir10
all_non_complex_tensor_types_ir11: @_non_complex @_ir11
all_non_complex_tensor_types_ir12: @_non_complex @_ir12
all_non_complex_tensor_types_ir13: @_non_complex @_ir13
all_non_string_tensor_types_ir13: @all_non_complex_numeric_types_plus_bool_ir4 complex64 complex128 @_ir13
all_tensor_sequence_types: seq@all_tensor_types
all_tensor_sequence_types_ir4 all_tensor_sequence_types_with_bfloat: seq@all_tensor_types_ir4
all_tensor_sequence_types_ir#: seq@all_tensor_types_ir#
all_optional_types: optional@all_tensor_sequence_types optional@all_tensor_types
all_optional_types_ir4 all_optional_types_with_bfloat: optional@all_tensor_sequence_types_ir4 optional@all_tensor_types_ir4
all_optional_types_ir#: optional@all_tensor_sequence_types_ir4 optional@all_tensor_types_ir#
";

/// What `#` stands for in [`TYPE_LISTS`].
const IR_VERSIONS: [&str; 5] = ["9", "10", "11", "12", "13"];

const FIXED: &str = include_str!("stock.inc");

pub fn source(tree: &Tree) -> String {
    let stock_types =
        || (0..).zip(DATA_TYPES.split(' ')).map(|(value, name)| (name.to_uppercase(), value)).collect();
    let data_types: Vec<(String, u8)> =
        tree.data_types.as_ref().map_or_else(stock_types, |types| types.0.clone());
    let attribute_types: Vec<_> =
        (0..).zip(attribute::TYPES).map(|(value, name)| (name.to_uppercase(), value)).collect();

    // The flag is part of the text so that a change to it discards what was read before.
    let mut source = format!("{FIXED}\n// {}\nnamespace onnx {{\n", tree.takes_c_string_defaults);
    protobuf_enum(&mut source, "TensorProto", "DataType", &data_types);
    protobuf_enum(&mut source, "AttributeProto", "AttributeType", &attribute_types);
    source += "const char* const data_type_names[] = {";
    for value in 0..=data_types.iter().map(|(_, value)| *value).max().unwrap_or(0) {
        match data_types.iter().find(|(_, own)| *own == value && value > 0) {
            Some((name, _)) => source += &format!("\"{}\",", name.to_lowercase()),
            None => source += "nullptr,",
        }
    }
    source += "};\n";
    static LISTS: std::sync::OnceLock<String> = std::sync::OnceLock::new();
    source + LISTS.get_or_init(type_names) + "}\n"
}

/// An enum in each of the spellings that protobuf generates.
fn protobuf_enum(source: &mut String, message: &str, name: &str, values: &[(String, u8)]) {
    let list = |prefix: &str| {
        values.iter().fold(String::new(), |list, (entry, value)| format!("{list}{prefix}{entry} = {value},"))
    };
    let (long, short) = (list(&format!("{message}_{name}_")), list(""));
    let _ = writeln!(
        source,
        "enum {message}_{name} {{{long}}};\nstruct {message} {{ enum {name} {{{short} {long}}}; }};"
    );
}

fn type_lists() -> Vec<(String, Vec<String>)> {
    let mut lists: Vec<(String, Vec<String>)> = Vec::new();
    for line in TYPE_LISTS.lines() {
        for version in if line.contains('#') { &IR_VERSIONS[..] } else { &[""] } {
            let line = line.replace('#', version);
            let Some((names, parts)) = line.split_once(": ") else { continue };
            let items = parts.split(' ').flat_map(|part| match part.split_once('@') {
                None => vec![format!("tensor({part})")],
                Some((wrapper, other)) => {
                    let items = lists.iter().filter(|(name, _)| name == other).flat_map(|(_, items)| items);
                    items
                        .map(
                            |item| {
                                if wrapper.is_empty() { item.clone() } else { format!("{wrapper}({item})") }
                            },
                        )
                        .collect()
                }
            });
            let items: Vec<String> = items.collect();
            lists.extend(names.split(' ').map(|name| (name.to_owned(), items.clone())));
        }
    }
    lists.retain(|(name, _)| !name.starts_with('_'));
    lists
}

/// What may follow `scope::`, for completion.
pub fn members(scope: &str) -> Vec<String> {
    match scope {
        "AttributeProto" => attribute::TYPES[1..].iter().map(|name| name.to_uppercase()).collect(),
        "TensorProto" => DATA_TYPES.split(' ').map(str::to_uppercase).collect(),
        "OpSchema" => {
            let options =
                ["Single", "Optional", "Variadic", "Differentiable", "NonDifferentiable"].map(String::from);
            options.into_iter().chain(type_lists().into_iter().map(|(name, _)| name + "()")).collect()
        }
        _ => Vec::new(),
    }
}

fn type_names() -> String {
    let mut source = String::new();
    for (name, items) in type_lists() {
        let _ = writeln!(
            source,
            "std::vector<std::string> OpSchema::{name}() {{ return {{\"{}\"}}; }}",
            items.join("\",\"")
        );
    }
    for name in DATA_TYPES.split(' ').skip(1) {
        let _ = writeln!(source, "const char* const types::{name} = \"tensor({})\";", name.to_lowercase());
    }
    source
}
