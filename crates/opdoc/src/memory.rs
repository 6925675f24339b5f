//! The allocator, which ends a run with a message and status 2 when memory runs out. Rust's own would abort.
#![expect(unsafe_code, reason = "an allocator has no safe interface")]

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

use mimalloc::MiMalloc;

// A run is short and allocates much, which is where the system allocator is slowest.
#[global_allocator]
static ALLOCATOR: Checked = Checked;

struct Checked;

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        // Every thread may get here at once, and only one of them may exit.
        static ENDING: std::sync::Once = std::sync::Once::new();
        ENDING.call_once(|| {
            let message = b"error: this input needs more memory than the limit of this process or machine\n";
            let _ = std::io::stderr().write_all(message);
            std::process::exit(2)
        });
    }
    block
}

// SAFETY: each call is passed on unchanged, and nothing here allocates or unwinds.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}
