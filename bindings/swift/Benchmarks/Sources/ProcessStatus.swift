import Foundation

/// What Linux says about this process, with memory in bytes.
struct ProcessStatus {
    let resident: Double
    let peak: Double
    /// The part of `resident` that is not mapped from files such as the runtime's code.
    let anonymous: Double
    let threads: Double

    init() throws {
        let data = try FileHandle(forReadingFrom: URL(fileURLWithPath: "/proc/self/status")).readToEnd()
        let lines = String(decoding: data ?? Data(), as: UTF8.self).split(separator: "\n")
        func field(_ name: String) -> Double {
            guard let line = lines.first(where: { $0.hasPrefix(name) }),
                let number = Double(line.filter(\.isNumber))
            else { fatalError("/proc/self/status has no \(name)") }
            return number
        }
        (resident, peak) = (field("VmRSS:") * 1024, field("VmHWM:") * 1024)
        (anonymous, threads) = (field("RssAnon:") * 1024, field("Threads:"))
    }

    /// Reading the status maps in code, so the first reading is thrown away.
    static func baseline() throws -> Self {
        _ = try Self()
        return try Self()
    }
}
