//! A plugin for qemu 10 that prints how many instructions the program executed.
//!
//! It sums the lengths of the blocks that are entered, which is thousands of times faster than a trace.

use std::ffi::{c_char, c_int, c_uint, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

type Opaque = *mut c_void;

// As in `qemu-plugin.h`, which distributions do not ship with the emulator.
unsafe extern "C" {
    fn qemu_plugin_register_vcpu_tb_trans_cb(id: u64, call: extern "C" fn(u64, Opaque));
    fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Opaque,
        call: extern "C" fn(c_uint, usize),
        flags: c_int,
        data: usize,
    );
    fn qemu_plugin_register_atexit_cb(id: u64, call: extern "C" fn(u64, usize), data: usize);
    fn qemu_plugin_tb_n_insns(block: Opaque) -> usize;
}

static EXECUTED: AtomicUsize = AtomicUsize::new(0);

#[unsafe(export_name = "qemu_plugin_version")]
pub static VERSION: c_int = 4;

#[unsafe(no_mangle)]
pub extern "C" fn qemu_plugin_install(id: u64, _: Opaque, _: c_int, _: *mut *mut c_char) -> c_int {
    // SAFETY: `id` is the one that qemu gave this plugin.
    unsafe {
        qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
        qemu_plugin_register_atexit_cb(id, ended, 0);
    }
    0
}

extern "C" fn translated(_: u64, block: Opaque) {
    // SAFETY: qemu lends `block` for this call, and hands `data` back without reading it.
    unsafe { qemu_plugin_register_vcpu_tb_exec_cb(block, entered, 0, qemu_plugin_tb_n_insns(block)) }
}

extern "C" fn entered(_: c_uint, instructions: usize) {
    EXECUTED.fetch_add(instructions, Relaxed);
}

extern "C" fn ended(_: u64, _: usize) {
    println!("{}", EXECUTED.load(Relaxed));
}
