import Foundation
internal import FrameScoreBridge

extension Options {
    /// Calls the native constructor of a scorer or stream.
    func open<T>(_ make: (NativeOptions, Data) throws -> T) throws -> T {
        let (source, bytes) = try model.native()
        let native = try NativeOptions(
            model: source,
            settings: settings.native(),
            accelerator: accelerator.native,
            threads: natural(threads, "threads"),
            runtimePath: runtimePath,
            memoryBudget: memoryBudget.map(Int64.init),
            admission: admission == .keepLatest ? .keepLatest : .dropNew,
            maxFps: maxFPS,
            resultCapacity: resultCapacity.map { try natural($0, "the result capacity") },
            timebase: timebase == .capture ? .capture : .recording,
            poorQuality: thresholds.poorQuality,
            minDuration: thresholds.minDuration.map { try nanoseconds($0, "the shortest interval") },
            minStill: thresholds.minStill.map { try nanoseconds($0, "the shortest still interval") },
            bestFrames: bestFrames.map { try natural($0, "the number of best frames") },
            thumbnails: thumbnails?.native(),
            shutter: shutter?.native())
        return try bridged { try make(native, bytes) }
    }
}

extension Model {
    fileprivate func native() throws -> (NativeModel, Data) {
        switch self {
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

extension Size {
    func native() throws -> NativeSize {
        try NativeSize(width: natural(width, "a width"), height: natural(height, "a height"))
    }
}

extension Shutter {
    fileprivate func native() throws -> NativeShutter {
        try NativeShutter(
            hold: hold.map { try nanoseconds($0, "the shutter's hold") }, minQuality: minQuality,
            maxBlur: maxBlur, maxMotion: maxMotion)
    }
}

extension NativeStream {
    func setDeviceState(_ state: DeviceState) {
        setDeviceState(thermal: state.thermal.native, lowPower: state.isLowPower)
    }
}
