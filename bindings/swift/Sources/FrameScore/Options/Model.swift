import Foundation
internal import FrameScoreBridge

/// An ONNX model.
public struct Model: Sendable, Hashable {
    private enum Source: Hashable {
        case embedded
        case file(URL)
        case data(Data)
    }

    private let source: Source

    /// The quality model that is built into the library.
    public static let embedded = Model(source: .embedded)

    /// A model file, read when a scorer opens.
    public static func file(_ url: URL) -> Model { Model(source: .file(url)) }

    /// A model in memory. A scorer on the CPU does not keep the bytes once it is open.
    ///
    /// While it loads, the bytes are held twice more. In a broadcast extension, use a file or a resource.
    public static func data(_ data: Data) -> Model { Model(source: .data(data)) }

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

extension Model {
    func native() throws -> (NativeModel, Data) {
        switch source {
        case .embedded:
            return (.embedded, Data())
        case .file(let url) where url.isFileURL:
            return (.path(path: url.path), Data())
        case .file(let url):
            throw FrameScoreError.model(
                "\(url) is not a file URL; download the model first, and give its file")
        case .data(let data) where data.count <= Int32.max:
            return (.bytes, data)
        case .data(let data):
            throw FrameScoreError.model(
                "the model has \(data.count) bytes but ONNX allows 2 GiB; use a smaller one")
        }
    }
}
