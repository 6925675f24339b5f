#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<crate::Outcome> {
    anyhow::bail!("`opdoc preview` is not built yet")
}
