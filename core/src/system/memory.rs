//! Taking memory once, accounting for it and giving it back.

use bytemuck::Pod;
use serde::Serialize;

use crate::{Error, Result};

/// The bytes that an open scorer or stream holds. They do not change until it closes.
///
/// Not covered: the engine's own code and tables, which a process pays for once; the passing peak while a
/// model loads; whatever an accelerator's driver takes; and the running summary and statistics.
///
/// Nor are weights in external data files, a second listener's queue, or the larger filter tables that a
/// frame of over 16,384 pixels a side needs when it comes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Memory {
    /// The model's weights, taken as the size of its file.
    pub model: u64,
    /// What the runtime allocated to prepare and run the model, read from its allocator after a first run.
    pub working: u64,
    /// Slots, filter tables, bound inputs and outputs, results and thumbnails.
    pub buffers: u64,
}

impl Memory {
    /// The sum, which is what a budget is compared with.
    pub fn total(&self) -> u64 {
        self.model + self.working + self.buffers
    }
}

/// Hands out every buffer whose size follows the model or the options, so that the total is known and none is
/// taken past the budget.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ledger {
    pub memory: Memory,
    pub budget: Option<u64>,
}

impl Ledger {
    /// Fails if `bytes` more would pass the budget.
    pub fn afford(&self, bytes: u64) -> Result<()> {
        match (self.memory.total().saturating_add(bytes), self.budget) {
            (needed, Some(budget)) if needed > budget => Err(Error::MemoryBudget { needed, budget }),
            _ => Ok(()),
        }
    }

    /// Counts room for `len` items that the caller is about to allocate.
    pub fn charge<T>(&mut self, len: usize) -> Result<()> {
        let bytes = (len as u64).saturating_mul(size_of::<T>() as u64);
        self.afford(bytes)?;
        self.memory.buffers = self.memory.buffers.saturating_add(bytes);
        Ok(())
    }

    /// A zeroed buffer whose pages are already resident, so that no later frame makes memory grow.
    pub fn buffer<T: Pod>(&mut self, len: usize) -> Result<Vec<T>> {
        self.charge::<T>(len)?;
        let mut buffer = Vec::new();
        buffer.try_reserve_exact(len).map_err(|_| {
            Error::argument(
                &[],
                format!(
                    "there is no memory for a buffer of {len} values; use a smaller model, input or thumbnail"
                ),
            )
        })?;
        // Hidden from the optimiser, which would turn the fill into a lazy zeroed allocation.
        std::hint::black_box(&mut buffer).resize(len, T::zeroed());
        Ok(buffer)
    }

    /// An empty list with resident room for `capacity` items.
    pub fn list<T: Pod>(&mut self, capacity: usize) -> Result<Vec<T>> {
        let mut list = self.buffer(capacity)?;
        list.clear();
        Ok(list)
    }
}

/// Makes a buffer at least `len` long. It is already, unless a frame is past [`Frame::RESERVED_SIDE`](crate::Frame).
pub(crate) fn lengthen<T: Pod>(buffer: &mut Vec<T>, len: usize) {
    buffer.resize(len.max(buffer.len()), T::zeroed());
}

/// Asks the C allocator to return its free pages. Left alone, it keeps a closed model's memory for itself.
#[allow(unsafe_code)]
pub(crate) fn release_to_system() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: each block is freed once and never used, and `malloc_trim` touches only free memory.
    unsafe {
        // Off the main thread, glibc trims holes but not the free end of a heap, which can be 64 MB. Taking
        // that end in untouched blocks and holding only the last turns it into a hole. The blocks fill the
        // other holes first, so there must be enough for all that is free.
        let free_mebibytes = libc::mallinfo().fordblks.cast_unsigned() >> 20;
        let blocks: Vec<_> = (0..free_mebibytes.max(64)).map(|_| libc::malloc(1 << 20)).collect();
        let (blocks, last) = std::hint::black_box((blocks, libc::malloc(1 << 20)));
        blocks.into_iter().for_each(|block| libc::free(block));
        libc::malloc_trim(0);
        libc::free(last);
    }
    #[cfg(target_vendor = "apple")]
    {
        unsafe extern "C" {
            fn malloc_zone_pressure_relief(zone: *mut libc::c_void, goal: usize) -> usize;
        }
        // SAFETY: a null zone means every zone, and a goal of 0 as much as possible.
        unsafe { malloc_zone_pressure_relief(std::ptr::null_mut(), 0) };
    }
    #[cfg(target_os = "android")]
    // SAFETY: `mallopt` has this signature wherever it exists, which is from API 26; hence the look-up.
    // Before API 28 it does not know M_PURGE and does nothing.
    unsafe {
        const M_PURGE: libc::c_int = -101;
        type Mallopt = unsafe extern "C" fn(libc::c_int, libc::c_int) -> libc::c_int;
        let symbol = libc::dlsym(libc::RTLD_DEFAULT, c"mallopt".as_ptr());
        if let Some(mallopt) = std::mem::transmute::<*mut libc::c_void, Option<Mallopt>>(symbol) {
            mallopt(M_PURGE, 0);
        }
    }
}
