import Foundation

/// An ONNX model.
public enum Model: Sendable, Hashable {
    /// The quality model that is built into the library.
    case embedded
    /// A model file, read when a scorer opens.
    case file(URL)
    /// A model in memory. A scorer on the CPU does not keep the bytes once it is open.
    case data(Data)

    /// A model file in a bundle, such as `"depth.onnx"`.
    public static func resource(_ name: String, in bundle: Bundle = .main) throws -> Model {
        guard !name.isEmpty, let url = bundle.url(forResource: name, withExtension: nil) else {
            throw FrameScoreError.model(
                "there is no `\(name)` in \(bundle.bundlePath); add the file to the target's resources, "
                    + "and give its name with the extension")
        }
        return .file(url)
    }
}
