import Foundation

extension Data {
    /// A view that must not outlive `bytes`, and is never written. It stops at 2 GiB, as native lengths do.
    init(borrowing bytes: UnsafeRawBufferPointer) {
        guard let base = bytes.baseAddress else {
            self.init()
            return
        }
        let count = Swift.min(bytes.count, Int(Int32.max))
        self.init(bytesNoCopy: UnsafeMutableRawPointer(mutating: base), count: count, deallocator: .none)
    }
}

/// Lends the first `count` of `values` to a native call that writes them.
func lending<T>(_ values: inout [Float], count: Int, to write: (inout Data) throws -> T) throws -> T {
    guard values.count >= count else {
        throw FrameScoreError.invalidArgument(
            "the buffer holds \(values.count) values but the model gives \(count); enlarge it")
    }
    return try values.withUnsafeMutableBytes { bytes in
        let length = count * MemoryLayout<Float>.size
        var data =
            bytes.baseAddress.map { Data(bytesNoCopy: $0, count: length, deallocator: .none) } ?? Data()
        let result = try bridged { try write(&data) }
        // `Data` keeps a few bytes inline, and is free to move others before they are written.
        data.withUnsafeBytes { written in
            if length > 0, written.baseAddress != UnsafeRawPointer(bytes.baseAddress) {
                bytes.copyMemory(from: written)
            }
        }
        return result
    }
}
