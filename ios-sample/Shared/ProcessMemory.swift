@preconcurrency import Darwin
import os

/// This process's memory, as the system counts it against the limit.
enum ProcessMemory {
    static var footprint: Int? {
        var info = task_vm_info_data_t()
        let words = MemoryLayout<task_vm_info_data_t>.size / MemoryLayout<integer_t>.size
        var count = mach_msg_type_number_t(words)
        let result = withUnsafeMutablePointer(to: &info) { pointer in
            pointer.withMemoryRebound(to: integer_t.self, capacity: words) {
                task_info(mach_task_self_, task_flavor_t(TASK_VM_INFO), $0, &count)
            }
        }
        return result == KERN_SUCCESS ? Int(info.phys_footprint) : nil
    }

    /// `nil` where there is no limit, as in the simulator.
    static var headroom: Int? {
        let bytes = os_proc_available_memory()
        return bytes > 0 ? Int(bytes) : nil
    }
}
