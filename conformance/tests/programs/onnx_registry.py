"""Prints the installed ONNX's schemas as JSON: each one's facts, by operator and version."""

import json

import onnx.defs


def facts(schema):
    found = {"doc": schema.doc or "", "deprecated": schema.deprecated}
    for part, parameters in (("input", schema.inputs), ("output", schema.outputs)):
        for it in parameters:
            type_name = it.type_str if hasattr(it, "type_str") else it.typeStr
            found[f"{part} {it.name}"] = {"allowed-type": type_name, "arity": it.option.name, "wording": it.description}
    for name, it in schema.attributes.items():
        default = [it.required, it.default_value.SerializeToString().hex()]
        found[f"attribute {name}"] = {"allowed-type": it.type.name, "default": default, "wording": it.description}
    for it in schema.type_constraints:
        found[f"type constraint {it.type_param_str}"] = {"types": list(it.allowed_type_strs), "wording": it.description}
    return found


operators = {}
for schema in onnx.defs.get_all_schemas_with_history():
    operators.setdefault(f"{schema.domain}:{schema.name}", {})[schema.since_version] = facts(schema)
print(json.dumps(operators))
