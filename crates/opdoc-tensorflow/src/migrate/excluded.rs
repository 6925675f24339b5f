//! The ops that TensorFlow's own migration leaves alone.

/// Each list, after the macro that a build must define for it to count.
const LISTS: [(&str, &str); 3] = [
    ("", "BigQueryReader GenerateBigQueryReaderPartitions GcsConfigureBlockCache GcsConfigureCredentials"),
    (
        "INTEL_MKL",
        "QuantizedConcatV2 QuantizedConv2DAndRequantize QuantizedConv2DWithBias QuantizedConv2DWithBiasAndRequantize \
         QuantizedConv2DAndRelu QuantizedConv2DAndReluAndRequantize QuantizedConv2DWithBiasAndRelu \
         QuantizedConv2DWithBiasAndReluAndRequantize QuantizedConv2DWithBiasSumAndRelu \
         QuantizedConv2DWithBiasSumAndReluAndRequantize QuantizedConv2DWithBiasSignedSumAndReluAndRequantize \
         QuantizedMatMulWithBias QuantizedMatMulWithBiasAndRelu QuantizedMatMulWithBiasAndReluAndRequantize",
    ),
    (
        "GOOGLE_TENSORRT",
        "CreateTRTEngineCacheHandle InitializeTRTEngineOp SerializeTRTEngineOp GetCalibrationDataOp TRTEngineOp",
    ),
];

pub fn excluded(defines: &[String]) -> impl Iterator<Item = &'static str> {
    let is_defined = |name: &str| defines.iter().any(|define| define.split('=').next() == Some(name));
    let lists = LISTS.iter().filter(move |(condition, _)| condition.is_empty() || is_defined(condition));
    lists.flat_map(|(_, names)| names.split(' '))
}
