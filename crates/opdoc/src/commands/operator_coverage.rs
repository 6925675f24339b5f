/// `opdoc coverage --schemas`. `format` is a report format's name, or `onnx`.
pub fn run(
    _schemas: &[String],
    _docs: &[String],
    _format: &str,
    _options: &crate::input::Options,
) -> anyhow::Result<crate::Outcome> {
    anyhow::bail!("`opdoc coverage --schemas` is not built yet")
}
