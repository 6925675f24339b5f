//! From the calls on an `OpSchema` to the operator model.

use std::sync::Arc;

use opdoc_cpp::{Call, Constant, Evaluation, Registration, Step};
use opdoc_schema::*;
use opdoc_source::{Diagnostic, Order, Span, Unknown};

use crate::{attribute, dialect};

/// What one file registers.
#[derive(Default)]
pub struct Bound {
    pub operators: Vec<Arc<Operator>>,
    pub lost: Vec<Unknown>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn bind(evaluation: Evaluation, takes_c_string_defaults: bool) -> Bound {
    let mut bound = Bound { lost: evaluation.lost, ..Bound::default() };
    for registration in evaluation.registrations {
        match operator(registration, takes_c_string_defaults) {
            Ok(operator) => {
                bound.diagnostics.extend(misplaced_variadics(&operator));
                bound.operators.push(Arc::new(operator));
            }
            Err(unknown) => bound.lost.push(unknown),
        }
    }
    bound
}

fn operator(
    Registration { marker, steps, extent, sources }: Registration,
    takes_c_string_defaults: bool,
) -> Known<Operator> {
    let mut operator =
        Operator::new(Framework::Onnx, marker.text(0)?.into_string(), marker.argument(0)?.span);
    (operator.extent, operator.sources) = (extent, sources);
    let (mut version, mut bodies) = (Ok(1), Vec::new());
    let mut domain = Ok(String::new());
    for step in &steps {
        let call = match step {
            Step::Call(call) => call,
            Step::Gap(unknown) => {
                operator.gaps.push(Gap { part: Part::Anything, unknown: unknown.clone() });
                continue;
            }
        };
        let (part, outcome) = match call.name {
            "Input" => (Part::Inputs, add_parameter(&mut operator, call, Part::Inputs)),
            "Output" => (Part::Outputs, add_parameter(&mut operator, call, Part::Outputs)),
            "Attr" => (Part::Attributes, attribute::add(&mut operator, call, takes_c_string_defaults)),
            "TypeConstraint" => (Part::TypeConstraints, add_constraint(&mut operator, call)),
            "FunctionBody" | "SetContextDependentFunctionBodyBuilder" => {
                (Part::FunctionBody, body_opset(call).map(|it| bodies.push(it)))
            }
            "SetSupportLevel" => {
                (Part::Anything, call.int(0).map(|level| operator.experimental = level == 1))
            }
            name => {
                match name {
                    "SetDoc" => operator.doc = call.takes_at_most(1).and_then(|()| call.text(0)),
                    "Deprecate" => operator.deprecation = Some(Deprecation::default()),
                    "SetDomain" => domain = call.text(0).map(|text| text.into_string()),
                    "SetName" if marker.arguments.len() == 1 => operator.name = call.text(0)?.into_string(),
                    "SinceVersion" => version = call.int(0),
                    _ => {}
                }
                continue;
            }
        };
        operator.gaps.extend(outcome.err().map(|unknown| Gap { part, unknown }));
    }
    // These macros set the domain and the version after the chain.
    if let Some(fixed) = dialect::domain_of(marker.name) {
        (domain, version) = (Ok(fixed.into()), marker.int(1));
    } else if marker.arguments.len() > 1 {
        (domain, version) = (marker.text(2).map(|text| text.into_string()), marker.int(3));
    }
    let name = &operator.name;
    let about = |what: &str, unknown: Unknown| {
        Unknown::new(format!("the {what} of {name} is unknown: {}", unknown.reason), unknown.span)
    };
    let version = version.map_err(|unknown| about("version", unknown))?;
    operator.domain = domain.map_err(|unknown| about("domain", unknown))?;
    operator.since_version = Some(version);
    operator.function_opsets = bodies.into_iter().map(|opset| opset.unwrap_or(version)).collect();
    operator.function_opsets.order();
    operator.function_opsets.dedup();
    operator.doubt_missing_doc();
    Ok(operator)
}

/// The opset that a function body is for, if it names one.
fn body_opset(call: &Call) -> Known<Option<i64>> {
    match call.arguments.get(1..).and_then(<[_]>::last).map(|last| &last.value) {
        Some(Ok(Constant::Int(opset))) if *opset != -1 => Ok(Some(*opset)),
        Some(Err(unknown)) => Err(unknown.clone()),
        _ => Ok(None),
    }
}

fn add_parameter(operator: &mut Operator, call: &Call, part: Part) -> Known<()> {
    let index =
        usize::try_from(call.int(0)?).map_err(|_| Unknown::new("an index cannot be negative", call.span))?;
    let options = || -> Known<_> {
        call.takes_at_most(8)?;
        let arity = match call.int_or(4, 0)? {
            0 => Arity::Single,
            1 => Arity::Optional,
            _ => Arity::Variadic { homogeneous: call.int_or(5, 1)? != 0, min: call.int_or(6, 1)? },
        };
        Ok((arity, Some(call.int_or(7, 0)?).filter(|category| *category != 0).map(|category| category == 1)))
    };
    let (arity, differentiable) = options().unwrap_or((Arity::Single, None));
    let (name, description, type_name) = (call.text(1)?, call.text(2), call.text(3));
    operator.set_parameter(
        part,
        Parameter { index, name, description, type_name, arity, differentiable, span: call.span },
    );
    options().map(drop)
}

fn add_constraint(operator: &mut Operator, call: &Call) -> Known<()> {
    let name = call.text(0)?;
    if operator.type_constraints.iter().any(|known| known.name == name) {
        return Err(Unknown::new(format!("ONNX refuses a second type constraint named `{name}`"), call.span));
    }
    let types = call.argument(1).and_then(|list| {
        list.read("a list of type names", |value| match value {
            Constant::List(items) => items.iter().map(|item| Some(item.as_text()?.to_string())).collect(),
            _ => None,
        })
    });
    operator.type_constraints.push(TypeConstraint {
        name,
        types,
        description: call.text(2),
        span: call.span,
    });
    call.takes_at_most(3)
}

fn misplaced_variadics(operator: &Operator) -> impl Iterator<Item = Diagnostic> {
    let leading =
        [&operator.inputs, &operator.outputs].into_iter().flat_map(|list| list.iter().rev().skip(1));
    let spans = leading
        .filter(|parameter| matches!(parameter.arity, Arity::Variadic { .. }))
        .map(|parameter| parameter.span);
    spans.map(|span: Span| {
        Diagnostic::error("invalid-schema", "ONNX refuses a variadic parameter that is not the last", span)
    })
}
