//! Binds `REGISTER_OP` to the C++ evaluator.

use std::sync::Arc;

use opdoc_cpp::{Dialect, Evaluation, FileReading, Marker, Method, Reading, Registration, Role, Step};
use opdoc_schema::Deprecation;
use opdoc_source::{Files, Span, Text, Unknown};

use crate::{Call, Op};

static DIALECT: Dialect = Dialect {
    hints: &["REGISTER_OP", "REGISTER_SYSTEM_OP"],
    markers: &[
        Marker { name: "REGISTER_OP", arguments: &[Role::Value] },
        Marker { name: "REGISTER_SYSTEM_OP", arguments: &[Role::Value] },
    ],
    builder_types: &["OpDefBuilder", "OpDefBuilderWrapper"],
    methods: &[
        Method::recorded("Attr"),
        Method::recorded("Input"),
        Method::recorded("Output"),
        Method::recorded("Doc"),
        Method::recorded("Deprecated"),
        Method::recorded("SetIsStateful"),
        Method::recorded("SetDoNotOptimize"),
        Method::recorded("SetIsCommutative"),
        Method::recorded("SetIsAggregate"),
        Method::recorded("SetAllowsUninitializedInput"),
        Method::recorded("SetIsDistributedCommunication"),
        Method::ignored("SetShapeFn"),
        Method::ignored("SetTypeConstructor"),
        Method::ignored("SetForwardTypeFn"),
        Method::ignored("SetReverseTypeFn"),
    ],
    documented_fields: &[],
    native: &[],
    common_sources: &[],
};

/// What a chain that is pasted without TensorFlow's headers may call.
const STOCK: &str = include_str!("stock.h");

/// What one C++ file registers.
pub struct Registered {
    pub ops: Vec<Arc<Op>>,
    pub lost: Vec<Unknown>,
}

pub struct Registrations {
    reading: Reading<Registered>,
    files: Files,
}

impl Registrations {
    pub fn read(files: &Files, defines: &[String], earlier: Option<&Self>) -> Self {
        let reading = Reading::new(files, &DIALECT, STOCK, defines, earlier.map(|earlier| &earlier.reading));
        Self { reading, files: files.clone() }
    }

    pub fn files(&self) -> &[Arc<FileReading<Registered>>] {
        self.reading.all(|evaluation| bind(evaluation, &self.files))
    }

    pub fn ops(&self) -> impl Iterator<Item = &Arc<Op>> {
        self.files().iter().flat_map(|file| &file.value.ops)
    }
}

fn bind(evaluation: Evaluation, files: &Files) -> Registered {
    let mut registered = Registered { ops: Vec::new(), lost: evaluation.lost };
    for registration in &evaluation.registrations {
        match op(registration, files) {
            Ok(op) => registered.ops.push(Arc::new(op)),
            Err(why) => registered.lost.push(why),
        }
    }
    registered
}

fn op(registration: &Registration, files: &Files) -> Result<Op, Unknown> {
    let name = registration.marker.text(0)?;
    let calls: Vec<(Call, Span)> = registration.steps.iter().filter_map(|step| call(step, files)).collect();
    let op = Op::build(name, registration.marker.argument(0)?.span, registration.extent, &calls);
    Ok(Op { sources: registration.sources.clone(), ..op })
}

fn call(step: &Step, files: &Files) -> Option<(Call, Span)> {
    let made = match step {
        Step::Call(made) => made,
        Step::Gap(why) => return Some((Call::Unreadable(why.clone()), why.span)),
    };
    // A spec from the stock source has no place of its own to show.
    let spec = || {
        let is_placed = |text: &Text| text.pieces().iter().all(|piece| files.get(piece.span.file).is_some());
        made.text(0).map(|text| if is_placed(&text) { text } else { text.into_string().into() })
    };
    let call = match made.name {
        "Attr" => Call::Attr(spec()),
        "Input" => Call::Input(spec()),
        "Output" => Call::Output(spec()),
        "Doc" => Call::Doc(made.text(0)),
        "Deprecated" => Call::Deprecated(made.int(0).and_then(|version| {
            Ok(Deprecation { version: Some(version), explanation: made.text(1)?.into_string() })
        })),
        other => Call::flag(other)?,
    };
    Some((call, made.span))
}
