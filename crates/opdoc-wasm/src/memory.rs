//! The allocator. Each growth of a module's memory can set off the host's garbage collector, so the
//! memory grows by a quarter at a time. A page at a time, a large tree takes five times as long.
#![expect(unsafe_code, reason = "an allocator has no safe interface")]

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::memory_size;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use talc::wasm::{WasmDynamicTalc, new_wasm_dynamic_allocator};
use wasm_bindgen::prelude::*;

const PAGE_BYTES: usize = 1 << 16;

#[global_allocator]
static HEAP: Heap =
    Heap { talc: new_wasm_dynamic_allocator(), pages: AtomicUsize::new(0), in_use: AtomicUsize::new(0) };

struct Heap {
    talc: WasmDynamicTalc,
    pages: AtomicUsize,
    in_use: AtomicUsize,
}

/// What the workspaces hold. Unlike the size of the memory, this shows the smallest leak.
#[wasm_bindgen(js_name = bytesInUse)]
pub fn bytes_in_use() -> usize {
    HEAP.in_use.load(Relaxed)
}

impl Heap {
    #[inline]
    fn record(&self, block: *mut u8, taken: usize, freed: usize) -> *mut u8 {
        if !block.is_null() {
            self.in_use.fetch_add(taken.wrapping_sub(freed), Relaxed);
        }
        if memory_size(0) != self.pages.load(Relaxed) {
            self.make_room();
        }
        block
    }

    /// Room that is never written to takes none of the machine's memory.
    #[cold]
    fn make_room(&self) {
        if let Ok(room) = Layout::array::<u8>(memory_size(0) * (PAGE_BYTES / 4)) {
            // SAFETY: the size is not zero, and the block is freed with the layout that it was given.
            unsafe {
                let block = self.talc.alloc(room);
                if !block.is_null() {
                    self.talc.dealloc(block, room);
                }
            }
        }
        self.pages.store(memory_size(0), Relaxed);
    }
}

// SAFETY: each call is passed on unchanged.
unsafe impl GlobalAlloc for Heap {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.record(unsafe { self.talc.alloc(layout) }, layout.size(), 0)
    }

    #[inline(never)]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        self.record(unsafe { self.talc.realloc(block, layout, size) }, size, layout.size())
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        self.in_use.fetch_sub(layout.size(), Relaxed);
        unsafe { self.talc.dealloc(block, layout) }
    }
}
