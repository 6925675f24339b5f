//! Each framework's reader, run on the same files.

use opdoc_schema::{Registry, json};
use opdoc_source::{Files, Language};

pub struct Readers {
    pub onnx: opdoc_onnx::Reader,
    pub tensorflow: opdoc_tensorflow::Library,
    caffe2: opdoc_caffe2::Reader,
}

impl Readers {
    pub fn new(files: &Files, defines: &[String], earlier: Option<&Self>) -> Self {
        Self {
            onnx: opdoc_onnx::Reader::new(files, defines, earlier.map(|earlier| &earlier.onnx)),
            caffe2: opdoc_caffe2::Reader::new(files, defines, earlier.map(|earlier| &earlier.caffe2)),
            tensorflow: opdoc_tensorflow::Library::read(
                files,
                defines,
                earlier.map(|earlier| &earlier.tensorflow),
            ),
        }
    }

    pub fn read(&self, files: &Files) -> Registry {
        let mut registry = Registry::default();
        self.onnx.fill(&mut registry);
        self.tensorflow.fill(&mut registry);
        self.caffe2.fill(files, &mut registry);
        // Beside source, a JSON file is most likely our own output.
        if registry.operators.is_empty() {
            for document in files
                .iter()
                .filter(|file| file.language() == Language::Json)
                .filter_map(|file| json::read(file))
            {
                registry.operators.extend(document.operators.iter().cloned());
                registry.unresolved.extend(document.unresolved.iter().cloned());
                registry.diagnostics.extend(document.diagnostics.iter().cloned());
            }
        }
        registry
    }
}
