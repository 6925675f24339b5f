//! A file of known findings. It holds names and no places, so that moving code does not disturb it.

use std::collections::BTreeSet;

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::{CoverageBaseline, Status};
use opdoc_source::SourceFile;
use opdoc_sphinx::coverage::Finding;
use serde::{Deserialize, Serialize};

use super::report::is_fault;
use crate::{Ask, Workspace};

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    missing: BTreeSet<String>,
    stale: BTreeSet<String>,
    empty: BTreeSet<String>,
    #[serde(default)]
    unknown: BTreeSet<String>,
}

impl Baseline {
    pub fn read(file: &SourceFile) -> Result<Self, Failure> {
        #[derive(Deserialize)]
        struct Header {
            version: u32,
        }
        let fail = |why: String| Failure::new(format!("{} is not a usable baseline: {why}", file.path()));
        if let Some(fault) = file.fault() {
            return Err(fail(fault.message));
        }
        let Header { version } =
            serde_json::from_str(file.text()).map_err(|error| fail(error.to_string()))?;
        if version > VERSION {
            return Err(fail(format!("it has version {version}, which needs a newer opdoc")));
        }
        serde_json::from_str(file.text()).map_err(|error| fail(error.to_string()))
    }

    pub fn lists(&self, finding: &Finding) -> bool {
        match finding.status {
            Status::Missing => self.missing.contains(&finding.name),
            Status::Stale => self.stale.contains(&finding.name),
            Status::Empty => self.empty.contains(&finding.name),
            Status::Unknown => self.unknown.contains(&finding.name),
            Status::Documented => false,
        }
    }
}

impl Ask for CoverageBaseline {
    fn answer(self, workspace: &mut Workspace) -> Result<String, Failure> {
        let comparison = super::Comparison::of(workspace)?;
        let names = |status| {
            let found = comparison.diff.findings.iter().filter(|it| it.status == status && is_fault(it));
            found.map(|it| it.name.clone()).collect()
        };
        let baseline = Baseline {
            version: VERSION,
            missing: names(Status::Missing),
            stale: names(Status::Stale),
            empty: names(Status::Empty),
            unknown: names(Status::Unknown),
        };
        Ok(serde_json::to_string_pretty(&baseline).map_err(|error| Failure::new(error.to_string()))? + "\n")
    }
}
