//! The allocator, which ends a run with a message and status 2 when memory runs out. Rust's own would abort.
#![expect(unsafe_code, reason = "an allocator has no safe interface")]

use std::alloc::{GlobalAlloc, Layout};
use std::io::Write;

use mimalloc::MiMalloc;

// A run is short and allocates much, which is where the system allocator is slowest.
#[global_allocator]
static ALLOCATOR: Checked = Checked;

struct Checked;

/// Keeps the C library from reserving 64 MiB of address space for each thread, which would use up a cap on it.
pub fn share_c_heap() {
    // SAFETY: it only sets a parameter.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
    }
}

#[inline]
fn checked(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        let message = b"error: this input needs more memory than the limit of this process or machine\n";
        let _ = std::io::stderr().write_all(message);
        // SAFETY: it has no preconditions. An ordinary exit runs handlers, which can wait for the allocator.
        unsafe { libc::_exit(2) }
    }
    block
}

/// In this range each size takes half a megabyte for each thread, so three sizes serve for twelve.
#[inline]
fn rounded_size(size: usize) -> usize {
    if (8 << 10..64 << 10).contains(&size) { size.next_power_of_two() } else { size }
}

#[inline]
fn rounded(layout: Layout) -> Layout {
    Layout::from_size_align(rounded_size(layout.size()), layout.align()).unwrap_or(layout)
}

// SAFETY: each call is passed on, with every size rounded up in the same way, and nothing here allocates or unwinds.
unsafe impl GlobalAlloc for Checked {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc(rounded(layout)) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        checked(unsafe { MiMalloc.alloc_zeroed(rounded(layout)) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        checked(unsafe { MiMalloc.realloc(block, rounded(layout), rounded_size(size)) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { MiMalloc.dealloc(block, rounded(layout)) }
    }
}
