import Foundation
internal import FrameScoreBridge

/// What a scorer does with a frame. A stream only submits.
enum FrameAction: Int32 {
    case submit, score, see
}

/// A plane's bytes with its row and pixel stride.
private typealias LentPlane = (bytes: Data, row: Int32, pixel: Int32)

extension NativeSession {
    /// Lends the frame to the core. The codes are those of `bindings/ffi/src/frame.rs`, where -1 means none.
    func take(_ frame: Frame, to action: FrameAction, canvas: Canvas) throws -> Int64 {
        let crop = try frame.crop.map {
            try (
                x: number($0.x, "the crop's x"), y: number($0.y, "the crop's y"),
                width: number($0.width, "the crop's width"), height: number($0.height, "the crop's height")
            )
        }
        let (region, subject) = try (coded(frame.region, "region"), coded(frame.subject, "subject"))
        let timestamp = try frame.timestamp.map {
            try nanoseconds($0, "the timestamp", or: FrameScoreError.invalidFrame)
        }
        func call(_ count: Int, _ a: LentPlane, _ b: LentPlane, _ c: LentPlane) throws -> Int64 {
            try takeFrame(
                action: action.rawValue, planeCount: Int32(clamping: count),
                plane0: a.bytes, rowStride0: a.row, pixelStride0: a.pixel,
                plane1: b.bytes, rowStride1: b.row, pixelStride1: b.pixel,
                plane2: c.bytes, rowStride2: c.row, pixelStride2: c.pixel,
                format: frame.format.code, width: Int32(frame.width), height: Int32(frame.height),
                matrix: frame.colorSpace.matrix.code, fullRange: frame.colorSpace.range == .full,
                transfer: frame.colorSpace.transfer.code,
                cropX: crop?.x ?? 0, cropY: crop?.y ?? 0,
                cropWidth: crop?.width ?? -1, cropHeight: crop?.height ?? 0,
                regionX: region.x, regionY: region.y, regionWidth: region.width, regionHeight: region.height,
                subjectX: subject.x, subjectY: subject.y,
                subjectWidth: subject.width, subjectHeight: subject.height,
                rotation: Int32(frame.rotation.rawValue), mirror: frame.mirror, timestamp: timestamp ?? -1)
        }
        return try bridged {
            try frame.borrow(canvas: canvas) { pixels in
                switch pixels {
                case .contiguous(let bytes, let rowStride):
                    let whole = try lend(Frame.Plane(bytes, rowStride: rowStride ?? 0))
                    return try call(0, whole, lend(nil), lend(nil))
                case .planes(let planes):
                    // To the core, no planes would mean that all lie in the first.
                    guard !planes.isEmpty else {
                        throw FrameScoreError.invalidFrame(
                            "no planes were given; give those that \(frame.format) has")
                    }
                    var each = planes.makeIterator()
                    return try call(planes.count, lend(each.next()), lend(each.next()), lend(each.next()))
                }
            }
        }
    }
}

private func number(_ value: Int, _ what: String) throws -> Int32 {
    try natural(value, what, or: FrameScoreError.invalidFrame)
}

private func lend(_ plane: Frame.Plane?) throws -> LentPlane {
    guard let plane else { return (Data(), 0, 0) }
    return try (
        Data(borrowing: plane.bytes), number(plane.rowStride, "a row stride"),
        number(plane.pixelStride, "a pixel stride")
    )
}

private func coded(_ part: Region?, _ what: String) throws -> Region {
    guard let part else { return Region(x: 0, y: 0, width: -1, height: 0) }
    guard part.width >= 0 else {
        throw FrameScoreError.invalidFrame(
            "the \(what)'s width cannot be \(part.width); give a fraction from 0 to 1")
    }
    return part
}
