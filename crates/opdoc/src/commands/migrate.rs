#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<crate::Outcome> {
    anyhow::bail!("`opdoc migrate` is not built yet")
}
