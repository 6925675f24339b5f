//! Projects on PyPI whose source distributions hold their docs.

pub struct Project {
    pub name: &'static str,
    pub version: &'static str,
    pub docs: &'static str,
}

/// Projects that share one environment, and what their docs need besides Sphinx and themselves.
pub struct Group {
    pub projects: &'static [Project],
    pub requirements: &'static str,
}

const fn project(name: &'static str, version: &'static str, docs: &'static str) -> Project {
    Project { name, version, docs }
}

pub const LIGHT: Group = Group {
    projects: &[
        project("anyio", "4.9.0", "docs"),
        project("boltons", "25.0.0", "docs"),
        project("joblib", "1.4.2", "doc"),
        project("pyparsing", "3.2.3", "docs"),
        project("pyvisa", "1.15.0", "docs/source"),
        project("werkzeug", "3.1.3", "docs"),
    ],
    requirements: "numpy==2.4.6 numpydoc==1.11.0 pallets-sphinx-themes==2.5.0 sphinx-autodoc-typehints==3.5.2 \
                   sphinx-copybutton==0.5.2 sphinx-rtd-theme==3.1.1 sphinxcontrib-log-cabinet==1.0.1",
};

pub const SCIENTIFIC: Group = Group {
    projects: &[project("networkx", "3.4.2", "doc"), project("pvlib", "0.12.0", "docs/sphinx/source")],
    requirements: "intersphinx-registry==0.2612.2 matplotlib==3.11.2 myst-nb==1.4.0 numpydoc==1.11.0 \
                   pydata-sphinx-theme==0.26.0 scipy==1.17.1 sphinx-favicon==1.1.0 sphinx-gallery==0.22.1 \
                   sphinx-hoverxref==1.4.2 sphinx-toggleprompt==0.6.0",
};

pub const CELERY: Group = Group {
    projects: &[project("celery", "5.5.3", "docs")],
    requirements: "azure-storage-blob==12.31.1 boto3==1.45.11 cryptography==51.0.1 django==5.2.20 eventlet==0.41.4 \
                   gevent==26.9.0 google-cloud-firestore==2.34.3 google-cloud-storage==3.18.2 pydantic==2.14.4 \
                   pymongo==4.20.3 pytest==9.2.0 redis==8.2.1 sphinx-celery==2.1.3 sphinx-click==6.2.0 \
                   sphinx-testing==1.0.1 sqlalchemy==2.1.10",
};
