//! Uses every core when the `parallel` feature is on, and one otherwise, with the same results.

/// Makes the calling thread one of the workers, so that no job waits to be handed over.
#[cfg(feature = "parallel")]
pub fn work_on_this_thread() -> Result<(), rayon::ThreadPoolBuildError> {
    // Each thread reserves memory, and a run is too short for more to help. Zero leaves the number to rayon.
    const MOST: usize = 12;
    let has_more = std::thread::available_parallelism().is_ok_and(|cores| cores.get() > MOST);
    let threads = if has_more && std::env::var_os("RAYON_NUM_THREADS").is_none() { MOST } else { 0 };
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()
}

/// Maps `items` in order.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "parallel")]
    if items.len() > 1 {
        use rayon::prelude::*;
        return items.par_iter().with_max_len(1).map(job).collect();
    }
    items.iter().map(job).collect()
}

/// Runs two jobs.
pub fn join<A: Send, B: Send>(a: impl FnOnce() -> A + Send, b: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(feature = "parallel")]
    return rayon::join(a, b);
    #[cfg(not(feature = "parallel"))]
    (a(), b())
}
