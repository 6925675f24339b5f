// The names that ONNX's headers give a schema. `stock.rs` adds the enums and the type lists.
#define ONNX_ML 1
#define ONNX_NAMESPACE onnx
#define ONNX_API
#define GET_OP_DOC_STR(text) (text)
#define POPULATE_OP_DOC_STR(...) { __VA_ARGS__ }

namespace onnx {

const bool OPTIONAL_VALUE = false;
const char* const ONNX_DOMAIN = "";
const char* const AI_ONNX_ML_DOMAIN = "ai.onnx.ml";

struct OpSchema {
  enum FormalParameterOption { Single, Optional, Variadic };
  enum DifferentiationCategory { Unknown, Differentiable, NonDifferentiable };
  enum class SupportType { COMMON, EXPERIMENTAL };
  static const int kUninitializedSinceVersion = -1;
};
using SupportType = OpSchema::SupportType;

std::string Utils::DataTypeUtils::ToDataTypeString(int type) { return data_type_names[type]; }

namespace types {
using Names = std::vector<std::string>;
using DataTypes = std::vector<TensorProto::DataType>;

std::string around(const std::string& wrapper, const std::string& inner) { return wrapper + "(" + inner + ")"; }
std::string name_of(int type) { return data_type_names[type]; }
Names each_within(const char* wrapper, Names names) {
  for (auto& name : names) name = around(wrapper, name);
  return names;
}
Names names_of(DataTypes types) {
  Names names;
  for (int type : types) names.push_back(name_of(type));
  return names;
}

std::string Tensor(int type) { return around("tensor", name_of(type)); }
std::string SparseTensor(int type) { return around("sparse_tensor", name_of(type)); }
std::string Sequence(std::string name) { return around("seq", name); }
std::string Optional(std::string name) { return around("optional", name); }
template <int Key> std::string Map(std::string name) { return around("map", name_of(Key) + ", " + name); }
Names Tensors(DataTypes types) { return each_within("tensor", names_of(types)); }
Names SparseTensors(DataTypes types) { return each_within("sparse_tensor", names_of(types)); }
Names Sequence(Names names) { return each_within("seq", names); }
Names Optional(Names names) { return each_within("optional", names); }
Names Concat(Names first, Names second) {
  for (auto& name : second) first.push_back(name);
  return first;
}
}  // namespace types

}  // namespace onnx
