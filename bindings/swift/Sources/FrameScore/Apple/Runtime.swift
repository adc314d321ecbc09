import Foundation

#if canImport(MachO)
import MachO
#endif

/// The ONNX Runtime framework that comes with the package.
enum LinkedRuntime {
    /// `nil` off Apple's platforms, where the core looks for the runtime itself.
    static let path: String? = {
        #if canImport(MachO)
        path(
            among: (0..<_dyld_image_count()).compactMap { _dyld_get_image_name($0) }.map {
                String(cString: $0)
            })
        #else
        nil
        #endif
    }()

    /// A linker may leave out a library that no symbol refers to. It then still lies beside our own.
    static func path(among loaded: [String]) -> String? {
        let (runtime, native) = ("FrameScoreRuntime", "FrameScoreNative")
        return loaded.first { $0.hasSuffix("/" + runtime) }
            ?? loaded.first { $0.hasSuffix("/" + native) }?.replacingOccurrences(of: native, with: runtime)
    }
}
