//! A file of known findings. It holds names and no places, so that moving code does not disturb it.

use opdoc_protocol::Failure;
use opdoc_protocol::coverage::{CoverageBaseline, Status};
use opdoc_source::{Order, SourceFile};
use opdoc_sphinx::coverage::Finding;
use serde::{Deserialize, Serialize};

use super::report::is_fault;
use crate::{Ask, Workspace};

const VERSION: u32 = 1;

/// Each list is in order.
#[derive(Default, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    missing: Vec<String>,
    stale: Vec<String>,
    empty: Vec<String>,
    #[serde(default)]
    unknown: Vec<String>,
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
        let mut baseline: Self =
            serde_json::from_str(file.text()).map_err(|error| fail(error.to_string()))?;
        [&mut baseline.missing, &mut baseline.stale, &mut baseline.empty, &mut baseline.unknown]
            .into_iter()
            .for_each(|names| names.order());
        Ok(baseline)
    }

    pub fn lists(&self, finding: &Finding) -> bool {
        let names = match finding.status {
            Status::Missing => &self.missing,
            Status::Stale => &self.stale,
            Status::Empty => &self.empty,
            Status::Unknown => &self.unknown,
            Status::Documented => return false,
        };
        names.binary_search(&finding.name).is_ok()
    }
}

impl Ask for CoverageBaseline {
    fn answer(self, workspace: &mut Workspace) -> Result<String, Failure> {
        let comparison = super::Comparison::of(workspace)?;
        let names = |status| {
            let found = comparison.diff.findings.iter().filter(|it| it.status == status && is_fault(it));
            let mut names: Vec<String> = found.map(|it| it.name.clone()).collect();
            names.dedup();
            names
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
