#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: &Args) -> anyhow::Result<crate::Outcome> {
    anyhow::bail!("`opdoc lint` is not built yet")
}
