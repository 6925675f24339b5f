//! The fields of TensorFlow's messages, in order of number.

use Label::{Choice, Plain, Repeated};
use Type::{Bool, Bytes, Double, Dtype, Float, Ignored, Int, Message, String, Visibility};

pub struct Kind {
    pub name: &'static str,
    pub fields: &'static [(&'static str, Type, Label)],
}

#[derive(Clone, Copy)]
pub enum Type {
    Int,
    Float,
    Double,
    Bool,
    Dtype,
    Visibility,
    String,
    Bytes,
    Message(&'static Kind),
    /// Valid, but of no use to docs.
    Ignored,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Plain,
    Repeated,
    /// One of a `oneof`.
    Choice,
}

impl Kind {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|(other, ..)| *other == name)
    }
}

impl std::fmt::Debug for Kind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(self.name)
    }
}

pub const VISIBILITIES: [&str; 4] = ["DEFAULT_VISIBILITY", "VISIBLE", "SKIP", "HIDDEN"];

macro_rules! kinds {
    ($($id:ident $name:literal { $($field:literal: $label:ident $type:expr),* $(,)? })*) => {
        $(pub static $id: Kind = Kind { name: $name, fields: &[$(($field, $type, $label)),*] };)*
    };
}

kinds! {
    OP_DEF "OpDef" {
        "name": Plain String,
        "input_arg": Repeated Message(&ARG_DEF),
        "output_arg": Repeated Message(&ARG_DEF),
        "attr": Repeated Message(&ATTR_DEF),
        "summary": Plain String,
        "description": Plain String,
        "deprecation": Plain Message(&DEPRECATION),
        "is_aggregate": Plain Bool,
        "is_stateful": Plain Bool,
        "is_commutative": Plain Bool,
        "allows_uninitialized_input": Plain Bool,
        "control_output": Repeated String,
        "is_distributed_communication": Plain Bool,
    }
    ARG_DEF "OpDef.ArgDef" {
        "name": Plain String,
        "description": Plain String,
        "type": Plain Dtype,
        "type_attr": Plain String,
        "number_attr": Plain String,
        "type_list_attr": Plain String,
        "handle_data": Repeated Ignored,
        "is_ref": Plain Bool,
        "experimental_full_type": Plain Ignored,
    }
    ATTR_DEF "OpDef.AttrDef" {
        "name": Plain String,
        "type": Plain String,
        "default_value": Plain Message(&ATTR_VALUE),
        "description": Plain String,
        "has_minimum": Plain Bool,
        "minimum": Plain Int,
        "allowed_values": Plain Message(&ATTR_VALUE),
    }
    DEPRECATION "OpDeprecation" { "version": Plain Int, "explanation": Plain String }
    API_DEF "ApiDef" {
        "graph_op_name": Plain String,
        "visibility": Plain Visibility,
        "endpoint": Repeated Message(&ENDPOINT),
        "in_arg": Repeated Message(&API_ARG),
        "out_arg": Repeated Message(&API_ARG),
        "attr": Repeated Message(&API_ATTR),
        "summary": Plain String,
        "description": Plain String,
        "description_prefix": Plain String,
        "description_suffix": Plain String,
        "arg_order": Repeated String,
        "deprecation_message": Plain String,
        "deprecation_version": Plain Int,
    }
    ENDPOINT "ApiDef.Endpoint" { "name": Plain String, "deprecated": Plain Bool, "deprecation_version": Plain Int }
    API_ARG "ApiDef.Arg" { "name": Plain String, "rename_to": Plain String, "description": Plain String }
    API_ATTR "ApiDef.Attr" {
        "name": Plain String,
        "rename_to": Plain String,
        "default_value": Plain Message(&ATTR_VALUE),
        "description": Plain String,
    }
    ATTR_VALUE "AttrValue" {
        "list": Choice Message(&LIST_VALUE),
        "s": Choice Bytes,
        "i": Choice Int,
        "f": Choice Float,
        "b": Choice Bool,
        "type": Choice Dtype,
        "shape": Choice Message(&SHAPE),
        "tensor": Choice Message(&TENSOR),
        "placeholder": Choice String,
        "func": Choice Message(&FUNCTION),
    }
    LIST_VALUE "AttrValue.ListValue" {
        "s": Repeated Bytes,
        "i": Repeated Int,
        "f": Repeated Float,
        "b": Repeated Bool,
        "type": Repeated Dtype,
        "shape": Repeated Message(&SHAPE),
        "tensor": Repeated Message(&TENSOR),
        "func": Repeated Message(&FUNCTION),
    }
    SHAPE "TensorShapeProto" { "dim": Repeated Message(&DIMENSION), "unknown_rank": Plain Bool }
    DIMENSION "TensorShapeProto.Dim" { "size": Plain Int, "name": Plain String }
    TENSOR "TensorProto" {
        "dtype": Plain Dtype,
        "tensor_shape": Plain Message(&SHAPE),
        "version_number": Plain Int,
        "tensor_content": Plain Bytes,
        "float_val": Repeated Float,
        "double_val": Repeated Double,
        "int_val": Repeated Int,
        "string_val": Repeated Bytes,
        "scomplex_val": Repeated Float,
        "int64_val": Repeated Int,
        "bool_val": Repeated Bool,
        "dcomplex_val": Repeated Double,
        "half_val": Repeated Int,
        "resource_handle_val": Repeated Ignored,
        "variant_val": Repeated Ignored,
        "uint32_val": Repeated Int,
        "uint64_val": Repeated Int,
        "float8_val": Plain Bytes,
    }
    FUNCTION "NameAttrList" { "name": Plain String, "attr": Repeated Message(&FUNCTION_ATTR) }
    FUNCTION_ATTR "NameAttrList.AttrEntry" { "key": Plain String, "value": Plain Message(&ATTR_VALUE) }
}
