//! From registrations to the operator model.

use opdoc_cpp::{Call, Constant, Evaluation, Registration, Step};
use opdoc_schema::*;
use opdoc_source::{Span, Text, Unknown};

/// What one file registers.
#[derive(Default)]
pub struct Bound {
    pub schemas: Vec<Operator>,
    pub implemented: Vec<Implemented>,
    pub lost: Vec<Unknown>,
}

pub struct Implemented {
    pub operator: String,
    pub implementation: Implementation,
    pub span: Span,
}

pub fn bind(evaluation: Evaluation) -> Bound {
    let mut bound = Bound { lost: evaluation.lost, ..Bound::default() };
    for registration in evaluation.registrations {
        let outcome = match registration.marker.name.strip_prefix("REGISTER_") {
            Some(rest) => implemented(&registration.marker, rest).map(|it| bound.implemented.push(it)),
            None => schema(registration).map(|it| bound.schemas.push(it)),
        };
        bound.lost.extend(outcome.err());
    }
    bound
}

/// `rest` is the macro's name after `REGISTER_`.
fn implemented(marker: &Call, rest: &str) -> Known<Implemented> {
    let name = marker.text(0)?;
    let (operator, engine) =
        name.split_once("_ENGINE_").map_or((&*name, None), |(name, engine)| (name, Some(engine.to_owned())));
    let (device, engine) = match rest.split('_').next().unwrap_or_default() {
        "CUDNN" => ("CUDA", Some("CUDNN".into())),
        "MIOPEN" => ("HIP", Some("MIOPEN".into())),
        device if marker.arguments.len() > 1 => (device, Some(marker.text(1)?.into_string())),
        device => (device, engine),
    };
    let implementation = Implementation { device: device.into(), engine };
    Ok(Implemented { operator: operator.into(), implementation, span: marker.argument(0)?.span })
}

fn schema(Registration { marker, steps, extent, sources }: Registration) -> Known<Operator> {
    // A name that a macro's body computes has no place of its own at the macro's use.
    let span = Some(marker.argument(0)?.span).filter(|span| extent.contains(*span)).unwrap_or(extent);
    let mut operator =
        Operator { extent, sources, ..Operator::new(Framework::Caffe2, marker.text(0)?.into_string(), span) };
    for step in steps {
        let (part, outcome) = match step {
            Step::Gap(unknown) => (Part::Anything, Err(unknown)),
            Step::Call(call) => match call.name {
                "Input" => {
                    (Part::Inputs, parameter(&call).map(|it| operator.set_parameter(Part::Inputs, it)))
                }
                "Output" => {
                    (Part::Outputs, parameter(&call).map(|it| operator.set_parameter(Part::Outputs, it)))
                }
                "Arg" | "ArgIsTest" => {
                    (Part::Attributes, argument(&call).map(|it| operator.attributes.push(it)))
                }
                name => {
                    operator.private |= name == "Private";
                    if name == "SetDoc" {
                        operator.doc = call.takes_at_most(1).and_then(|()| call.text(0));
                    }
                    continue;
                }
            },
        };
        operator.gaps.extend(outcome.err().map(|unknown| Gap { part, unknown }));
    }
    operator.doubt_missing_doc();
    Ok(operator)
}

/// A description is a C string, which may be null.
fn description(call: &Call, index: usize) -> Known<Text> {
    if call.argument(index)?.value == Ok(Constant::Null) { Ok(Text::default()) } else { call.text(index) }
}

fn parameter(call: &Call) -> Known<Parameter> {
    Ok(Parameter {
        index: usize::try_from(call.int(0)?)
            .map_err(|_| Unknown::new("an index cannot be negative", call.span))?,
        name: call.text(1)?,
        description: call.takes_at_most(3).and_then(|()| description(call, 2)),
        type_name: Ok(Text::default()),
        arity: Arity::Single,
        differentiable: None,
        span: call.span,
    })
}

fn argument(call: &Call) -> Known<Attribute> {
    let (name, description, is_required) = match call.name {
        "ArgIsTest" => (Text::written("is_test", call.span), description(call, 0), Ok(true)),
        // A third argument that is a string binds to `required`, too.
        _ => (
            call.text(0)?,
            description(call, 1),
            call.text(2).map(|_| true).or_else(|_| call.int_or(2, 0).map(|it| it != 0)),
        ),
    };
    let presence =
        is_required.map(|is_required| if is_required { Presence::Required } else { Presence::Optional });
    Ok(Attribute {
        name,
        description,
        type_name: Ok(String::new()),
        presence,
        constraint: None,
        span: call.span,
    })
}
