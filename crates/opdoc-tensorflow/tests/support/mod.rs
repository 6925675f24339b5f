use opdoc_schema::Registry;
use opdoc_source::Files;
use opdoc_tensorflow::Library;

pub fn read(files: &Files) -> (Library, Registry) {
    let (library, mut registry) = (Library::read(files, &[], None), Registry::default());
    library.fill(&mut registry);
    (library, registry)
}

pub fn seeded() -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config { rng_seed, failure_persistence: None, ..Default::default() }
}
